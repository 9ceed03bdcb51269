"""Takes R work from its bytes to its verdicts in this process, by the path that `clinreg grade` takes."""

from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace

from autograder.course.settings import Settings
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.grading.languages import prepare
from autograder.grading.submission import Shown, Submission
from autograder.notebooks.assignment import Assignment, Judged
from autograder.r.document import RAssignment
from autograder.repair.template import Template


@cache
def assignment(exercise_id, salt="salt"):
    return Assignment(load_exercise(shipped_exercises()[exercise_id]), salt)


@cache
def in_r(exercise_id, salt="salt"):
    return RAssignment(assignment(exercise_id, salt))


@cache
def template(exercise_id):
    return Template(assignment(exercise_id).student_notebook())


def submit(exercise_id, content, name="work.Rmd", data_id=""):
    work = SimpleNamespace(key="one", file_name=name, data_id=data_id)
    content = content.encode() if isinstance(content, str) else content
    return prepare(content, work, assignment(exercise_id), template(exercise_id), Settings())


@dataclass
class Graded:
    submission: Submission
    shown: Shown
    judged: Judged

    @property
    def lost(self):
        return {name: verdict for name, verdict in self.judged.verdicts.items() if verdict.credit < 1}

    @property
    def errors(self):
        return [cell.error or cell.stopped for cell in self.shown.cells if cell.error or cell.stopped]

    def cell(self, name):
        at = [cell["id"] for cell in self.submission.notebook["cells"]].index(name)
        return self.submission.notebook["cells"][at]["source"], self.shown.cells[at].outputs


def grade(exercise_id, content, runner=None, **options):
    """Without a runner, the file has to carry its results."""
    submission = submit(exercise_id, content, **options)
    if runner:
        (run,) = runner.run([submission.job()])
        shown = submission.shown_by(run)
        submission = submission.as_shown(shown)
    else:
        assert not submission.why_run
        shown = submission.saved
    judged = assignment(exercise_id).judge(submission.notebook["cells"], shown.record, shown.codes)
    return Graded(submission, shown, judged)

"""Marks one piece of work, from its saved outputs or from a run, and stores its graded notebook."""

import json
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from autograder.course.files import digest_of
from autograder.course.release import marking_basis
from autograder.gradebook.extracts import Extract
from autograder.gradebook.notebook import graded_notebook, store_notebook
from autograder.gradebook.records import Outcome
from autograder.gradebook.work import Work
from autograder.grading.arrivals import Arrivals
from autograder.grading.extracting import extract_of
from autograder.grading.languages import prepare
from autograder.grading.other_language import other_language_doubt
from autograder.grading.outcome import assess, key_failure, lost_in_run, plots_lost_in_run
from autograder.grading.setup import load_assignment, weighted_questions
from autograder.grading.submission import Shown, Submission
from autograder.plots.drawing import valid_drawings
from autograder.record.reading import same_data
from autograder.repair.reading import NotANotebook
from autograder.repair.template import own_cells
from autograder.run.job import Run

OTHER_DATA = (
    "Its code was given other data than the grader draws for its id. The id may have unusual letters."
)


@dataclass(frozen=True)
class NeedsRun:
    language: str
    because: str


class Marked(NamedTuple):
    """Work with an obstacle has no extract."""

    outcome: Outcome
    extract: Extract | None = None


class Marker:
    """It never touches the gradebook, so several processes can use one at once."""

    def __init__(self, arrivals: Arrivals, *, preview: bool, rerun: bool) -> None:
        self._arrivals, self._course, self._exercise_id = arrivals, arrivals.course, arrivals.exercise_id
        self._preview, self._rerun = preview, rerun
        self._must_run = self._course.settings.of(self._exercise_id).must_run
        self.basis = marking_basis(self._course, self._exercise_id)
        self.assignment = load_assignment(self._course, self._exercise_id)
        self.questions = weighted_questions(self._course, self._exercise_id, self.assignment)

    def read(self, work: Work) -> Marked | NeedsRun:
        stamp = work.stamp(self.basis)
        if not work.file_name:
            return Marked(Outcome(stamp, obstacle=work.held))
        content = self._arrivals.original(work)
        if not self._preview:
            self._arrivals.copy_to_submitted(work, content)
        try:
            submission = self._prepare(work, content)
        except NotANotebook as error:
            return Marked(Outcome(stamp, obstacle=f"{work.file_name} {error.what}. {error.next_step}"))
        if submission.why_run or submission.saved is None:
            return NeedsRun(submission.language, submission.why_run)
        if self._must_run or self._rerun:
            return NeedsRun(submission.language, "a run is asked for")
        shown = _with_valid_drawings(submission.saved)
        submission = replace(submission, saved=shown)
        try:
            judged = self.assignment.judge(submission.notebook["cells"], shown.record, shown.codes)
        except Exception as error:  # A key is the instructor's own code, and may raise anything.
            return Marked(key_failure(error, stamp))
        if not same_data(judged.data, shown.record.data):
            return NeedsRun(submission.language, "its saved outputs come from other data than its id gives")
        return self._keep(
            work, content, submission, shown, assess(self.questions, submission, shown, judged, stamp)
        )

    def submission(self, work: Work) -> Submission:
        return self._prepare(work, self._arrivals.original(work))

    def after_run(self, work: Work, submission: Submission, run: Run) -> Marked:
        stamp, cells, saved = work.stamp(self.basis), submission.notebook["cells"], submission.saved
        shown = _with_valid_drawings(submission.shown_by(run))
        submission = submission.as_shown(shown)
        plots = plots_lost_in_run(self.questions, submission, shown)
        try:
            judged = self.assignment.judge(cells, shown.record, shown.codes)
            is_short = any(verdict.credit < 1 for verdict in judged.verdicts.values())
            on_screen = None
            if saved and (is_short or plots):
                on_screen = self.assignment.judge(cells, _with_valid_drawings(saved).record, saved.codes)
        except Exception as error:
            return Marked(key_failure(error, stamp))
        outcome = assess(self.questions, submission, shown, judged, stamp)
        if shown.record.data and not same_data(judged.data, shown.record.data):
            outcome = outcome.changed(doubt=f"{outcome.doubt} {OTHER_DATA}".strip())
        if on_screen and (lost := lost_in_run(self.questions, on_screen, outcome, shown, plots)):
            if self._must_run:
                outcome = outcome.changed(
                    notes=(*outcome.notes, "This exercise is marked on a new run.", lost)
                )
            else:
                outcome = outcome.changed(doubt=f"{outcome.doubt} {lost}".strip())
        return self._keep(work, self._arrivals.original(work), submission, shown, outcome)

    def _prepare(self, work: Work, content: bytes) -> Submission:
        return prepare(content, work, self.assignment, self._arrivals.template, self._course.settings)

    def _keep(
        self, work: Work, content: bytes, submission: Submission, shown: Shown, outcome: Outcome
    ) -> Marked:
        try:
            if doubt := other_language_doubt(self.assignment, submission, shown, outcome.verdicts):
                outcome = outcome.changed(doubt=f"{outcome.doubt} {doubt}".strip())
        except Exception as error:
            return Marked(key_failure(error, outcome.stamp))
        outcome = outcome.changed(
            file=digest_of(sha256(content).hexdigest(), work.data_id), contents=outcome.answers
        )
        if old := work.outcome:
            is_same_file = (
                old.file == outcome.file if old.file else self._is_as_stored(work, submission, outcome)
            )
            unchanged = {
                name: old.answers[name]
                for name, digest in outcome.contents.items()
                if name in old.answers and (is_same_file or old.contents.get(name) == digest)
            }
            outcome = outcome.changed(answers=outcome.answers | unchanged)
        if not self._preview:
            notebook = graded_notebook(submission.notebook, shown.cells, self.questions, outcome.verdicts)
            store_notebook(self._course, self._exercise_id, work.key, notebook)
        return Marked(outcome, extract_of(submission.notebook["cells"], [content]))

    def _is_as_stored(self, work: Work, submission: Submission, outcome: Outcome) -> bool:
        """Format 1 did not note which file an outcome was for, so the student's cells are compared."""
        path = self._course.graded_notebook(self._exercise_id, work.key)
        if not (work.outcome and work.outcome.typed_id == outcome.typed_id and path.is_file()):
            return False
        stored, now = (
            ["".join(cell["source"]).split() for cell in own_cells(notebook["cells"])]
            for notebook in (json.loads(path.read_bytes()), submission.notebook)
        )
        return stored == now


def _with_valid_drawings(shown: Shown) -> Shown:
    return replace(
        shown, record=shown.record.model_copy(update={"plots": valid_drawings(shown.record.plots)})
    )

"""What `nbgrader autograde` and Formgrader's button call, so that they grade by the same code as we do."""

import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from traitlets import Bool

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.grading.arrivals import Arrivals
from autograder.grading.pipeline import grade_one, open_exercise, runner_on_demand
from autograder.grading.runs import RunnerFor
from autograder.grading.submitted import works_with
from autograder.wording import in_one_line


class Grader(NotebookExporter):
    """nbgrader passes each notebook through this twice: from submitted/, then from autograded/."""

    sandbox = Bool(True, help="Whether notebooks run confined.").tag(config=True)
    _runner: RunnerFor | None = None

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> tuple[str, Any]:  # type: ignore[override]
        course = Course.find(Path(filename).parent)
        exercise_id, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        is_graded = Path(filename).resolve() == course.graded_notebook(exercise_id, student).resolve()
        key = student if is_graded else self._grade(course, exercise_id, student)
        # nbgrader writes the notebook under this id, and looks for its marks there.
        where = {"nbgrader": {**resources["nbgrader"], "student": key}, "output_extension": ".ipynb"}
        return course.graded_notebook(exercise_id, key).read_text(encoding="utf-8"), {**resources, **where}

    def _grade(self, course: Course, exercise_id: str, folder: str) -> str:
        """Grades the work of one folder in submitted/, and gives the key that has its marks."""
        if self._runner is None:
            # One warm runner serves the whole class. nbgrader never tells an exporter that it has finished.
            stack = ExitStack()
            weakref.finalize(self, stack.close)
            self._runner = stack.enter_context(runner_on_demand(course, self.sandbox))
        with open_exercise(course, exercise_id) as arrivals:
            arrivals.take_submitted(only=folder)
            results = [grade_one(arrivals, self._runner, key)[0] for key in _keys_of(arrivals, folder)]
        first = results[0]
        if first.notebook is None:
            raise UserError(
                f"{folder} is held. {in_one_line(first.holds)}", f"See: clinreg grade {exercise_id}"
            )
        if not first.notebook.is_file():
            raise UserError(
                f"nbgrader has removed the graded notebook of {folder}, whose marks were made by earlier rules.",
                "No mark was lost. To write it again, and mark the class by the new rules: "
                f"clinreg grade {exercise_id} --new-rules",
            )
        for result in results:
            if result.status == "held":
                self.log.warning(
                    "%s is held, and the scores are provisional. %s",
                    result.work_key,
                    in_one_line(result.holds),
                )
        return first.work_key


def _keys_of(arrivals: Arrivals, folder: str) -> list[str]:
    """The work that has the folder's name, then any that was handed in there, such as a group's."""
    works = arrivals.ledger.works(with_outcomes=False)
    collected = {
        number
        for number, attempt in arrivals.attempts.items()
        if (attempt.upload.sender.platform, attempt.upload.name) == ("nbgrader", folder)
    }
    found = [works.get(folder), *works_with(works.values(), collected)]
    return list(dict.fromkeys(work.key for work in found if work and not work.dismissed)) or [folder]

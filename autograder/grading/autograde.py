"""What `nbgrader autograde` and Formgrader's button call, so that they grade by the same code as we do."""

import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from traitlets import Bool

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.grading.pipeline import grade_one, open_exercise, runner_on_demand
from autograder.grading.runs import RunnerFor
from autograder.wording import in_one_line


class Grader(NotebookExporter):
    """nbgrader passes each notebook through this twice: from submitted/, then from autograded/."""

    sandbox = Bool(True, help="Whether notebooks run confined.").tag(config=True)
    _runner: RunnerFor | None = None

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> tuple[str, Any]:  # type: ignore[override]
        course = Course.find(Path(filename).parent)
        exercise_id, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        graded = course.graded_notebook(exercise_id, student)
        if Path(filename).resolve() != graded.resolve():
            self._grade(course, exercise_id, student)
        return graded.read_text(encoding="utf-8"), {**resources, "output_extension": ".ipynb"}

    def _grade(self, course: Course, exercise_id: str, student: str) -> None:
        if self._runner is None:
            # One warm runner serves the whole class. nbgrader never tells an exporter that it has finished.
            stack = ExitStack()
            weakref.finalize(self, stack.close)
            self._runner = stack.enter_context(runner_on_demand(course, self.sandbox))
        with open_exercise(course, exercise_id) as arrivals:
            arrivals.take_submitted(only=student)
            result, _ = grade_one(arrivals, self._runner, student)
        if result.notebook is None:
            raise UserError(
                f"{student} is held. {in_one_line(result.holds)}", f"See: clinreg grade {exercise_id}"
            )
        if result.status == "held":
            self.log.warning(
                "%s is held, and the scores are provisional. %s", student, in_one_line(result.holds)
            )

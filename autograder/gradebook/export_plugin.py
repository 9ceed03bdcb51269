"""Makes `nbgrader export` say what `clinreg export` says: no total for work that is held, missing or unmarked."""

from pathlib import Path
from typing import Any

from nbgrader.plugins import ExportPlugin

from autograder.course.folder import Course
from autograder.course.outputs import write_output
from autograder.errors import UserError
from autograder.gradebook.results import Results, StudentResult, read_results
from autograder.tables import as_text, csv_text

_COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status"),
)


class Export(ExportPlugin):
    """nbgrader's own columns, and `status`."""

    def export(self, gradebook: Any) -> None:
        target = Path(self.to or "grades.csv")
        assignments, students = set(map(str, self.assignment)), set(map(str, self.student))
        rows: list[Any] = [_COLUMNS]
        try:
            course = Course.find(Path(self.parent.coursedir.root))
            for exercise_id in course.released():
                if not assignments or exercise_id in assignments:
                    results = read_results(course, exercise_id)
                    wanted = [s for s in results.students if not students or s.student_id in students]
                    rows += [_row(course, results, student) for student in wanted]
            write_output(course, target, csv_text(rows).encode(), option="--to")
        except UserError as error:
            self.parent.fail("%s", error)
        self.log.info("Exported the marks to %s", target)


def _row(course: Course, results: Results, student: StudentResult) -> list[str]:
    last, comma, first = student.name.partition(", ")
    first, last = (first, last) if comma else ("", student.name)
    raw = None if student.total is None else sum(mark.score or 0.0 for mark in student.marks.values())
    due = course.settings.of(results.exercise_id).due
    texts = (
        results.exercise_id,
        due or "",
        student.submitted_at or "",
        student.student_id,
        last,
        first,
        student.email,
    )
    numbers = raw, None if raw is None else student.penalty, student.total, results.total_max
    shown = ["" if number is None else str(round(float(number), 6)) for number in numbers]
    return [*(as_text(str(text)) for text in texts), *shown, student.status]

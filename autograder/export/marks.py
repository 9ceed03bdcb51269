"""One exercise's marks as a plain table."""

from autograder.export.writing import Rows, Value
from autograder.gradebook.results import Results, StudentResult
from autograder.wording import in_one_line

_COLUMNS = ("student_id", "status", "auto_score", "auto_max", "total", "total_max", "notes")
_FURTHER_COLUMNS = ("name", "email", "late", "submitted_at", "penalty")


def marks_table(results: Results) -> Rows:
    """`group` and `comments` are there only if some student has one."""
    header = [*_COLUMNS, *_FURTHER_COLUMNS, *(f"q_{question.name}" for question in results.questions)]
    rows: list[list[Value]] = [[*header], *(_row(student, results) for student in results.students)]
    groups = {student.student_id: student.group for student in results.students if student.group}
    for heading, texts in {"group": groups, "comments": comments_by_student(results)}.items():
        if texts:
            column = [heading, *(texts.get(student.student_id, "") for student in results.students)]
            rows = [[*row, text] for row, text in zip(rows, column, strict=True)]
    return rows


def comments_by_student(results: Results) -> dict[str, str]:
    """The markers' comments, each on a line that names its question."""
    labels = {question.name: question.label or question.name for question in results.questions}
    comments = {}
    for student in results.students:
        lines = [f"{labels[name]}: {mark.comment}" for name, mark in student.marks.items() if mark.comment]
        lines += [f"On your code: {comment}" for comment in student.comments.values() if student.marks]
        if lines:
            comments[student.student_id] = "\n".join(lines)
    return comments


def _row(student: StudentResult, results: Results) -> list[Value]:
    marks = student.marks
    full = {question.name: question.points for question in results.questions}
    mistakes = [
        f"{name}: {mark.verdict.mistake}"
        for name, mark in marks.items()
        if mark.verdict and mark.verdict.mistake and not (mark.by_hand and (mark.score or 0.0) >= full[name])
    ]
    unmarked = [name for name, mark in marks.items() if mark.score is None]
    notes = list(student.notes)
    notes += [f"Mistakes: {'; '.join(mistakes)}."] if mistakes else []
    notes += [f"Still to mark: {', '.join(unmarked)}."] if unmarked else []
    return [
        student.student_id,
        student.status,
        student.auto_score,
        results.auto_max,
        student.total,
        results.total_max,
        " ".join(in_one_line(notes).split()),
        student.name,
        student.email,
        "yes" if student.late else "",
        student.submitted_at.isoformat(timespec="seconds") if student.submitted_at else "",
        student.penalty or None,
        *(marks[question.name].score if marks else None for question in results.questions),
    ]

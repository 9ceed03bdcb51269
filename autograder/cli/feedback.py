"""`clinreg feedback` and `clinreg report`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.course import ExerciseId
from autograder.cli.marks import graded_results, name_students
from autograder.wording import counted

WHERE_TO_UPLOAD = {
    "canvas": 'In Canvas, open the assignment and choose "Re-Upload Submissions".',
    "moodle": 'In Moodle, choose the grading action "Upload multiple feedback files in a zip".',
}


def feedback(
    exercise_id: ExerciseId,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show the right value beside each wrong one.")
    ] = False,
    zip_to: Annotated[
        Path | None,
        typer.Option("--zip", metavar="FILE", help="Also pack the pages, named as Canvas or Moodle needs."),
    ] = None,
) -> None:
    """Write a feedback page for each student."""
    from autograder.course.folder import Course
    from autograder.feedback.writing import write_feedback

    course = Course.find()
    with course.locked():  # No regrade may come between the marks and the notebooks that they belong to.
        results = graded_results(course, exercise_id)
        written = write_feedback(course, results, reveal, zip_to, typer.echo)
    shown = "are shown" if reveal else "are hidden; --reveal shows them"
    pages = counted(len(written.pages), "feedback page")
    typer.echo(f"Wrote {pages} to {written.folder}. Right values {shown}.")
    for status, meaning in (
        ("needs_marking", "Not fully marked, and told so"),
        ("held", "Held, and told only that there is no mark yet"),
        ("missing", "Missing, so without a page"),
    ):
        name_students(meaning, [student for student in results.students if student.status == status])
    if not results.book_url:
        typer.echo("Lessons are named but not linked. For links, set book_url in course.toml.")
    if zip_to:
        platforms = {student.upload.sender.platform for student in results.students if student.upload}
        typer.echo(" ".join([f"Wrote {zip_to}.", *(v for k, v in WHERE_TO_UPLOAD.items() if k in platforms)]))
        others = [s for s in results.students if s.upload and s.upload.sender.platform not in WHERE_TO_UPLOAD]
        for meaning, students in {
            "Not in the zip, as the platform could not take a page back for that file": written.not_in_zip,
            "Not in the zip, as another member of the group handed it in": written.other_members,
            "With another mark than their group's page in the zip": written.marked_differently,
            "Not handed in through the platform": others if platforms & WHERE_TO_UPLOAD.keys() else [],
        }.items():
            name_students(f"{meaning}. Send their pages yourself", students, most=len(students))


def report(exercise_id: ExerciseId) -> None:
    """Write a page on how the class did and what to teach again."""
    from autograder.course.folder import Course
    from autograder.report.page import write_report

    course = Course.find()
    results = graded_results(course, exercise_id)
    typer.echo(f"Wrote {write_report(course, results, typer.echo)}.")


COMMANDS = [feedback, report]

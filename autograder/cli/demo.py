"""`clinreg demo`: the whole product, on invented students."""

import json
from pathlib import Path
from typing import Annotated

import typer

from autograder.errors import UserError

EXERCISES = ("ex3_1", "ex3_2", "ex3_3", "ex3_4", "ex3_5")
STUDENTS = 30
NOTE_FILE = "ABOUT-THIS-DEMO.txt"
NOTE = "Made by `clinreg demo`. Every student here is invented, and the folder can be deleted.\n"


def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to put it all.")] = Path("demo"),
) -> None:
    """Build the site, grade a sample class, and say where to look."""
    from rich.console import Console

    from autograder.site import build_site

    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()) and not (folder / NOTE_FILE).exists():
        raise UserError(f"{folder} holds something other than a demo.", "Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / NOTE_FILE).write_text(NOTE)
    console = Console(stderr=True)
    with console.status("") as status:
        for exercise in EXERCISES:
            status.update(f"Grading a sample class on {exercise}")
            typer.echo(grade_sample_class(folder, exercise))
        status.update("Running every page and building the site, which takes a few minutes the first time")
        front_page = build_site(folder / "site")
    course, first = folder / "course", EXERCISES[0]
    typer.echo(
        f"\nOpen these in a browser:\n"
        f"  The book            {front_page}\n"
        f"  A class report      {course / 'reports' / f'{first}.html'}\n"
        f"  Students' feedback  {course / 'feedback' / first}\n"
        f"The marks are in {course / f'{first}.csv'}."
    )


def grade_sample_class(folder: Path, exercise: str) -> str:
    """Take one exercise from release to exported marks, and say how it went."""
    from autograder.authoring.sample import write_class
    from autograder.course.folder import Course
    from autograder.course.outputs import write_output
    from autograder.export.marks import marks_table
    from autograder.export.writing import table_file
    from autograder.feedback.writing import write_feedback
    from autograder.grading import pipeline, setup
    from autograder.report.page import write_report

    root, handed_in = folder / "course", folder / "handed-in" / exercise
    if not root.exists():
        settings = setup.create_course(root).settings_file
        link = f"book_url = {json.dumps((folder / 'site').as_uri())}\n\n"
        settings.write_text(link + settings.read_text(encoding="utf-8"), encoding="utf-8")
    course = Course(root)
    setup.release(course, exercise)
    write_class(course, setup.load_assignment(course, exercise), handed_in, STUDENTS, mixed=True)
    results = pipeline.grade(course, exercise, handed_in).results
    write_feedback(course, results)
    write_report(course, results)
    write_output(course, root / f"{exercise}.csv", table_file(marks_table(results)))
    scores = [student.auto_score for student in results.students if student.auto_score is not None]
    return (
        f"{exercise}: {len(scores)} graded, {len(results.students) - len(scores)} held for the instructor; "
        f"mean automatic score {sum(scores) / len(scores):.1f} of {results.auto_max:g}"
    )


COMMANDS = [demo]

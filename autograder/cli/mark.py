"""`clinreg mark`."""

from typing import Annotated

import typer


def mark(
    exercise_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The exercise to open at.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The first port to try.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Mark plots and written answers in nbgrader's Formgrader, each beside its rubric."""
    from autograder.course.folder import Course
    from autograder.errors import UserError
    from autograder.gradebook.results import read_results

    course = Course.find()
    # Reading the results refuses stale ones, so no one marks an answer that is about to be replaced.
    exercises = [read_results(course, name) for name in ([exercise_id] if exercise_id else course.released())]
    if not any(student.notebook for results in exercises for student in results.students):
        raise UserError(
            "There is nothing to mark yet.", f"First run: clinreg grade {exercise_id or 'ID'} PATH"
        )

    from autograder.gradebook.formgrader import serve_formgrader

    def announce(address: str) -> None:
        typer.echo(f"Formgrader is at {address}\nEach mark is saved as you enter it. Press Ctrl+C to stop.")

    serve_formgrader(course, exercise_id, port, browser, announce)


COMMANDS = [mark]

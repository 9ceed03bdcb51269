"""`clinreg update-key`."""

import os
from typing import Annotated

import typer

from autograder.cli.course import ExerciseId
from autograder.cli.grade import NoSandbox, grade_with_progress


def update_key(
    exercise_id: ExerciseId,
    preview: Annotated[
        bool,
        typer.Option("--preview", help="Show how the key and the marks would change, and change nothing."),
    ] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Take the corrected key of a shipped exercise, and mark the whole class by it."""
    from autograder.course.folder import Course
    from autograder.course.shipped_copies import may_be_edited
    from autograder.gradebook.database import connect
    from autograder.gradebook.ledger import Ledger
    from autograder.grading import corrections

    course = Course.find()
    differences = corrections.differences(course, exercise_id)
    if may_be_edited(course.exercises / exercise_id, ("key.py",)):
        typer.echo("The corrected key replaces yours whole, so it does not have any edit that you made.")
    with connect(course) as connection:
        has_work = bool(Ledger(connection, exercise_id).works())
    if preview:
        with corrections.with_corrected_key(course, exercise_id) as trial:
            typer.echo(f"{differences}\n")
            if has_work:
                grade_with_progress(trial, exercise_id, sandbox=not no_sandbox, preview=True)
        typer.echo(f"To take the corrected key: clinreg update-key {exercise_id}")
        return
    kept = corrections.take_correction(course, exercise_id)
    typer.echo(f"Took the corrected key. The earlier one is kept in {os.path.relpath(kept)}")
    if has_work:
        grade_with_progress(course, exercise_id, sandbox=not no_sandbox, new_rules=True)


COMMANDS = [update_key]

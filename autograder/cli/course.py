"""Commands that set a course up: init and release."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

ExerciseId = Annotated[str, typer.Argument(metavar="ID", help="The exercise, such as ex3_1.")]


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    earlier: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="OLD",
            help="Copy this course's exercises and settings, with new data and no students.",
        ),
    ] = None,
) -> None:
    """Make a private course folder, in which the other commands run."""
    from autograder.course.folder import Course
    from autograder.grading.next_year import start_from
    from autograder.grading.setup import create_course

    course, notes = start_from(Course(earlier), folder) if earlier else (create_course(folder), [])
    typer.echo(f"Made a course in {course.root}. It will hold keys and marks, so keep it private.")
    typer.echo("Its settings (roster, due times, limits) are in course.toml, and all are optional.")
    for note in notes:
        typer.echo(note)
    if released := course.released():
        typer.echo(f"\nReady to hand out, in its folder release/: {', '.join(released)}")
    else:
        typer.echo(f"\nNext: cd {shlex.quote(str(folder))}, then clinreg release ex3_1")


def release(
    exercise_id: ExerciseId,
    same_data: Annotated[
        bool, typer.Option("--same-data", help="Give everyone the practice data instead of their own.")
    ] = False,
) -> None:
    """Write the notebook to hand out. One file serves the whole class."""
    from autograder.course.folder import Course
    from autograder.course.release import read_release
    from autograder.course.shipped_copies import shipped_source
    from autograder.grading import setup

    course = Course.find()
    again = exercise_id in course.released()
    if "practice" in course.settings.site and not again:
        from autograder.site.course_site import read_site_settings, refuse_practice_for_marks

        refuse_practice_for_marks(read_site_settings(course), [exercise_id])
    path = setup.release(course, exercise_id, same_data, typer.echo)
    typer.echo(f"Hand out {os.path.relpath(path)}")
    if (in_r := path.with_suffix(".Rmd")).exists():
        typer.echo(f"For students who work in R, hand out {os.path.relpath(in_r)}")
    if read_release(course, exercise_id).salt is None:
        typer.echo("Everyone has the same data.")
    else:
        typer.echo("Each student types their id into it, and gets their own data.")
    if shipped_source(course.exercises / exercise_id):
        typer.echo(
            "Its worked solution is public, in the book. For marks that matter, make your own: clinreg new"
        )
    if again:
        typer.echo("It had been released before, and everyone's data are the same as they were.")
    typer.echo(f"\nWhen the work is in: clinreg grade {exercise_id} PATH")


COMMANDS = [init, release]

"""Commands that give marks: grade, accept and dismiss."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.course import ExerciseId
from autograder.cli.progress import progress_bar

if TYPE_CHECKING:
    from autograder.course.folder import Course
    from autograder.grading.pipeline import Report

StudentId = Annotated[str, typer.Argument(metavar="STUDENT", help="The student's id, as `grade` shows it.")]
NoSandbox = Annotated[
    bool,
    typer.Option("--no-sandbox", help="Run notebooks unconfined. They can then do anything that you can."),
]


def grade(
    exercise_id: ExerciseId,
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PATH]", help="A platform's zip, a folder or one notebook. By default, submitted/."
        ),
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show whose marks would change, and change none.")
    ] = False,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Run every notebook again, whatever its saved outputs show.")
    ] = False,
    new_rules: Annotated[
        bool, typer.Option("--new-rules", help="After an upgrade, mark the whole class by the new rules.")
    ] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade what was handed in, and say who needs attention.

    Run it again for late work, or after correcting the key or the weights. Manual marks are always kept.
    """
    from autograder.course.folder import Course

    grade_with_progress(
        Course.find(),
        exercise_id,
        path,
        sandbox=not no_sandbox,
        preview=preview,
        rerun=rerun,
        new_rules=new_rules,
    )


def grade_with_progress(
    course: "Course",
    exercise_id: str,
    path: Path | None = None,
    *,
    sandbox: bool = True,
    preview: bool = False,
    rerun: bool = False,
    new_rules: bool = False,
) -> "Report":
    from autograder.grading import pipeline
    from autograder.grading.summary import summary

    with _in_turn(course), progress_bar("Grading") as show:
        report = pipeline.grade(
            course,
            exercise_id,
            path,
            sandbox=sandbox,
            preview=preview,
            rerun=rerun,
            new_rules=new_rules,
            progress=show,
        )
    typer.echo(summary(report, preview))
    return report


def accept(
    exercise_id: ExerciseId,
    student: StudentId,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A notebook to grade in place of theirs.")
    ] = None,
    data_id: Annotated[
        str, typer.Option("--id", metavar="TEXT", help="Mark on the data of this id, not of the one typed.")
    ] = "",
    no_sandbox: NoSandbox = False,
) -> None:
    """Let a held submission count, or grade another file in its place."""
    from autograder.course.folder import Course
    from autograder.grading import decisions
    from autograder.grading.summary import for_the_whole_group, standing

    course = Course.find()
    with _in_turn(course):
        result, total_max = decisions.accept(
            course, exercise_id, student, file, data_id=data_id.strip(), sandbox=not no_sandbox
        )
        members = (
            decisions.members_of(course, exercise_id, decisions.WorkKey(result.work_key))
            if result.group
            else []
        )
    typer.echo(standing(result, total_max))
    if members[1:]:
        typer.echo(for_the_whole_group(members))
    if result.status == "held" and result.notebook:
        typer.echo(f"To let it count even so: clinreg accept {exercise_id} {result.student_id}")


def dismiss(exercise_id: ExerciseId, student: StudentId) -> None:
    """Leave a submission out, such as a stray file or your own trial."""
    from autograder.course.folder import Course
    from autograder.grading import decisions
    from autograder.grading.summary import for_the_whole_group

    course = Course.find()
    with _in_turn(course):
        members = decisions.dismiss(course, exercise_id, student)
    typer.echo(
        f"Left out, and nothing was deleted. To bring it back: clinreg accept {exercise_id} {shlex.quote(student)}"
    )
    if members[1:]:
        typer.echo(for_the_whole_group(members))
        typer.echo("To leave out only one member, bring it back, and take them out of the group.")


@contextmanager
def _in_turn(course: "Course") -> Iterator[None]:
    with course.locked(lambda: typer.echo("Waiting for another command in this course to finish.", err=True)):
        try:
            yield
        except KeyboardInterrupt:
            typer.echo("Stopped. Nothing was lost: run the same command again to carry on.", err=True)
            raise


COMMANDS = [grade, accept, dismiss]

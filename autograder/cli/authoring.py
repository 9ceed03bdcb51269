"""`clinreg sample` and `audit`."""

from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from autograder.cli.course import ExerciseId
from autograder.errors import UserError
from autograder.wording import counted

if TYPE_CHECKING:
    from autograder.authoring.audit import Audit
    from autograder.authoring.r_audit import RAudit
    from autograder.run.runner import Runner


def sample(
    exercise_id: ExerciseId,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the notebooks.")],
    students: Annotated[int, typer.Option(min=1, max=9999, help="How many to invent.")] = 20,
    mixed: Annotated[bool, typer.Option("--mixed", help="Add a real class's mistakes and blanks.")] = False,
    cleared: Annotated[
        bool,
        typer.Option("--cleared", help="Leave out the outputs, so that grading has to run each notebook."),
    ] = False,
    language: Annotated[
        Literal["python", "r"], typer.Option(case_sensitive=False, help="With r, write R Markdown files.")
    ] = "python",
) -> None:
    """Write invented students' notebooks for a released exercise, run and saved as students save them."""
    from autograder.authoring.sample import write_class
    from autograder.course.folder import Course
    from autograder.grading.setup import load_assignment

    course = Course.find()
    write_class(course, load_assignment(course, exercise_id), folder, students, mixed, cleared, language)
    files = counted(students, "sample R Markdown file" if language == "r" else "sample notebook")
    typer.echo(f"Wrote {files}. Next: clinreg grade {exercise_id} {folder}")
    typer.echo("Sample work then stays in the gradebook, so grade it only in a trial course.")


def audit(
    exercise_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="By default, every exercise.")
    ] = None,
    students: Annotated[int, typer.Option(min=1, max=100_000, help="How many ids to try.")] = 500,
) -> None:
    """Check that an exercise is fair, by trying it on many student ids.

    Exits with 1 if it is not. In a course folder, the course's own copy of an exercise is audited.
    """
    from rich.progress import Progress

    from autograder.authoring.audit import audit_exercise
    from autograder.authoring.r_audit import audit_r
    from autograder.course.folder import Course
    from autograder.exercise.loading import exercises_in, shipped_exercises

    course = Course.around(Path.cwd())
    own = exercises_in(course.exercises) if course else {}
    folders = shipped_exercises() | own
    if exercise_id is not None and exercise_id not in folders:
        raise UserError(f"There is no exercise {exercise_id}.", f"Choose from: {', '.join(folders)}.")
    unfair = []
    with ExitStack() as stack:
        r_runner = cache(partial(_start_r, stack))
        for name in [exercise_id] if exercise_id else own or folders:
            with Progress(transient=True) as progress:
                task = progress.add_task(f"Auditing {name}", total=students)
                result = audit_exercise(folders[name], students, partial(progress.advance, task))
                in_r = None
                if result.assignment.exercise.has_r and not result.problems:  # A faulty key would fail twice.
                    progress.update(task, description=f"Auditing {name} in R")
                    in_r = audit_r(result.assignment, students, r_runner())
            _print_audit(result, in_r)
            unfair += [name] if result.problems or (in_r and in_r.problems) else []
    if unfair:
        raise UserError(
            f"Not fair yet: {', '.join(unfair)}.", "docs/writing-exercises.md says what to change."
        )


def _start_r(stack: ExitStack) -> "Runner | None":
    from autograder.run.job import CannotRun
    from autograder.run.runner import Runner

    try:
        return stack.enter_context(Runner(sandbox=False, language="r"))  # The author's own code is trusted.
    except CannotRun as error:
        typer.echo(f"The R solutions are not run. {error.cause}")
        return None


def _print_audit(result: "Audit", in_r: "RAudit | None") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from autograder.authoring.generated import CHECKS

    exercise = result.assignment.exercise
    table = Table("Question", "Solution", "Rounded", "Blank", "Rejected", "Named", box=box.SIMPLE_HEAD)
    for name in exercise.practice_questions:
        failures = [result.count(event, name) for event in ("solution rejected", "rounded rejected")]
        blank = "COUNTS" if any(fault.startswith(f"{name}: a blank") for fault in result.faults) else "fails"
        table.add_row(
            name, *(f"{times} fail" if times else "passes" for times in failures), blank, style="bold"
        )
        for mistake in result.mistakes(name):
            shares = (f"{result.share(event, name, mistake):.1%}" for event in ("rejected", "named"))
            table.add_row(f"  {mistake}", "", "", "", *shares)
    console = Console(markup=False, highlight=False)
    console.print(f"{exercise.id}, tried on {counted(result.students, 'id')}", style="bold")
    console.print(table)
    console.print(
        f"Known mistakes: {result.share('rejected'):.1%} rejected, {result.share('named'):.1%} rightly named. "
        f"The teaching point fails for {1 - result.teaching_share:.1%} of ids."
    )
    for check, what in CHECKS.items():
        failed, made = result.generated(check)
        console.print(f"{what}: {made - failed} of {made}.")
    if in_r:
        console.print(
            f"In R, the teaching point fails for {1 - in_r.teaching_share:.1%} of ids, "
            f"and the worked solution was run for {in_r.ids_run}."
        )
    problems = result.problems + (in_r.problems if in_r else [])
    for problem in problems:
        console.print(f"- {problem}", style="red")
    console.print(f"{exercise.id} is {'not fair yet' if problems else 'fair'}.\n")


COMMANDS = [sample, audit]

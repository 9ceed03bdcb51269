"""`clinreg who`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.errors import UserError


def who(
    sender: Annotated[
        str,
        typer.Argument(metavar="[SENDER]", help="The id that their work is shown under.", show_default=False),
    ] = "",
    student: Annotated[
        str,
        typer.Argument(
            metavar="[STUDENT]", help="Who they really are: an id, email or name.", show_default=False
        ),
    ] = "",
    apart: Annotated[bool, typer.Option("--apart", help="SENDER is not who they were taken for.")] = False,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Take every suggestion that names one student.")
    ] = False,
    sheet: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Take everyone's ids from a Canvas gradebook or a Moodle worksheet."
        ),
    ] = None,
    old_ids: Annotated[
        str,
        typer.Option(metavar="ID", help="This exercise's held work has the ids from before a renumbering."),
    ] = "",
    new_ids: Annotated[
        str, typer.Option(metavar="ID", help="This exercise's held work has the ids of today's roster.")
    ] = "",
) -> None:
    """Show who senders were taken for, or say who one is. It holds for the whole term.

    With no arguments, lists the senders in doubt. With SENDER alone, shows the evidence.
    """
    from autograder.course.folder import Course
    from autograder.grading import identities
    from autograder.people.ids import printable

    if (
        sum(map(bool, (student, apart, confirm, sheet, old_ids, new_ids))) > 1
        or (apart and not sender)
        or (sender and (confirm or sheet or old_ids or new_ids))
    ):
        raise UserError("Those arguments do not go together.", "See: clinreg who --help")
    course = Course.find()
    if student:
        lines = [f"{sender} is now {identities.identify(course, sender, student).shown}, in every exercise."]
    elif apart:
        lines = [f"That work is now shown under {identities.set_apart(course, sender).shown}."]
    elif sender:
        lines = list(identities.evidence_on(course, sender))
    else:
        lines = identities.confirm_suggestions(course) if confirm else []
        lines += [f"Senders confirmed: {len(lines)}."] if confirm else []
        lines += [f"Senders found in the sheet: {identities.use_sheet(course, sheet)}."] if sheet else []
        if exercise_id := old_ids or new_ids:
            lines += [f"Senders settled: {identities.settle_ids(course, exercise_id, bool(old_ids))}."]
        questions = list(identities.open_questions(course))
        lines += [*questions, *_ADVICE] if questions else ["No sender is in doubt."]
    typer.echo("\n".join(map(printable, lines)))


_ADVICE = (
    "",
    "  clinreg who SENDER STUDENT   says who one of these is",
    "  clinreg who SENDER --apart   says that they are someone else",
    "  clinreg who --sheet FILE     takes the ids from a Canvas gradebook or a Moodle worksheet",
    "  clinreg who --confirm        takes every suggestion that names one student",
)
COMMANDS = [who]

"""`clinreg mark`: the desk, packs for other markers, and merging what they send back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.progress import progress_bar
from autograder.errors import UserError
from autograder.wording import counted

if TYPE_CHECKING:
    from autograder.course.folder import Course

DESK_PORT, FORMGRADER_PORT = 8642, 8888


def mark(
    exercise_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The exercise to open at.")
    ] = None,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="With --merge, the markers' files.")
    ] = None,
    marker: Annotated[
        str, typer.Option(metavar="NAME", help="Your name in the history. By default, your login.")
    ] = "",
    pack: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a pack for each marker into this folder.")
    ] = None,
    markers: Annotated[str, typer.Option(metavar="A,B", help="With --pack, who the markers are.")] = "",
    overlap: Annotated[
        int,
        typer.Option(
            min=0, max=100, metavar="PERCENT", help="With --pack, how many students get two markers."
        ),
    ] = 0,
    merge: Annotated[bool, typer.Option("--merge", help="Take in the files that markers sent back.")] = False,
    formgrader: Annotated[
        bool, typer.Option("--formgrader", help="Open nbgrader's Formgrader in place of the desk.")
    ] = False,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The first port to try.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Mark plots and written answers, decide on held work, or share the marking out."""
    from autograder.course.folder import Course

    if merge + formgrader + (pack is not None) > 1:
        raise UserError("--pack, --merge and --formgrader do different things.", "Give one of them.")
    if pack and files:
        raise UserError(
            f'"{files[0]}" was not expected.', "Write the markers without spaces: --markers ana,ben"
        )
    if bool(files) != merge or (merge and not exercise_id):
        raise UserError(
            "Merging needs an exercise, --merge and files.", "Run: clinreg mark ID --merge FILE..."
        )
    if (pack is None and (markers or overlap)) or (pack and not exercise_id):
        raise UserError(
            "Packs need an exercise, a folder and markers.",
            "Run: clinreg mark ID --pack DIR --markers ana,ben",
        )
    course = Course.find()
    if exercise_id and files:
        _merge(course, exercise_id, files)
    elif exercise_id and pack:
        _pack(
            course, exercise_id, pack, [name.strip() for name in markers.split(",") if name.strip()], overlap
        )
    elif formgrader:
        _open_formgrader(course, exercise_id, FORMGRADER_PORT if port is None else port, browser)
    else:
        _open_desk(course, exercise_id, marker.strip(), DESK_PORT if port is None else port, browser)


def _exercise_to_open(course: "Course", exercise_id: str | None) -> str:
    """The first with marking to do, or else the last that was graded. Stale results are refused."""
    from autograder.export.totals import reading_totals

    graded = []
    with reading_totals(course, [exercise_id] if exercise_id else course.released(), False) as (exercises, _):
        for totals in exercises:
            statuses = {status for status, _ in totals.marks.values()}
            if "needs_marking" in statuses:
                return totals.exercise_id
            graded += [totals.exercise_id] if statuses - {"missing", "excused"} else []
    if not graded:
        raise UserError(
            "There is nothing to mark yet.", f"First run: clinreg grade {exercise_id or 'ID'} PATH"
        )
    return graded[-1]


def _open_desk(course: "Course", exercise_id: str | None, marker: str, port: int, browser: bool) -> None:
    import asyncio
    import getpass
    import threading
    import webbrowser
    from contextlib import suppress

    from autograder.desk.api import Desk
    from autograder.desk.server import serve

    def announce(address: str) -> None:
        typer.echo(f"The desk is at {address}\nEach mark is saved as you confirm it. Press Ctrl+C to stop.")
        if browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    first = _exercise_to_open(course, exercise_id)
    desks = {name: Desk(course.root, name, marker or getpass.getuser()) for name in course.released()}
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(desks, first, port, announce))


def _open_formgrader(course: "Course", exercise_id: str | None, port: int, browser: bool) -> None:
    _exercise_to_open(course, exercise_id)

    from autograder.gradebook.formgrader import serve_formgrader

    def announce(address: str) -> None:
        typer.echo(f"Formgrader is at {address}\nEach mark is saved as you enter it. Press Ctrl+C to stop.")

    serve_formgrader(course, exercise_id, port, browser, announce)


def _pack(course: "Course", exercise_id: str, folder: Path, markers: list[str], overlap: int) -> None:
    from autograder.desk.classroom import Classroom
    from autograder.desk.packs import write_packs

    room = Classroom(course, _exercise_to_open(course, exercise_id))
    with progress_bar("Checking answers") as show:
        packs = write_packs(room, folder, markers, overlap, show)
    for pack in packs:
        typer.echo(f"{pack.marker}: {counted(pack.answers, 'answer')} in {pack.path}")
    if held := len(room.held):
        typer.echo(f"Held work is in no pack ({held}). Decide on it at the desk: clinreg mark {exercise_id}")
    typer.echo(
        'Send each marker their file. They open it in a browser, mark, and press "Save my marks".\n'
        f"Then take in the files that they send back: clinreg mark {exercise_id} --merge FILE..."
    )


def _merge(course: "Course", exercise_id: str, files: list[Path]) -> None:
    from autograder.desk.classroom import Classroom
    from autograder.desk.merging import merge

    with course.locked():
        merged = merge(Classroom(course, exercise_id), files)
    for marker, counts in merged.counts.items():
        typer.echo(
            f"{marker}: {', '.join(f'{count} {fate}' for fate, count in counts.items()) or 'no marks'}."
        )
    for note in merged.notes:
        typer.echo(note)
    if merged.agreement:
        typer.echo("\nAgreement, on answers that two markers were given:")
    for pair in merged.agreement:
        lean = f"{pair.first if pair.lean > 0 else pair.second} gave {abs(pair.lean):.2f} points more"
        typer.echo(
            f"  {pair.label}: {pair.first} and {pair.second} gave the same mark to {pair.same} of {pair.answers}."
            + (f" On average, {lean}." if pair.lean else "")
        )
    if merged.problems:
        typer.echo(f"\nThese need your decision ({len(merged.problems)}):")
        typer.echo("\n".join(f"  {problem}" for problem in merged.problems))
    if merged.waiting:
        typer.echo(
            f"\nAnswers still to mark or to decide on: {merged.waiting}. Run: clinreg mark {exercise_id}"
        )
    else:
        typer.echo("\nEvery answer has a mark.")


COMMANDS = [mark]

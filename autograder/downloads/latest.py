"""The latest work among a student's attempts, before any decision of the instructor's."""

from dataclasses import dataclass, replace

from autograder.downloads.attempts import Attempt, File
from autograder.downloads.records import PRACTICE, UNTOUCHED, Upload
from autograder.people.sender import LABELLED

Steps = list[list[Attempt]]
Copy = tuple[Attempt, File]


@dataclass(frozen=True)
class Choice:
    """`file` is the one to grade or, if none can be, the one that shows the trouble best.

    `upload` has the platform's latest name for this work, and the time at which it was first handed in.
    """

    attempt: Attempt
    file: File
    upload: Upload
    held: str = ""
    notes: tuple[str, ...] = ()
    accepted: bool = False
    data_id: str = ""
    dismissed: bool = False


def latest_work(steps: Steps, exercise_id: str) -> Choice:
    worked = [place for place, step in enumerate(steps) if with_work(copies_in([step]))]
    if not worked:
        attempt, file = max(reversed(copies_in(steps)), key=lambda copy: _closeness(copy[1]))
        held = attempt.format_1.held if attempt.format_1 else f"{file.complaint} {file.found.next_step}"
        return Choice(attempt, file, upload_of(steps, file), held)
    last = steps[worked[-1]]
    top_rank = max(file.found.rank for _, file in with_work(copies_in([last])))
    rivals = [copy for copy in with_work(copies_in([last])) if copy[1].found.rank == top_rank]
    attempt, file = _best_copy(steps, min((file for _, file in rivals), key=lambda file: file.path))
    choice = Choice(attempt, file, upload_of(steps, file), attempt.format_1.held if attempt.format_1 else "")
    if len({rival.content for _, rival in rivals}) > 1:
        names = ", ".join(sorted({rival.path for _, rival in rivals})[:5])
        held = (
            f"There are different worked copies, and nothing says which is later: {names}. "
            f"Ask the student which one counts; accepting it as it is grades {file.path}."
        )
        return replace(choice, held=held)
    cut = [
        other for _, other in copies_in([last]) if other.is_notebook and "cut short" in other.found.problem
    ]
    later = failed_in(steps[worked[-1] + 1 :])
    if cut or later:
        return replace(choice, held=failure_note((later or cut)[-1], file, is_later=bool(later)))
    return replace(
        choice,
        notes=attempt.format_1.notes if attempt.format_1 else _notes(file, copies_in(steps), exercise_id),
    )


def copies_in(steps: Steps) -> list[Copy]:
    return [(attempt, file) for step in steps for attempt in step for file in attempt.files]


def with_work(copies: list[Copy]) -> list[Copy]:
    return [(attempt, file) for attempt, file in copies if not file.found.problem]


def same_work(steps: Steps, file: File) -> list[Copy]:
    return [(attempt, other) for attempt, other in copies_in(steps) if other.content == file.content]


def _best_copy(steps: Steps, file: File) -> Copy:
    """The same work may have been saved again with its outputs, which spares it a run."""
    places = {attempt.number: place for place, step in enumerate(steps) for attempt in step}
    copies = with_work(same_work(steps, file))
    return max(
        copies,
        key=lambda copy: (completeness(copy[1]), places[copy[0].number], copy[0].number, -len(copy[1].path)),
    )


def completeness(file: File) -> tuple[int, bool]:
    return file.found.rank, file.found.has_outputs


def upload_of(steps: Steps, file: File) -> Upload:
    """Handing in the same work again does not make it late. A platform's word counts before a folder's."""
    copies = same_work(steps, file)
    copies = [
        c for c in copies if c[0].upload.sender.platform not in LABELLED or c[0].upload.submitted_at
    ] or copies
    first, (attempt, latest) = copies[0][0].upload, copies[-1]
    name = latest.upload_name or attempt.upload.name
    return attempt.upload.changed(name=name, submitted_at=first.submitted_at, late=first.late)


def failed_in(steps: Steps) -> list[File]:
    """Files that were meant as new work, and cannot count."""
    return [
        file
        for _, file in copies_in(steps)
        if file.found.problem not in ("", UNTOUCHED)
        if file.is_notebook or (file.is_refused and file.name.lower().endswith(".zip"))
    ]


def failure_note(failed: File, graded: File, is_later: bool) -> str:
    which = "The latest upload" if is_later else "Another file"
    return (
        f"{which}, {failed.name}, {failed.found.problem}. "
        f"Ask the student for it again; accepting it as it is grades {'the earlier ' * is_later}{graded.name}."
    )


def _closeness(file: File) -> tuple[bool, ...]:
    found = file.found
    telling = file.is_refused or file.is_notebook
    is_receipt = file.name.endswith(".txt")
    return found.problem == PRACTICE, telling and not found.is_readable, found.is_readable, not is_receipt


def _notes(best: File, copies: list[Copy], exercise_id: str) -> tuple[str, ...]:
    others = [
        file for _, file in copies if file.content != best.content and (file.is_notebook or file.is_refused)
    ]
    notes = []
    if others or not best.name.endswith(f"{exercise_id}.ipynb") or ".zip/" in best.path.lower():
        notes.append(f"Graded {best.path}.")
    for other in others[-5:]:
        if other.found.problem:
            notes.append(f"Left out: {other.complaint}")
        elif other.found.rank >= best.found.rank:
            notes.append(f"Left out: an earlier upload, {other.name}.")
    return tuple(dict.fromkeys(notes))

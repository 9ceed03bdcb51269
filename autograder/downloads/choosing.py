"""Chooses the file that counts, from all of a student's attempts and the instructor's decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from autograder.downloads.attempts import Attempt, File, in_order
from autograder.downloads.inspection import PRACTICE, UNTOUCHED
from autograder.downloads.records import Upload
from autograder.people.sender import LABELLED

Steps = list[list[Attempt]]
Copy = tuple[Attempt, File]


@dataclass(frozen=True)
class Decision:
    """The instructor's word on the attempts in `seen`. It stands until the student hands in other work.

    `attempt` and `digest` name the file that counts. `accepted` waives the doubts about it.
    `data_id` says whose data to mark it on. `dismissed` leaves all those attempts out.
    """

    seen: tuple[int, ...]
    attempt: int = 0
    digest: str = ""
    accepted: bool = False
    data_id: str = ""
    dismissed: bool = False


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


def choose(
    attempts: Sequence[Attempt], decisions: Sequence[Decision], exercise_id: str, zone: ZoneInfo | None = None
) -> Choice:
    """Depends on nothing else, so it is the same however the downloads were split, repeated or ordered."""
    steps = in_order((attempt for attempt in attempts if not attempt.supplied), zone) or [list(attempts)]
    left = steps
    for decision in decisions:
        if decision.dismissed:
            covered = _covered_by(decision, steps, attempts)
            left = [kept for step in left if (kept := [a for a in step if a.number not in covered])]
    dismissed = not left
    steps = left or steps
    numbers = {attempt.number for step in steps for attempt in step}
    for decision in reversed(decisions):
        if decision.dismissed == dismissed and not numbers.isdisjoint(decision.seen):
            decided = _decided(decision, steps, attempts, exercise_id)
            if decided:
                return replace(decided, dismissed=dismissed)
    return replace(_latest_work(steps, exercise_id), dismissed=dismissed)


def _latest_work(steps: Steps, exercise_id: str) -> Choice:
    worked = [place for place, step in enumerate(steps) if _worked(_copies([step]))]
    if not worked:
        attempt, file = max(reversed(_copies(steps)), key=lambda copy: _closeness(copy[1]))
        held = attempt.format_1.held if attempt.format_1 else f"{file.complaint} {file.found.next_step}"
        return Choice(attempt, file, _upload(steps, file), held)
    last = steps[worked[-1]]
    top_rank = max(file.found.rank for _, file in _worked(_copies([last])))
    rivals = [copy for copy in _worked(_copies([last])) if copy[1].found.rank == top_rank]
    attempt, file = _best_copy(steps, min((file for _, file in rivals), key=lambda file: file.path))
    choice = Choice(attempt, file, _upload(steps, file), attempt.format_1.held if attempt.format_1 else "")
    if len({rival.content for _, rival in rivals}) > 1:
        names = ", ".join(sorted({rival.path for _, rival in rivals})[:5])
        held = (
            f"There are different worked copies, and nothing says which is later: {names}. "
            f"Ask the student which one counts; accepting it as it is grades {file.path}."
        )
        return replace(choice, held=held)
    cut = [other for _, other in _copies([last]) if other.is_notebook and "cut short" in other.found.problem]
    later = _failed(steps[worked[-1] + 1 :])
    if cut or later:
        return replace(choice, held=_failure((later or cut)[-1], file, is_later=bool(later)))
    return replace(
        choice,
        notes=attempt.format_1.notes if attempt.format_1 else _notes(file, _copies(steps), exercise_id),
    )


def _decided(
    decision: Decision, steps: Steps, attempts: Sequence[Attempt], exercise_id: str
) -> Choice | None:
    """None if the decision names no file, or other work has come since."""
    named = [
        (a, f)
        for a, f in _copies([list(attempts)])
        if (a.number, f.digest) == (decision.attempt, decision.digest)
    ]
    if not named:
        return None
    attempt, file = named[0]
    covered, anchor = _covered_by(decision, steps, attempts), _anchor(decision, steps)
    known = (
        file.content,
        *(content for seen in steps[anchor] if seen.number in covered for content in seen.contents),
    )
    since = [[a for a in step if a.number not in decision.seen] for step in steps[anchor:]]
    news = [[a for a in step if not a.contents <= set(known)] for step in since]
    if _worked(_copies(news)) or (file.found.problem and any(news)):
        return None
    choice = Choice(attempt, file, _upload(steps, file) if _same_work(steps, file) else attempt.upload)
    choice = replace(choice, data_id=decision.data_id, accepted=decision.accepted)
    if resaved := _same_work([[attempt], *since], file):
        attempt, file = max(reversed(resaved), key=lambda copy: _completeness(copy[1]))
        choice = replace(choice, attempt=attempt, file=file)
    if failed := _failed(news):
        return replace(choice, held=_failure(failed[-1], file, is_later=True), accepted=False)
    # An accepted doubt is still noted, so that the export says what was waived.
    undecided = _latest_work(steps, exercise_id)
    if named[0][0].supplied or undecided.file.content != file.content:
        held = (
            f"{file.complaint} {file.found.next_step}" if file.found.problem and not decision.data_id else ""
        )
        how = "supplied" if named[0][0].supplied else "chose"
        return replace(choice, held=held, notes=(f"Graded {file.name}, which the instructor {how}.",))
    is_waived = decision.accepted or (file.found.problem and not decision.data_id)
    return replace(choice, held=undecided.held if is_waived else "", notes=undecided.notes)


def _anchor(decision: Decision, steps: Steps) -> int:
    """The place of the latest attempt that the instructor saw."""
    return max(
        (place for place, step in enumerate(steps) if any(a.number in decision.seen for a in step)),
        default=-1,
    )


def _covered_by(decision: Decision, steps: Steps, attempts: Sequence[Attempt]) -> set[int]:
    """The attempts that the instructor saw, and their senders' earlier attempts and repeats."""
    seen = [attempt for attempt in attempts if attempt.number in decision.seen]
    senders = {sender.key for attempt in seen for sender in attempt.upload.senders}
    anchor = _anchor(decision, steps)
    latest = frozenset().union(*(a.contents for a in steps[anchor] if a.number in decision.seen))
    return set(decision.seen) | {
        attempt.number
        for place, step in enumerate(steps)
        for attempt in step
        if attempt.upload.sender.key in senders and (place < anchor or attempt.contents <= latest)
    }


def _copies(steps: Steps) -> list[Copy]:
    return [(attempt, file) for step in steps for attempt in step for file in attempt.files]


def _worked(copies: list[Copy]) -> list[Copy]:
    return [(attempt, file) for attempt, file in copies if not file.found.problem]


def _same_work(steps: Steps, file: File) -> list[Copy]:
    return [(attempt, other) for attempt, other in _copies(steps) if other.content == file.content]


def _best_copy(steps: Steps, file: File) -> Copy:
    """The same work may have been saved again with its outputs, which spares it a run."""
    places = {attempt.number: place for place, step in enumerate(steps) for attempt in step}
    copies = _worked(_same_work(steps, file))
    return max(
        copies,
        key=lambda copy: (_completeness(copy[1]), places[copy[0].number], copy[0].number, -len(copy[1].path)),
    )


def _completeness(file: File) -> tuple[int, bool]:
    return file.found.rank, file.found.has_outputs


def _upload(steps: Steps, file: File) -> Upload:
    """Handing in the same work again does not make it late. A platform's word counts before a folder's."""
    copies = _same_work(steps, file)
    copies = [
        c for c in copies if c[0].upload.sender.platform not in LABELLED or c[0].upload.submitted_at
    ] or copies
    first, (attempt, latest) = copies[0][0].upload, copies[-1]
    name = latest.upload_name or attempt.upload.name
    return replace(attempt.upload, name=name, submitted_at=first.submitted_at, late=first.late)


def _failed(steps: Steps) -> list[File]:
    """Files that were meant as new work, and cannot count."""
    return [
        file
        for _, file in _copies(steps)
        if file.found.problem not in ("", UNTOUCHED)
        if file.is_notebook or (file.is_refused and file.name.lower().endswith(".zip"))
    ]


def _failure(failed: File, graded: File, is_later: bool) -> str:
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

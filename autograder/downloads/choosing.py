"""Chooses the file that counts, from all of a student's attempts and the instructor's decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from autograder.downloads.attempts import Attempt, in_order
from autograder.downloads.latest import (
    Choice,
    Steps,
    completeness,
    copies_in,
    failed_in,
    failure_note,
    latest_work,
    same_work,
    upload_of,
    with_work,
)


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
    return replace(latest_work(steps, exercise_id), dismissed=dismissed)


def _decided(
    decision: Decision, steps: Steps, attempts: Sequence[Attempt], exercise_id: str
) -> Choice | None:
    """None if the decision names no file, or other work has come since."""
    named = [
        (a, f)
        for a, f in copies_in([list(attempts)])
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
    if with_work(copies_in(news)) or (file.found.problem and any(news)):
        return None
    copies = same_work(steps, file)
    upload = upload_of(steps, file) if copies else attempt.upload
    if attempt.supplied and not any(copy.number in decision.seen for copy, _ in copies):
        upload = upload.changed(submitted_at=attempt.upload.submitted_at, late=attempt.upload.late)
    choice = Choice(attempt, file, upload, data_id=decision.data_id, accepted=decision.accepted)
    if resaved := same_work([[attempt], *since], file):
        attempt, file = max(reversed(resaved), key=lambda copy: completeness(copy[1]))
        choice = replace(choice, attempt=attempt, file=file)
    if failed := failed_in(news):
        return replace(choice, held=failure_note(failed[-1], file, is_later=True), accepted=False)
    # An accepted doubt is still noted, so that the export says what was waived.
    undecided = latest_work(steps, exercise_id)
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

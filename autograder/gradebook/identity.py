"""Compares the id typed into each notebook with the student who handed it in.

Work is judged on the data of the id typed, so a typo costs nothing. A classmate's id means a classmate's
numbers, and a person must look. This depends on the whole class, so it is worked out afresh on every reading.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from autograder.downloads.identity import UNLISTED, Known, identify
from autograder.gradebook.work import OPAQUE, Attempt, Work
from autograder.people.ids import id_key
from autograder.people.roster import Roster


@dataclass(frozen=True)
class IdFinding:
    """A `note` changes nothing, a `doubt` holds the work until it is accepted, an `obstacle` regardless."""

    note: str = ""
    doubt: str = ""
    obstacle: str = ""


def joined_to(roster: Roster | None, records: dict[str, Work]) -> dict[str, Work]:
    """Joins work to a roster that came after it, or has grown since, as intake would have done."""
    if roster is None:
        return records
    counted = [record for record in records.values() if not record.attempt.dismissed]
    senders = [(r.attempt.sender, (r.outcome and r.outcome.typed_id) or "") for r in counted]
    known: Known = {
        (record.attempt.sender.platform, record.attempt.sender.platform_id): student.id
        for record in counted
        if (student := record.attempt.enrolment(roster))
    }
    joined = dict(records)
    for record, identity in zip(counted, identify(senders, roster, known), strict=True):
        attempt = record.attempt
        if identity.student and not attempt.enrolment(roster):
            attempt = replace(attempt, roster_id=identity.student.id)
        if attempt.enrolment(roster):
            notes = tuple(note for note in attempt.notes if note != UNLISTED)
            joined[attempt.student_id] = replace(record, attempt=replace(attempt, notes=notes))
    return joined


def check_identities(records: list[Work], roster: Roster | None) -> dict[str, IdFinding]:
    typists: dict[str, list[Attempt]] = defaultdict(list)
    by_person: dict[str, list[str]] = defaultdict(list)
    owners = {}
    for record in records:
        attempt = record.attempt
        listed = attempt.listed_id(roster)
        by_person[listed].append(attempt.student_id)
        owners[id_key(attempt.student_id)] = listed
        if record.outcome and record.outcome.typed_id:
            typists[record.outcome.typed_id].append(attempt)

    findings = {}
    for typed, attempts in typists.items():
        enrolled = roster.find(typed) if roster else None
        owner = enrolled.id if enrolled else owners.get(id_key(typed))
        for attempt in attempts:
            findings[attempt.student_id] = _compare(typed, owner, attempt, attempts, roster)
    for listed, students in by_person.items():
        if len(students) > 1:
            obstacle = f"{listed} is on record more than once ({', '.join(students)}). Dismiss all but one."
            findings |= dict.fromkeys(students, IdFinding(obstacle=obstacle))
    return findings


def _compare(
    typed: str, owner: str | None, attempt: Attempt, typists: list[Attempt], roster: Roster | None
) -> IdFinding:
    listed = attempt.listed_id(roster)
    if owner == listed:
        return IdFinding()
    if owner is not None:
        return IdFinding(doubt=f"The id typed in the notebook, {typed}, belongs to {owner}.")
    if len(typists) > 1:
        others = ", ".join(other.listed_id(roster) for other in typists[:4] if other is not attempt)
        more = " and others" if len(typists) > 4 else ""
        return IdFinding(doubt=f"The id in the notebook, {typed}, was also typed by {others}{more}.")
    enrolled = attempt.enrolment(roster)
    if enrolled.aliases if enrolled else attempt.sender.platform not in OPAQUE:
        return IdFinding(note=f"The id typed was {typed}, not {listed}. The work was marked on its data.")
    return IdFinding()

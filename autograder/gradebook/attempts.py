"""Stores an exercise's attempts and decisions, and keeps its works in line with them and with the people."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace

from pydantic import TypeAdapter

from autograder.course.files import digest_of
from autograder.course.folder import Course
from autograder.downloads.attempts import Attempt
from autograder.downloads.choosing import Decision
from autograder.gradebook.crediting import HandedIn, credit
from autograder.gradebook.database import transaction, undamaged
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.people import read_directory, save_directory
from autograder.people.directory import Directory, Link
from autograder.people.groups import Groups, read_groups
from autograder.people.sender import sounds_like_a_group
from autograder.people.unlisted_groups import likely_groups

_ATTEMPTS, _ATTEMPT = TypeAdapter(list[Attempt]), TypeAdapter(Attempt)
_DECISIONS = TypeAdapter(list[Decision])


def read_attempts(ledger: Ledger) -> dict[int, Attempt]:
    query = "SELECT attempt FROM clinreg_attempt WHERE exercise = ? ORDER BY number"
    rows = ledger.connection.execute(query, [ledger.exercise_id])
    with undamaged(f"records of {ledger.exercise_id}"):
        return {a.number: a for a in _ATTEMPTS.validate_json(f"[{','.join(text for (text,) in rows)}]")}


def save_attempts(ledger: Ledger, attempts: Iterable[Attempt]) -> None:
    rows = [
        (ledger.exercise_id, a.number, _ATTEMPT.dump_json(a, exclude_defaults=True).decode())
        for a in attempts
    ]
    ledger.connection.executemany("INSERT OR REPLACE INTO clinreg_attempt VALUES (?, ?, ?)", rows)


def read_decisions(ledger: Ledger) -> list[Decision]:
    """From the oldest to the newest."""
    query = "SELECT decisions FROM clinreg_decisions WHERE exercise = ?"
    (text,) = ledger.connection.execute(query, [ledger.exercise_id]).fetchone() or ("[]",)
    with undamaged(f"decisions on {ledger.exercise_id}"):
        return _DECISIONS.validate_json(text)


def save_decisions(ledger: Ledger, decisions: Iterable[Decision]) -> None:
    """Each replaces the earlier decisions on the same attempts."""
    kept = read_decisions(ledger)
    for decision in decisions:
        kept = [old for old in kept if not set(old.seen) <= set(decision.seen)] + [decision]
    ledger.connection.execute(
        "INSERT OR REPLACE INTO clinreg_decisions VALUES (?, ?)",
        [ledger.exercise_id, _DECISIONS.dump_json(kept).decode()],
    )


def reconcile(course: Course, ledger: Ledger, has_news: bool = False) -> Directory:
    """Credits the work again if anything that it rests on has changed, and gives the directory.

    `has_news` says that attempts or decisions have just been saved. Do both in one transaction.
    """
    return reconcile_all(course, [ledger], has_news)


def reconcile_all(course: Course, ledgers: Sequence[Ledger], has_news: bool = False) -> Directory:
    connection = ledgers[0].connection
    with nullcontext() if connection.in_transaction else transaction(connection):
        directory = read_directory(course, connection)
        stored, links = (
            dict(connection.execute("SELECT * FROM clinreg_credited")),
            directory.links_by_exercise(),
        )
        for ledger in ledgers:
            name = ledger.exercise_id
            is_due = has_news or stored.get(name) != _grounds(course, directory, links, name)
            if is_due and _credit_again(course, ledger, directory, name in stored):
                links = directory.links_by_exercise()
                grounds = _grounds(course, directory, links, name)
                connection.execute("INSERT OR REPLACE INTO clinreg_credited VALUES (?, ?)", [name, grounds])
    return directory


def _grounds(course: Course, directory: Directory, links: Mapping[str, list[Link]], exercise_id: str) -> str:
    """A digest of all that crediting reads, apart from the attempts and the decisions."""
    pairs = [(link, directory.people[link.person]) for link in links.get(exercise_id, ())]
    people = "".join([f"{link.evidence} {p.key} {p.standing} {p.id}\n" for link, p in pairs])
    names = [person.names for link, person in pairs if sounds_like_a_group(link.sender)]
    table = course.groups_file(exercise_id)
    groups = hashlib.sha256(table.read_bytes()).hexdigest() if table else ""
    unlisted = sorted(likely_groups(directory.people, links, exercise_id))
    return digest_of(people, names, groups, unlisted, str(course.settings.time_zone))


def _credit_again(course: Course, ledger: Ledger, directory: Directory, was_credited: bool) -> bool:
    """False if there is nothing to credit."""
    exercise_id, attempts = ledger.exercise_id, read_attempts(ledger)
    groups_file = course.groups_file(exercise_id)
    if not (attempts or groups_file or was_credited):
        return False
    groups = read_groups(groups_file, exercise_id) if groups_file else Groups()
    decisions, zone = read_decisions(ledger), course.settings.time_zone
    handed_in = HandedIn(exercise_id, list(attempts.values()), decisions, groups, zone)
    if directory.meet(exercise_id, handed_in.sightings()):
        save_directory(ledger.connection, directory)
    before = ledger.works(with_outcomes=False)
    works = credit(handed_in, directory, before)
    # A new attempt's files go in the folder of the work that it joins.
    folders = {number: key for key, work in works.items() if work.members for number in work.attempts}
    save_attempts(ledger, (replace(a, folder=folders[a.number]) for a in attempts.values() if not a.folder))
    placed = (work if work.folder else replace(work, folder=folders[work.attempt]) for work in works.values())
    ledger.save_works(work for work in placed if work != before.get(work.key))
    return True

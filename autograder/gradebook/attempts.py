"""Stores an exercise's attempts and decisions, and keeps its works in line with them and with the people."""

import hashlib
from collections.abc import Iterable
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
from autograder.people.directory import Directory
from autograder.people.groups import Groups, read_groups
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


def reconcile(
    course: Course, ledger: Ledger, has_news: bool = False, directory: Directory | None = None
) -> Directory:
    """Credits the work again if anything that it rests on has changed, and gives the directory.

    `has_news` says that attempts or decisions have just been saved. Do both in one transaction.
    Giving the `directory` saves reading it again.
    """
    if not ledger.connection.in_transaction:
        with transaction(ledger.connection):
            return reconcile(course, ledger, has_news, directory)
    exercise_id, run = ledger.exercise_id, ledger.connection.execute
    directory = directory or read_directory(course, ledger.connection)
    groups_file = course.groups_file(exercise_id)
    groups_digest = hashlib.sha256(groups_file.read_bytes()).hexdigest() if groups_file else ""

    def grounds() -> str:
        links = [link for link in directory.links.values() if exercise_id in link.seen]
        pairs = ((link, directory.people[link.person]) for link in links)
        people = "".join(f"{link.evidence} {p.key} {p.standing} {p.id} {p.name}\n" for link, p in pairs)
        people += "".join(sorted(likely_groups(directory, exercise_id)))
        return digest_of(people, groups_digest, str(course.settings.time_zone))

    stored = run("SELECT grounds FROM clinreg_credited WHERE exercise = ?", [exercise_id]).fetchone()
    if not has_news and stored == (grounds(),):
        return directory
    attempts = read_attempts(ledger)
    if not attempts and not groups_file and not stored:
        return directory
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
    run("INSERT OR REPLACE INTO clinreg_credited VALUES (?, ?)", [exercise_id, grounds()])
    return directory

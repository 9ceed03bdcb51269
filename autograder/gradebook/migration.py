"""Brings a course of format 1 to format 2.

The gradebook changes in one transaction, and the folder's format is raised last. So a kill at any moment leaves a
course that the next command finishes. Marks and comments are not touched: each work keeps its key.
"""

import sqlite3
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from typing import Any

from autograder.course.files import write_whole
from autograder.course.folder import FORMAT, MARKER, Course, write_record
from autograder.downloads.attempts import Attempt, File, Format1
from autograder.downloads.choosing import Decision
from autograder.downloads.records import Inspection, Upload
from autograder.gradebook.attempts import save_attempts, save_decisions
from autograder.gradebook.config import CONFIG_FILE, EXPORT_PLUGIN
from autograder.gradebook.database import OWN_TABLES, from_text, transaction
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.notebook import unused_secret
from autograder.gradebook.people import read_directory, save_directory
from autograder.gradebook.reconciling import reconcile_all
from autograder.gradebook.work import Work
from autograder.people.directory import Directory, Finder, Link, Person, Sighting, distinct
from autograder.people.ids import id_key, name_words
from autograder.people.resolving import resolve
from autograder.people.sender import NUMBERED, Sender
from autograder.people.telling import rule_out

_OLD_NOTE = "Could not be matched to anyone on the roster."


def migrate(course: Course, connection: sqlite3.Connection) -> None:
    with course.locked():
        with transaction(connection):
            if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'clinreg_submission'").fetchone():
                _convert(course, connection)
        config = course.root / CONFIG_FILE
        if config.is_file() and b"ExportApp" not in config.read_bytes():
            write_whole(config, config.read_bytes() + EXPORT_PLUGIN.encode())
        for secret in course.root.glob("autograded/*/*/submission_secret.txt"):
            graded = course.graded_notebook(secret.parent.name, secret.parent.parent.name)
            if graded.is_file() and not secret.stat().st_size:
                write_whole(secret, unused_secret(secret.parent.parent.name, graded.read_bytes()))
        write_record(course.root / MARKER)
        course.format = FORMAT


def _convert(course: Course, connection: sqlite3.Connection) -> None:
    # `executescript` would commit what had been done so far.
    for statement in OWN_TABLES.split(";\n"):
        connection.execute(statement)
    directory = read_directory(course, connection)
    people = _People(directory)
    rows = defaultdict(list)
    for exercise_id, *row in connection.execute(
        "SELECT exercise, attempt, outcome FROM clinreg_submission ORDER BY exercise, student_id"
    ):
        rows[exercise_id].append(row)
    ledgers = [Ledger(connection, exercise_id) for exercise_id in rows]
    for ledger in ledgers:
        attempts, works, decisions = [], [], []
        for number, (stored, outcome) in enumerate(rows[ledger.exercise_id], 1):
            old = from_text(stored, dict, "records")
            attempt = _attempt(
                old,
                number,
                ledger.exercise_id,
                from_text(outcome or "{}", dict, "records").get("typed_id") or "",
            )
            people.add(old, attempt, ledger.exercise_id)
            attempts.append(attempt)
            works.append(Work(old["student_id"], attempt.upload, number, old["digest"]))
            decisions += _decisions(old, number)
        save_attempts(ledger, attempts)
        save_decisions(ledger, decisions)
        ledger.save_works(works)
    connection.execute(
        "UPDATE clinreg_work SET outcome = (SELECT outcome FROM clinreg_submission AS old"
        " WHERE old.exercise = clinreg_work.exercise AND old.student_id = clinreg_work.key)"
    )
    people.settle_doubts()
    save_directory(connection, directory)
    if ledgers:
        reconcile_all(course, ledgers, has_news=True)
    connection.execute("DROP TABLE clinreg_submission")


def _attempt(old: dict[str, Any], number: int, exercise_id: str, typed: str) -> Attempt:
    was = old["sender"]
    login = was["platform_id"] if was["platform"] == "blackboard" else ""
    sender = Sender(was["platform"], was["platform_id"], was["name"], login=login, anonymous=was["anonymous"])
    when = datetime.fromisoformat(was["submitted_at"]) if was["submitted_at"] else None
    name = old["file_name"]
    found = Inspection("" if name else "cannot be graded", is_readable=bool(name), typed_id=typed)
    return Attempt(
        Upload(sender.within(exercise_id), was["upload_name"], when, was["late"], was["order"]),
        (File(name or was["upload_name"], old["digest"], found),),
        number,
        folder=old["student_id"],
        format_1=Format1(tuple(old["seen"]), old["held"], tuple(n for n in old["notes"] if n != _OLD_NOTE)),
    )


def _decisions(old: dict[str, Any], number: int) -> list[Decision]:
    decision = Decision((number,), dismissed=old["dismissed"])
    if old["accepted"] or old["data_id"] or (old["chosen"] and not old["held"]):
        decision = replace(decision, attempt=number, digest=old["digest"])
        return [replace(decision, accepted=old["accepted"], data_id=old["data_id"])]
    return [decision] if decision.dismissed else []


class _People:
    """Links each sender to the person whom format 1 showed their marks under."""

    def __init__(self, directory: Directory) -> None:
        self._directory, self._roster = directory, Finder(directory).listed
        self._unlisted: dict[str, Person] = {}

    def add(self, old: dict[str, Any], attempt: Attempt, exercise_id: str) -> None:
        sender, links = attempt.upload.sender, self._directory.links
        seen = {exercise_id: Sighting(distinct([sender.name]), distinct(map(id_key, attempt.typed_ids)))}
        known = links.get(sender.key)
        listed = self._roster.find(old["roster_id"]) if old["roster_id"] else None
        listed = listed or self._roster.on_platform(sender.platform, sender.account)
        listed = listed or (None if sender.platform in NUMBERED else self._roster.find(old["student_id"]))
        if known and (known.evidence == "upgrade" or not listed):
            links[sender.key] = known.changed(seen=known.seen | seen)
        elif person := listed or self._unlisted.get(old["student_id"]):
            seen = (known.seen if known else {}) | seen
            links[sender.key] = Link(sender, seen, person.key, "upgrade", first_id=old["student_id"])
        else:
            key = self._directory.new_key()
            person = Person(old["student_id"], old["name"], key=key, standing="unlisted", founder=sender.key)
            self._directory.people[key] = self._unlisted[person.id] = person
            links[sender.key] = Link(sender, seen, key)

    def settle_doubts(self) -> None:
        """Format 1 believed more than format 2 does. No mark that it gave is to become held."""
        directory = self._directory
        resolve(directory)
        taken = {(link.person, exercise) for link in directory.links.values() for exercise in link.seen}
        for person in [person for person in directory.people.values() if person.doubt]:
            link, guess = directory.links[person.founder], directory.people[person.candidates[0]]
            claims = {(guess.key, exercise) for exercise in link.seen}
            was_believed = _format_1_believed(link.sender, guess)
            if (
                len(person.candidates) == 1
                and guess.standing == "listed"
                and was_believed
                and not claims & taken
            ):
                taken |= claims
                directory.links[person.founder] = link.changed(
                    person=guess.key, evidence="upgrade", first_id=person.id
                )
                directory.people[person.key] = replace(person, founder="")
            else:
                rule_out(directory, link)


def _format_1_believed(sender: Sender, guess: Person) -> bool:
    name = "".join(name_words(sender.name or sender.label))
    shares_a_name = any(word in name for word in name_words(guess.name) if len(word) > 2)
    return sender.anonymous or sender.platform == "flat" or shares_a_name or not guess.name

"""What `clinreg who` does: shows who senders were taken for, and takes the instructor's word on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.gradebook.database import connect, transaction
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.people import read_directory, save_directory
from autograder.gradebook.reconciling import reconcile
from autograder.people.directory import EVIDENCE, Directory, Finder, Link, Person
from autograder.people.roster import read_roster
from autograder.people.sender import NUMBERED, sounds_like_a_group
from autograder.people.telling import add_sheet, person_called, rule_out, senders_called, tell
from autograder.people.unlisted_groups import likely_groups


def identify(course: Course, sender: str, student: str) -> Person:
    """Says that a sender, or everyone shown under an id, is this student. Their marks go with them."""
    with _changing(course) as directory:
        links, person = _senders_to_move(directory, sender), person_called(directory, student)
        is_listed = directory.people[links[0].person].standing == "listed"
        if is_listed and person.standing != "listed" and sender not in directory.links:
            raise UserError(
                f"{sender} is on the roster, and {student} is not.",
                f"Give the sender first: clinreg who {student} {sender}",
            )
        _require_no_other_account(directory, links, person)
        tell(directory, [(links, person)])
    return directory.people[directory.links[links[0].sender.key].person]


def set_apart(course: Course, sender: str) -> Person:
    """Says that a sender is not who they were taken for. If they were taken for nobody, they are not on the roster."""
    with _changing(course) as directory:
        links = _senders_to_move(directory, sender)
        if directory.people[links[0].person].standing == "left":
            tell(directory, [(links, directory.people[links[0].person])])
        else:
            for link in links:
                rule_out(directory, link)
            person = directory.people[links[0].person]
            if not person.candidates and person.founder in (link.sender.key for link in links):
                directory.people[person.key] = replace(person, is_apart=True)
    return directory.people[directory.links[links[0].sender.key].person]


def confirm_suggestions(course: Course) -> list[str]:
    """Takes each sender in doubt for the only person whom they may be, unless another sender may be them too."""
    with _changing(course) as directory:
        links: dict[int, list[Link]] = {}
        groups = _groups(directory)
        claims: dict[tuple[int, str], set[int]] = {}
        for link in directory.links.values():
            links.setdefault(link.person, []).append(link)
            for person in directory.people[link.person].candidates or [link.person]:
                for exercise_id in link.seen if link.sender.platform != "table" else ():
                    claims.setdefault((person, exercise_id), set()).add(link.person)
        statements = [
            (links[person.key], directory.people[person.candidates[0]])
            for person in directory.people.values()
            if len(person.candidates) == 1 and person.key in links
            if all(
                len(claims.get((person.candidates[0], e), ())) < 2
                for link in links[person.key]
                for e in link.seen
            )
            if not (directory.people[person.candidates[0]].doubt or person.founder in groups)
        ]
        said = [
            f"{directory.people[links[0].person].shown} is now {person.shown}."
            for links, person in statements
        ]
        tell(directory, statements)
    return said


def settle_ids(course: Course, exercise_id: str, are_old: bool) -> int:
    """Gives work held under an id that changed owner to its earlier owner, or to today's. Counts the senders."""
    course.require_released(exercise_id)
    with _changing(course) as directory:
        people, finder, statements = directory.people, Finder(directory), []
        for link in directory.links_by_exercise()[exercise_id]:
            text, held = link.sender.bare_id, people[link.person]
            owners = {owner.key for owner in finder.earlier_owners(text, link.sender)}
            if not (text and owners and held.founder == link.sender.key):
                continue
            earlier = people.get(owners.pop()) if len(owners) == 1 else None
            person = earlier if are_old else finder.listed.find(text)
            if person and person.key in held.candidates and not person.doubt:
                statements.append(([link], person))
        tell(directory, statements)
    return len(statements)


def use_sheet(course: Course, path: Path) -> int:
    """Takes ids from a Canvas gradebook or a Moodle worksheet. Counts the senders that it knows."""
    with _changing(course) as directory:
        if count := add_sheet(directory, read_roster(path).students):
            return count
    raise UserError(
        f"{path.name} names none of the Canvas or Moodle accounts that have handed in work.",
        "Give Canvas's gradebook, or the Moodle assignment's grading worksheet after names are revealed.",
    )


def open_questions(course: Course) -> Iterator[str]:
    """A line for each sender who is in doubt, or is not on the roster."""
    directory = _read(course)
    with_work = {link.person for link in directory.links.values()}
    groups = _groups(directory)
    for person in sorted(directory.people.values(), key=lambda person: (not person.doubt, person.id)):
        if person.founder in groups:
            yield f"{person.shown}: Seems to be a group. Give its members in a table: see `groups` in course.toml."
        elif person.doubt and person.key in with_work:
            maybe = " or ".join(directory.people[key].shown for key in person.candidates)
            yield f"{person.shown}: {person.doubt} May be {maybe}."
        elif (
            course.settings.roster
            and (person.is_stranger or person.standing == "left")
            and person.key in with_work
        ):
            yield f"{person.shown}: {'Has left' if person.standing == 'left' else 'Fits nobody on'} the roster."


def evidence_on(course: Course, text: str) -> Iterator[str]:
    directory = _read(course)
    links = senders_called(directory, text)
    person = directory.people[links[0].person] if links else person_called(directory, text)
    standing = {"listed": "is on the roster", "left": "has left the roster", "unlisted": "is not on a roster"}
    yield f"{person.shown} {standing[person.standing]}. {person.doubt}".strip()
    if earlier := [*person.former_ids, *person.other_names]:
        yield f"Also known as: {', '.join(earlier)}"
    for link in links:
        names, typed = (
            f" named {' or '.join(link.names)}" * bool(link.names),
            ", ".join(link.typed) or "no id",
        )
        yield f"  {link.sender.key}{names}, in {', '.join(link.seen)}, typed {typed}: {EVIDENCE[link.evidence]}."


def _senders_to_move(directory: Directory, text: str) -> list[Link]:
    links = senders_called(directory, text)
    if not links:
        raise UserError(f"{text} has handed nothing in.", "Give the sender first, and the student second.")
    # One mistyped id must not move a student's whole term.
    if len(links) > 1 and directory.people[links[0].person].standing == "listed":
        raise UserError(
            f"{text} is on the roster, and has work from {len(links)} senders.",
            f"Name the one that is not theirs: {', '.join(link.sender.key for link in links)}",
        )
    return links


def _require_no_other_account(directory: Directory, links: list[Link], person: Person) -> None:
    """A mistyped student would otherwise lose their own account, and get a classmate's marks."""
    moving = {(link.sender.platform, link.sender.exercise) for link in links if link.person != person.key}
    for key, link in directory.links.items():
        platform, exercise = link.sender.platform, link.sender.exercise
        if link.person == person.key and platform in NUMBERED and (platform, exercise) in moving:
            raise UserError(
                f"{person.shown} already has another {platform.title()} account, {key}. No student has two.",
                "Nothing was changed. Check the student's id. "
                f"If that account is not theirs, first run: clinreg who {key} --apart",
            )


def _groups(directory: Directory) -> set[str]:
    """The keys of the senders who are not on the roster, and seem to be groups."""
    founders = {person.founder for person in directory.people.values()} & directory.links.keys()
    exercise_ids = {name for key in founders for name in directory.links[key].seen}
    by_exercise = directory.links_by_exercise()
    likely = {key for name in exercise_ids for key in likely_groups(directory.people, by_exercise, name)}
    return {key for key in founders if key in likely or sounds_like_a_group(directory.links[key].sender)}


def _read(course: Course) -> Directory:
    with course.locked(), connect(course) as connection, transaction(connection):
        for exercise_id in course.released():
            if course.groups_file(exercise_id):
                reconcile(course, Ledger(connection, exercise_id))
        return read_directory(course, connection)


@contextmanager
def _changing(course: Course) -> Iterator[Directory]:
    with course.locked():
        directory = _read(course)
        yield directory
        with connect(course) as connection, transaction(connection):
            save_directory(connection, directory)

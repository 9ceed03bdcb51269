"""The instructor's word on who a sender is. It holds for the whole term."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from autograder.errors import UserError
from autograder.people.columns import Student
from autograder.people.directory import Directory, Finder, Link, Person, distinct
from autograder.people.ids import name_key, share_a_name
from autograder.people.sender import Sender


def senders_called(directory: Directory, text: str) -> list[Link]:
    """The one sender with this key, or all the senders of the person with this id."""
    if text in directory.links:
        return [directory.links[text]]
    person = person_called(directory, text)
    return [link for link in directory.links.values() if link.person == person.key]


def person_called(directory: Directory, text: str) -> Person:
    finder = Finder(directory)
    named = finder.everyone.named(text)
    if person := finder.find(text) or (named[0] if len(named) == 1 else None):
        return person
    if named:
        raise UserError(
            f"{len(named)} people are called {text}.", f"Give an id: {', '.join(p.id for p in named)}"
        )
    raise UserError(
        f"{text} is not on the roster, and has handed nothing in.",
        "Check the id, or add the student to the roster. `clinreg who` lists the senders in question.",
    )


def tell(directory: Directory, statements: Iterable[tuple[list[Link], Person]]) -> None:
    """Links senders to a person, who is from now on also known by their names and the ids that they typed."""
    finder, people = Finder(directory), directory.people
    counts: dict[int, int] = defaultdict(int)
    for link in directory.links.values():
        counts[link.person] += 1
    for links, target in statements:
        for link in links:
            before, person = people[link.person], people[target.key]
            if before.key == person.key and person.standing == "unlisted":
                rule_out(directory, link)
                continue
            known = {name_key(name) for name in person.names}
            names = [name for name in link.names if name_key(name) not in known]
            # A classmate's id stays the classmate's, whoever typed it.
            typed = [text for text in link.typed if finder.find(text) in (None, before)]
            people[person.key] = replace(
                person,
                other_names=distinct([*person.other_names, *names]),
                typed_ids=distinct([*person.typed_ids, *typed]),
            )
            first_id = before.id if before.standing == "unlisted" else link.first_id
            directory.links[link.sender.key] = link.changed(
                person=person.key, evidence="instructor", first_id=first_id
            )
            counts[before.key] -= 1
            counts[person.key] += 1
            _after_losing(directory, people[before.key], link, people[person.key], counts[before.key])


def rule_out(directory: Directory, link: Link) -> None:
    """Says that a sender is none of the people that it was taken for, or suspected to be."""
    person = directory.people[link.person]
    is_own = person.founder == link.sender.key
    excluded = (*link.excluded, *(person.candidates if is_own else [person.key]))
    directory.links[link.sender.key] = link.changed(excluded=excluded, evidence="none")
    if not is_own:
        directory.people[person.key] = _without_facts_of(person, link)


def add_sheet(directory: Directory, rows: Iterable[Student]) -> int:
    """Gives Canvas and Moodle senders the ids that a sheet has for their accounts. Counts those senders."""
    accounts = {("canvas", row.canvas_id): row for row in rows} | {
        ("moodle", row.moodle_id): row for row in rows
    }
    count = 0
    for key, link in directory.links.items():
        sender = link.sender
        row = accounts.get((sender.platform, sender.account))
        if row is None or not (row.name or row.aliases):
            continue
        if sender.platform == "moodle" and sender.name and not share_a_name(sender.name, row.name):
            continue
        listed = Sender(sender.platform, sender.account, row.name, row.number, row.login, row.email)
        directory.links[key] = link.changed(sender=sender.updated_by(listed))
        count += 1
    return count


def _after_losing(directory: Directory, person: Person, link: Link, heir: Person, senders_left: int) -> None:
    people = directory.people
    if person.key == heir.key:
        people[person.key] = replace(person, doubt="", candidates=())
    elif person.founder == link.sender.key:
        people[person.key] = replace(person, founder="", candidates=(heir.key,))
    elif person.standing == "left" and not senders_left:
        del people[person.key]
        people[heir.key] = replace(
            heir,
            former_ids=distinct([*heir.former_ids, *person.former_ids, *person.aliases]),
            other_names=distinct([*heir.other_names, *person.names]),
        )
    else:
        people[person.key] = _without_facts_of(person, link)


def _without_facts_of(person: Person, link: Link) -> Person:
    """Forgets what was learnt from an earlier statement that was wrong."""
    if link.evidence != "instructor":
        return person
    return replace(
        person,
        other_names=tuple(name for name in person.other_names if name not in link.names),
        typed_ids=tuple(typed for typed in person.typed_ids if typed not in link.typed),
    )

"""The course's one record of who is who: its people, and the person that each sender is."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from autograder.frozen import Frozen
from autograder.people.columns import Student
from autograder.people.ids import id_key, loosely
from autograder.people.lost_ids import LostIds, Owner, number_key
from autograder.people.roster import Roster
from autograder.people.sender import KINDS_OF_ID, LABELLED, Sender

Evidence = Literal["instructor", "upgrade", "platform", "id", "name and id", "name", "typed id", "none"]
# From the strongest to the weakest.
EVIDENCE: dict[Evidence, str] = {
    "instructor": "you said so",
    "upgrade": "it was on record when the course was upgraded",
    "platform": "the roster gives this platform id",
    "id": "the id, login or email agrees",
    "name and id": "the name and the id typed in the notebook agree",
    "name": "the name agrees, and nobody else has it",
    "typed id": "the id typed in the notebook agrees, and the file's name says nothing else",
    "none": "it fits nobody else",
}


@dataclass(frozen=True, kw_only=True)
class Person(Student):
    """Someone who can have marks. `key` never changes; the id and the name follow the roster.

    `founder` is the key of the first sender of a person who has never been on the roster.
    `doubt` says why this may really be one of the `candidates`. It holds all of the person's work.
    `is_apart`: the instructor has said that this person is nobody on the roster.
    """

    key: int
    standing: Literal["listed", "left", "unlisted"] = "listed"
    former_ids: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    typed_ids: tuple[str, ...] = ()
    founder: str = ""
    doubt: str = ""
    candidates: tuple[int, ...] = ()
    is_apart: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.name, *self.other_names)))

    @property
    def is_stranger(self) -> bool:
        """Where there is a roster, such a person may be a student on it whom nothing has identified."""
        return self.standing == "unlisted" and not self.is_apart

    @property
    def shown(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id

    def answers_to(self, typed: str) -> bool:
        """Whether an id typed in a notebook is, or has been, this person's."""
        key = id_key(typed)
        return key in self._ids or key.lstrip("0") in self._ids

    @cached_property
    def _ids(self) -> frozenset[str]:
        ids = [id_key(text) for text in (self.id, self.canvas_id, *self.aliases, *self.former_ids)]
        return frozenset([*ids, *map(loosely, ids), *self.typed_ids]) - {""}


class Sighting(Frozen, frozen=True):
    """The names that a sender had in one exercise, and the ids typed in their notebooks."""

    names: tuple[str, ...] = ()
    typed: tuple[str, ...] = ()


class Link(Frozen, frozen=True, dict=True):
    """Says which person a sender is, and why. `excluded` are people whom the instructor has ruled out."""

    sender: Sender
    seen: dict[str, Sighting]
    person: int = 0
    evidence: Evidence = "none"
    excluded: tuple[int, ...] = ()
    first_id: str = ""
    """The id that the sender was shown under before being matched. Settings may still use it."""

    def without(self, exercise_id: str) -> "Link":
        """The name goes too, since it may have been a group's."""
        seen = {name: sighting for name, sighting in self.seen.items() if name != exercise_id}
        names = [name for sighting in seen.values() for name in sighting.names]
        is_lost = names and self.sender.name in set(self.seen[exercise_id].names) - set(names)
        return self.changed(seen=seen, sender=self.sender.changed(name=names[-1]) if is_lost else self.sender)

    @cached_property
    def names(self) -> tuple[str, ...]:
        seen = (name for sighting in self.seen.values() for name in sighting.names)
        return distinct([self.sender.name, *seen])

    @cached_property
    def typed(self) -> tuple[str, ...]:
        return distinct(typed for sighting in self.seen.values() for typed in sighting.typed)


@dataclass
class Directory:
    """`roster_digest` names the roster file that was last followed.

    `id_owners` has the first owner of every id that the roster has ever had. `reused_ids` have had another since.
    """

    people: dict[int, Person] = field(default_factory=dict)
    links: dict[str, Link] = field(default_factory=dict)
    roster_digest: str = ""
    reused_ids: tuple[str, ...] = ()
    id_owners: dict[str, int] = field(default_factory=dict)
    lost_ids: tuple[LostIds, ...] = ()
    last_key: int = 0

    def new_key(self) -> int:
        self.last_key += 1
        return self.last_key

    def person_of(self, sender: Sender) -> Person:
        return self.people[self.links[sender.key].person]

    def with_ids(self, keys: Iterable[int]) -> tuple[tuple[int, str], ...]:
        return tuple((key, self.people[key].id) for key in keys)

    def links_by_exercise(self) -> dict[str, list[Link]]:
        found = defaultdict(list)
        for link in self.links.values():
            for exercise_id in link.seen:
                found[exercise_id].append(link)
        return found

    def meet(self, exercise_id: str, sightings: Iterable[tuple[Sender, Iterable[str]]]) -> bool:
        """Records all of an exercise's senders, with the ids typed. Says whether anything was new."""
        met: dict[str, Link] = {}
        for sender, typed in sightings:
            link = met.get(sender.key) or self.links.get(sender.key) or Link(sender, {})
            before = link.seen.get(exercise_id, Sighting())
            now = Sighting(
                distinct([*before.names, sender.name]), distinct([*before.typed, *map(id_key, typed)])
            )
            described = link.sender.updated_by(sender)
            is_known = exercise_id in link.seen and (now, described) == (before, link.sender)
            met[sender.key] = (
                link if is_known else link.changed(sender=described, seen=link.seen | {exercise_id: now})
            )
        changed = {key: link for key, link in met.items() if link != self.links.get(key)}
        for key, link in self.links.items():
            if exercise_id in link.seen and key not in met:
                changed[key] = link.without(exercise_id)
        self.links |= changed
        self.links = {key: link for key, link in self.links.items() if link.seen}
        return bool(changed)


class Finder:
    """Looks people up by any id that they have, or have had. Make a new one after the directory changes."""

    def __init__(self, directory: Directory) -> None:
        self.directory, self.reused_ids = directory, frozenset(directory.reused_ids)
        people = directory.people.values()
        self.listed = Roster(person for person in people if person.standing == "listed")
        self.enrolled = Roster(person for person in people if person.standing != "unlisted")
        self.everyone = Roster(people)

    def enrolled_as(self, text: str) -> Person | None:
        found = self.listed.find(text, loose=False) or self.enrolled.find(text) or self.listed.find(text)
        return found or _only(self.formerly(text))

    def find(self, text: str) -> Person | None:
        found = self.everyone.find(text, loose=False) or self.enrolled_as(text)
        return found or _only(self._on_platforms.get(id_key(text), []))

    def formerly(self, text: str) -> list[Person]:
        return self._former.get(id_key(text), [])

    def earlier_owners(self, text: str, sender: Sender) -> list[Owner]:
        """Those who have lost this id since the release of the sender's exercise, or of the first with its group."""
        exercises = self._in_tables[sender.account] if sender.platform == "table" else {sender.exercise}
        edits = (edit for edit in self.directory.lost_ids if not exercises.isdisjoint(edit.exercises))
        return [owner for edit in edits if (owner := edit.owners.get(number_key(text)))]

    @cached_property
    def known_by(self) -> dict[int, frozenset[str]]:
        """The platforms and the kinds of id of each stranger. Two who have none in common may be one person."""
        kinds = defaultdict(set)
        for link in self.directory.links.values():
            kinds[link.person].add("files" if link.sender.platform in LABELLED else link.sender.platform)
        return {
            key: frozenset([*kinds[key], *(kind for kind in KINDS_OF_ID if getattr(person, kind))])
            for key, person in self.directory.people.items()
            if person.is_stranger and key in kinds
        }

    @cached_property
    def _in_tables(self) -> dict[str, set[str]]:
        exercises = defaultdict(set)
        for link in self.directory.links.values():
            if link.sender.platform == "table":
                exercises[link.sender.account].add(link.sender.exercise)
        return exercises

    @cached_property
    def _former(self) -> dict[str, list[Person]]:
        return _index((text, person) for person in self.enrolled.students for text in person.former_ids)

    @cached_property
    def _on_platforms(self) -> dict[str, list[Person]]:
        people = self.directory.people
        pairs = [(person.canvas_id, person) for person in self.enrolled.students]
        pairs += [
            (link.first_id, people[link.person]) for link in self.directory.links.values() if link.first_id
        ]
        return _index(pairs)


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))


def _index(pairs: Iterable[tuple[str, Person]]) -> dict[str, list[Person]]:
    index = defaultdict(list)
    for text, person in pairs:
        if text:
            index[id_key(text)].append(person)
    return index


def _only(people: list[Person]) -> Person | None:
    return people[0] if len({person.key for person in people}) == 1 else None

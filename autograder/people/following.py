"""Follows people through an edit of the roster, so that their marks stay theirs.

Neither an id nor a name is enough alone: a typed list gets renumbered, and people change their names.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from autograder.people.columns import Student
from autograder.people.directory import Directory, Person, distinct
from autograder.people.ids import id_key, name_key, share_a_name
from autograder.people.lost_ids import LostIds, Owner, number_key
from autograder.people.matching import ids_disagree
from autograder.people.roster import Roster

# What each agreement is worth. A pair needs more than an id alone, or a name alone, to be believed at once.
_CANVAS_ID, _EMAIL_OR_LOGIN, _NUMBER, _NAME = 8, 3, 2, 2
_UNCERTAIN = "The roster has changed, and it is not certain which line is now {shown}."


def follow(directory: Directory, rows: Sequence[Student], released: Sequence[str]) -> None:
    """Brings the directory's people into line with the roster. Links are then to be resolved again."""
    edit = _Edit(directory, rows)
    pairs = edit.pairs()
    if released and (lost := edit.lost_ids()):
        directory.lost_ids += (LostIds(tuple(released), lost),)
    people = directory.people
    for person in edit.before:
        people[person.key] = _as_listed(person, pairs[person.key]) if person.key in pairs else person
    paired = set(pairs.values())
    joiners = Roster(Person(**asdict(row), key=directory.new_key()) for row in rows if row not in paired)
    people |= {person.key: person for person in joiners.students}
    with_work = {link.person for link in directory.links.values()}
    stayers = Roster(people[key] for key in pairs)
    for person in edit.before:
        if person.key in pairs:
            continue
        # One who leaves a namesake behind is remembered, since their work may still arrive.
        if person.key in with_work or stayers.named(person.name):
            people[person.key] = edit.as_left(person, joiners)
        else:
            del people[person.key]
    _contest_exchanged_ids(directory, edit.before, pairs)
    numbers = {id_key(p.number): p.key for p in people.values() if p.standing == "listed" and p.number}
    directory.id_owners = numbers | directory.id_owners
    reused = (number for number, owner in numbers.items() if directory.id_owners[number] != owner)
    directory.reused_ids = distinct([*directory.reused_ids, *reused])


class _Edit:
    def __init__(self, directory: Directory, rows: Sequence[Student]) -> None:
        self.before = [person for person in directory.people.values() if person.standing != "unlisted"]
        self._listed = [person for person in self.before if person.standing == "listed"]
        self._rows, self._links, self._reused = rows, directory.links, set(directory.reused_ids)
        self._was = {id_key(person.number): name_key(person.name) for person in self._listed if person.number}
        self._is = {id_key(row.number): name_key(row.name) for row in rows if row.number}
        self._has_another_kind_of_id = len(self._was) > 1 and self._was.keys().isdisjoint(self._is)
        self._numbers_before, self._numbers_now = _numbers_by_name(self._listed), _numbers_by_name(rows)
        # The ids that have passed from one name to another, where either name is on both lists.
        self._passed_on = {
            number
            for number, name in self._was.items()
            if name and self._is.get(number, "") not in ("", name)
            if name in self._numbers_now or self._is[number] in self._numbers_before
        }
        self._pairs: dict[int, Student] = {}

    def pairs(self) -> dict[int, Student]:
        """The row that each person now is, by the person's key."""
        scored = defaultdict(list)
        for person, row in self._alike():
            scored[self._score(person, row)].append((person, row))
        for score in sorted(scored, reverse=True):
            if score >= _EMAIL_OR_LOGIN:
                self._take(scored[score], lambda person, row: True)
        weak = [(person, row) for person, row in scored[_NAME] if person.standing == "listed"]
        self._take([(p, row) for p, row in weak if _same_name(p, row)], self._name_is_enough)
        self._take([(p, row) for p, row in weak if not _same_name(p, row)], self._number_is_enough)
        return self._pairs

    def lost_ids(self) -> dict[str, Owner]:
        """Call it after `pairs`."""
        kept = {key: number_key(row.number) for key, row in self._pairs.items()}
        return {
            number_key(p.number): Owner(p.key, p.name, len(self._numbers_before[name_key(p.name)]) > 1)
            for p in self._listed
            if p.number and kept.get(p.key) != number_key(p.number)
        }

    def as_left(self, person: Person, joiners: Roster[Person]) -> Person:
        if person.standing == "left":
            namesakes = (
                joiner.key for joiner in joiners.named(person.name) if not _other_email(person, joiner)
            )
            maybe = (*person.candidates, *namesakes)
            return replace(person, doubt=_UNCERTAIN.format(shown=person.shown), candidates=maybe)
        holder = joiners.find(person.number, loose=False) if person.number else None
        alike = [*joiners.named(person.name), *([holder] if holder else [])]
        # With no ids to compare, "Ana Rivera" may now be "Ana Maria Rivera".
        related = joiners.with_a_word_of(person.name)
        alike += [it for it in related if self._has_another_kind_of_id or not ids_disagree(person, it)]
        maybe = tuple({other.key: None for other in alike if not _other_email(person, other)})
        doubt = _UNCERTAIN.format(shown=person.shown) if maybe else ""
        person = replace(person, standing="left", doubt=doubt, candidates=maybe)
        if id_key(person.number) in self._is:
            return replace(person, number="", former_ids=distinct([*person.former_ids, person.number]))
        return person

    def _alike(self) -> Iterator[tuple[Person, Student]]:
        def keys(student: Student) -> set[str]:
            ids = {id_key(text) for text in (student.id, *student.aliases)}
            return ids | {f"canvas {student.canvas_id}", f"name {name_key(student.name)}"} - {
                "canvas ",
                "name ",
            }

        index = defaultdict(list)
        for place, row in enumerate(self._rows):
            for key in keys(row):
                index[key].append(place)
        for person in self.before:
            for place in sorted({place for key in keys(person) for place in index.get(key, ())}):
                yield person, self._rows[place]

    def _score(self, person: Person, row: Student) -> int:
        if person.canvas_id and row.canvas_id:
            return _CANVAS_ID if person.canvas_id == row.canvas_id else 0
        shared = {id_key(text) for text in person.aliases} & {id_key(text) for text in row.aliases}
        if not person.aliases and not row.aliases and person.id == row.id:
            return _NAME + _NUMBER
        number = id_key(row.number)
        same_number = number in shared and number == id_key(person.number)
        lasting = shared - {number} if same_number else shared
        same_name = _same_name(person, row)
        was_anothers = person.standing == "left" and (number in self._reused or self._namesake_is_gone(row))
        if same_number and same_name and (was_anothers or self._namesakes_may_have_moved(row)):
            same_number = False
        return _EMAIL_OR_LOGIN * bool(lasting) + _NUMBER * same_number + _NAME * same_name

    def _namesake_is_gone(self, row: Student) -> bool:
        """A row that looks like a leaver's return may then be that namesake's, under a new id."""
        name = name_key(row.name)
        return not set(self._numbers_before.get(name, ())) <= set(self._numbers_now[name])

    def _namesakes_may_have_moved(self, row: Student) -> bool:
        before, now = self._numbers_before.get(name_key(row.name), []), self._numbers_now[name_key(row.name)]
        if max(len(before), len(now)) < 2 or sorted(before) == sorted(now):
            return False
        return self._is_line_number(row.number) or not self._passed_on.isdisjoint([*before, *now])

    def _name_is_enough(self, person: Person, row: Student) -> bool:
        name = name_key(row.name)
        if (
            len(self._numbers_before[name]) > 1
            or len(self._numbers_now[name]) > 1
            or _other_email(person, row)
        ):
            return False
        if not (person.number and row.number):
            return not (person.login and row.login)
        if not self._passed_on.isdisjoint([id_key(person.number), id_key(row.number)]):
            return True
        is_corrected = number_key(person.number) == number_key(row.number)
        typed = (link.typed for link in self._links.values() if link.person == person.key)
        return self._has_another_kind_of_id or is_corrected or any(id_key(row.number) in ids for ids in typed)

    def _number_is_enough(self, person: Person, row: Student) -> bool:
        is_line_number = self._is_line_number(row.number)
        if id_key(row.number) in self._passed_on or (is_line_number and self._passed_on):
            return False
        # A wholly new name may be a newcomer's, typed over the row of a student who has left.
        is_alike = not (person.name and row.name) or share_a_name(person.name, row.name)
        return is_alike and not (is_line_number and _other_email(person, row))

    def _is_line_number(self, number: str) -> bool:
        return number.isdecimal() and int(number) <= max(len(self._rows), len(self._listed)) + 1

    def _take(self, pairs: list[tuple[Person, Student]], believed: Callable[[Person, Student], bool]) -> None:
        """Takes the pairs that compete with no other."""
        taken = set(self._pairs.values())
        free = [(person, row) for person, row in pairs if person.key not in self._pairs and row not in taken]
        people, rows = Counter(person.key for person, _ in free), Counter(row for _, row in free)
        for person, row in free:
            if people[person.key] == rows[row] == 1 and believed(person, row):
                self._pairs[person.key] = row


def _numbers_by_name(students: Sequence[Student]) -> dict[str, list[str]]:
    numbers = defaultdict(list)
    for student in students:
        numbers[name_key(student.name)].append(id_key(student.number))
    return dict(numbers)


def _same_name(one: Student, other: Student) -> bool:
    return name_key(one.name) == name_key(other.name) != ""


def _other_email(one: Student, other: Student) -> bool:
    return bool(one.email and other.email) and id_key(one.email) != id_key(other.email)


def _as_listed(person: Person, row: Student) -> Person:
    former = [text for text in (*person.former_ids, *person.aliases) if text not in row.aliases]
    names = [name for name in person.names if name_key(name) != name_key(row.name)]
    facts: dict[str, Any] = vars(row) | {"former_ids": distinct(former), "other_names": distinct(names)}
    return replace(person, **facts, standing="listed", doubt="", candidates=())


def _contest_exchanged_ids(directory: Directory, before: list[Person], pairs: dict[int, Student]) -> None:
    """When people exchange ids, the old roster may have been wrong. Work known only by an id may be either's."""
    moved = {p.key: (p.number, pairs[p.key].number) for p in before if p.key in pairs}
    moved = {key: (old, new) for key, (old, new) in moved.items() if old and old != new}
    if sorted(old for old, _ in moved.values()) != sorted(new for _, new in moved.values()):
        return
    for key, link in directory.links.items():
        old = moved.get(link.person, ("",))[0]
        if (
            link.evidence == "id"
            and not link.names
            and list(map(id_key, link.sender.aliases)) == [id_key(old)]
        ):
            directory.links[key] = link.changed(sender=link.sender.changed(contested=True), evidence="none")

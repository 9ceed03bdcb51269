"""Follows senders who are on no roster from one exercise, or platform, to the next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from autograder.people.directory import Link, Person
from autograder.people.ids import id_key, name_keys
from autograder.people.matching import Match, ids_disagree
from autograder.people.sender import NUMBERED, sounds_like_a_group


class Strangers:
    """The people who are on no roster, as far as their senders have been added."""

    def __init__(self, links: Iterable[Link]) -> None:
        """`links` are all of the course's."""
        exercises_of: dict[tuple[object, ...], tuple[Link, list[str]]] = {}
        for link in links:
            if link.sender.platform == "moodle":
                alike = exercises_of.setdefault((link.sender.name, *link.seen.values()), (link, []))
                alike[1].append(link.sender.exercise)
        self._exercises: dict[tuple[str, str], list[str]] = defaultdict(list)
        for link, exercises in exercises_of.values():
            for key in set(_keys(link, "name")):
                self._exercises[key] += exercises
        self._people: dict[int, Person] = {}
        self._links: dict[int, list[Link]] = defaultdict(list)
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)

    def add(self, link: Link, person: Person) -> None:
        self._people[person.key] = person
        self._links[person.key].append(link)
        for key in _keys(link):
            self._index[key].add(person.key)

    def match(self, link: Link) -> Match:
        sender = link.sender
        if len(same_id := self._having(link, "id")) == 1:
            return Match(same_id[0], "id")
        named = [person for person in self._having(link, "name") if self._may_be(link, person)]
        typists = [person for person in self._having(link, "typed") if self._may_be(link, person)]
        if len(confirmed := [person for person in named if person in typists]) == 1:
            return Match(confirmed[0], "name and id")
        if (
            len(named) == 1
            and not any(map(self._is_shared, _keys(link, "name")))
            and not (link.typed and any(other.typed for other in self._links[named[0].key]))
        ):
            return Match(named[0], "name")
        if named:
            doubt = "Earlier work came under the same name, and the ids typed do not show whether it is one person."
            return Match(doubt=doubt, candidates=tuple(named))
        if typists and sender.platform == "moodle" and not sender.anonymous:
            return Match(
                doubt="Earlier work has the same id typed, under another name.", candidates=tuple(typists)
            )
        return Match()

    def _is_shared(self, name: tuple[str, str]) -> bool:
        """Two Moodle numbers in one exercise show that a name is shared."""
        exercises = self._exercises.get(name, [])
        return len(set(exercises)) < len(exercises)

    def _having(self, link: Link, kind: str) -> list[Person]:
        found = {person for key in _keys(link, kind) for person in self._index.get(key, ())}
        return [self._people[key] for key in sorted(found) if key not in link.excluded]

    def _may_be(self, link: Link, person: Person) -> bool:
        sender = link.sender
        for other in (known.sender for known in self._links[person.key]):
            is_second_account = (sender.platform, sender.exercise) == (other.platform, other.exercise)
            if (is_second_account and sender.platform in NUMBERED) or ids_disagree(sender, other):
                return False
            if sender.label and other.label:
                return False
        return True


def _keys(link: Link, *kinds: str) -> Iterator[tuple[str, str]]:
    sender = link.sender
    if not kinds or "id" in kinds:
        yield from (("id", id_key(text)) for text in sender.aliases)
    if not kinds or "name" in kinds:
        names = link.names or (() if any(map(str.isdigit, sender.label)) else (sender.label,))
        yield from (("name", key) for name in names for key in name_keys(name))
    if (not kinds or "typed" in kinds) and not sounds_like_a_group(sender):
        yield from (("typed", typed) for typed in link.typed)

"""Follows senders who are on no roster from one exercise, or platform, to the next."""

from collections import defaultdict
from collections.abc import Iterator

from autograder.people.directory import Link, Person
from autograder.people.ids import id_key, name_keys
from autograder.people.matching import Match, ids_disagree
from autograder.people.namesakes import SharedNames
from autograder.people.sender import NUMBERED, sounds_like_a_group


class Strangers:
    """The people who are on no roster, as far as their senders have been added."""

    def __init__(self, shared_names: SharedNames) -> None:
        self._shared_names = shared_names
        self._people: dict[int, Person] = {}
        self._links: dict[int, list[Link]] = defaultdict(list)
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)

    def add(self, link: Link, person: Person) -> None:
        self._people[person.key] = person
        self._links[person.key].append(link)
        for kind in ("id", "name", "typed"):
            for key in _keys(link, kind):
                self._index[kind, key].add(person.key)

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
            and self._shared_names.keys.isdisjoint(_keys(link, "name"))
            and not (link.typed and any(other.typed for other in self._links[named[0].key]))
        ):
            return Match(named[0], "name")
        if named:
            doubt = "Earlier work came under the same name, and the ids typed do not show whether it is one person."
            return Match(doubt=doubt, candidates=tuple(named))
        if sender.anonymous and sender.platform in NUMBERED:  # Anonymous marking keeps exercises apart.
            return Match()
        if typists:
            return Match(
                doubt="Earlier work has the same id typed, under another name.", candidates=tuple(typists)
            )
        crossed = [*self._having(link, "id", as_kind="typed"), *self._having(link, "typed", as_kind="id")]
        if owners := tuple(dict.fromkeys(person for person in crossed if self._may_be(link, person))):
            doubt = (
                "One of two senders typed the other's id, and nothing else shows that they are one person."
            )
            return Match(doubt=doubt, candidates=owners)
        return Match()

    def _having(self, link: Link, kind: str, as_kind: str = "") -> list[Person]:
        found = {
            person for key in _keys(link, kind) for person in self._index.get((as_kind or kind, key), ())
        }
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


def _keys(link: Link, kind: str) -> Iterator[str]:
    sender = link.sender
    if kind == "id":
        yield from map(id_key, sender.aliases)
    elif kind == "name":
        names = link.names or (() if any(map(str.isdigit, sender.label)) else (sender.label,))
        yield from (key for name in names for key in name_keys(name))
    elif not sounds_like_a_group(sender):
        yield from link.typed

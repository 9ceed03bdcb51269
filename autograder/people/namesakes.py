"""The names that two students are known to share, whether or not both are on the roster."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from autograder.people.directory import Link
from autograder.people.ids import name_keys


class SharedNames:
    """Two Moodle numbers in one exercise show that a name is shared. `links` are all of the course's."""

    def __init__(self, links: Iterable[Link]) -> None:
        self._links = links

    @cached_property
    def keys(self) -> frozenset[str]:
        by_names: dict[frozenset[str], list[str]] = defaultdict(list)
        for link in self._links:
            if link.sender.platform == "moodle":
                seen = link.seen.get(link.sender.exercise)
                by_names[frozenset((link.sender.name, *(seen.names if seen else ())))].append(
                    link.sender.exercise
                )
        by_key: dict[str, list[str]] = defaultdict(list)
        for names, exercises in by_names.items():
            for key in frozenset().union(*map(name_keys, names)):
                by_key[key] += exercises
        return frozenset(key for key, exercises in by_key.items() if len(set(exercises)) < len(exercises))

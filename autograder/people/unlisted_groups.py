"""Tells which senders may be groups that no table lists.

Canvas and Moodle put a group's name where the student's would be, and nothing else marks the work as a group's.
So the signs are a name that is not the account owner's, and classmates who seem to have handed nothing in.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

from autograder.people.directory import Link, Person
from autograder.people.ids import is_part_of_name, name_keys, name_words


def likely_groups(
    people: Mapping[int, Person], by_exercise: Mapping[str, list[Link]], exercise_id: str
) -> set[str]:
    """The keys of those senders."""
    links = by_exercise.get(exercise_id, [])
    listed = [person for person in people.values() if person.standing == "listed"]
    if listed and not any(person.name for person in listed):
        return set()
    fuller = [name for name, others in by_exercise.items() if len(others) > len(links)]
    odd, foreign = set(), set()
    for link in links:
        names, person = link.seen[exercise_id].names, people[link.person]
        if link.sender.platform not in ("canvas", "moodle") or not names:
            continue
        if listed and names == (person.name,) and person.standing != "unlisted":
            continue
        own = () if person.standing == "unlisted" else person.names
        own = own if listed else _names_in(link, fuller)
        if (own or listed) and not is_among(names, own):
            odd.add(link.sender.key)
            if own and not any(word in "".join(name_words(" ".join(names))) for word in _words(own)):
                foreign.add(link.sender.key)
    # One changed surname, or one sender who is not on the roster, is common. Half of all senders is not.
    suspects = odd if len(odd) >= max(2, len(links) / 2) else foreign
    class_size = len(listed) or max(map(len, by_exercise.values()), default=0)
    without_work = class_size - len({link.person for link in links})
    return suspects if len(suspects) <= 2 * without_work else set()


def _names_in(link: Link, exercise_ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for each in exercise_ids if each in link.seen for name in link.seen[each].names)


def is_among(names: Iterable[str], own: Sequence[str]) -> bool:
    return any(
        not name_keys(name).isdisjoint(name_keys(other)) or is_part_of_name(name, other)
        for name in names
        for spelt in own
        for other in _spellings(spelt)
    )


def _spellings(name: str) -> Iterator[str]:
    """A file's name may have lost the vowel signs of scripts such as Devanagari, or every letter outside ASCII."""
    yield name
    yield "".join(letter for letter in name if not unicodedata.category(letter).startswith("M"))
    yield name.encode("ascii", errors="ignore").decode()


def _words(names: Iterable[str]) -> list[str]:
    """A very short word may turn up inside any name."""
    return [word for name in names for word in name_words(name) if len(word) > 2]

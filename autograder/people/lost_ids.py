"""Remembers who had an id before an edit of the roster. Work may still arrive under that id."""

from dataclasses import dataclass

from autograder.people.ids import id_key


@dataclass(frozen=True)
class Owner:
    """`key` is a person's, who may since have been forgotten."""

    key: int
    name: str
    had_namesake: bool = False


@dataclass(frozen=True)
class LostIds:
    """The ids that one edit took from their owners, and the exercises that had been released by then."""

    exercises: tuple[str, ...]
    owners: dict[str, Owner]


def number_key(text: str) -> str:
    return id_key(text).lstrip("0")

"""Chooses, among the values that a name has held, those that may be the student's answer."""

from collections.abc import Sequence
from typing import Any

from autograder.record.shape import Record

History = Sequence[tuple[int, Any]]  # Each setting of a name: the cell's position, and the encoded value.


def histories(record: Record, cells: Sequence[str]) -> dict[str, History]:
    """`cells` has the digest of each cell of the file. Code that is no longer there is left out."""
    given = {step.code: step.answers for step in record.steps if step.answers}
    found: dict[str, Any] = {}
    for position, code in enumerate(cells):
        for name, value in given.get(code, {}).items():
            found.setdefault(name, []).append((position, value))
    return found


def value_after(history: History, position: int) -> Any:
    return next((value for at, value in reversed(history) if at <= position), None)


def candidates(history: History, final: Any, answer_cell: int, check_cell: int) -> list[Any]:
    """At most three values, with the final one last.

    A name set again further down may be a correction or an unrelated reuse. So its value after its own cell and
    its value at the check count, as well as its last.
    """
    given = [(at, value) for at, value in history if value is not None]
    in_place = [value_after(history, answer_cell), value_after(history, check_cell)]
    if in_place == [None, None]:
        below = [value for at, value in given if at > check_cell]
        in_place = (below or [value for _, value in given])[:1]
    last = given[-1][1] if final is None and given else final
    distinct = {repr(value): value for value in (last, *reversed(in_place)) if value is not None}
    return list(distinct.values())[::-1]

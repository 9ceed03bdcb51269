"""Reads a `{marking}` block: the items that earn points, the checks tied to them, and notes to the marker."""

import re
from dataclasses import dataclass

_ITEM = re.compile(r"[-*] +([-−]?\d+(?:\.\d+)?) +(?:point|mark)s?: *(.*)", re.S)
_CHECKS = re.compile(r"\s*\[checks:([^\]]*)\]")
_SCALED = re.compile(r"(.*?) *\* *(\d+(?:\.\d+)?)")
_ITEM_WITH_ITS_LINES = re.compile(r".*(?:\n +\S.*)*")


@dataclass(frozen=True)
class Item:
    """It is suggested when every one of its `checks` has passed."""

    points: float
    text: str
    checks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rubric:
    items: tuple[Item, ...]
    notes: str


def read_rubric(text: str) -> Rubric:
    """An item is a line such as `- 1 point: gives the slope. [checks: slope]`. Other lines are notes."""
    items, notes = [], []
    for line in filter(None, _ITEM_WITH_ITS_LINES.findall(text)):
        if item := _ITEM.fullmatch(line):
            checks = [" ".join(name.split()) for found in _CHECKS.findall(line) for name in found.split(",")]
            words = " ".join(without_checks(item[2]).split())
            items.append(Item(float(item[1].replace("−", "-")), words, tuple(filter(None, checks))))
        else:
            notes.append(without_checks(line))
    return Rubric(tuple(items), "\n".join(notes))


def without_checks(text: str) -> str:
    """The rubric as people read it."""
    return _CHECKS.sub("", text)


def alternatives(check: str) -> list[tuple[str, float]]:
    """What would pass a check: `slope * 10 or r_squared` gives [("slope", 10), ("r_squared", 1)]."""
    parts = [(part, _SCALED.fullmatch(part)) for part in check.split(" or ")]
    return [(scaled[1], float(scaled[2])) if scaled else (part, 1.0) for part, scaled in parts]

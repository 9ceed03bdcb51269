"""Whether a plot calls each thing by the right name. Practice notebooks carry this module."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from autograder.plots.estimates import row_names
from autograder.plots.labels import says
from autograder.plots.panels import Part, factors_drawn, layers, xy

Called = list[tuple[str, ...]]
Meaning = Callable[[Sequence[str]], str | None]
_SAME_SHAPE = 0.7


def is_named(check: Part, found: list[Called], panels: list[Part]) -> bool:
    """`found` has the names of each thing's marks. A legend's title may help to read an entry, or mislead."""
    patterns = check["names"]
    for reading in (_whole, _without_title):

        def meaning(names: Sequence[str], reading: Callable[[str], str] = reading) -> str | None:
            """The first word that fits, so that "non-smokers" can be told from "smokers"."""
            return next((word for name in names for word in patterns if says(reading(name), word)), None)

        meant = [set(map(meaning, called)) - {None} for called in found]
        unsure = [word for word, words in zip(patterns, meant, strict=True) if words != {word}]
        if not unsure:
            return True
        is_contradicted = any(words - {word} for word, words in zip(patterns, meant, strict=True))
        if is_contradicted or "loosely" not in check:
            continue
        if _curves_lie_as_named(check, meaning, panels) or _rows_are_named(unsure, found, meaning, panels):
            return True
    return False


def _whole(name: str) -> str:
    """With a code looked up, as in "Sex (0 = women, 1 = men): 1"."""
    title, _, code = name.rpartition(": ")
    explained = re.search(rf"\b{re.escape(code)} ?= ?([^,;)]+)", title)
    return explained[1] if explained else name


def _without_title(name: str) -> str:
    return name.partition(": ")[2] or name


def _rows_are_named(unsure: list[str], found: list[Called], meaning: Meaning, panels: list[Part]) -> bool:
    """A row with a wrong value can still have its name, if most of the others are right."""
    missing = sum(not called for called in found)
    named = {meaning(names) for panel in panels for names in row_names(panel)}
    return len(unsure) == missing <= len(found) / 2 < len(found) - 1 and named.issuperset(unsure)


def _curves_lie_as_named(check: Part, meaning: Meaning, panels: list[Part]) -> bool:
    """Curves on a wrong scale, or from a wrong model, still differ from each other as the right ones do."""
    drawn = {
        meaning([line["name"]]): (panel, line) for panel in panels for line in layers(panel, "line", "steps")
    }
    curves = dict(zip(check["names"], map(_curve_in, check["parts"]), strict=True))
    if not all(word in drawn and curve for word, curve in curves.items()):
        return False
    for pair in combinations(curves, 2):
        right, theirs = [], [xy(drawn[word][1]) for word in pair]
        for word in pair:
            x, y = (np.asarray(curves[word][side]) for side in "xy")
            right.append((x * factors_drawn(drawn[word][0], "x", x, curves[word]["factors"][0])[0], y))
        ranges = [x for x, _ in right + theirs]
        grid = np.linspace(max(x.min() for x in ranges), min(x.max() for x in ranges), 20)
        gap, their_gap = _gap(right, grid), _gap(theirs, grid)
        agreement = gap @ their_gap / np.sqrt((gap @ gap) * (their_gap @ their_gap))
        if not (grid[0] < grid[-1] and agreement > _SAME_SHAPE):
            return False
    return True


def _curve_in(check: Part) -> Part:
    if check["kind"] in ("curve", "steps"):
        return check
    return next(filter(None, map(_curve_in, check.get("parts", ()))), {})


def _gap(curves: list[tuple[Any, Any]], grid: Any) -> Any:
    first, second = (np.interp(grid, np.sort(x), y[np.argsort(x, kind="stable")]) for x, y in curves)
    return first - second

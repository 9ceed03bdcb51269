"""Whether the axes' labels say what they should. Practice notebooks carry this module."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from autograder.plots.estimates import value_sides
from autograder.plots.panels import OTHER_SIDE, Part, factors_drawn, layers, span

_PLACEHOLDER = r"^\W*([xy]|none|index|[xy]? ?-?(label|axis)|values?|\d)?\W*$"
_SPACING = re.compile(r"\\(cdot|times|[,;! ])")
_TYPESETTING = re.compile(r"\\(math\w+|text\w*|rm|it|bf)|[$\\{}^]")
_LEVEL = re.compile(r"\b9[059] ?%")
# In a title, "(mmHg)" and "in years" give a unit. "Rises by 0.6 mmHg a year" does not.
_UNIT_IN_TITLE = re.compile(
    r"[(\[]([^\d()\[\]]{1,20}2?)[)\]]|\b(?:in|(?=per\b))([^\d,;()]{1,14}2?)(?=$|[,;])"
)
_CLOSE_RANGES = 0.7  # A drawing keeps only some of the points, and may lack the outermost.


def says(text: str, pattern: str) -> bool:
    return bool(re.search(pattern, _plain(text), re.IGNORECASE))


@lru_cache(maxsize=1024)
def _plain(text: str) -> str:
    """`height_cm` and `mg/cm$^2$` as they are read. The 95% of an interval is no unit."""
    text = unicodedata.normalize("NFKC", _TYPESETTING.sub("", _SPACING.sub(" ", text)))
    return _LEVEL.sub("", text).replace("_", " ").replace("−", "-").strip()


def has_label(axis: Part) -> bool:
    return not says(axis["label"], _PLACEHOLDER)


def label_says(panel: Part, sides: str, patterns: Sequence[str]) -> bool:
    """Where either axis would do, estimates must be labelled on the axis of their values."""
    for side in value_sides(panel) if len(sides) == 2 else sides:
        text = f"{panel[side]['label']} {_units_in_title(panel)}"
        if has_label(panel[side]) and all(says(text, pattern) for pattern in patterns):
            return True
    return False


def unlabelled(panel: Part, quantities: dict[str, Part]) -> list[str]:
    """What is lacking. A label belongs on the axis that has its values, even if the axes are swapped."""
    is_swapped = _are_swapped(panel, quantities)
    sides = {OTHER_SIDE[side] if is_swapped else side: quantity for side, quantity in quantities.items()}
    return [
        f"{quantity['what']} in the label of the {side} axis"
        for side, quantity in sides.items()
        if not _names(panel, side, quantity)
    ]


def _names(panel: Part, side: str, quantity: Part) -> bool:
    """The unit must be the one that the values are drawn in."""
    label, units = panel[side]["label"], quantity["units"]
    if not (has_label(panel[side]) and says(label, quantity["words"])):
        return False
    drawn = _factors(panel, side, quantity)
    for text in (label, _units_in_title(panel)):
        if named := [factor for factor, pattern in units if says(text, pattern)]:
            return any(factor in drawn for factor in named)
    return not units


def _units_in_title(panel: Part) -> str:
    return " ".join(part for found in _UNIT_IN_TITLE.findall(_plain(panel["title"])) for part in found)


def _factors(panel: Part, side: str, quantity: Part) -> list[float]:
    factors = [factor for factor, _ in quantity["units"]]
    return factors_drawn(panel, side, quantity["range"], factors) if quantity["range"] else factors


def _are_swapped(panel: Part, quantities: dict[str, Part]) -> bool:
    marks = layers(panel, "points") or layers(panel, "line", "steps")
    if not (marks and all(quantity["range"] for quantity in quantities.values())):
        return False
    drawn = {side: span([end for layer in marks for end in span(layer[side])]) for side in "xy"}

    def misfit(side: str, quantity: Part) -> float:
        low, high = (end * (_factors(panel, side, quantity) or [1])[0] for end in quantity["range"])
        return float((abs(drawn[side][0] - low) + abs(drawn[side][1] - high)) / (high - low or 1))

    swapped = sum(misfit(OTHER_SIDE[side], quantity) for side, quantity in quantities.items())
    return swapped < _CLOSE_RANGES and swapped < sum(misfit(*pair) for pair in quantities.items())

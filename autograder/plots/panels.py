"""What every search in a panel of a drawing needs. Practice notebooks carry this module."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

Part = dict[str, Any]
# For each group of marks that was found, what the plot calls it, the surest name first. None if not found.
Names = list[tuple[str, ...]] | None

OTHER_SIDE = {"x": "y", "y": "x"}
_SAME_UNIT = 0.02  # A year has 365 or 365.25 days.


def layers(panel: Part, *kinds: str) -> list[Part]:
    return [layer for layer in panel["layers"] if layer["kind"] in kinds]


def xy(layer: Part) -> tuple[Any, Any]:
    return np.array(layer["x"], dtype=float), np.array(layer["y"], dtype=float)


def reach(values: Any, share: float) -> float:
    """A share of the range, and never less than the rounding of a drawing to five figures."""
    low, high = span(values)
    return max(share * (high - low), 1e-4 * max(-low, high))


def span(values: Any) -> tuple[float, float]:
    if isinstance(values, np.ndarray):
        return float(values.min()), float(values.max())
    return min(values), max(values)


def in_view(panel: Part, side: str, values: Any) -> Any:
    low, high = panel[side]["limits"]
    slack = reach((low, high), 1e-3)
    return (values >= low - slack) & (values <= high + slack)


def straight_lines(panel: Part, side: str) -> list[tuple[float, Part]]:
    """The lines that stay at one value of `side`, each with that value."""
    slack = reach(panel[side]["limits"], 1e-4)
    lines = layers(panel, "line")
    return [(line[side][0], line) for line in lines if max(line[side]) - min(line[side]) <= slack]


def factors_drawn(panel: Part, side: str, values: Any, factors: Sequence[float]) -> list[float]:
    """What the values must be multiplied by to be in this axis's unit, judged by the size of the marks."""
    if len(factors) < 2:
        return [*factors] or [1]
    drawn = max(max(max(layer[side]), -min(layer[side])) for layer in panel["layers"])
    expected = max(map(abs, span(values)))
    if not drawn * expected > 0:
        return [1]
    best = min(factors, key=lambda factor: abs(math.log(drawn / (factor * expected))))
    return [factor for factor in factors if abs(factor / best - 1) < _SAME_UNIT]

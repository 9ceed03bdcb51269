"""Looks for expected marks in one panel of a drawing. Practice notebooks carry this module.

Each function gives the names that the plot has for the marks it found, or None if they are not there.
"""

from typing import Any

import numpy as np

Part = dict[str, Any]
Names = list[str] | None

_SHARE_OF_RANGE_DRAWN = 0.6
_CHORD_SLACK = 3  # A straight stretch between two vertices cuts the corner of a curve.


def find_points(panel: Part, x: Any, y: Any, within: float) -> Names:
    """Every expected point is drawn, in one layer or shared among several."""
    reach_x, reach_y = _reach(x, within), _reach(y, within)
    found = {}
    for layer in _layers(panel, "points"):
        at_x, at_y = _xy(layer)
        near = (np.abs(at_x[:, None] - x) <= reach_x) & (np.abs(at_y[:, None] - y) <= reach_y)
        on_target = near.any(axis=1)
        if on_target.all():
            found[repr((layer["x"], layer["y"]))] = layer, layer["count"], near.any(axis=0)
    drawn = sum(count for _, count, _ in found.values())
    is_thinned = any(count > len(layer["x"]) for layer, count, _ in found.values())
    if drawn < len(x) or not (is_thinned or np.any([met for _, _, met in found.values()], axis=0).all()):
        return None
    return [layer["name"] for layer, _, _ in found.values()] if _in_view(panel, x, y).mean() > 0.95 else None


def find_curve(panel: Part, x: Any, y: Any, within: float) -> Names:
    """A line follows the curve over most of its range. One that jumps to and fro across a bend does not."""
    reach, in_view = _reach(y, within), _in_view(panel, x, y)
    shares = np.linspace(0, 1, 9)[:, None]

    def follows(layer: Part) -> bool:
        vertices = _xy(layer)
        between = [(ends[:-1] + shares * np.diff(ends)).ravel() for ends in vertices]
        for (at_x, at_y), slack in ((vertices, 1), (between, _CHORD_SLACK)):
            inside = (at_x >= x[0]) & (at_x <= x[-1])
            if (np.abs(at_y - np.interp(at_x, x, y))[inside] > slack * reach).any():
                return False
        return bool(inside.any() and in_view.mean() > 0.5 and _spans(vertices[0], x[in_view]))

    return [layer["name"] for layer in _layers(panel, "line") if follows(layer)] or None


def find_steps(panel: Part, x: Any, y: Any, within: float) -> Names:
    """A stepped line holds each `y` from its `x` until the next."""
    reach_x, reach_y = _reach(x, 1e-4), _reach(y, within)

    def follows(layer: Part) -> bool:
        at_x, at_y = _xy(layer)
        sides = [y[np.maximum(np.searchsorted(x, at_x + shift) - 1, 0)] for shift in (-reach_x, reach_x)]
        on_step = (at_y >= np.minimum(*sides) - reach_y) & (at_y <= np.maximum(*sides) + reach_y)
        return bool(on_step.all() and _spans(at_x, x))

    return [layer["name"] for layer in _layers(panel, "steps") if follows(layer)] or None


def find_estimate(panel: Part, estimate: float, ends: Any, within: float) -> Names:
    """A point with its interval, lying across or upright. The closest one is named by its tick or the legend."""
    reach, found = _reach(ends, within), []
    for along, across in ("xy", "yx"):
        for place, bar in _straight_lines(panel, across):
            miss = np.abs(np.array([min(bar[along]), max(bar[along])]) - ends).max()
            for layer in _layers(panel, "points") if miss <= reach else ():
                off = np.abs(np.array([layer[along], layer[across]]).T - (estimate, place))
                if (off <= (reach, _reach(panel[across]["limits"], 1e-3))).all(axis=1).any():
                    ticks = [text for at, text in panel[across]["ticks"] if abs(at - place) < 0.4]
                    found.append((miss, " ".join([*ticks, layer["name"] or bar["name"]]).strip()))
    return [min(found)[1]] if found else None


def find_reference(panel: Part, value: float) -> Names:
    """A level or upright line at this value, over at least half of the panel. The second row's interval is not one."""
    points = _layers(panel, "points")

    def is_a_row(side: str, other: str, line: Part) -> bool:
        ends_in_view = min(line[other]) > panel[other]["limits"][0] + _reach(panel[other]["limits"], 1e-3)
        return bool(panel[side]["ticks"]) or (ends_in_view and any(value in layer[side] for layer in points))

    found = [
        layer["name"]
        for side, other in ("xy", "yx")
        for place, layer in _straight_lines(panel, side)
        if abs(place - value) <= _reach(panel[side]["limits"], 1e-3)
        and np.ptp(layer[other]) >= np.ptp(panel[other]["limits"]) / 2
        and not is_a_row(side, other, layer)
    ]
    return found or None


def find_histogram(panel: Part, centre: float, spread: float) -> Names:
    """Bars whose mean and standard deviation are as near to these as resampling allows."""
    for layer, middles, shares in _histograms(panel):
        mean = shares @ middles
        deviation = np.sqrt(shares @ (middles - mean) ** 2)
        if abs(mean - centre) < 0.4 * spread and 0.82 < deviation / spread < 1.2:
            return [layer["name"]]
    return None


def find_percentile(panel: Part, percent: float) -> Names:
    """An upright line that has about this share of the histogram to its left."""
    tail = min(percent, 100 - percent)
    for _, middles, shares in _histograms(panel):
        half = (middles[1] - middles[0]) / 2
        edges, below = [middles[0] - half, *(middles + half)], [0, *np.cumsum(100 * shares)]
        for place, layer in _straight_lines(panel, "x"):
            if abs(np.interp(place, edges, below) - percent) < min(0.55 * tail, 3):
                return [layer["name"]]
    return None


def _layers(panel: Part, kind: str) -> list[Part]:
    return [layer for layer in panel["layers"] if layer["kind"] == kind]


def _xy(layer: Part) -> tuple[Any, Any]:
    return np.array(layer["x"], dtype=float), np.array(layer["y"], dtype=float)


def _reach(values: Any, share: float) -> float:
    """A share of the range, and never less than the rounding of a drawing to five figures."""
    return float(max(share * np.ptp(values), 1e-4 * np.abs(values).max()))


def _spans(drawn: Any, x: Any) -> bool:
    return bool(min(drawn.max(), x[-1]) - max(drawn.min(), x[0]) >= _SHARE_OF_RANGE_DRAWN * np.ptp(x))


def _in_view(panel: Part, x: Any, y: Any) -> Any:
    (left, right), (bottom, top) = panel["x"]["limits"], panel["y"]["limits"]
    reach_x, reach_y = _reach(x, 1e-3), _reach(y, 1e-3)
    return (x >= left - reach_x) & (x <= right + reach_x) & (y >= bottom - reach_y) & (y <= top + reach_y)


def _straight_lines(panel: Part, side: str) -> list[tuple[float, Part]]:
    """The lines that stay at one value of `side`, each with that value."""
    reach = _reach(panel[side]["limits"], 1e-4)
    return [(layer[side][0], layer) for layer in _layers(panel, "line") if np.ptp(layer[side]) <= reach]


def _histograms(panel: Part) -> list[tuple[Part, Any, Any]]:
    bars = [(layer, *_xy(layer)) for layer in _layers(panel, "bars")]
    return [(layer, x, y / y.sum()) for layer, x, y in bars if len(x) > 3 and y.min() >= 0 and y.sum() > 0]

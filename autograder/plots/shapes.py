"""Looks for points, curves and histograms in one panel of a drawing. Practice notebooks carry this module."""

from typing import Any

import numpy as np

from autograder.plots.panels import Names, Part, in_view, layers, reach, straight_lines, xy

_SHARE_OF_RANGE_DRAWN = 0.6
_CHORD_SLACK = 3  # A straight stretch between two vertices cuts the corner of a curve.
_ALONG_A_CHORD = np.linspace(0, 1, 9)[:, None]
_FEW_LEVELS = 10
_MOST_JOINED = 40


def find_points(panel: Part, x: Any, y: Any, within: float) -> Names:
    """Every expected point is drawn, in one layer or shared among several. Tied values may be jittered."""
    drawn = {(*layer["x"], *layer["y"]): layer for layer in layers(panel, "points")}.values()
    if sum(layer["count"] for layer in drawn) < len(x):
        return None
    exact = reach(x, within), reach(y, within)
    found = _holding(list(drawn), x, y, *exact)
    if not found and (jittered := (max(exact[0], _jitter(x)), max(exact[1], _jitter(y)))) != exact:
        found = _holding(list(drawn), x, y, *jittered)
    if not found or (in_view(panel, "x", x) & in_view(panel, "y", y)).mean() < 0.98:
        return None
    if any(_is_scribble(line, layer) for line in layers(panel, "line") for layer in found):
        return None
    return [(layer["name"],) for layer in found]


def _is_scribble(line: Part, points: Part) -> bool:
    """A line that joins a whole cloud of points, as `plot(x, y, "o-")` draws it, hides them."""
    is_joined = line["count"] > _MOST_JOINED and (line["x"], line["y"]) == (points["x"], points["y"])
    return is_joined and line["y"] != sorted(line["y"])


def _holding(drawn: list[Part], x: Any, y: Any, reach_x: float, reach_y: float) -> list[Part]:
    """The layers that have nothing but these points, if together they have them all."""

    def near(at_x: Any, at_y: Any) -> Any:
        return (np.abs(at_x[:, None] - x) <= reach_x) & (np.abs(at_y[:, None] - y) <= reach_y)

    found, met = [], np.zeros(len(x), dtype=bool)
    for layer in drawn:
        # Most layers that are something else fail on their first few points.
        if near(np.array(layer["x"][:4]), np.array(layer["y"][:4])).any(axis=1).all():
            pairs = near(*xy(layer))
            if pairs.any(axis=1).all():
                found.append(layer)
                met |= pairs.any(axis=0)
    is_thinned = any(layer["count"] > len(layer["x"]) for layer in found)
    return found if sum(layer["count"] for layer in found) >= len(x) and (is_thinned or met.all()) else []


def _jitter(values: Any) -> float:
    """How far a point may be moved to part it from others of the same value."""
    levels = np.unique(values)
    if not 1 < len(levels) < 0.8 * len(values):
        return 0
    gap = float(np.median(np.diff(levels)))
    return 0.45 * gap if len(levels) <= _FEW_LEVELS else min(2 * gap, reach(levels, 0.035))


def find_curve(panel: Part, x: Any, y: Any, within: float) -> Names:
    """A line follows the curve over most of its range. One that jumps to and fro across a bend does not."""
    slack, shown = reach(y, within), in_view(panel, "x", x) & in_view(panel, "y", y)

    def strays(at_x: Any, at_y: Any, allowed: float) -> bool:
        inside = (at_x >= x[0]) & (at_x <= x[-1])
        return bool((np.abs(at_y - np.interp(at_x, x, y))[inside] > allowed).any())

    def follows(layer: Part) -> bool:
        at_x, at_y = xy(layer)
        if not _spans(at_x, x[shown]) or strays(at_x, at_y, slack):
            return False
        if len(at_x) == 2:  # Its ends may lie far outside the range.
            ends = at_x.clip(x[0], x[-1])
            at_x, at_y = ends, at_y[0] + (ends - at_x[0]) * np.diff(at_y) / np.diff(at_x)
            if strays(at_x, at_y, slack):
                return False
        between = [(ends[:-1] + _ALONG_A_CHORD * np.diff(ends)).ravel() for ends in (at_x, at_y)]
        return not strays(between[0], between[1], _CHORD_SLACK * slack)

    if shown.mean() <= 0.5:
        return None
    return [(layer["name"],) for layer in layers(panel, "line") if follows(layer)] or None


def find_steps(panel: Part, x: Any, y: Any, within: float) -> Names:
    """A stepped line holds each `y` from its `x` until the next."""
    reach_x, reach_y = reach(x, 1e-4), reach(y, within)

    def follows(layer: Part) -> bool:
        at_x, at_y = xy(layer)
        sides = [y[np.maximum(np.searchsorted(x, at_x + shift) - 1, 0)] for shift in (-reach_x, reach_x)]
        on_step = (at_y >= np.minimum(*sides) - reach_y) & (at_y <= np.maximum(*sides) + reach_y)
        return bool(on_step.all() and _spans(at_x, x))

    shown = in_view(panel, "x", x)  # The thin tail of a survival curve is often left off.
    if not shown.any() or np.ptp(x[shown]) < np.ptp(x) / 2 or in_view(panel, "y", y[shown]).mean() < 0.95:
        return None
    return [(layer["name"],) for layer in layers(panel, "steps") if follows(layer)] or None


def _spans(drawn: Any, x: Any) -> bool:
    shared = min(drawn.max(), x[-1]) - max(drawn.min(), x[0])
    return bool(shared > 0 and shared >= _SHARE_OF_RANGE_DRAWN * (x[-1] - x[0]))


def has_parallel_lines(panels: list[Part]) -> bool:
    """Two slopes that were fitted apart may be close, but they do not agree as closely as this."""
    lines = []
    for layer in (layer for panel in panels for layer in layers(panel, "line")):
        vertices = list(zip(layer["x"], layer["y"], strict=True))
        (left, low), (right, high) = min(vertices), max(vertices)
        if right > left and high != low:
            slope = (high - low) / (right - left)
            lines.append((slope, low - slope * left, 1.5 * reach((low, high), 0) / (right - left), right))
    return any(
        abs(slope - other) <= slack and abs(height - other_height + (slope - other) * at) > 10 * slack * at
        for slope, height, slack, at in lines
        for other, other_height, _, _ in lines
    )


def find_histogram(panel: Part, centre: float, spread: float) -> Names:
    """Bars whose mean and standard deviation are as near to these as resampling allows."""
    for layer, middles, shares, width in _histograms(panel):
        mean = shares @ middles
        deviation = np.sqrt(shares @ (middles - mean) ** 2 - width**2 / 12)  # Sheppard's correction.
        if abs(mean - centre) < 0.3 * spread and 0.85 < deviation / spread < 1.15:
            return [(layer["name"],)]
    return None


def find_percentile(panel: Part, percent: float) -> Names:
    """An upright line, or the edge of a shaded range, that has this share of the histogram to its left."""
    places = straight_lines(panel, "x")
    places += [(end, band) for band in layers(panel, "band") if len(set(band["x"])) == 2 for end in band["x"]]
    tail = min(percent, 100 - percent)
    for _, middles, shares, width in _histograms(panel):
        for place, layer in places:
            passed = (place - middles) / width + 0.5
            # The bars that end before it, and those that start before it, bound the share exactly.
            least, most = 100 * shares[passed > 1.15].sum(), 100 * shares[passed > -0.15].sum()
            likely = 100 * shares @ passed.clip(0, 1)
            is_near = least - 0.3 <= percent <= most + 0.3 and abs(likely - percent) < min(0.55 * tail, 3)
            if is_near and in_view(panel, "x", place):
                return [(layer["name"],)]
    return None


def _histograms(panel: Part) -> list[tuple[Part, Any, Any, float]]:
    """Each with the middles of its bars, their shares and their width."""
    bars = [(layer, *xy(layer)) for layer in layers(panel, "bars")]
    if len(bars) > 1 and all(
        layer["x"] == bars[0][0]["x"] for layer, _, _ in bars
    ):  # Tails in another colour.
        bars.append((*bars[0][:2], sum(y for _, _, y in bars)))
    return [
        (layer, x, y / y.sum(), float(np.median(np.diff(np.sort(x)))))
        for layer, x, y in bars
        if len(x) > 3 and y.min() >= 0 and y.sum() > 0
    ]

"""Looks for estimates with their intervals, across or upright, in one panel. Practice notebooks carry this module."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from autograder.plots.panels import OTHER_SIDE, Names, Part, in_view, layers, reach, span, straight_lines

_MOST_ROWS = 40


class _Row(NamedTuple):
    """A point, a bar's top or a line's corner, at `value` on the axis `along`, and at `place` on the other."""

    along: str
    value: float
    place: float
    mark: Part
    interval: Part | None = None


def find_estimate(panel: Part, value: float, ends: Sequence[float], within: float, as_point: bool) -> Names:
    """Of the rows that are near enough, the nearest is taken."""
    expected, found = (value, *span(ends)), []
    for row in _rows_with_intervals(panel):
        assert row.interval
        drawn = (row.value, *span(row.interval[row.along]))
        miss = max(abs(one - other) for one, other in zip(drawn, expected, strict=True))
        is_near = miss <= max(reach(ends, within), _rounding(drawn, ends))
        is_shown = all(in_view(panel, row.along, each) for each in drawn)
        if is_near and is_shown and (row.mark["kind"] == "points" or not as_point):
            found.append((miss, _names(panel, row)))
    return [min(found)[1]] if found else None


def find_value(panel: Part, value: float, ends: Sequence[float]) -> Names:
    """The estimate or its logarithm, with any interval or none."""
    targets = [(value, reach(ends, 0.005))]
    if min(value, *ends) > 0:
        targets.append((math.log(value), reach([math.log(end) for end in ends], 0.005)))
    rows = _rows_with_intervals(panel) or [row for side in value_sides(panel) for row in _rows(panel, side)]
    found = [
        (abs(row.value - target), _names(panel, row))
        for row in rows
        for target, slack in targets
        if abs(row.value - target) <= slack
    ]
    return [names for miss, names in found if miss == min(found)[0]] or None


def find_reference(panel: Part, value: float) -> Names:
    """A line that crosses the axis of the values here. The interval in the row at 1 is not one."""
    sides = value_sides(panel)
    least = 0.4 if len(sides) == 1 else 0.85
    found: list[tuple[str, ...]] = [
        (line["name"],)
        for side in sides
        for place, line in straight_lines(panel, side)
        if abs(place - value) <= max(1e-3 * abs(value), reach(panel[side]["limits"], 1e-4))
        and in_view(panel, side, place)
        and _share_crossed(panel, OTHER_SIDE[side], line) >= least
    ]
    return found or None


def value_sides(panel: Part) -> str:
    """The axis along which estimates are read, or both axes if the plot is not one of estimates."""
    sides = {row.along for row in _rows_with_intervals(panel)}
    if len(sides) != 1:
        sides = {side for side in "xy" if not panel[side]["ticks"]}
    return "".join(sorted(sides)) or "xy"


def row_names(panel: Part) -> list[tuple[str, ...]]:
    return [_names(panel, row) for side in value_sides(panel) for row in _rows(panel, side)]


def _rows(panel: Part, along: str) -> Iterator[_Row]:
    for mark in layers(panel, "points", "bars", "line"):
        # With error bars, pandas joins the estimates by a line and draws no points.
        is_joining = len(set(mark["x"])) > 1 < len(set(mark["y"]))
        if mark["count"] <= _MOST_ROWS and (mark["kind"] != "line" or is_joining):
            for value, place in zip(mark[along], mark[OTHER_SIDE[along]], strict=True):
                yield _Row(along, value, place, mark)


def _rows_with_intervals(panel: Part) -> list[_Row]:
    """Kept in the panel, since nearly every check of such a plot starts from them."""
    if "rows" not in panel:
        panel["rows"] = []
        for along, across in OTHER_SIDE.items():
            slack, rows = reach(panel[across]["limits"], 1e-3), list(_rows(panel, along))
            for place, line in straight_lines(panel, across):
                low, high = span(line[along])
                if (low, high) != tuple(panel[along]["limits"]):
                    on_line = [row for row in rows if abs(row.place - place) <= slack]
                    panel["rows"] += [r._replace(interval=line) for r in on_line if low < r.value < high]
    return list(panel["rows"])


def _rounding(drawn: Sequence[float], ends: Sequence[float]) -> float:
    """How far numbers may be off that were typed from a table, if that is little beside the interval."""
    unit = next((10.0**-places for places in (1, 2) if all(round(x, places) == x for x in drawn)), 0)
    return min(0.51 * unit, reach(ends, 0.06))


def _names(panel: Part, row: _Row) -> tuple[str, ...]:
    """Its tick and its entry in the legend; then the words that stand in its row."""
    across = OTHER_SIDE[row.along]
    ticks = _level_with(row.place, panel[across]["ticks"], [at for at, _ in panel[across]["ticks"]], 0.4)
    texts = [(text["xy".index(across)], text[2]) for text in panel.get("texts", ())]
    beside = _level_with(row.place, texts, [each.place for each in _rows(panel, row.along)], 0.5)
    entry = row.mark["name"] or (row.interval["name"] if row.interval else "")
    return " ".join([*ticks, entry]).strip(), " ".join(beside)


def _level_with(place: float, texts: list[tuple[float, str]], rows: list[float], share: float) -> list[str]:
    """The texts that are within a share of the gap between two rows."""
    gap = min((upper - lower for lower, upper in pairwise(sorted(set(rows)))), default=1)
    return [text for at, text in texts if abs(at - place) < share * gap]


def _share_crossed(panel: Part, side: str, line: Part) -> float:
    (low, high), (start, stop) = panel[side]["limits"], span(line[side])
    return float((min(stop, high) - max(start, low)) / (high - low)) if high > low else 0

"""Compares a drawing with the checks on it. Practice notebooks carry this module.

A finding says only what was really checked. Whether it is a good plot is for a person to say.
"""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from autograder.plots.estimates import find_estimate, find_reference, find_value, value_sides
from autograder.plots.finding import PlotFinding
from autograder.plots.labels import has_label, label_says, unlabelled
from autograder.plots.naming import is_named
from autograder.plots.panels import Names, Part, factors_drawn
from autograder.plots.shapes import (
    find_curve,
    find_histogram,
    find_percentile,
    find_points,
    find_steps,
    has_parallel_lines,
)

# Plain JSON, so that it can travel in a notebook. `plots/checks.py` makes them.
PlotCheck = dict[str, Any]

_FINDERS = {"points": find_points, "curve": find_curve, "steps": find_steps}


def plot_findings(
    drawing: Mapping[str, Any] | None, checks: Mapping[str, PlotCheck]
) -> dict[str, PlotFinding]:
    if not drawing:
        return {name: PlotFinding(None, f"Not checked: {check['what']}.") for name, check in checks.items()}
    # Copies, which keep what was found in them: a legend's check looks for the same marks again.
    panels = [{**panel, "found": {}} for panel in drawing["panels"]]
    with np.errstate(all="ignore"):
        lacking = {name: _lacking(check, panels) for name, check in checks.items()}
    return {
        name: PlotFinding(False, f"Not found: {lacking[name]}.")
        if lacking[name]
        else PlotFinding(True, f"Found: {check['what']}.")
        for name, check in checks.items()
    }


def _lacking(check: PlotCheck, panels: list[Part]) -> str:
    """What the plot does not show, or "" if it shows it all."""
    match check["kind"]:
        case "all":
            return "; ".join(filter(None, (_lacking(part, panels) for part in check["parts"])))
        case "any":
            holds = not all(_lacking(part, panels) for part in check["parts"])
        case "labelled":
            # An axis whose ticks are names, as in a forest plot, needs no label.
            bare = [s for s in "xy" if not all(has_label(panel[s]) or panel[s]["ticks"] for panel in panels)]
            return " and ".join(f"a label on the {side} axis" for side in bare)
        case "axes":
            fewest = min((unlabelled(panel, check["quantities"]) for panel in panels), key=len)
            return "; ".join(fewest)
        case "named":
            found = [_called(part, panels, check.get("loosely", False)) for part in check["parts"]]
            holds = is_named(check, found, panels)
        case "has":
            holds = _has(check["part"], panels)
        case "parallel":
            holds = has_parallel_lines(panels)
        case kind:
            holds = any(_found(check, panel) is not None for panel in panels)
            if kind == "points" and not holds and len(panels) > 1:
                holds = _found(check, _pooled(panels)) is not None
    return "" if holds else check["what"]


def _found(check: PlotCheck, panel: Part) -> Names:
    if id(check) not in panel["found"]:
        panel["found"][id(check)] = _search(check, panel)
    names: Names = panel["found"][id(check)]
    return names


def _search(check: PlotCheck, panel: Part) -> Names:
    match check["kind"]:
        case "points" | "curve" | "steps" as kind:
            x, y = (np.asarray(check[side], dtype=float) for side in "xy")
            units = map(factors_drawn, (panel, panel), "xy", (x, y), check["factors"])
            found = (
                _FINDERS[kind](panel, x * wide, y * high, check["within"]) for wide, high in product(*units)
            )
            return next(filter(None, found), None)
        case "estimate":
            names = find_estimate(panel, check["value"], check["x"], check["within"], check["as_point"])
            return names or (find_value(panel, check["value"], check["x"]) if "loosely" in check else None)
        case "reference":
            return find_reference(panel, check["value"])
        case "histogram":
            far = [abs(check["value"]) + 3 * check["spread"]]
            factor = factors_drawn(panel, "x", far, check["factors"])[0]
            return find_histogram(panel, factor * check["value"], factor * check["spread"])
        case "percentile":
            return find_percentile(panel, check["value"])
        case "log":
            return [] if any(panel[side]["log"] for side in value_sides(panel)) else None
        case "says":
            return [] if label_says(panel, check["sides"], check["words"]) else None
        case "any":
            each = [names for part in check["parts"] if (names := _found(part, panel)) is not None]
            return [name for names in each for name in names] if each else None
        case "together":
            return None if any(_lacking(part, [panel]) for part in check["parts"]) else []
    raise ValueError(f"a check of the kind {check['kind']} finds no marks")


def _called(check: PlotCheck, panels: list[Part], loosely: bool) -> list[tuple[str, ...]]:
    """The names of the marks. Among several panels, a title may name all that its panel shows."""
    found = [(panel, names) for panel in panels for names in _found(check, panel) or ()]
    if loosely and not found:
        estimates = [each for each in check.get("parts", [check]) if each["kind"] == "estimate"]
        found = [
            (panel, names)
            for panel, estimate in product(panels, estimates)
            for names in find_value(panel, estimate["value"], estimate["x"]) or ()
        ]
    return [(*names, panel["title"]) if len(panels) > 1 else names for panel, names in found]


def _pooled(panels: list[Part]) -> Part:
    """Facets that share the points among them, as one panel."""
    axes = {
        side: {"limits": (min(ends), max(ends))}
        for side in "xy"
        if (ends := [end for panel in panels for end in panel[side]["limits"]])
    }
    return {**axes, "layers": [layer for panel in panels for layer in panel["layers"]], "found": {}}


def _has(part: str, panels: list[Part]) -> bool:
    layers = [layer for panel in panels for layer in panel["layers"]]
    kinds = {layer["kind"] for layer in layers}
    lines = {(*layer["x"], *layer["y"]) for layer in layers if layer["kind"] in ("line", "steps")}
    return {
        "points": "points" in kinds,
        "line": len(lines) >= 1,
        "two lines": len(lines) >= 2,
        "band": "band" in kinds or len(lines) >= 3,
        "bars": bool(kinds & {"bars", "band"}),
        "two panels": len(panels) >= 2,
        "four panels": len(panels) >= 4,
    }[part]

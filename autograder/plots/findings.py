"""Compares a drawing with the checks on it. Practice notebooks carry this module.

A finding says only what was really checked. Whether it is a good plot is for a person to say.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from autograder.plots.finding import PlotFinding
from autograder.plots.shapes import (
    Names,
    Part,
    find_curve,
    find_estimate,
    find_histogram,
    find_percentile,
    find_points,
    find_reference,
    find_steps,
)

# Plain JSON, so that it can travel in a notebook. `plots/checks.py` makes them.
PlotCheck = dict[str, Any]


def plot_findings(
    drawing: Mapping[str, Any] | None, checks: Mapping[str, PlotCheck]
) -> dict[str, PlotFinding]:
    if not drawing:
        return {name: PlotFinding(None, f"Not checked: {check['what']}.") for name, check in checks.items()}
    with np.errstate(all="ignore"):
        lacking = {name: _lacking(check, drawing["panels"]) for name, check in checks.items()}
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
            bare = [side for side in "xy" if not all(_is_labelled(panel[side]) for panel in panels)]
            return " and ".join(f"a label on the {side} axis" for side in bare)
        case "named":
            holds = _is_named(check["names"], check["parts"], panels)
        case "has":
            holds = _has(check["part"], panels)
        case _:
            holds = any(_found(check, panel) is not None for panel in panels)
    return "" if holds else check["what"]


def _found(check: PlotCheck, panel: Part) -> Names:
    x, y = (np.asarray(check.get(side, ()), dtype=float) for side in "xy")
    match check["kind"]:
        case "points":
            return find_points(panel, x, y, check["within"])
        case "curve":
            return find_curve(panel, x, y, check["within"])
        case "steps":
            return find_steps(panel, x, y, check["within"])
        case "estimate":
            return find_estimate(panel, check["value"], x, check["within"])
        case "reference":
            return find_reference(panel, check["value"])
        case "histogram":
            return find_histogram(panel, check["value"], check["spread"])
        case "percentile":
            return find_percentile(panel, check["value"])
        case "log":
            return [] if panel["x"]["log"] or panel["y"]["log"] else None
        case "says":
            labels = [panel[side]["label"] for side in check["sides"]]
            return [] if any(all(_says(label, word) for word in check["words"]) for label in labels) else None
        case "any":
            found = [names for part in check["parts"] if (names := _found(part, panel)) is not None]
            return [name for names in found for name in names] if found else None
        case "together":
            return None if any(_lacking(part, [panel]) for part in check["parts"]) else []
    raise ValueError(f"a check of the kind {check['kind']} finds no marks")


def _is_named(patterns: list[str], parts: list[PlotCheck], panels: list[Part]) -> bool:
    """A name means the first pattern that it fits, so "non-smokers" can be told from "smokers"."""

    def meaning(name: str) -> str | None:
        return next((pattern for pattern in patterns if _says(name, pattern)), None)

    for pattern, part in zip(patterns, parts, strict=True):
        meanings = {meaning(name) for panel in panels for name in _found(part, panel) or ()} - {None}
        if meanings != {pattern}:
            return False
    return True


def _says(text: str, pattern: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def _is_labelled(axis: Part) -> bool:
    """An axis whose ticks are names, as in a forest plot, needs no label."""
    return axis["label"].lower() not in ("", "x", "y", "none", "...") or bool(axis["ticks"])


def _has(part: str, panels: list[Part]) -> bool:
    layers = [layer for panel in panels for layer in panel["layers"]]
    kinds = {layer["kind"] for layer in layers}
    lines = {repr((layer["x"], layer["y"])) for layer in layers if layer["kind"] in ("line", "steps")}
    return {
        "points": "points" in kinds,
        "line": len(lines) >= 1,
        "two lines": len(lines) >= 2,
        "band": "band" in kinds or len(lines) >= 3,
        "bars": bool(kinds & {"bars", "band"}),
        "two panels": len(panels) >= 2,
        "four panels": len(panels) >= 4,
    }[part]

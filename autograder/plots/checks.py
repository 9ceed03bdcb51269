"""What a key can expect of a plot. Keys have this module as `plot`.

`what` names the thing for students and markers, and must not give a value away. `within` is a share of the
range of the expected values. `on` has the quantities across and up, in any of whose units the marks may be drawn.
Words are regular expressions, and `plots/words.py` has the usual ones.
"""

from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from autograder.plots.findings import PlotCheck
from autograder.plots.words import Quantity

Axes = tuple[Quantity, Quantity]

_PARTS = {"line": "a line", "band": "a band"}
_REACH_95 = np.array([-1.96, 1.96])  # On a plot, t and z cannot be told apart.


def points(what: str, x: Any, y: Any, *, within: float = 1e-3, on: Axes | None = None) -> PlotCheck:
    """A point at each `x` and `y`."""
    values = {"x": _numbers(x), "y": _numbers(y), "factors": [_factors(each) for each in on or (None, None)]}
    return {"kind": "points", "what": what, "within": within} | values


def curve(what: str, x: Any, y: Any, *, within: float = 0.005, on: Axes | None = None) -> PlotCheck:
    """A straight or curved line through these points, which may come in any order."""
    x, first = np.unique(_numbers(x), return_index=True)
    return points(what, x, _numbers(y)[first], within=within, on=on) | {"kind": "curve"}


def steps(what: str, x: Any, y: Any, *, within: float = 0.002, on: Axes | None = None) -> PlotCheck:
    """A line in steps, such as a Kaplan–Meier curve, that is at `y` from each `x` until the next."""
    return curve(what, x, y, within=within, on=on) | {"kind": "steps"}


def parallel() -> PlotCheck:
    return {"kind": "parallel", "what": "lines that are parallel"}


def estimate(
    what: str, value: float, ends: Any, *, within: float = 0.03, as_point: bool = False
) -> PlotCheck:
    """A point with its interval, across or upright. A bar or a line to it will do for the point, unless `as_point`."""
    values = {"value": float(value), "x": sorted(_numbers(ends).tolist())}
    return {"kind": "estimate", "what": what, "within": within, "as_point": as_point} | values


def coefficient(what: str, model: Any, term: str, per: float = 1, *, as_point: bool = False) -> PlotCheck:
    """A model's coefficient with its 95% interval."""
    b, se = per * model.b[term], per * model.se[term]
    return estimate(what, b, b + _REACH_95 * se, as_point=as_point)


def ratio(what: str, model: Any, term: str, per: float = 1, *, as_point: bool = False) -> PlotCheck:
    """A model's odds, rate or hazard ratio with its 95% interval."""
    b, se = per * model.b[term], per * model.se[term]
    return estimate(what, np.exp(b), np.exp(b + _REACH_95 * se), as_point=as_point)


def normal_quantiles(what: str, values: Any) -> PlotCheck:
    """A normal Q-Q plot, with the plotting positions of statsmodels, SciPy or R."""
    values = np.sort(_numbers(values))
    return any_of(*(points(what, at, values, within=0.015) for at in _normal_quantiles(len(values))))


@lru_cache(maxsize=8)
def _normal_quantiles(count: int) -> list[Any]:
    ranks = np.arange(1, count + 1)
    positions = [(ranks - shift) / (count + 1 - 2 * shift) for shift in (0.33, 0, 0.5)]
    return [_numbers(list(map(NormalDist().inv_cdf, at))) for at in positions]


def reference(value: float) -> PlotCheck:
    """A level or upright line."""
    return {"kind": "reference", "what": f"a reference line at {value:g}", "value": value}


def histogram(what: str, centre: float, spread: float, *, on: Quantity | None = None) -> PlotCheck:
    """A histogram with about this mean and standard deviation."""
    return {"kind": "histogram", "what": what, "value": centre, "spread": spread, "factors": _factors(on)}


def percentile(percent: float) -> PlotCheck:
    """An upright line at a percentile of the histogram that is drawn."""
    return {"kind": "percentile", "what": f"a line at percentile {percent:g}", "value": percent}


def log_axis() -> PlotCheck:
    return {"kind": "log", "what": "a logarithmic axis"}


def labelled() -> PlotCheck:
    """Every axis has a label, whatever it says."""
    return {"kind": "labelled", "what": "a label on every axis"}


def axes(on: Axes, x: Any = (), y: Any = ()) -> PlotCheck:
    """Each axis's label names its quantity. With the values, the unit must also be the one that is drawn."""
    quantities = {
        side: {"what": each.what, "words": each.words, "units": each.units, "range": _range(values)}
        for side, each, values in zip("xy", on, (x, y), strict=True)
    }
    what = "; ".join(f"{each['what']} in the label of the {side} axis" for side, each in quantities.items())
    return {"kind": "axes", "what": what, "quantities": quantities}


def label(what: str, *words: str, axis: str = "xy") -> PlotCheck:
    """The label of the `axis`, or else of the axis of the estimates, has each of the words."""
    where = f"the {axis} axis" if axis in ("x", "y") else "an axis"
    return {"kind": "says", "what": f"{what} in the label of {where}", "words": words, "sides": axis}


def legend(what: str, names: dict[str, PlotCheck]) -> PlotCheck:
    """A legend, a tick or a label calls each thing by its word. A name means the first word that it has."""
    return {"kind": "named", "what": what, "names": list(names), "parts": list(names.values())}


def loosely(check: PlotCheck) -> PlotCheck:
    """An estimate whatever its interval, or a legend even if the marks are wrong: one fault, one item."""
    return check | {"loosely": True}


def all_of(*checks: PlotCheck) -> PlotCheck:
    return {"kind": "all", "what": "; ".join(check["what"] for check in checks), "parts": checks}


def in_one_panel(what: str, *checks: PlotCheck) -> PlotCheck:
    return {"kind": "together", "what": what, "parts": checks}


def any_of(*checks: PlotCheck) -> PlotCheck:
    """Other right ways to draw the first, such as from another model."""
    return {"kind": "any", "what": checks[0]["what"], "parts": checks}


def has(part: str) -> PlotCheck:
    """A kind of mark from the cell's `:expects:`, whatever its values."""
    return {
        "kind": "has",
        "what": part if "panels" in part else f"{_PARTS.get(part, part)}, of any values",
        "part": part,
    }


def as_json(check: Any) -> Any:
    """For a practice notebook. Further figures would differ between machines."""
    if isinstance(check, dict):
        return {name: as_json(value) for name, value in check.items()}
    if isinstance(check, list | tuple | np.ndarray):
        return [as_json(item) for item in check]
    return float(f"{check:.7g}") if isinstance(check, float | np.number) else check


def _factors(quantity: Quantity | None) -> list[float]:
    return [factor for factor, _ in quantity.units] if quantity else []


def _range(values: Any) -> tuple[float, ...]:
    values = _numbers(values)
    return (float(values.min()), float(values.max())) if len(values) else ()


def _numbers(values: Any) -> Any:
    return np.asarray(values, dtype=float)

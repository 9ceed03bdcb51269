"""Guesses what a student's own column or expression holds, such as `age_c` or `I(age / 10)`.

A name is never evaluated. It only suggests columns of the table and numbers, and each guess is tested by a fit.
"""

import re
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from autograder.exercise.models.coding import measured
from autograder.exercise.models.design import Term, columns_in
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.fitting import Array
from autograder.exercise.models.subsets import round_values

TRANSFORMS = (
    "np.log({})",
    "np.log10({})",
    "np.log2({})",
    "np.sqrt({})",
    "np.log1p({})",
    "I({} ** 2)",
    "I({} ** 3)",
)
_NUMBER = re.compile(r"\d{1,9}(?:\.\d+)?")
_CURVE = re.compile(r"(cr|ns|bs|poly)\((\w+)")
_KNOTS = re.compile(r"(?<![\w.])knots=c?[(\[]([^)\]]*)")
_BOUNDS = re.compile(r"Boundary\.knots=c\(([^)]*)|_bound=([\d.]+)")


def guesses(name: str, count: int, model: Fitted, missing: list[str]) -> Iterator[tuple[str, Term]]:
    """Each guess comes with its kind, since students treat several columns alike.

    The name has `count` coefficients. `missing` are the key's columns that the student's model does not name.
    """
    data, numbers = model.design.data, [float(found) for found in _NUMBER.findall(name)[:3]]
    outcome = columns_in(model.asked.outcome, data)
    numeric = [column for column in measured(data) if column not in outcome]
    named = [column for column in numeric if column.lower()[:4] in name.lower()]
    missing = [column for column in missing if column in numeric]
    for column in named or missing:
        values = data[column].dropna().to_numpy(dtype=float)
        forms = _grouped(values, count + 1) if count > 1 else recodings(values, numbers)
        yield from ((kind, (form.format(column),)) for kind, form in forms)
    if count == 1:
        yield from (("same", (column,)) for column in numeric if column not in (named or missing))
        yield from (("product", pair) for pair in combinations(model.design.variables[:5], 2))


def recodings(values: Array, numbers: list[float]) -> Iterator[tuple[str, str]]:
    """The usual ways to make one column from another, each with `{}` for the column."""
    yield "same", "{}"
    if len(np.unique(values)) <= 2:
        yield "same", "I(1 - {})"
    mean, median, spread = float(values.mean()), float(np.median(values)), float(values.std())
    yield "centred", f"I({{}} - {mean!r})"
    yield "standardised", f"I(({{}} - {mean!r}) / {float(values.std(ddof=1))!r})"
    yield "standardised by n", f"I(({{}} - {mean!r}) / {spread!r})"
    if len(np.unique(values)) <= 2:
        return
    yield from ((form, form) for form in TRANSFORMS)
    for unit in dict.fromkeys([*filter(None, numbers), 10.0, 5.0, 100.0, 0.1]):
        yield f"per {unit}", f"I({{}} / {unit!r})"
    for cut in dict.fromkeys([*numbers, median, float(round(mean)), *round_values(values), mean, 0.0]):
        if values.min() <= cut < values.max():
            yield from ((f"{sign} {cut}", split_at(sign, cut)) for sign in (">=", ">", "<", "<="))
            yield f"from {cut}", f"I({{}} - {cut!r})"


def split_at(sign: str, cut: float) -> str:
    """Adding zero times the column keeps a missing value missing."""
    return f"I(1 * ({{0}} {sign} {cut!r}) + 0 * {{0}})"


def _grouped(values: Array, count: int) -> Iterator[tuple[str, str]]:
    """Groups of equal size, of equal width, or between round numbers."""
    yield "same", "C({})"
    shares, rounds = np.arange(1, count) / count, round_values(values)
    runs = [rounds[start::gap][: count - 1] for gap in (2, 1, 3, 4) for start in range(len(rounds))]
    for cuts in (
        np.quantile(values, shares).tolist(),
        (values.min() + np.ptp(values) * shares).tolist(),
        *runs,
    ):
        if len(cuts) == count - 1:
            yield from (("groups", f"C(np.digitize({{}}, {cuts}, {right}))") for right in (True, False))


def curve(name: str, count: int, model: Fitted) -> str | None:
    """The same curves as a spline or polynomial with `count` coefficients, in patsy's or R's words."""
    found = _CURVE.match(name)
    if not found or found[2] not in measured(model.design.data) or count > 12:
        return None
    kind, column = found.groups()
    values = model.design.data[column].dropna().to_numpy(dtype=float)
    if kind == "poly":
        return f"powers({column}, {count})"
    given = _KNOTS.search(name)
    inner = [float(knot) for knot in _NUMBER.findall(given[1])] if given else []
    bounds = [float(end) for end in _NUMBER.findall(" ".join(map("".join, _BOUNDS.findall(name))))]
    low, high = sorted(bounds) if len(bounds) == 2 else (values.min(), values.max())
    if not inner:
        spare = {"cr": 1 if "constraints" in name else 2, "ns": 1, "bs": 3}[kind]
        inside = values[(low <= values) & (values <= high)]
        shares = np.linspace(0, 1, max(count - spare, 0) + 2)[1:-1]
        inner = (
            np.quantile(np.unique(inside) if kind == "cr" else inside, shares).tolist() if len(inside) else []
        )
    knots = ", ".join(f"{knot:.12g}" for knot in (inner if kind == "bs" else [low, *inner, high]))
    return f"powers({column}, 3, [{knots}])" if kind == "bs" else f"spline({column}, [{knots}])"

"""True numbers that no task asked for, but that a written answer may quote: from the models and from the data."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from autograder.desk.numbers import IN_HUNDREDS
from autograder.desk.unasked import Fact
from autograder.exercise.paper import Paper, Variables

_STEPS = {
    1: "",
    5: r"\b5\b|five",
    10: r"\b10\b|\bten\b|decade",
    20: r"\b20\b|twenty",
    100: r"\b100\b|hundred",
}
_MEAN, _SPREAD = r"mean|average|±|\bSD\b", r"\bs\.?d\b|deviation|±"
_MIDDLE, _RANGE = r"median|IQR|quartile", r"range|from|between|aged|minimum|maximum|est\b"
_MOST_LEVELS, _MOST_GROUPINGS, _MOST_COLUMNS, _MOST_SLIPS = 4, 6, 25, 3


def all_facts(paper: Paper, variables: Variables, slips: Set[str | None]) -> list[Fact]:
    """`slips` name the student's mistakes, some of which are other models."""
    tables = {name: table for name, table in variables.items() if isinstance(table, pd.DataFrame)}
    for model in paper.models[:1]:
        if all(len(model.y) != len(table) for table in tables.values()):
            tables["the analysis"] = model.data
    counts = {f"Rows of {name}": float(len(table)) for name, table in tables.items()}
    for question in paper.values():
        if question.kind == "number" and (value := float(question.right[0].value[0])).is_integer():
            counts[question.label] = value
    with np.errstate(all="ignore"):
        facts = [*_model_facts(paper.models), *_data_facts(tables), *_remainders(counts), *_steps(paper)]
        for change in (
            [change for change in paper.slips if change.name in slips][:_MOST_SLIPS] if slips else ()
        ):
            if own := paper.under(change):
                facts += _model_facts(own.models, f", following their slip “{change.name}”")
    return facts


def _model_facts(models: Iterable[Any], whose: str = "") -> Iterator[Fact]:
    for model in {(type(model), model.formula, len(model.y)): model for model in models}.values():
        where = f" in {model.formula}{whose}"
        yield Fact(f"Rows{where}", (len(model.y),), counts=1)
        if model.family == "linear":
            yield from _fit_facts(model, where)
        for at, term in enumerate(model.terms):
            yield from _term_facts(model, at, f"{term}{where}")


def _fit_facts(model: Any, where: str) -> Iterator[Fact]:
    residuals = model.y - model.fit.fitted
    r_squared = 1 - residuals.var() / model.y.var()
    adjusted = 1 - (1 - r_squared) * (len(model.y) - 1) / model.fit.df
    yield Fact(f"R²{where}", (r_squared,), (r"R\W*(²|2|sq)|explain|varia",))
    yield Fact(f"R²{where}", (100 * r_squared,), (IN_HUNDREDS.pattern, r"R\W*(²|2|sq)|explain|varia"))
    yield Fact(f"Adjusted R²{where}", (adjusted,), (r"adjusted R",))
    yield Fact(f"Residual SD{where}", (np.sqrt(residuals @ residuals / model.fit.df),), ("residual|scatter",))


def _term_facts(model: Any, at: int, name: str) -> Iterator[Fact]:
    b, se = model.fit.b[at], model.fit.se[at]
    with_limits = b + model.fit.multiplier() * se * np.array([0, -1, 1])
    is_ratio = model.link != "identity" or bool(re.match(r"(np\.)?log\(", model.formula.outcome))
    is_continuous = len(np.unique(model.x[:, at])) > _MOST_LEVELS
    yield Fact(f"Standard error of {name}", (se,), (r"\bs\.?e\b|standard error",))
    yield Fact(f"p-value of {name}", (model.fit.p[at],), (r"\bp\b",))
    yield Fact(f"Test statistic of {name}", (b / se,), (r"\b[tz]\b",))
    for step, cue in _STEPS.items() if is_continuous else [(1, "")]:
        per = f"per {step} " * (step > 1)
        scale = ("log|coefficient|β|beta|slope|intercept",) if is_ratio else ()
        yield Fact(f"Coefficient {per}of {name}", tuple(step * with_limits), (cue, *scale), is_estimate=True)
        if is_ratio:
            ratios = np.exp(step * with_limits)
            yield Fact(f"Ratio {per}of {name}", tuple(ratios), (cue,), is_estimate=True)
            change = tuple(100 * (ratios - 1))
            yield Fact(
                f"Percentage change {per}of {name}", change, (cue, IN_HUNDREDS.pattern), is_estimate=True
            )


def _data_facts(tables: Mapping[str, pd.DataFrame]) -> Iterator[Fact]:
    """Counts and summaries, of everyone and of the groups that one column makes."""
    for whose, table in tables.items():
        columns = {str(name): table[name] for name in table.columns[:_MOST_COLUMNS]}
        levels = {name: column.dropna().unique() for name, column in columns.items()}
        groups = {
            name: {
                f"{name} = {level}": (columns[name] == level).to_numpy(bool, na_value=False)
                for level in found
            }
            for name, found in levels.items()
            if 1 < len(found) <= _MOST_LEVELS
        }
        measures = {
            name: column.to_numpy(float, na_value=np.nan)
            for name, column in columns.items()
            if name not in groups and pd.api.types.is_numeric_dtype(column)
        }
        yield Fact(f"Rows of {whose}", (len(table),), counts=1)
        for name, column in columns.items():
            if missing := int(column.isna().sum()):
                yield _count(f"Rows of {whose} without {name}", missing, len(table))
                yield _count(f"Rows of {whose} with {name}", len(table) - missing, len(table))
        yield from _summaries(measures, f"in {whose}")
        for grouping in list(groups)[:_MOST_GROUPINGS]:
            for group, rows in groups[grouping].items():
                yield _count(f"Rows of {whose} with {group}", rows.sum(), len(table))
                yield from _summaries({n: v[rows] for n, v in measures.items()}, f"in {whose} with {group}")
                for name in groups.keys() - {grouping}:
                    for level, others in groups[name].items():
                        what = f"Rows of {whose} with {level}, among those with {group}"
                        yield _count(what, (rows & others).sum(), rows.sum())


def _remainders(counts: Mapping[str, float]) -> Iterator[Fact]:
    """Such as the people who are left when those with a missing value are taken away."""
    ordered = sorted(counts, key=lambda name: -counts[name])
    for whole, *parts in [*combinations(ordered, 2), *combinations(ordered, 3)]:
        if (left := counts[whole] - sum(counts[part] for part in parts)) > 0:
            yield Fact(" minus ".join(f"“{name}”" for name in (whole, *parts)), (left,), counts=1)


def _steps(paper: Paper) -> Iterator[Fact]:
    """What the answers are worked out from, such as the two risks of a risk difference."""
    for question in paper.values():
        for name, value in question.inputs.items():
            if isinstance(value, float):
                label = f"{question.label}: its part “{name.replace('_', ' ')}”"
                yield Fact(label, (value,))
                if abs(value) < 1:
                    yield Fact(f"{label}, as a percentage", (100 * value,), (IN_HUNDREDS.pattern,))


def _count(what: str, count: int, among: int) -> Fact:
    return Fact(
        what, (count, among, 100 * count / among), counts=2, parts=("", ": the total", ": the percentage")
    )


def _summaries(measures: Mapping[str, Any], where: str) -> Iterator[Fact]:
    for name, values in measures.items():
        if len(values := values[~np.isnan(values)]) > 1:
            of = f"{name} {where}"
            least, lower, median, upper, most = np.percentile(values, [0, 25, 50, 75, 100])
            yield Fact(f"Mean of {of}", (values.mean(), values.std(ddof=1)), (_MEAN,), parts=("", ": the SD"))
            yield Fact(f"SD of {of}", (values.std(ddof=1),), (_SPREAD,))
            yield Fact(
                f"Median of {of}", (median, lower, upper), (_MIDDLE,), parts=("", *[": a quartile"] * 2)
            )
            yield Fact(f"Range of {of}", (least, most), (_RANGE,))
            yield Fact(f"Total of {of}", (values.sum(),), (r"total|in all|person|patient.years",))

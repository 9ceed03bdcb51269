"""A model's formula, and the columns that it makes from a table. Formulas come from keys, which are trusted."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
import patsy

from autograder.exercise.models.fitting import Array

Term = tuple[str, ...]  # The factors that are multiplied together; () is the intercept.


def spline(values: Any, knots: list[float]) -> Array:
    """A restricted cubic spline, in Harrell's form: the same curves as patsy's `cr` and R's `ns`."""
    x, at = np.asarray(values, dtype=float), np.sort(knots)
    cubes = np.maximum(x[:, None] - at, 0) ** 3 / (at[-1] - at[0]) ** 2
    share = (at[-1] - at[:-2]) / (at[-1] - at[-2])
    return np.column_stack([x, cubes[:, :-2] - cubes[:, [-2]] * share + cubes[:, [-1]] * (share - 1)])


def powers(values: Any, degree: int, knots: Sequence[float] = ()) -> Array:
    """A polynomial, or with knots the same curves as `bs`. Dividing by 100 keeps the columns of like size."""
    x = np.asarray(values, dtype=float)[:, None] / 100
    return np.hstack([x ** np.arange(1, degree + 1), np.maximum(x - np.array(knots) / 100, 0) ** degree])


def _strata(*columns: Any) -> Array:
    """A number for each combination of values."""
    codes = [pd.factorize(np.asarray(column), use_na_sentinel=False)[0] for column in columns]
    return np.asarray(np.ravel_multi_index(codes, [own.max() + 1 for own in codes]))


_FUNCTIONS = {
    "np": np,
    "spline": spline,
    "powers": powers,
    "log": np.log,
    "I": lambda value: value,
    "offset": lambda value: value,
    "strata": _strata,
    "Surv": lambda time, event: np.column_stack([time, event]),
}
_CALLED = re.compile(r"(?<![\w.])(\w+)\(")


@dataclass(frozen=True)
class Formula:
    outcome: str
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return f"{self.outcome} ~ {self.right_side(self.terms)}"

    @staticmethod
    def right_side(terms: tuple[Term, ...]) -> str:
        named = [":".join(term) for term in terms if term]
        return " + ".join(named if () in terms else ["0", *named]) or "1"

    @property
    def predictors(self) -> list[Term]:
        return [term for term in self.terms if term]

    def has(self, term: Term) -> bool:
        return any(set(term) == set(own) for own in self.terms)


@cache
def read_formula(text: str) -> Formula:
    parsed = patsy.ModelDesc.from_formula(text)
    left, right = (
        [tuple(factor.code for factor in term.factors) for term in side]
        for side in (parsed.lhs_termlist, parsed.rhs_termlist)
    )
    if len(left) != 1 or len(left[0]) != 1:
        raise ValueError(f"{text} must have one outcome, to the left of the ~")
    return Formula(left[0][0], tuple(right))


def columns_in(code: str, data: pd.DataFrame) -> list[str]:
    return [name for name in _names(code) if name in data.columns]


@cache
def _names(code: str) -> list[str]:
    quoted = r"""Q\(["'](.*?)["']\)"""
    return list(dict.fromkeys(re.findall(quoted, code) + re.findall(r"\w+", re.sub(quoted, "", code))))


def is_special(term: Term) -> bool:
    """An offset or strata: part of the formula, with no coefficient."""
    return len(term) == 1 and term[0].startswith(("offset(", "strata("))


class Design:
    """`x` has a column for each of `names`, and `slices` says which belong to each term.

    Rows with a missing value are left out, and `rows` has the positions of the others. With the outcome
    `Surv(time, event)`, `y` is the event. `offset` is 0, and `time` and `strata` are None, where there are none.
    """

    def __init__(self, formula: Formula, data: pd.DataFrame, *, intercept: bool = True) -> None:
        self.formula, self.data = formula, data
        self._series = {name: data[name] for name in columns_in(str(formula), data)}
        self._columns = {name: series.to_numpy() for name, series in self._series.items()}
        self._terms = tuple(term for term in formula.terms if not is_special(term))
        self._first = int(not intercept and () in self._terms)
        self._info: Any = None
        x, names, slices = self._numeric_columns() or self._patsy_columns()
        outcome = np.asarray(_evaluate(formula.outcome, self._columns))
        if outcome.dtype.kind not in "biuf":
            raise ValueError(f"the outcome of {formula} must be a number, or coded 0 and 1")
        special = {term[0]: _evaluate(term[0], self._columns) for term in formula.terms if is_special(term)}
        whole = ~np.isnan(x.sum(axis=1) + outcome.reshape(len(x), -1).sum(axis=1) + sum(special.values()))
        for name in columns_in(" ".join(special), data):
            whole &= pd.notna(self._columns[name])
        self.rows = np.flatnonzero(whole)
        kept: Any = slice(None) if whole.all() else self.rows
        self.x: Array = x[kept, self._first :]
        self.names: list[str] = names[self._first :]
        self.slices = {
            term: range(part.start - self._first, part.stop - self._first)
            for term, part in slices.items()
            if term
        }
        outcome = outcome[kept].astype(float)
        self.time: Any = outcome[:, 0] if outcome.ndim == 2 else None
        self.y: Array = outcome[:, 1] if outcome.ndim == 2 else outcome
        self.offset: Any = sum(values[kept] for code, values in special.items() if code.startswith("offset"))
        self.strata = next(
            (values[kept] for code, values in special.items() if code.startswith("strata")), None
        )

    def at(self, **values: Any) -> Array:
        """The columns for these values alone: one row for each, or for a patient."""
        columns = {name: np.atleast_1d(value) for name, value in values.items()}
        if self._info is not None:
            x = np.asarray(patsy.build_design_matrices([self._info], columns, NA_action="raise")[0])
        else:
            x = self._products(columns, max(map(len, columns.values()), default=1))
        return x[:, self._first :]

    def setting(self, column: str, value: Any) -> Array:
        """The columns of everyone analysed, as if they all had this value of one variable."""
        own = {name: values[self.rows] for name, values in self._columns.items()}
        return self.at(**own | {column: np.full(len(self.rows), value)})

    @cached_property
    def variables(self) -> list[str]:
        """The table's columns that the predictors are made from."""
        return columns_in(Formula.right_side(self._terms), self.data)

    def _numeric_columns(self) -> tuple[Array, list[str], dict[Term, range]] | None:
        """Ten times as quick as patsy, and the same where every factor is a column of numbers."""
        widths = {}
        for factor in {factor for term in self._terms for factor in term}:
            if not set(_CALLED.findall(factor)) <= {*_FUNCTIONS, "Q"} or not _names(factor):
                return None
            if factor in self._columns and isinstance(self._series[factor].dtype, pd.CategoricalDtype):
                return None
            try:
                values = np.asarray(_evaluate(factor, self._columns))
            except (
                NameError,
                AttributeError,
            ):  # A method of pandas' columns, or a fault that patsy words better.
                return None
            if values.dtype.kind not in "iuf":
                return None
            if values.ndim > 1:
                widths[factor] = values.shape[1]
        if any(len(term) > 1 and set(term) & set(widths) for term in self._terms):
            return None
        names: list[str] = []
        slices = {}
        for term in self._terms:
            name = ":".join(term) or "Intercept"
            own = [f"{name}[{at}]" for at in range(widths[name])] if name in widths else [name]
            slices[term] = range(len(names), len(names) + len(own))
            names += own
        return self._products(self._columns, len(self.data)), names, slices

    def _products(self, columns: dict[str, Any], count: int) -> Array:
        ones = np.ones(count)
        parts = [
            math.prod((_evaluate(factor, columns).T for factor in term), start=ones) for term in self._terms
        ]
        return np.vstack([np.empty((0, count)), *parts]).T

    def _patsy_columns(self) -> tuple[Array, list[str], dict[Term, range]]:
        table = self.data.reset_index(drop=True)
        environment = patsy.EvalEnvironment([{"np": np, "log": np.log, "spline": spline, "powers": powers}])
        made = patsy.dmatrix(Formula.right_side(self._terms), table, environment, return_type="dataframe")
        self._info = made.design_info
        slices = {
            tuple(factor.code for factor in term.factors): range(part.start, part.stop)
            for term, part in self._info.term_slices.items()
        }
        x = np.full((len(table), made.shape[1]), np.nan)
        x[made.index] = made.to_numpy()
        return x, self._info.column_names, slices


def _evaluate(code: str, columns: dict[str, Any]) -> Any:
    return columns[code] if code in columns else eval(code, {**_FUNCTIONS, "Q": columns.__getitem__}, columns)

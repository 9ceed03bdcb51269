"""A formula fitted to a table, under whatever change is in force. `model.py` adds the questions."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import patsy

from autograder.exercise.estimation.weighted import weighted_fit
from autograder.exercise.models.change import ASKING, Change, OtherFamily, asking, change_to
from autograder.exercise.models.design import Design, columns_in, read_formula
from autograder.exercise.models.fitting import INVERSE_LINKS, Array, Fit


class _ByTerm(dict[str, float]):
    def __init__(self, model: "Fitted", values: Array) -> None:
        super().__init__(zip(model.terms, values.tolist(), strict=True))
        self.pick = lambda term: model.pick(values, term)

    def __missing__(self, term: str) -> float:
        return self.pick(term)


class Fitted(ABC):
    """`b`, `se` and `p` map each term, named as statsmodels names it, to its plain number.

    A new family sets the class attributes and writes `_fit`. It sets any options of its own before it calls
    this constructor. `self.design` has its rows, times and strata.
    """

    family: ClassVar[str]  # As the record names it.
    link = "identity"
    has_intercept = True
    takes_weights = False  # Set where `weighted_fit` with this link is the family's own weighted fit.
    weights: Array | None = None  # Only a student's model has any.
    by_hand = False  # Set where students fit no model, so that no slip in one is looked for.
    other_families: ClassVar[dict[str, OtherFamily]] = {}  # By the record's name for the family or link.

    def __init__(self, formula: str, data: pd.DataFrame, simulated: dict[str, float] | None = None) -> None:
        self.asked = self.formula = read_formula(formula)
        self.simulated = simulated or {}
        self.declared: list[Change] = []
        self.other_family: OtherFamily | None = None
        current = ASKING.get()
        change = current.change if current else None
        self.changed = change is not None
        if change and change.reaches(self.asked):
            self.formula, self.other_family = change.applied_to(self.asked), change.family
            data = change.rows(data) if change.rows else data
            self.link = change.family.link if change.family else self.link
        at = len(current.models) if current else 0
        before = current.unchanged[at] if current and at < len(current.unchanged) else None
        if type(before) is type(self) and before.formula == self.formula and before.design.data is data:
            self.design: Design = before.design
        else:
            self.design = Design(self.formula, data, intercept=self.has_intercept)
        self.terms, self.x, self.y = self.design.names, self.design.x, self.design.y
        if change and change.weights and self.takes_weights and change.reaches(self.asked):
            column, power = change.weights
            self.weights = data[column].to_numpy(dtype=float)[self.design.rows] ** power
        self.fit: Fit = self._first_fit()
        if current:
            current.models.append(self)

    @abstractmethod
    def _fit(self, x: Array, offset: Any) -> Fit:
        """Fit `self.y` on these columns, of which there may be none. `offset` is an array, or 0."""

    def _other_fits(self) -> dict[str, Callable[[], Fit]]:
        """Other legitimate ways to estimate the coefficients, by name. They reach every question."""
        return {}

    def other_errors(self) -> dict[str, Callable[[], Fit]]:
        """Other legitimate standard errors, by name. They reach every interval and test."""
        return {}

    def also(self, method: str, formula: str = "", *, data: Any = None) -> Self:
        """Accept another model in every question. `formula` is whole, or a change such as "+ waist"."""
        return self._declare(method, formula, "", "", data)

    def mistake(self, name: str, formula: str, message: str, lesson: str = "", *, data: Any = None) -> Self:
        """Name a wrong model in every question. `data` is another table, or a function that gives it."""
        return self._declare(name, formula, message, lesson, data)

    @cached_property
    def b(self) -> dict[str, float]:
        return _ByTerm(self, self.fit.b)

    @cached_property
    def se(self) -> dict[str, float]:
        return _ByTerm(self, self.fit.se)

    @cached_property
    def p(self) -> dict[str, float]:
        return _ByTerm(self, self.fit.p)

    @cached_property
    def data(self) -> pd.DataFrame:
        """The rows that the model uses."""
        return self.design.data.take(self.design.rows)

    def mean(self, linear: Any) -> Any:
        """The mean outcome at this value of the linear predictor."""
        return INVERSE_LINKS[self.link](linear)

    def described(self) -> dict[str, Any]:
        """As the record of a student who fitted this model would have it."""
        other = next(
            (name for name, family in self.other_families.items() if family is self.other_family), ""
        )
        return {
            "family": self.family if other in ("", "probit", "penalised") else other,
            "link": self.link,
            "outcome": self.formula.outcome,
            "terms": self.terms,
            "coefficients": self.fit.b[: len(self.terms)].tolist(),
            "rows": len(self.y),
            "offset": "offset" * bool(np.any(self.design.offset)),
            "penalised": other == "penalised",
            "weighted": self.weights is not None,
        }

    def under(self, change: Change) -> "Fitted":
        """This model alone under a change, which is far quicker than asking every question again."""
        with asking(change):
            return type(self)(str(self.asked), change.edited(self.design.data))

    def _declare(self, name: str, formula: str, message: str, lesson: str, data: Any) -> Self:
        if not self.changed:
            other = read_formula(formula if "~" in formula else f"{self.asked} {formula}")
            rows = None if data is None else lambda _: data() if callable(data) else data
            self.declared.append(change_to(self.asked, other, name, message, lesson=lesson, rows=rows))
        return self

    def _first_fit(self) -> Fit:
        """Under a change, a model that cannot be fitted is all NaN, so that the others still count."""
        try:
            return self._checked_fit()
        except ValueError:
            if not self.changed:
                raise
            nothing = np.full(len(self.terms), np.nan)
            return Fit(nothing, np.diag(nothing), self.y * np.nan, np.nan, np.inf)

    def _checked_fit(self) -> Fit:
        products = self.x.T @ self.x
        sizes = np.sqrt(np.diag(products))
        if not sizes.all() or np.linalg.eigvalsh(products / np.outer(sizes, sizes)).min(initial=1) < 1e-13:
            raise ValueError(f"in {self.formula}, a predictor is constant or follows from the others")
        return self._refit(self.x)

    def _refit(self, x: Array, offset: Any = 0) -> Fit:
        offset = offset + self.design.offset
        if self.weights is not None:
            return weighted_fit(self.link, x, self.y, offset, self.weights)
        return self.other_family.fit(self, x, offset) if self.other_family else self._fit(x, offset)

    def _without(self, columns: int | Sequence[int]) -> Fit:
        return self._refit(np.delete(self.x, columns, axis=1))

    def _column(self, term: str) -> int | None:
        """None where a student's model lacks the term. A category fitted as a slope has the slope's column."""
        if term in self.terms:
            return self.terms.index(term)
        if not self.changed:
            raise ValueError(f"the model has no term {term}; it has {', '.join(self.terms)}")
        wanted = set(columns_in(term.split("[")[0] if ":" not in term else term, self.design.data))
        alike = [
            at for at, name in enumerate(self.terms) if set(columns_in(name, self.design.data)) == wanted
        ]
        return alike[0] if len(alike) == 1 and wanted else None

    def pick(self, values: Array, term: str) -> float:
        column = self._column(term)
        return math.nan if column is None else float(values[column])

    def _row(self, patient: dict[str, Any]) -> Array:
        """All NaN where a student's model needs a value that the task does not give."""
        try:
            return self.design.at(**patient)[0]
        except (NameError, KeyError, patsy.PatsyError):
            if not self.changed:
                raise
            return np.full(len(self.terms), np.nan)

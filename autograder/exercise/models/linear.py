"""Questions on a linear model."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import special

from autograder.exercise.mistakes import NOT_EXPONENTIATED, mistake
from autograder.exercise.models import fitting
from autograder.exercise.models.collinearity import variance_inflation
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS, ORDINARY, OTHER_DECIMALS
from autograder.exercise.models.fitting import ROBUST_KINDS, Array, Fit, around
from autograder.exercise.models.ratios import RatioModel
from autograder.exercise.question import Question, interval, number
from autograder.exercise.steps import Step, step

PREDICTION, LOGS = "ch2/prediction", "ch6/log-outcomes"


class Linear(RatioModel):
    """`Linear("sbp ~ age", data)`; `simulated` maps terms to the values that the simulation used."""

    family = "linear"
    ratio_name = "Ratio of geometric means"
    profiled, takes_weights = False, True

    @property
    def lesson(self) -> str:  # type: ignore[override]
        if self.asked.outcome.startswith("np.log("):
            return LOGS
        if any(":" in term for term in self.terms):
            return "ch3/interactions"
        return "ch3/multiple" if len(self.terms) > 2 else "ch3/simple-linear"

    def _fit(self, x: Array, offset: Any) -> Fit:
        return fitting.least_squares(x, self.y - offset)

    def other_errors(self) -> dict[str, Callable[[], Fit]]:
        return {
            f"robust {kind} errors with {name}": partial(self.robust_fit, kind, df)
            for kind in ROBUST_KINDS
            for name, df in (("t", self.fit.df), ("z", np.inf))
        }

    def robust_fit(self, kind: str, df: float | None = None) -> Fit:
        if kind not in self._robust:
            y, weights = self.y - self.design.offset, self.weights
            if weights is not None:  # Each row's score is its weight times its residual.
                y = self.fit.fitted + weights * self.residuals
            self._robust[kind] = fitting.sandwich(
                self.fit, self.x, y, kind, 1 if weights is None else weights
            )
        return replace(self._robust[kind], df=df or self.fit.df)

    @cached_property
    def _robust(self) -> dict[str, Fit]:
        return {}

    @cached_property
    def residuals(self) -> Array:
        return self.y - self.design.offset - self.fit.fitted

    @cached_property
    def variance(self) -> float:
        """The residual mean square."""
        return float(self._sum_of_squares(self.residuals) / self.fit.df)

    @cached_property
    def r2(self) -> float:
        """Without an intercept, variation is measured from zero, as in statsmodels and R."""
        total = self.y - np.average(self.y, weights=self.weights) * self._has_constant
        return float(1 - self._sum_of_squares(self.residuals) / self._sum_of_squares(total))

    @property
    def adjusted_r2(self) -> float:
        return self._adjusted(self.r2)

    def interval(self, term: str, per: float = 1) -> Question:
        question = super().interval(term, per)
        if len(self.terms) != 2:
            return question
        table = self.fit.b + np.outer([-1, 1], self.fit.multiplier() * self.fit.se)
        return question.expecting(*(mistake("column for row", ends * per) for ends in table))

    def group_slope(self, term: str, interaction: str) -> Question:
        """The slope of `term` in the group that is not the reference."""
        question = number(
            f"Slope of {term} in the other group",
            lambda reference, extra: reference + extra,
            lesson=self.lesson,
            printed=COEFFICIENT_DECIMALS,
            reference=step(self.b[term], COEFFICIENT_DECIMALS, called="the slope in the reference group"),
            extra=step(self.b[interaction], COEFFICIENT_DECIMALS, called="the interaction"),
        ).expecting(
            mistake("interaction term for slope", lambda extra: extra),
            mistake("reference group's slope", lambda reference: reference),
        )
        if term not in self.simulated:
            return question
        return question.expecting(self._simulated(self.simulated[term] + self.simulated.get(interaction, 0)))

    def r_squared(self) -> Question:
        question = number("R²", self.r2, lesson="ch2/fit-and-inference", printed=OTHER_DECIMALS)
        if len(self.terms) == 2:
            question = question.also("from the correlation", lambda r: r**2, r=self.r2**0.5)
        return question.expecting(
            mistake("adjusted R² for R²", self.adjusted_r2),
            mistake("r for R²", self.r2**0.5),
            mistake("percent for proportion", 100 * self.r2),
        )

    def adj_r_squared(self) -> Question:
        r2 = step(self.r2, OTHER_DECIMALS)
        question = number(
            "Adjusted R²", lambda r2: self._adjusted(r2), lesson="ch3/model-fit", printed=3, r2=r2
        )
        return question.expecting(
            mistake("R² for adjusted R²", self.r2), mistake("percent for proportion", 100 * self.adjusted_r2)
        )

    def aic(self) -> Question:
        question = super().aic()
        return question.also("R's convention, which counts σ", question.value + 2)

    def f_statistic(self, smaller: "Linear") -> Question:
        """The F statistic that compares this model with a smaller one nested in it."""

        def f(larger: Linear, smaller: Linear) -> Any:
            gained = smaller.variance * smaller.fit.df - larger.variance * larger.fit.df
            return np.float64(gained) / (smaller.fit.df - larger.fit.df) / larger.variance

        extra = smaller.fit.df - self.fit.df
        overall = (
            "This tests whether the predictors matter at all. Compare the two models that the task names."
        )
        swapped = "The two models have changed places. Test the larger model against the smaller one."
        return (
            number("F statistic", lambda: f(self, smaller), lesson="ch3/model-fit")
            .mistake(
                "overall F", lambda: self.r2 / (1 - self.r2) * self.fit.df / (len(self.terms) - 1), overall
            )
            .mistake("models swapped", lambda: f(smaller, self), swapped)
            .rarely(
                "p-value for statistic",
                lambda: special.fdtrc(extra, self.fit.df, f(self, smaller)),
                "This is the p-value. Give the statistic.",
            )
            .rarely(
                "likelihood ratio for F",
                lambda: 2 * (self.fit.log_likelihood - smaller.fit.log_likelihood),
                "This is the likelihood-ratio statistic. Give the F statistic.",
            )
        )

    def vif(self, term: str) -> Question:
        """The variance inflation factor."""
        return variance_inflation(self, term, self._column(term) or 0, self.r2)

    def prediction(self, **patient: Any) -> Question:
        """The predicted mean for a patient."""
        row = self._row(patient)
        return number("Predicted mean", lambda b: row @ b, lesson=PREDICTION, b=self._coefficients).also(
            "from the figures that summary() prints", row @ self.fit.b.round(COEFFICIENT_DECIMALS)
        )

    def difference(self, first: dict[str, Any], second: dict[str, Any]) -> Question:
        """The predicted mean for the first patient minus that for the second."""
        rows = self._row(first), self._row(second)
        means: dict[str, Any] = {
            name: step(row @ self.fit.b, 2) for name, row in zip(("one", "other"), rows, strict=True)
        }
        alone = "This is one of the two means. Subtract the other."
        return (
            number(
                "Difference in means",
                lambda b: (rows[0] - rows[1]) @ b,
                lesson=self.lesson,
                b=self._coefficients,
                **means,
            )
            .also("from the two means", lambda one, other: one - other)
            .expecting(mistake("sign reversed", lambda one, other: other - one))
            .mistake("mean for difference", lambda one: one, alone)
        )

    def geometric_mean(self, **patient: Any) -> Question:
        """For a patient, from a model of the natural logarithm of the outcome."""
        predicted = self.prediction(**patient)
        if self.changed and "log" not in self.formula.outcome:
            return predicted.also("transformed back all the same", np.exp(predicted.value))
        arithmetic = (
            "This estimates the arithmetic mean. For the geometric mean, exponentiate the prediction."
        )
        unfinished = "This is the predicted logarithm. Exponentiate it."
        return (
            number("Geometric mean", lambda log: np.exp(log), lesson=LOGS, log=predicted)
            .mistake("left on the log scale", lambda log: log, unfinished, same_as=NOT_EXPONENTIATED)
            .mistake(
                "arithmetic for geometric mean", lambda log: np.exp(log + self.residuals).mean(), arithmetic
            )
            .mistake("arithmetic for geometric mean", lambda log: np.exp(log + self.variance / 2), arithmetic)
        )

    def mean_interval(self, **patient: Any) -> Question:
        """The 95% confidence interval for the mean outcome of all such patients."""
        row = self._row(patient)
        question = self._interval_at(
            row, "95% interval for the mean", "prediction interval for mean interval", 0
        )
        return question.also_by_each(
            self.other_errors(),
            lambda fit: around(row @ fit.b, fit.multiplier() * np.sqrt(row @ fit.covariance @ row)),
        )

    def prediction_interval(self, **patient: Any) -> Question:
        """The 95% prediction interval for one new patient."""
        row = self._row(patient)
        return self._interval_at(row, "95% prediction interval", "mean interval for prediction interval", 1)

    def _interval_at(self, row: Array, label: str, confusion: str, scatter: int) -> Question:
        """Its formulas may use `centre`, `t`, `s`, and `line`, which is the line's variance divided by s²."""
        line = row @ self.fit.covariance @ row / self.variance
        inputs: dict[str, Any] = {
            "centre": step(lambda b: row @ b, b=self._coefficients),
            "t": step(self.fit.multiplier()),
            "s": step(self.variance**0.5),
            "line": step(line),
        }
        inputs["se"] = step(lambda s, line: s * np.sqrt(scatter + line), **inputs)
        question = interval(
            label, lambda centre, t, se: around(centre, t * se), lesson=PREDICTION, method=ORDINARY, **inputs
        )
        centre, reach = (
            inputs["centre"].value,
            self.fit.multiplier() * self.variance**0.5 * np.sqrt([line, 1 + line]),
        )
        columns = "These are not the two ends of one interval. Check which columns you took."
        for pair in (reach * [-1, 1], reach * [1, -1], reach, -reach):
            question = question.rarely("ends of two intervals", centre + pair, columns)
        return self._widths(question, lambda t: lambda centre, se: around(centre, t * se)).expecting(
            mistake(confusion, lambda centre, t, s, line: around(centre, t * s * np.sqrt(1 - scatter + line)))
        )

    @property
    def _coefficients(self) -> Step:
        return step(self.fit.b, COEFFICIENT_DECIMALS)

    @cached_property
    def _has_constant(self) -> bool:
        """The indicators of all of a predictor's levels also add up to a constant."""
        if "Intercept" in self.terms:
            return True
        return bool(np.allclose(self.x @ np.linalg.lstsq(self.x, np.ones(len(self.y)), rcond=None)[0], 1))

    def _sum_of_squares(self, values: Array) -> Any:
        return values @ (values if self.weights is None else self.weights * values)

    def _adjusted(self, r2: float) -> float:
        return 1 - (1 - r2) * (len(self.y) - self._has_constant) / self.fit.df

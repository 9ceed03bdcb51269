"""Questions on models of counts and rates."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from autograder.exercise.estimation import counts
from autograder.exercise.mistakes import mistake
from autograder.exercise.models import fitting
from autograder.exercise.models.change import OtherFamily
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS
from autograder.exercise.models.design import columns_in
from autograder.exercise.models.fitting import Array, Fit
from autograder.exercise.models.ratios import RatioModel
from autograder.exercise.question import Question, number
from autograder.exercise.steps import step

RATES, OVERDISPERSION = "ch10/rates", "ch10/overdispersion"


def _poisson(model: Any, x: Array, offset: Any) -> Fit:
    return counts.poisson(x, model.y, offset).as_ratio_fit(x, offset)


def _negative_binomial(model: Any, x: Array, offset: Any) -> Fit:
    return counts.negative_binomial(x, model.y, offset)[0].as_ratio_fit(x, offset)


def _alpha_of_one(model: Any, x: Array, offset: Any) -> Fit:
    return counts.negative_binomial_at(x, model.y, offset, 1).as_ratio_fit(x, offset)


_LINEAR = OtherFamily(
    "linear for counts",
    "This comes from a linear model. Use the model for counts that the task names.",
    lambda model, x, _: fitting.least_squares(x, model.y),
    "identity",
)


class CountModel(RatioModel):
    """The time at risk goes in the formula, as in `"deaths ~ smoker + offset(np.log(years))"`."""

    link, ratio_name = "log", "Rate ratio"

    def __init__(self, formula: str, data: pd.DataFrame, simulated: dict[str, float] | None = None) -> None:
        super().__init__(formula, data, simulated)
        if np.any(self.y < 0) or np.any(self.y % 1):
            raise ValueError("the outcome of a model for counts must be whole numbers, from 0 up")
        for offset in (term[0] for term in self.asked.predictors if term[0].startswith("offset(")):
            message = (
                "Your model has no offset, so it compares counts and not rates. Give it the time at risk."
            )
            self.mistake("no offset", f"- {offset}", message, RATES)
            if "log(" in offset:
                time = columns_in(offset, data)[0]
                message = "Your offset is the time itself. It must be the logarithm of the time."
                self.mistake("offset not logged", f"- {offset} + offset({time})", message, RATES)
                message = "Your model has the time as a predictor. Give its logarithm as an offset."
                for predictor in (time, f"np.log({time})"):
                    self.mistake("time as a predictor", f"- {offset} + {predictor}", message, RATES)

    def rate_ratio(self, term: str, per: float = 1, *, adjusted: RatioModel | None = None) -> Question:
        return self.ratio(term, per, adjusted=adjusted)

    def rate_ratio_interval(self, term: str, per: float = 1) -> Question:
        return self.ratio_interval(term, per)

    def rate(self, per: float = 1, **patient: Any) -> Question:
        """The events expected for a patient in `per` units of time."""
        row = self._row(patient)
        log_rate = step(lambda b: row @ b, b=step(self.fit.b, COEFFICIENT_DECIMALS))
        question = number(
            "Predicted rate", lambda log_rate: per * self.mean(log_rate), lesson=RATES, log_rate=log_rate
        ).mistake(
            "log rate for rate", lambda log_rate: log_rate, "This is the logarithm of the rate. Undo it."
        )
        if per == 1:
            return question
        message = "This is the rate for one unit of time. Multiply it by the time that the task gives."
        return question.mistake("wrong unit of time", lambda log_rate: self.mean(log_rate), message)


class Poisson(CountModel):
    family, lesson = "poisson", RATES
    takes_weights = True
    other_families: ClassVar = {
        "linear": _LINEAR,
        "negative binomial": OtherFamily(
            "negative binomial for Poisson",
            "This comes from a negative binomial model. This task asks for the Poisson model.",
            _negative_binomial,
            "log",
        ),
    }

    def _fit(self, x: Array, offset: Any) -> Fit:
        return _poisson(self, x, offset)

    def other_errors(self) -> dict[str, Callable[[], Fit]]:
        def scaled(df: float) -> Fit:
            return replace(self.fit, covariance=self.fit.covariance * self._pearson / self._spare, df=df)

        robust = partial(fitting.sandwich, self.fit, self.x, self.y, weights=self.fit.fitted)
        return {
            **{f"robust {kind} errors": partial(robust, kind) for kind in ("HC0", "HC1", "HC3")},
            "quasi-Poisson errors": partial(scaled, np.inf),
            "quasi-Poisson errors, with t": partial(scaled, self._spare),
        }

    def dispersion(self) -> Question:
        """Pearson's chi-squared over its degrees of freedom. The deviance in its place passes too."""
        mean, y = self.fit.fitted, self.y
        deviance = 2 * np.sum(y * np.log(np.maximum(y, 1) / mean) - (y - mean))
        question = number(
            "Dispersion",
            lambda pearson: pearson / self._spare,
            lesson=OVERDISPERSION,
            method="Pearson's statistic",
            pearson=step(self._pearson, called="Pearson's statistic"),
        )
        return (
            question.also("the deviance", lambda deviance: deviance / self._spare, deviance=step(deviance))
            .expecting(mistake("wrong degrees of freedom", self._pearson / len(y)))
            .mistake(
                "assumed dispersion",
                1,
                "This is the value that a Poisson model assumes. Estimate it from the residuals.",
            )
            .mistake("statistic for dispersion", self._pearson, "Divide this by its degrees of freedom.")
            .mistake(
                "crude dispersion",
                y.var(ddof=1) / y.mean(),
                "This compares the variance of the counts with their mean. Use the residuals of the model.",
            )
        )

    @property
    def _pearson(self) -> float:
        squares = (self.y - self.fit.fitted) ** 2 / self.fit.fitted
        return float(np.sum(squares) if self.weights is None else self.weights @ squares)

    @property
    def _spare(self) -> int:
        return len(self.y) - len(self.terms)


class NegativeBinomial(CountModel):
    family, lesson = "negative binomial", OVERDISPERSION
    other_families: ClassVar = {
        "linear": _LINEAR,
        "poisson": OtherFamily(
            "Poisson for negative binomial",
            "This comes from a Poisson model. This task asks for the negative binomial model.",
            _poisson,
            "log",
        ),
        "alpha of one": OtherFamily(
            "alpha not estimated",
            "This model takes alpha to be 1, as a GLM does unless told. Use a function that estimates alpha.",
            _alpha_of_one,
            "log",
        ),
    }

    def _fit(self, x: Array, offset: Any) -> Fit:
        return _negative_binomial(self, x, offset)

    def other_errors(self) -> dict[str, Callable[[], Fit]]:
        return {
            "ordinary standard errors, as R's glm.nb gives them": lambda: self._given_alpha(
                self.x, self.design.offset
            )
        }

    def alpha(self) -> Question:
        """The variance of a count is its mean + alpha × mean²."""
        return (
            number(
                "Dispersion parameter alpha",
                lambda alpha: alpha,
                lesson=OVERDISPERSION,
                printed=COEFFICIENT_DECIMALS,
                alpha=step(self._alpha, called="alpha"),
            )
            .also("from R's theta", lambda theta: 1 / theta, theta=step(1 / max(self._alpha, 1e-9)))
            .mistake(
                "theta for alpha",
                lambda alpha: 1 / alpha,
                "This is theta, as R prints it. Alpha is 1 divided by theta.",
            )
        )

    def aic(self) -> Question:
        question = super().aic()
        return number(question.label, question.value + 2, lesson=question.lesson)  # Alpha is a parameter too.

    def _held_fit(self, x: Array, offset: Array) -> Fit:
        """R's confint holds alpha still."""
        return self._given_alpha(x, offset + self.design.offset)

    @cached_property
    def _alpha(self) -> float:
        if self.other_family:
            return 1.0 if self.other_family.fit is _alpha_of_one else np.nan
        return counts.negative_binomial(self.x, self.y, self.design.offset)[1]

    def _given_alpha(self, x: Array, offset: Any) -> Fit:
        if self.other_family or not self._alpha:
            return (self.other_family.fit if self.other_family else _poisson)(self, x, offset)
        return counts.negative_binomial_at(x, self.y, offset, self._alpha).as_ratio_fit(x, offset)

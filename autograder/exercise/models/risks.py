"""Questions on the risk ratio of an exposure coded 0 and 1. `standardisation.py` has the risks and their difference."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from autograder.exercise.mistakes import mistake
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS, OTHER_DECIMALS
from autograder.exercise.models.fitting import (
    ROBUST_KINDS,
    Array,
    Fit,
    around,
    least_squares,
    log_link,
    sandwich,
)
from autograder.exercise.models.ratios import RATIO_DECIMALS
from autograder.exercise.models.standardisation import (
    WRONG_ROW,
    Standardised,
    risk_difference,
    risk_ratio,
    risk_steps,
)
from autograder.exercise.question import Question, interval, number
from autograder.exercise.steps import step

RATIOS = "ch5/risk-ratios"


class Risks(Standardised):
    """`Risks(Logistic(...), "treated")`."""

    def crude_ratio(self) -> Question:
        odds, events = self.crude / (1 - self.crude), np.bincount(self.exposed.astype(int), self.model.y)
        counts = "This compares the numbers of events. Divide each by the size of its group first."
        return (
            number(
                "Crude risk ratio",
                risk_ratio,
                lesson=RATIOS,
                printed=RATIO_DECIMALS,
                **risk_steps(self.crude),
            )
            .mistake("counts for risks", events[1] / events[0], counts)
            .mistake("difference for ratio", risk_difference, "This subtracts the two risks. Divide them.")
            .expecting(
                mistake("odds ratio for risk ratio", odds[1] / odds[0]),
                mistake("inverted risk ratio", lambda exposed, unexposed: unexposed / exposed),
                mistake("adjusted for unadjusted", lambda: np.exp(self._poisson.b[self.column])),
            )
        )

    def ratio(self) -> Question:
        """The adjusted risk ratio, by Poisson or log-binomial regression or by standardisation."""
        b = step(self._poisson.b[self.column], COEFFICIENT_DECIMALS)
        label, method = "Adjusted risk ratio", "Poisson model"
        question = number(
            label, lambda b: np.exp(b), lesson=RATIOS, printed=RATIO_DECIMALS, method=method, b=b
        )
        for term in self._other_terms:
            question = question.rarely("wrong row", np.exp(self.model.pick(self._poisson.b, term)), WRONG_ROW)
        return (
            question.also("standardisation", self.standardised[1] / self.standardised[0])
            .also_slowly("log-binomial model", lambda: np.exp(self._log_binomial.b[self.column]))
            .expecting(
                mistake("odds ratio for risk ratio", np.exp(self.model.b[self.exposure])),
                mistake("coefficient for ratio", lambda b: b, COEFFICIENT_DECIMALS),
                mistake("inverted risk ratio", lambda b: np.exp(-b)),
                mistake("linear for Poisson", lambda: np.exp(self._linear.b[self.column])),
            )
        )

    def ratio_interval(self) -> Question:
        fit = self._robust_poisson("HC0")
        b, se = step(fit.b[self.column], COEFFICIENT_DECIMALS), step(fit.se[self.column], OTHER_DECIMALS)
        ends = step(lambda b, z, se: around(b, z * se), OTHER_DECIMALS, b=b, z=fit.multiplier(), se=se)
        label, method = "95% interval of the adjusted risk ratio", "Poisson model with HC0 errors"
        question = interval(
            label,
            lambda limits: np.exp(limits),
            lesson=RATIOS,
            printed=RATIO_DECIMALS,
            method=method,
            limits=ends,
        ).also(method, lambda ratio, se: ratio * np.exp(around(0, 1.96 * se)), ratio=np.exp(b.value), se=se)
        fits: dict[str, Any] = {
            f"Poisson model with {kind} errors": partial(self._robust_poisson, kind)
            for kind in ROBUST_KINDS[:-1]
        }
        for term in self._other_terms:
            question = question.rarely("wrong row", np.exp(self.model.ends(fit, term)), WRONG_ROW)
        fits["log-binomial model"] = lambda: self._log_binomial
        return question.also_by_each(fits, self._ratio_ends).expecting(
            mistake("ordinary for robust", lambda: self._ratio_ends(self._poisson)),
            mistake("odds ratio for risk ratio", lambda: self._ratio_ends(self.model.fit)),
            mistake("interval on the log scale", lambda limits: limits, OTHER_DECIMALS),
            mistake("inverted risk ratio", lambda limits: np.exp(-limits)),
            mistake("linear for Poisson", lambda: self._ratio_ends(self._linear)),
            mistake("90% interval", lambda: self._ratio_ends(fit, 0.9)),
        )

    @cached_property
    def _poisson(self) -> Fit:
        return log_link(self.model.x, self.model.y, binomial=False)

    @cached_property
    def _linear(self) -> Fit:
        """A GLM that is given robust errors and no family."""
        x, y = self.model.x, self.model.y
        return replace(sandwich(least_squares(x, y), x, y, "HC0"), df=np.inf)

    @cached_property
    def _log_binomial(self) -> Fit:
        return log_link(self.model.x, self.model.y, binomial=True)

    def _ratio_ends(self, fit: Fit, level: float = 0.95) -> Array:
        return np.exp(self.model.ends(fit, self.exposure, level))

    def _robust_poisson(self, kind: str) -> Fit:
        return sandwich(self._poisson, self.model.x, self.model.y, kind, self._poisson.fitted)

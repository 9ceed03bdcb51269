"""Questions on a logistic model."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
from scipy import special

from autograder.exercise.mistakes import CATALOGUE, mistake
from autograder.exercise.models import fitting
from autograder.exercise.models.change import OtherFamily
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS
from autograder.exercise.models.conditional import Conditional
from autograder.exercise.models.fitting import Array, Fit
from autograder.exercise.models.model import Model
from autograder.exercise.models.ratios import OddsRatioModel
from autograder.exercise.question import Question, number
from autograder.exercise.steps import step

# scikit-learn stops short of the penalised optimum, and R's fisher.test short of its limits.
LOOSE_TOLERANCE = 3e-3


def _penalised(model: Model, x: Array, offset: Any) -> Fit:
    return fitting.logistic(x, model.y, offset, penalty=(np.ptp(x, axis=0) > 0).astype(float))


class Logistic(OddsRatioModel):
    """`Logistic("chd ~ age + smoker", data)`, with the outcome coded 0 and 1."""

    family, link, lesson = "logistic", "logit", "ch3/logistic"
    takes_weights = True
    other_families: ClassVar = {
        "linear": OtherFamily(
            "linear for logistic",
            "This comes from a linear model. Use logistic regression, or give a GLM the binomial family.",
            lambda model, x, offset: fitting.least_squares(x, model.y - offset),
            "identity",
        ),
        "poisson": OtherFamily(
            "Poisson for logistic",
            "This comes from a Poisson model. Use the logistic one.",
            lambda model, x, _: fitting.log_link(x, model.y, binomial=False),
            "log",
        ),
        "probit": OtherFamily(
            "probit for logistic",
            "This comes from a probit model, whose coefficients are not log odds ratios. Use logistic regression.",
            lambda model, x, _: fitting.probit(x, model.y),
            "probit",
        ),
        "penalised": OtherFamily(
            "penalised fit", CATALOGUE["penalised fit"][0], _penalised, "logit", LOOSE_TOLERANCE
        ),
    }

    def _fit(self, x: Array, offset: Any) -> Fit:
        if not np.all((self.y == 0) | (self.y == 1)):
            raise ValueError("the outcome of a logistic model must be coded 0 and 1")
        return fitting.logistic(x, self.y, offset)

    def other_errors(self) -> dict[str, Callable[[], Fit]]:
        return {
            f"robust {kind} errors": partial(robust_logistic, self, kind) for kind in ("HC0", "HC1", "HC3")
        }

    def _other_tests(self, columns: list[int]) -> dict[str, Callable[[], float]]:
        def score_test() -> float:
            risk = self._without(columns).fitted
            score, information = self.x.T @ (self.y - risk), (self.x.T * (risk * (1 - risk))) @ self.x
            return float(special.chdtrc(len(columns), score @ np.linalg.solve(information, score)))

        return {"score test": score_test}

    def odds_ratio(self, term: str, per: float = 1, *, adjusted: Model | None = None) -> Question:
        question = self.ratio(term, per, adjusted=adjusted)
        if per != 1 or (table := self.two_by_two(term)) is None:
            return question
        risks = table[:, 0] / table.sum(axis=1)
        return question.also_slowly("conditional maximum likelihood", Conditional(table).estimate).mistake(
            "risk ratio for odds ratio",
            risks[0] / risks[1],
            "This compares risks, and the question asks about odds.",
        )

    def odds_ratio_interval(self, term: str, per: float = 1) -> Question:
        question = self.ratio_interval(term, per)
        if per != 1 or (table := self.two_by_two(term)) is None:
            return question
        return question.also_slowly("exact conditional interval", Conditional(table).limits, LOOSE_TOLERANCE)

    def risk(self, **patient: Any) -> Question:
        """The predicted probability of the event for a patient."""
        row = self._row(patient)
        log_odds = step(lambda b: row @ b, b=step(self.fit.b, COEFFICIENT_DECIMALS))
        odds = step(lambda log_odds: np.exp(log_odds), log_odds=log_odds)
        question = number(
            "Predicted risk", lambda log_odds: self.mean(log_odds), lesson=self.lesson, log_odds=log_odds
        )
        if self.link == "logit":
            question = question.also("from the odds", lambda odds: odds / (1 + odds), odds=odds)

        def with_value(name: str, value: float) -> float:
            return float(self.mean(self._row(patient | {name: value}) @ self.fit.b))

        question = question.expecting(
            mistake("odds for probability", lambda log_odds: np.exp(log_odds)),
            mistake("log-odds for probability", lambda log_odds: log_odds),
            mistake("percent for proportion", lambda log_odds: 100 * self.mean(log_odds)),
            mistake("probability of no event", lambda log_odds: 1 - self.mean(log_odds)),
            *(
                mistake("another patient", partial(with_value, name, 0))
                for name, value in patient.items()
                if value == 1 and name in self.terms
            ),
        )
        question = question.rarely(
            "brackets missing",
            lambda log_odds: 1 + np.exp(-log_odds),
            "This is 1 + exp(−log-odds). The risk is 1 divided by all of that.",
        )
        for name, value in patient.items():
            for other in (0, 1, value - 1, value + 1, 1 - value) if not isinstance(value, str) else ():
                question = question.rarely(
                    "another patient", partial(with_value, name, other), CATALOGUE["another patient"][0]
                )
        if set(self.simulated) != set(self.terms):
            return question
        return question.expecting(
            self._simulated(self.mean(row @ [self.simulated[term] for term in self.terms]))
        )

    def events_per_parameter(self) -> Question:
        """The intercept is not counted."""
        events, count = self.y.sum(), len(self.terms) - 1
        return (
            number("Events per parameter", events / count, lesson="ch8/building")
            .mistake(
                "patients for events", len(self.y) / count, "This counts all patients. Count only the events."
            )
            .mistake(
                "non-events", (len(self.y) - events) / count, "This counts the patients without the event."
            )
            .mistake("intercept counted", events / (count + 1), "Leave the intercept out of the parameters.")
        )

    def two_by_two(self, term: str) -> Array | None:
        """[[a, b], [c, d]], where the model has nothing but this term, coded 0 and 1."""
        if self.terms != ["Intercept", term] or not np.all((self.x[:, 1] == 0) | (self.x[:, 1] == 1)):
            return None
        return (
            np.bincount((2 * self.x[:, 1] + self.y).astype(int), minlength=4)[::-1]
            .reshape(2, 2)
            .astype(float)
        )


def robust_logistic(model: Logistic, kind: str = "HC0") -> Fit:
    """statsmodels gives HC0 whichever kind is asked for."""
    risk = model.fit.fitted
    return fitting.sandwich(model.fit, model.x, model.y, kind, risk * (1 - risk))

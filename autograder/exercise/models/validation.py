"""Questions on how well a logistic model predicts for new patients."""

from typing import Any

import numpy as np
import pandas as pd

from autograder.exercise.mistakes import mistake
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS
from autograder.exercise.models.fitting import Array, least_squares, logistic
from autograder.exercise.models.logistic import Logistic
from autograder.exercise.question import Question, number
from autograder.exercise.steps import step

LESSON = "ch8/performance"
OWN_DATA = "development data"
USE_NEW = "This is for the patients that the model was fitted to. Predict for the new patients, and use their outcomes."
LOG_ODDS = "This uses the predicted log-odds. Turn them into risks first."
GUARANTEED = "A value of 1 is guaranteed in the data that a model was fitted to."
REFITTED = "This comes from fitting the model again in the new patients. Keep the first fit, and only predict for them."


class Validation:
    """`Validation(Logistic(...), new_patients)`. `risk` holds the predictions, and `outcome` what happened."""

    def __init__(self, model: Logistic, new_patients: pd.DataFrame) -> None:
        self.model = model
        self.x = model.design.at(**{name: new_patients[name].to_numpy() for name in model.design.variables})
        self.outcome = new_patients[model.formula.outcome].to_numpy(dtype=float)
        self.log_odds = self._linear(self.x)
        self.risk = model.mean(self.log_odds)

    def apparent_c(self) -> Question:
        """The c-statistic in the model's own data."""
        new = "This is for the new patients. Apparent means in the model's own data."
        question = self._c_question("Apparent c-statistic", self.model.y, self._linear(self.model.x))
        return question.mistake(
            "new patients for own data", lambda: c_statistic(self.outcome, self.log_odds), new
        )

    def c_statistic(self) -> Question:
        return (
            self._c_question("c-statistic in new patients", self.outcome, self.log_odds)
            .mistake(OWN_DATA, lambda: c_statistic(self.model.y, self._linear(self.model.x)), USE_NEW)
            .mistake(
                "refitted",
                lambda: c_statistic(self.outcome, self._refitted().round(12)),
                REFITTED,
                misses_point=True,
            )
        )

    def calibration_slope(self) -> Question:
        def slope(score: Array, fit: Any = logistic) -> Any:
            return fit(np.column_stack([np.ones(len(score)), score]), self.outcome).b[1]

        value = slope(self.log_odds)
        on_risk = "This regresses on the predicted risk. Use its log-odds, the linear predictor."
        straight = "This is a least-squares slope. The outcome is binary, so use logistic regression on the log-odds."
        return (
            number("Calibration slope", value, lesson=LESSON, printed=COEFFICIENT_DECIMALS)
            .mistake(OWN_DATA, 1, GUARANTEED, misses_point=True)
            .rarely(
                "intercept for slope",
                lambda: logistic(np.column_stack([np.ones(len(self.risk)), self.log_odds]), self.outcome).b[
                    0
                ],
                "This is the intercept of the calibration model. Give its slope.",
            )
            .rarely(
                "log risk for log-odds",
                lambda: slope(np.log(self.risk)),
                "This regresses on the logarithm of the risk. Use the logarithm of the odds.",
            )
            .rarely(
                "odds for log-odds",
                lambda: slope(np.exp(self.log_odds)),
                "This regresses on the odds. Use their logarithm.",
            )
            .mistake("risk for linear predictor", lambda: slope(self.risk), on_risk)
            .mistake("least-squares slope", lambda: slope(self.log_odds, least_squares), straight)
            .mistake("least-squares slope", lambda: slope(self.risk, least_squares), straight)
            .mistake(
                "exponentiated",
                np.exp(value),
                "The calibration slope is the coefficient itself. Do not exponentiate it.",
            )
        )

    def observed_over_expected(self) -> Question:
        totals: dict[str, Any] = {
            "observed": step(self.outcome.sum(), called="the observed number"),
            "expected": step(self.risk.sum(), 0, called="the expected number"),
        }
        upside_down = "This is expected over observed. Turn it the other way up."
        return (
            number(
                "Observed over expected",
                lambda observed, expected: observed / expected,
                lesson=LESSON,
                printed=2,
                **totals,
            )
            .also(
                "from the mean risks",
                lambda one, other: one / other,
                one=self.outcome.mean(),
                other=self.risk.mean(),
            )
            .rarely("log-odds for risk", lambda observed: observed / self.log_odds.sum(), LOG_ODDS)
            .rarely(
                "total over mean",
                lambda observed: observed / self.risk.mean(),
                "Divide a total by a total, or a mean by a mean.",
            )
            .rarely(
                "classes for risks",
                lambda observed: observed / np.sum(self.risk > 0.5),
                "The expected number is the sum of the risks, not the count of risks above one half.",
            )
            .rarely(
                "difference for ratio",
                lambda observed, expected: observed - expected,
                "This subtracts the two. Divide them.",
            )
            .mistake("ratio inverted", lambda observed, expected: expected / observed, upside_down)
            .mistake(OWN_DATA, 1, GUARANTEED, misses_point=True)
        )

    def net_benefit(self, threshold: float) -> Question:
        """Per patient, of acting on everyone whose predicted risk is at least `threshold`."""
        odds, chosen = threshold / (1 - threshold), self.risk >= threshold

        def benefit(outcome: Array, acted: Any) -> Any:
            return np.mean(acted * (outcome - (1 - outcome) * odds))

        question = number(
            "Net benefit",
            lambda true, false, odds: true - false * odds,
            lesson=LESSON,
            true=step(np.mean(chosen * self.outcome), 4, called="the share of true positives"),
            false=step(np.mean(chosen * (1 - self.outcome)), 4, called="the share of false positives"),
            odds=step(odds, called="the odds of the threshold"),
        )
        value, weighting = (
            question.value,
            "Weight each false positive by the odds of the threshold, t / (1 − t).",
        )
        everyone = "This acts on everyone. Count only those at or above the threshold."
        selected = "Divide both counts by the number of all patients, not the number selected."
        return (
            question.mistake(
                "counts not divided",
                value * len(chosen),
                "This is a total. Divide by the number of patients.",
            )
            .mistake("false positives unweighted", lambda true, false: true - false, weighting)
            .mistake("threshold for its odds", lambda true, false: true - false * threshold, weighting)
            .mistake("odds inverted", lambda true, false, odds: true - false / odds, weighting)
            .rarely("log-odds for risk", lambda: benefit(self.outcome, self.log_odds >= threshold), LOG_ODDS)
            .rarely(
                "inequality reversed",
                lambda: benefit(self.outcome, ~chosen),
                "This acts on those below the threshold. Act on those at or above it.",
            )
            .rarely(
                "cut at one half",
                lambda: benefit(self.outcome, self.risk >= 0.5),
                "This acts on those with a risk above one half. Use the threshold.",
            )
            .rarely(
                "shares within groups",
                lambda: chosen[self.outcome == 1].mean() - chosen[self.outcome == 0].mean() * odds,
                "This uses the sensitivity and 1 − specificity. Divide both counts by all patients.",
            )
            .mistake("treating everyone", lambda: benefit(self.outcome, 1), everyone)
            .mistake("divided by those selected", lambda: value / chosen.mean(), selected)
            .mistake(OWN_DATA, lambda: benefit(self.model.y, self.model.fit.fitted >= threshold), USE_NEW)
            .mistake("refitted", lambda: benefit(self.outcome, self._refitted() >= threshold), REFITTED)
            .expecting(mistake("percent for proportion", 100 * value))
            .within(absolute=1e-9)  # The gains and losses can cancel exactly.
        )

    def _linear(self, x: Array) -> Array:
        """Summing row by row gives identical patients identical values, so that they tie."""
        return np.sum(x * self.model.fit.b, axis=1)

    def _refitted(self) -> Array:
        return logistic(self.x, self.outcome).fitted

    def _c_question(self, label: str, outcome: Array, linear: Array) -> Question:
        c = c_statistic(outcome, linear)
        classes = "This uses yes-or-no predictions, cut at 0.5. The c-statistic needs the predicted risks themselves."
        return (
            number(label, c, lesson=LESSON)
            .mistake(
                "pairs reversed",
                1 - c,
                "This counts the pairs in the wrong order. Check which outcome is coded 1.",
            )
            .mistake(
                "classes for risks", lambda: c_statistic(outcome, self.model.mean(linear) > 0.5), classes
            )
            .expecting(mistake("percent for proportion", 100 * c))
        )


def c_statistic(outcome: Array, score: Any) -> float:
    cases, others = score[outcome == 1], np.sort(score[outcome == 0])
    beaten = np.searchsorted(others, cases, "left") + np.searchsorted(others, cases, "right")
    return float(beaten.sum() / 2 / len(cases) / len(others))

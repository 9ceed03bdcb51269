"""Questions on the risks that a logistic model gives if everyone, or nobody, has an exposure coded 0 and 1."""

from functools import cached_property, partial
from typing import Any

import numpy as np

from autograder.exercise.mistakes import CATALOGUE, mistake
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS, OTHER_DECIMALS
from autograder.exercise.models.fitting import (
    Array,
    Fit,
    around,
)
from autograder.exercise.models.logistic import Logistic
from autograder.exercise.question import Known, Question, interval, number
from autograder.exercise.steps import step

STANDARDISATION = "ch5/standardisation"
NOT_SET = (
    "This is the mean risk with everyone's own exposure. Set the exposure to one value before you predict."
)
RELATIVE = "This is the relative change in risk. Subtract the two risks, and do not divide."
WRONG_ROW = CATALOGUE["wrong row"][0]
NUDGE = 1e-6


class Standardised:
    """`standardised` and `crude` hold the risks at exposure 0 and 1. Keys use `Risks`, which adds the ratios."""

    def __init__(self, model: Logistic, exposure: str) -> None:
        self.model, self.exposure = model, exposure
        self.exposed = model.design.data[exposure].to_numpy()[model.design.rows]
        if exposure not in model.terms or not np.all((self.exposed == 0) | (self.exposed == 1)):
            raise ValueError(f"{exposure} must be a term of the model, coded 0 and 1")
        self.column = model.terms.index(exposure)
        self.designs = np.stack([model.design.setting(exposure, level) for level in (0, 1)])
        self.each = model.mean(self.designs @ model.fit.b)
        self.standardised = self.each.mean(axis=1)
        self.crude = np.array([model.y[self.exposed == level].mean() for level in (0, 1)])

    def risk(self, level: int) -> Question:
        """The risk if everyone had this level of the exposure."""
        risk = self.standardised[level]
        label = f"Standardised risk {'with' if level else 'without'} the exposure"
        return number(label, risk, lesson=STANDARDISATION, printed=OTHER_DECIMALS).expecting(
            mistake("percent for proportion", 100 * risk),
            Known("exposure not set", self.model.y.mean(), message=NOT_SET),
            mistake("exposure levels swapped", self.standardised[1 - level]),
            *self._wrong_risks(lambda risks: risks[level]),
        )

    def difference(self) -> Question:
        """Exposed minus unexposed."""
        label, risks = "Standardised risk difference", risk_steps(self.standardised)
        return (
            number(label, risk_difference, lesson=STANDARDISATION, printed=OTHER_DECIMALS, **risks)
            .mistake("ratio for difference", risk_ratio, "This is the ratio of the two risks. Subtract them.")
            .rarely("relative for absolute", lambda exposed, unexposed: exposed / unexposed - 1, RELATIVE)
            .rarely("relative for absolute", lambda exposed, unexposed: 1 - exposed / unexposed, RELATIVE)
            .expecting(
                mistake("percent for proportion", lambda exposed, unexposed: 100 * (exposed - unexposed)),
                mistake("exposure levels swapped", lambda exposed, unexposed: unexposed - exposed),
                mistake("slope for difference", lambda: self._slope(self.model.fit.b)),
                *self._wrong_risks(np.diff),
            )
        )

    def difference_interval(self) -> Question:
        """By the delta method, as `get_margeff(dummy=True)` gives it."""
        fit, gradient = self.model.fit, self._difference_gradient

        def se(fit: Fit) -> Any:
            return np.sqrt(gradient @ fit.covariance @ gradient)

        def slope_ends() -> Array:
            nudges = NUDGE * np.diag(fit.se)
            slopes = np.array([self._slope(fit.b + nudge) - self._slope(fit.b - nudge) for nudge in nudges])
            slopes /= 2 * NUDGE * fit.se
            return around(self._slope(fit.b), fit.multiplier() * np.sqrt(slopes @ fit.covariance @ slopes))

        centre = np.diff(self.standardised).item()
        question = interval(
            "95% interval of the risk difference",
            lambda centre, z, se: around(centre, z * se),
            lesson=STANDARDISATION,
            printed=OTHER_DECIMALS,
            centre=step(centre, COEFFICIENT_DECIMALS),
            z=fit.multiplier(),
            se=step(se(fit), OTHER_DECIMALS),
        )
        question = question.also_by_each(
            self.model.other_errors(), lambda fit: around(centre, fit.multiplier() * se(fit))
        )
        sizes = np.bincount(self.exposed.astype(int))
        crude = around(
            np.diff(self.crude).item(), 1.96 * np.sqrt(np.sum(self.crude * (1 - self.crude) / sizes))
        )
        question = question.rarely("crude for standardised", crude, CATALOGUE["crude for standardised"][0])
        for term in self._other_terms:
            question = question.rarely("wrong row", partial(self._difference_ends, term), WRONG_ROW)
        return question.expecting(
            mistake("slope for difference", slope_ends),
            mistake("percent for proportion", lambda centre, z, se: 100 * around(centre, z * se)),
            mistake("exposure levels swapped", lambda centre, z, se: around(-centre, z * se)),
            mistake("90% interval", lambda centre, se: around(centre, fit.multiplier(0.9) * se)),
        )

    def number_needed(self) -> Question:
        """To treat or to harm: exact, rounded up as is the custom, or to the nearest person or tenth."""
        difference = step(risk_difference, OTHER_DECIMALS, **risk_steps(self.standardised))
        needed = 1 / abs(difference.value)
        question = (
            number(
                "Number needed to treat",
                lambda gap: 1 / abs(gap),
                lesson=STANDARDISATION,
                printed=0,
                gap=difference,
            )
            .also("rounded up", lambda gap: np.ceil(1 / abs(gap)))
            .expecting(
                mistake("NNT from a relative reduction", needed * self.standardised[0]),
                mistake("NNT from percentage points", needed / 100, 4),
                *(mistake("negative NNT", -value) for value in (needed, np.ceil(needed), np.floor(needed))),
                *self._wrong_risks(lambda risks: 1 / np.ptp(risks)),
                mistake("crude for standardised", np.ceil(1 / np.ptp(self.crude))),
            )
        )
        question = question.rarely(
            "NNT from a ratio",
            self.standardised[0] / self.standardised[1],
            "This is one over the risk ratio. Use the risk difference.",
        )
        if np.floor(needed) == np.round(needed):
            return question
        rounded_down = "This is rounded down, which overstates the effect. The custom is to round up."
        return question.mistake("NNT rounded down", np.floor(needed), rounded_down)

    @cached_property
    def _difference_gradient(self) -> Array:
        slopes = self._steepness(self.designs @ self.model.fit.b)
        return (slopes[1] @ self.designs[1] - slopes[0] @ self.designs[0]) / len(self.exposed)

    @property
    def _other_terms(self) -> list[str]:
        return [term for term in self.model.terms if term != self.exposure]

    def _difference_ends(self, other: str) -> Any:
        """Raises `ValueError` unless the other term is coded 0 and 1 too."""
        return (
            Standardised(self.model, other).difference_interval().value
            if other in self.model.design.data
            else around(np.nan, 0)
        )

    def _steepness(self, linear: Array) -> Array:
        """How fast each risk rises with the linear predictor."""
        if self.model.link == "logit":
            risk = self.model.mean(linear)
            return risk * (1 - risk)
        return (self.model.mean(linear + NUDGE) - self.model.mean(linear - NUDGE)) / (2 * NUDGE)

    def _slope(self, b: Array) -> float:
        """The average marginal effect, which treats the exposure as continuous."""
        return float(b[self.column] * self._steepness(self.model.x @ b).mean())

    def _wrong_risks(self, read: Any) -> list[Known]:
        own_rows = "This averages over the exposed patients only. Average over all those analysed."
        return [
            mistake("crude for standardised", lambda: read(self.crude)),
            mistake("log-odds for probability", lambda: read(self.designs.mean(axis=1) @ self.model.fit.b)),
            mistake(
                "prediction at the means",
                lambda: read(self.model.mean(self.designs.mean(axis=1) @ self.model.fit.b)),
            ),
            Known(
                "exposed only", lambda: read(self.each[:, self.exposed == 1].mean(axis=1)), message=own_rows
            ),
        ]


def risk_steps(risks: Array) -> dict[str, Any]:
    return {
        "unexposed": step(risks[0], OTHER_DECIMALS, called="the risk without the exposure"),
        "exposed": step(risks[1], OTHER_DECIMALS, called="the risk with the exposure"),
    }


def risk_ratio(exposed: float, unexposed: float) -> float:
    return exposed / unexposed


def risk_difference(exposed: float, unexposed: float) -> float:
    return exposed - unexposed

"""Questions that turn a logistic model's odds into risks, for one exposure coded 0 and 1."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from autograder.exercise.mistakes import CATALOGUE, mistake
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
from autograder.exercise.models.logistic import Logistic
from autograder.exercise.models.ratios import RATIO_DECIMALS
from autograder.exercise.question import Known, Question, interval, number
from autograder.exercise.steps import step

RATIOS = "ch5/risk-ratios"
STANDARDISATION = "ch5/standardisation"
NOT_SET = (
    "This is the mean risk with everyone's own exposure. Set the exposure to one value before you predict."
)
RELATIVE = "This is the relative change in risk. Subtract the two risks, and do not divide."
WRONG_ROW = CATALOGUE["wrong row"][0]
NUDGE = 1e-6


class Risks:
    """`Risks(Logistic(...), "treated")`. `standardised` and `crude` hold the risks at exposure 0 and 1."""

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

    def crude_ratio(self) -> Question:
        odds, events = self.crude / (1 - self.crude), np.bincount(self.exposed.astype(int), self.model.y)
        counts = "This compares the numbers of events. Divide each by the size of its group first."
        return (
            number("Crude risk ratio", _ratio, lesson=RATIOS, printed=RATIO_DECIMALS, **_pair(self.crude))
            .mistake("counts for risks", events[1] / events[0], counts)
            .mistake("difference for ratio", _difference, "This subtracts the two risks. Divide them.")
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
        label, risks = "Standardised risk difference", _pair(self.standardised)
        return (
            number(label, _difference, lesson=STANDARDISATION, printed=OTHER_DECIMALS, **risks)
            .mistake("ratio for difference", _ratio, "This is the ratio of the two risks. Subtract them.")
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
        difference = step(_difference, OTHER_DECIMALS, **_pair(self.standardised))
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
            Risks(self.model, other).difference_interval().value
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

    def _ratio_ends(self, fit: Fit, level: float = 0.95) -> Array:
        return np.exp(self.model.ends(fit, self.exposure, level))

    def _robust_poisson(self, kind: str) -> Fit:
        return sandwich(self._poisson, self.model.x, self.model.y, kind, self._poisson.fitted)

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


def _pair(risks: Array) -> dict[str, Any]:
    return {
        "unexposed": step(risks[0], OTHER_DECIMALS, called="the risk without the exposure"),
        "exposed": step(risks[1], OTHER_DECIMALS, called="the risk with the exposure"),
    }


def _ratio(exposed: float, unexposed: float) -> float:
    return exposed / unexposed


def _difference(exposed: float, unexposed: float) -> float:
    return exposed - unexposed

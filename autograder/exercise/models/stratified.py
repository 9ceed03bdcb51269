"""Questions on odds ratios within strata or matched sets, which the formula names with `strata()`."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from scipy import special

from autograder.exercise.estimation import strata
from autograder.exercise.mistakes import mistake
from autograder.exercise.models import fitting
from autograder.exercise.models.change import OtherFamily
from autograder.exercise.models.comparisons import OTHER_DECIMALS
from autograder.exercise.models.fitting import Array, Fit
from autograder.exercise.models.model import Model
from autograder.exercise.models.ratios import OddsRatioModel
from autograder.exercise.question import Question, number


def _strata_of(model: Any) -> Array:
    if model.design.strata is None or not np.isin(model.y, (0, 1)).all():
        raise ValueError("write the model as case ~ ... + strata(column), with cases coded 1 and controls 0")
    return model.design.strata


def _conditional(model: Any, x: Array, _: Any) -> Fit:
    return strata.conditional_logistic(x, model.y, _strata_of(model)).as_ratio_fit(x)


def _unstratified(model: Any, x: Array, _: Any) -> Fit:
    return fitting.apart_from_intercept(fitting.logistic, x, model.y)


class ConditionalLogistic(OddsRatioModel):
    """`ConditionalLogistic("case ~ smoker + bmi + strata(matched_set)", data)`."""

    family, link, lesson = "conditional logistic", "logit", "ch11/matching"
    has_intercept = profiled = False
    other_families: ClassVar = {
        "logistic": OtherFamily(
            "matching ignored",
            "This comes from ordinary logistic regression, which ignores the matched sets. Use the conditional model.",
            _unstratified,
            "logit",
        )
    }

    def _fit(self, x: Array, offset: Any) -> Fit:
        return _conditional(self, x, offset)


class MantelHaenszel(OddsRatioModel):
    """`MantelHaenszel("case ~ exposed + strata(age_band)", data)`, with the exposure coded 0 and 1."""

    family, link, lesson = "mantel-haenszel", "logit", "ch11/mantel-haenszel"
    has_intercept = profiled = False
    other_families: ClassVar = {
        "logistic": OtherFamily(
            "strata ignored",
            "This is the crude odds ratio, from one table of everyone. Make a table for each stratum, and pool them.",
            _unstratified,
            "logit",
        )
    }

    def _fit(self, x: Array, offset: Any) -> Fit:
        b, se = strata.mantel_haenszel(self._tables(x))
        return Fit(np.array([b]), np.array([[se**2]]), np.exp(b * x[:, 0]), np.nan, np.inf)

    def odds_ratio(self, term: str, per: float = 1, *, adjusted: Model | None = None) -> Question:
        def pooled(formula: Callable[..., Any]) -> Callable[[], Any]:
            return lambda: formula(*self._tables(self.x))

        paired = "This multiplies the wrong cells together. Pool a × d over b × c."
        each = (
            "This averages the strata's own ratios. Add up the tops and the bottoms first, and then divide."
        )
        return (
            super()
            .odds_ratio(term, per, adjusted=adjusted)
            .rarely("cells paired wrongly", pooled(lambda a, b, c, d: (a @ c) / (b @ d)), paired)
            .rarely("cells paired wrongly", pooled(lambda a, b, c, d: (a @ b) / (c @ d)), paired)
            .rarely(
                "strata not weighted",
                pooled(lambda a, b, c, d: (a @ d) / (b @ c)),
                "Divide each product by the size of its stratum.",
            )
            .rarely(
                "mean of the ratios", pooled(lambda a, b, c, d: np.mean((a * d / (b * c))[b * c > 0])), each
            )
        )

    def p_value(self, term: str) -> Question:
        """The Mantel–Haenszel test. R corrects it for continuity unless told, and statsmodels does not."""
        plain, corrected = (
            strata.mantel_haenszel_statistic(self._tables(self.x), corrected=c) for c in (False, True)
        )
        label = f"Mantel–Haenszel p-value of {term}"
        return (
            number(
                label,
                special.chdtrc(1, plain),
                lesson=self.lesson,
                printed=OTHER_DECIMALS,
                method="no correction",
            )
            .also("the continuity correction", special.chdtrc(1, corrected), OTHER_DECIMALS)
            .expecting(mistake("statistic for p-value", plain))
        )

    def _tables(self, x: Array) -> Array:
        if x.shape[1] != 1 or not np.isin(x, (0, 1)).all():
            raise ValueError("the Mantel–Haenszel method takes one exposure, with two values")
        return strata.two_by_two(self.y, x[:, 0], _strata_of(self))

"""Questions on a proportional odds model."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from autograder.exercise.estimation.ordinal import cumulative_link
from autograder.exercise.models import fitting
from autograder.exercise.models.change import OtherFamily
from autograder.exercise.models.coding import MOST_LEVELS
from autograder.exercise.models.design import Formula
from autograder.exercise.models.fitting import Array, Fit
from autograder.exercise.models.ratios import OddsRatioModel


def _cumulative(model: Any, x: Array, offset: Any, *, probit: bool = False) -> Fit:
    fit, count = cumulative_link(x, model.y, offset, probit=probit), x.shape[1]
    return Fit(fit.b[:count], fit.covariance[:count, :count], x @ fit.b[:count], fit.log_likelihood, np.inf)


class ProportionalOdds(OddsRatioModel):
    """`ProportionalOdds("stage ~ age + male", data)`. An odds ratio above 1 means higher values of the outcome."""

    family, link, lesson = "ordinal", "logit", "ch10/ordinal"
    has_intercept = False
    other_families: ClassVar = {
        "probit": OtherFamily(
            "probit for logistic",
            "This comes from a probit model, which some functions fit unless told. Ask for the logit link.",
            partial(_cumulative, probit=True),
            "probit",
        ),
        "linear": OtherFamily(
            "linear for ordinal",
            "This comes from a linear model, which takes the grades for amounts. Use the proportional odds model.",
            lambda model, x, _: fitting.apart_from_intercept(fitting.least_squares, x, model.y),
            "identity",
        ),
    }

    def __init__(self, formula: str, data: pd.DataFrame, simulated: dict[str, float] | None = None) -> None:
        super().__init__(formula, data, simulated)
        message = "This joins the grades into two groups. Keep every grade, in the proportional odds model."
        for grade in np.unique(self.y)[1:MOST_LEVELS]:
            split = Formula(f"I(1 * ({self.asked.outcome} >= {grade}))", self.asked.terms)
            self.mistake("outcome split in two", str(split), message)

    def _fit(self, x: Array, offset: Any) -> Fit:
        return _cumulative(self, x, offset)

"""The numbers that software prints for a model, any of which a student may copy in error."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from autograder.exercise.models.changes import in_words, listed
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.fitting import around

MOST_TERMS = 8


class Output(NamedTuple):
    """`words` says what the number, or the pair of numbers, is."""

    words: str
    value: Any
    printed: int | None = None
    is_used_in_sums: bool = True


def outputs_of(model: Fitted, *, alone: bool) -> Iterator[Output]:
    """A model that is `alone` in its exercise needs no description."""
    fit, predictors = model.fit, model.asked.predictors
    terms = listed(predictors) if 0 < len(predictors) <= MOST_TERMS else f"{len(predictors)} terms"
    where = (
        ""
        if alone
        else f" in the {model.family} model with {terms}".replace("cox", "Cox").replace("poi", "Poi")
    )
    is_ratio = model.link in ("log", "logit") or "log(" in model.asked.outcome
    for term, b, se, p in zip(model.terms[:MOST_TERMS], fit.b, fit.se, fit.p, strict=False):
        of = f"{'the intercept' if term == 'Intercept' else in_words(term)}{where}"
        ends = around(b, fit.multiplier() * se)
        yield Output(of if term == "Intercept" else f"the coefficient of {of}", b, 4)
        yield Output(f"the standard error of {of}", se, 3)
        yield Output(f"the test statistic of {of}", b / se, 3, False)
        yield Output(f"the p-value of {of}", p, None, False)
        yield Output(f"the coefficient and the standard error of {of}", np.array([b, se]))
        for scale, values in (("", ends), *[("the ratio of ", np.exp(ends))] * is_ratio):
            yield Output(f"the interval for {scale}{of}", values, 3)
            yield from (Output(f"one end of the interval for {scale}{of}", end, 3, False) for end in values)
        if is_ratio:
            yield Output(f"the ratio for {of}", np.exp(b))
    summary = {"the log-likelihood": fit.log_likelihood, "the AIC": 2 * (len(fit.b) - fit.log_likelihood)}
    if model.family == "linear":
        squares = np.sum((model.y - fit.fitted) ** 2)
        r2 = 1 - squares / np.sum((model.y - model.y.mean()) ** 2)
        summary |= {"R²": r2, "the adjusted R²": 1 - (1 - r2) * (len(model.y) - 1) / fit.df}
        summary |= {
            "the residual standard deviation": np.sqrt(squares / fit.df),
            "the residual sum of squares": squares,
        }
        summary["the overall F statistic"] = r2 / (1 - r2) * fit.df / np.float64(len(fit.b) - 1)
    summary |= {
        "the mean outcome": model.y.mean(),
        "the standard deviation of the outcome": model.y.std(ddof=1),
    }
    yield from (Output(f"{words}{where}", value) for words, value in summary.items())

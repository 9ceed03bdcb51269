"""The questions that compare a model with a smaller one: tests of its terms, and AIC."""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
from scipy import special

from autograder.exercise.mistakes import mistake
from autograder.exercise.models.coding import levels_of
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.fitting import Fit
from autograder.exercise.models.subsets import within_group
from autograder.exercise.question import TOLERANCE, Known, Question, number
from autograder.exercise.steps import Step, step

# The decimals that statsmodels' summary() prints.
COEFFICIENT_DECIMALS = 4
OTHER_DECIMALS = 3
ORDINARY = "ordinary standard errors"
LIKELIHOOD_RATIO = "likelihood-ratio test"
MOST_ROWS_CONFUSED = 8


class Compared(Fitted):
    lesson = ""

    def p_value(self, term: str) -> Question:
        """The test that one coefficient is zero, by any of the usual tests."""
        column = self._column(term)
        question = self._test(f"p-value of {term}", [] if column is None else [column], self.lesson)
        for exposure, modifier in permutations(term.split(":")) if term.count(":") == 1 else ():
            message = (
                "This tests the effect within one group. The test of the product compares the two groups."
            )
            for level in (0, 1):
                question = question.rarely(
                    "p-value of one group", partial(self._p_within, exposure, modifier, level), message
                )
        return question.expecting(
            mistake("one-sided p-value", self.p[term] / 2),
            mistake("statistic for p-value", self.b[term] / self.se[term]),
            mistake("coefficient for p-value", self.b[term], COEFFICIENT_DECIMALS),
            *self._wrong_rows(term, lambda other: self.p[other]),
        )

    def comparison_p(self, smaller: "Compared") -> Question:
        """The test of this model against a smaller one nested in it. The likelihood-ratio test is the usual one."""
        extra = [column for column, term in enumerate(self.terms) if term not in smaller.terms]
        if len(extra) != len(self.terms) - len(smaller.terms) or len(self.y) != len(smaller.y):
            if not self.changed:
                raise ValueError("the smaller model must have a subset of the terms, and the same rows")
            extra = []
        question = self._test("p-value for the comparison of the models", extra, "ch3/model-fit", smaller.fit)
        return question.usually(LIKELIHOOD_RATIO)

    def aic(self) -> Question:
        aic = 2 * len(self.terms) - 2 * self.fit.log_likelihood
        return number("AIC", aic, lesson="ch3/model-fit")

    def aic_change(self, smaller: "Compared") -> Question:
        """This model's AIC minus the other's."""
        own, other = (step(model.aic().value) for model in (self, smaller))
        extra, bic = len(self.terms) - len(smaller.terms), "This is the change in BIC. Use the AIC."
        uncharged = "This compares the likelihoods alone. AIC adds 2 for each parameter."
        one = "This is the AIC of one model. Only a difference between two means anything."
        return (
            number(
                "Change in AIC", lambda own, other: own - other, lesson="ch3/model-fit", own=own, other=other
            )
            .also("from AICs to two decimals", own.value.round(2) - other.value.round(2))
            .expecting(mistake("sign reversed", lambda own, other: other - own))
            .mistake("one AIC", lambda own: own, one)
            .rarely("BIC for AIC", lambda own, other: own - other + extra * (np.log(len(self.y)) - 2), bic)
            .rarely("no charge for parameters", lambda own, other: own - other - 2 * extra, uncharged)
        )

    def _p_within(self, term: str, column: str, level: int) -> float:
        if column not in self.design.data or levels_of(column, self.design.data) != [0, 1]:
            return np.nan
        return self.under(within_group(self, column, level)).p[term]

    def _test(self, label: str, columns: list[int], lesson: str, smaller: Fit | None = None) -> Question:
        """That these coefficients are all zero. There are none where a student's model lacks the term."""
        if not columns:
            return number(label, np.nan, method=f"Wald, t, F or {LIKELIHOOD_RATIO}, by any standard errors")
        count, df = len(columns), self.fit.df
        reduced = Step(lambda: (smaller or self._without(columns)).log_likelihood)
        statistic = step(lambda: 2 * (self.fit.log_likelihood - reduced.value))
        usual = f"Wald test, with {ORDINARY}" if np.isinf(df) else f"t test or F test, with {ORDINARY}"
        p = _wald_p(self.fit, columns)
        question = number(
            label,
            p,
            lesson=lesson,
            printed=p_decimals(p),
            method=usual,
            statistic=statistic,
        )
        question = question.also(LIKELIHOOD_RATIO, lambda statistic: special.chdtrc(count, statistic))
        if not np.isinf(df):
            question = question.also(
                f"Wald test, with {ORDINARY}", lambda: _wald_p(self.fit, columns, np.inf)
            )
        for name, test in self._other_tests(columns).items():
            question = question.also(name, test)
        question = question.also_by_each(
            self._other_fits() | self.other_errors(), lambda fit: _wald_p(fit, columns)
        )
        if np.isinf(df) and 0 < p < 0.5:
            # Programs stop iterating at different points, and a p-value magnifies their difference by about z².
            question = question.within(min(-2 * np.log(p) * TOLERANCE, 0.1))
        if question.value < 0.001:
            question = question.also(f'"< 0.001", by a {usual} or a {LIKELIHOOD_RATIO}', 0)
        counts = {1, count + 1, len(self.terms), len(self.terms) - 1} - {count, 0}
        return question.expecting(
            *(
                mistake("wrong degrees of freedom", partial(_chi_p, other, statistic))
                for other in sorted(counts)
            ),
            mistake("deviance not doubled", lambda statistic: special.chdtrc(count, statistic / 2)),
            mistake("statistic for p-value", lambda statistic: statistic),
        )

    def _other_tests(self, columns: list[int]) -> dict[str, Callable[[], float]]:
        """Further legitimate p-values for these coefficients, by name."""
        return {}

    def _wrong_rows(self, term: str, read: Callable[[str], Any]) -> list[Known]:
        """Missing by the same number of rows in several answers is one slip, as counting from 1 would be."""
        own, wrong = self._column(term) or 0, []
        for at, other in enumerate(self.terms if len(self.terms) <= MOST_ROWS_CONFUSED else ()):
            if at != own:
                wrong.append(mistake("wrong row", partial(read, other)))
                wrong[-1].slip = f"{abs(at - own)} rows out"
        return wrong


def p_decimals(p: float) -> int:
    """Software prints three decimals, and papers give a large p-value to two."""
    return 2 if p >= 0.1 else OTHER_DECIMALS


def _wald_p(fit: Fit, columns: list[int], df: float | None = None) -> float:
    b, df = fit.b[columns], df or fit.df
    wald = b @ np.linalg.solve(fit.covariance[np.ix_(columns, columns)], b)
    return float(special.chdtrc(len(b), wald) if np.isinf(df) else special.fdtrc(len(b), df, wald / len(b)))


def _chi_p(df: int, statistic: Step) -> float:
    return float(special.chdtrc(df, statistic.value))

"""Questions on the residuals of a linear model."""

from dataclasses import replace

import numpy as np
from scipy import special

from autograder.exercise.mistakes import mistake
from autograder.exercise.models.comparisons import p_decimals
from autograder.exercise.models.fitting import Array, least_squares
from autograder.exercise.models.linear import Linear
from autograder.exercise.models.normality import shapiro_wilk
from autograder.exercise.question import Question, number, row

LESSON = "ch3/assumptions"
ROW_FOR_VALUE = "This is the number of the row. Give the value in that row."
NONE_COUNTED = "No row is counted. Compare each Cook's distance with 4 divided by the number of rows."


class Diagnostics:
    """`Diagnostics(Linear(...))`. Rows are numbered by position, from 0."""

    def __init__(self, model: Linear) -> None:
        self.model = model
        variance = model.variance if model.weights is None else model.variance / model.weights
        self.leverage = np.sum(model.x @ model.fit.covariance * model.x, axis=1) / variance
        self.standardised = model.residuals / np.sqrt(variance * (1 - self.leverage))
        df = model.fit.df
        self.studentised = self.standardised * np.sqrt((df - 1) / (df - self.standardised**2))
        self.cooks_d = self.standardised**2 * self.leverage / (1 - self.leverage) / len(model.terms)

    def shapiro_p(self) -> Question:
        statistic, p = shapiro_wilk(self.model.residuals)
        return (
            number("Shapiro–Wilk p-value", p, lesson=LESSON, printed=p_decimals(p))
            .also("standardised residuals", lambda: shapiro_wilk(self.standardised)[1])
            .also("studentised residuals", lambda: shapiro_wilk(self.studentised)[1])
            .expecting(
                mistake("statistic for p-value", statistic),
                mistake("outcome for residuals", lambda: shapiro_wilk(self.model.y)[1]),
            )
            .rarely(
                "fitted values for residuals",
                lambda: shapiro_wilk(self.model.fit.fitted)[1],
                "This tests the fitted values. Test the residuals.",
            )
        )

    def breusch_pagan_p(self) -> Question:
        statistic, usual, original, f_form = self._breusch_pagan(self.model.residuals)
        question = (
            number("Breusch–Pagan p-value", usual, lesson=LESSON, printed=p_decimals(usual))
            .also("the original, unstudentised form", original)
            .also("the F form", f_form)
            .expecting(
                mistake("statistic for p-value", statistic),
                mistake(
                    "statistic for p-value",
                    lambda: special.fdtri(len(self.model.terms) - 1, self.model.fit.df, 1 - f_form),
                ),
                mistake("outcome for residuals", lambda: self._breusch_pagan(self.model.y)[1]),
            )
        )
        for kind, residuals in {"standardised": self.standardised, "studentised": self.studentised}.items():
            for at, form in ((1, ""), (3, "the F form on ")):
                question = question.also(
                    f"{form}{kind} residuals", lambda r=residuals, at=at: self._breusch_pagan(r)[at]
                )
        return question

    def largest_residual(self) -> Question:
        """The size of the studentised residual that is furthest from zero."""
        signed = self.studentised
        raw = "This is in the outcome's units. A studentised residual is divided by its standard deviation."
        question = (
            number("Largest studentised residual", np.abs(signed).max(), lesson=LESSON)
            .also("internally studentised (standardised)", np.abs(self.standardised).max())
            .mistake("raw residual", np.abs(self.model.residuals).max(), raw)
            .rarely("raw residual", self.model.residuals.max(), raw)
            .rarely("row for value", np.abs(signed).argmax(), ROW_FOR_VALUE)
            .rarely(
                "residual divided by s",
                np.abs(self.model.residuals).max() / self.model.variance**0.5,
                "This leaves out leverage, which a studentised residual allows for.",
            )
        )
        if signed.max() >= -signed.min():
            return question
        return question.mistake(
            "negative residuals overlooked",
            signed.max(),
            "This is the largest positive one. Take absolute values first.",
        ).mistake("sign kept", signed.min(), "The question asks for the size, without the sign.")

    def flagged(self) -> Question:
        """How many rows have a Cook's distance above 4/n."""
        n = len(self.cooks_d)
        count, by_leverage = np.sum(self.cooks_d > 4 / n), np.sum(self.leverage > 4 / n)
        return (
            row("Rows above 4/n", count, lesson=LESSON)
            .expecting(mistake("leverage for influence", by_leverage if by_leverage != count else np.nan))
            .mistake(
                "everyone counted",
                n,
                "This counts every row. Count only the rows for which the comparison is true.",
                same_as="p-values for distances",
            )
            .mistake(
                "inequality reversed",
                n - count,
                "This counts the rows below the limit. Count those above it.",
            )
            .mistake("no row counted", np.nan if count == 0 else 0, NONE_COUNTED)
        )

    def max_cooks_d(self) -> Question:
        return (
            number("Largest Cook's distance", self.cooks_d.max(), lesson=LESSON)
            .expecting(
                mistake("leverage for influence", self.leverage.max()),
                mistake("p-values for distances", lambda: self._cooks_p().max()),
            )
            .rarely("row for value", self.cooks_d.argmax(), ROW_FOR_VALUE)
        )

    def most_influential(self) -> Question:
        """The rows with the largest residual or leverage count as mistakes only where they are other rows."""
        top = int(self.cooks_d.argmax())
        rivals: dict[str, Array] = {
            "residual for influence": np.abs(self.model.residuals),
            "leverage for influence": self.leverage,
        }
        wrong = {int(self.cooks_d.argmin()): "p-values for distances", top + 1: "rows counted from 1"}
        wrong |= {int(size.argmax()): name for name, size in rivals.items()}
        question = row("Most influential row", top, lesson=LESSON)
        return replace(question, mistakes=tuple(mistake(name, at) for at, name in wrong.items() if at != top))

    def _cooks_p(self) -> Array:
        return special.fdtrc(len(self.model.terms), self.model.fit.df, self.cooks_d)

    def _breusch_pagan(self, residuals: Array) -> tuple[float, float, float, float]:
        """The statistic, then the p-values of the studentised, original and F forms."""
        squares = residuals**2
        spread = least_squares(self.model.x, squares)
        n, k = len(squares), len(self.model.terms) - 1
        r2 = spread.fitted.var() / squares.var()
        original = n * spread.fitted.var() / (2 * squares.mean() ** 2)
        f = r2 / k / ((1 - r2) / spread.df)
        return n * r2, special.chdtrc(k, n * r2), special.chdtrc(k, original), special.fdtrc(k, spread.df, f)

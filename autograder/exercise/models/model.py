"""The questions that every model can answer: its coefficients and their intervals. `comparisons.py` has the tests."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from autograder.exercise.mistakes import CATALOGUE, mistake
from autograder.exercise.models.changes import COMPLETE_ROWS, left_out
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS, ORDINARY, OTHER_DECIMALS, Compared
from autograder.exercise.models.design import is_special
from autograder.exercise.models.fitting import Array, Fit, around
from autograder.exercise.question import Known, Question, interval, number, row
from autograder.exercise.steps import step

PROFILE = "profile likelihood, as R's confint"
FIVE_PERCENT = "This is a 5% interval. For 95%, the confidence level is 0.95 and alpha is 0.05."
FEWEST_DF_FOR_Z = 100
Z_REMARK = "With this many rows 1.96 is close enough, but the exact multiplier comes from the t distribution."

Scale = Callable[[Any], Any]


class Model(Compared):
    profiled = True  # Whether R's confint gives profile-likelihood intervals, which then pass.

    def coefficient(self, term: str, per: float = 1, *, adjusted: "Model | None" = None) -> Question:
        """For an unadjusted coefficient, `adjusted` is the model that it might be taken from in error."""
        label, printed = self._label("Coefficient of", term, per), COEFFICIENT_DECIMALS if per == 1 else None
        return self._estimate(label, term, per, lambda b: b, printed, adjusted).expecting(
            mistake("standard error for estimate", lambda: self.se[term] * per, OTHER_DECIMALS),
            mistake("sign reversed", lambda b: -b * per),
            *self._per_ten(term, per, lambda b: 10 * b),
        )

    def interval(self, term: str, per: float = 1) -> Question:
        """The 95% confidence interval of a coefficient."""
        label, printed = self._label("95% interval for", term, per), OTHER_DECIMALS if per == 1 else None
        return self._limits(label, term, per, lambda limits: limits, printed).expecting(
            mistake("sign reversed", lambda limits: -limits * per),
            *self._per_ten(term, per, lambda limits: 10 * limits),
        )

    def standard_error(self, term: str) -> Question:
        question = number(
            f"Standard error of {term}", self.se[term], lesson=self.lesson, printed=OTHER_DECIMALS
        )
        return question.also_by_each(self._other_fits(), lambda fit: self.pick(fit.se, term)).expecting(
            mistake("estimate for standard error", self.b[term], COEFFICIENT_DECIMALS),
            mistake("variance for standard error", self.se[term] ** 2),
        )

    def rows_used(self) -> Question:
        everyone, used = len(self.design.data), len(self.y)
        question = row("Patients analysed", used, lesson="ch4/missing-data")
        if used < everyone:
            dropped = "This is everyone. The model drops those who lack a value that it needs."
            question = question.mistake("all rows counted", everyone, dropped).mistake(
                "gaps counted", everyone - used, "This is the number left out. Give the number used."
            )
        question = question.mistake(COMPLETE_ROWS.name, self._too_few_rows, COMPLETE_ROWS.message)
        residual = "This is the residual degrees of freedom, which is smaller by the number of coefficients."
        return question.mistake("degrees of freedom for n", used - len(self.terms), residual)

    def _too_few_rows(self) -> float:
        complete = len(self.design.data.dropna())
        return complete if complete < len(self.y) else np.nan

    def _estimate(
        self, label: str, term: str, per: float, scale: Scale, printed: int | None, adjusted: "Model | None"
    ) -> Question:
        """A question on `scale(per * b)`, whose formulas may use `b`."""
        b = step(self.b[term], COEFFICIENT_DECIMALS)
        scaled = step(lambda b: b * per, b=b)
        question = number(
            label, lambda scaled: scale(scaled), lesson=self.lesson, printed=printed, b=b, scaled=scaled
        )
        question = question.also_by_each(self._other_fits(), lambda fit: scale(self.pick(fit.b, term) * per))
        question = self._or_unadjusted(question, term, lambda alone: scale(alone.b[term] * per))
        wrong = self._wrong_rows(term, lambda other: scale(self.b[other] * per))
        if per != 1:
            wrong.append(mistake("wrong unit", lambda b: scale(b), COEFFICIENT_DECIMALS))
        if adjusted is not None:
            wrong.append(mistake("adjusted for unadjusted", lambda: scale(adjusted.b[term] * per)))
        if term in self.simulated:
            wrong.append(self._simulated(scale(self.simulated[term] * per)))
        return question.expecting(*wrong)

    def _limits(self, label: str, term: str, per: float, scale: Scale, printed: int | None) -> Question:
        """A question on `scale(per * limits)`, whose formulas may use `b`, `se`, `t` and `limits`."""
        b, se = step(self.b[term], COEFFICIENT_DECIMALS), step(self.se[term], OTHER_DECIMALS)
        inputs: dict[str, Any] = {"b": b, "se": se, "t": step(self.fit.multiplier())}
        ends = step(lambda b, t, se: around(b, t * se), OTHER_DECIMALS, **inputs)
        question = interval(
            label,
            lambda limits: scale(limits * per),
            lesson=self.lesson,
            printed=printed,
            method=ORDINARY,
            limits=ends,
            **inputs,
        )
        question = question.also_by_each(
            self._other_fits() | self.other_errors(),
            lambda fit: scale(self.ends(fit, term) * per),
        )
        if self.profiled:
            question = question.also_slowly(PROFILE, lambda: scale(self._profile(term) * per))
            for known in self._wrong_rows(term, lambda other: scale(self._profile(other) * per)):
                question = question.rarely(known.name, known.source, known.message, same_as=known.slip)
        question = self._or_unadjusted(question, term, lambda alone: scale(alone.ends(alone.fit, term) * per))
        question = self._widths(question, lambda t: lambda b, se: scale(around(b, t * se) * per))
        wrong = self._wrong_rows(term, lambda other: scale(self.ends(self.fit, other) * per))
        if per != 1:
            wrong.append(mistake("wrong unit", lambda limits: scale(limits), OTHER_DECIMALS))
        return question.expecting(*wrong)

    def _or_unadjusted(self, question: Question, term: str, read: Callable[[Any], Any]) -> Question:
        """A student may fit this term alone and keep no model, so that the record has only the right one."""
        others = [own for own in self.asked.predictors if own != (term,) and not is_special(own)]
        if not others or not self.asked.has((term,)):
            return question
        name = "unadjusted for adjusted"
        return question.rarely(
            name, lambda: read(self.under(left_out(self.asked, others))), CATALOGUE[name][0]
        )

    def _widths(self, question: Question, with_multiplier: Callable[[float], Any]) -> Question:
        """What other multipliers than the right one give. `with_multiplier(t)` is the interval's formula."""
        fit = self.fit
        question = question.expecting(
            mistake("90% interval", with_multiplier(fit.multiplier(0.9))),
            mistake("99% interval", with_multiplier(fit.multiplier(0.99))),
            mistake("± one SE", with_multiplier(1)),
        )
        question = question.rarely(
            "2 for the multiplier",
            with_multiplier(2),
            "This goes 2 standard errors each way. Use the exact multiplier.",
        )
        question = question.rarely("5% interval", with_multiplier(fit.multiplier(0.05)), FIVE_PERCENT)
        if np.isinf(fit.df):
            return question
        exact_z = with_multiplier(special.ndtri(0.975))
        if fit.df >= FEWEST_DF_FOR_Z:
            return question.also(ORDINARY, with_multiplier(1.96), remark=Z_REMARK).also(
                ORDINARY, exact_z, remark=Z_REMARK
            )
        wrong_df = {len(self.y), len(self.y) - 1, len(self.y) - 2} - {fit.df}
        return question.expecting(
            mistake("1.96 for t", with_multiplier(1.96)),
            mistake("1.96 for t", exact_z),
            *(
                mistake("wrong degrees of freedom", with_multiplier(special.stdtrit(df, 0.975)))
                for df in wrong_df
            ),
        )

    def ends(self, fit: Fit, term: str, level: float = 0.95) -> Array:
        return around(self.pick(fit.b, term), fit.multiplier(level) * self.pick(fit.se, term))

    def _held_fit(self, x: Array, offset: Array) -> Fit:
        """The fit of the other coefficients, while the profile holds one in the offset."""
        return self._refit(x, offset)

    def _profile(self, term: str) -> Array:
        """The two values of the coefficient that a likelihood-ratio test only just rejects."""
        column, z = self._column(term), self.fit.multiplier()
        if column is None:
            return around(np.nan, 0)
        others, ends = np.delete(self.x, column, axis=1), []
        for reach in (-z * self.se[term], z * self.se[term]):
            for _ in range(
                50
            ):  # The root of the deviance is nearly linear in the reach, so rescaling converges.
                held = self._held_fit(others, self.x[:, column] * (self.b[term] + reach))
                factor = z / np.sqrt(2 * (self.fit.log_likelihood - held.log_likelihood))
                reach *= factor
                if not abs(factor - 1) > 1e-5:
                    break
            ends.append(self.b[term] + reach)
        return np.array(ends)

    def _per_ten(self, term: str, per: float, formula: Any) -> list[Known]:
        column = self._column(term)
        is_measured = per == 1 and column is not None and np.ptp(self.x[:, column]) > 10
        return [mistake("per ten units", formula)] if is_measured else []

    @staticmethod
    def _simulated(value: Any) -> Known:
        return mistake("simulated parameter", value, tolerance=1e-9)

    @staticmethod
    def _label(what: str, term: str, per: float) -> str:
        if term == "Intercept":
            return f"{what} the intercept".replace("Coefficient of the i", "I")
        return f"{what} {term}" + (f", per {per:g}" if per != 1 else "")

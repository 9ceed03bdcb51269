"""Questions that compare the means of two groups, coded 0 and 1."""

from functools import partial

import numpy as np
import pandas as pd

from autograder.exercise.mistakes import mistake
from autograder.exercise.models.fitting import Array
from autograder.exercise.models.linear import Linear
from autograder.exercise.question import Question, number
from autograder.exercise.steps import step

TABLES, BASELINE = "ch9/tables-and-figures", "ch7/baseline-adjustment"


def standardised_difference(column: str, group: str, data: pd.DataFrame) -> Question:
    """Group 1 minus group 0, divided by the root of the mean of their variances, as in a Table 1."""

    def summary(name: str) -> Array:
        values, groups = data[name].to_numpy(dtype=float), data[group].to_numpy()
        each = (values[(groups == level) & ~np.isnan(values)] for level in (1, 0))
        return np.array([[len(own), own.mean(), own.var(ddof=1)] for own in each]).T

    def of_another(name: str) -> float:
        _, means, variances = summary(name)
        return float((means[0] - means[1]) / np.sqrt(variances.mean()))

    sizes, means, variances = summary(column)
    gap = step(lambda means: means[0] - means[1], means=step(means, 2))
    sd = step(
        lambda sds: np.sqrt(np.mean(sds**2)), 2, called="the pooled SD", sds=step(np.sqrt(variances), 2)
    )
    label, pool = f"Standardised mean difference in {column}", "Divide by the pooled SD."
    question = (
        number(label, lambda gap, sd: gap / sd, lesson=TABLES, printed=2, gap=gap, sd=sd)
        .also("variances with divisor n", lambda gap: gap / np.sqrt(np.mean(variances * (1 - 1 / sizes))))
        .also("as Cohen's d", lambda gap: gap / np.sqrt(np.average(variances, weights=sizes - 1)))
        .expecting(mistake("sign reversed", lambda gap, sd: -gap / sd))
        .mistake("not standardised", lambda gap: gap, f"This is the plain difference. {pool}")
        .mistake(
            "variances not averaged", lambda gap, sd: gap / sd / 2**0.5, "Average the two variances first."
        )
        .mistake("overall SD", lambda gap: gap / data[column].std(), "Pool the two groups' own SDs.")
        .mistake(
            "standard error for SD",
            lambda gap: gap / np.sqrt(sum(variances / sizes)),
            f"This is a t statistic. {pool}",
        )
        .rarely(
            "SDs not squared",
            lambda gap: gap / np.sqrt(np.mean(variances**0.5)),
            "Square each SD before you average.",
        )
        .rarely(
            "variances squared",
            lambda gap: gap / np.sqrt(np.mean(variances**2)),
            "This squares the variances. Square only SDs.",
        )
    )
    for variance in variances:
        question = question.rarely(
            "one group's SD", gap.value / variance**0.5, f"This uses one group's SD. {pool}"
        )
    for name in (
        name for name, dtype in data.dtypes.items() if dtype.kind in "if" and name not in (column, group)
    ):
        question = question.rarely(
            "another variable", partial(of_another, name), f"This is for {name}. Use {column}."
        )
    return question


class ChangeScores:
    """`ChangeScores("final", "baseline", "treated", data)`, for a trial that measures its outcome before and after.

    `model` compares the arms' changes, and `ancova` adjusts the final value for the baseline.
    """

    def __init__(
        self,
        final: str,
        baseline: str,
        arm: str,
        data: pd.DataFrame,
        simulated: dict[str, float] | None = None,
    ) -> None:
        formula, self._arm = f"I({final} - {baseline}) ~ {arm}", arm
        self.model = model = Linear(formula, data)
        model.mistake(
            "final values", f"{final} ~ {arm}", f"This compares final values. Use {final} minus {baseline}."
        )
        model.mistake(
            "ANCOVA for change score", f"+ {baseline}", f"This adjusts for {baseline}. Here, use {arm} alone."
        )
        model.mistake(
            "percentage change",
            f"I(100 * ({final} / {baseline} - 1)) ~ {arm}",
            "This is the change in per cent. Keep the units of the outcome.",
        )
        forced = (
            f"This compares change scores, which forces the slope of {baseline} to be 1. Make it a predictor."
        )
        self.ancova = Linear(f"{final} ~ {arm} + {baseline}", data, simulated).mistake(
            "change score for ANCOVA", formula, forced
        )
        self._control, self._treated = model.b["Intercept"], model.b["Intercept"] + model.b[arm]
        self._before = data[baseline].to_numpy()[data[arm].to_numpy() == 0].mean()

    def control_change(self) -> Question:
        """The mean change in the arm coded 0."""
        other = f"This is the treated arm. The controls have {self._arm} coded 0."
        after, before = (
            step(self._before + self._control, 2, called="the final mean"),
            step(self._before, 2, called="the mean at baseline"),
        )
        return (
            number("Mean change in the control arm", self._control, lesson=BASELINE, printed=2)
            .also("from the two means", lambda after, before: after - before, after=after, before=before)
            .expecting(mistake("sign reversed", -self._control))
            .mistake(
                "both arms", self.model.y.mean(), "This averages over both arms. Keep only the controls."
            )
            .mistake("wrong arm", self._treated, other, same_as="sign reversed")
            .rarely(
                "median for mean",
                lambda: np.median(self.model.y[self.model.x[:, -1] == 0]),
                "This is the median. Give the mean.",
            )
        )

    def effect(self) -> Question:
        """The difference between the arms' mean changes."""
        treated, control = (
            step(self._treated, 2, called="the change in the treated arm"),
            step(self._control, 2, called="the change in the control arm"),
        )
        return (
            self.model.coefficient(self._arm)
            .also(
                "from the two mean changes",
                lambda treated, control: treated - control,
                treated=treated,
                control=control,
            )
            .mistake(
                "change within one arm",
                self._treated,
                "This is the change in the treated arm. Compare it with the controls.",
            )
            .labelled("Effect from change scores", BASELINE)
        )

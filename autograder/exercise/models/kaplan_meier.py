"""Questions on Kaplan–Meier curves."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from autograder.exercise.estimation.survival import Curve, kaplan_meier, log_rank
from autograder.exercise.mistakes import mistake
from autograder.exercise.models.changes import STATUS_REVERSED
from autograder.exercise.models.coding import levels_of
from autograder.exercise.models.comparisons import OTHER_DECIMALS
from autograder.exercise.models.cox import CENSORING_IGNORED
from autograder.exercise.models.design import Design, Formula, columns_in, read_formula
from autograder.exercise.models.fitting import Array, around
from autograder.exercise.question import Question, interval, number

LESSON = "ch12/kaplan-meier"
_Z = special.ndtri(0.975)


class KaplanMeier:
    """`KaplanMeier("Surv(years, died) ~ arm", data)`, or `~ 1`. A `group` is a value of that column."""

    def __init__(self, formula: str, data: pd.DataFrame) -> None:
        asked = read_formula(formula)
        columns = [factor for term in asked.predictors for factor in term]
        data = data.dropna(subset=columns)
        design = Design(Formula(asked.outcome, ((),)), data)
        if design.time is None or len(columns) > 1 or not np.isin(design.y, (0, 1)).all():
            raise ValueError(
                "Kaplan–Meier curves are written Surv(time, event) ~ group, with the event coded 1"
            )
        self._design, self.time, self.event = design, design.time, design.y
        self._other_columns = [name for name in data if name not in columns_in(formula, data)]
        self.group = data[columns[0]].to_numpy()[design.rows] if columns else np.zeros(len(design.y))

    def curve(self, group: Any = None) -> Curve:
        """Its `times` and `survival` suit `plot.steps`."""
        rows = self._rows(group)
        return kaplan_meier(self.time[rows], self.event[rows])

    def survival(self, time: float, group: Any = None) -> Question:
        """The probability of no event up to this time."""

        def read(curve: Curve) -> float:
            return float(curve.survival[curve.step_at(time)])

        label, right, rows = f"Survival to {time:g}{_of(group)}", read(self.curve(group)), self._rows(group)
        question = number(label, right, lesson=LESSON, printed=OTHER_DECIMALS)
        curve = self.curve(group)
        levels = curve.survival
        for other in (time - 1, time + 1) if 2 <= time <= 20 else ():
            message = "This reads the curve at another time. Read it at the time that the task gives."
            question = question.mistake("another time", levels[curve.step_at(other)], message)
        by_position = (
            "This takes the time for a position in the table. Find the last row at or before that time."
        )
        steps = np.unique(levels)[::-1]
        for level in steps[int(time) : int(time) + 2] if time >= 2 else ():
            question = question.rarely("position for time", level, by_position)
        return (
            self._with_slips(question, group, read)
            .expecting(mistake("percent for proportion", 100 * right))
            .mistake(
                "risk for survival", 1 - right, "This is the risk of the event. Survival is 1 minus the risk."
            )
            .mistake(
                "censored counted as survivors",
                1 - np.mean(self.event[rows] * (self.time[rows] <= time)),
                "This takes patients who were censored earlier to have survived. Read the Kaplan–Meier curve.",
            )
            .rarely(
                "share alive at the end",
                1 - self.event[rows].mean(),
                "This is the share who were alive when last seen. Read the Kaplan–Meier curve.",
            )
            .rarely(
                "share still followed",
                np.mean(self.time[rows] > time),
                "This counts the patients who were censored earlier as dead. Read the Kaplan–Meier curve.",
            )
            .rarely(
                "previous step",
                lambda: levels[levels > right].min(),
                "This is the step before. Read the last step at or before the time.",
            )
            .mistake(
                "next step",
                lambda: next(iter(levels[levels < right]), np.nan),
                "This is the step after that time. Read the last step at or before it.",
            )
            .mistake(
                "start of the curve",
                lambda: next(iter(levels[levels < 1]), np.nan),
                "This is the first step of the curve. Read the last step at or before the time.",
            )
            .mistake(
                "end of the curve",
                levels[-1],
                "This is the end of the curve. Read it at the time that the task gives.",
            )
        )

    def survival_interval(self, time: float, group: Any = None) -> Question:
        """From Greenwood's variance: on the log scale as in R, the log-log scale, or the plain one."""

        def ends(curve: Curve, scale: str = "log") -> Array:
            at = curve.step_at(time)
            survival, reach = curve.survival[at], around(0, _Z * np.sqrt(curve.variance[at]))
            if scale == "log-log":
                return survival ** np.exp(reach / np.log(survival))
            return np.clip(survival * (np.exp(reach) if scale == "log" else 1 + reach), 0, 1)

        curve, label = self.curve(group), f"95% interval of survival to {time:g}{_of(group)}"
        question = interval(label, ends(curve), lesson=LESSON, printed=OTHER_DECIMALS, method="the log scale")
        for scale in ("log-log", "plain"):
            question = question.also(f"the {scale} scale", ends(curve, scale), OTHER_DECIMALS)
        return self._with_slips(question, group, ends).expecting(
            mistake("percent for proportion", 100 * ends(curve))
        )

    def median(self, group: Any = None) -> Question:
        """Where the curve stays at exactly one half, both ends of that stretch and its middle pass."""

        def crossings(curve: Curve) -> list[float]:
            reached = [curve.times[curve.survival < 0.5 + nudge] for nudge in (1e-9, -1e-9)]
            return [float(times[0]) if len(times) else np.nan for times in reached]

        (first, last), rows = crossings(self.curve(group)), self._rows(group)
        question = number(f"Median survival{_of(group)}", first, lesson=LESSON)
        if last > first:
            question = question.also("the end of the stretch", last).also("its middle", (first + last) / 2)
        observed = (
            "This is the median of the times observed, which ignores censoring. Read the Kaplan–Meier curve."
        )
        return (
            self._with_slips(question, group, lambda curve: crossings(curve)[0])
            .mistake(
                "median of the times", np.median(self.time[rows]), observed, same_as=CENSORING_IGNORED[0]
            )
            .mistake("median of the events", np.median(self.time[rows & (self.event == 1)]), observed)
        )

    def log_rank_p(self) -> Question:
        def p_value(event: Array, group: Array = self.group) -> float:
            statistic, df = log_rank(self.time, event, group)
            return float(special.chdtrc(df, statistic))

        def by_column(column: str) -> float:
            data, rows = self._design.data, self._design.rows
            return p_value(self.event, data[column].to_numpy()[rows]) if levels_of(column, data) else np.nan

        statistic, df = log_rank(self.time, self.event, self.group)
        question = number(
            "Log-rank p-value",
            lambda statistic: special.chdtrc(df, statistic),
            lesson=LESSON,
            printed=OTHER_DECIMALS,
            statistic=statistic,
        )
        for column in self._other_columns:
            message = f"This compares the groups of {column}. Compare the groups that the task names."
            question = question.rarely("other groups compared", partial(by_column, column), message)
        return (
            question.expecting(mistake("statistic for p-value", statistic))
            .mistake(CENSORING_IGNORED[0], lambda: p_value(np.ones_like(self.event)), CENSORING_IGNORED[1])
            .mistake("outcome reversed", lambda: p_value(1 - self.event), STATUS_REVERSED)
        )

    def _rows(self, group: Any) -> Any:
        rows = np.ones(len(self.time), dtype=bool) if group is None else self.group == group
        if not rows.any():
            raise ValueError(f"there is nobody in the group {group}")
        return rows

    def _with_slips(self, question: Question, group: Any, read: Callable[[Curve], Any]) -> Question:
        """What is read from another curve than the one asked for."""
        rows = self._rows(group)
        time, event = self.time[rows], self.event[rows]
        question = question.mistake(
            CENSORING_IGNORED[0], lambda: read(kaplan_meier(time, np.ones_like(event))), CENSORING_IGNORED[1]
        ).mistake("outcome reversed", lambda: read(kaplan_meier(time, 1 - event)), STATUS_REVERSED)
        if group is None:
            return question
        message = "This is for other patients than the group that the task asks about."
        for other in (None, *(other for other in pd.unique(self.group) if other != group)):
            question = question.mistake("wrong group", lambda other=other: read(self.curve(other)), message)
        return question


def _of(group: Any) -> str:
    return "" if group is None else f" in the group {group}"

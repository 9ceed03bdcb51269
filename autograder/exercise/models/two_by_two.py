"""Questions on a 2×2 table, worked out by hand."""

from typing import Any

import numpy as np
import pandas as pd

from autograder.exercise.mistakes import NOT_EXPONENTIATED, REVERSED, mistake
from autograder.exercise.models.fitting import around
from autograder.exercise.models.logistic import Logistic
from autograder.exercise.models.ratios import RATIO_DECIMALS
from autograder.exercise.question import Question, interval, number
from autograder.exercise.steps import step

LESSON = "ch1/risk-and-odds"
WRONG_TOTAL = "This divides down a column. A risk is the events in a group divided by everyone in that group."
PAIRED = "This multiplies the wrong cells together. The odds ratio is a × d divided by b × c."
SWAPPED_MEASURES = "risk and odds confused"


class TwoByTwo:
    """`TwoByTwo("complication ~ smoker", data, "smokers", "non-smokers")`, with both columns coded 0 and 1.

    `cells` are a and b, the exposed with and without the event, then c and d, the same for the others.
    """

    def __init__(
        self, formula: str, data: pd.DataFrame, exposed: str = "exposed", others: str = "unexposed"
    ) -> None:
        self._model = model = Logistic(formula, data)
        self._term, self._exposed, self._others = model.terms[-1], exposed, others
        model.by_hand = True
        table = model.two_by_two(self._term)
        if table is None:
            raise ValueError(f"{formula} must have one predictor, coded 0 and 1")
        a, b, c, d = self.cells = table.ravel()
        self._risks: dict[str, Any] = {
            "risk": step(a / (a + b), 3, called=f"the risk in {exposed}"),
            "other": step(c / (c + d), 3, called=f"the risk in {others}"),
        }
        self._other_group = (
            f"This is for the {others}. The {exposed} are in the row labelled 1: cells a and b."
        )
        self._upside_down = (
            f"This ratio is upside down. Put the {exposed} on top and the {others}, the reference, below."
        )

    def risk(self) -> Question:
        """In the exposed."""
        a, b, c, d = self.cells
        odds = f"These are the odds. For a risk, divide by all the {self._exposed}."
        everyone = f"This divides by all patients. Divide by the {self._exposed} alone."
        return (
            number(f"Risk in {self._exposed}", a / (a + b), lesson=LESSON)
            .mistake("odds for risk", a / b, odds, same_as=SWAPPED_MEASURES)
            .mistake("other group", c / (c + d), self._other_group, same_as=REVERSED)
            .mistake("column total", a / (a + c), WRONG_TOTAL)
            .mistake("grand total", a / (a + b + c + d), everyone)
            .mistake(
                "risk of no event", b / (a + b), "This is the proportion without the event.", same_as=REVERSED
            )
            .mistake(
                "missing brackets", 1 + b, "Division is done before addition. Put the sum in round brackets."
            )
            .expecting(mistake("percent for proportion", 100 * a / (a + b)))
        )

    def odds(self) -> Question:
        """In the exposed."""
        a, b, c, d = self.cells
        risk = "This is the risk. For odds, divide by those without the event."
        against = "These are the odds against. Put those with the event on top."
        return (
            number(f"Odds in {self._exposed}", lambda risk: risk / (1 - risk), lesson=LESSON, **self._risks)
            .mistake("risk for odds", lambda risk: risk, risk, same_as=SWAPPED_MEASURES)
            .mistake("other group", c / d, self._other_group, same_as=REVERSED)
            .mistake("across groups", a / c, "This compares two groups. Both counts come from one row.")
            .mistake("odds against", b / a, against, same_as=REVERSED)
        )

    def risk_difference(self) -> Question:
        a, b, c, d = self.cells
        reverse = f"The sign is reversed. Take {self._exposed} minus {self._others}."
        odds = "This subtracts the two odds. Subtract the two risks."
        return (
            number(
                "Risk difference", lambda risk, other: risk - other, lesson=LESSON, printed=3, **self._risks
            )
            .mistake("groups reversed", lambda risk, other: other - risk, reverse, same_as=REVERSED)
            .mistake(
                "ratio for difference",
                lambda risk, other: risk / other,
                "This divides the risks. Subtract them.",
            )
            .mistake("odds for risk", a / b - c / d, odds, same_as=SWAPPED_MEASURES)
            .mistake("column total", a / (a + c) - b / (b + d), WRONG_TOTAL)
            .mistake("column total", (a - c) / (a + c), WRONG_TOTAL)
            .mistake(
                "grand total", (a - c) / (a + b + c + d), "This divides by all patients, not by each group."
            )
            .expecting(mistake("percent for proportion", lambda risk, other: 100 * (risk - other)))
        )

    def risk_ratio(self) -> Question:
        a, b, c, d = self.cells
        odds = "This is the odds ratio. Divide the two risks, not the two odds."
        counts = "This divides the counts of events, but the groups differ in size."
        order = (
            "This compares the chances of no event. Put the row and the column labelled 1 first in the table."
        )
        return (
            number(
                "Risk ratio",
                lambda risk, other: risk / other,
                lesson=LESSON,
                printed=RATIO_DECIMALS,
                **self._risks,
            )
            .also("from the difference", lambda risk, gap: risk / (risk - gap), gap=a / (a + b) - c / (c + d))
            .mistake("OR for RR", a * d / (b * c), odds, same_as=SWAPPED_MEASURES)
            .mistake("inverted RR", lambda risk, other: other / risk, self._upside_down, same_as=REVERSED)
            .mistake("column total", a / (a + c) / (b / (b + d)), WRONG_TOTAL)
            .mistake("missing brackets", a / (a + b) / c / (c + d), "Put each risk in round brackets.")
            .mistake("ratio of counts", a / c, counts, same_as="grand total")
            .mistake(
                "table read with 0 first",
                lambda risk, other: (1 - other) / (1 - risk),
                order,
                same_as=REVERSED,
            )
        )

    def odds_ratio(self) -> Question:
        a, b, c, d = self.cells
        odds: dict[str, Any] = {"odds": step(lambda risk: risk / (1 - risk), 3, **self._risks)}
        odds["other_odds"] = step(lambda other: other / (1 - other), 3, **self._risks)
        question = number(
            "Odds ratio",
            lambda odds, other_odds: odds / other_odds,
            lesson=LESSON,
            printed=RATIO_DECIMALS,
            **odds,
        )
        risks = "This is the risk ratio. Divide the two odds."
        logarithm = "This is the logarithm of the odds ratio. Exponentiate it."
        return (
            question.accepting(*self._model.odds_ratio(self._term).right[1:])
            .also(
                "from the risk ratio",
                lambda risk, ratio: (ratio - risk) / (1 - risk),
                risk=a / (a + b),
                ratio=a / (a + b) / (c / (c + d)),
            )
            .mistake("RR for OR", a / (a + b) / (c / (c + d)), risks, same_as=SWAPPED_MEASURES)
            .mistake("inverted OR", b * c / (a * d), self._upside_down)
            .rarely("cells paired wrongly", a * c / (b * d), PAIRED)
            .rarely("cells paired wrongly", a * b / (c * d), PAIRED)
            .mistake("log-odds for OR", np.log(a * d / (b * c)), logarithm)
            .mistake(
                "missing brackets",
                a / b / c / d,
                "Division goes from left to right. Put each odds in brackets.",
            )
            .mistake(
                "missing brackets", a * d / b * c, "Put the whole denominator, b * c, in round brackets."
            )
        )

    def odds_ratio_interval(self) -> Question:
        a, b, c, d = self.cells
        ratio = step(a * d / (b * c), RATIO_DECIMALS, called="the odds ratio")
        question = interval(
            "95% interval for the odds ratio",
            lambda log, z, se: np.exp(around(log, z * se)),
            lesson=LESSON,
            printed=RATIO_DECIMALS,
            log=step(lambda ratio: np.log(ratio), called="the log odds ratio", ratio=ratio),
            z=self._model.fit.multiplier(),
            se=step(np.sqrt(np.sum(1 / self.cells)), 3),
            ratio=ratio,
        )
        symmetric = (
            "This standard error belongs to the logarithm. Take the logarithm first, and exponentiate last."
        )
        no_log = "Take the logarithm of the odds ratio before you go either side."
        logs = "These are logarithms. Exponentiate both."
        two = "This goes 2 standard errors either side. Use 1.96."
        no_root = "The sum of the four fractions needs a square root."
        variance = "The sum under the square root must have 1 divided by each of the four counts."
        for total in (
            1 / self.cells.sum(),
            1 / (a + b) + 1 / (c + d),
            1 / a + 1 / c,
            1 / a + 1 / b,
            1 / a + 1 / b + 1 / c,
            1 / a - 1 / (a + b) + 1 / c - 1 / (c + d),
        ):
            question = question.rarely(
                "wrong sum under the root",
                lambda log, total=total: np.exp(around(log, 1.96 * total**0.5)),
                variance,
            )
        return (
            question.accepting(*self._model.odds_ratio_interval(self._term).right[-2:])
            .mistake("OR ± 1.96·SE", lambda ratio, se: around(ratio, 1.96 * se), symmetric)
            .mistake(
                "interval on the log scale",
                lambda log, se: around(log, 1.96 * se),
                logs,
                same_as=NOT_EXPONENTIATED,
            )
            .mistake("no logarithm", lambda ratio, se: np.exp(around(ratio, 1.96 * se)), no_log)
            .mistake(
                "log to base 10",
                lambda ratio, se: np.exp(around(np.log10(ratio), 1.96 * se)),
                "Use the natural logarithm, not the one to base 10.",
            )
            .mistake("2 for 1.96", lambda log, se: np.exp(around(log, 2 * se)), two)
            .mistake("no square root", lambda log, se: np.exp(around(log, 1.96 * se**2)), no_root)
            .mistake("inverted OR", lambda log, se: np.exp(around(-log, 1.96 * se)), self._upside_down)
            .expecting(
                mistake("± one SE", lambda log, se: np.exp(around(log, se))),
                mistake("90% interval", lambda log, se: np.exp(around(log, 1.645 * se))),
            )
        )

"""Questions on the exponential of a coefficient: a ratio of odds, rates, hazards or geometric means."""

from typing import Any, ClassVar

import numpy as np

from autograder.exercise.mistakes import mistake
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS, ORDINARY, OTHER_DECIMALS
from autograder.exercise.models.fitting import around
from autograder.exercise.models.model import Model
from autograder.exercise.question import Known, Question
from autograder.exercise.steps import step

RATIO_DECIMALS = 2  # As papers give ratios.


class RatioModel(Model):
    ratio_name = "Ratio"
    own_words: ClassVar[dict[str, str]] = {}  # Mistakes that the catalogue also has in this family's words.

    def coefficient(self, term: str, per: float = 1, *, adjusted: Model | None = None) -> Question:
        question = super().coefficient(term, per, adjusted=adjusted)
        if self.link == "identity":
            return question
        return question.expecting(self._mistake("ratio for coefficient", lambda scaled: np.exp(scaled)))

    def ratio(self, term: str, per: float = 1, *, adjusted: Model | None = None) -> Question:
        label = self._label(f"{self.ratio_name} for", term, per)
        question = self._estimate(label, term, per, np.exp, RATIO_DECIMALS, adjusted).expecting(
            self._mistake("coefficient for ratio", lambda scaled: scaled, COEFFICIENT_DECIMALS),
            self._mistake("1 + β", lambda scaled: 1 + scaled),
            self._mistake("inverted ratio", lambda scaled: np.exp(-scaled)),
            self._mistake("percentage for ratio", lambda scaled: 100 * np.expm1(scaled)),
        )
        if per == 1:
            return question
        for_one = np.exp(self.b[term])
        return question.also("from the ratio for one unit", lambda: for_one.round(3) ** per).expecting(
            self._mistake("ratio multiplied by the step", for_one * per),
            self._mistake("ratio multiplied by the step", 1 + (for_one - 1) * per),
            self._mistake("coefficient for ratio", lambda b: b, COEFFICIENT_DECIMALS),
            self._mistake("rounded too early", for_one.round(2) ** per),
        )

    def ratio_interval(self, term: str, per: float = 1) -> Question:
        label = self._label(f"95% interval of the {self.ratio_name.lower()} for", term, per)
        ratio, reach = np.exp(self.b[term] * per), 1.96 * self.se[term] * per
        question = (
            self._limits(label, term, per, np.exp, RATIO_DECIMALS)
            .also(ORDINARY, lambda ratio, t, se: ratio * np.exp(around(0, t * se * per)), ratio=step(ratio))
            .expecting(
                self._mistake("interval on the log scale", lambda limits: limits * per, OTHER_DECIMALS),
                self._mistake("ratio ± 1.96·SE", around(ratio, reach)),
                self._mistake("ratio ± 1.96·SE", around(ratio, reach * ratio)),
                self._mistake("inverted ratio", lambda limits: np.exp(-limits * per)),
            )
        )
        by_profile = {
            "interval on the log scale": lambda: self._profile(term) * per,
            "inverted ratio": lambda: np.exp(-self._profile(term) * per),
            "wrong unit": lambda: np.exp(self._profile(term)),
        }
        for name, limits in by_profile.items() if self.profiled else ():
            known = self._mistake(name, limits)
            question = question.rarely(known.name, limits, known.message)
        if per == 1:
            return question
        return question.expecting(
            self._mistake("ratio multiplied by the step", lambda limits: np.exp(limits) * per),
            self._mistake("ratio multiplied by the step", lambda limits: 1 + np.expm1(limits) * per),
            self._mistake("interval on the log scale", lambda limits: limits, OTHER_DECIMALS),
        )

    def _mistake(self, name: str, value: Any, printed: int | None = None) -> Known:
        return mistake(self.own_words.get(name, name), value, printed)


class OddsRatioModel(RatioModel):
    ratio_name = "Odds ratio"
    own_words: ClassVar = {
        "coefficient for ratio": "log-odds for OR",
        "ratio for coefficient": "OR for log-odds",
        "inverted ratio": "inverted OR",
        "ratio multiplied by the step": "OR multiplied by the step",
        "ratio ± 1.96·SE": "OR ± 1.96·SE",
    }

    def odds_ratio(self, term: str, per: float = 1, *, adjusted: Model | None = None) -> Question:
        return self.ratio(term, per, adjusted=adjusted)

    def odds_ratio_interval(self, term: str, per: float = 1) -> Question:
        return self.ratio_interval(term, per)

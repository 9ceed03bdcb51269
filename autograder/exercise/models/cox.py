"""Questions on a Cox model."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import special

from autograder.exercise.estimation import survival
from autograder.exercise.models import fitting
from autograder.exercise.models.change import Change, OtherFamily
from autograder.exercise.models.fitting import Array, Fit
from autograder.exercise.models.ratios import RatioModel
from autograder.exercise.question import Question

TIES = ("efron", "breslow")
CENSORING_IGNORED = (
    "censoring ignored",
    "This counts every patient as having had the event. Say which times are censored, by giving the status.",
)


def _cox(model: Any, x: Array, offset: Any, *, ties: str = "", censored: bool = True) -> Fit:
    design = model.design
    if design.time is None or np.any(offset) or not np.isin(model.y, (0, 1)).all():
        raise ValueError(
            "a Cox model is written Surv(time, event) ~ ..., with the event coded 1 and no offset"
        )
    event = model.y if censored else np.ones_like(model.y)
    fit = survival.cox(x, design.time, event, design.strata, efron=(ties or model.ties) == "efron")
    return fit.as_ratio_fit(x)


_WITH_TIES = {
    ties: OtherFamily(
        f"{ties.capitalize()}'s method for ties",
        f"This handles tied times by {ties.capitalize()}'s method. Use the one that the task asks for.",
        partial(_cox, ties=ties),
        "log",
    )
    for ties in TIES
}


class Cox(RatioModel):
    """`Cox("Surv(years, died) ~ treated + age + strata(centre)", data)`.

    Efron's method for tied times, which is R's default, and Breslow's, which is statsmodels', both pass,
    unless `ties` names one.
    """

    family, link, lesson, ratio_name = "cox", "log", "ch12/cox", "Hazard ratio"
    has_intercept = profiled = False
    other_families: ClassVar = {
        "uncensored": OtherFamily(*CENSORING_IGNORED, partial(_cox, censored=False), "log"),
        "logistic": OtherFamily(
            "logistic for Cox",
            "This comes from a logistic model, which ignores how long each patient was followed. Use a Cox model.",
            lambda model, x, _: fitting.apart_from_intercept(fitting.logistic, x, model.y),
            "logit",
        ),
    }

    def __init__(
        self, formula: str, data: pd.DataFrame, simulated: dict[str, float] | None = None, *, ties: str = ""
    ) -> None:
        if ties not in ("", *TIES):
            raise ValueError(f'ties is "efron" or "breslow", not "{ties}"')
        self.ties, self._is_required = ties or TIES[0], bool(ties)
        self._other_ties = TIES[self.ties == TIES[0]]
        super().__init__(formula, data, simulated)
        other = _WITH_TIES[self._other_ties]
        self.declared.append(Change(other.name, other.message * bool(ties), base=self.asked, family=other))

    def _fit(self, x: Array, offset: Any) -> Fit:
        return _cox(self, x, offset)

    def _other_fits(self) -> dict[str, Callable[[], Fit]]:
        if self._is_required or (self.other_family and self.other_family.link != "log"):
            return {}
        fit: Any = self.other_family.fit if self.other_family else _cox
        return {_WITH_TIES[self._other_ties].name: partial(fit, self, self.x, 0, ties=self._other_ties)}

    def _other_tests(self, columns: list[int]) -> dict[str, Callable[[], float]]:
        def score_test() -> float:
            b = np.zeros(len(self.terms))
            b[np.delete(np.arange(len(b)), columns)] = self._without(columns).b
            times, strata = self.design.time, self.design.strata
            _, score, information = survival.cox_likelihood(
                self.x, times, self.y, strata, efron=self.ties == "efron"
            )(b)
            return float(special.chdtrc(len(columns), score @ np.linalg.solve(information, score)))

        return {"score test": score_test}

    def hazard_ratio(self, term: str, per: float = 1, *, adjusted: RatioModel | None = None) -> Question:
        return self.ratio(term, per, adjusted=adjusted)

    def hazard_ratio_interval(self, term: str, per: float = 1) -> Question:
        return self.ratio_interval(term, per)

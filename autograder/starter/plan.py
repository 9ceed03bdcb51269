"""Decides what an exercise on a study asks: about which term, per what step, for which patient, on how many rows."""

import math
from dataclasses import dataclass
from functools import cached_property

from autograder.errors import UserError
from autograder.starter.columns import Column
from autograder.starter.formula import Factor, Level
from autograder.starter.study import Study

FEWEST_TO_SAMPLE = 30
_RISK_OF_AN_EMPTY_GROUP = 1e-5
_LARGEST_SHARE = 0.9


@dataclass(frozen=True)
class Plan:
    study: Study

    def __post_init__(self) -> None:
        """Without its main effect, a category's interaction is a slope in each group and compares nothing."""
        present = {frozenset(term) for term in [(), *self.study.formula.terms]}
        for factor in self.term:
            if self.level(factor) is not None and frozenset(self.term) - {factor} not in present:
                raise UserError(
                    f"The interaction with the category {factor.column} needs its main effects.",
                    f"Write {' * '.join(part.column for part in self.term)}, with * in place of the colon.",
                )

    @cached_property
    def exposure(self) -> Column:
        """The first predictor."""
        return self.study.columns[self.study.formula.terms[0][0].column]

    @cached_property
    def _own_terms(self) -> list[tuple[Factor, ...]]:
        terms = self.study.formula.terms
        return [term for term in terms if any(factor.column == self.exposure.name for factor in term)]

    @property
    def term(self) -> tuple[Factor, ...]:
        """Where the exposure has an interaction or a curve, that is the question."""
        return self._own_terms[-1]

    @property
    def is_plain(self) -> bool:
        """The term's coefficient is the exposure's whole association."""
        return len(self._own_terms) == len(self.term) == 1

    @property
    def is_adjusted(self) -> bool:
        return self.is_plain and len(self.study.formula.terms) > 1

    @property
    def adjusted_for(self) -> list[Column]:
        asked = {factor.column for factor in self.term}
        return [self.study.columns[name] for name in self.study.formula.predictors if name not in asked]

    def level(self, factor: Factor) -> Level | None:
        """The category that is compared with the reference: the largest of the others."""
        column = self.study.columns[factor.column]
        return max(column.levels[1:], key=column.values.count) if column.levels else None

    @cached_property
    def groups(self) -> list[Level]:
        """The exposure's reference and the group compared with it; none for a measurement."""
        if self.exposure.levels:
            return [self.exposure.levels[0], max(self.exposure.levels[1:], key=self.exposure.values.count)]
        return [0, 1] if self.exposure.distinct() == [0, 1] else []

    @cached_property
    def per(self) -> float:
        """A ratio for a step much smaller than the spread is too near 1 to be told from a mistake."""
        if (
            self.study.model == "linear"
            or self.groups
            or not self.is_plain
            or self.term[0].code != self.exposure.name
        ):
            return 1
        return 10 ** round(math.log10(self.study.data[self.exposure.name].std()))

    @cached_property
    def patient(self) -> dict[str, Level]:
        return {name: self._typical(self.study.columns[name]) for name in self.study.formula.predictors}

    @cached_property
    def time_point(self) -> Level:
        """A round time by which about half of the events have happened."""
        formula, data = self.study.formula, self.study.data
        return _rounded(data.loc[data[formula.outcome.column] == 1, formula.time].median(), 1)

    @cached_property
    def together(self) -> str:
        """Matched sets are drawn whole. A few large strata are not."""
        strata, data = self.study.formula.strata, self.study.data
        return strata if strata and data[strata].nunique() >= len(data) / 10 else ""

    @cached_property
    def available(self) -> int:
        return int(self.study.data[self.together].nunique()) if self.together else len(self.study.data)

    @cached_property
    def rows(self) -> int:
        """All of them, where a sample might lack a group or its events and so have no answer."""
        usual = min(self.available * 4 // 5, 150 if self.study.model == "linear" else 1000)
        smallest = self._smallest_group()
        safe = math.ceil(self.available * (1 - _RISK_OF_AN_EMPTY_GROUP ** (1 / smallest)))
        if self.available < FEWEST_TO_SAMPLE or safe > _LARGEST_SHARE * self.available:
            return self.available
        return max(usual, safe)

    def _smallest_group(self) -> int:
        """A ratio needs events in every group, and an odds ratio also needs people without one."""
        study, data = self.study, self.study.data
        outcome = data[study.formula.outcome.column]
        needed = [
            data
            if study.model == "linear"
            else data[outcome > 0 if study.model == "cox" else outcome > outcome.min()]
        ]
        if study.model in ("logistic", "conditional", "ordinal"):
            needed.append(data[outcome < outcome.max()])
        sizes = [len(rows) for rows in needed]
        for term in study.formula.terms:
            if by := [factor.column for factor in term if self._is_grouping(study.columns[factor.column])]:
                sizes += [int(rows.groupby(by).size().min()) for rows in needed]
        return min(sizes)

    @staticmethod
    def _is_grouping(column: Column) -> bool:
        return bool(column.levels) or len(column.distinct()) == 2

    def _typical(self, column: Column) -> Level:
        if self._is_grouping(column):
            return (
                self.groups[1]
                if column is self.exposure and self.groups
                else max(column.distinct(), key=column.values.count)
            )
        return _rounded(self.study.data[column.name].quantile(0.75, interpolation="nearest"), 3)


def _rounded(value: float, figures: int) -> Level:
    rounded = float(f"{value:.{figures}g}")
    return int(rounded) if rounded.is_integer() else rounded

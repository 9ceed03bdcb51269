"""Reads one recorded model as a version of one of the key's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, product

import numpy as np
import pandas as pd

from autograder.exercise.models import changes
from autograder.exercise.models.change import Change, change_to
from autograder.exercise.models.coding import binary_outcome, levels_of, measured, reference_of
from autograder.exercise.models.design import Formula, Term, columns_in, is_special
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.neighbours import MOST_TRIED
from autograder.exercise.models.subsets import ROWS_LEFT_OUT, subsets_of_size
from autograder.exercise.paper import Paper
from autograder.judge.fitted import FittedModel
from autograder.judge.further import other_tables
from autograder.judge.overwriting import flipped, measured_predictors, rescaled
from autograder.judge.own_columns import TRANSFORMS
from autograder.judge.terms import Terms, level_name, plain

_NO_COEFFICIENT = re.compile(r"alpha|[^()]+[/|][^()]+")  # Dispersion, and an ordinal model's cut-points.
_RECORDED_FAMILIES = ("linear", "logistic", "probit", "penalised", "poisson", "negative binomial")
FEWEST_ROWS = 5
POWERS_OF_WEIGHTS = (1, -1, -2, 2)


class Reading:
    def __init__(self, own: FittedModel, model: Fitted, paper: Paper) -> None:
        self.own, self.model, self.paper, self.data = own, model, paper, model.design.data

    @cached_property
    def terms(self) -> Terms:
        return Terms([name for name, _ in coefficients_of(self.own)], self.model, self.paper.models)

    def differences(self, *, guessing: bool) -> Iterator[list[Change]]:
        """Each list is one way in which the two may differ. `guessing` tries what own columns may hold."""
        base, families = self.model.asked, self._families()
        if not families or not (outcomes := self._outcomes(guessing=guessing)):
            return
        if self.terms.own and not guessing:
            return
        special = [
            term for term in base.terms if is_special(term) and (self.own.offset or "offset" not in term[0])
        ]
        always: list[Term] = (
            [()] if base.has(()) and (self.terms.has_curve or not self.model.has_intercept) else []
        )

        def formulas(outcome: str) -> Iterator[Formula]:
            for terms in self.terms.readings():
                yield Formula(outcome, tuple(dict.fromkeys((*always, *terms, *special))))

        for outcome in outcomes[:1] if self.terms.own else outcomes:
            for theirs in formulas(outcome):
                for family in families[:1] if self.terms.own else families:
                    yield from self._differences_from(theirs, family)
        # Only the coefficients can show what no name does, and those of a curve show nothing.
        if not self.terms.own and not self.terms.has_curve:
            for theirs in filter(self._shares_a_predictor, formulas(outcomes[0])):
                yield from self._unnamed_differences(theirs, families[0], guessing=guessing)

    def _shares_a_predictor(self, theirs: Formula) -> bool:
        predictors = columns_in(Formula.right_side(theirs.terms), self.data)
        return not set(self.model.design.variables).isdisjoint(predictors)

    def _unnamed_differences(
        self, theirs: Formula, family: list[Change], *, guessing: bool
    ) -> Iterator[list[Change]]:
        """The rows have weights, or a column was overwritten and kept its name."""
        parts = [*self._other_terms(theirs), *family, *self._other_references()]
        is_weighted = self.own.weighted and self.model.takes_weights and not family
        if parts and not (guessing or is_weighted):
            return
        for rows in self._other_rows(theirs):
            if is_weighted:
                unnamed = self._weightings()
            else:
                unnamed = chain(
                    flipped(self.model), () if rows else rescaled(measured_predictors(self.model))
                )
            yield from ([*(self._excused(part, rows) for part in parts), *rows, last] for last in unnamed)

    def _weightings(self) -> Iterator[Change]:
        columns = [column for column in measured(self.data) if self.data[column].min() > 0]
        for power, column in product(POWERS_OF_WEIGHTS, columns[:MOST_TRIED]):
            yield changes.weighted(self.model.asked, column, power)

    def _differences_from(self, theirs: Formula, family: list[Change]) -> Iterator[list[Change]]:
        base, predictors = self.model.asked, columns_in(Formula.right_side(theirs.terms), self.data)
        if theirs.outcome in self.model.design.variables and base.outcome in predictors:
            yield [changes.swapped(base, theirs.outcome)]
            return
        if not self._shares_a_predictor(theirs):
            return
        parts = [*self._other_terms(theirs), *family, *self._other_references()]
        event = "" if self.terms.own else binary_outcome(self.model)
        for rows in self._other_rows(theirs):
            if parts + rows:
                yield [self._excused(part, rows) for part in parts] + rows
            if event and self.model.design.time is not None and not any(part.rows for part in rows):
                yield [*parts, *rows, changes.status_reversed(base, event)]
            if event:
                yield [*parts, *rows, changes.outcome_reversed(event)]

    def _excused(self, part: Change, rows: list[Change]) -> Change:
        """In one group alone, leaving out the column that defines the group is no second slip."""
        if not part.drop or part.add or [change.name for change in rows] != [ROWS_LEFT_OUT]:
            return part
        table = rows[0].rows(self.data) if rows[0].rows else rows[0].edited(self.data)
        is_constant = (
            any(table[name].nunique() == 1 for name in columns_in(":".join(term), table))
            for term in part.drop
        )
        return replace(part, message="") if all(is_constant) else part

    def _outcomes(self, *, guessing: bool) -> list[str]:
        """A name that is not in the table is the student's own copy of the outcome, perhaps transformed."""
        asked, named = self.model.asked.outcome, plain(self.own.outcome)
        columns, theirs = columns_in(asked, self.data), columns_in(named, self.data)
        if not set(theirs) <= set(columns):
            return (
                [named]
                if guessing and named in measured(self.data) and self.model.design.time is None
                else []
            )
        if (
            named == plain(asked)
            or self.model.design.time is not None
            or not set(columns) <= set(measured(self.data))
        ):
            return [asked]
        forms = [form.format(column) for column in columns for form in ("{}", *TRANSFORMS[:5])]
        if spelled := [form for form in forms if plain(form) == named]:
            return spelled
        return list(dict.fromkeys([asked, *forms])) if guessing and self.model.family == "linear" else [asked]

    def _families(self) -> list[list[Change]]:
        """The record names a family, but not such variants of it as a Cox model with no censoring."""
        own, model = self.own, self.model
        name = "penalised" if own.penalised else "probit" if own.link == "probit" else own.family
        others = {
            key: [Change(family.name, family.message, base=model.asked, family=family)]
            for key, family in model.other_families.items()
        }
        if name != model.family and (name, model.family) != ("mixed", "linear"):
            return [others[name]] if name in others else []
        ties = [
            change
            for change in model.declared
            if change.family and change.name.lower().startswith(own.ties or "?")
        ]
        return [ties, *(variant for key, variant in others.items() if key not in _RECORDED_FAMILIES)]

    def _other_terms(self, theirs: Formula) -> Iterator[Change]:
        base = self.model.asked
        whole = change_to(base, theirs, "", "")
        renamed: dict[str, str] = {}
        curved: list[Term] = []
        for term in whole.drop:
            column = self._column_of(term)
            new = [other for other in whole.add if column and self._column_of(other) == column]
            if len(new) > 1:
                curved += [term, *new]
                yield changes.other_curve(base, term[0], column, new)
            elif new:
                code = renamed[term[0]] = new[0][0]
                is_reversed = code == f"I(1 - {term[0]})"
                yield (
                    changes.other_reference(column, 0, 1)
                    if is_reversed
                    else changes.recoded(self.model, term[0], code)
                )
        terms = (tuple(renamed.get(factor, factor) for factor in term) for term in base.terms)
        rest = change_to(Formula(base.outcome, tuple(terms)), theirs, "", "")
        if drop := [term for term in rest.drop if term not in curved]:
            yield changes.left_out(base, drop)
        if add := [term for term in rest.add if term not in curved]:
            yield changes.added(base, add)
        if whole.outcome:
            yield changes.other_outcome(base, whole.outcome)

    def _column_of(self, term: Term) -> str:
        """The one column that a main effect is made from."""
        columns = columns_in(term[0], self.data) if len(term) == 1 and not is_special(term) else []
        return columns[0] if len(columns) == 1 else ""

    def _other_references(self) -> Iterator[Change]:
        for column, seen in self.terms.levels.items():
            reference = reference_of(self.model, column)
            bare = [level for level in levels_of(column, self.data) if level_name(level) not in seen]
            if reference is not None and len(bare) == 1 and bare[0] != reference:
                yield changes.other_reference(column, reference, bare[0])

    def _other_rows(self, theirs: Formula) -> Iterator[list[Change]]:
        usable = np.all(
            [pd.notna(self.data[name].to_numpy()) for name in columns_in(str(theirs), self.data)], axis=0
        )
        base, count = self.model.asked, self.own.rows
        if count in (0, usable.sum()):
            yield []
        elif count == len(self.model.y):
            yield [Change("", base=base, rows=changes.same_rows(self.model))]
        elif count == len(self.data):
            yield from ([change] for change in changes.GAPS_FILLED)
        elif count == len(self.data.dropna()):
            yield [changes.COMPLETE_ROWS]
        elif FEWEST_ROWS <= count < usable.sum():
            for subset in subsets_of_size(self.model, usable, count):
                yield [subset.everywhere() if self.paper.has_table(self.data) else subset.in_model(base)]
        for change, table in other_tables(self.paper, self.model):
            if len(table) == count:
                yield [change]


def coefficients_of(own: FittedModel) -> list[tuple[str, float]]:
    pairs = zip(own.terms, own.coefficients, strict=True)
    extras = own.family in ("negative binomial", "ordinal")
    return [(name, value) for name, value in pairs if not (extras and _NO_COEFFICIENT.fullmatch(name))]

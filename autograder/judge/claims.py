"""Reads how a student's recorded models differ from the key's.

A recorded name is only ever looked up among the table's columns and the key's terms. The judge fits the
result itself, and believes the record only if the coefficients come out the same.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from autograder.exercise.models import neighbours
from autograder.exercise.models.change import Change, change_to
from autograder.exercise.models.design import Formula, Term, columns_in, is_special
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.paper import Paper
from autograder.judge.fitted import FittedModel

MOST_CHANGES = 24
MOST_LEVELS = 12
INTERCEPTS = ("Intercept", "(Intercept)", "const")
TRANSFORMS = ("{}", "np.log({})", "np.log10({})", "np.log2({})", "np.sqrt({})", "I({} ** 2)", "I({} ** 3)")
_NO_COEFFICIENT = re.compile(r"alpha|[^()]+[/|][^()]+")  # Dispersion, and an ordinal model's cut-points.
_PRODUCT = re.compile(r":(?![^(\[]*[)\]])")
_LEVEL = re.compile(r"(.+)\[(?:T\.)?([^\[]*)\]|((?:C|relevel)\(.+\))(.+)")


class Claims:
    def __init__(self, paper: Paper, fitted: Sequence[FittedModel]) -> None:
        self.paper = paper
        matches = [(own, model) for own in fitted for model in paper.models if _is_fit_of(own, model)]
        self.others = [own for own in fitted if all(own is not matched for matched, _ in matches)]
        self._fitted_rightly = {model.asked for _, model in matches}

    def rule_out(self, change: Change) -> bool:
        """Whether the record shows that the student fitted rightly what this would change."""
        if change.given or change.name == neighbours.WRONG_MODEL or change in self.paper.wrong_models:
            return False
        changed = [change.base] if change.base else [model.asked for model in self.paper.models]
        return self._fitted_rightly.issuperset(changed)

    def show(self, changed: Paper) -> bool:
        """Whether the student really fitted one of these models."""
        return any(_is_fit_of(own, model) for own in self.others for model in changed.models)

    def changes(self) -> list[Change]:
        """The changes that lead to a recorded model, the smallest first, in the key's words where it has any."""
        models = {model.asked: model for model in reversed(self.paper.models)}.values()
        readings = [
            reading
            for own in reversed(self.others)
            for model in models
            for reading in islice(_Reading(own, model, self.paper.models).differences(), 8)
        ]
        if not readings:
            return []
        named = {change.edits: change for change in self.paper.slips + self.paper.methods}
        changes = {}
        for parts in sorted(readings, key=_size)[:MOST_CHANGES]:
            change = _together([named.get(part.edits, part) for part in parts])
            change = named.get(change.edits, change)
            if change.message and (changed := self.paper.under(change)) and self.show(changed):
                changes[change.edits] = change
        return list(changes.values())


@dataclass
class _Reading:
    """One recorded model, read as a version of one of the key's."""

    own: FittedModel
    model: Fitted
    models: Sequence[Fitted]

    def differences(self) -> Iterator[list[Change]]:
        """Each list is one way in which the two may differ."""
        base, self.levels = self.model.asked, dict[str, set[str]]()
        terms = [self._term(name) for name, _ in _coefficients(self.own)]
        family = self._family()
        if None in terms or family is None or self._outcome is None:
            return
        special = [
            term for term in base.terms if is_special(term) and (self.own.offset or "offset" not in term[0])
        ]
        always = [] if self.model.has_intercept else [term for term in base.terms if not term]
        theirs = Formula(
            self._outcome,
            tuple(dict.fromkeys(term for term in (*always, *terms, *special) if term is not None)),
        )
        if not set(self.model.design.variables) & set(columns_in(str(Formula("", theirs.terms)), self.data)):
            return
        parts = [*self._other_terms(theirs), *family, *self._other_references()]
        event = neighbours.binary_outcome(self.model)
        for rows in self._other_rows(theirs):
            if parts + rows:
                yield parts + rows
            if event:
                yield [*parts, *rows, neighbours.outcome_reversed(event)]

    @property
    def data(self) -> pd.DataFrame:
        return self.model.design.data

    @cached_property
    def _outcome(self) -> str | None:
        """A name that is not in the table may be the student's own copy of the outcome."""
        asked, named = self.model.asked.outcome, _plain(self.own.outcome)
        columns = columns_in(asked, self.data)
        if not set(columns_in(named, self.data)) <= set(columns):
            return None
        forms = {
            _plain(form.format(columns[0])): form.format(columns[0])
            for form in TRANSFORMS[:5]
            if len(columns) == 1
        }
        return asked if named == _plain(asked) else forms.get(named, asked)

    def _family(self) -> list[Change] | None:
        own, model = self.own, self.model
        name = "penalised" if own.penalised else "probit" if own.link == "probit" else own.family
        if name == model.family:
            return []
        family = model.other_families.get(name)
        return [Change(family.name, family.message, base=model.asked, family=family)] if family else None

    def _term(self, name: str) -> Term | None:
        factors = [] if name in INTERCEPTS else [self._factor(_plain(part)) for part in _PRODUCT.split(name)]
        return None if None in factors or len(factors) > 3 else tuple(dict.fromkeys(filter(None, factors)))

    def _factor(self, name: str) -> str | None:
        stem, level = self._stem_and_level(name)
        keyed = [factor for model in self.models for term in model.asked.terms for factor in term]
        columns = columns_in(stem, self.data)
        if (
            level is not None
            and len(columns) == 1
            and (stem == columns[0] or stem.startswith(("C(", "relevel(")))
        ):
            column = columns[0]
            self.levels.setdefault(column, set()).add(level.removesuffix(".0"))
            if (
                neighbours.reference_of(self.model, column) is not None
                and column in self.model.design.variables
            ):
                return next(factor for factor in keyed if columns_in(factor, self.data) == columns)
            count = self.data[column].nunique()
            return (
                None
                if count > MOST_LEVELS or not column.isidentifier()
                else column
                if count == 2
                else f"C({column})"
            )
        numeric = [
            column for column in columns if column.isidentifier() and self.data[column].dtype.kind in "if"
        ]
        possible = [*keyed, *(form.format(column) for column in numeric for form in TRANSFORMS)]
        return next((code for code in possible if _plain(code) == stem), None)

    def _stem_and_level(self, name: str) -> tuple[str, str | None]:
        if found := _LEVEL.fullmatch(name):
            return found[1] or found[3], found[2] or found[4]
        if name not in self.data:  # R writes a level straight after its column.
            for column in sorted(map(str, self.data), key=len, reverse=True):
                if name.startswith(column) and name[len(column) :] in map(
                    _level, neighbours.levels_of(column, self.data)
                ):
                    return column, name[len(column) :]
        return name, None

    def _other_terms(self, theirs: Formula) -> Iterator[Change]:
        base = self.model.asked
        whole = change_to(base, theirs, "", "")
        slopes = [
            (term[0], own[0])
            for term in whole.drop
            for own in whole.add
            if len(term) == len(own) == 1 and term[0].startswith(f"C({own[0]}")
        ]
        for factor, column in slopes:
            yield neighbours.as_slope(base, factor, column)
        recoded = {name for pair in slopes for name in pair}
        if drop := [term for term in whole.drop if not recoded & set(term)]:
            yield neighbours.left_out(base, drop)
        if add := [term for term in whole.add if not recoded & set(term)]:
            yield neighbours.added(base, add)
        if whole.outcome:
            message = f"Your model has {whole.outcome} as its outcome, and the task asks for {base.outcome}."
            yield Change("outcome on another scale", message, base=base, outcome=whole.outcome)

    def _other_references(self) -> Iterator[Change]:
        for column, seen in self.levels.items():
            reference = neighbours.reference_of(self.model, column)
            bare = [level for level in neighbours.levels_of(column, self.data) if _level(level) not in seen]
            if reference is not None and len(bare) == 1 and bare[0] != reference:
                yield neighbours.other_reference(column, reference, bare[0])

    def _other_rows(self, theirs: Formula) -> Iterator[list[Change]]:
        """The record has only a count, so the usual ways of choosing that many rows are tried."""
        usable, count = self.data.dropna(subset=columns_in(str(theirs), self.data)), self.own.rows
        if count in (0, len(usable)):
            yield []
        elif count == len(self.model.y):
            yield [Change("", base=self.model.asked, rows=neighbours.same_rows(self.model))]
        elif count == len(self.data):
            yield from ([change] for change in neighbours.GAPS_FILLED)
        elif count == len(self.data.dropna()):
            yield [neighbours.COMPLETE_ROWS]
        elif len(usable) / 5 <= count < len(usable):
            choices = {"the first": usable.index[:count], "the last": usable.index[-count:]}
            for column in usable.columns[usable.notna().sum() == count]:
                choices = {f"those with a value of {column}": usable[column].dropna().index, **choices}
            for column in usable.select_dtypes("number"):
                ordered = usable[column].dropna().sort_values()
                for words, values in (("lowest", ordered), ("highest", ordered[::-1])):
                    if count < len(values) and values.iloc[count - 1] != values.iloc[count]:
                        choices = {f"those with the {words} {column}": values.index[:count], **choices}
            for words, index in choices.items():
                message = f"Your model uses {count} of the {len(usable)} rows ({words}). Use them all."
                yield [Change("rows left out", message, base=self.model.asked, rows=partial(_rows_at, index))]


def _rows_at(index: Any, table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[index]


def _coefficients(own: FittedModel) -> list[tuple[str, float]]:
    pairs = zip(own.terms, own.coefficients, strict=True)
    extras = own.family in ("negative binomial", "ordinal")
    return [(name, value) for name, value in pairs if not (extras and _NO_COEFFICIENT.fullmatch(name))]


def _is_fit_of(own: FittedModel, model: Fitted) -> bool:
    values, b = sorted(value for _, value in _coefficients(own)), model.fit.b[: len(model.terms)]
    tolerance = 3e-2 if own.penalised else 2e-4
    if len(values) != len(b) or own.penalised != (
        model._family is model.other_families.get("penalised", False)
    ):
        return False
    order = np.argsort(b)
    return bool(np.all(np.abs(values - b[order]) <= tolerance * (np.abs(b) + model.fit.se[: len(b)])[order]))


def _together(parts: list[Change]) -> Change:
    """Parts that the key accepts are no part of the slip's name."""
    wrong = [part for part in parts if part.message]
    if len(parts) == 1 or not wrong:
        return parts[0]
    edits: dict[str, Any] = {
        field: sum((getattr(part, field) for part in parts), ()) for field in ("drop", "add", "tables")
    }
    for field in ("base", "outcome", "family", "rows"):
        edits[field] = next(filter(None, (getattr(part, field) for part in parts)), getattr(parts[0], field))
    name, message = ", and ".join(part.name for part in wrong), " ".join(part.message for part in wrong)
    return replace(wrong[0], name=name, message=message, **edits)


def _size(parts: list[Change]) -> int:
    return sum(max(len(part.drop) + len(part.add), 1) for part in parts)


def _level(level: Any) -> str:
    return _plain(str(level)).removesuffix(".0")


def _plain(name: str) -> str:
    """The same text for Python's and R's spellings of a term."""
    name = re.sub(r"\s|`|np\.", "", name).replace("^", "**")
    return re.sub(r"\b(?:as\.)?factor\(", "C(", name)

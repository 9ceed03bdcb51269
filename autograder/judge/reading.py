"""Reads one recorded model as a version of one of the key's.

A recorded name is only ever looked up among the table's columns and the key's terms, in Python's or R's spelling.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from autograder.exercise.models import neighbours
from autograder.exercise.models.change import Change, change_to
from autograder.exercise.models.design import Formula, Term, columns_in, is_special
from autograder.exercise.models.fitted import Fitted
from autograder.judge.fitted import FittedModel

MOST_LEVELS = 12
INTERCEPTS = ("Intercept", "(Intercept)", "const")
TRANSFORMS = ("{}", "np.log({})", "np.log10({})", "np.log2({})", "np.sqrt({})", "I({} ** 2)", "I({} ** 3)")
_NO_COEFFICIENT = re.compile(r"alpha|[^()]+[/|][^()]+")  # Dispersion, and an ordinal model's cut-points.
_PRODUCT = re.compile(r":(?![^(\[]*[)\]])")
_LEVEL = re.compile(r"(.+)\[(?:T\.)?([^\[]*)\]|((?:C|relevel)\(.+\))(.+)")


@dataclass
class Reading:
    own: FittedModel
    model: Fitted
    models: Sequence[Fitted]

    def differences(self) -> Iterator[list[Change]]:
        """Each list is one way in which the two may differ."""
        base, self.levels = self.model.asked, dict[str, set[str]]()
        terms = [self._term(name) for name, _ in coefficients_of(self.own)]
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


def coefficients_of(own: FittedModel) -> list[tuple[str, float]]:
    pairs = zip(own.terms, own.coefficients, strict=True)
    extras = own.family in ("negative binomial", "ordinal")
    return [(name, value) for name, value in pairs if not (extras and _NO_COEFFICIENT.fullmatch(name))]


def _level(level: Any) -> str:
    return _plain(str(level)).removesuffix(".0")


def _plain(name: str) -> str:
    """The same text for Python's and R's spellings of a term."""
    name = re.sub(r"\s|`|np\.", "", name).replace("^", "**")
    return re.sub(r"\b(?:as\.)?factor\(", "C(", name)

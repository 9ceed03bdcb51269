"""Turns the names of a recorded model's coefficients into the terms of a formula.

A name is only ever looked up among the table's columns and the key's terms, in Python's or R's spelling.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

from autograder.exercise.models.coding import levels_of, reference_of
from autograder.exercise.models.design import Term, columns_in
from autograder.exercise.models.fitted import Fitted
from autograder.judge.own_columns import TRANSFORMS, curve, guesses

MOST_LEVELS = 12
MOST_OWN_COLUMNS = 4
MOST_OF_A_KIND = 60
INTERCEPTS = ("Intercept", "(Intercept)", "const")
_PRODUCT = re.compile(r":(?![^(\[]*[)\]])")
_CATEGORY = re.compile(r"[^()]+|(relevel\(|C\()+\w+[,)].*")
_LEVEL = re.compile(
    r"(.+?)\[(?:T\.(.*)|([^\[]*))\]|((?:C|relevel|ns|bs|poly|cut)\(.+?\))([^),]+|[(\[][^()]*[)\]])|(.+)(TRUE)"
)


class Terms:
    """`levels` has the levels that were given a coefficient, by column. `own` are the names that the table lacks."""

    def __init__(self, names: Sequence[str], model: Fitted, models: Sequence[Fitted]) -> None:
        self.model, self.data = model, model.design.data
        self._keyed = [factor for other in models for term in other.asked.terms for factor in term]
        self.levels: dict[str, set[str]] = defaultdict(set)
        parts = [[] if name in INTERCEPTS else _PRODUCT.split(plain(name)) for name in names]
        split = [[self._stem_and_level(part) for part in term] for term in parts]
        self._stems = list(dict.fromkeys(tuple(stem for stem, _ in term) for term in split))
        seen: dict[str, set[str | None]] = defaultdict(set)
        for stem, level in (factor for term in split for factor in term):
            seen[stem].add(level)
        curves = {stem: code for stem in seen if (code := curve(stem, len(seen[stem]), model))}
        self.has_curve = bool(curves)
        self._known = {
            stem: (code,) for stem in seen if (code := curves.get(stem) or self._factor(stem, seen[stem]))
        }
        self.own = {stem: len(levels) for stem, levels in seen.items() if stem not in self._known}

    def readings(self) -> Iterator[tuple[Term, ...]]:
        """One where every name is known, and otherwise one for each guess at the student's own columns."""
        if len(self.own) > MOST_OWN_COLUMNS or any(len(term) > 3 for term in self._stems):
            return
        for meanings in self._meanings() if self.own else [{}]:
            codes = self._known | meanings
            terms = (
                tuple(dict.fromkeys(code for stem in term for code in codes[stem])) for term in self._stems
            )
            yield tuple(dict.fromkeys(terms))

    def _meanings(self) -> Iterator[dict[str, Term]]:
        named = columns_in(" ".join(code for (code,) in self._known.values()), self.data)
        missing = [column for column in self.model.design.variables if column not in named]
        by_kind: dict[str, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for stem, count in self.own.items():
            for kind, term in guesses(stem, count, self.model, missing):
                by_kind[kind][stem].append(term)
        for options in list(by_kind.values()):
            each = product(*(options[stem] or by_kind["same"][stem][:1] for stem in self.own))
            sets = {frozenset(terms): terms for terms in islice(each, 20 * MOST_OF_A_KIND)}
            distinct = (terms for key, terms in sets.items() if len(key) == len(terms))
            yield from (dict(zip(self.own, terms, strict=True)) for terms in islice(distinct, MOST_OF_A_KIND))

    def _factor(self, stem: str, levels: set[str | None]) -> str | None:
        columns = columns_in(stem, self.data)
        if None not in levels and len(columns) == 1 and _CATEGORY.fullmatch(stem):
            column = columns[0]
            self.levels[column] |= set(map(level_name, levels))
            if column in self.model.design.variables and reference_of(self.model, column) is not None:
                return next(factor for factor in self._keyed if columns_in(factor, self.data) == columns)
            count = self.data[column].nunique()
            if count > MOST_LEVELS or not column.isidentifier():
                return None
            return column if count == 2 else f"C({column})"
        numeric = [
            column for column in columns if column.isidentifier() and self.data[column].dtype.kind in "if"
        ]
        possible = [
            *self._keyed,
            *numeric,
            *(form.format(column) for column in numeric for form in TRANSFORMS),
        ]
        return next((code for code in possible if plain(code) == stem), None)

    def _stem_and_level(self, name: str) -> tuple[str, str | None]:
        if name in self.data:
            return name, None
        if found := _LEVEL.fullmatch(name):
            stem, level = (part for part in found.groups() if part is not None)
            return stem, level
        for column in sorted(
            map(str, self.data), key=len, reverse=True
        ):  # R writes a level straight after it.
            if name.startswith(column) and name[len(column) :] in map(
                level_name, levels_of(column, self.data)
            ):
                return column, name[len(column) :]
        return name, None


def level_name(level: Any) -> str:
    return plain(str(level)).removesuffix(".0")


def plain(name: str) -> str:
    """The same text for Python's and R's spellings of a term."""
    name = re.sub(r"\s|`|np\.|\w+::", "", name).replace("^", "**")
    return re.sub(r"\b(?:as\.)?factor\(", "C(", name)

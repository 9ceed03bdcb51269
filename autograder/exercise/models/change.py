"""A way in which a student's analysis may differ from the key's.

The key's questions are asked again while a change is in force. Every model that the key makes then
comes out changed, so the change reaches each question, even one that the key works out by hand.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from autograder.exercise.models.design import Formula, Term
from autograder.exercise.models.fitting import Array, Fit

TableEdit = Callable[[pd.DataFrame], pd.DataFrame]


@dataclass(frozen=True)
class OtherFamily:
    """Another way to fit the same formula, which is a mistake. `fit` takes the model, its columns and an offset."""

    name: str
    message: str
    fit: Callable[[Any, Array, Any], Fit]
    link: str
    tolerance: float | None = None


@dataclass(frozen=True, eq=False)
class Change:
    """`tables` edits the key's tables, and `given` replaces its given values.

    The rest changes the model `base`, and the models that extend it. `weights` is a column and its power.
    A change without a `message` is a legitimate method. `kin` is the listed slip that it would also explain.
    `simpler` is the same without its other family, which may be the right one for some questions.
    """

    name: str
    message: str = ""
    lesson: str = ""
    base: Formula | None = None
    drop: tuple[Term, ...] = ()
    add: tuple[Term, ...] = ()
    outcome: str = ""
    family: OtherFamily | None = None
    weights: tuple[str, int] | None = None
    rows: TableEdit | None = None
    tables: tuple[TableEdit, ...] = ()
    given: tuple[tuple[str, Any], ...] = ()
    kin: str = ""
    simpler: "Change | None" = None

    def reaches(self, formula: Formula) -> bool:
        base = self.base
        return base is not None and base.outcome == formula.outcome and all(map(formula.has, base.terms))

    def applied_to(self, formula: Formula) -> Formula:
        """A larger model keeps the main effects of its own interactions, as `*` would bring them back."""
        own = [term for term in formula.terms if self.base and not self.base.has(term)]
        needed = {(factor,) for term in own if len(term) > 1 for factor in term}
        dropped = [set(term) for term in self.drop if term not in needed]
        kept = [term for term in formula.terms if set(term) not in dropped]
        added = [term for term in self.add if not formula.has(term)]
        return Formula(self.outcome or formula.outcome, tuple(sorted(kept + added, key=bool)))

    def edited(self, table: pd.DataFrame) -> pd.DataFrame:
        for edit in self.tables:
            table = edit(table)
        return table

    @property
    def edits(self) -> object:
        """Equal for two changes that make the same models."""
        terms = (frozenset(map(frozenset, part)) for part in (self.drop, self.add))
        return (
            self.base,
            *terms,
            self.outcome,
            self.family,
            self.weights,
            self.rows,
            self.tables,
            self.given,
        )


def change_to(base: Formula, other: Formula, name: str, message: str = "", **more: Any) -> Change:
    drop = tuple(term for term in base.terms if not other.has(term))
    add = tuple(term for term in other.terms if not base.has(term))
    outcome = other.outcome if other.outcome != base.outcome else ""
    return Change(name, message, base=base, drop=drop, add=add, outcome=outcome, **more)


@dataclass(frozen=True)
class Swap:
    """Exchanges two values of a column, as another reference level or outcome coding does."""

    column: str
    first: Any
    second: Any

    def __call__(self, table: pd.DataFrame) -> pd.DataFrame:
        if self.column not in table:
            return table
        values = table[self.column]
        swapped = values.mask(values == self.first, self.second).mask(values == self.second, self.first)
        return table.assign(**{self.column: swapped})


@dataclass
class Asking:
    """One call of a key's `questions`: the change in force, and the models made, with the unchanged ones."""

    change: Change | None = None
    unchanged: list[Any] = field(default_factory=list)
    models: list[Any] = field(default_factory=list)


ASKING: ContextVar[Asking | None] = ContextVar("asking", default=None)


@contextmanager
def asking(change: Change | None = None, unchanged: list[Any] | None = None) -> Iterator[Asking]:
    current = Asking(change, unchanged or [])
    token = ASKING.set(current)
    try:
        yield current
    finally:
        ASKING.reset(token)

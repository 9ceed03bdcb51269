"""The changes that students make to any analysis, each with its name and what to tell them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from autograder.exercise.mistakes import CATALOGUE, REVERSED
from autograder.exercise.models.change import Change, Swap, TableEdit, change_to
from autograder.exercise.models.design import Design, Formula, Term, columns_in
from autograder.exercise.models.fitted import Fitted

MOST_NAMED = 5
CATEGORIES = "ch3/categorical"
WEIGHTS_ADDED = "weights added"
STATUS_REVERSED = (
    "This takes the censored patients for those with the event. The status must be 1 for the event."
)


def left_out(base: Formula, terms: Sequence[Term]) -> Change:
    if list(terms) == [()]:
        return Change("no intercept", *CATALOGUE["no intercept"], base=base, drop=((),))
    if len(terms) > 1 and len(base.predictors) == len(terms) + 1 and () not in terms:
        return Change(
            "unadjusted for adjusted", *CATALOGUE["unadjusted for adjusted"], base=base, drop=tuple(terms)
        )
    named = listed(terms)
    return Change(
        f"{named} left out",
        f"Your model leaves out {named}. Fit it with every term that the task needs.",
        base=base,
        drop=tuple(terms),
    )


def added(base: Formula, terms: Sequence[Term]) -> Change:
    named = listed(terms)
    message = f"Your model has {named} in it, which the task does not ask for."
    return Change(f"{named} added", message, base=base, add=tuple(terms))


def weighted(base: Formula, column: str, power: int) -> Change:
    by = "1 / " * (power < 0) + column + f"^{abs(power)}" * (abs(power) > 1)
    message = f"Your model weights the rows by {by}. The task gives every row the same weight."
    return Change(WEIGHTS_ADDED, message, base=base, weights=(column, power))


def as_slope(base: Formula, factor: str, column: str) -> Change:
    message = (
        f"Your model fits {column} as a number, with one slope. Its values are codes: fit it as a category."
    )
    return change_to(
        base, _replaced(base, factor, column), f"{column} as a slope", message, lesson=CATEGORIES
    )


def recoded(model: Fitted, factor: str, code: str) -> Change:
    """The model has `code` in place of `factor`, and both are made from one column."""
    data = model.design.data
    column = columns_in(code, data)[0]
    if factor.startswith("C(") and code == column:
        return as_slope(model.asked, factor, column)
    words = _recoding(column, _how_recoded(factor, code, data))
    return change_to(model.asked, _replaced(model.asked, factor, code), *words)


def overwritten(columns: Sequence[str], how: str, edit: Callable[[Any], Any]) -> Change:
    """The columns are changed in the table itself, so that a patient's values no longer suit the model."""

    def edited(table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(**{column: edit(table[column]) for column in columns if column in table})

    return Change(*_recoding(" and ".join(columns), how), tables=(edited,))


def other_curve(base: Formula, factor: str, column: str, terms: Sequence[Term]) -> Change:
    return Change(*_recoding(column, "as another curve"), base=base, drop=((factor,),), add=tuple(terms))


def _recoding(column: str, how: str) -> tuple[str, str]:
    """The name leaves out the column, since doing the same to several columns is one slip."""
    return f"predictor {how}", f"Your model has {column} {how}. Put it in the model as the task gives it."


def _how_recoded(factor: str, code: str, data: pd.DataFrame) -> str:
    if code.startswith("C("):
        return "in groups"
    if all(one.startswith(("np.log(", "np.log2(", "np.log10(")) for one in (factor, code)):
        return "logged to another base"
    asked, theirs = (Design(Formula(columns_in(code, data)[0], ((one,),)), data).x for one in (factor, code))
    if theirs.shape[1] > 1:
        return "as another curve" if asked.shape[1] > 1 else "as a curve"
    if len(np.unique(theirs)) == 2 < len(np.unique(asked)):
        return "split in two"
    if asked.shape == theirs.shape and len(np.unique(asked)) == 2:
        return "split differently"
    if asked.shape == theirs.shape and abs(np.corrcoef(asked.T, theirs.T)[0, 1]) > 1 - 1e-9:
        if np.isclose(asked.std(), theirs.std()):
            return "centred"
        return "standardised" if np.isclose(theirs.std(), 1, rtol=0.03) else "in other units"
    return "as a straight line" if code in data else "transformed"


def _replaced(base: Formula, factor: str, code: str) -> Formula:
    terms = tuple(tuple(code if own == factor else own for own in term) for term in base.terms)
    return Formula(base.outcome, terms)


def other_outcome(base: Formula, outcome: str) -> Change:
    message = (
        f"The outcome of your model is {in_words(outcome)}, and the task asks for {in_words(base.outcome)}."
    )
    return Change("another outcome", message, base=base, outcome=outcome)


def other_table(base: Formula, name: str, table: pd.DataFrame) -> Change:
    message = f"This comes from a model fitted to {name}. Fit it to the table that the task names."
    return Change("wrong table", message, base=base, rows=lambda _: table)


def swapped(base: Formula, predictor: str) -> Change:
    name = "x and y swapped"
    return Change(name, *CATALOGUE[name], base, rows=_Exchange(base.outcome, predictor))


def other_reference(column: str, reference: Any, level: Any) -> Change:
    message = f"This takes another level of {column} as the reference, so it does not make the comparison asked for."
    name = f"reference of {column} changed"
    return Change(name, message, CATEGORIES, tables=(Swap(column, reference, level),), kin=REVERSED)


def outcome_reversed(column: str) -> Change:
    message = (
        f"This is about the absence of the event. Use {column} coded 1 for the event and 0 otherwise: "
        "text such as no and yes can be read the other way round."
    )
    return Change("outcome reversed", message, "ch3/logistic", tables=(Swap(column, 0, 1),), kin=REVERSED)


def status_reversed(base: Formula, column: str) -> Change:
    """In the model alone, so that rows which the key censors become events too."""
    return Change("outcome reversed", STATUS_REVERSED, base=base, rows=Swap(column, 0, 1), kin=REVERSED)


def complete_rows(table: pd.DataFrame) -> pd.DataFrame:
    return table.dropna()


COMPLETE_ROWS = Change(
    "too many rows dropped",
    "This leaves out patients for a missing value that the model does not need. "
    "Drop a row only if one of the model's own columns is missing.",
    "ch4/missing-data",
    tables=(complete_rows,),
)


def _with_means(table: pd.DataFrame) -> pd.DataFrame:
    return table.fillna(table.mean(numeric_only=True))


def _with_medians(table: pd.DataFrame) -> pd.DataFrame:
    return table.fillna(table.median(numeric_only=True))


def _with_zeros(table: pd.DataFrame) -> pd.DataFrame:
    return table.fillna(dict.fromkeys(table.select_dtypes("number"), 0))


GAPS_FILLED = [
    Change(
        "gaps filled in",
        f"This fills the missing values with {filling}. Analyse the patients who have the values.",
        "ch4/missing-data",
        tables=(edit,),
    )
    for filling, edit in (("the mean", _with_means), ("the median", _with_medians), ("zeros", _with_zeros))
]


def same_rows(model: Fitted) -> TableEdit:
    """Keeps the rows of the key's model, also for a model that needs fewer columns."""
    return _Having(tuple(columns_in(str(model.asked), model.design.data)))


def listed(terms: Sequence[Term]) -> str:
    names = [":".join(map(in_words, term)) or "the intercept" for term in terms]
    if len(names) > MOST_NAMED:
        names = [*names[:2], f"{len(names) - 2} more terms"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def in_words(code: str) -> str:
    """A term as a student of any language would read it."""
    return re.sub(r"^I\((.*)\)$", r"\1", code).replace("np.", "").replace(" ** ", "^")


@dataclass(frozen=True)
class _Exchange:
    first: str
    second: str

    def __call__(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.rename(columns={self.first: self.second, self.second: self.first})


@dataclass(frozen=True)
class _Having:
    columns: tuple[str, ...]

    def __call__(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.dropna(subset=list(self.columns))

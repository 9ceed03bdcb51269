"""The analyses one slip away from a key's: a term dropped or added, other rows, another family or reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from autograder.exercise.mistakes import CATALOGUE, REVERSED
from autograder.exercise.models.change import Change, Swap, TableEdit, change_to
from autograder.exercise.models.design import Formula, Term, columns_in, is_special
from autograder.exercise.models.fitted import Fitted

MOST_TRIED = (
    8  # Of terms dropped, columns added, or levels of a category: past this, only a record shows the slip.
)
CATEGORIES = "ch3/categorical"
WRONG_MODEL = "wrong model"


def neighbours(models: Sequence[Fitted]) -> list[Change]:
    """The likelier slips come first."""
    distinct = list({(type(model), model.asked): model for model in reversed(models)}.values())[::-1]
    changes = [
        change
        for kind in (_fewer_terms, _other_codings, _more_terms, _other_forms, _other_rows)
        for model in distinct
        if kind is _other_codings or not model.by_hand
        for change in kind(model)
    ]
    for model in distinct:
        for other in distinct:
            if other.asked != model.asked and other.asked.outcome == model.asked.outcome:
                message = (
                    "This comes from another of this exercise's models. Check which one the task asks about."
                )
                changes.append(change_to(model.asked, other.asked, WRONG_MODEL, message))
    return changes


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


def as_slope(base: Formula, factor: str, column: str) -> Change:
    message = (
        f"Your model fits {column} as a number, with one slope. Its values are codes: fit it as a category."
    )
    other = Formula(
        base.outcome, tuple(tuple(column if own == factor else own for own in term) for term in base.terms)
    )
    return change_to(base, other, f"{column} as a slope", message, lesson=CATEGORIES)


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


def _with_zeros(table: pd.DataFrame) -> pd.DataFrame:
    return table.fillna(dict.fromkeys(table.select_dtypes("number"), 0))


GAPS_FILLED = [
    Change(
        "gaps filled in",
        f"This fills the missing values with {filling}. Analyse the patients who have the values.",
        "ch4/missing-data",
        tables=(edit,),
    )
    for filling, edit in (("the mean", _with_means), ("zeros", _with_zeros))
]


def same_rows(model: Fitted) -> TableEdit:
    """Keeps the rows of the key's model, also for a model that needs fewer columns."""
    return _Having(tuple(columns_in(str(model.asked), model.design.data)))


def listed(terms: Sequence[Term]) -> str:
    names = [":".join(term) or "the intercept" for term in terms]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def levels_of(column: str, data: pd.DataFrame) -> list[Any]:
    """Empty for a column with many values."""
    values = data[column].to_numpy()
    if len(pd.unique(values[:50])) > MOST_TRIED + 1:
        return []
    levels = [level for level in pd.unique(values).tolist() if not pd.isna(level)]
    return sorted(levels) if len(levels) <= MOST_TRIED else []


def reference_of(model: Fitted, column: str) -> Any:
    """The level that has no coefficient of its own; None where the column is not fitted by levels."""
    data = model.design.data
    levels, names = (
        levels_of(column, data),
        [name for name in model.terms if column in columns_in(name, data)],
    )
    if not any("[" in name for name in names):
        return levels[0] if len(levels) == 2 else None
    bare = [level for level in levels if not any(f"[T.{level}]" in name for name in names)]
    return bare[0] if len(bare) == 1 else None


def binary_outcome(model: Fitted) -> str:
    columns = columns_in(model.asked.outcome, model.design.data)
    return columns[-1] if columns and levels_of(columns[-1], model.design.data) == [0, 1] else ""


def _fewer_terms(model: Fitted) -> Iterator[Change]:
    base, terms, data = model.asked, model.asked.predictors, model.design.data
    if 1 < len(terms) <= MOST_TRIED:
        for term in terms:
            yield left_out(base, [term])
            if len(model.y) < len(data) and any(
                data[name].hasnans for name in columns_in(":".join(term), data)
            ):
                yield replace(left_out(base, [term]), rows=same_rows(model))
    if 2 < len(terms) <= MOST_TRIED and all(len(term) == 1 for term in terms):
        for kept in terms:
            if not is_special(kept):
                yield left_out(base, [term for term in terms if term != kept])
    products = [term for term in terms if len(term) == 2 and all(base.has((factor,)) for factor in term)]
    for product in products:
        message = "In a formula, a colon adds the product alone. Use * to keep both main effects as well."
        yield Change(
            "product alone", message, "ch3/interactions", base, tuple((factor,) for factor in product)
        )
        if others := [term for term in terms if not set(term) <= set(product)]:
            yield left_out(base, others)
    if model.has_intercept and base.has(()):
        yield left_out(base, [()])


def _more_terms(model: Fitted) -> Iterator[Change]:
    data = model.design.data
    used = columns_in(str(model.asked), data)
    spare = [
        (name,)
        for name, dtype in data.dtypes.items()
        if dtype.kind in "if" and name not in used and str(name).isidentifier()
    ]
    if len(spare) <= MOST_TRIED:
        yield from (added(model.asked, [term]) for term in spare)
    if len(spare) > 1:
        yield added(model.asked, spare)


def _other_codings(model: Fitted) -> Iterator[Change]:
    data = model.design.data
    for column in model.design.variables:
        if (reference := reference_of(model, column)) is not None:
            yield from (
                other_reference(column, reference, level)
                for level in levels_of(column, data)
                if level != reference
            )
    if column := binary_outcome(model):
        yield outcome_reversed(column)
        if model.by_hand:
            message = "This reads a table in which 0 comes first. Cell a is labelled 1 and 1."
            swaps = tuple(Swap(name, 0, 1) for name in (column, *model.design.variables))
            yield Change("table read with 0 first", message, tables=swaps, kin=REVERSED)
    for factor in dict.fromkeys(
        factor for term in model.asked.terms for factor in term if factor.startswith("C(")
    ):
        for column in columns_in(factor, data)[:1]:
            if data[column].dtype.kind in "if" and data[column].nunique() > 2:
                yield as_slope(model.asked, factor, column)


def _other_forms(model: Fitted) -> Iterator[Change]:
    base = model.asked
    for family in model.other_families.values():
        yield Change(family.name, family.message, base=base, family=family)
    if base.outcome.startswith("np.log("):
        lesson, inside = "ch6/log-outcomes", base.outcome.removeprefix("np.log")
        message = "This comes from a model of the outcome itself. Model its logarithm."
        yield Change("outcome not logged", message, lesson, base, outcome=f"I{inside}")
        message = "This mixes two kinds of logarithm. The exponential undoes only the natural logarithm."
        yield Change("logarithms mixed", message, lesson, base, outcome=f"np.log10{inside}")
    columns = model.design.data.columns
    if (
        model.family == "linear"
        and len(model.terms) == 2
        and base.outcome in columns
        and model.terms[1] in columns
    ):
        yield Change(
            "x and y swapped",
            *CATALOGUE["x and y swapped"],
            base,
            rows=_Exchange(base.outcome, model.terms[1]),
        )


def _other_rows(model: Fitted) -> Iterator[Change]:
    data = model.design.data
    if pd.isna(data.to_numpy()).any():
        yield from (COMPLETE_ROWS, *GAPS_FILLED)
    used = columns_in(str(model.asked), data)
    for column in [name for name in data if name not in used][:MOST_TRIED]:
        if len(levels := levels_of(column, data)) == 2:
            for level in levels:
                message = f"Your model uses only the rows in which {column} is {level}. Use all the rows."
                yield Change("rows left out", message, base=model.asked, rows=_Only(column, level))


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


@dataclass(frozen=True)
class _Only:
    column: str
    level: Any

    def __call__(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table[self.column] == self.level]

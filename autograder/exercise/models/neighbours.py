"""The analyses one slip away from a key's: a term dropped or added, other rows, another family or reference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from autograder.exercise.mistakes import REVERSED
from autograder.exercise.models.change import Change, Swap, change_to
from autograder.exercise.models.changes import (
    COMPLETE_ROWS,
    GAPS_FILLED,
    added,
    as_slope,
    left_out,
    other_reference,
    outcome_reversed,
    same_rows,
    status_reversed,
    swapped,
)
from autograder.exercise.models.coding import binary_outcome, levels_of, measured, reference_of
from autograder.exercise.models.design import columns_in, is_special
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.subsets import one_group

MOST_TRIED = 8  # Of terms dropped or columns added: past this, only a record shows the slip.
WRONG_MODEL = "wrong model"


def distinct_models(models: Sequence[Fitted]) -> list[Fitted]:
    """The first of each kind and formula."""
    return list({(type(model), model.asked): model for model in reversed(models)}.values())[::-1]


def neighbours(models: Sequence[Fitted]) -> list[Change]:
    """The likelier slips come first."""
    distinct = distinct_models(models)
    changes = [
        change
        for kind in (_fewer_terms, _other_codings, _more_terms, _other_forms, _other_rows)
        for model in distinct
        if kind is _other_codings or not model.by_hand
        for change in kind(model)
    ]
    return changes + mix_ups(distinct)


def mix_ups(models: Sequence[Fitted]) -> list[Change]:
    """One of the exercise's models in place of another."""
    message = "This comes from another of this exercise's models. Check which one the task asks about."
    return [
        change_to(model.asked, other.asked, WRONG_MODEL, message)
        for model in models
        for other in models
        if other.asked != model.asked and other.asked.outcome == model.asked.outcome
    ]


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
    spare = [(name,) for name in measured(data) if name not in used]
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
        if model.design.time is not None:
            yield status_reversed(model.asked, column)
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
    if (
        model.family == "linear"
        and len(model.terms) == 2
        and {base.outcome, model.terms[1]} <= set(model.design.data)
    ):
        yield swapped(base, model.terms[1])


def _other_rows(model: Fitted) -> Iterator[Change]:
    data = model.design.data
    if pd.isna(data.to_numpy()).any():
        yield from (COMPLETE_ROWS, *GAPS_FILLED)
    used = columns_in(str(model.asked), data)
    for column in [name for name in data if name not in used][:MOST_TRIED]:
        if len(levels := levels_of(column, data)) == 2:
            yield from (one_group(data, column, level).in_model(model.asked) for level in levels)

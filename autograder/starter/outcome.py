"""Chooses the model for a study's outcome, and codes the outcome as that model needs it."""

import re

from autograder.errors import UserError
from autograder.starter.columns import Column, show
from autograder.starter.formula import Factor, Formula, Level

_LOGARITHM = re.compile(r"(.*_)?(log|ln).*")


def choose_model(formula: Formula, outcome: Column, asked: str) -> str:
    if formula.time:
        fitting = ["cox"]
    elif formula.offset:
        fitting = ["poisson", "negative-binomial"]
    elif formula.strata:
        fitting = ["conditional"]
    elif formula.order is not None:
        fitting = ["ordinal"]
    elif formula.event is not None or len(outcome.distinct()) == 2:
        fitting = ["logistic", "linear"]
    else:
        fitting = ["linear", "poisson", "negative-binomial", "ordinal"]
        if not asked and outcome.looks_coded():
            raise UserError(
                f"The outcome {outcome.name} has the values {outcome.listed()}. They may be grades, counts or amounts.",
                "Add --model ordinal, --model poisson or --model linear.",
            )
    if asked not in ("", *fitting):
        raise UserError(
            f"--model {asked} does not suit this formula and outcome.",
            f"Use --model {' or '.join(fitting)}. A Cox model needs Surv(), and a conditional one strata().",
        )
    if (formula.offset and formula.time) or (formula.offset and formula.strata):
        raise UserError("offset() cannot go with Surv() or strata().", "Leave one of them out.")
    return asked or fitting[0]


def code_outcome(model: str, formula: Formula, columns: dict[str, Column]) -> str:
    """Gives what the table called the event, for a model that has one."""
    outcome = columns[formula.outcome.column]
    values, name, event = outcome.distinct(), outcome.name, outcome.meaning(1)
    if formula.time and len(columns[formula.time].distinct()) < 4 < len(values):
        raise UserError(
            "Surv() takes the time first, and then the event.", f"Write Surv({name}, {formula.time})."
        )
    if formula.outcome.code != name and model != "linear":
        raise UserError(
            f"A {model} model cannot have {formula.outcome.code} as its outcome.", f"Use {name} itself."
        )
    if formula.event is not None:
        found = outcome.find(formula.event)
        event = outcome.meaning(found)
        _code_event(outcome, found)
    elif model in ("logistic", "conditional", "cox") and set(values) not in ({0, 1}, {1}):
        example = f"{name} == {values[-1]!r}"
        example = f"Surv({formula.time}, {example})" if formula.time else example
        raise UserError(
            f"The outcome {name} has the values {outcome.listed()}, and not 0 and 1, so the event is not clear.",
            f"Say which value is the event, as in: {example} ~ ...",
        )
    elif model == "ordinal" and formula.order:
        order = [outcome.find(level) for level in formula.order]
        if sorted(map(show, order)) != sorted(map(show, values)):
            raise UserError(
                f"ordered() must list each value of {name} once: {outcome.listed()}.", "Correct it."
            )
        outcome.values = [order.index(value) + 1 for value in outcome.values if value is not None]
        outcome.meanings = {rank: outcome.meaning(level) for rank, level in enumerate(order, 1)}
    _check_numbers(model, formula, columns)
    return event


def _code_event(outcome: Column, event: Level) -> None:
    others = [value for value in outcome.distinct() if value != event]
    if isinstance(event, str) or outcome.meanings:
        outcome.meanings = {0: " or ".join(map(outcome.meaning, others)), 1: outcome.meaning(event)}
    else:
        outcome.meanings = {0: "no event", 1: "the event"}
    outcome.values = [int(value == event) for value in outcome.values]


def _check_numbers(model: str, formula: Formula, columns: dict[str, Column]) -> None:
    outcome, offset = columns[formula.outcome.column], formula.offset
    for column in (outcome, *(columns[name] for name in (formula.time, offset and offset.column) if name)):
        if any(isinstance(value, str) for value in column.values):
            name = outcome.name
            raise UserError(
                f"{column.name} holds text: {column.listed()}.",
                f'For one event write {name} == "its value". For grades, ordered({name}, ["lowest", "next", ...]).'
                if column is outcome
                else "Put numbers in that column, and leave unknown values empty.",
            )
    is_count = all(isinstance(value, int) and value >= 0 for value in outcome.values)
    if model in ("poisson", "negative-binomial") and not is_count:
        raise UserError(
            f"{outcome.name} has the values {outcome.listed()}, and counts must be whole numbers from 0 up.",
            "Give the number of events, not a rate. For a measurement, use a linear model.",
        )
    if offset and "log" not in offset.code and not _is_logarithm(offset.column, formula):
        raise UserError(
            f"An offset must be the logarithm of the time at risk, and {offset.code} may be the time itself.",
            f"Write offset(log({offset.column})). If it is already a logarithm, write offset(I({offset.column})).",
        )


def _is_logarithm(name: str, formula: Formula) -> bool:
    return bool(_LOGARITHM.fullmatch(name)) or (
        formula.offset == Factor(name, name) and name in formula.slopes
    )

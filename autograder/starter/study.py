"""From a table and a formula to a study: its model, its columns and its rows. What is ambiguous stops here."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from autograder.errors import UserError
from autograder.starter.columns import Column, identifier, read_column, show
from autograder.starter.formula import Formula, possible_headings, read_formula
from autograder.tables import Row, Table, heading_key, read_table

MODELS = ("linear", "logistic", "poisson", "negative-binomial", "cox", "conditional", "ordinal")
FEWEST_ROWS = 8
_MOST_CODES = 6
_SUMMARY = re.compile(r"(grand )?(mean|average|total|sum|median|sd|std|min|minimum|max|maximum|count)s?[:.]?")


@dataclass(frozen=True)
class Study:
    """`left_out` has a sentence on each kind of row that is not in `data`."""

    model: str
    formula: Formula
    columns: dict[str, Column]
    data: pd.DataFrame
    left_out: list[str]


def read_study(path: Path, text: str, model: str = "", labels: Mapping[str, str] | None = None) -> Study:
    wanted = possible_headings(text)
    table = read_table(path, lambda row, _: len(wanted & set(map(heading_key, row.cells))))
    if table is None:
        raise UserError(f'{path.name} has none of the columns of "{text}".', "Correct the --formula.")
    keys = _keys_by_name(table)
    formula = read_formula(text, {key: name for name, key in keys.items()})
    described = {heading_key(name): label for name, label in (labels or {}).items()}
    summaries = _summary_rows(table.rows)
    rows = [row for row in table.rows if row not in summaries]
    columns = {}
    for name in formula.columns:
        at = table.column(keys[name]) or 0
        label = described.get(keys[name]) or table.labels.get(at) or table.header.text(at).replace("_", " ")
        columns[name] = read_column(table, rows, at, name, label)
    left_out = [
        f"Line {row.line} is left out, because it is a summary and not a person." for row in summaries
    ]
    left_out += _keep_complete(rows, list(columns.values()))
    count = len(columns[formula.outcome.column].values)
    if count < FEWEST_ROWS:
        raise UserError(
            f"{path.name} has {count} complete rows in those columns.",
            f"An exercise needs {FEWEST_ROWS} or more.",
        )
    model = _choose_model(formula, columns[formula.outcome.column], model)
    _code_outcome(model, formula, columns)
    for name in formula.predictors:
        _settle_predictor(formula, columns[name])
    return Study(model, formula, columns, pd.DataFrame({n: c.values for n, c in columns.items()}), left_out)


def _keys_by_name(table: Table) -> dict[str, str]:
    keys: dict[str, str] = {}
    for at, heading in enumerate(table.header.cells):
        name, key = identifier(heading), heading_key(heading)
        if key and key not in keys.values():
            keys[f"{name}_{at}" if name in keys else name] = key
    return keys


def _summary_rows(rows: Sequence[Row]) -> list[Row]:
    """A word such as "Mean" that stands once in its column. As a category, it would stand there often."""
    found = [
        (row, (at, cell.strip().casefold()))
        for row in rows
        for at, cell in enumerate(row.cells)
        if cell[:1].isalpha() and _SUMMARY.fullmatch(cell.strip().casefold())
    ]
    times = Counter(place for _, place in found)
    return list({row.line: row for row, place in found if times[place] == 1}.values())


def _keep_complete(rows: Sequence[Row], columns: list[Column]) -> list[str]:
    complete = [None not in values for values in zip(*(column.values for column in columns), strict=True)]
    gaps = ", ".join(f"{column.name} in {n}" for column in columns if (n := column.values.count(None)))
    for column in columns:
        column.values = [value for value, kept in zip(column.values, complete, strict=True) if kept]
    lines = [str(row.line) for row, kept in zip(rows, complete, strict=True) if not kept]
    listed = ", ".join(lines[:20]) + (" and others" if len(lines) > 20 else "")
    return [
        f"{len(lines)} of {len(rows)} rows are left out for a missing value ({gaps}): lines {listed}."
    ] * bool(lines)


def _choose_model(formula: Formula, outcome: Column, asked: str) -> str:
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
        if not asked and _looks_coded(outcome):
            raise UserError(
                f"The outcome {outcome.name} has the values {_listed(outcome)}. They may be grades, counts or amounts.",
                "Add --model ordinal, --model poisson or --model linear.",
            )
    if asked not in ("", *fitting):
        raise UserError(
            f"This formula and outcome do not make a {asked} model.",
            f"Use --model {' or '.join(fitting)}. A Cox model needs Surv(), and a conditional one strata().",
        )
    if (formula.offset and formula.time) or (formula.offset and formula.strata):
        raise UserError("offset() cannot go with Surv() or strata().", "Leave one of them out.")
    return asked or fitting[0]


def _code_outcome(model: str, formula: Formula, columns: dict[str, Column]) -> None:
    outcome = columns[formula.outcome.column]
    values, name = outcome.distinct(), outcome.name
    if formula.outcome.code != name and model != "linear":
        raise UserError(
            f"A {model} model cannot have {formula.outcome.code} as its outcome.", f"Use {name} itself."
        )
    if formula.event is not None:
        event = outcome.find(formula.event)
        others = " or ".join(show(value) for value in values if value != event)
        outcome.values = [int(value == event) for value in outcome.values]
        outcome.note = (
            outcome.note
            if {*values} == {0, 1} and event == 1
            else f'1 for "{show(event)}" and 0 for "{others}"'
        )
    elif model in ("logistic", "conditional", "cox") and set(values) not in ({0, 1}, {1}):
        example = f"{name} == {values[-1]!r}"
        example = f"Surv({formula.time}, {example})" if formula.time else example
        raise UserError(
            f"The outcome {name} has the values {_listed(outcome)}, and not 0 and 1, so the event is not clear.",
            f"Say which value is the event, as in: {example} ~ ...",
        )
    elif model == "ordinal" and formula.order:
        order = [outcome.find(level) for level in formula.order]
        if sorted(map(show, order)) != sorted(map(show, values)):
            raise UserError(
                f"ordered() must list each value of {name} once: {_listed(outcome)}.", "Correct it."
            )
        outcome.values = [order.index(value) + 1 for value in outcome.values if value is not None]
        outcome.note = ", ".join(f'{rank} for "{show(level)}"' for rank, level in enumerate(order, 1))
    for column in (
        outcome,
        *(columns[n] for n in (formula.time, formula.offset and formula.offset.column) if n),
    ):
        if any(isinstance(value, str) for value in column.values):
            raise UserError(
                f"{column.name} holds text: {_listed(column)}.",
                f'For one event write {name} == "its value". For grades, ordered({name}, ["lowest", "next", ...]).',
            )


def _settle_predictor(formula: Formula, column: Column) -> None:
    name, values = column.name, column.distinct()
    is_text = isinstance(values[0], str)
    if len(values) < 2:
        raise UserError(f"{name} is constant in the complete rows.", "Choose other predictors.")
    if is_text and name in formula.slopes:
        raise UserError(f"{name} holds text, so nothing can be calculated from it.", f"Use {name} as it is.")
    if name in formula.slopes or (values == [0, 1] and formula.references.get(name) is None):
        return
    if is_text or name in formula.references or len(values) == 2:
        column.make_category(formula.references.get(name))
    elif _looks_coded(column):
        raise UserError(
            f"{name} has the values {_listed(column)}. They may be codes for categories, or amounts.",
            f"Write C({name}) in the formula for categories, or I({name}) for one slope.",
        )


def _looks_coded(column: Column) -> bool:
    values = column.distinct()
    return len(values) <= _MOST_CODES and all(isinstance(value, int) and 0 <= value <= 9 for value in values)


def _listed(column: Column) -> str:
    values = column.distinct()
    return ", ".join(map(show, values[:8])) + (" and others" if len(values) > 8 else "")

"""From a table and a formula to a study: its model, its columns and its rows. What is ambiguous stops here."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from autograder.errors import UserError
from autograder.exercise.study_table import is_missing
from autograder.starter.columns import Column, identifier, read_column
from autograder.starter.formula import Formula, possible_headings, read_formula
from autograder.starter.outcome import choose_model, code_outcome
from autograder.tables import Row, Table, heading_key, read_table
from autograder.wording import counted

FEWEST_ROWS = 8
_PERSON = re.compile(r"id|(patient|subject|participant|person|child)_?(id|no|number)?")
_SUMMARY = re.compile(r"(grand )?(mean|average|total|sum|median|sd|std|min|minimum|max|maximum|count)s?[:.]?")


@dataclass(frozen=True)
class Study:
    """`left_out` has a sentence on each kind of row that is not in `data`.

    `event` is what the instructor's table calls the event. `repeated` is a column of people's ids that recur.
    `has_other_endings`: the outcome had more than two values, so that another event may compete with this one.
    """

    model: str
    formula: Formula
    columns: dict[str, Column]
    data: pd.DataFrame
    left_out: list[str]
    event: str
    has_other_endings: bool
    repeated: str


def read_study(
    path: Path,
    text: str,
    model: str = "",
    labels: Mapping[str, str] | None = None,
    codes: Mapping[str, Mapping[str, str]] | None = None,
) -> Study:
    wanted = possible_headings(text)
    # A codebook or a summary has some of the formula's columns too.
    table = read_table(path, lambda row, _: len(wanted & set(map(heading_key, row.cells))), rivals="as good")
    if table is None:
        raise UserError(f'{path.name} has none of the columns of "{text}".', "Correct the --formula.")
    keys = _keys_by_name(table)
    formula = read_formula(text, {key: name for name, key in keys.items()})
    used = {heading_key(spelling): name for name in formula.columns for spelling in (name, keys[name])}
    described = {_named(heading, used, "--label"): label for heading, label in (labels or {}).items()}
    summaries = _summary_rows(table.rows)
    rows = [row for row in table.rows if row not in summaries]
    columns = {}
    for name in formula.columns:
        at = table.column(keys[name]) or 0
        label = described.get(name) or table.labels.get(at) or table.header.text(at).replace("_", " ")
        columns[name] = read_column(table, rows, at, name, label)
    explained = {_named(heading, used, "--codes"): meanings for heading, meanings in (codes or {}).items()}
    for name, column in columns.items():
        column.take_codes(explained.get(name, {}))
    left_out = [
        f"Line {row.line} is left out, because it is a summary and not a person." for row in summaries
    ]
    left_out += _keep_complete(rows, list(columns.values()))
    count = len(columns[formula.outcome.column].values)
    if count < FEWEST_ROWS:
        raise UserError(
            f"{path.name} has {counted(count, 'complete row')} in those columns.",
            f"An exercise needs {FEWEST_ROWS} or more.",
        )
    model = choose_model(formula, columns[formula.outcome.column], model)
    statuses = len(columns[formula.outcome.column].distinct())
    event = code_outcome(model, formula, columns)
    for name in formula.predictors:
        _settle_predictor(formula, columns[name])
    data = pd.DataFrame({name: column.values for name, column in columns.items()})
    return Study(
        model,
        formula,
        columns,
        data,
        left_out,
        event,
        statuses > 2,
        _repeated_ids(table, rows, formula.strata),
    )


def _named(heading: str, used: Mapping[str, str], option: str) -> str:
    if heading_key(heading) not in used:
        raise UserError(
            f'{option} names "{heading.strip()}", which is not a column of the formula.',
            f"Choose from: {', '.join(dict.fromkeys(used.values()))}.",
        )
    return used[heading_key(heading)]


def _repeated_ids(table: Table, rows: Sequence[Row], strata: str) -> str:
    for at, name in enumerate(map(identifier, table.header.cells)):
        if _PERSON.fullmatch(name) and name != strata:
            ids = [text for row in rows if not is_missing(text := row.text(at))]
            if 2 < len(set(ids)) < len(ids):
                return name
    return ""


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
    verb, noun = ("is", "line") if len(lines) == 1 else ("are", "lines")
    return [
        f"{len(lines)} of {len(rows)} rows {verb} left out for a missing value ({gaps}): {noun} {listed}."
    ] * bool(lines)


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
    elif column.looks_coded():
        raise UserError(
            f"{name} has the values {column.listed()}. They may be codes for categories, or amounts.",
            f"Write C({name}) in the formula for categories, or I({name}) for one slope.",
        )

"""Takes the columns of an instructor's table that a formula names, and makes them fit for a model."""

import keyword
import math
import re
from pathlib import Path

import pandas as pd

from autograder.errors import UserError
from autograder.tables import Table, heading_key, read_table

MISSING = {"", "na", "n/a", "nan", "null", ".", "-", "#n/a"}
YES_OR_NO = {"yes": 1, "no": 0, "true": 1, "false": 0}
MOST_CATEGORIES = 12


def read_columns(path: Path, headings: list[str]) -> pd.DataFrame:
    """The complete rows of these columns, under names that a formula can use."""
    keys = [heading_key(heading) for heading in headings]
    table = read_table(path, lambda row, _: len(set(keys) & set(map(heading_key, row.cells))))
    columns = {}
    for heading, key in zip(headings, keys, strict=True):
        column = table.column(key) if table else None
        if table is None or column is None:
            found = f" It has: {', '.join(filter(None, table.header.cells))}." if table else ""
            raise UserError(f'{path.name} has no column "{heading}".{found}', "Correct the --formula.")
        columns[_identifier(heading)] = _values(table, column)
    return pd.DataFrame(columns).dropna().convert_dtypes()


def _identifier(heading: str) -> str:
    name = re.sub(r"\W+", "_", heading.casefold()).strip("_")
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"x_{name}"


def _values(table: Table, column: int) -> list[float | str | None]:
    texts = [row.text(column).casefold() for row in table.rows]
    present = [text for text in texts if text not in MISSING]
    if set(present) <= YES_OR_NO.keys():
        return [YES_OR_NO.get(text) for text in texts]
    heading = table.header.text(column)
    if sum(bool(re.match(r"[-+−<>]?[.,]?\d", text)) for text in present) < len(present) / 2:
        if len(set(present)) > MOST_CATEGORIES:
            raise UserError(
                f'{table.file}: "{heading}" holds {len(set(present))} different texts.',
                f"A predictor must be a number, or have at most {MOST_CATEGORIES} categories.",
            )
        return [None if text in MISSING else text for text in texts]
    # A comma is a decimal mark only in a column where some value cannot be read as thousands.
    decimal_comma = not any("." in text for text in present) and any(
        re.fullmatch(r"[-−]?(\d+,(\d{1,2}|\d{4,})|0,\d+)", text) for text in present
    )
    numbers: list[float | str | None] = []
    for row, text in zip(table.rows, texts, strict=True):
        number = None if text in MISSING else _number(text.replace(",", ".") if decimal_comma else text)
        if number is None and text not in MISSING:
            raise UserError(
                f'{table.file}, line {row.line}: "{row.text(column)}" under "{heading}" is not a plain number.',
                "Write it like 1234.5, or leave the cell empty.",
            )
        numbers.append(number)
    return numbers


def _number(text: str) -> float | None:
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None

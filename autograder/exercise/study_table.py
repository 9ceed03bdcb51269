"""The numbers in a study's table, however its author's computer writes them."""

import io
import math
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from autograder.errors import UserError
from autograder.tables import Row, Table, csv_text, read_table

MISSING = {"", "na", "n/a", "nan", "null", ".", "-", "#n/a", "<na>"}
_DECIMAL_COMMA = re.compile(
    r"[-−]?((\d+|\d{1,3}(\.\d{3})+),(\d{1,2}|\d{4,})|0,\d+|\d{1,3}(\.\d{3})+,\d+)([eE][-+]?\d+)?"
)
_DECIMAL_POINT = re.compile(
    r"[-−]?((\d*|\d{1,3}(,\d{3})+)\.(\d{1,2}|\d{4,})|0\.\d+|\d{1,3}(,\d{3})+\.\d+)([eE][-+]?\d+)?"
)


def read_frame(path: Path, columns: Sequence[str]) -> pd.DataFrame:
    """The table as pandas reads a plain CSV file."""
    # An exercise that was released from a workbook must keep its data.
    table = read_table(path, lambda row, _: 1 + len(set(columns) & set(row.cells)), rivals="none")
    if table is None:
        raise UserError(f"{path.name} holds no table.", "Check the file.")
    width = len(table.header.cells)
    cells = [(row.cells + [""] * width)[:width] for row in table.rows]
    for column, heading in enumerate(table.header.cells):
        if table.delimiter != "," and heading in columns and holds_numbers(table.rows, column):
            for row, number in zip(cells, numbers_in(table, table.rows, column), strict=True):
                row[column] = "" if number is None else f"{number:.15g}"
    return pd.read_csv(io.StringIO(csv_text([table.header.cells, *cells])))


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING


def holds_numbers(rows: Sequence[Row], column: int) -> bool:
    """Most of its cells are numbers. Bands such as "<25" and "25-34" are not."""
    present = [text for row in rows if not is_missing(text := row.text(column))]
    return sum(_number(re.sub(r"[., ]", "", text)) is not None for text in present) > len(present) / 2


def numbers_in(table: Table, rows: Sequence[Row], column: int) -> list[float | None]:
    """A comma or a point is taken for the decimal mark only where the column shows which it is."""
    texts = [row.text(column) for row in rows]
    comma, point = (any(map(mark.fullmatch, texts)) for mark in (_DECIMAL_COMMA, _DECIMAL_POINT))
    # Where commas part the cells, a point is a decimal mark. Elsewhere 1.200 may be twelve hundred.
    point = point or (not comma and table.delimiter != ";")
    decimal, thousands = ("", "") if comma == point else (",", ".") if comma else (".", ",")
    numbers: list[float | None] = []
    for row, text in zip(rows, texts, strict=True):
        number = None if is_missing(text) else _read(text, decimal, thousands if comma or "." in text else "")
        if number is None and not is_missing(text):
            doubt = (
                "could be read in two ways" if re.fullmatch(r"[-−\d.,]+", text) else "is not a plain number"
            )
            raise UserError(
                f'{table.file}, line {row.line}: "{text}" under "{table.header.text(column)}" {doubt}.',
                "Write it like 1234.5, with no mark between the thousands, or leave the cell empty.",
            )
        numbers.append(number)
    return numbers


def _read(text: str, decimal: str, thousands: str) -> float | None:
    if thousands and re.fullmatch(rf"[-−]?\d{{1,3}}(\{thousands}\d{{3}})+(\{decimal}\d+)?", text):
        text = text.replace(thousands, "")
    if any(mark in text for mark in ".," if mark != decimal):
        return None
    return _number(text.replace(",", "."))


def _number(text: str) -> float | None:
    try:
        number = float(text.replace("−", "-").replace("_", "?"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None

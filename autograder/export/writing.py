"""Writes rows so that a spreadsheet shows every student's text as text."""

import io
from collections.abc import Sequence

from autograder.tables import as_text, csv_text

Value = str | float | None
Rows = Sequence[Sequence[Value]]


def points(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")


def table_file(rows: Rows, suffix: str = ".csv") -> bytes:
    """A workbook for .xlsx, and otherwise CSV."""
    if suffix.lower() == ".xlsx":
        return _workbook(rows)
    return csv_text([[_csv_cell(value) for value in row] for row in rows]).encode()


def _csv_cell(value: Value) -> str:
    return "" if value is None else as_text(value) if isinstance(value, str) else points(value)


def _workbook(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Marks", "B2"
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(line, column)
            if isinstance(value, str):
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
                cell.data_type, cell.number_format = "s", "@"
            else:
                cell.value = value
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()

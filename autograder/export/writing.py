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
    from xlsxwriter import Workbook  # It writes three times as fast as openpyxl, which reads.

    saved = io.BytesIO()
    with Workbook(saved, {"in_memory": True}) as workbook:
        sheet, text = workbook.add_worksheet("Marks"), workbook.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 1)
        for line, row in enumerate(rows):
            for column, value in enumerate(row):
                if value and isinstance(value, str):
                    sheet.write_string(line, column, value, text)
                elif isinstance(value, int | float):
                    sheet.write_number(line, column, value)
    return saved.getvalue()

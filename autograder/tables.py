"""A CSV, Excel, Stata or SPSS file as rows of text. Every table that a user gives comes through here."""

import csv
import io
import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from autograder.errors import UserError
from autograder.limits import MEGABYTE

LARGEST_TABLE_MB = 20
_ROWS_SEARCHED = 50
# "40211.0" is what a data frame makes of a whole number.
_TEXT_MARKERS = re.compile(r"""^="(.*)"$|^'(?=\d)|^(\d+)\.0$""")
# Colour codes, and the characters that show nothing and are not spaces.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff]")
_SUM = re.compile(r"(.* )?(sub)?totals?|\(blank\)")
_SAVE_AS = 'Save it as "CSV UTF-8" or as an .xlsx workbook, and use that file.'


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def text(self, column: int | None) -> str:
        """A cell without the spaces and text markers that people and spreadsheets put around it."""
        if column is None or column >= len(self.cells):
            return ""
        text = " ".join(_INVISIBLE.sub("", self.cells[column]).split())
        marked = _TEXT_MARKERS.match(text)
        return (marked[1] or marked[2] or text[marked.end() :]) if marked else text


@dataclass(frozen=True)
class Table:
    file: str
    header: Row
    rows: list[Row]
    delimiter: str
    labels: dict[int, str] = field(default_factory=dict)
    """What a Stata or SPSS file calls each column, besides its name."""

    def column(self, *headings: str) -> int | None:
        """Where the first of these headings that the table has is found."""
        keys = [heading_key(cell) for cell in self.header.cells]
        for heading in headings:
            if keys.count(heading) > 1:
                raise UserError(
                    f'{self.file} has two columns headed "{self.header.text(keys.index(heading))}".',
                    "Remove or rename one of them.",
                )
            if heading in keys:
                return keys.index(heading)
        return None


HeaderScore = Callable[[Row, Row | None], int]


class _Tab(NamedTuple):
    name: str
    score: int
    table: Table


def heading_key(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def as_text(value: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading the text as a formula."""
    return f"'{value}" if value.lstrip()[:1] in tuple("=+-@") or value[:1] in ("\t", "\r") else value


def csv_text(rows: Sequence[Sequence[str]], delimiter: str = ",", quote_all: bool = False) -> str:
    text = io.StringIO()
    csv.writer(
        text, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    ).writerows(rows)
    return text.getvalue()


def read_table(
    path: Path, header_score: HeaderScore, rivals: Literal["any", "as good", "none"] = "any"
) -> Table | None:
    """The table under the row that scores best as a header (given the row below it), on any visible tab.

    A workbook is refused if a rival tab differs. `rivals` says how good a header makes a tab a rival.
    """
    if not path.is_file():
        raise UserError(f"There is no file {path}.", "Check the path.")
    if path.stat().st_size > LARGEST_TABLE_MB * MEGABYTE:
        raise UserError(f"{path.name} is over the limit of {LARGEST_TABLE_MB} MB for a table.", _SAVE_AS)
    if path.suffix.lower() in (".dta", ".sav", ".zsav"):
        return _labelled_table(path)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        sheets, delimiter = _workbook_sheets(path), ","
    else:
        text = _text(path)
        delimiter = max(",;\t|", key=lambda candidate: _regularity(text, candidate))
        sheets = {"": _csv_rows(path, text, delimiter)}
    tabs = []
    for name, sheet in sheets.items():
        rows = [row for row in sheet if any(map(str.isalnum, "".join(row.cells)))]
        scores = list(map(header_score, rows[:_ROWS_SEARCHED], [*rows[1 : _ROWS_SEARCHED + 1], None]))
        if best := max(scores, default=0):
            header, *below = rows[scores.index(best) :]
            body = [row for row in below if row.cells != header.cells]
            tabs.append(_Tab(name, best, Table(path.name, header, body, delimiter)))
    if not tabs:
        return None
    if rivals == "none":
        table = max(tabs, key=lambda tab: tab.score).table
    else:
        table = _only_table(tabs, header_score, rivals == "any")
    _refuse_overlong_rows(table)
    return table


def _only_table(tabs: Sequence[_Tab], header_score: HeaderScore, is_any_a_rival: bool) -> Table:
    # A note on a few students may have as good a header as the list itself.
    main = max(tabs, key=lambda tab: (tab.score, len(tab.table.rows)))

    def differs(tab: _Tab) -> bool:
        if not tab.table.rows or _contents(tab.table) == _contents(main.table):
            return False
        if is_any_a_rival:
            return not _only_refers_to(tab.table, main.table, header_score)
        return tab.score == main.score

    names = [f'"{tab.name}"' for tab in tabs if tab is main or differs(tab)]
    if names[1:]:
        raise UserError(
            f"{main.table.file} has different tables on the tabs {', '.join(names)}. Only one can be read.",
            "If they are parts of one table, put all the rows on one tab and remove the others. "
            "If not, save the tab that you need as a file of its own, or hide the other tabs.",
        )
    return main.table


def _only_refers_to(notes: Table, main: Table, header_score: HeaderScore) -> bool:
    """Whether a tab of notes or a pivot names nobody but those in the main table.

    Only a plain list can have such a tab: there, one heading is enough for a header. In a table of groups, a row
    that is left out changes a group.
    """
    naming = [at for at, cell in enumerate(notes.header.cells) if header_score(Row(0, [cell]), None)]
    if not naming or _texts(notes.header) == _texts(main.header):
        return False
    lines_with: dict[str, set[int]] = defaultdict(set)
    for row in main.rows:
        for text in _texts(row):
            lines_with[text].add(row.line)
    named = ([text for at in naming if (text := row.text(at).casefold())] for row in notes.rows)
    return all(
        set.intersection(*(lines_with[text] for text in texts))
        for texts in named
        if texts and not _SUM.fullmatch(texts[0])
    )


def _contents(table: Table) -> list[list[str]]:
    return [_texts(table.header), *sorted(map(_texts, table.rows))]


def _texts(row: Row) -> list[str]:
    return [row.text(at).casefold() for at in range(len(row.cells))]


def _text(path: Path) -> str:
    raw = path.read_bytes()
    try:
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        raise UserError(
            f"{path.name} is not Unicode text, so names in it would be garbled.", _SAVE_AS
        ) from None


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows a delimiter splits into the same number of cells, and that number."""
    rows = csv.reader(islice(io.StringIO(text, newline=""), _ROWS_SEARCHED), delimiter=delimiter)
    try:
        widths = Counter(len(row) for row in rows if len(row) > 1)
    except csv.Error:
        return 0, 0
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _csv_rows(path: Path, text: str, delimiter: str) -> list[Row]:
    lines = io.StringIO(re.sub(r'(?m)(?<=") +(?=\r?$)', "", text), newline="")
    # Strict, because a quotation mark left open would otherwise swallow the students below it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    try:
        rows.extend(Row(reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        line = rows[-1].line + 1 if rows else 1
        raise UserError(
            f"{path.name}, line {line}, cannot be read as CSV: {error}.",
            f"Look for a stray quotation mark there. {_SAVE_AS}",
        ) from None
    return rows


def _workbook_sheets(path: Path) -> dict[str, list[Row]]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(item.file_size for item in archive.infolist()) > 5 * LARGEST_TABLE_MB * MEGABYTE:
                raise UserError(f"{path.name} unpacks to over {5 * LARGEST_TABLE_MB} MB.", "Save it as CSV.")
        with closing(openpyxl.load_workbook(path, data_only=True, read_only=True)) as workbook:
            visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
            return {sheet.title: _sheet_rows(sheet) for sheet in visible}
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
        raise UserError(f"{path.name} is not a readable Excel workbook.", _SAVE_AS) from None


def _labelled_table(path: Path) -> Table:
    """Coded values are given as their labels."""
    import pyreadstat

    read = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        data, about = read(str(path), output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise UserError(f"{path.name} is not a readable Stata or SPSS file: {error}.", _SAVE_AS) from None
    columns = []
    for name, values in data.items():
        named = about.variable_value_labels.get(name, {})
        columns.append([named.get(value) or ("" if value is None else str(value)) for value in values])
    rows = [Row(line, list(cells)) for line, cells in enumerate(zip(*columns, strict=True), 1)]
    labels = {at: label for at, label in enumerate(about.column_labels) if label}
    return Table(path.name, Row(0, list(data)), rows, ",", labels)


def _sheet_rows(sheet: Any) -> list[Row]:
    # One coloured cell far from the table would otherwise make every row above it that wide.
    sheet.reset_dimensions()
    rows = [Row(line, list(map(_shown, cells))) for line, cells in enumerate(sheet.iter_rows(), 1) if cells]
    for row in rows:
        while row.cells and not row.cells[-1]:
            row.cells.pop()
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows if row.cells]


def _shown(cell: Any) -> str:
    """A cell as Excel shows it: an id stored as 123 in the format 00000 is 00123."""
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return "" if value is None else str(value)


def _refuse_overlong_rows(table: Table) -> None:
    width = len(table.header.cells)
    for row in table.rows:
        if any(cell.strip() for cell in row.cells[width:]):
            raise UserError(
                f"{table.file}, line {row.line}, has more cells than the header's {width}.",
                f'Put quotation marks around any value that contains "{table.delimiter}".',
            )

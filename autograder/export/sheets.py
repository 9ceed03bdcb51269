"""Finds the students, the grade column and its maximum in a grade sheet that a platform exported."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.errors import UserError
from autograder.export.assignments import Wanted, choose_column
from autograder.people.columns import Student, StudentColumns, is_participant, participant_number
from autograder.tables import Row, Table, heading_key, read_table

_NUMBER = re.compile(r"\d+(?:[.,](?:\d{1,2}|\d{4,}))?|\d[.,]\d+[Ee][+-]?\d\d?")
# Canvas finds these columns by their order.
_CANVAS_STUDENT = (
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
)
_CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
_BLACKBOARD_ITEM = re.compile(
    r"(.*?)(?: \[[^\[\]]*: (up to )?([\d.,]+) ?([^\[\]]*)\])? ?\|(\d+)", re.IGNORECASE
)
_BRIGHTSPACE_ITEM = re.compile(
    r"((.+) Points Grade)(?: <.*?(?:Max ?Points: ?([\d.,]*\d).*)?>)?", re.IGNORECASE
)
_MOODLE_COMMENTS = (
    "feedbackcomments",
    "feedbackalskommentar",
    "feedbackparcommentaires",
    "comentariosderetroalimentación",
)
_DOWNLOAD_AGAIN = "Download the sheet again and use it unchanged."


@dataclass(frozen=True)
class Line:
    """A student's row. `account` is what the platform finds the row by."""

    row: Row
    account: str
    student: Student


@dataclass(frozen=True)
class Sheet:
    """`kept` are the columns to write back, and `top` the rows to write above the students."""

    platform: Literal["canvas", "moodle", "blackboard", "brightspace"]
    table: Table
    grade_column: int
    maximum_text: str
    kept: list[int]
    top: list[Row]
    lines: list[Line]
    comment_column: int | None = None

    @property
    def heading(self) -> str:
        return self.top[0].text(self.grade_column)

    @cached_property
    def decimal_mark(self) -> str:
        numbers = (self.maximum_text, *(line.row.text(self.grade_column) for line in self.lines))
        return "," if any("," in text and number_in(text) is not None for text in numbers) else "."


def read_sheet(path: Path, wanted: Wanted) -> Sheet:
    table = read_table(path, _header_score)
    if table is None:
        raise UserError(
            f"{path.name} is not a grade sheet from Canvas, Moodle, Blackboard or Brightspace.",
            "Export the course's grades from your platform. In Moodle, use the assignment's grading worksheet.",
        )
    reader = {"canvas": _canvas, "blackboard": _blackboard, "brightspace": _brightspace}.get(
        _platform(table.header)
    )
    sheet = reader(table, wanted) if reader else _moodle(table)
    seen: dict[str, Line] = {}
    for line in sheet.lines:
        if (first := seen.setdefault(line.account, line)).student != line.student:
            raise UserError(
                f"{table.file}, lines {first.row.line} and {line.row.line}, share the id {line.account}.",
                _DOWNLOAD_AGAIN,
            )
    return sheet


def number_in(text: str) -> float | None:
    """None unless the text is plainly a number: 1,000 could be one or a thousand."""
    text = unicodedata.normalize("NFKC", text)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def _platform(header: Row) -> str:
    keys = set(map(heading_key, header.cells))
    if {"id", "section"} <= keys and keys & {"student", "lastname"}:
        return "canvas"
    if "endoflineindicator" in keys and keys & {"orgdefinedid", "username"}:
        return "brightspace"
    if "username" in keys and any(_BLACKBOARD_ITEM.fullmatch(cell.strip()) for cell in header.cells):
        return "blackboard"
    return "moodle" if {"identifier", "grade"} <= keys else ""


def _header_score(row: Row, below: Row | None) -> int:
    if _platform(row):
        return 2
    # Moodle translates its headings, but the row below them always starts with a participant.
    return int(bool(below and is_participant(below.text(0)) and sum(map(bool, row.cells)) > 4))


def _headings(table: Table) -> dict[int, str]:
    return {index: text for index in range(len(table.header.cells)) if (text := table.header.text(index))}


def _students(table: Table) -> Iterator[tuple[Row, Student]]:
    columns = StudentColumns(table)
    return ((row, student) for row in table.rows if (student := columns.student(row)))


def _canvas(table: Table, wanted: Wanted) -> Sheet:
    headings = _headings(table)
    own = [index for key in _CANVAS_STUDENT for index, text in headings.items() if heading_key(text) == key]
    others = {i: text for i, text in headings.items() if i not in own and not _CANVAS_TOTALS.search(text)}
    titles = {index: (text, *re.split(r" \((?=\d+\)$)", text)) for index, text in others.items()}
    numbered = {index: forms for index, forms in titles.items() if len(forms) > 2}
    column = choose_column(table.file, titles if wanted.column else numbered or titles, wanted)
    maxima = [row for row in table.rows[:5] if "pointspossible" in map(heading_key, map(row.text, own))]
    id_column, lines = table.column("id"), []
    for row, student in _students(table):
        account = student.canvas_id or student.number
        if row.text(id_column) and account.isdigit():
            number = student.number if student.canvas_id else ""
            lines.append(Line(row, account, replace(student, number=number, canvas_id=account)))
        elif row.text(id_column) and student.name and row not in maxima:
            raise UserError(
                f'{table.file}, line {row.line}: "{account}" is not a Canvas ID.', _DOWNLOAD_AGAIN
            )
    # Other assignments are left out: uploading their old or blank cells would undo marks given since.
    maximum = maxima[0].text(column) if maxima else ""
    return Sheet("canvas", table, column, maximum, [*own, column], [table.header, *maxima[:1]], lines)


def _blackboard(table: Table, wanted: Wanted) -> Sheet:
    headings = _headings(table)
    items = {index: found for index, text in headings.items() if (found := _BLACKBOARD_ITEM.fullmatch(text))}
    # "Up to" marks a column that Blackboard works out itself.
    titles = {i: (item[1], item[0], item[5]) for i, item in items.items() if not item[2]}
    column = choose_column(table.file, titles, wanted)
    if (items[column][4] or "score").casefold() != "score":
        raise UserError(
            f'{table.file} shows "{items[column][1]}" as {items[column][4]}, not in points.',
            "Set that column's primary display to Score in Blackboard, and download the sheet again.",
        )
    lines = [Line(row, student.login, student) for row, student in _students(table) if student.login]
    kept = [index for index in headings if index not in items]
    return Sheet("blackboard", table, column, items[column][3] or "", [*kept, column], [table.header], lines)


def _brightspace(table: Table, wanted: Wanted) -> Sheet:
    headings = _headings(table)
    items = {index: found for index, text in headings.items() if (found := _BRIGHTSPACE_ITEM.fullmatch(text))}
    column = choose_column(table.file, {i: (item[2], item[1], item[0]) for i, item in items.items()}, wanted)
    own = [index for index, text in headings.items() if heading_key(text) in ("orgdefinedid", "username")]
    end = table.column("endoflineindicator")
    assert end is not None
    # Its import takes the heading without the note on the maximum that its export adds.
    header = Row(0, [items[column][1] if i == column else cell for i, cell in enumerate(table.header.cells)])
    lines = [Line(row, s.number or s.login, s) for row, s in _students(table) if s.number or s.login]
    return Sheet("brightspace", table, column, items[column][3] or "", [*own, column, end], [header], lines)


def _moodle(table: Table) -> Sheet:
    id_column, columns, lines = table.column("identifier") or 0, StudentColumns(table), []
    for row in table.rows:
        if is_participant(text := row.text(id_column)):
            lines.append(Line(row, participant_number(text), columns.student(row) or Student(text)))
        elif sum(map(bool, row.cells)) > 3:
            raise UserError(
                f'{table.file}, line {row.line}: "{text}" is not a Moodle participant.', _DOWNLOAD_AGAIN
            )
    rows, width = [line.row for line in lines], len(table.header.cells)
    grade, maximum = table.column("grade"), table.column("maximumgrade")
    if grade is None:
        # In any language the maximum is the last column that repeats one number, and follows the grade.
        repeated = [i for i in range(2, width) if len({row.text(i) for row in rows}) == 1]
        maximum = max((i for i in repeated if number_in(rows[0].text(i))), default=None)
        grade = None if maximum is None else maximum - 1
    if grade is None or not rows or table.column("scale") is not None:
        raise UserError(
            f"{table.file} has no students with a grade in points.",
            "Set the Moodle assignment's grade type to Point, then download its grading worksheet again.",
        )
    maxima = {row.text(maximum) for row in rows}
    if len({number_in(text) for text in maxima}) > 1:
        raise UserError(
            f"{table.file} gives several maximum grades: {', '.join(sorted(maxima))}.", _DOWNLOAD_AGAIN
        )
    comments = table.column(*_MOODLE_COMMENTS)
    return Sheet("moodle", table, grade, max(maxima), list(range(width)), [table.header], lines, comments)

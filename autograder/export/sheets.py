"""Finds the students, the grade column and its maximum in a sheet downloaded from Canvas or Moodle."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.errors import UserError
from autograder.people.columns import is_participant, participant_number
from autograder.tables import Row, Table, heading_key, read_table

_NUMBER = re.compile(r"\d+(?:[.,](?:\d{1,2}|\d{4,}))?")
_CANVAS_STUDENT_COLUMNS = frozenset(
    {
        "student",
        "lastname",
        "firstname",
        "id",
        "sisuserid",
        "sisloginid",
        "integrationid",
        "rootaccount",
        "section",
    }
)
_CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
_DOWNLOAD_AGAIN = "Download the sheet again and use it unchanged."


@dataclass(frozen=True)
class Line:
    """A student's row. `ids` are the institution's id, login and email, as far as the sheet gives them."""

    row: Row
    platform_id: str
    name: str
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    """`kept` are the columns to write back, and `preamble` the rows between the header and the students."""

    platform: Literal["canvas", "moodle"]
    table: Table
    grade_column: int
    maximum_text: str
    kept: list[int]
    preamble: list[Row]
    lines: list[Line]


def read_sheet(path: Path, column: str = "", hints: tuple[str, ...] = ()) -> Sheet:
    """`column` names the Canvas assignment. By default it is the one whose title holds one of `hints`."""
    table = read_table(path, _header_score)
    if table is None:
        raise UserError(
            f"{path.name} is neither a Canvas gradebook nor a Moodle grading worksheet.",
            "In Canvas use Grades, Export. In Moodle use the assignment's Download grading worksheet.",
        )
    sheet = _canvas(table, column, hints) if _is_canvas(table.header) else _moodle(table)
    seen: dict[str, Line] = {}
    for line in sheet.lines:
        if (first := seen.setdefault(line.platform_id, line)).name != line.name:
            raise UserError(
                f"{table.file}, lines {first.row.line} and {line.row.line}, share the id {line.platform_id}.",
                _DOWNLOAD_AGAIN,
            )
    return sheet


def number_in(text: str) -> float | None:
    """None unless the text is plainly a number: 1,000 could be one or a thousand."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def _is_canvas(header: Row) -> bool:
    keys = set(map(heading_key, header.cells))
    return {"id", "section"} <= keys and bool(keys & {"student", "lastname"})


def _header_score(row: Row, below: Row | None) -> int:
    if _is_canvas(row) or {"identifier", "grade"} <= set(map(heading_key, row.cells)):
        return 2
    # Moodle translates its headings, but the row below them always starts with a participant.
    return int(bool(below and is_participant(below.text(0)) and sum(map(bool, row.cells)) > 4))


def _texts(table: Table, row: Row, *headings: str) -> tuple[str, ...]:
    return tuple(filter(None, (row.text(table.column(heading)) for heading in headings)))


def _canvas(table: Table, wanted: str, hints: tuple[str, ...]) -> Sheet:
    headings = [table.header.text(index) for index in range(len(table.header.cells))]
    own = [index for index, text in enumerate(headings) if heading_key(text) in _CANVAS_STUDENT_COLUMNS]
    others = {
        index: text
        for index, text in enumerate(headings)
        if text and index not in own and not _CANVAS_TOTALS.search(text)
    }
    column = _canvas_assignment(table.file, others, wanted, hints)
    maxima = [row for row in table.rows if "pointspossible" in map(heading_key, map(row.text, own))]
    id_column = table.column("id")
    lines = []
    for row in table.rows:
        name = " ".join(_texts(table, row, "student", "firstname", "lastname"))
        if row.text(id_column).isdigit():
            lines.append(Line(row, row.text(id_column), name, _texts(table, row, "sisuserid", "sisloginid")))
        elif row.text(id_column) and name and row not in maxima:
            raise UserError(
                f'{table.file}, line {row.line}: "{row.text(id_column)}" is not a Canvas ID.', _DOWNLOAD_AGAIN
            )
    # Other assignments are left out: uploading their old or blank cells would undo marks given since.
    return Sheet(
        "canvas", table, column, maxima[0].text(column) if maxima else "", [*own, column], maxima[:1], lines
    )


def _canvas_assignment(file: str, columns: dict[int, str], wanted: str, hints: tuple[str, ...]) -> int:
    assignments = {index: text for index, text in columns.items() if re.search(r"\(\d+\)$", text)} or columns
    if wanted:
        names = {index: (text, *re.split(r" \((?=\d+\)$)", text)) for index, text in columns.items()}
        found = [index for index, forms in names.items() if heading_key(wanted) in map(heading_key, forms)]
    elif len(assignments) == 1:
        found = list(assignments)
    else:
        found = [index for index, text in assignments.items() if any(_mentions(text, hint) for hint in hints)]
    if len(found) == 1:
        return found[0]
    if not assignments:
        raise UserError(
            f"{file} has no assignment column.", "Publish the assignment in Canvas and export again."
        )
    cause = f'has no one column called "{wanted}"' if wanted else "has several assignments"
    raise UserError(f"{file} {cause}.", f"Choose one with --column: {'; '.join(assignments.values())}")


def _mentions(title: str, hint: str) -> bool:
    """Whether a title holds the hint as whole words: "Exercise 3.1" holds "ex3_1", but "Ex 3.10" does not."""

    def words(text: str) -> str:
        found = re.findall(r"\d+|[^\W\d_]+", text.casefold())
        return f" {' '.join('ex' if word == 'exercise' else word for word in found)} "

    return bool(words(hint).strip()) and words(hint) in words(title)


def _moodle(table: Table) -> Sheet:
    id_column = table.column("identifier") or 0
    rows = [row for row in table.rows if is_participant(row.text(id_column))]
    for row in table.rows:
        if row not in rows and sum(map(bool, row.cells)) > 3:
            raise UserError(
                f'{table.file}, line {row.line}: "{row.text(id_column)}" is not a Moodle participant.',
                _DOWNLOAD_AGAIN,
            )
    width = len(table.header.cells)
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
    name_column = table.column("fullname")
    lines = [
        Line(
            row,
            participant_number(row.text(id_column)),
            row.text(1 if name_column is None else name_column),
            _texts(table, row, "idnumber", "username")
            + tuple(c for c in row.cells if re.fullmatch(r"\S+@\S+", c)),
        )
        for row in rows
    ]
    return Sheet("moodle", table, grade, max(maxima), list(range(width)), [], lines)

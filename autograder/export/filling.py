"""Puts marks into a platform's sheet. A student without a final mark is never touched."""

import html
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.export.places import find_lines
from autograder.export.sheets import Line, Sheet, number_in
from autograder.gradebook.results import StudentResult
from autograder.people.unlisted_groups import is_among
from autograder.tables import Row, as_text, csv_text

_PERHAPS_GROUPS = (
    "Handed in under another name than the sheet's. If that is a group's name, only the sender has a mark: "
    "set `groups` in course.toml, and export again"
)


@dataclass
class Filled:
    """The sheet to upload, how many marks are in it, and the students to tell the instructor about."""

    sheet: Sheet
    maximum: float
    rows: list[list[str]] = field(default_factory=list)
    written: int = 0
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def content(self, suffix: str = ".csv") -> bytes:
        if suffix == ".xls":  # What Blackboard calls by that name.
            return csv_text(self.rows, "\t", quote_all=True).encode("utf-16")
        platform, delimiter = self.sheet.platform, self.sheet.table.delimiter
        delimiter = ";" if (platform, delimiter) == ("canvas", ";") else ","
        return csv_text(self.rows, delimiter, quote_all=platform == "blackboard").encode()


def fill(
    sheet: Sheet,
    students: Sequence[StudentResult],
    total_max: float,
    out_of: float | None = None,
    comments: Mapping[str, str] | None = None,
) -> Filled:
    """`students` is the whole class. `comments` are by student id."""
    filled = Filled(sheet, _maximum(sheet, out_of))
    if not total_max:
        raise UserError("Every question has been dropped, so there is no mark to scale.", "See course.toml.")
    marked = [student for student in students if student.total is not None]
    if not marked:
        raise UserError(
            "No student has a final mark yet, so there is nothing to fill in.",
            "Finish marking the plots and written answers, or add --auto-only.",
        )
    lines = find_lines(sheet, students)
    if not any(student.student_id in lines for student in marked):
        raise UserError(
            f"None of the {len(marked)} students with a mark is in {sheet.table.file}.",
            "Download the sheet of this very course and assignment, or set a roster in course.toml.",
        )
    changes: dict[str, dict[int, str]] = {}
    for student in students:
        if student.total is None and student.status != "excused":
            continue
        line = lines.get(student.student_id)
        if line is None:
            filled.remarks["Not found in the sheet, so enter these by hand"].append(student.student_id)
        elif grade := _grade(filled, line, student, total_max):
            if _came_under_another_name(student, line):
                filled.remarks[_PERHAPS_GROUPS].append(student.student_id)
            comment = _comment(filled, line, student, (comments or {}).get(student.student_id, ""))
            changes[line.account] = {sheet.grade_column: grade, **comment}

    filled.rows = [_cells(sheet, row, {}) for row in sheet.top]
    for line in sheet.lines:
        # Only Moodle is known to pass over a blank cell. Canvas erases the mark that was there.
        if line.account in changes or sheet.platform == "moodle":
            filled.rows.append(_cells(sheet, line.row, changes.get(line.account, {})))
    filled.written = len(changes)
    return filled


def _came_under_another_name(student: StudentResult, line: Line) -> bool:
    """With no roster, the sheet is the first thing to show that a Canvas download had a group's name."""
    sender = student.upload.sender if student.upload else None
    if not (sender and sender.platform == "canvas" and sender.name and line.student.name) or student.group:
        return False
    is_unlisted = student.person is not None and student.person.standing == "unlisted"
    return is_unlisted and not is_among([sender.name], [line.student.name])


def _maximum(sheet: Sheet, out_of: float | None) -> float:
    stated = number_in(sheet.maximum_text)
    if stated and out_of and stated != out_of:
        raise UserError(f"{sheet.table.file} is out of {stated:g}, not {out_of:g}.", "Leave out --out-of.")
    if maximum := stated or out_of:
        return maximum
    given = f'gives its maximum as "{sheet.maximum_text}"' if sheet.maximum_text else "gives no maximum"
    raise UserError(f"{sheet.table.file} {given}.", "Say what the assignment is out of, as in --out-of 10.")


def _grade(filled: Filled, line: Line, student: StudentResult, total_max: float) -> str:
    sheet, who = filled.sheet, student.student_id
    before = line.row.text(sheet.grade_column)
    if before.upper() == "EX":
        filled.remarks["Excused in the sheet, and left so"].append(who)
        return ""
    if before.upper() == "N/A" and sheet.platform == "canvas":
        reason = "N/A in the sheet (not assigned, or anonymous and not posted), which no upload can change"
        filled.remarks[reason].append(who)
        return ""
    if student.total is None and sheet.platform != "canvas":
        filled.remarks[f"Excused, which you must enter in {sheet.platform.title()} by hand"].append(who)
        return ""
    value = None if student.total is None else round(student.total / total_max * filled.maximum, 2)
    if value is not None and value > filled.maximum and sheet.platform == "moodle":
        filled.remarks["Lowered to the maximum, above which Moodle takes no grade"].append(who)
        value = filled.maximum
    if value == 0 and sheet.platform == "moodle" and number_in(before) is None:
        filled.remarks["Given 0, which Moodle may skip as no change, so check these there"].append(who)
    if before not in ("", "-") and (value is None or number_in(before) != value):
        change = f"{who} ({before} to {'EX' if value is None else f'{value:g}'})"
        filled.remarks["Given a different mark from the one in the sheet"].append(change)
    return "EX" if value is None else f"{value:.2f}".replace(".", "," if "," in sheet.maximum_text else ".")


def _comment(filled: Filled, line: Line, student: StudentResult, comment: str) -> dict[int, str]:
    column = filled.sheet.comment_column
    if not comment or filled.sheet.platform != "moodle":
        return {}
    if column is None:
        filled.remarks['Comments left out, as the sheet has no column "Feedback comments"'].append(
            student.student_id
        )
        return {}
    # Moodle shows a comment as HTML, and gives it back in the next worksheet with or without its tags.
    written = "<br>".join(html.escape(part, quote=False) for part in comment.splitlines())
    if "".join(line.row.text(column).split()) not in ("", "".join(written.split()), "".join(comment.split())):
        filled.remarks["Given a different comment from the one in the sheet"].append(student.student_id)
    return {column: as_text(written)}


def _cells(sheet: Sheet, row: Row, changes: Mapping[int, str]) -> list[str]:
    cells = row.cells + [""] * (len(sheet.table.header.cells) - len(row.cells))
    # Names are the students' own text. What follows the grade is read back by Moodle and must not change.
    written = [
        as_text(cell) if len(cell) > 1 and i < sheet.grade_column else cell for i, cell in enumerate(cells)
    ]
    return [changes.get(column, written[column]) for column in sheet.kept]

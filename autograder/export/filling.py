"""Puts marks into a platform's sheet. A student without a final mark is never touched."""

import html
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.export.places import Places, find_places
from autograder.export.sheets import Line, Sheet, number_in
from autograder.gradebook.results import StudentResult
from autograder.people.unlisted_groups import is_among
from autograder.tables import Row, as_text, csv_text

# Blackboard writes the state of an attempt in the place of its mark.
_NO_MARK = ("", "-", "needs grading", "needs marking", "in progress")
_PERHAPS_GROUPS = (
    "Handed in under another name than the sheet's. If that is a group's name, only the sender has a mark: "
    "set `groups` in course.toml, and export again"
)
_ONLY_IN_SHEET = (
    "With a mark in the sheet but none from this course. If it is wrong, remove it on the platform"
)
_RESIT_AFTER_LATE = (
    "Left out, as Canvas would take the first attempt's late penalty off the resit's mark. "
    "In Canvas, set the status to None, and enter these by hand"
)


@dataclass
class Filled:
    """The sheet to upload, how many marks are in it, and the students to tell the instructor about.

    `doubts` has a sentence for each student who is left out because their line is not certain.
    """

    sheet: Sheet
    maximum: float
    rows: list[list[str]] = field(default_factory=list)
    written: int = 0
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    doubts: list[str] = field(default_factory=list)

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
    comments: Mapping[str, str] = {},
    left_to_canvas: Mapping[str, float | None] = {},
) -> Filled:
    """`students` is the whole class. `comments` are by student id. See `lateness` for `left_to_canvas`."""
    filled = Filled(sheet, _maximum(sheet, out_of))
    if not total_max:
        raise UserError("Every question has been dropped, so there is no mark to scale.", "See course.toml.")
    places = find_places(sheet, students)
    _require_some_marks(sheet, students, places)
    final = [student for student in students if student.total is not None or student.status == "excused"]
    changes: dict[str, dict[int, str]] = {}
    for student in final:
        who, line = student.student_id, places.lines.get(student.student_id)
        total = left_to_canvas.get(who, student.total)
        if who in places.doubts:
            filled.doubts.append(f"{who}: {places.doubts[who]}")
        elif line is None:
            filled.remarks["Not found in the sheet, so enter these by hand"].append(who)
        elif total is None and who in left_to_canvas:
            filled.remarks[_RESIT_AFTER_LATE].append(f"{who} ({_scaled(filled, student.total, total_max):g})")
        elif grade := _grade(filled, line, who, _scaled(filled, total, total_max)):
            if who in left_to_canvas:
                filled.remarks["Written without the late penalty, as Canvas deducts its own"].append(who)
            if _came_under_another_name(student, line):
                filled.remarks[_PERHAPS_GROUPS].append(who)
            comment = _comment(filled, line, student, comments.get(who, ""))
            changes[line.account] = {sheet.grade_column: grade, **comment}
    _name_marks_from_elsewhere(filled, places, {student.student_id for student in final})

    filled.rows = [_cells(sheet, row, {}) for row in sheet.top]
    for line in sheet.lines:
        # Only Moodle is known to pass over a blank cell. Canvas erases the mark that was there.
        if line.account in changes or sheet.platform == "moodle":
            filled.rows.append(_cells(sheet, line.row, changes.get(line.account, {})))
    filled.written = len(changes)
    return filled


def _require_some_marks(sheet: Sheet, students: Sequence[StudentResult], places: Places) -> None:
    marked = [student.student_id for student in students if student.total is not None]
    if not marked:
        raise UserError(
            "No student has a final mark yet, so there is nothing to fill in.",
            "Finish marking the plots and written answers, or add --auto-only.",
        )
    if not any(who in places.lines or who in places.doubts for who in marked):
        has_roster = any(student.person and student.person.standing == "listed" for student in students)
        otherwise = (
            "check that the roster has the sheet's ids or emails"
            if has_roster
            else "set a roster in course.toml"
        )
        raise UserError(
            f"No student with a mark is in {sheet.table.file}.",
            f"Download the sheet of this very course and assignment, or {otherwise}.",
        )


def _name_marks_from_elsewhere(filled: Filled, places: Places, with_a_mark: set[str]) -> None:
    """Such a mark may have been uploaded before its work was dismissed, or found to be another student's."""
    owners = {line.account: who for who, line in places.lines.items()}
    for line in filled.sheet.lines:
        who, mark = owners.get(line.account), line.row.text(filled.sheet.grade_column)
        if who not in with_a_mark and number_in(mark) is not None:
            shown = who or f"{line.student.name or line.account} on line {line.row.line}"
            filled.remarks[_ONLY_IN_SHEET].append(f"{shown} ({mark})")


def _scaled(filled: Filled, total: float | None, total_max: float) -> float | None:
    return None if total is None else round(total / total_max * filled.maximum, 2)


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


def _grade(filled: Filled, line: Line, who: str, value: float | None) -> str:
    """`value` is None for a student who is excused."""
    sheet = filled.sheet
    before = line.row.text(sheet.grade_column)
    if before.upper() == "EX":
        filled.remarks["Excused in the sheet, and left so"].append(who)
        return ""
    if before.upper() == "N/A" and sheet.platform == "canvas":
        reason = "N/A in the sheet (not assigned, or anonymous and not posted), which no upload can change"
        filled.remarks[reason].append(who)
        return ""
    if value is None and sheet.platform != "canvas":
        filled.remarks[f"Excused, which you must enter in {sheet.platform.title()} by hand"].append(who)
        return ""
    if value is not None and value > filled.maximum and sheet.platform == "moodle":
        filled.remarks["Lowered to the maximum, above which Moodle takes no grade"].append(who)
        value = filled.maximum
    if value == 0 and sheet.platform == "moodle" and number_in(before) is None:
        filled.remarks["Given 0, which Moodle may skip as no change, so check these there"].append(who)
    if before.casefold() not in _NO_MARK and (value is None or number_in(before) != value):
        change = f"{who} ({before} to {'EX' if value is None else f'{value:g}'})"
        filled.remarks["Given a different mark from the one in the sheet"].append(change)
    return "EX" if value is None else f"{value:.2f}".replace(".", sheet.decimal_mark)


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

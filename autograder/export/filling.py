"""Puts marks into a platform's sheet. A student without a final mark is never touched."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.export.sheets import Line, Sheet, number_in
from autograder.gradebook.results import StudentResult
from autograder.people.ids import id_key, name_keys
from autograder.people.roster import Roster
from autograder.tables import Row, as_text, csv_text


@dataclass
class Filled:
    """The sheet to upload, how many marks are in it, and the students to tell the instructor about."""

    maximum: float
    text: str = ""
    written: int = 0
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def fill(
    sheet: Sheet,
    students: Sequence[StudentResult],
    total_max: float,
    roster: Roster | None = None,
    out_of: float | None = None,
) -> Filled:
    filled = Filled(_maximum(sheet, out_of))
    if not total_max:
        raise UserError("Every question has been dropped, so there is no mark to scale.", "See course.toml.")
    marked = [student for student in students if student.total is not None]
    if not marked:
        raise UserError(
            "No student has a final mark yet, so there is nothing to fill in.",
            "Finish marking the plots and written answers, or add --auto-only.",
        )
    # Unmarked work keeps its line too, or a 0 for a student who only seems to be missing could take it.
    places = _places(sheet, [s for s in students if s.total is not None or s.status != "missing"], roster)
    if not any(student.student_id in places for student in marked):
        raise UserError(
            f"None of the {len(marked)} students with a mark is in {sheet.table.file}.",
            "Download the sheet of this very course and assignment, or set a roster in course.toml.",
        )
    grades: dict[str, str] = {}
    for student in marked:
        line = places.get(student.student_id)
        if line is None:
            filled.remarks["Not found in the sheet, so enter these by hand"].append(student.student_id)
        elif grade := _grade(sheet, line, student, total_max, filled):
            grades[line.platform_id] = grade

    rows = [_cells(sheet, row) for row in (sheet.table.header, *sheet.preamble)]
    for line in sheet.lines:
        # Canvas erases a mark whose cell is blank, whereas Moodle passes over it.
        if line.platform_id in grades or sheet.platform == "moodle":
            rows.append(_cells(sheet, line.row, grades.get(line.platform_id)))
    filled.written = len(grades)
    filled.text = csv_text(rows, ";" if (sheet.platform, sheet.table.delimiter) == ("canvas", ";") else ",")
    return filled


def _maximum(sheet: Sheet, out_of: float | None) -> float:
    stated = number_in(sheet.maximum_text)
    if stated and out_of and stated != out_of:
        raise UserError(f"{sheet.table.file} is out of {stated:g}, not {out_of:g}.", "Leave out --out-of.")
    if maximum := stated or out_of:
        return maximum
    given = f'gives its maximum as "{sheet.maximum_text}"' if sheet.maximum_text else "gives no maximum"
    raise UserError(f"{sheet.table.file} {given}.", "Say what the assignment is out of, as in --out-of 10.")


def _places(sheet: Sheet, students: list[StudentResult], roster: Roster | None) -> dict[str, Line]:
    """Each student's line: by the platform's own id, else by the institution's, else by an unshared name."""
    index: dict[tuple[str, str], dict[str, Line]] = defaultdict(dict)
    for line in sheet.lines:
        keys = [("platform", line.platform_id), *(("id", id_key(text)) for text in line.ids)]
        for key in (*keys, *(("name", name) for name in name_keys(line.name))):
            index[key][line.platform_id] = line

    def line_of(student: StudentResult) -> Line | None:
        sender, listed = student.sender, roster.find(student.student_id) if roster else None
        if sender and sender.platform == sheet.platform and sender.platform_id.isdigit():
            searches = [[("platform", sender.platform_id)]]
        else:
            ids = (student.student_id, student.email, *(listed.aliases if listed else ()))
            searches = [
                [("platform", listed.canvas_id)] if listed and sheet.platform == "canvas" else [],
                [("id", id_key(text)) for text in ids],
                [("name", key) for key in name_keys(student.name)],
            ]
        for keys in searches:
            if found := {number: line for key in keys for number, line in index.get(key, {}).items()}:
                return next(iter(found.values())) if len(found) == 1 else None
        return None

    places = {student.student_id: place for student in students if (place := line_of(student))}
    claims = Counter(line.platform_id for line in places.values())
    return {student: line for student, line in places.items() if claims[line.platform_id] == 1}


def _grade(sheet: Sheet, line: Line, student: StudentResult, total_max: float, filled: Filled) -> str:
    before = line.row.text(sheet.grade_column)
    if before.upper() == "EX":
        filled.remarks["Excused in the sheet, and left so"].append(student.student_id)
        return ""
    value = round((student.total or 0.0) / total_max * filled.maximum, 2)
    if value > filled.maximum and sheet.platform == "moodle":
        filled.remarks["Lowered to the maximum, above which Moodle takes no grade"].append(student.student_id)
        value = filled.maximum
    if before not in ("", "-") and number_in(before) != value:
        filled.remarks["Given a different mark from the one in the sheet"].append(
            f"{student.student_id} ({before} to {value:g})"
        )
    return f"{value:.2f}".replace(".", "," if "," in sheet.maximum_text else ".")


def _cells(sheet: Sheet, row: Row, grade: str | None = None) -> list[str]:
    cells = row.cells + [""] * (len(sheet.table.header.cells) - len(row.cells))
    # Names are the students' own text. What follows the grade is read back by Moodle and must not change.
    written = [
        as_text(cell) if len(cell) > 1 and i < sheet.grade_column else cell for i, cell in enumerate(cells)
    ]
    if grade:
        written[sheet.grade_column] = grade
    return [written[column] for column in sheet.kept]

"""The class list, as a platform exports it or a person types it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.people.ids import id_from_name, id_key, name_keys, safe_id
from autograder.tables import Row, Table, heading_key, is_participant, participant_number, read_table

# Headings as `heading_key` writes them, the most telling first.
_HEADINGS = {
    "id": "sisuserid studentid studentnumber studentno studentidnumber idnumber orgdefinedid "
    "matriculationnumber matricno registrationnumber candidatenumber matrikelnummer idnummer sid id",
    "login": "sisloginid username loginid login netid userid",
    "email": "emailaddress email studentemail mail emailadresse adressedecourriel direccióndecorreo",
    "canvas": "canvasid canvasuserid lmsuserid",
    "participant": "identifier",
    "name": "fullname studentname name student vollständigername nomcomplet nombrecompleto",
    "first": "firstname givenname givennames forename first vorname prénom nombre",
    "last": "lastname surname familyname last nachname nomdefamille nom apellidos",
}
_KNOWN_HEADINGS = frozenset(" ".join(_HEADINGS.values()).split())
_PLACEHOLDERS = frozenset({"-", "--", "—", "–", "?", "n/a", "#n/a", "null", "none", "nan"})


@dataclass(frozen=True)
class Student:
    """`id` is safe as a folder name, and `aliases` holds the student's ids, login and email as written."""

    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()
    canvas_id: str = ""
    moodle_id: str = ""


class Roster:
    def __init__(self, students: Iterable[Student] = ()) -> None:
        self.students = tuple(students)
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in self.students:
            aliases = {id_key(alias) for alias in (student.id, *student.aliases)}
            keys = {("id", id_key(student.id)), ("canvas", student.canvas_id), ("moodle", student.moodle_id)}
            keys |= {("alias", alias) for alias in aliases}
            keys |= {("loose", _loosely(alias)) for alias in aliases}
            keys |= {("name", key) for key in name_keys(student.name)}
            for key in keys:
                if key[1]:
                    self._index[key].append(student)

    def find(self, text: str) -> Student | None:
        """The one student whose id, login or email this is."""
        key = id_key(text)
        matches = self._all("id", key) or self._all("alias", key) or self._all("loose", _loosely(key))
        return matches[0] if len(matches) == 1 else None

    def on_platform(self, platform: str, platform_id: str) -> Student | None:
        matches = self._all(platform, platform_id)
        return matches[0] if len(matches) == 1 else None

    def named(self, name: str) -> list[Student]:
        return list(dict.fromkeys(s for key in sorted(name_keys(name)) for s in self._all("name", key)))

    def _all(self, kind: str, key: str) -> list[Student]:
        return self._index.get((kind, key), [])


def _loosely(key: str) -> str:
    """Forgives what gets left off: an email's domain, and the leading zeros that a spreadsheet drops."""
    return key.partition("@")[0].lstrip("0")


def read_roster(path: Path) -> Roster:
    table = read_table(Path(path), _header_score)
    if table is None:
        raise UserError(
            f"{Path(path).name} has no header row that names a column of ids, emails or names.",
            'Make its first line, for example, "student_id,name,email".',
        )
    columns = _columns(table)
    students: dict[str, tuple[int, Student]] = {}
    for row in table.rows:
        student = _student(table, row, columns)
        if student is None:
            continue
        line, earlier = students.setdefault(id_key(student.id), (row.line, student))
        # A student in two sections is listed twice, in rows that agree.
        if line != row.line and (student != earlier or not student.aliases):
            student = _namesake(table, row, line, student, earlier)
            students[id_key(student.id)] = (row.line, student)
    if not students:
        raise UserError(f"{table.file} lists no students.", "Add one row for each student below the header.")
    return Roster(student for _, student in students.values())


def _header_score(row: Row, _below: Row | None) -> int:
    return sum(heading_key(cell) in _KNOWN_HEADINGS for cell in row.cells)


def _columns(table: Table) -> dict[str, int | None]:
    columns = {role: table.column(*headings.split()) for role, headings in _HEADINGS.items()}
    plain_id = table.column("id")
    # Two platforms head a column "ID" that is not the institution's id: Canvas, and Moodle in German.
    has_sis_columns = table.column("sisuserid", "sisloginid") is not None
    if has_sis_columns or any(heading_key(row.text(0)) == "pointspossible" for row in table.rows):
        columns["canvas"] = plain_id
    elif len(table.header.cells) > 6 and all(is_participant(row.text(0)) for row in table.rows):
        columns["participant"] = 0
    if columns["participant"] is not None and not any(
        is_participant(row.text(columns["participant"])) for row in table.rows
    ):
        columns["id"], columns["participant"] = columns["id"] or columns["participant"], None
    if columns["id"] is not None and columns["id"] in (columns["canvas"], columns["participant"]):
        columns["id"] = None
    return columns


def _student(table: Table, row: Row, columns: dict[str, int | None]) -> Student | None:
    # Brightspace writes "#" before ids and user names.
    value = {role: row.text(column).removeprefix("#") for role, column in columns.items()}
    value = {role: "" if text.casefold() in _PLACEHOLDERS else text for role, text in value.items()}
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", value["id"], re.IGNORECASE):
        raise UserError(
            f"{table.file}, line {row.line}: a spreadsheet has shortened the id to {value['id']}.",
            "Download the list again, or format the column as text and enter the ids again.",
        )
    name = _full_name(value)
    aliases = tuple(dict.fromkeys(filter(None, (value["id"], value["login"], value["email"]))))
    moodle_id = participant_number(value["participant"])
    if _is_not_a_student(row, name, value):
        return None
    if aliases or value["canvas"]:
        student_id = safe_id(aliases[0] if aliases else value["canvas"])
    elif name or moodle_id:
        student_id = id_from_name(name or f"Participant {moodle_id}")
    else:
        return None
    return Student(student_id, name, value["email"], aliases, value["canvas"], moodle_id)


def _full_name(value: dict[str, str]) -> str:
    """Beside a lone "Surname" or "First name" column, "Name" may hold the other half."""
    first, name, last = value["first"], value["name"], value["last"]
    if name and (first + last in name or (first and last)):
        return name
    return " ".join(filter(None, (first, name, last)))


def _is_not_a_student(row: Row, name: str, value: dict[str, str]) -> bool:
    """Canvas's own rows, and the totals and remarks that people put below a list."""
    first = next(filter(None, map(row.text, range(len(row.cells)))), "")
    if re.fullmatch(r"points possible|(grand |sub)?totals?\b.*|# .*", first, re.IGNORECASE):
        return True
    if sum(bool(cell.strip()) for cell in row.cells) == 1 and re.search(r": |\w\.$|( \S+){6}", first):
        return not name.endswith("Jr.")
    return name == "Student, Test" and not value["id"]


def _namesake(table: Table, row: Row, line: int, student: Student, earlier: Student) -> Student:
    if student.moodle_id and not student.aliases and student.moodle_id != earlier.moodle_id:
        return replace(student, id=f"{student.id}-{student.moodle_id}")
    raise UserError(
        f'{table.file}, lines {line} and {row.line}, both have the id "{student.id}".',
        "Give each student an id of their own, or remove one of the rows.",
    )

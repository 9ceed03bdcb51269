"""Reads who each row of a table is. Rosters, groups tables and grade sheets all have such columns."""

import re
from dataclasses import dataclass

from autograder.errors import UserError
from autograder.people.ids import id_from_name, safe_id
from autograder.tables import Row, Table, heading_key

# Headings as `heading_key` writes them, the most telling first.
_HEADINGS = {
    "number": "sisuserid studentid studentnumber studentno studentidnumber idnumber orgdefinedid "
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
_NOT_A_STUDENT = re.compile(r"points possible|(grand |sub)?totals?\b.*|# .*", re.IGNORECASE)
# A name may end in "K." or "Sr.", but not in a whole word or a number with a full stop.
_REMARK = re.compile(r": | (?:[a-z]{2}\w*|\w{5,}|\S*\d)\.$")
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([ ,'’])\d{3}(?:\1\d{3})*|(?:\.\d{3}){2,})")


@dataclass(frozen=True)
class Student:
    """One row. `id` is safe as a folder name; `number` is the institution's id as it is written."""

    id: str
    name: str = ""
    email: str = ""
    number: str = ""
    login: str = ""
    canvas_id: str = ""
    moodle_id: str = ""

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.number, self.login, self.email)))

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)


def participant_number(text: str) -> str:
    """The number in a Moodle worksheet's "Participant 5501", whatever the site's language."""
    found = re.fullmatch(r"[^\d@]{3,}?(\d+)", text)
    return found[1] if found else ""


def is_participant(text: str) -> bool:
    """Tells "Participant 5501" and its translations, such as "Peserta5501", from an id such as "MED5501"."""
    words = text.removesuffix(participant_number(text))
    is_a_word = len(words) >= 9 or words.endswith(" ") or (len(words) >= 6 and words.istitle())
    return words != text and (is_a_word or not words.isascii())


def header_score(row: Row, below: Row | None) -> int:
    known = sum(heading_key(cell) in _KNOWN_HEADINGS for cell in row.cells)
    # Moodle translates its headings, but the row below them always starts with a participant.
    return known or int(bool(below and is_participant(below.text(0)) and sum(map(bool, row.cells)) > 4))


class StudentColumns:
    def __init__(self, table: Table) -> None:
        self._file = table.file
        columns = {role: table.column(*headings.split()) for role, headings in _HEADINGS.items()}
        # Two platforms head a column "ID" that is not the institution's id: Canvas, and Moodle in German.
        has_sis_columns = table.column("sisuserid", "sisloginid") is not None
        if has_sis_columns or any(heading_key(row.text(0)) == "pointspossible" for row in table.rows[:5]):
            columns["canvas"] = table.column("id")
        elif table.column("canvasuserid") is not None and columns["number"] is None:
            columns["number"], columns["login"] = table.column("userid"), table.column("loginid")
        elif (
            len(table.header.cells) > 6 and table.rows and all(is_participant(r.text(0)) for r in table.rows)
        ):
            columns["participant"] = 0
            self._find_translated(table, columns)
        if columns["participant"] is not None and not any(
            is_participant(row.text(columns["participant"])) for row in table.rows
        ):
            number = columns["participant"] if columns["number"] is None else columns["number"]
            columns["number"], columns["participant"] = number, None
        if columns["number"] is not None and columns["number"] in (columns["canvas"], columns["participant"]):
            columns["number"] = None
        self._columns = {role: column for role, column in columns.items() if column is not None}

    def student(self, row: Row) -> Student | None:
        """None for a platform's own rows, and for the totals and remarks that people put below a list."""
        value = dict.fromkeys(_HEADINGS, "")
        for role, column in self._columns.items():
            text = row.text(column)
            # Brightspace writes "#" before ids and user names.
            value[role] = "" if text.casefold() in _PLACEHOLDERS else text.removeprefix("#")
        number, canvas_id = self._as_typed(row, value["number"]), self._as_typed(row, value["canvas"])
        name, moodle_id = _full_name(value), participant_number(value["participant"])
        first = next(filter(None, map(row.text, range(len(row.cells)))), "")
        is_alone = sum(bool(cell.strip()) for cell in row.cells) == 1
        is_remark = is_alone and (_REMARK.search(first) or (not name and first.count(" ") > 3))
        is_canvas_trial = name in ("Student, Test", "Test Student") and canvas_id and not number
        if _NOT_A_STUDENT.fullmatch(first) or is_remark or is_canvas_trial:
            return None
        if own_id := number or value["login"] or value["email"] or canvas_id:
            student_id = safe_id(own_id)
        elif name or moodle_id:
            student_id = id_from_name(name or f"Participant {moodle_id}")
        else:
            return None
        return Student(student_id, name, value["email"], number, value["login"], canvas_id, moodle_id)

    def _as_typed(self, row: Row, number: str) -> str:
        """Takes off the decimals and the separators that a spreadsheet's number format puts on an id."""
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", number, re.IGNORECASE):
            raise UserError(
                f"{self._file}, line {row.line}: a spreadsheet has shortened the id to {number}.",
                "Download the list again, or format the column as text and enter the ids again.",
            )
        if found := re.fullmatch(r"(.*\d)[.,]00?", number):
            number = found[1] if found[1].isdigit() or _IN_THOUSANDS.fullmatch(found[1]) else number
        return re.sub(r"\D", "", number) if _IN_THOUSANDS.fullmatch(number) else number

    @staticmethod
    def _find_translated(table: Table, columns: dict[str, int | None]) -> None:
        """A worksheet has the name second and an email after it. Blind marking leaves out both."""
        cells = table.rows[0].cells
        emails = (place for place, cell in enumerate(cells) if re.fullmatch(r"\S+@\S+", cell))
        if columns["email"] is None:
            columns["email"] = next(emails, None)
        if columns["name"] is None and columns["email"] not in (None, 1):
            columns["name"] = 1


def _full_name(value: dict[str, str]) -> str:
    """Beside a lone "Surname" or "First name" column, "Name" may hold the other half."""
    first, name, last = value["first"], value["name"], value["last"]
    if name and (first + last in name or (first and last)):
        return name
    return " ".join(filter(None, (first, name, last)))

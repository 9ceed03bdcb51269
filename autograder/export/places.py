"""Finds each student's line in a grade sheet. A line that is not certain is left alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.export.contradictions import Contradictions
from autograder.export.sheets import Line, Sheet
from autograder.gradebook.results import StudentResult
from autograder.people.columns import Student
from autograder.people.directory import Person
from autograder.people.ids import share_a_name
from autograder.people.matching import ids_disagree
from autograder.people.roster import Roster
from autograder.people.sender import Sender


@dataclass
class Places:
    """By student id. `doubts` say why a student who may be in the sheet has no line, and what to do."""

    lines: dict[str, Line] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)


class _Claim(NamedTuple):
    """The lines that may be one student's."""

    lines: list[Line]
    doubt: str = ""


def find_places(sheet: Sheet, students: Sequence[StudentResult]) -> Places:
    """`students` is the whole class, since a name places a mark only if nobody else has it."""
    finder = _LineFinder(sheet, [student.person for student in students if student.person])
    claims = {s.student_id: finder.claim_of(s.person, s.senders) for s in students if s.person}
    claimants: dict[str, list[str]] = defaultdict(list)
    for student in students:
        # Unmarked work keeps its line too, or a 0 for a student who only seems to be missing could take it.
        if student.person and (student.total is not None or student.status != "missing"):
            for line in claims[student.student_id].lines:
                claimants[line.account].append(student.student_id)
    places = Places()
    for student_id, (lines, doubt) in claims.items():
        rivals = [other for line in lines for other in claimants[line.account] if other != student_id]
        if doubt:
            places.doubts[student_id] = doubt
        elif lines[1:]:
            numbers = " and ".join(str(line.row.line) for line in lines)
            places.doubts[student_id] = f"Lines {numbers} fit this student. See why: clinreg who {student_id}"
        elif rivals:
            places.doubts[student_id] = (
                f"Line {lines[0].row.line} also fits {rivals[0]}. See why: clinreg who {rivals[0]}"
            )
        elif lines:
            places.lines[student_id] = lines[0]
    return places


class _LineFinder:
    def __init__(self, sheet: Sheet, people: list[Person]) -> None:
        self._platform, self._people = sheet.platform, Roster(people)
        self._by_account = {line.account: line for line in sheet.lines}
        # Each row is listed under an id that no student has, so that only its real ids can find it.
        self._by_row = {f"\0{account}": line for account, line in self._by_account.items()}
        self._rows = Roster(replace(line.student, id=key) for key, line in self._by_row.items())
        self._contradictions = Contradictions(self._people, self._rows.students)

    def claim_of(self, person: Person, senders: Sequence[Sender]) -> _Claim:
        for sender in senders:
            line = self._line_of_sender(sender, person)
            if line and (doubt := self._contradictions.between(person, sender, line.student)):
                return _Claim([line], doubt)
        if accounts := list(filter(self._is_numbered_here, senders)):
            lines = (self._line_of_sender(sender, person) for sender in accounts)
            return _Claim(list({line.account: line for line in lines if line}.values()))
        if self._platform == "canvas" and person.canvas_id:
            line = self._by_account.get(person.canvas_id)
            return _Claim([line] if line else [])
        return self._by_ids(person, senders) or _Claim(self._by_name(person))

    def _is_numbered_here(self, sender: Sender) -> bool:
        return sender.platform == self._platform in ("canvas", "moodle") and sender.account.isdigit()

    def _line_of_sender(self, sender: Sender, person: Person) -> Line | None:
        """The line of the account that handed in, whoever the course takes it for."""
        if self._is_numbered_here(sender):
            line, names = (
                self._by_account.get(sender.account),
                list(filter(None, (*person.names, sender.name))),
            )
            if line and sender.platform == "moodle" and line.student.name and names:
                # A group has a number too, and it may be some participant's.
                return line if any(share_a_name(line.student.name, name) for name in names) else None
            return line
        if sender.platform == "table":
            return None
        # A number from another platform may be one that the student typed.
        ids = sender.aliases if sender.platform == self._platform else (sender.login, sender.email)
        rows = (self._rows.find(text, loose=False) for text in ids if text)
        return next((self._by_row[row.id] for row in rows if row), None)

    def _by_ids(self, person: Person, senders: Sequence[Sender]) -> _Claim | None:
        ids = [*person.aliases, *(alias for sender in senders for alias in sender.aliases)]
        rows = {row.id: row for text in ids if (row := self._row_with(text, person))}
        lines = [self._by_row[key] for key in rows]
        if len(lines) == 1 and person.name:
            named = self._people.named(name := lines[0].student.name)
            if named and person not in named:
                doubt = f"Line {lines[0].row.line} has their id with the name {name}. Correct the roster."
                return _Claim(lines, doubt)
        return _Claim(lines) if lines else None

    def _by_name(self, person: Person) -> list[Line]:
        rows = self._rows.named(person.name)
        if len(rows) != 1 or self._people.named(rows[0].name) != [person] or ids_disagree(person, rows[0]):
            return []
        return [] if any(map(self._people.find, rows[0].aliases)) else [self._by_row[rows[0].id]]

    def _row_with(self, text: str, person: Person) -> Student | None:
        """A spreadsheet may have dropped an id's leading zeros. That is forgiven if the row is nobody else's."""
        row = self._rows.find(text)
        owners = {self._people.find(alias, loose=False) for alias in row.aliases} if row else set()
        return row if person in owners or owners == {None} else None

"""Finds each student's line in a grade sheet. A line that is not certain is left alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from autograder.export.sheets import Line, Sheet
from autograder.gradebook.results import StudentResult
from autograder.people.columns import Student
from autograder.people.directory import Person
from autograder.people.ids import share_a_name
from autograder.people.matching import ids_disagree
from autograder.people.roster import Roster


def find_lines(sheet: Sheet, students: Sequence[StudentResult]) -> dict[str, Line]:
    """By student id. `students` is the whole class, since a name places a mark only if nobody else has it."""
    finder = _LineFinder(sheet, [student.person for student in students if student.person])
    # Unmarked work keeps its line too, or a 0 for a student who only seems to be missing could take it.
    placed = (student for student in students if student.total is not None or student.status != "missing")
    lines = {student.student_id: line for student in placed if (line := finder.line_of(student))}
    claims = Counter(line.account for line in lines.values())
    return {student: line for student, line in lines.items() if claims[line.account] == 1}


class _LineFinder:
    def __init__(self, sheet: Sheet, people: list[Person]) -> None:
        self._platform, self._people = sheet.platform, Roster(people)
        self._by_account = {line.account: line for line in sheet.lines}
        # Each row is listed under an id that no student has, so that only its real ids can find it.
        self._by_row = {f"\0{account}": line for account, line in self._by_account.items()}
        self._rows = Roster(replace(line.student, id=key) for key, line in self._by_row.items())

    def line_of(self, student: StudentResult) -> Line | None:
        person = student.person
        if person is None:
            return None
        accounts = [s for s in student.senders if s.platform == self._platform and s.account.isdigit()]
        if self._platform == "canvas" and (accounts or person.canvas_id):
            return self._one([sender.account for sender in accounts] or [person.canvas_id])
        if self._platform == "moodle" and accounts:
            line = self._one([sender.account for sender in accounts])
            names = [*person.names, *(sender.name for sender in accounts if sender.name)]
            # A group has a number too, and it may be some participant's.
            is_named = line and (
                not (line.student.name and names) or any(share_a_name(line.student.name, n) for n in names)
            )
            return line if is_named else None
        ids = [*person.aliases, *(alias for sender in student.senders for alias in sender.aliases)]
        rows = {row.id: row for text in ids if (row := self._row_with(text, person))}
        if rows:
            row = next(iter(rows.values()))
            named = self._people.named(row.name)
            return (
                self._by_row[row.id]
                if len(rows) == 1 and (not named or not person.name or person in named)
                else None
            )
        return self._by_name(person)

    def _by_name(self, person: Person) -> Line | None:
        rows = self._rows.named(person.name)
        if len(rows) != 1 or self._people.named(rows[0].name) != [person] or ids_disagree(person, rows[0]):
            return None
        return None if any(map(self._people.find, rows[0].aliases)) else self._by_row[rows[0].id]

    def _row_with(self, text: str, person: Person) -> Student | None:
        """A spreadsheet may have dropped an id's leading zeros. That is forgiven if the row is nobody else's."""
        row = self._rows.find(text)
        owners = {self._people.find(alias, loose=False) for alias in row.aliases} if row else set()
        return row if person in owners or owners == {None} else None

    def _one(self, accounts: list[str]) -> Line | None:
        lines = [self._by_account[account] for account in set(accounts) if account in self._by_account]
        return lines[0] if len(lines) == 1 else None

"""The class list, as a platform exports it or a person types it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from autograder.errors import UserError
from autograder.people.columns import Student, StudentColumns, header_score
from autograder.people.ids import id_key, loosely, name_keys, name_words
from autograder.tables import Row, Table, read_table

Listed = TypeVar("Listed", bound=Student)

_KEYS: dict[str, Callable[[Student], Iterable[str]]] = {
    "id": lambda student: [id_key(student.id)],
    "alias": lambda student: map(id_key, (student.id, *student.aliases)),
    "loose": lambda student: (loosely(id_key(alias)) for alias in (student.id, *student.aliases)),
    "canvas": lambda student: [student.canvas_id],
    "moodle": lambda student: [student.moodle_id],
    "name": lambda student: (key for name in student.names for key in name_keys(name)),
    "word": lambda student: name_words(student.name),
}


class Roster(Generic[Listed]):
    """A list of students, and the ways to look one up."""

    def __init__(self, students: Iterable[Listed] = ()) -> None:
        self.students = tuple(students)
        self._indexes: dict[str, dict[str, list[Listed]]] = {}

    def find(self, text: str, loose: bool = True) -> Listed | None:
        """The one student whose id, login or email this is."""
        key = id_key(text)
        matches = self._all("id", key) or self._all("alias", key)
        # Two addresses at different domains may be two people's.
        if not matches and loose and "@" not in key:
            matches = self._all("loose", loosely(key))
        return matches[0] if len(matches) == 1 else None

    def on_platform(self, platform: str, account: str) -> Listed | None:
        matches = self._all(platform, account) if platform in ("canvas", "moodle") else []
        return matches[0] if len(matches) == 1 else None

    def named(self, name: str) -> list[Listed]:
        return self._with_any("name", name_keys(name))

    def with_a_word_of(self, name: str) -> list[Listed]:
        return self._with_any("word", name_words(name))

    def _with_any(self, kind: str, keys: Iterable[str]) -> list[Listed]:
        return list({id(s): s for key in sorted(keys) for s in self._all(kind, key)}.values())

    def _all(self, kind: str, key: str) -> list[Listed]:
        if kind not in self._indexes:
            index = self._indexes[kind] = defaultdict(list)
            for student in self.students:
                for found in set(_KEYS[kind](student)) - {""}:
                    index[found].append(student)
        return self._indexes[kind].get(key, [])


def read_roster(path: Path) -> Roster[Student]:
    table = read_table(Path(path), header_score)
    if table is None:
        raise UserError(
            f"{Path(path).name} has no header row that names a column of ids, emails or names.",
            'Make its first line, for example, "student_id,name,email".',
        )
    columns = StudentColumns(table)
    students: dict[str, tuple[int, Student]] = {}
    for row in table.rows:
        student = columns.student(row)
        if student is None:
            continue
        line, earlier = students.setdefault(id_key(student.id), (row.line, student))
        # A student in two sections is listed twice, in rows that agree.
        if line != row.line and (student != earlier or not (student.aliases or student.canvas_id)):
            student = _namesake(table, row, line, student, earlier)
            students[id_key(student.id)] = (row.line, student)
    if not students:
        raise UserError(f"{table.file} lists no students.", "Add one row for each student below the header.")
    return Roster(student for _, student in students.values())


def _namesake(table: Table, row: Row, line: int, student: Student, earlier: Student) -> Student:
    if student.moodle_id and not student.aliases and student.moodle_id != earlier.moodle_id:
        return replace(student, id=f"{student.id}-{student.moodle_id}")
    raise UserError(
        f'{table.file}, lines {line} and {row.line}, both have the id "{student.id}".',
        "Give each student an id of their own, or remove one of the rows.",
    )

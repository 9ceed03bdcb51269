"""A table of who is in which group: typed, a Canvas group export or a Moodle grading worksheet."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.people.columns import Student, StudentColumns, header_score
from autograder.people.ids import id_key, name_words
from autograder.people.sender import Sender
from autograder.tables import Row, heading_key, read_table

_HEADINGS = ("groupname", "teamname", "group", "team", "groups", "groupnumber", "gruppe", "groupe", "grupo")
_SECTION_HEADINGS = ("section", "class", "tutorial", "seminar", "lab", "cohort", "stream", "day", "campus")
_NO_GROUP = ("", "-", "n/a", "none", "default group")


@dataclass(frozen=True)
class Group:
    """Each member is a sender, and is matched to a person like any other."""

    name: str
    members: tuple[Sender, ...]


def group_key(name: str) -> str:
    """Equal for "Team A", and for the "teama" that Canvas makes of it."""
    return "".join(name_words(name))


class Groups:
    def __init__(self, groups: Iterable[Group] = ()) -> None:
        self.all = tuple(groups)
        # A table may call "Group 3" just "3".
        self._by_name = {word + group_key(g.name): g for word in ("group", "team", "") for g in self.all}
        self._members = {
            id_key(alias) for group in self.all for member in group.members for alias in member.aliases
        }

    def sending_as(self, sender: Sender) -> Group | None:
        """The group whose name a platform, or a person, has put in the place of a student's."""
        if not self.all or (sender.label and id_key(sender.label) in self._members):
            return None
        name = group_key(sender.name or sender.label)
        return self._by_name.get(name) if name else None


def is_sent_as(group: str, sender: Sender) -> bool:
    """Whether the platform gives the group's name for the sender, as it does in a group assignment."""
    return bool(group) and Groups([Group(group, ())]).sending_as(sender) is not None


def is_from_another_member(group: str, sender: Sender, own: Iterable[Sender]) -> bool:
    """In an individual assignment, the platform knows a group's work only as that of the member who sent it."""
    return bool(group) and not is_sent_as(group, sender) and all(each.key != sender.key for each in own)


def read_groups(path: Path, exercise_id: str) -> Groups:
    table = read_table(path, _header_score)
    column = table.column(*_HEADINGS) if table else None
    if table is None or column is None:
        raise UserError(
            f"{path.name} has no header row with a column of groups and a column of students.",
            'Give it one row for each student, below a first line such as "group,student_id".',
        )
    columns = StudentColumns(table)
    members: dict[str, list[Student]] = defaultdict(list)
    names: dict[str, str] = {}
    placed: dict[str, tuple[str, int]] = {}
    section = table.column(*_SECTION_HEADINGS)
    sections: dict[str, Counter[str]] = defaultdict(Counter)
    for row in table.rows:
        name, student = row.text(column), columns.student(row)
        if student is None:
            continue
        if not name and not student.canvas_id and not student.moodle_id:
            # A merged cell is empty in all its rows but the first, so an empty one may not mean "alone".
            raise UserError(
                f"{table.file}, line {row.line}, gives no group for {student.id}.",
                "Write the group in every row. Remove the rows of students who work alone.",
            )
        if name.casefold() in _NO_GROUP:
            continue
        key = group_key(name) or name
        if _spelling(names.setdefault(key, name)) != _spelling(name):
            raise UserError(
                f'{table.file}, line {row.line}, has the group "{name}". In the names of files, '
                f'it would look the same as the group "{names[key]}".',
                "If they are two groups, change the letters or digits of one name. If not, spell them alike.",
            )
        earlier, line = placed.setdefault(id_key(student.id) + student.moodle_id, (key, row.line))
        if earlier != key:
            raise UserError(
                f"{table.file}, lines {line} and {row.line}, put {student.id} in two groups.",
                "Keep one of the rows. If they are two students, give their ids.",
            )
        if line == row.line:
            members[key].append(student)
            # Canvas's own export has sections too, but no two of its groups have one name.
            if section is not None and not student.canvas_id:
                sections[key][row.text(section)] += 1
    for key, sizes in sections.items():
        if len(large := [text for text, size in sizes.items() if text and size > 1]) > 1:
            raise UserError(
                f'In {table.file}, both {large[0]} and {large[1]} have a group called "{names[key]}".',
                f'If they are two groups, give each its own name, such as "{large[0]} {names[key]}". '
                "If they are one group, remove the column of sections.",
            )
    if not members:
        raise UserError(f"{table.file} puts nobody in a group.", "Add one row for each member of each group.")
    return Groups(
        Group(names[key], _as_senders(key, students, exercise_id)) for key, students in members.items()
    )


def _spelling(name: str) -> str:
    """Equal for "Team A" and "team-a", but not for "1.11" and "11.1", or for "A+" and "A-"."""
    return re.sub(r"(?<!\d)[\s._-]+(?=\d)|[\s._-]+(?=[^\W\d])", "", name.casefold())


def _header_score(row: Row, below: Row | None) -> int:
    return header_score(row, below) if any(heading_key(cell) in _HEADINGS for cell in row.cells) else 0


def _as_senders(name: str, students: list[Student], exercise_id: str) -> tuple[Sender, ...]:
    # A group that is left as it was keeps its people, even if the roster is renumbered.
    group = hashlib.sha256(repr([name, *sorted(map(repr, students))]).encode()).hexdigest()[:6]
    return tuple(
        Sender(
            "canvas" if student.canvas_id else "table",
            student.canvas_id or f"{student.id}{student.moodle_id}-{group}",
            student.name,
            student.number,
            student.login,
            student.email,
        ).within(exercise_id)
        for student in students
    )

"""The released notebook, prepared once so that each submission can be compared with it quickly."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from autograder.repair import code
from autograder.repair.reading import squeezed

SETUP_CELL = "setup"
ID_CELL = "student-id"
DATA_CELL = "data"
_OPENING_CELLS = (SETUP_CELL, ID_CELL, DATA_CELL)
_FILE_NAME = re.compile(r"""["']([\w./-]*?([\w-]+\.(?:csv|tsv|xlsx|txt|json)))["']""")


class Role(Enum):
    TEXT = auto()
    GIVEN = auto()
    CHECK = auto()
    TASK = auto()
    PLOT = auto()
    WRITTEN = auto()


@dataclass(frozen=True)
class Slot:
    """One cell of the released notebook."""

    id: str
    position: int
    role: Role
    kind: str
    source: str
    metadata_json: str
    earlier: tuple[str, ...] = ()
    """Its text in earlier releases."""

    @property
    def is_locked(self) -> bool:
        return self.role in (Role.TEXT, Role.GIVEN, Role.CHECK)

    @property
    def is_opening(self) -> bool:
        """Whether it sets up the data, so that it must run first and unaltered."""
        return self.id in _OPENING_CELLS

    @cached_property
    def squeezed(self) -> str:
        return squeezed(self.source)

    @cached_property
    def lines(self) -> frozenset[str]:
        return frozenset(filter(None, map(squeezed, self.source.split("\n"))))

    @cached_property
    def earlier_lines(self) -> frozenset[str]:
        return frozenset(filter(None, map(squeezed, "\n".join(self.earlier).split("\n"))))

    @cached_property
    def statements(self) -> list[code.Statement]:
        return code.statements(self.source) or []

    @cached_property
    def asks_for(self) -> frozenset[str]:
        """The names that the student is to give values in this cell."""
        if self.id == ID_CELL:
            return frozenset({"student_id"})
        return frozenset(code.STUB_LINE.findall(self.source) if self.role in (Role.TASK, Role.PLOT) else ())


class Template:
    def __init__(self, student_notebook: Mapping[str, Any], earlier: Mapping[str, list[str]] = {}) -> None:
        self.earlier = earlier
        self.metadata_json = json.dumps(student_notebook["metadata"])
        self.exercise_id: str = student_notebook["metadata"].get("clinreg", {}).get("exercise", "")
        self.slots = [
            _slot(position, cell, earlier) for position, cell in enumerate(student_notebook["cells"])
        ]
        self.by_id = {slot.id: slot for slot in self.slots}
        self.reworded = {
            text: slot for slot in self.slots for text in map(squeezed, slot.earlier) if text != slot.squeezed
        }
        self.sources = frozenset(slot.squeezed for slot in self.slots).union(self.reworded)
        self.checks = frozenset(
            name for slot in self.slots if slot.role is Role.CHECK for name in code.checked(slot.source)
        )
        self.answers = frozenset(name for slot in self.slots if slot.id != ID_CELL for name in slot.asks_for)
        self.data_files: dict[str, str] = {
            name.lower(): path
            for slot in self.slots
            if slot.kind == "code"
            for path, name in _FILE_NAME.findall(slot.source)
        }


def _slot(position: int, cell: Mapping[str, Any], earlier: Mapping[str, list[str]]) -> Slot:
    flags = cell["metadata"].get("nbgrader", {})
    name, source = flags.get("grade_id") or cell["id"], "".join(cell["source"])
    if cell["cell_type"] != "code":
        role = Role.WRITTEN if flags.get("solution") else Role.TEXT
    elif flags.get("solution") or name == ID_CELL:
        role = Role.PLOT if flags.get("grade") else Role.TASK
    elif flags.get("grade") or name == "ready" or name.endswith("-check"):
        role = Role.CHECK
    else:
        role = Role.GIVEN
    return Slot(
        name,
        position,
        role,
        cell["cell_type"],
        source,
        json.dumps(cell["metadata"]),
        tuple(earlier.get(name, ())),
    )


def own_cells(cells: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Those of a repaired notebook that hold the student's work."""
    unlocked = (cell for cell in cells if not cell["metadata"].get("nbgrader", {}).get("locked"))
    return [cell for cell in unlocked if cell.get("id") != ID_CELL]

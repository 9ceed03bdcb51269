"""One piece of work, made ready to be marked from what it shows, or else from a run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.record.shape import Record
from autograder.run.job import CellRun, Job, Run


@dataclass(frozen=True)
class Shown:
    """What a notebook showed, to its student or in a run. The lists have one entry for each cell.

    `codes` has the name of each cell's code among the record's steps. `prose` has the written answers that
    only a run could complete, by their cells' ids.
    """

    record: Record
    cells: list[CellRun]
    codes: list[str]
    complete: bool = True
    prose: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Submission:
    """`notebook` has exactly the released nbgrader cells, with the student's own between them, and no outputs.

    `why_run` completes "It must be run, because ...". When it is empty, `saved` is marked and nothing runs.
    Otherwise `saved` is whatever the file shows, which a run must not fall short of unnoticed.
    `doubts` names what may fail in a run though it worked for the student.
    """

    notebook: dict[str, Any]
    saved: Shown | None
    why_run: str
    job: Callable[[], Job]
    shown_by: Callable[[Run], Shown]
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    run_notes: tuple[str, ...] = ()
    """Repairs that matter only if it is run."""
    language: str = "python"

    def as_shown(self, shown: Shown) -> "Submission":
        cells = [
            cell | {"source": shown.prose[cell["id"]]} if cell["id"] in shown.prose else cell
            for cell in self.notebook["cells"]
        ]
        return replace(self, notebook=self.notebook | {"cells": cells})

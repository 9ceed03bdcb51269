"""What goes into a run and what comes out of it."""

import os
import sys
from dataclasses import dataclass, field, fields
from typing import Any

from autograder.errors import UserError

MARKED_MB = 3
"""Room for the pictures of each marked cell, on top of `Limits.output_mb`."""


@dataclass(frozen=True)
class Limits:
    """What one notebook may use."""

    cell_seconds: float = 20
    """Processor time for one cell. A cell that only waits is stopped after three times as long."""
    notebook_seconds: float = 120
    """Processor time for the whole notebook, reruns included. Again three times as long by the clock."""
    memory_mb: int = 1024
    """On top of the libraries that are already loaded."""
    processes: int = 64
    """Processes and threads running at once."""
    file_mb: int = 50
    """Any one file that the notebook writes."""
    disk_mb: int = 200
    """All its files together."""
    text_kb: int = 100
    """Text output kept for one cell. The rest is left out, and the cell runs on."""
    output_mb: int = 10
    """Output kept for the notebook, figures included. A cell that prints this much text is stopped."""

    def __post_init__(self) -> None:
        for limit in fields(self):
            if not getattr(self, limit.name) > 0:
                raise UserError(f"The limit {limit.name} must be more than 0.", "Correct it and try again.")


@dataclass(frozen=True)
class Job:
    """One notebook to run."""

    key: str
    """The caller's name for it, returned in `Run.key`. The notebook never sees it."""
    cells: list[str]
    """The code of each cell, in order; "" for a cell with nothing to run."""
    watch: tuple[str, ...] = ()
    """The variables whose values are reported."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Put in the notebook's working folder, by relative name."""
    plots: tuple[str, ...] = ()
    """The figures whose contents are reported."""
    marked: tuple[int, ...] = ()
    """The cells whose pictures are kept, however much output came before."""


@dataclass(frozen=True)
class CellRun:
    """What one cell did. Every field is plain JSON, and all of it is the student's word."""

    outputs: list[dict[str, Any]] = field(default_factory=list)
    """Valid nbformat 4 outputs."""
    execution_count: int | None = None
    error: str = ""
    """Such as "NameError: name 'fit' is not defined"; "" when the cell raised nothing."""
    answers: dict[str, Any] = field(default_factory=dict)
    """The watched names that this cell set, with their encoded values."""
    stopped: str = ""
    """Why the cell did not finish, as a sentence for the student; "" when it did."""
    models: list[dict[str, Any]] = field(default_factory=list)
    """The fitted models that first appeared in this cell."""
    plots: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The drawings that this cell made or changed."""


@dataclass(frozen=True)
class Run:
    """The outcome of a job, with one entry for each of its cells."""

    key: str
    cells: list[CellRun]
    complete: bool = True
    """False when the notebook's time ran out before every cell had its turn: a person should look."""


class RunnerFault(UserError):
    """The runner or the machine failed. This is never the student's doing, so it must not cost marks."""


class CannotRun(UserError):
    """This computer cannot run such work, or not safely. Work that needs a run is held, and the rest is graded."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

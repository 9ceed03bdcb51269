"""The ways in which a notebook's process can be cut short, and what the student is told."""

from enum import IntEnum

from autograder.run.job import Limits

PATIENCE = 3
"""Time spent waiting counts for a third as much as time spent computing."""


class CellStopped(BaseException):
    """Raised in place of a statement that ended an earlier attempt at the notebook."""


class Ending(IntEnum):
    """The values double as exit codes, for the endings that the child notices itself."""

    DIED = 0
    MEMORY = 81
    OUTPUT = 82
    CELL_TIME = 83
    NOTEBOOK_TIME = 84
    PROCESSES = 85
    DISK = 86


def explain(ending: Ending, limits: Limits) -> str:
    return {
        Ending.DIED: "This cell was stopped because it made the program exit or crash.",
        Ending.MEMORY: f"This cell was stopped because it needed more than {limits.memory_mb} MB of memory.",
        Ending.OUTPUT: f"This cell was stopped because it printed more than {limits.output_mb} MB of text.",
        Ending.CELL_TIME: f"This cell was stopped because it ran for more than {limits.cell_seconds:g} s.",
        Ending.NOTEBOOK_TIME: f"The notebook used up its {limits.notebook_seconds:g} s before this cell ended.",
        Ending.PROCESSES: f"This cell was stopped because it started more than {limits.processes} processes.",
        Ending.DISK: f"This cell was stopped because it wrote more than {limits.disk_mb} MB of files.",
    }[ending]

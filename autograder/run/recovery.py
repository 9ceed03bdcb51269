"""Gets the most out of a notebook that does not run to its end.

The notebook is run again from the top, and the statement that ended it is treated as if it had raised an
exception. The lines above that statement and all other cells then count as usual.
"""

import json
from dataclasses import replace
from pathlib import PurePath

from autograder.record.outputs import error_output
from autograder.run.endings import Ending, explain
from autograder.run.job import CellRun, Job, Limits, Run
from autograder.run.scratch import Scratch
from autograder.run.transcript import read_transcript

MOST_ATTEMPTS = 20
WHOLE_CELL = 0
GAVE_UP = "The notebook was stopped too many times for this cell to be run."


class Attempts:
    """The attempts at one job."""

    def __init__(self, job: Job, limits: Limits) -> None:
        self.job = job
        self.seconds_left = float(limits.notebook_seconds)
        self._limits = limits
        self._made = 0
        self._stop_at: dict[int, int] = {}
        self._reasons: dict[int, str] = {}
        self._died_in: set[int] = set()
        self._furthest: list[CellRun] = []

    def prepare(self, scratch: Scratch) -> None:
        scratch.work.mkdir(parents=True)
        for name, content in self.job.files.items():
            if PurePath(name).anchor or ".." in PurePath(name).parts:
                raise ValueError(f"{name!r} is outside the notebook's folder")
            (scratch.work / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch.work / name).write_bytes(content)
        cells = ["" if self._stop_at.get(n) == WHOLE_CELL else code for n, code in enumerate(self.job.cells)]
        job = {"cells": cells, "watch": self.job.watch, "stop_at": self._stop_at}
        job |= {"plots": self.job.plots, "marked": self.job.marked}
        scratch.job.write_text(json.dumps(job), encoding="ascii")

    def conclude(self, scratch: Scratch, ending: Ending, seconds: float) -> Run | None:
        """The job's result, or None when it needs another attempt."""
        self._made += 1
        self.seconds_left -= seconds
        cells = read_transcript(scratch.transcript, self.job, self._limits)
        if len(cells) >= len(self._furthest):
            self._furthest = cells
        if len(cells) == len(self.job.cells):
            return self._result("")
        if ending is Ending.NOTEBOOK_TIME:
            return self._result(explain(ending, self._limits))

        cell = len(cells)
        if self._made >= MOST_ATTEMPTS or self._stop_at.get(cell) == WHOLE_CELL:
            return self._result(GAVE_UP)
        if ending is Ending.DIED and cell not in self._died_in:
            self._died_in.add(cell)  # The machine may have killed it, so a death counts only if it recurs.
            return None
        last_cell, statement = scratch.read_position()
        self._stop_at[cell] = statement if last_cell == cell and cell not in self._stop_at else WHOLE_CELL
        self._reasons[cell] = explain(ending, self._limits)
        return None

    def _result(self, why_unfinished: str) -> Run:
        cells = list(self._furthest)
        reasons = dict(self._reasons)
        for n in range(len(cells), len(self.job.cells)):
            cells.append(CellRun())
            if self.job.cells[n].strip():
                reasons.setdefault(n, why_unfinished)
        for n, reason in reasons.items():
            outputs = [*cells[n].outputs, error_output("Stopped", reason, [reason])]
            cells[n] = replace(cells[n], outputs=outputs, stopped=reason)
        return Run(self.job.key, cells, complete=not why_unfinished)

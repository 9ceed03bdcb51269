"""Each student's last run, kept so that a corrected key is applied without running anything again."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from autograder.course.files import digest_of, write_whole
from autograder.run.job import CellRun, Job, Limits, Run
from autograder.run.runner import Runner

RunnerFor = Callable[[str], Runner]
"""Gives the runner of a language, and starts it the first time. Raises `CannotRun`."""


class StoredRuns:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder = folder
        self.limits = digest_of(asdict(limits))

    def stopped_under(self, run: Run) -> str:
        """Names the limits if the run met one. Other limits could only change such a run for the better."""
        met_a_limit = not run.complete or any(
            cell.stopped or "MemoryError" in cell.error for cell in run.cells
        )
        return self.limits if met_a_limit else ""

    def find(self, job: Job) -> Run | None:
        try:
            stored = json.loads(self._path(job).read_bytes())
            run = Run(job.key, [CellRun(**cell) for cell in stored["cells"]], stored["complete"])
            is_valid = stored["job"] == _identify(job) and stored["stopped_under"] in ("", self.limits)
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        return run if is_valid else None

    def keep(self, job: Job, run: Run) -> None:
        stored = {
            "job": _identify(job),
            "stopped_under": self.stopped_under(run),
            "complete": run.complete,
            "cells": [vars(cell) for cell in run.cells],
        }
        write_whole(self._path(job), json.dumps(stored))

    def _path(self, job: Job) -> Path:
        return self._folder / f"{job.key}.json"


def _identify(job: Job) -> str:
    return digest_of(job.cells, job.watch, job.plots)

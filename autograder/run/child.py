"""The life of the process that runs one notebook: lock itself in, run the cells, write down what they did."""

import gc
import json
import mmap
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, Protocol

from autograder.run.confine import PR_SET_PDEATHSIG, Confinement, prctl
from autograder.run.endings import CellStopped, Ending
from autograder.run.environment import home_variables
from autograder.run.job import Limits
from autograder.run.outputs import Outputs
from autograder.run.scratch import POSITION, Scratch
from autograder.run.settings import Settings

SPARE_MEMORY = 128 << 20
MOST_OPEN_FILES = 256


class Cells(Protocol):
    """All that differs between the languages."""

    outputs: Outputs

    def begin(self, job: dict[str, Any], limits: Limits, before_statement: Callable[[], None]) -> None: ...

    def run(self, number: int, code: str) -> dict[str, Any]:
        """The fields of a `CellRun`, apart from its outputs."""


def load_language(settings: Settings) -> Cells:
    """Before a fork, it is worth rehearsing what notebooks do."""
    if settings.language == "r":
        from autograder.run.r.cells import RCells

        return RCells(settings.limits)
    from autograder.run.python_cells import PythonCells

    return PythonCells(rehearse=settings.fork)


def main(settings_json: str, folder: str) -> NoReturn:
    """The entry point of a freshly started process."""
    settings = Settings.from_json(settings_json)
    run_notebook(load_language(settings), Scratch(Path(folder)), settings.limits, settings.confinement())


def run_notebook(cells: Cells, scratch: Scratch, limits: Limits, confinement: Confinement | None) -> NoReturn:
    try:
        with scratch.started.open("wb") as started:
            notebook = _Notebook(cells, scratch, limits)
            if confinement:
                confinement.enter(scratch.work)
            started.write(b"1")
        notebook.run()
    except MemoryError:
        os._exit(Ending.MEMORY)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(0)  # At once: threads and exit handlers that the notebook left get no turn.


class _Notebook:
    def __init__(self, cells: Cells, scratch: Scratch, limits: Limits) -> None:
        self._cells = cells
        self._pid = os.getpid()
        self._console = scratch.console.open("a+b", buffering=0)
        for descriptor in (1, 2):
            os.dup2(self._console.fileno(), descriptor)
        self._job = json.loads(scratch.job.read_bytes())
        self._transcript = scratch.transcript.open("wb")
        self._position = scratch.position.open("wb", buffering=0)
        self._limits = limits
        self._memory = _MemoryLimit(limits)
        self._cell = self._statement = 0

        os.chdir(scratch.work)
        os.environ.update(home_variables(scratch.work))
        tempfile.tempdir = None
        _limit_resources(limits)
        cells.begin(self._job, limits, self._before_statement)
        gc.enable()

    def run(self) -> None:
        for number, code in enumerate(self._job["cells"]):
            self._cell = number
            record = self._run_cell(code) if code.strip() else {}
            self._transcript.write(json.dumps(record, default=str, skipkeys=True).encode() + b"\n")
            self._transcript.flush()

    def _run_cell(self, code: str) -> dict[str, Any]:
        self._statement = 0
        self._note_position()
        if self._cell in self._job["marked"]:
            self._cells.outputs.keep_pictures()
        done = self._cells.run(self._cell, code)
        self._check_process()
        self._collect_console()
        return {"outputs": self._cells.outputs.take(), **done}

    def _before_statement(self) -> None:
        self._check_process()
        self._statement += 1
        if self._statement == self._job["stop_at"].get(str(self._cell)):
            self._statement -= 1
            raise CellStopped
        self._note_position()

    def _check_process(self) -> None:
        if os.getpid() != self._pid:  # A copy made by os.fork() must not run the rest of the notebook too.
            os._exit(0)
        if self._memory.is_passed():
            os._exit(Ending.MEMORY)

    def _note_position(self) -> None:
        self._position.seek(0)
        self._position.write(POSITION.pack(self._cell, self._statement))

    def _collect_console(self) -> None:
        self._console.seek(0)
        if written := self._console.read((self._limits.text_kb << 10) + 1):
            self._cells.outputs.write("stdout", written.decode(errors="replace"))
            self._console.truncate(0)


class _MemoryLimit:
    """Has the kernel refuse allocations a little above the limit, and checks the limit itself as cells run.

    The gap means that the statement which took the memory is blamed, and not the next that needs a little.
    """

    def __init__(self, limits: Limits) -> None:
        if sys.platform == "linux":
            import resource

            self._statm = os.open("/proc/self/statm", os.O_RDONLY)
            self._most = self._size() + (limits.memory_mb << 20)
            _lower_limit(resource.RLIMIT_AS, self._most + SPARE_MEMORY)

    def is_passed(self) -> bool:
        return sys.platform == "linux" and self._size() > self._most

    def _size(self) -> int:
        return int(os.pread(self._statm, 64, 0).split()[0]) * mmap.PAGESIZE


def _limit_resources(limits: Limits) -> None:
    if sys.platform != "win32":
        import resource

        _lower_limit(resource.RLIMIT_FSIZE, limits.file_mb << 20)
        _lower_limit(resource.RLIMIT_NOFILE, MOST_OPEN_FILES)
        _lower_limit(resource.RLIMIT_CORE, 0)
        _lower_limit(resource.RLIMIT_CPU, int(limits.notebook_seconds) + 30)  # Should the supervisor die.
    if sys.platform == "linux":
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _lower_limit(kind: int, value: int) -> None:
    import resource

    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))

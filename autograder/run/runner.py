"""Runs many notebooks at once, each in a confined process of its own."""

import itertools
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from autograder.run import confine
from autograder.run.endings import Ending
from autograder.run.environment import clean_environment, python_command
from autograder.run.job import CannotRun, Job, Limits, Run, RunnerFault, usable_cores
from autograder.run.r.installation import Installation, find_r
from autograder.run.recovery import Attempts
from autograder.run.scratch import Scratch, remove
from autograder.run.settings import Settings
from autograder.run.watch import kill_family

JOBS_AHEAD = 32  # Enough to keep every core busy while the caller stores a batch of results.
LEAST_FREE_DISK = 20 << 20
TRY_AGAIN = "No marks were lost. Run the command again."


class Runner:
    """A context manager. Entering it starts loading the libraries in the background.

    `hidden` folders stay unreadable even if they lie inside the Python installation. Everything outside the
    installation is unreadable anyway. `fork=False` starts a new Python for each notebook, as is always done
    on systems other than Linux.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        sandbox: bool = True,
        hidden: Iterable[Path] = (),
        workers: int | None = None,
        fork: bool = True,
        language: str = "python",
    ) -> None:
        self._language = language
        self._limits = limits or Limits()
        self._sandbox = sandbox
        self._hidden = [str(Path(path).resolve()) for path in hidden]
        self._workers = workers or usable_cores()
        self._fork = fork and sys.platform == "linux"
        self._names = map(str, itertools.count())
        self._pids: dict[str, int] = {}

    def __enter__(self) -> Self:
        needs = find_r() if self._language == "r" else Installation({}, [])
        if self._sandbox and (reason := confine.why_unavailable()):
            raise CannotRun(
                f"Submissions cannot be confined here: {reason}. Their code could read the answers and "
                "change your files.",
                "Grade on Linux, in WSL 2 or in a Linux container, or accept the risk with --no-sandbox.",
            )
        root = self._root = Path(tempfile.mkdtemp(prefix="clinreg-")).resolve()
        settings = Settings(
            str(root),
            self._limits,
            self._sandbox,
            self._hidden,
            self._workers,
            self._fork,
            self._language,
            needs.folders,
        )
        with (root / "log").open("wb") as log:
            self._supervisor: Any = subprocess.Popen(
                python_command("autograder.run.supervisor", settings.to_json()),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=root,
                env=clean_environment(root) | needs.environment,
                start_new_session=True,  # Ctrl-C must not end it before it has ended the notebooks.
            )
        self._has_had_work = False
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._has_had_work:
            self._supervisor.kill()  # No need to wait while it warms up.
        with suppress(OSError):
            self._supervisor.stdin.close()
        for line in self._supervisor.stdout:
            self._note(line)
        self._supervisor.stdout.close()
        if self._supervisor.wait() != 0:
            for pid in self._pids.values():
                kill_family(pid)
        if self._root.exists():
            remove(self._root)

    def run(self, jobs: Iterable[Job]) -> Iterator[Run]:
        """One result for each job, as each finishes. Notebooks run on while the caller handles a result."""
        waiting = iter(jobs)
        active: dict[str, Attempts] = {}
        while True:
            for job in itertools.islice(waiting, JOBS_AHEAD + self._workers - len(active)):
                self._submit(Attempts(job, self._limits), active)
            if not active:
                return
            name, ending, seconds = self._next_ending()
            scratch = Scratch(self._root / name)
            attempts = active.pop(name, None)  # None if left over from a loop that the caller abandoned.
            if not scratch.has_started():
                self._check_disk()
                raise self._fault("A process for a notebook could not be started", scratch.console)
            result = attempts.conclude(scratch, ending, seconds) if attempts else None
            self._check_disk()
            remove(scratch.root)
            if result:
                yield result
            elif attempts:
                self._submit(attempts, active)

    def _submit(self, attempts: Attempts, active: dict[str, Attempts]) -> None:
        name = next(self._names)
        try:
            attempts.prepare(Scratch(self._root / name))
            self._has_had_work = True
            self._supervisor.stdin.write(f"{name} {attempts.seconds_left}\n".encode())
            self._supervisor.stdin.flush()
        except OSError as error:
            self._check_disk()
            raise self._fault(f"A notebook could not be handed over ({error.strerror})") from error
        active[name] = attempts

    def _next_ending(self) -> tuple[str, Ending, float]:
        for line in self._supervisor.stdout:
            if ending := self._note(line):
                return ending
        raise self._fault("The process that runs the notebooks ended unexpectedly")

    def _note(self, line: bytes) -> tuple[str, Ending, float] | None:
        match line.decode(errors="replace").split():
            case ["started", name, pid]:
                self._pids[name] = int(pid)
            case ["ended", name, ending, seconds]:
                del self._pids[name]
                return name, Ending(int(ending)), float(seconds)
        return None

    def _check_disk(self) -> None:
        """On a full disk a notebook fails through no fault of its own, so no result can be trusted."""
        if shutil.disk_usage(self._root.parent).free < LEAST_FREE_DISK:
            raise RunnerFault(
                f"The disk that holds {self._root.parent} is full.",
                "No marks were lost. Free some space, or set TMPDIR to another disk, and run the command again.",
            )

    def _fault(self, what: str, *logs: Path) -> RunnerFault:
        text = b"".join(log.read_bytes() for log in (self._root / "log", *logs) if log.exists())
        last_lines = text.decode(errors="replace").strip().splitlines()[-1:]
        return RunnerFault(": ".join([what, *last_lines]) + ".", TRY_AGAIN)

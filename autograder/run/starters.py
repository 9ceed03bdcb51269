"""The two ways in which the supervisor gets a process for a notebook, and waits for something to happen."""

import gc
import os
import queue
import select
import signal
import subprocess
import threading
from contextlib import suppress

from autograder.run.confine import PR_SET_CHILD_SUBREAPER, prctl
from autograder.run.environment import python_command
from autograder.run.scratch import Scratch
from autograder.run.settings import Settings

CHUNK = 1 << 16


class Forking:
    """Loads the libraries once and forks a copy of itself for each notebook."""

    def __init__(self, settings: Settings) -> None:
        gc.disable()  # Nothing made while importing is garbage, and looking for it takes a tenth of the time.
        from autograder.run.child import load_language, run_notebook

        self._run_notebook = run_notebook
        self._limits = settings.limits
        self._confinement = settings.confinement()
        self._cells = load_language(settings)
        gc.freeze()  # A collection in the child would otherwise touch, and so copy, every page of the heap.
        prctl(PR_SET_CHILD_SUBREAPER, 1)  # What a notebook leaves behind becomes this process's to wait for.
        self._woken, waker = os.pipe2(os.O_NONBLOCK)
        signal.signal(signal.SIGCHLD, lambda *frame: None)
        signal.set_wakeup_fd(waker)

    def start(self, scratch: Scratch) -> int:
        pid = os.fork()
        if pid == 0:
            try:
                os.setsid()
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                self._drop_descriptors()
                self._run_notebook(self._cells, scratch, self._limits, self._confinement)
            finally:
                os._exit(1)
        return pid

    def _drop_descriptors(self) -> None:
        """Point all that was inherited at nothing. Closing would free numbers that objects still hold."""
        nothing = os.open(os.devnull, os.O_RDWR)
        for name in os.listdir("/proc/self/fd"):
            if name != "2":
                os.dup2(nothing, int(name))

    def wait(self, seconds: float) -> bytes | None:
        """Until a child ends, the time is up (None) or the grader writes; b"" when the grader is gone."""
        ready = select.select([0, self._woken], [], [], seconds)[0]
        if self._woken in ready:
            os.read(self._woken, CHUNK)
        return os.read(0, CHUNK) if 0 in ready else None

    def has_ended(self, pid: int) -> bool:
        # The child is not reaped yet, so its id cannot pass to another process before its group is killed.
        return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def reap(self, pid: int) -> int:
        status = os.waitpid(pid, 0)[1]
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)
        return os.waitstatus_to_exitcode(status)


class Spawning:
    """Starts Python anew for each notebook, where fork is missing (Windows) or unsafe (macOS)."""

    def __init__(self, settings: Settings) -> None:
        self._command = python_command("autograder.run.child", settings.to_json())
        self._children: dict[int, subprocess.Popen[bytes]] = {}
        self._input: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read_input, daemon=True).start()  # Windows cannot select on a pipe.

    def _read_input(self) -> None:
        while data := os.read(0, CHUNK):
            self._input.put(data)
        self._input.put(b"")

    def start(self, scratch: Scratch) -> int:
        child = subprocess.Popen(
            [*self._command, str(scratch.root)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._children[child.pid] = child
        return child.pid

    def wait(self, seconds: float) -> bytes | None:
        try:
            return self._input.get(timeout=seconds)
        except queue.Empty:
            return None

    def has_ended(self, pid: int) -> bool:
        return self._children[pid].poll() is not None

    def reap(self, pid: int) -> int:
        return self._children.pop(pid).wait()

"""The process between the grader and the notebooks. It starts them, enforces the limits and clears up.

It is told only the names of scratch folders, so a child forked from it inherits nobody's work. When the
grader ends, however abruptly, standard input closes and the supervisor ends every notebook.

    grader -> supervisor    <folder> <seconds left>
    supervisor -> grader    started <folder> <process id>
                            ended <folder> <ending> <seconds used>
"""

import os
import select
import signal
from collections import deque
from pathlib import Path
from typing import NoReturn

from autograder.run.endings import Ending
from autograder.run.scratch import Scratch, remove
from autograder.run.settings import Settings
from autograder.run.starters import Forking, Spawning
from autograder.run.watch import TICK, Watch, kill_descendants, kill_family


def main(settings_json: str) -> None:
    settings = Settings.from_json(settings_json)
    running: list[Watch] = []
    try:
        _serve(_warm_starter(settings) if settings.fork else Spawning(settings), settings, running)
    except BrokenPipeError:
        pass
    finally:
        for watch in running:
            kill_family(watch.pid)
        kill_descendants()
    _leave(settings)


def _leave(settings: Settings) -> NoReturn:
    os.chdir(Path(settings.root).parent)
    remove(Path(settings.root))
    os._exit(0)


def _warm_starter(settings: Settings) -> Forking:
    """Warming up takes seconds, so a timer looks meanwhile whether the grader is still there."""
    hang_up = select.poll()
    hang_up.register(0, select.POLLHUP)
    signal.signal(signal.SIGALRM, lambda *frame: _leave(settings) if hang_up.poll(0) else None)
    signal.siginterrupt(signal.SIGALRM, False)  # R takes an interrupted read for a failure.
    signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
    try:
        return Forking(settings)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _serve(starter: Forking | Spawning, settings: Settings, running: list[Watch]) -> None:
    waiting: deque[bytes] = deque()
    unfinished_line = b""
    while (data := starter.wait(TICK)) != b"":
        if data:
            *lines, unfinished_line = (unfinished_line + data).split(b"\n")
            waiting.extend(lines)
        for watch in list(running):
            ending = Ending.DIED if starter.has_ended(watch.pid) else watch.check()
            if ending is not None:
                kill_family(watch.pid)
                running.remove(watch)
                code = starter.reap(watch.pid)
                if code in (Ending.MEMORY, Ending.OUTPUT):
                    ending = Ending(code)
                _reply("ended", watch.scratch.root.name, int(ending), watch.seconds)
        while waiting and len(running) < settings.workers:
            name, seconds_left = waiting.popleft().decode().split()
            scratch = Scratch(Path(settings.root, name))
            running.append(Watch(starter.start(scratch), scratch, settings.limits, float(seconds_left)))
            _reply("started", name, running[-1].pid)


def _reply(*words: object) -> None:
    os.write(1, " ".join(map(str, words)).encode() + b"\n")

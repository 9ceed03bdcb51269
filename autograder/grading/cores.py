"""Shares work among the cores, by forking a process that has the key and its libraries loaded."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from autograder.run.job import RunnerFault, usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_inherited: dict[str, Any] = {}


def on_all_cores(
    function: Callable[[Item], Result], items: Sequence[Item], least_for_a_core: int = 16
) -> Iterator[Result]:
    """Like `map`. Only on Linux is forking safe, and a fresh process would take longer than it saves."""
    workers = min(usable_cores(), len(items) // least_for_a_core)
    if workers < 2 or sys.platform != "linux":
        yield from map(function, items)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    yield function(items[0])  # Whatever is loaded on first use is then loaded once.
    _inherited.update(function=function, items=items)
    gc.freeze()  # A collection in a worker would otherwise touch, and so copy, every page of the heap.
    pool = ProcessPoolExecutor(workers, get_context("fork"), _follow, (os.getpid(),))
    try:
        yield from pool.map(_call, range(1, len(items)), chunksize=max(1, least_for_a_core // 4))
    except BrokenProcessPool:
        raise RunnerFault(
            "A grading process was killed.", "No marks were lost. Run the command again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()
        _inherited.clear()


def _follow(parent: int) -> None:
    """A worker holds the course's lock too, so it must end when its parent does."""
    from autograder.run.confine import PR_SET_PDEATHSIG, prctl

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def _call(index: int) -> Any:
    return _inherited["function"](_inherited["items"][index])

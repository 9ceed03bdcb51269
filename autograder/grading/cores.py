"""Shares work among the cores, by forking a process that has the key and its libraries loaded."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from autograder.run.job import RunnerFault, usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")

_inherited: dict[str, Any] = {}


def on_all_cores(
    function: Callable[[Item], Result], items: Sequence[Item], least_for_a_core: int
) -> Generator[Result, None, None]:
    """Like `map`."""
    workers = min(forkable_cores(), len(items) // least_for_a_core)
    if workers < 2:
        yield from map(function, items)
        return
    yield function(items[0])  # Whatever is loaded on first use is then loaded once.
    with _pool(workers, function, items) as pool:
        yield from pool.map(_call, range(1, len(items)), chunksize=max(1, least_for_a_core // 4))


def side_by_side(forked: Callable[[], Result], here: Callable[[], Item]) -> tuple[Result, Item]:
    """Calls both, at once if there is a second core. `forked` must change nothing in memory that is needed later."""
    if forkable_cores() < 2:
        return forked(), here()
    with _pool(1, lambda _: forked(), [None]) as pool:
        future = pool.submit(_call, 0)
        own = here()
        return future.result(), own


def forkable_cores() -> int:
    """Only on Linux is forking safe, and a fresh process would take longer than it saves."""
    return usable_cores() if sys.platform == "linux" else 1


@contextmanager
def _pool(workers: int, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator["Executor"]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    _inherited.update(function=function, items=items)
    gc.freeze()  # A collection in a worker would otherwise touch, and so copy, every page of the heap.
    pool = ProcessPoolExecutor(workers, get_context("fork"), _follow, (os.getpid(),))
    try:
        yield pool
    except BrokenProcessPool:
        raise RunnerFault(
            "A process of this command was killed.", "No marks were lost. Run the command again."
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

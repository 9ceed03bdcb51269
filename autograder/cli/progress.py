"""The bar that a long command shows in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # It is drawn from this thread, because the work forks, which is not safe while another thread runs.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task, drawn_at = bar.add_task("Reading", total=None), 0.0

        def show(done: int, total: int) -> None:
            nonlocal drawn_at
            if monotonic() - drawn_at > 0.2:
                bar.update(task, description=doing, completed=done, total=total, refresh=True)
                drawn_at = monotonic()

        yield show

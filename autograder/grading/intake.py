"""Takes in new work. For a large download, the judge's libraries are loaded on another core meanwhile."""

import sys
from importlib import import_module
from pathlib import Path

from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger
from autograder.grading.arrivals import Arrivals, Arrived
from autograder.grading.cores import forkable_cores, side_by_side
from autograder.limits import MEGABYTE

_JUDGES_MODULES = ("autograder.notebooks.assignment", "autograder.key")


def take_in(arrivals: Arrivals, path: Path | None, preview: bool) -> Arrivals:
    """Takes the download at `path`, and whatever is new in submitted/. Go on with the arrivals that it gives."""
    course, ledger = arrivals.course, arrivals.ledger
    is_large = path is not None and (path.is_dir() or path.stat().st_size > MEGABYTE)
    # A preview's gradebook is in this process's memory.
    if preview or not is_large or forkable_cores() < 2 or _JUDGES_MODULES[0] in sys.modules:
        _take(arrivals, path, preview)
        return arrivals

    def in_a_fork() -> Arrived:
        with connect(course) as connection:  # SQLite forbids a fork to use its parent's.
            return _take(Arrivals(course, Ledger(connection, ledger.exercise_id)), path, preview)

    arrived, _ = side_by_side(in_a_fork, lambda: list(map(import_module, _JUDGES_MODULES)))
    arrivals = Arrivals(course, ledger)
    arrivals.arrived = arrived
    return arrivals


def _take(arrivals: Arrivals, path: Path | None, preview: bool) -> Arrived:
    # First, so that nothing in submitted/ is replaced before it has been kept.
    arrivals.take_submitted()
    if path is not None and path.resolve() != arrivals.course.submitted:
        arrivals.take_download(path)
    if not preview:
        arrivals.list_files()
    return arrivals.arrived

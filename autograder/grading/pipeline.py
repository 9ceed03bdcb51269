"""Grades an exercise: takes in what is new, then brings every result up to date with the key."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.release import marking_basis, read_release
from autograder.errors import UserError
from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.publishing import publish
from autograder.gradebook.results import Results, StudentResult, results_in
from autograder.gradebook.warnings import warnings_about
from autograder.gradebook.work import Work
from autograder.grading.arrivals import Arrivals, Arrived
from autograder.grading.batch import Batch
from autograder.grading.runs import StoredRuns
from autograder.run.runner import Runner

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Report:
    """`judged` counts the results that were brought up to date, and `run` those whose notebook had to run."""

    results: Results
    before: Results
    arrived: Arrived
    judged: int
    run: int
    warnings: tuple[str, ...]


@contextmanager
def runner_on_demand(course: Course, sandbox: bool) -> Iterator[Callable[[], Runner]]:
    """Gives a function that starts the runner the first time it is called."""
    with ExitStack() as stack:
        yield cache(
            lambda: stack.enter_context(Runner(course.settings.limits, sandbox, hidden=[course.root]))
        )


def grade(
    course: Course,
    exercise_id: str,
    path: Path | None = None,
    *,
    sandbox: bool = True,
    preview: bool = False,
    rerun: bool = False,
    progress: Progress = lambda done, total: None,
) -> Report:
    """Grades `path`, if given, with whatever else is new or out of date. A preview changes no mark."""
    with runner_on_demand(course, sandbox) as runner, open_exercise(course, exercise_id, preview) as arrivals:
        if path is not None and not path.exists():
            raise UserError(f"There is no file or folder {path}.", "Give the platform's zip, or a folder.")
        before = results_in(course, arrivals.ledger, graded_only=True)
        if path is not None or rerun or not arrivals.ledger.works():
            runner()  # It warms up while the download is read and the key is loaded.
        # First, so that nothing in submitted/ is replaced before it has been kept.
        arrivals.take_submitted()
        if path is not None and path.resolve() != course.submitted:
            arrivals.take_download(path)
        if not preview:
            arrivals.list_files()
        if not arrivals.ledger.works():
            raise UserError(
                f"Nothing has been handed in for {exercise_id}.",
                f"Give the platform's zip, or a folder: clinreg grade {exercise_id} PATH",
            )
        judged, run = _bring_up_to_date(arrivals, runner, preview=preview, rerun=rerun, progress=progress)
        results = publish(course, arrivals.ledger)
        return Report(results, before, arrivals.arrived, judged, run, warnings_about(course, results))


def grade_one(arrivals: Arrivals, runner: Callable[[], Runner], key: str) -> tuple[StudentResult, float]:
    """Grades one student's work on record. Gives their result and the exercise's maximum."""
    work = arrivals.ledger.works().get(key)
    if work is None or work.dismissed:
        raise UserError(f"{key} has no work that counts.", f"See: clinreg grade {arrivals.exercise_id}")
    _bring_up_to_date(arrivals, runner, only=key)
    results = publish(arrivals.course, arrivals.ledger)
    return results.works[key], results.total_max


@contextmanager
def open_exercise(course: Course, exercise_id: str, preview: bool = False) -> Iterator[Arrivals]:
    read_release(course, exercise_id)
    with course.locked(), connect(course, scratch_copy=preview) as connection:
        yield Arrivals(course, Ledger(connection, exercise_id))


def _bring_up_to_date(
    arrivals: Arrivals,
    runner: Callable[[], Runner],
    *,
    only: str | None = None,
    preview: bool = False,
    rerun: bool = False,
    progress: Progress = lambda done, total: None,
) -> tuple[int, int]:
    """Gives how many results were made afresh, and how many notebooks had to run for them."""
    course, ledger, exercise_id = arrivals.course, arrivals.ledger, arrivals.exercise_id
    basis = marking_basis(course, exercise_id)
    runs = StoredRuns(course.records(exercise_id) / "runs", course.settings.limits)

    def is_due(work: Work) -> bool:
        outcome = work.outcome
        if work.dismissed or only not in (None, work.key):
            return False
        if rerun or only or outcome is None or not work.is_current(basis) or outcome.key_failed:
            return True
        lost = not outcome.obstacle and not course.graded_notebook(exercise_id, work.key).exists()
        return lost or outcome.stopped_under not in ("", runs.limits)

    due = list(filter(is_due, ledger.works().values()))
    if not due:
        return 0, 0
    if any(work.outcome is None and work.file_name for work in due):
        runner()
    done = count(1)
    progress(0, len(due))
    batch = Batch(
        arrivals, runs, preview=preview, rerun=rerun, on_done=lambda: progress(next(done), len(due))
    )
    batch.grade(due, runner)
    return len(due), batch.notebooks_run

"""Grades an exercise: takes in what is new, then brings every result up to date with the key."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Literal

from autograder.course.folder import Course
from autograder.course.release import marking_basis, put_in_force, read_release, rules_in_force
from autograder.errors import UserError
from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.publishing import publish
from autograder.gradebook.results import Results, StudentResult, results_in
from autograder.gradebook.work import Work
from autograder.grading import rules
from autograder.grading.arrivals import Arrivals, Arrived
from autograder.grading.batch import Batch, Counts
from autograder.grading.intake import take_in
from autograder.grading.runs import RunnerFor, StoredRuns
from autograder.run.runner import Runner

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Report:
    """`judged` results were brought up to date: `read` from saved outputs, and `run` by running the notebook.

    `new_rules` is set when this version of the package judges differently from the one that marked the class.
    While they are "offered", `offer` has the results that they would give.
    """

    results: Results
    before: Results
    arrived: Arrived
    judged: int
    read: int
    run: int
    new_rules: Literal["", "previewed", "offered", "applied"] = ""
    offer: "Report | None" = None


@contextmanager
def runner_on_demand(course: Course, sandbox: bool) -> Iterator[RunnerFor]:
    with ExitStack() as stack:

        @cache
        def runner_for(language: str) -> Runner:
            return stack.enter_context(
                Runner(course.settings.limits, sandbox, hidden=[course.root], language=language)
            )

        yield runner_for


def grade(
    course: Course,
    exercise_id: str,
    path: Path | None = None,
    *,
    sandbox: bool = True,
    preview: bool = False,
    rerun: bool = False,
    new_rules: bool = False,
    progress: Progress = lambda done, total: None,
) -> Report:
    """Grades `path`, if given, with whatever else is new or out of date. A preview changes no mark."""
    with runner_on_demand(course, sandbox) as runner, open_exercise(course, exercise_id, preview) as arrivals:
        if path is not None and not path.exists():
            raise UserError(f"There is no file or folder {path}.", "Give the platform's zip, or a folder.")
        before = results_in(course, arrivals.ledger, graded_only=True)
        is_changed = rules.have_changed(arrivals)
        offer = _try_rules(arrivals, runner, progress) if is_changed and not (preview or new_rules) else None
        arrivals = take_in(arrivals, path, preview)
        if not arrivals.ledger.works(with_outcomes=False):
            raise UserError(
                f"Nothing has been handed in for {exercise_id}.",
                f"Give the platform's zip, or a folder: clinreg grade {exercise_id} PATH",
            )
        if offer:
            rules.hold_new_work(arrivals)
            counts = Counts()
        else:
            counts = _bring_up_to_date(arrivals, runner, preview=preview, rerun=rerun, progress=progress)
        results = publish(course, arrivals.ledger)
        report = Report(results, before, arrivals.arrived, *astuple(counts))
        if not is_changed:
            return report
        return replace(
            report, new_rules="offered" if offer else "previewed" if preview else "applied", offer=offer
        )


def grade_one(arrivals: Arrivals, runner: RunnerFor, key: str) -> tuple[StudentResult, float]:
    """Grades one student's work on record. Gives their result and the exercise's maximum."""
    course, exercise_id = arrivals.course, arrivals.exercise_id
    work = arrivals.ledger.works(only=key).get(key)
    if work is None or work.dismissed:
        raise UserError(f"{key} has no work that counts.", f"See: clinreg grade {exercise_id}")
    if rules.have_changed(arrivals):
        rules.hold_new_work(arrivals)
    else:
        _bring_up_to_date(arrivals, runner, only=key)
    results = publish(course, arrivals.ledger, only=key)
    if key not in results.works:
        raise UserError(
            f"{key} is excused, and gets no mark.", "To give one, remove them from `excused` in course.toml."
        )
    return results.works[key], results.total_max


@contextmanager
def open_exercise(course: Course, exercise_id: str, preview: bool = False) -> Iterator[Arrivals]:
    read_release(course, exercise_id)
    with course.locked(), connect(course, scratch_copy=preview) as connection:
        yield Arrivals(course, Ledger(connection, exercise_id), preview)


def _try_rules(arrivals: Arrivals, runner: RunnerFor, progress: Progress) -> Report:
    """A preview of the class under the present rules."""
    course = arrivals.course
    with open_exercise(course, arrivals.exercise_id, preview=True) as trial:
        before = results_in(course, trial.ledger, graded_only=True)
        counts = _bring_up_to_date(trial, runner, preview=True, progress=progress)
        after = results_in(course, trial.ledger, graded_only=True)
        return Report(after, before, trial.arrived, *astuple(counts))


def _bring_up_to_date(
    arrivals: Arrivals,
    runner: RunnerFor,
    *,
    only: str | None = None,
    preview: bool = False,
    rerun: bool = False,
    progress: Progress = lambda done, total: None,
) -> Counts:
    """By the present rules. Putting them in force makes every older result stale, so a kill leaves no mixture."""
    course, ledger, exercise_id = arrivals.course, arrivals.ledger, arrivals.exercise_id
    are_new = rules_in_force(course, exercise_id) != rules.present_rules()
    if are_new and not preview:
        put_in_force(course, exercise_id, rules.present_rules())
    basis = marking_basis(course, exercise_id)
    runs = StoredRuns(course.records(exercise_id) / "runs", course.settings.limits)

    def is_due(work: Work) -> bool:
        outcome = work.outcome
        if work.dismissed or (only not in (None, work.key) and not outcome):
            return False
        if rerun or are_new or outcome is None or not work.is_current(basis):
            return True
        lost = not outcome.obstacle and not course.graded_notebook(exercise_id, work.key).exists()
        return lost or outcome.key_failed or outcome.waiting or outcome.stopped_under not in ("", runs.limits)

    due = list(filter(is_due, ledger.works(only=None if are_new else only).values()))
    if not due:
        return Counts()
    done = count(1)
    progress(0, len(due))
    batch = Batch(
        arrivals, runs, preview=preview, rerun=rerun, on_done=lambda: progress(next(done), len(due))
    )
    return batch.grade(due, runner)

"""Streams submissions through repair, run and judge, and writes their outcomes a few at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from time import monotonic

from autograder.course.release import marking_basis
from autograder.errors import UserError
from autograder.gradebook.database import transaction
from autograder.gradebook.notebook import graded_notebook, store_notebook
from autograder.gradebook.records import Outcome
from autograder.gradebook.work import Work
from autograder.grading.arrivals import Arrivals
from autograder.grading.outcome import assess
from autograder.grading.runs import StoredRuns
from autograder.grading.setup import load_assignment, weighted_questions
from autograder.repair.reading import NotANotebook
from autograder.repair.repair import Repaired, repair
from autograder.repair.template import ID_CELL
from autograder.run.job import Job, Run
from autograder.run.runner import Runner

_SECONDS_BETWEEN_COMMITS = 1.0


class Batch:
    """Only a few notebooks are in memory at once, however large the class."""

    def __init__(
        self, arrivals: Arrivals, runs: StoredRuns, *, preview: bool, rerun: bool, on_done: Callable[[], None]
    ) -> None:
        self._arrivals, self._runs = arrivals, runs
        self._course, self._ledger, self._exercise_id = arrivals.course, arrivals.ledger, arrivals.exercise_id
        self._preview, self._rerun, self._on_done = preview, rerun, on_done
        self._basis = marking_basis(self._course, self._exercise_id)
        self._assignment = load_assignment(self._course, self._exercise_id)
        self._questions = weighted_questions(self._course, self._exercise_id, self._assignment)
        self._running: dict[str, tuple[Work, Repaired, Job]] = {}
        self._finished: list[tuple[Work, Outcome]] = []
        self._committed_at = monotonic()
        self.notebooks_run = 0

    def grade(self, works: list[Work], runner: Callable[[], Runner]) -> None:
        self._save_questions()
        jobs = self._jobs(works)
        if first := next(jobs, None):
            for run in runner().run(chain([first], jobs)):
                work, repaired, job = self._running.pop(run.key)
                self._runs.keep(job, run)
                self.notebooks_run += 1
                self._judge(work, repaired, run)
        self._commit()

    def _save_questions(self) -> None:
        handed_out = set(self._arrivals.template.by_id)
        if difference := sorted(handed_out ^ {slot.id for slot in self._assignment.slots}):
            raise UserError(
                f"{self._exercise_id} no longer has the cells that were handed out: {', '.join(difference)}.",
                "No mark was changed. Undo that edit. To leave a question out, drop it in course.toml.",
            )
        with transaction(self._ledger.connection):
            self._ledger.save_questions(self._questions)

    def _jobs(self, works: list[Work]) -> Iterator[Job]:
        """Yields what must be run, and finishes the rest on the way."""
        for work in works:
            try:
                repaired = self._repair(work) if work.file_name else None
                obstacle = work.held
            except NotANotebook as error:
                repaired, obstacle = None, f"{work.file_name} {error.what}. {error.next_step}"
            if repaired is None:
                self._finish(work, Outcome(work.stamp(self._basis), obstacle=obstacle))
                continue
            code = [self._assignment.code_to_run(cell) for cell in repaired.notebook["cells"]]
            job = Job(work.key, code, self._assignment.watched)
            if not self._rerun and (run := self._runs.find(job)):
                self._judge(work, repaired, run)
            else:
                self._running[job.key] = (work, repaired, job)
                yield job

    def _repair(self, work: Work) -> Repaired:
        content = self._arrivals.original(work)
        if not self._preview:
            self._arrivals.copy_to_submitted(work, content)
        repaired = repair(content, self._arrivals.template, limits=self._course.settings.download_limits)
        for cell in repaired.notebook["cells"]:
            if cell["id"] == ID_CELL and work.data_id:
                cell["source"] += f"\nstudent_id = {work.data_id!r}  # Set by the instructor."
        return repaired

    def _judge(self, work: Work, repaired: Repaired, run: Run) -> None:
        stamp = work.stamp(self._basis)
        outcome = assess(self._assignment, self._questions, repaired, run, stamp)
        if not self._preview and not outcome.key_failed:
            content = graded_notebook(repaired.notebook, run.cells, self._questions, outcome.verdicts)
            store_notebook(self._course, self._exercise_id, work.key, content)
        self._finish(work, replace(outcome, stopped_under=self._runs.stopped_under(run)))

    def _finish(self, work: Work, outcome: Outcome) -> None:
        # The notebook is on disk first. Until its outcome is committed, the student counts as not yet graded.
        self._finished.append((work, outcome))
        if monotonic() - self._committed_at > _SECONDS_BETWEEN_COMMITS:
            self._commit()
        self._on_done()

    def _commit(self) -> None:
        with transaction(self._ledger.connection):
            for work, outcome in self._finished:
                self._ledger.save_outcome(work, outcome, self._questions)
        self._finished.clear()
        self._committed_at = monotonic()

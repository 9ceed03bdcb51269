"""Streams submissions through repair, run and judge, and writes their outcomes a few at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from time import monotonic

from autograder.course.release import marking_basis
from autograder.errors import UserError
from autograder.gradebook.database import transaction
from autograder.gradebook.notebook import graded_notebook, store_notebook
from autograder.gradebook.records import Outcome, Record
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
        self._running: dict[str, tuple[Record, Repaired, Job]] = {}
        self._finished: list[tuple[Record, Outcome]] = []
        self._committed_at = monotonic()
        self.notebooks_run = 0

    def grade(self, records: list[Record], runner: Callable[[], Runner]) -> None:
        self._save_questions()
        jobs = self._jobs(records)
        if first := next(jobs, None):
            for run in runner().run(chain([first], jobs)):
                record, repaired, job = self._running.pop(run.key)
                self._runs.keep(job, run)
                self.notebooks_run += 1
                self._judge(record, repaired, run)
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

    def _jobs(self, records: list[Record]) -> Iterator[Job]:
        """Yields what must be run, and finishes the rest on the way."""
        for record in records:
            attempt = record.attempt
            try:
                repaired = self._repair(record) if attempt.file_name else None
                obstacle = attempt.held
            except NotANotebook as error:
                repaired, obstacle = None, f"{attempt.file_name} {error.what}. {error.next_step}"
            if repaired is None:
                self._finish(record, Outcome(attempt.stamp(self._basis), obstacle=obstacle))
                continue
            code = [self._assignment.code_to_run(cell) for cell in repaired.notebook["cells"]]
            job = Job(attempt.student_id, code, self._assignment.watched)
            if not self._rerun and (run := self._runs.find(job)):
                self._judge(record, repaired, run)
            else:
                self._running[job.key] = (record, repaired, job)
                yield job

    def _repair(self, record: Record) -> Repaired:
        content = self._arrivals.original(record.attempt)
        if not self._preview:
            self._arrivals.copy_to_submitted(record.attempt, content)
        repaired = repair(content, self._arrivals.template, limits=self._course.settings.download_limits)
        for cell in repaired.notebook["cells"]:
            if cell["id"] == ID_CELL and record.attempt.data_id:
                cell["source"] += f"\nstudent_id = {record.attempt.data_id!r}  # Set by the instructor."
        return repaired

    def _judge(self, record: Record, repaired: Repaired, run: Run) -> None:
        stamp = record.attempt.stamp(self._basis)
        outcome = assess(self._assignment, self._questions, repaired, run, stamp)
        if not self._preview and not outcome.key_failed:
            content = graded_notebook(repaired.notebook, run.cells, self._questions, outcome.verdicts)
            store_notebook(self._course, self._exercise_id, record.attempt.student_id, content)
        self._finish(record, replace(outcome, stopped_under=self._runs.stopped_under(run)))

    def _finish(self, record: Record, outcome: Outcome) -> None:
        # The notebook is on disk first. Until its outcome is committed, the student counts as not yet graded.
        self._finished.append((record, outcome))
        if monotonic() - self._committed_at > _SECONDS_BETWEEN_COMMITS:
            self._commit()
        self._on_done()

    def _commit(self) -> None:
        with transaction(self._ledger.connection):
            for record, outcome in self._finished:
                self._ledger.save_outcome(record, outcome, self._questions)
        self._finished.clear()
        self._committed_at = monotonic()

"""Reads all the work that can be read, runs the rest, and writes the outcomes a few at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from time import monotonic

from autograder.errors import UserError
from autograder.gradebook.database import transaction
from autograder.gradebook.extracts import Extract, save_extract
from autograder.gradebook.records import Outcome
from autograder.gradebook.work import Work
from autograder.grading.arrivals import Arrivals
from autograder.grading.cores import on_all_cores
from autograder.grading.marker import Marked, Marker, NeedsRun
from autograder.grading.runs import RunnerFor, StoredRuns
from autograder.grading.submission import Submission
from autograder.run.job import CannotRun, Job, Run

_SECONDS_BETWEEN_COMMITS = 1.0
_WORKS_FOR_A_CORE = 16


@dataclass
class Counts:
    """`judged` results were made afresh: `read` from saved outputs, and `run` by running the notebook now."""

    judged: int = 0
    read: int = 0
    run: int = 0


class Batch:
    """Only a few notebooks are in memory at once, however large the class."""

    def __init__(
        self, arrivals: Arrivals, runs: StoredRuns, *, preview: bool, rerun: bool, on_done: Callable[[], None]
    ) -> None:
        self._arrivals, self._ledger, self._runs = arrivals, arrivals.ledger, runs
        self._rerun, self._on_done = rerun, on_done
        self._marker = Marker(arrivals, preview=preview, rerun=rerun)
        self._finished: list[tuple[Work, Marked]] = []
        self._committed_at = monotonic()
        self._counts = Counts()

    def grade(self, works: list[Work], runner: RunnerFor) -> Counts:
        self._save_questions()
        to_run: dict[str, list[tuple[Work, str]]] = defaultdict(list)
        read = on_all_cores(self._marker.read, works, least_for_a_core=_WORKS_FOR_A_CORE)
        for work, result in zip(works, read, strict=True):
            if isinstance(result, NeedsRun):
                to_run[result.language].append((work, result.because))
            else:
                self._counts.read += not result.outcome.obstacle
                self._finish(work, *result)
        self._commit()
        for language, waiting in to_run.items():
            self._run(waiting, language, runner)
        self._commit()
        return self._counts

    def _save_questions(self) -> None:
        handed_out = set(self._arrivals.template.by_id)
        if difference := sorted(handed_out ^ {slot.id for slot in self._marker.assignment.slots}):
            raise UserError(
                f"{self._arrivals.exercise_id} no longer has the cells that were handed out: {', '.join(difference)}.",
                "No mark was changed. Undo that edit. To leave a question out, drop it in course.toml.",
            )
        with transaction(self._ledger.connection):
            self._ledger.save_questions(self._marker.questions)

    def _run(self, waiting: list[tuple[Work, str]], language: str, runner_for: RunnerFor) -> None:
        running: dict[str, tuple[Work, Submission, Job]] = {}
        jobs = self._jobs([work for work, _ in waiting], running)
        if (first := next(jobs, None)) is None:
            return
        try:
            runner = runner_for(language)
        except CannotRun as error:
            because = {work.key: reason for work, reason in waiting}
            for job in chain([first], jobs):
                self._hold(running.pop(job.key)[0], because[job.key], error)
            return
        for run in runner.run(chain([first], jobs)):
            work, submission, job = running.pop(run.key)
            self._runs.keep(job, run)
            self._counts.run += 1
            self._judge(work, submission, run)

    def _jobs(self, works: list[Work], running: dict[str, tuple[Work, Submission, Job]]) -> Iterator[Job]:
        """Yields what must be run now, and finishes on the way what has been run before."""
        for work in works:
            submission = self._marker.submission(work)
            job = submission.job()
            if not self._rerun and (run := self._runs.find(job)):
                self._judge(work, submission, run)
            else:
                running[job.key] = work, submission, job
                yield job

    def _judge(self, work: Work, submission: Submission, run: Run) -> None:
        outcome, extract = self._marker.after_run(work, submission, run)
        self._finish(work, outcome.changed(stopped_under=self._runs.stopped_under(run)), extract)

    def _hold(self, work: Work, because: str, error: CannotRun) -> None:
        if self._rerun and work.is_current(self._marker.basis):
            raise error  # Its marks are sound, and must not give way to a hold.
        obstacle = f"It must be run, because {because}. {error.cause} {error.next_step}"
        if not (self._rerun or self._arrivals.course.settings.of(self._arrivals.exercise_id).must_run):
            obstacle += " Or ask the student to run all the cells, save, and hand in the file again."
        self._finish(work, Outcome(work.stamp(self._marker.basis), obstacle=obstacle, waiting=True))

    def _finish(self, work: Work, outcome: Outcome, extract: Extract | None = None) -> None:
        # The notebook is on disk first. Until its outcome is committed, the student counts as not yet graded.
        self._finished.append((work, Marked(outcome.after(work.outcome), extract)))
        self._counts.judged += 1
        if monotonic() - self._committed_at > _SECONDS_BETWEEN_COMMITS:
            self._commit()
        self._on_done()

    def _commit(self) -> None:
        with transaction(self._ledger.connection):
            for work, (outcome, extract) in self._finished:
                self._ledger.save_outcome(work, outcome, self._marker.questions)
                if extract:
                    save_extract(self._ledger, work.key, extract)
        self._finished.clear()
        self._committed_at = monotonic()

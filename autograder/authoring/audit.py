"""Decides whether an exercise is fair, from trials on many student ids."""

import multiprocessing
import os
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path

from threadpoolctl import threadpool_limits

from autograder.answers import encode
from autograder.authoring.generated import CHECKS
from autograder.authoring.leaks import leaked_text
from autograder.authoring.trial import Tally, run_cells, try_student
from autograder.exercise.lessons import lesson_title
from autograder.exercise.loading import load_exercise
from autograder.judge.rule import judge
from autograder.notebooks.assignment import Assignment
from autograder.notebooks.kit.figures import describe_figure
from autograder.notebooks.practice import practice_notebook
from autograder.plots.findings import plot_findings
from autograder.wording import counted

LEAST_REJECTED = 0.99
LEAST_REJECTED_IN_A_QUESTION = 0.95
LEAST_NAMED = 0.95
LEAST_TEACHING = 0.95
LEAST_OF_GENERATED = 0.95
SALT = "audit"
IDS_WORTH_MORE_PROCESSES = 100


@dataclass(frozen=True)
class Audit:
    """`faults` lists what was found outside the trials; `problems` is everything that makes it unfair."""

    assignment: Assignment
    students: int
    tally: Tally
    faults: list[str]

    def count(self, event: str, question: str | None = None, mistake: str | None = None) -> int:
        return sum(
            times
            for (name, happened, slip), times in self.tally.items()
            if happened == event and question in (None, name) and mistake in (None, slip)
        )

    def share(self, event: str, question: str | None = None, mistake: str | None = None) -> float:
        """The share of the known mistakes tried that were "rejected", or "named"."""
        tried = self.count("tried", question, mistake)
        return self.count(event, question, mistake) / tried if tried else 1.0

    def mistakes(self, question: str) -> list[str]:
        return [slip for name, event, slip in self.tally if (name, event) == (question, "tried")]

    def generated(self, check: str) -> tuple[int, int]:
        """How often one of the checks on generated work failed, and how often it was made."""
        failed = self.count(f"{check}: False")
        return failed, failed + self.count(f"{check}: True")

    @property
    def teaching_share(self) -> float:
        return 1 - self.count("teaching point fails") / self.students

    @property
    def problems(self) -> list[str]:
        problems = list(self.faults)
        errors = [slip for _, event, slip in self.tally if event == "error"]
        problems += [f"The worked solution fails in {error}" for error in errors[:3]]
        for name in self.assignment.exercise.practice_questions:
            if times := self.count("solution rejected", name):
                problems.append(f"{name}: the key rejects the worked solution for {counted(times, 'id')}.")
            if times := self.count("rounded rejected", name):
                problems.append(f"{name}: a right answer, rounded, is rejected for {counted(times, 'id')}.")
            if (share := self.share("rejected", name)) < LEAST_REJECTED_IN_A_QUESTION:
                problems.append(f"{name}: {1 - share:.1%} of its known mistakes earn the marks.")
        for what, share, least in (
            ("Known mistakes rejected", self.share("rejected"), LEAST_REJECTED),
            ("Known mistakes rightly named", self.share("named"), LEAST_NAMED),
            ("Data sets that make the teaching point", self.teaching_share, LEAST_TEACHING),
        ):
            if share < least:
                problems.append(f"{what}: {share:.1%}, which is under {least:.0%}.")
        for check, what in CHECKS.items():
            failed, made = self.generated(check)
            if failed > 2 + (1 - LEAST_OF_GENERATED) * made:  # A short audit makes few checks.
                worst = Counter(
                    {tried: n for (_, event, tried), n in self.tally.items() if event == f"{check}: False"}
                )
                names = ", ".join(name for name, _ in worst.most_common(3))
                problems.append(f"{what}: {made - failed} of {made}. It fails most for: {names}.")
        return problems


def audit_exercise(folder: Path, students: int, advance: Callable[[], object] = lambda: None) -> Audit:
    """The same exercise and number of students always give the same audit."""
    assignment = Assignment(load_exercise(folder), SALT)
    tally: Tally = Counter()
    with threadpool_limits(1):
        for trial in _trials(assignment, range(students)):
            tally.update(trial)
            advance()
        return Audit(assignment, students, tally, list(_faults(assignment)))


def _trials(assignment: Assignment, ids: range) -> Iterator[Tally]:
    if len(ids) < IDS_WORTH_MORE_PROCESSES or os.cpu_count() == 1:
        yield from (try_student(assignment, number) for number in ids)
        return
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(_try_in_worker, repeat(assignment.exercise.folder), ids, chunksize=10)


def _try_in_worker(folder: Path, number: int) -> Tally:
    return try_student(_worker_assignment(folder), number)


@cache
def _worker_assignment(folder: Path) -> Assignment:
    import statsmodels.api  # noqa: F401 (loads every BLAS before their threads are limited)

    threadpool_limits(1)
    return Assignment(load_exercise(folder), SALT)


def _faults(assignment: Assignment) -> Iterator[str]:
    exercise = assignment.exercise
    practice = Assignment(exercise, None)
    worked, errors = run_cells(practice, "", worked=True, with_plots=True)
    yield from (f"On the practice data the worked solution fails in {error}" for error in errors)
    untouched, errors = run_cells(practice, "", worked=False, with_plots=True)
    yield from (f"The untouched notebook shows a traceback in {error}" for error in errors)
    for name, question in exercise.practice_questions.items():
        if judge(question, encode(worked.get(name))).status != "right":
            yield f"{name}: on the practice data the key rejects the worked solution."
        if judge(question, encode(untouched.get(name))).status != "missing":
            yield f"{name}: a blank does not count as missing."
        yield from (
            f"{name}: the book has no page {page}."
            for page in sorted(question.lessons)
            if not lesson_title(page)
        )
    for checks_by_plot in (exercise.plot_forms(), exercise.key.plots(exercise.key.draw())):
        for name, checks in checks_by_plot.items():
            for finding in plot_findings(describe_figure(worked.get(name)), checks).values():
                if not finding.passed:
                    yield f"{name}: the worked plot fails its own check. {finding.text}"
    for text in leaked_text(exercise, [assignment.student_notebook(), practice_notebook(exercise)]):
        yield f"Students would see this part of the solution: {text}"

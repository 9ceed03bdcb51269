"""The part of the audit that concerns R: its data, its worked solution, and what its files give away."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from autograder.authoring.audit import LEAST_TEACHING
from autograder.errors import UserError
from autograder.exercise import r_code, solution_regions
from autograder.exercise.question import Question
from autograder.judge.work import judge_work
from autograder.notebooks.assignment import Assignment
from autograder.plots.findings import plot_findings
from autograder.r.document import RAssignment
from autograder.r.layout import hints_by_name
from autograder.run.job import Job, Run
from autograder.run.runner import Runner
from autograder.wording import counted

MOST_IDS_RUN = 12
MOST_IDS_COMPARED = 200
FEWEST_IDS_COMPARED = 10
# In standard deviations. A pool of four draws is off by half of one, on average.
LARGEST_SHIFT = 2.5
_DEPENDENT = "If rows depend on each other, say so with :together: or :whole: in the {data} block."


@dataclass(frozen=True)
class RAudit:
    teaching_share: float
    ids_run: int
    problems: list[str]


def audit_r(assignment: Assignment, students: int, runner: Runner | None) -> RAudit:
    """Without a `runner`, everything but the R code itself is checked."""
    ids = [f"student{number}" for number in range(students)]
    key = assignment.exercise.key
    try:
        holds = [key.teaching_point_holds(assignment.variables(id_, "r")) is not False for id_ in ids]
        problems = [*_leaks(assignment), *_unlike_python(assignment, ids[:MOST_IDS_COMPARED])]
    except UserError as error:
        return RAudit(0, 0, [f"In R: {error.cause.rstrip('.')}. {_DEPENDENT}"])
    share = float(np.mean(holds))
    if share < LEAST_TEACHING:
        problems.append(
            f"Data sets that make the teaching point: {share:.1%}, which is under {LEAST_TEACHING:.0%}."
        )
    run = ids[:MOST_IDS_RUN] if runner else []
    if runner:
        problems += _faults_in_runs(assignment, run, runner)
    return RAudit(share, len(run), [f"In R: {problem}" for problem in dict.fromkeys(problems)])


def _leaks(assignment: Assignment) -> Iterator[str]:
    exercise, slots = assignment.exercise, RAssignment(assignment).slots
    hints = [hint for hints in hints_by_name(exercise, "").values() for hint in hints]
    handed_out = "".join("".join([*hints, *(r_code.blanked(slot.source) for slot in slots)]).split())
    for line in (
        line
        for slot in slots
        for region in solution_regions.regions(slot.source)
        for line in region.split("\n")
    ):
        name, _, value = line.partition(" <- ")
        if name in exercise.practice_questions and value.strip("({ ") and "".join(line.split()) in handed_out:
            yield f"Students would see this part of the solution: {line}"


def _unlike_python(assignment: Assignment, ids: list[str]) -> Iterator[str]:
    """R's data are put together from several draws, which is sound only if the pieces are independent."""
    if len(ids) < FEWEST_IDS_COMPARED:
        return
    in_python, in_r = ([assignment.questions(id_, language) for id_ in ids] for language in ("python", "r"))
    for name, question in assignment.exercise.practice_questions.items():
        if question.kind in ("number", "interval"):
            usual, own = (np.array([_first(paper[name]) for paper in papers]) for papers in (in_python, in_r))
            if abs(np.median(own) - np.median(usual)) > LARGEST_SHIFT * max(usual.std(), own.std()) + 1e-9:
                yield f"{name} is about {np.median(own):.3g}, against {np.median(usual):.3g} in Python. {_DEPENDENT}"
            elif len(set(own)) < len(set(usual)) / 2:
                values = counted(len(set(own)), "value")
                yield f"{name} has only {values} among {len(ids)} ids, so students could copy it."


def _first(question: Question) -> float:
    return float(question.right[0].value[0])


def _faults_in_runs(assignment: Assignment, ids: list[str], runner: Runner) -> Iterator[str]:
    practice = Assignment(assignment.exercise, None)
    trials: dict[str, tuple[Assignment, str | None]] = {
        "untouched": (practice, None),
        "practice": (practice, None),
    } | {id_: (assignment, id_) for id_ in ids}
    jobs = (_job(name, RAssignment(given), given, typed_id) for name, (given, typed_id) in trials.items())
    for run in sorted(runner.run(jobs), key=lambda run: run.key):
        errors = [cell.error or cell.stopped for cell in run.cells if cell.error or cell.stopped]
        what = "untouched file" if run.key == "untouched" else "worked solution"
        yield from (f"The {what} fails: {error[:300]}" for error in errors[:1])
        given, typed_id = trials[run.key]
        yield from _faults_in_marks(given, typed_id, run)


def _job(name: str, in_r: RAssignment, assignment: Assignment, typed_id: str | None) -> Job:
    view = r_code.blanked if name == "untouched" else solution_regions.worked
    code = [view(slot.source) for slot in in_r.slots if slot.role in ("id", "given", "task", "plot")]
    settings = json.dumps(in_r.settings | ({"set_id": typed_id} if typed_id else {}))
    return Job(name, [settings, *code], assignment.watched, plots=assignment.plots)


def _faults_in_marks(assignment: Assignment, typed_id: str | None, run: Run) -> Iterator[str]:
    exercise, variables = assignment.exercise, assignment.variables(typed_id, "r")
    answers = {name: [value] for cell in run.cells for name, value in cell.answers.items()}
    with exercise.key.blamed():
        models = [model for cell in run.cells for model in cell.models]
        verdicts = judge_work(exercise.key.questions(variables), answers, models)
    if run.key == "untouched":
        yield from (
            f"{name}: a blank counts." for name, verdict in verdicts.items() if verdict.status != "missing"
        )
        return
    yield from (
        f"{name}: the key rejects the worked solution."
        for name, verdict in verdicts.items()
        if verdict.credit < 1
    )
    drawings = {name: drawing for cell in run.cells for name, drawing in cell.plots.items()}
    for name, checks in exercise.plot_checks(variables).items():
        findings = plot_findings(drawings.get(name), checks).values() if typed_id is None else ()
        yield from (
            f"{name}: the worked plot fails its own check. {it.text}" for it in findings if it.passed is False
        )

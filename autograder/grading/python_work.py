"""A Python notebook as a submission: whether its record belongs to it, and the same record from a run."""

import re
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from autograder.course.settings import Settings
from autograder.exercise.seeding import normalise_id
from autograder.gradebook.work import Work
from autograder.grading.saved_outputs import saved_cells
from autograder.grading.submission import Shown, Submission
from autograder.record.candidates import histories, value_after
from autograder.record.outputs import is_picture, text_of
from autograder.record.reading import records_in
from autograder.record.shape import MOST_MODELS, Record, Step
from autograder.repair.repair import Repaired, repair
from autograder.repair.template import DATA_CELL, ID_CELL, Template
from autograder.run.job import CellRun, Job, Run

if TYPE_CHECKING:
    from autograder.notebooks.assignment import Assignment

_FORMAT_1_BOX = re.compile(r"✓ (\w{1,200}): recorded as (.{1,200})")


def prepare(
    content: bytes, work: Work, assignment: "Assignment", template: Template, settings: Settings
) -> Submission:
    repaired = repair(content, template, limits=settings.download_limits)
    cells = repaired.notebook["cells"]
    for cell in cells:
        if cell["id"] == ID_CELL and work.data_id:
            cell["source"] += f"\nstudent_id = {work.data_id!r}  # Set by the instructor."
    saved, why_run = _saved(repaired, assignment, work.data_id or repaired.typed_id, settings)

    def job() -> Job:
        code = [assignment.code_to_run(cell) for cell in cells]
        marked = tuple(at for at, cell in enumerate(cells) if cell["id"] in assignment.plots)
        return Job(work.key, code, assignment.watched, plots=assignment.plots, marked=marked)

    shown_by = partial(shown_by_run, assignment, cells)
    notes = repaired.notes, repaired.doubts, repaired.run_notes
    return Submission(repaired.notebook, saved, why_run, job, shown_by, *notes)


def shown_by_run(assignment: "Assignment", cells: list[dict[str, Any]], run: Run) -> Shown:
    codes = [str(at) for at in range(len(cells))]
    record = Record(
        exercise=assignment.exercise.id,
        release=assignment.release,
        steps=[Step(code=code, answers=cell.answers) for code, cell in zip(codes, run.cells, strict=True)],
        models=[model for cell in run.cells for model in cell.models][-MOST_MODELS:],
        plots={name: drawing for cell in run.cells for name, drawing in cell.plots.items()},
    )
    if assignment.salt is not None:
        data_cell = [cell["id"] for cell in cells].index(DATA_CELL)
        typed = value_after(histories(record, codes).get("student_id", ()), data_cell)
        record = record.model_copy(update={"id": normalise_id(typed)})
    return Shown(record, run.cells, codes, run.complete)


def _saved(
    repaired: Repaired, assignment: "Assignment", typed_id: str | None, settings: Settings
) -> tuple[Shown | None, str]:
    """The newest record that belongs to the file. Failing that, the fullest, and why it does not belong."""
    ours = (assignment.exercise.id, assignment.release, "python", assignment.salt is None)
    records = (
        record
        for record in records_in(_shown_as(repaired, "text/html"))
        if (record.exercise, record.release, record.language, record.id is None) == ours
    )
    codes = [cell.code for cell in repaired.saved]
    if (newest := next(records, None)) is None:
        boxes = _from_format_1_boxes(repaired, assignment, typed_id)
        saved = Shown(boxes, [CellRun()] * len(codes), codes) if boxes else None
        return saved, "its saved outputs hold no record of this release's checks"
    paired = zip(repaired.notebook["cells"], repaired.saved, strict=True)
    cells = saved_cells(
        ((cell["id"], was.outputs, was.count) for cell, was in paired), assignment.plots, settings.limits
    )
    tried = []
    for record in chain([newest], records):
        if not _fault(record, repaired, cells, assignment, typed_id):
            return Shown(record, cells, codes), ""
        tried.append(record)
    fullest = max(tried, key=lambda record: sum(value is not None for value in record.answers.values()))
    return Shown(fullest, cells, codes), _fault(newest, repaired, cells, assignment, typed_id)


def _fault(
    record: Record, repaired: Repaired, cells: list[CellRun], assignment: "Assignment", typed_id: str | None
) -> str:
    if record.id is not None:
        typed = record.answers.get("student_id") if typed_id is None else typed_id
        if record.id != normalise_id(typed) or (typed_id is None and not record.id):
            return "its saved outputs are for another id"
    if not repaired.own_code <= {step.code for step in record.steps}:
        return "some of its code was changed, or not run, after the last check"
    for name, history in histories(record, [cell.code for cell in repaired.saved]).items():
        # Code that was changed and then changed back is among the steps, but the answers are not its own.
        given = [value for _, value in history if value is not None]
        if given and name != "student_id" and record.answers.get(name) not in (None, *given):
            return f"at the last check, {name} came from other code than the notebook now has"
    if not record.answers.keys() >= set(assignment.exercise.practice_questions):
        return "its record is incomplete"
    pictured = {
        cell["id"]
        for cell, shown in zip(repaired.notebook["cells"], cells, strict=True)
        if any(map(is_picture, shown.outputs))
    }
    if not record.plots_made.keys() <= record.plots.keys() & pictured:
        return "a plot is missing from its saved outputs"
    if repaired.run_notes and any(
        record.answers[name] is None for name in assignment.exercise.practice_questions
    ):
        return "an answer is missing that its repaired code may give"
    return ""


def _shown_as(repaired: Repaired, kind: str) -> list[str]:
    bundles = (output.get("data") for output in repaired.outputs if isinstance(output, dict))
    return [text_of(bundle[kind]) for bundle in bundles if isinstance(bundle, dict) and kind in bundle]


def _from_format_1_boxes(repaired: Repaired, assignment: "Assignment", typed_id: str | None) -> Record | None:
    """These notebooks have no record, but their checks printed each answer."""
    answers: dict[str, Any] = {}
    for box in filter(None, map(_FORMAT_1_BOX.match, _shown_as(repaired, "text/plain"))):
        if box[1] in assignment.exercise.practice_questions:
            ends = [end.strip('"() ') for end in box[2].split(",")[:2]]
            answers[box[1]] = ends if ends[1:] else ends[0]
    typed = None if assignment.salt is None else normalise_id(typed_id)
    with suppress(ValueError):
        return Record(exercise=assignment.exercise.id, id=typed, answers=answers) if answers else None
    return None

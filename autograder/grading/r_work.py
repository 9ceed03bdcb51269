"""R work as a submission: the results that the file carries, and the same from a run."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from autograder.course.settings import Settings
from autograder.exercise.seeding import normalise_id
from autograder.gradebook.work import Work
from autograder.grading.saved_outputs import saved_cells
from autograder.grading.submission import Shown, Submission
from autograder.r import inline
from autograder.r.arranging import Arranger, Cell
from autograder.r.document import PROSE, RAssignment
from autograder.r.parts import Part
from autograder.r.reading import RFile
from autograder.record.outputs import is_picture
from autograder.record.shape import MOST_MODELS, Record, Step
from autograder.repair.locked import OTHER_RELEASE
from autograder.repair.reading import NotANotebook
from autograder.repair.template import Template
from autograder.run.job import CellRun, Job, Run

if TYPE_CHECKING:
    from autograder.notebooks.assignment import Assignment

UNKNOWN_RELEASE = (
    "It has typed numbers, and nothing in it shows which data the student saw. If they came from another "
    "course's or year's file, the numbers may be right for those. Ask the student for the .Rmd file that they used."
)

_TYPED_NUMBER = re.compile(r"^[ \t]*([\w.]+) *(?:<-|=) *(?:c\( *)?-?[\d.][-\d.eE, )]*+(?:[;#]|$)", re.M)
_MOST_PICTURES = 6
_SETUP: Cell = "setup", Part("code", "# The checks and the data of the R Markdown file.")


def prepare(
    file: RFile, work: Work, assignment: "Assignment", template: Template, settings: Settings
) -> Submission:
    if not assignment.exercise.has_r:
        raise NotANotebook(
            "is R work, but this exercise can be done only in Python", "Ask the student for the notebook."
        )
    in_r, arranger = _in_r(assignment, template)
    as_knitted = list(map(inline.Values(file.inline).put_in, file.parts))
    cells = [_SETUP, *_with_tests(arranger.arrange(as_knitted), in_r)]
    names, parts = [name for name, _ in cells], [part for _, part in cells]
    saved, why_run = _saved(file, names, parts, work, assignment, settings)
    if why_run and not file.records:
        why_run = "it is R code with no results; the .html file that Knit makes would need no run"

    def job() -> Job:
        own = {"set_id": normalise_id(work.data_id)} if work.data_id else {}
        code = list(map(_code_to_run, parts[1:]))
        watched = (*assignment.watched, "data")
        marked = tuple(map(names.index, assignment.plots))
        return Job(
            work.key, [json.dumps(in_r.settings | own), *code], watched, plots=assignment.plots, marked=marked
        )

    shown_by = partial(_shown_by_run, assignment, cells, work.data_id or file.typed_id)
    doubts = _doubts(file, assignment, template)
    return Submission(_notebook(cells, template), saved, why_run, job, shown_by, doubts=doubts, language="r")


def _code_to_run(part: Part) -> str:
    if part.kind == "written":
        return inline.code_for(part)
    return part.text if part.kind == "code" and part.runs else ""


def _doubts(file: RFile, assignment: "Assignment", template: Template) -> tuple[str, ...]:
    """Code is right on any data, but a typed number only on the data that the student saw."""
    if (release := file.release) is not None:
        return () if release == assignment.release else (OTHER_RELEASE,)
    has_typed = assignment.release and set(_TYPED_NUMBER.findall(file.code)).intersection(template.checks)
    return (UNKNOWN_RELEASE,) if has_typed else ()


@lru_cache(maxsize=1)
def _in_r(assignment: "Assignment", template: Template) -> tuple[RAssignment, Arranger]:
    in_r = RAssignment(assignment)
    return in_r, Arranger(in_r.slots, template.earlier.get(PROSE, ()))


def _with_tests(cells: list[Cell], in_r: RAssignment) -> list[Cell]:
    """nbgrader keeps each answer's score in a test cell. It goes below any chunks that the student added."""
    answers = {slot.id: slot.answers for slot in in_r.slots}
    tested: list[Cell] = []
    tests: list[Cell] = []
    for name, part in cells:
        if name:
            tested += tests
            tests = [(answer, Part("code", f'check("{answer}")', runs=False)) for answer in answers[name]]
        tested.append((name, part))
    return tested + tests


def _notebook(cells: list[Cell], template: Template) -> dict[str, Any]:
    stored = []
    for at, (name, part) in enumerate(cells):
        metadata = json.loads(template.by_id[name].metadata_json) if name in template.by_id else {}
        cell = {
            "id": name or f"added-{at}",
            "cell_type": "markdown",
            "metadata": metadata,
            "source": part.text,
        }
        stored.append(
            cell | {"cell_type": "code", "execution_count": None, "outputs": []}
            if part.kind == "code"
            else cell
        )
    metadata = json.loads(template.metadata_json) | {
        "kernelspec": {"name": "ir", "display_name": "R", "language": "R"},
        "language_info": {"name": "R"},
    }
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": stored}


def _saved(
    file: RFile, names: list[str], parts: list[Part], work: Work, assignment: "Assignment", settings: Settings
) -> tuple[Shown | None, str]:
    wanted = assignment.exercise.id, assignment.release, "r"
    record = next((it for it in file.records if (it.exercise, it.release, it.language) == wanted), None)
    if record is None or (record.id is None) != (assignment.salt is None):
        return None, "it holds no record of this release's data"
    codes = [str(at) for at in range(len(parts))]
    steps = [
        Step(code=code, answers=part.answers) for code, part in zip(codes, parts, strict=True) if part.answers
    ]
    typed = None if record.id is None else normalise_id(record.id)
    record = record.model_copy(update={"id": typed, "steps": steps})
    outputs = ((name, part.outputs, None) for name, part in zip(names, parts, strict=True))
    cells = saved_cells(outputs, assignment.plots, settings.limits)
    shown = Shown(
        record, _with_pictures(names, cells, [part.plots for part in parts], assignment.plots), codes
    )
    meant = normalise_id(work.data_id or file.typed_id)
    if typed is not None and meant not in ("", typed):
        return shown, "its results are for another id"
    return shown, file.stale


def _shown_by_run(assignment: "Assignment", arranged: list[Cell], typed_id: str, run: Run) -> Shown:
    names = [name for name, _ in arranged]
    codes = [str(at) for at in range(len(names))]
    last = {name: value for cell in run.cells for name, value in cell.answers.items()}
    data = last.get("data")
    record = Record(
        exercise=assignment.exercise.id,
        release=assignment.release,
        language="r",
        id=None if assignment.salt is None else normalise_id(last.get("student_id", typed_id))[:200],
        data=[size for size in data if not isinstance(size, str)] if isinstance(data, list) else [],
        steps=[
            Step(code=code, answers=cell.answers)
            for code, cell in zip(codes, run.cells, strict=True)
            if cell.answers
        ],
        models=[model for cell in run.cells for model in cell.models][-MOST_MODELS:],
        plots={name: drawing for cell in run.cells for name, drawing in cell.plots.items()},
    )
    cells = _with_pictures(names, run.cells, [tuple(cell.plots) for cell in run.cells], assignment.plots)
    prose = {
        name: inline.printed_values(cell.outputs).put_in(part).text
        for (name, part), cell in zip(arranged, run.cells, strict=True)
        if part.kind == "written" and cell.outputs
    }
    return Shown(record, cells, codes, run.complete, prose)


def _with_pictures(
    names: list[str], cells: list[CellRun], changed: list[tuple[str, ...]], plots: Sequence[str]
) -> list[CellRun]:
    """Markers see a plot's own cell, so it gets the pictures of a plot that was finished or drawn in another."""
    cells = list(cells)
    pictures = [list(filter(is_picture, cell.outputs)) for cell in cells]
    added = [at for at, name in enumerate(names) if not name]
    for plot in plots:
        own = names.index(plot)
        sources = [at for at, names_changed in enumerate(changed) if plot in names_changed][-1:]
        if not sources and not pictures[own]:
            sources = [at for at in added if at > own and pictures[at]] or added
        if sources != [own] and (found := [picture for at in sources for picture in pictures[at]]):
            others = [output for output in cells[own].outputs if not is_picture(output)]
            cells[own] = replace(cells[own], outputs=others + found[-_MOST_PICTURES:])
    return cells

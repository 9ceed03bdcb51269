"""Makes a submission into a notebook with exactly the released nbgrader cells, losing none of the work."""

import json
import re
from dataclasses import dataclass
from typing import Any

from autograder.limits import DEFAULT_LIMITS, IntakeLimits
from autograder.record.writing import code_digest
from autograder.repair import answers
from autograder.repair.locked import as_released, other_release, restore_locked
from autograder.repair.matching import Placed, match_cells
from autograder.repair.portability import make_portable
from autograder.repair.reading import Cell, Saved, read_notebook, squeezed
from autograder.repair.template import SETUP_CELL, Role, Template

_MOST_NOTES = 20
_ANSWERED = (Role.TASK, Role.PLOT)


@dataclass(frozen=True)
class Repaired:
    """`notebook` has no outputs: `saved` has what each of its cells was saved with, and `outputs` all the file's.

    `own_code` has the digest of each cell that holds code of the student's, as it was handed in.
    `run_notes` tells of changes to that code, and `doubts` of what may fail here though it worked for the student.
    """

    notebook: dict[str, Any]
    notes: tuple[str, ...]
    run_notes: tuple[str, ...]
    doubts: tuple[str, ...]
    saved: list[Saved]
    outputs: list[Any]
    own_code: frozenset[str]
    typed_id: str | None


def repair(
    raw: bytes, template: Template, student_id: str = "", limits: IntakeLimits = DEFAULT_LIMITS
) -> Repaired:
    """`student_id` is used only if the student typed none."""
    handed_in = read_notebook(raw, limits)
    notes = list(handed_in.notes)
    run_notes: list[str] = []
    for cell in handed_in.cells if template.reworded else ():
        if slot := template.reworded.get(squeezed(cell.source)):
            cell.source = slot.source
    placed = match_cells(handed_in.cells, template)
    if any(item.slot and item.slot.id not in item.cell.labels for item in placed):
        notes.append("Recognised cells that had lost their labels by their text and place.")
    doubts = other_release(placed)
    placed = restore_locked(placed, template, notes)
    placed = _with_lost_cells(placed, template, notes)
    placed = _opening_first(placed, run_notes)
    answers.revive_code(placed, template, notes)
    own_code = _own_code(placed, template)
    typed_id = answers.settle_student_id(placed, student_id, notes)
    answers.drop_overwriting_stubs(placed, template, run_notes)
    placed = answers.gather_manual_answers(placed, notes)
    doubts += make_portable(placed, template, run_notes)
    kept = {id(item.cell) for item in placed if item.cell.kind == "code"}
    return Repaired(
        _notebook(placed, template),
        _brief(notes),
        _brief(run_notes),
        _brief(doubts),
        saved=[_saved(item) for item in placed],
        outputs=[output for cell in handed_in.cells for output in cell.saved.outputs],
        own_code=frozenset(code for cell, code in own_code if code and id(cell) in kept),
        typed_id=typed_id,
    )


def _own_code(placed: list[Placed], template: Template) -> list[tuple[Cell, str]]:
    """The cells that hold code of the student's which may bear on a mark, each with its digest."""
    last_task = max(
        (at for at, item in enumerate(placed) if item.slot and item.slot.role in _ANSWERED), default=0
    )
    found = []
    for at, item in enumerate(placed):
        slot, cell = item.slot, item.cell
        if cell.kind != "code" or (slot and (slot.is_locked or cell.source == slot.source)):
            continue
        # Such as a cell that downloads the notebook, which is run after the last check.
        is_afterthought = at > last_task and cell.saved.count is not None
        if not (is_afterthought and template.checks.isdisjoint(re.findall(r"\w+", cell.source))):
            found.append((cell, cell.saved.code or code_digest(cell.source)))
    return found


def _saved(item: Placed) -> Saved:
    """The checks speak only to students, so their boxes are left out."""
    is_silent = item.slot and (item.slot.role is Role.CHECK or item.slot.id == SETUP_CELL)
    return Saved(item.cell.saved.code) if is_silent or item.cell.kind != "code" else item.cell.saved


def _with_lost_cells(placed: list[Placed], template: Template, notes: list[str]) -> list[Placed]:
    present = {item.slot.position for item in placed if item.slot}
    lost = [slot for slot in template.slots if slot.position not in present]
    for slot in lost:
        where = {item.slot.position: index for index, item in enumerate(placed) if item.slot}
        index = where.get(slot.position - 1, -1) + 1
        # A test belongs below any cells that the student added for the answer.
        while slot.role is Role.CHECK and index < len(placed) and not placed[index].slot:
            index += 1
        placed.insert(index, as_released(slot))
    if lost:
        names = ", ".join(slot.id for slot in lost[:6]) + (f" and {len(lost) - 6} more" if lost[6:] else "")
        notes.append(f"Put back missing cells: {names}.")
    return placed


def _opening_first(placed: list[Placed], notes: list[str]) -> list[Placed]:
    """Cells run from the top, so the set-up and the data must come before the answers."""
    for item in list(placed):
        if item.slot and item.slot.is_opening:
            above = placed[: placed.index(item)]
            too_early = [
                o for o in above if o.slot and o.slot.kind == "code" and o.slot.position > item.slot.position
            ]
            if too_early:
                placed.remove(item)
                placed.insert(placed.index(too_early[0]), item)
                notes.append(f"Moved cell {item.slot.id} back above the cells that need it.")
    return placed


def _notebook(placed: list[Placed], template: Template) -> dict[str, Any]:
    cells = []
    added = 0
    for item in placed:
        added += not item.slot
        cell: dict[str, Any] = {
            "id": item.slot.id if item.slot else f"added-{added}",
            # Converters copy a raw cell into their HTML as it is.
            "cell_type": "code" if item.cell.kind == "code" else "markdown",
            "metadata": json.loads(item.slot.metadata_json) if item.slot else {},
            "source": item.cell.source,
        }
        if item.cell.kind == "code":
            cell |= {"execution_count": None, "outputs": []}
        elif item.cell.attachments:
            cell["attachments"] = item.cell.attachments
        cells.append(cell)
    metadata = json.loads(template.metadata_json)
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def _brief(notes: list[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(notes))
    more = len(distinct) - _MOST_NOTES
    return distinct[:_MOST_NOTES] + ((f"And {more} more of the kind.",) if more > 0 else ())

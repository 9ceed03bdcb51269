"""Every copy of work that is held, and the decisions on it."""

from pathlib import Path

from autograder.desk.classroom import Classroom
from autograder.desk.contents import Json
from autograder.errors import UserError
from autograder.grading import decisions, identities
from autograder.pages import markup
from autograder.r.reading import read_r_file
from autograder.repair.reading import NotANotebook, read_notebook, squeezed

LONGEST_SHOWN = 50_000


def copies(room: Classroom, code: str) -> list[Json]:
    """Each with the cells that the student changed or added. A cell `differs` if another copy lacks it."""
    found = decisions.copies(room.course, room.exercise_id, _key(room, code))
    read = [_own_cells(room, copy.path) for copy in found]
    readable = [{squeezed(source) for _, source in cells} for cells, problem in read if not problem]
    return [
        {
            "id": copy.path.name,
            "name": copy.file_name,
            "counts": copy.counts,
            "submittedAt": copy.submitted_at and f"{copy.submitted_at:%Y-%m-%d %H:%M} UTC",
            "problem": problem or (copy.problem and f"This file {copy.problem}."),
            "readable": not problem,
            "cells": [
                {
                    "html": markup.code(source[:LONGEST_SHOWN]) if is_code else "",
                    "text": "" if is_code else source[:LONGEST_SHOWN],
                    "differs": any(squeezed(source) not in other for other in readable),
                }
                for is_code, source in cells
            ],
        }
        for copy, (cells, problem) in zip(found, read, strict=True)
    ]


def accept(room: Classroom, code: str, copy: str, data_id: str) -> None:
    """`copy` is the id of the one that is to count; empty for the one that counts now."""
    key = _key(room, code)
    if decisions.has_new_file(room.course, room.exercise_id, key):
        raise UserError(
            f"submitted/{key} has a file that has not been graded.",
            f"Run `clinreg grade {room.exercise_id}`. Reload the page after that.",
        )
    paths = {each.path.name: each.path for each in decisions.copies(room.course, room.exercise_id, key)}
    if copy and copy not in paths:
        raise UserError("That copy is no longer on record.", "Reload the page.")
    decisions.accept(room.course, room.exercise_id, key, paths.get(copy), data_id=data_id)


def identify(room: Classroom, code: str, student: str) -> None:
    """Says whose work it is, for the whole term."""
    if not student:
        raise UserError("The box for the id is empty.", "Type the id of the student who sent this work.")
    if (work := room.held.get(_key(room, code))) is None:
        raise UserError("This work is no longer held.", "Reload the page.")
    identities.identify(room.course, work.student_id, student)


def dismiss(room: Classroom, code: str) -> None:
    decisions.dismiss(room.course, room.exercise_id, _key(room, code))


def _key(room: Classroom, code: str) -> str:
    if code not in room.keys:
        raise UserError("This work is no longer on record.", "Reload the page.")
    return decisions.WorkKey(room.keys[code])


def _own_cells(room: Classroom, path: Path) -> tuple[list[tuple[bool, str]], str]:
    """Whether each is code, and its text; or why the file cannot be shown."""
    content, limits = path.read_bytes(), room.course.settings.download_limits
    try:
        if in_r := read_r_file(content, path.name, limits):
            cells = [(part.kind == "code", part.text) for part in in_r.parts]
        else:
            found = read_notebook(content, limits).cells
            cells = [(cell.kind == "code", cell.source) for cell in found if "setup" not in cell.labels]
    except NotANotebook as error:
        return [], error.cause
    return [cell for cell in cells if cell[1].strip() and squeezed(cell[1]) not in room.handout.sources], ""

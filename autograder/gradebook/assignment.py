"""Enters an assignment in nbgrader's tables, with the rows that `nbgrader generate_assignment` makes."""

import json
import sqlite3
from typing import Any
from uuid import uuid4

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.gradebook.config import course_id
from autograder.gradebook.generating import Cell, without_solutions

_KINDS = {"grade": "GradeCell", "solution": "SolutionCell"}


def enter_assignment(
    course: Course, connection: sqlite3.Connection, exercise_id: str, source: dict[str, Any]
) -> bool:
    """Call it inside `transaction`. Tells whether there are marks, whose cells then keep their rows."""
    run, cells = connection.execute, without_solutions(source)
    notebook = _notebook_row(course, connection, exercise_id)
    has_marks = bool(run("SELECT 1 FROM submitted_notebook WHERE notebook_id = ?", [notebook]).fetchone())
    if has_marks:
        _require_same_cells(connection, notebook, exercise_id, cells)
    else:
        for table in ("grade_cells", "solution_cells", "task_cells"):
            run(
                f"DELETE FROM {table} WHERE id IN (SELECT id FROM base_cell WHERE notebook_id = ?)",
                [notebook],
            )
        for table in ("base_cell", "source_cell"):
            run(f"DELETE FROM {table} WHERE notebook_id = ?", [notebook])
        kernel = json.dumps(source["metadata"]["kernelspec"])
        run("UPDATE notebook SET kernelspec = ? WHERE id = ?", [kernel, notebook])
    for cell in cells:
        _save_cell(connection, notebook, cell)
    return has_marks


def _notebook_row(course: Course, connection: sqlite3.Connection, exercise_id: str) -> str:
    run = connection.execute
    if not run("SELECT 1 FROM assignment WHERE name = ?", [exercise_id]).fetchone():
        run("INSERT OR IGNORE INTO course VALUES (?)", [course_id(course.root)])
        run(
            "INSERT INTO assignment (id, name, course_id) VALUES (?, ?, ?)",
            [uuid4().hex, exercise_id, course_id(course.root)],
        )
    (assignment,) = run("SELECT id FROM assignment WHERE name = ?", [exercise_id]).fetchone()
    named = [exercise_id, assignment]
    run("INSERT OR IGNORE INTO notebook (id, name, assignment_id) VALUES (?, ?, ?)", [uuid4().hex, *named])
    return str(run("SELECT id FROM notebook WHERE name = ? AND assignment_id = ?", named).fetchone()[0])


def _require_same_cells(
    connection: sqlite3.Connection, notebook: str, exercise_id: str, cells: list[Cell]
) -> None:
    stored = connection.execute(
        "SELECT name, type FROM base_cell WHERE notebook_id = ?1"
        " UNION SELECT name, '' FROM source_cell WHERE notebook_id = ?1",
        [notebook],
    )
    wanted = {(cell["id"], kind) for cell in cells for kind in ("", *_kinds(cell))}
    if changed := sorted({name for name, _ in wanted.symmetric_difference(stored)}):
        raise UserError(
            f"{exercise_id} has marks, so cells cannot be added to it or removed: {', '.join(changed)}.",
            f"Nothing was changed. Undo that edit in exercises/{exercise_id}, "
            "or copy the folder to a new name and release the copy.",
        )


def _kinds(cell: Cell) -> list[str]:
    return [kind for flag, kind in _KINDS.items() if cell["metadata"]["nbgrader"][flag]]


def _save_cell(connection: sqlite3.Connection, notebook: str, cell: Cell) -> None:
    run, name, flags = connection.execute, cell["id"], cell["metadata"]["nbgrader"]
    for kind in _kinds(cell):
        named = [name, notebook, kind]
        run(
            "INSERT OR IGNORE INTO base_cell (id, name, notebook_id, type) VALUES (?, ?, ?, ?)",
            [uuid4().hex, *named],
        )
        (row,) = run(
            "SELECT id FROM base_cell WHERE name = ? AND notebook_id = ? AND type = ?", named
        ).fetchone()
        if kind == "GradeCell":
            run(
                "INSERT OR REPLACE INTO grade_cells (id, max_score, cell_type) VALUES (?, ?, ?)",
                [row, flags["points"], cell["cell_type"]],
            )
        else:
            run("INSERT OR IGNORE INTO solution_cells (id) VALUES (?)", [row])
    run(
        "INSERT OR REPLACE INTO source_cell (id, name, notebook_id, cell_type, locked, source, checksum)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        [uuid4().hex, name, notebook, cell["cell_type"], flags["locked"], cell["source"], flags["checksum"]],
    )

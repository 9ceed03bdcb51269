"""Makes the students' notebook from the one in source/, exactly as `nbgrader generate_assignment` does.

Loading nbgrader takes four seconds. A test compares this notebook, and the rows of `assignment.py`, with its own.
"""

import copy
import hashlib
import json
import re
from typing import Any

from autograder.errors import UserError

Cell = dict[str, Any]

_SOLUTION = re.compile(r"^### BEGIN SOLUTION$.*?^### END SOLUTION$", re.M | re.S)
_HIDDEN_TESTS = re.compile(r"\n### BEGIN HIDDEN TESTS$.*?^### END HIDDEN TESTS$", re.M | re.S)
_MARKER = re.compile(r"(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def without_solutions(source: dict[str, Any]) -> list[Cell]:
    """The cells that nbgrader manages, as its gradebook keeps them: locked, and still with their hidden tests."""
    cells = [copy.deepcopy(cell) for cell in source["cells"] if "nbgrader" in cell["metadata"]]
    for cell in cells:
        cell["metadata"]["deletable"] = False
        if not cell["metadata"]["nbgrader"]["solution"]:
            cell["metadata"]["editable"] = False
        _rewrite(cell, _SOLUTION.sub("", cell["source"]))
    return cells


def released_text(source: dict[str, Any]) -> str:
    managed = {cell["id"]: cell for cell in without_solutions(source)}
    for cell in managed.values():
        if cell["metadata"]["nbgrader"]["grade"]:
            _rewrite(cell, _HIDDEN_TESTS.sub("", cell["source"]))
        if marker := _MARKER.search(cell["source"]):
            raise UserError(
                f'The exercise has "{marker[0]}" in the cell {cell["id"]}, where students would see it.',
                "Take it out of notebook.md. Tests belong in key.py, and a mark scheme in a {marking} block.",
            )
    cells = [managed.get(cell["id"], cell) for cell in source["cells"]]
    in_lines = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in cells]
    return json.dumps(source | {"cells": in_lines}, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _rewrite(cell: Cell, text: str) -> None:
    flags = cell["metadata"]["nbgrader"]
    parts = [text, cell["cell_type"], flags["grade"], flags["solution"], flags["locked"], flags["grade_id"]]
    parts += [float(flags["points"])] if flags["grade"] else []
    checksum = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()
    cell["source"] = text
    flags |= {"checksum": checksum, "cell_type": cell["cell_type"]}

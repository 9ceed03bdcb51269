"""Tells which files of an earlier release may be replaced, so that no edit to one of them is lost."""

import json
from collections.abc import Mapping
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.outputs import MOVE_IT, Outputs, outputs_of
from autograder.errors import UserError
from autograder.gradebook.generating import released_text


def release_outputs(course: Course, exercise_id: str) -> Outputs:
    advice = f"Make lasting changes in exercises/{exercise_id}/notebook.md. {MOVE_IT}"
    return outputs_of(course, exercise_id, "release", advice)


def files_to_set_aside(
    course: Course, exercise_id: str, outputs: Outputs, files: Mapping[Path, bytes], is_damaged: bool
) -> list[Path]:
    """Stops if one of the `files` was edited. `is_damaged`: grading cannot read the released notebook."""
    notebook = course.released_notebook(exercise_id)
    others = [path for path in files if path.is_file() and not outputs.is_ours(path)]
    in_the_way = [path for path in others if path.read_bytes() != files[path]]
    unclear: list[Path] = []
    if exercise_id in course.released():
        # An earlier version kept no record. Its source then shows whether the notebook was edited.
        unclear = [] if outputs.has_record else [path for path in in_the_way if path != notebook]
        if notebook in in_the_way and (is_damaged or _is_as_generated(course, exercise_id)):
            unclear.append(notebook)
    outputs.require_replaceable(path for path in in_the_way if path not in unclear)
    return unclear


def _is_as_generated(course: Course, exercise_id: str) -> bool:
    """`nbgrader generate_assignment` makes it from the source too, but its spacing and line ends may differ."""
    try:
        expected = released_text(json.loads(course.source_notebook(exercise_id).read_bytes()))
        return bool(json.loads(expected) == json.loads(course.released_notebook(exercise_id).read_bytes()))
    except (FileNotFoundError, KeyError, TypeError, ValueError, UserError):
        return False

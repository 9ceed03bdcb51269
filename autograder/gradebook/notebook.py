"""Writes a graded notebook where nbgrader keeps it, in the form that Formgrader and its feedback expect."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.downloads.collect import EXCHANGE_FILES
from autograder.gradebook.records import Question
from autograder.judge.verdict import Verdict
from autograder.run.job import CellRun


def graded_notebook(
    notebook: Mapping[str, Any],
    runs: Sequence[CellRun],
    questions: Sequence[Question],
    verdicts: Mapping[str, Verdict],
) -> bytes:
    points = {question.name: question.points for question in questions}
    cells = []
    for source, run in zip(notebook["cells"], runs, strict=True):
        cell, name = dict(source), source["id"]
        if cell["cell_type"] == "code":
            cell |= {"outputs": run.outputs, "execution_count": run.execution_count}
        if name in points:
            flags = {**cell["metadata"]["nbgrader"], "points": points[name]}
            cell["metadata"] = {**cell["metadata"], "nbgrader": flags}
        if name in verdicts:
            cell["outputs"] = _verdict_outputs(verdicts[name], points[name])
        cells.append(cell)
    return to_json({**notebook, "cells": cells})


def store_notebook(course: Course, exercise_id: str, student_id: str, content: bytes) -> None:
    target = course.graded_notebook(exercise_id, student_id)
    write_whole(target, content)
    # nbgrader's release_feedback reads both from beside each notebook, and stops at the first that is absent.
    for name, otherwise in zip(EXCHANGE_FILES, ("", unused_secret(student_id, content)), strict=True):
        handed_in = course.submitted_notebook(exercise_id, student_id).with_name(name)
        write_whole(target.with_name(name), handed_in.read_bytes() if handed_in.is_file() else otherwise)


def unused_secret(key: str, graded: bytes) -> str:
    """For work that did not come through nbgrader's exchange. Feedback is released under a name made from it."""
    return hashlib.sha256(key.encode() + graded).hexdigest()


def _verdict_outputs(verdict: Verdict, points: float) -> list[dict[str, Any]]:
    # nbgrader reads a plain float as the score. It gives full marks for anything else, and none for stderr.
    score = {"text/plain": repr(float(verdict.credit * points))}
    return [
        {"output_type": "stream", "name": "stdout", "text": f"{verdict.message}\n"},
        {"output_type": "execute_result", "data": score, "metadata": {}, "execution_count": None},
    ]

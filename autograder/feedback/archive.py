"""Packs feedback pages under the names that a learning platform takes back."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.outputs import named_outputs
from autograder.errors import UserError
from autograder.feedback.page import Page
from autograder.gradebook.results import StudentResult
from autograder.people.groups import is_from_another_member, is_sent_as
from autograder.people.ids import safe_id
from autograder.people.sender import DEFAULT_GROUP


def page_name(student: StudentResult) -> str:
    return f"{safe_id(student.student_id)}.html"


def archive_entry(exercise_id: str, student: StudentResult, page: Page) -> tuple[str, bytes] | None:
    """The name and content of a student's file; None if the platform could not take one back."""
    upload = student.upload
    if upload and upload.sender.platform == "canvas":
        return _for_canvas(_one_part(upload.name), exercise_id, page)
    if upload and upload.sender.platform == "moodle":
        number = upload.sender.account
        if number == DEFAULT_GROUP:
            return None
        # Moodle takes the number after the first underscore, so the name must not hold one.
        person = upload.name.rpartition(f"_{number}_assignsubmission")[0]
        folder = f"{_one_part(person).replace('_', ' ')}_{number}_assignsubmission_file"
        return f"{folder}/{exercise_id}-feedback.html", page.whole.encode()
    return page_name(student), page.whole.encode()


def goes_to_whole_group(student: StudentResult) -> bool:
    """In a group assignment, the platform passes the one file to every member."""
    return student.upload is not None and is_sent_as(student.group, student.upload.sender)


def goes_to_another_member(student: StudentResult) -> bool:
    """In an individual assignment, the platform gives the file only to the member who handed the work in."""
    if student.upload is None or student.upload.sender.platform not in ("canvas", "moodle"):
        return False
    return is_from_another_member(student.group, student.upload.sender, student.senders)


def _for_canvas(name: str, exercise_id: str, page: Page) -> tuple[str, bytes] | None:
    """Canvas hands the file to the student under the name they uploaded, so it must be of the same kind."""
    suffix = Path(name).suffix.lower()
    if suffix == ".ipynb":
        return name, _as_notebook(page)
    if suffix == ".zip":
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as inner:
            inner.writestr(f"{exercise_id}-feedback.html", page.whole)
        return name, content.getvalue()
    if suffix == ".html" and not name.endswith(("_text.html", "_link.html")):  # Those name no attachment.
        return name, page.whole.encode()
    return None


def _as_notebook(page: Page) -> bytes:
    shown = {"text/html": page.fragment, "text/plain": "Open this file in Jupyter or Colab to read it."}
    cell = {
        "id": "feedback",
        "cell_type": "code",
        "metadata": {"editable": False, "scrolled": False},
        "source": "# Your feedback is below. Do not run this cell: that would clear it.",
        "execution_count": None,
        "outputs": [{"output_type": "display_data", "data": shown, "metadata": {}}],
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": [cell]}
    return json.dumps(notebook).encode()


def _one_part(name: str) -> str:
    return re.sub(r"[/\\]", "-", name)


@contextmanager
def new_archive(course: Course, path: Path) -> Iterator[zipfile.ZipFile]:
    """The zip appears whole or not at all, and replaces nothing but an unchanged file of ours."""
    if path.suffix.lower() != ".zip":
        raise UserError(f"Cannot write a zip to {path}.", "Give --zip a name ending in .zip.")
    outputs = named_outputs(course, "--zip")
    outputs.require_replaceable([path])
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            yield archive
        outputs.move_in(partial, path)
    finally:
        partial.unlink(missing_ok=True)

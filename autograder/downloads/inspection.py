"""Tells whether a file is this exercise's notebook and whether it holds any work."""

import hashlib
import re

from autograder.downloads import r_inspection
from autograder.downloads.files import DamagedFile
from autograder.downloads.records import PRACTICE, UNTOUCHED, Entry, Inspection
from autograder.limits import IntakeLimits
from autograder.r.reading import RFile, read_r_file
from autograder.repair import code
from autograder.repair.reading import ASK_FOR_NOTEBOOK, Cell, HandedIn, NotANotebook, read_notebook, squeezed
from autograder.repair.template import ID_CELL, Role, Template


def inspect(entry: Entry, template: Template, limits: IntakeLimits) -> Inspection:
    if entry.refusal:
        return Inspection(
            entry.refusal, "Ask the student for the .ipynb file alone, with its outputs cleared."
        )
    try:
        raw = entry.read()
        if file := read_r_file(raw, entry.name, limits):
            return _inspect_r(file, raw, entry.name, template)
        notebook = read_notebook(raw, limits)
    except DamagedFile as error:
        return Inspection("cannot be read", error.next_step)
    except NotANotebook as error:
        return Inspection(error.what, error.next_step)
    texts = [squeezed(cell.source) for cell in notebook.cells]
    own = [
        cell
        for cell, text in zip(notebook.cells, texts, strict=True)
        if text and text not in template.sources
    ]
    typed = [code.typed_id(cell.source) for cell in own]
    problem, next_step = _other_exercise(notebook, set(texts), template)
    is_other_exercise = bool(problem)
    if not problem and not _has_work(own, notebook.is_practice, template):
        problem, next_step = UNTOUCHED, "Ask the student whether they saved it before sending it."
    if not problem and ID_CELL in template.by_id and notebook.is_practice and not any(typed):
        problem = PRACTICE
        next_step = "Ask for the released notebook, or accept this one to run it on the student's own data."
    work = "\0".join(cell.source.strip() for cell in own)
    return Inspection(
        problem,
        next_step,
        is_readable=True,
        digest=hashlib.sha256(raw).hexdigest(),
        work=hashlib.sha256(work.encode()).hexdigest(),
        typed_id=next(filter(None, typed), ""),
        is_other_exercise=is_other_exercise,
        exercise_id=notebook.exercise_id,
        has_outputs=b'"output_type"' in raw,
    )


def _inspect_r(file: RFile, raw: bytes, name: str, template: Template) -> Inspection:
    typed_id = file.typed_id or next((record.id for record in file.records if record.id), "")
    is_other_exercise = not r_inspection.is_for(file, template)
    problem, next_step = "", ""
    if is_other_exercise:
        problem = f"is the file for {file.exercise_id}" if file.exercise_id else "is not this exercise's file"
        next_step = f"Ask the student for their {template.exercise_id} file."
    elif not r_inspection.has_work(file, template):
        problem, next_step = UNTOUCHED, "Ask the student whether they saved it before sending it."
    elif ID_CELL in template.by_id and "my_data()" in file.code and not typed_id:
        problem, next_step = PRACTICE, "Ask for the released file, or accept this one with the student's id."
    return Inspection(
        problem,
        next_step,
        is_readable=True,
        digest=hashlib.sha256(raw).hexdigest(),
        work=r_inspection.work_digest(file),
        typed_id=typed_id,
        is_other_exercise=is_other_exercise,
        exercise_id=file.exercise_id,
        has_outputs=bool(file.records),
        rank=-name.lower().endswith(".r"),  # A script beside other work is the student's rough notes.
    )


def describe_other_file(entry: Entry) -> Inspection:
    """For a file whose name already says that it is no notebook."""
    kinds = {"pdf": "a PDF", "py": "a Python script"}
    kind = kinds.get(entry.name.rpartition(".")[2].lower())
    return Inspection(f"is {kind}, not a notebook" if kind else "is not a notebook", ASK_FOR_NOTEBOOK)


def _has_work(own: list[Cell], is_practice: bool, template: Template) -> bool:
    if is_practice:
        # Its wording differs from the template's even when untouched.
        return any(code.assigned(cell.source) & template.answers for cell in own)
    id_lines = template.by_id[ID_CELL].lines if ID_CELL in template.by_id else frozenset()
    lines = (squeezed(line) for cell in own for line in cell.source.split("\n"))
    return any(line and line not in id_lines and not line.startswith("student_id") for line in lines)


def _other_exercise(notebook: HandedIn, texts: set[str], template: Template) -> tuple[str, str]:
    """Goes by the contents first: a student may have pasted this week's work into last week's file."""
    questions = [slot.squeezed for slot in template.slots if slot.role is Role.TEXT]
    if 2 * sum(text in texts for text in questions) > len(questions):
        return "", ""
    source = "\n".join(cell.source for cell in notebook.cells)
    tests = set(code.checked(source))
    answers_here = 2 * len(code.assigned(source) & template.answers) >= max(1, len(template.answers))
    tests_agree = 4 * len(tests - template.checks) <= len(tests)
    if (answers_here and tests_agree) or notebook.exercise_id == template.exercise_id != "":
        return "", ""
    named = re.fullmatch(r"[\w-]+", notebook.exercise_id)
    problem = f"is the notebook for {named[0]}" if named else "is not this exercise's notebook"
    return problem, f"Ask the student for their {template.exercise_id or 'own'} notebook."

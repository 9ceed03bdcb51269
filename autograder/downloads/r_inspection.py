"""Tells whether R work is for this exercise, and whether it holds any work."""

import hashlib
import re

from autograder.exercise.r_code import BLANK, assigned_names
from autograder.r.reading import RFile
from autograder.repair.template import Template

_BLANK_LINE = re.compile(rf"^[\w.]+ <- {BLANK}$", re.M)


def is_for(file: RFile, template: Template) -> bool:
    """Goes by the contents first: a student may have pasted this week's work into last week's file."""
    answers = template.checks
    is_mostly_here = 2 * len(answers.intersection(assigned_names(file.code))) >= max(1, len(answers))
    if file.exercise_id:
        return is_mostly_here or file.exercise_id == template.exercise_id
    return any(re.search(rf"\b{name}\b", file.code) for name in answers)


def has_work(file: RFile, template: Template) -> bool:
    code = _BLANK_LINE.sub("", "\n".join(part.text for part in file.parts if part.kind == "code"))
    is_answered = any(re.search(rf"\b{name} *(<-|=[^=])|-> *{name}\b", code) for name in template.checks)
    written = (part for part in file.parts if part.kind == "written" and part.label in template.by_id)
    return is_answered or any(part.text not in ("", template.by_id[part.label].source) for part in written)


def work_digest(file: RFile) -> str:
    """The same for a source and for the page that is knitted from it."""
    words = (word for part in file.parts for word in part.text.split())
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()

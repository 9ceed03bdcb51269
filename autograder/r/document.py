"""An exercise as one R Markdown file: for practice, or for credit."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from autograder.exercise import r_code, solution_regions
from autograder.exercise.lessons import lesson_title, lesson_url
from autograder.exercise.loading import Exercise
from autograder.exercise.r_pool import Pool
from autograder.judge.table import verdict_table
from autograder.notebooks.assignment import Assignment
from autograder.notebooks.layout import Slot, for_practice
from autograder.r.layout import hints_by_name, lay_out
from autograder.r.packing import pack, packed_table

PROSE = "r-prose"  # Its name among the wordings that a course keeps of each release.

FOR_PRACTICE = """\
This is a practice file. Run each chunk in turn; in RStudio, press the green arrow at its top right. Wherever \
you see `NA`, replace it with your own code. The `check` chunks tell you at once whether an answer is right \
and, if not, which mistake it looks like. For help, give `hint` the name of an answer, in quotes, just as \
you give it to `check`. If you type a number, keep at least three significant figures."""

UNCHECKED = """\
This is a practice file. Run each chunk in turn; in RStudio, press the green arrow at its top right. Wherever \
you see `NA`, replace it with your own code. For help, give `hint` the name of an answer, in quotes. This file \
does not check your answers."""

FOR_CREDIT = """\
This file is for credit. Run each chunk in turn; in RStudio, press the green arrow at its top right. Wherever \
you see `NA`, replace it with your own code, and keep the name on the left. If you type a number, keep at least \
three significant figures. The `check` chunks confirm only that an answer is in the right form. Type each \
written answer between its two lines of colons. When you have finished, press **Knit**. The end of the page \
says whether you are ready, and you hand in that `.html` file."""

HEADER = """\
---
title: {title}
output:
  html_document:
    theme: null
    highlight: pygments
    fig_retina: 1
---"""

# A theme, or the default highlighting, would add about 1 MB to every page that is handed in.
STYLE = (
    "body { max-width: 50rem; margin: auto; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif } "
    "pre { padding: .5rem; font-size: .8rem; white-space: pre-wrap; background: #f4f5f7 } img { max-width: 100% } "
    "td, th { padding: .2rem .6rem } .answer { border-left: 4px solid #0a7d55; padding-left: 1rem }"
)


class RAssignment:
    """The R Markdown file of an assignment whose exercise `has_r`."""

    def __init__(self, assignment: Assignment) -> None:
        self.exercise, self._assignment = assignment.exercise, assignment
        parts = lay_out(self.exercise, assignment.salt is not None, assignment.book_url, FOR_CREDIT)
        self.slots = [*parts, Slot("ready", "check", "ready()")]

    @property
    def prose(self) -> str:
        return "\n".join(slot.source for slot in self.slots if slot.role == "text")

    def student_document(self) -> str:
        return _document(self.exercise, self.slots, self._packed, r_code.blanked)

    def worked_document(self, student_id: str, sources: Mapping[str, str] = {}) -> str:
        """`sources` replaces the code or text of some parts, by their ids."""
        slots = [
            replace(slot, source=slot.source.replace('""', json.dumps(student_id, ensure_ascii=False)))
            if slot.role == "id"
            else replace(slot, source=sources.get(slot.id, slot.source))
            for slot in self.slots
        ]
        return _document(self.exercise, slots, self._packed, solution_regions.worked)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """What the kit is told. It holds no answer."""
        forms = {
            name: {"kind": question.kind, "options": question.options}
            for name, question in self.exercise.practice_questions.items()
        }
        data = (
            _practice_data(self.exercise) if self._assignment.salt is None else _pooled(self._assignment.pool)
        )
        about = {"for_credit": True, "release": self._assignment.release, "questions": forms}
        return _names(self.exercise, self.slots) | data | about

    @cached_property
    def _packed(self) -> tuple[str, str]:
        return pack(self.settings)


def practice_document(exercise: Exercise, book_url: str = "", checks: bool = True) -> str:
    """Only for an exercise that `has_r`. Without `checks` it holds no right answer."""
    slots = for_practice(lay_out(exercise, False, book_url, FOR_PRACTICE if checks else UNCHECKED), checks)
    with exercise.key.blamed():
        table = verdict_table(exercise.practice_questions) if checks else {}
    for row in (row for entry in table.values() for row in entry["rows"]):
        row["message"] = r_code.in_r_words(row["message"])
    pages = {part["lesson"] for entry in table.values() for part in (entry, *entry["rows"]) if part["lesson"]}
    lessons = {
        page: f"{lesson_title(page) or page} {lesson_url(book_url, page)}".strip() for page in sorted(pages)
    }
    about = {
        "for_credit": False,
        "questions": table,
        "lessons": lessons,
        "hints": hints_by_name(exercise, book_url),
    }
    return _document(
        exercise, slots, pack(_names(exercise, slots) | _practice_data(exercise) | about), r_code.blanked
    )


def _names(exercise: Exercise, slots: list[Slot]) -> dict[str, Any]:
    plots = [slot.id for slot in slots if slot.role == "plot"]
    return {
        "exercise": exercise.id,
        "order": [
            name for slot in slots for name in (slot.id, *slot.answers) if name in (*plots, *slot.answers)
        ],
        "plots": plots,
        "written": [slot.id for slot in slots if slot.role == "written"],
    }


def _practice_data(exercise: Exercise) -> dict[str, Any]:
    drawn = exercise.key.draw()
    return {
        "tables": {name: packed_table(drawn[name]) for name in exercise.key.source.tables},
        "given": {name: drawn[name] for name in exercise.key.given},
    }


def _pooled(pool: Pool) -> dict[str, Any]:
    tables = {}
    for name, stock in pool.stocks.items():
        rows = stock.rows.copy()
        rows.insert(0, ".draw", stock.draw)
        rows.insert(
            0, ".next", np.diff(stock.unit, prepend=0)
        )  # Steps of 0 and 1 take less room than numbers.
        tables[name] = packed_table(rows)
    about = {"start": pool.start, "units": pool.units, "draws": pool.draws, "sample": pool.sample}
    return {"tables": tables, "given": pool.given, "pool": about}


def _document(
    exercise: Exercise, slots: list[Slot], packed: tuple[str, str], view: Callable[[str], str]
) -> str:
    if not exercise.has_r:  # Its R blocks have no markers, so they would be handed out whole.
        raise ValueError(f"{exercise.id} has no R version")
    loader, lines = packed
    parts = [HEADER.format(title=json.dumps(exercise.title, ensure_ascii=False))]
    parts += [slots[0].source, f"```{{r setup, include=FALSE}}\n{loader}\n```"]
    for slot in slots[1:]:
        if slot.role == "text":
            parts.append(slot.source)
        elif slot.role == "written":
            parts.append(f"::: {{#{slot.id} .answer}}\n{slot.source}\n:::")
        else:
            parts.append(f"```{{r {slot.id}}}\n{view(slot.source)}\n```")
    parts.append(f"```{{css packed-style, echo=FALSE, purl=FALSE}}\n{STYLE}\n```")
    note = "# The checks and the data, packed. Do not change or delete these lines."
    parts.append(f"```{{r packed, eval=FALSE, include=FALSE, purl=FALSE}}\n{note}\n{lines}\n```")
    return "\n\n".join(parts) + "\n"

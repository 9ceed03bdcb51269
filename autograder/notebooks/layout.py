"""The cells of an exercise in order, before they are dressed as one kind of notebook."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from autograder.exercise.blocks import Code, DataSlot, Text, Written
from autograder.exercise.lessons import lesson_title, lesson_url
from autograder.exercise.loading import Exercise
from autograder.notebooks.data_code import data_code

FORMAT = 2
WRITTEN_STUB = "YOUR ANSWER HERE"
ID_CELL = '# Type your student id between the quotes. It decides which data you get.\nstudent_id = ""'
_PAGE_LINK = re.compile(r"\{doc\}`(?:([^`<]+?) *<)?\.\./([^`>]+)>?`")

Cell = dict[str, Any]
Notebook = dict[str, Any]  # Plain JSON, since importing nbformat takes a second.
Role = Literal["text", "hints", "setup", "id", "given", "task", "plot", "written", "check"]


@dataclass(frozen=True)
class Slot:
    """One cell. The source of a task or plot still has its solution, and `answers` names its questions."""

    id: str
    role: Role
    source: str
    points: float = 0
    rubric: str = ""
    answers: tuple[str, ...] = ()


def lay_out(exercise: Exercise, own: bool, book_url: str, introduction: str) -> list[Slot]:
    counts: Counter[str] = Counter()

    def numbered(role: Role, source: str, answers: tuple[str, ...] = ()) -> Slot:
        counts[role] += 1
        return Slot(f"{role}-{counts[role]}", role, source, answers=answers)

    slots = [numbered("text", f"# {exercise.title}\n\n{introduction}"), Slot("setup", "setup", "")]
    if own:
        slots.append(Slot("student-id", "id", ID_CELL))
    for block in exercise.blocks:
        match block:
            case Text(text) if text:
                slots.append(numbered("text", with_links(text, book_url)))
            case DataSlot():
                slots.append(Slot("data", "given", data_code(exercise, own)))
            case Code(role="given"):
                slots.append(numbered("given", block.source))
            case Code(role="answer"):
                names = tuple(exercise.answers_in(block))
                if block.plot:
                    slots.append(Slot(block.plot, "plot", block.source, block.points, block.marking, names))
                    slots.append(Slot(f"{block.plot}-check", "check", f'check("{block.plot}")'))
                else:
                    slots.append(numbered("task", block.source, names))
                for name in names:
                    points = exercise.practice_questions[name].points
                    slots.append(Slot(name, "check", f'check("{name}")', points))
            case Written():
                slots.append(Slot(block.name, "written", WRITTEN_STUB, block.points, block.marking))
        if isinstance(block, Code | Written) and block.hints:
            slots.append(
                numbered("hints", folded_hints([with_links(hint, book_url) for hint in block.hints]))
            )
    return slots


def for_practice(slots: list[Slot], checks: bool) -> list[Slot]:
    """With a count of the right answers at the end, or with no checks at all."""
    if not checks:
        return [slot for slot in slots if slot.role != "check"]
    ending = [
        Slot("progress-title", "text", "## How far have you got?"),
        Slot("progress", "check", "progress()"),
    ]
    return slots + ending


def check_settings(exercise: Exercise) -> dict[str, Any]:
    """What both kinds of check need to know: the answers in order, and what each plot should show."""
    cells = [block for block in exercise.blocks if isinstance(block, Code) and block.role == "answer"]
    return {
        "order": [name for cell in cells for name in (cell.plot, *exercise.answers_in(cell)) if name],
        "plots": exercise.plot_forms(),
        "written": sum(isinstance(block, Written) for block in exercise.blocks),
    }


def make_cell(slot: Slot, source: str, **metadata: Any) -> Cell:
    if slot.role == "setup":  # Folded away in JupyterLab and VS Code, and in Colab.
        metadata |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
    cell = {"id": slot.id, "metadata": metadata, "source": source}
    if slot.role in ("text", "hints", "written"):
        return {"cell_type": "markdown", **cell}
    return {"cell_type": "code", "execution_count": None, "outputs": [], **cell}


def make_notebook(cells: list[Cell], **about: Any) -> Notebook:
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
        "clinreg": {"format": FORMAT, **about},
    }
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def notebook_text(notebook: Notebook) -> str:
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def with_links(text: str, book_url: str) -> str:
    def link(role: re.Match[str]) -> str:
        title, address = role[1] or lesson_title(role[2]) or role[2], lesson_url(book_url, role[2])
        return f"[{title}]({address})" if address else f"*{title}*"

    return _PAGE_LINK.sub(link, text)


def folded_hints(hints: list[str]) -> str:
    return "\n\n".join(
        f"<details><summary>Hint {count} of {len(hints)}</summary>\n\n{hint}\n\n</details>"
        for count, hint in enumerate(hints, 1)
    )

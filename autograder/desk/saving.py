"""Stores a marker's changes, unless what they saw is no longer what is there."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from autograder.desk.classroom import Classroom, version_of
from autograder.desk.listing import basis_of
from autograder.errors import UserError
from autograder.gradebook.marksheet import HandMark, MarkSheet, Points
from autograder.gradebook.rubrics import RubricInUse, RubricItem

LONGEST_COMMENT = 10_000
Short = Annotated[str, Field(max_length=200)]


@dataclass(frozen=True)
class Change:
    """A mark, with what the marker saw: the answer's `version`, the rubric's `basis`, and the mark `before`."""

    code: Short
    question: Short
    version: Short
    basis: Short
    points: Annotated[Points, Field(gt=0)]
    before: HandMark
    after: HandMark
    at: Short = ""


@dataclass(frozen=True)
class EditedItem:
    """`id` is empty for a new item."""

    id: Short
    points: Points
    text: Annotated[str, Field(max_length=1000)]
    checks: tuple[Short, ...] = ()


def save_change(room: Classroom, sheet: MarkSheet, change: Change, marker: str, how: str) -> str:
    """Gives why the change was refused; "" if it is saved."""
    key, name = room.keys.get(change.code), change.question
    if key is None or name not in sheet.questions or not (current := sheet.marks(key)[key].get(name)):
        return "This question or this work is no longer part of the exercise."
    if refusal := _refusal(room, sheet, key, change, current):
        return refusal
    if current != change.after:  # It is equal when a change is sent again because its reply was lost.
        sheet.save(key, name, change.after, current, marker, how)
    return ""


def impossibility(sheet: MarkSheet, change: Change) -> str:
    if len(change.after.comment) > LONGEST_COMMENT and change.after.comment != change.before.comment:
        return f"A comment may have at most {LONGEST_COMMENT:,} characters."
    return sheet.impossibility(change.question, change.after, change.before)


def _refusal(room: Classroom, sheet: MarkSheet, key: str, change: Change, current: HandMark) -> str:
    name = change.question
    if room.seal(version_of(sheet.ledger.outcome(key), name)) != change.version:
        return "The student's answer, or the data it is marked on, changed after you opened it."
    if basis_of(sheet.questions[name], sheet.rubrics.get(name)) != change.basis:
        return "The rubric or the question's points changed after you opened it."
    if current not in (change.before, change.after):
        events = sheet.events(key, name, current)
        who = f" by {events[-1].marker}" if events and events[-1].marker else ""
        return f"This mark was changed{who} after you opened it."
    return impossibility(sheet, change)


def save_rubric(sheet: MarkSheet, name: str, basis: str, edited: list[EditedItem], marker: str) -> int:
    """Gives the number of scores that changed."""
    if name not in sheet.rubrics or basis_of(sheet.questions[name], sheet.rubrics[name]) != basis:
        raise UserError(
            "The rubric or the question's points changed after you opened it.", "Reload the page."
        )
    question, old = sheet.questions[name], {item.id: item for item in sheet.rubrics[name].items}
    items = []
    for item in edited:
        if not item.text.strip() or abs(item.points) > question.points:
            raise UserError(
                f"Each item needs some words, and from −{question.points:g} to {question.points:g} points."
            )
        share = item.points / question.points
        if item.id in old and abs(share - old[item.id].share) < 1e-8:
            share = old[item.id].share
        items.append(RubricItem(item.id or secrets.token_hex(4), share, item.text.strip(), item.checks))
    if not items or len({item.id for item in items}) < len(items):
        raise UserError("A rubric needs at least one item, and no item twice.")
    return sheet.change_rubric(name, RubricInUse(question.rubric, tuple(items)), marker)

"""Takes in the files that markers send back. Where marks conflict, neither counts until a person decides."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from autograder.desk.agreement import Agreement, agreement
from autograder.desk.classroom import Classroom, open_sheet
from autograder.desk.listing import basis_of
from autograder.desk.saving import Change, Short, impossibility
from autograder.errors import UserError
from autograder.gradebook.marksheet import HandMark, MarkSheet
from autograder.gradebook.returns import Returned, returned_marks, store_returned

FORMAT = 1
LARGEST_FILE = 50_000_000
_WHICH_FILE = 'Ask the marker for the .json file that "Save my marks" gives. Nothing was merged.'


@dataclass(frozen=True)
class MarksFile:
    format: int
    desk: Short
    exercise: Short
    marker: Annotated[str, Field(min_length=1, max_length=200)]
    changes: list[Change]


@dataclass
class Merged:
    """`counts` is by marker, then by what became of their marks. `problems` each need a person.

    `waiting` counts the answers that have no settled mark afterwards.
    """

    counts: dict[str, Counter[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    agreement: list[Agreement] = field(default_factory=list)
    waiting: int = 0


def merge(room: Classroom, paths: Sequence[Path]) -> Merged:
    """All the files are taken in, or none. Merging a file again changes nothing."""
    files, merged = [_read(room, path) for path in paths], Merged()
    with open_sheet(room.course, room.exercise_id, room.handout) as sheet:
        merger = _Merger(room, sheet, merged)
        for file in files:
            counts = merged.counts.setdefault(file.marker, Counter())
            counts.update([merger.take(file.marker, change) for change in file.changes])
        merged.agreement = agreement(sheet)
        marks = sheet.marks()
    merged.waiting = sum(
        not marks[w.work_key][name].is_settled for w in room.works.values() for name in room.rubrics
    )
    merged.notes = list(dict.fromkeys(merged.notes))
    return merged


def _read(room: Classroom, path: Path) -> MarksFile:
    if path.stat().st_size > LARGEST_FILE:
        raise UserError(f"{path} is too large to be a file of marks.", _WHICH_FILE)
    content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    try:
        file = TypeAdapter(MarksFile).validate_json(content)
    except ValidationError:
        what = "is the pack itself, which holds no marks" if content[:1] == b"<" else "is not a file of marks"
        raise UserError(f"{path} {what}.", _WHICH_FILE) from None
    if file.format > FORMAT:
        raise UserError(f"{path} comes from a newer version of clinreg.", "Upgrade it. Nothing was merged.")
    if file.desk != room.id:
        whose = "another course" if file.exercise == room.exercise_id else f"the exercise {file.exercise!r}"
        raise UserError(f"{path} holds marks for {whose}.", "Merge it there. Nothing was merged.")
    return file


class _Merger:
    def __init__(self, room: Classroom, sheet: MarkSheet, merged: Merged) -> None:
        self.room, self.sheet, self.merged = room, sheet, merged
        self.returned = returned_marks(sheet.ledger)
        self._at_first = sheet.marks()
        self._bases = {name: basis_of(it, sheet.rubrics.get(name)) for name, it in sheet.questions.items()}
        self._saved: set[tuple[str, str]] = set()

    def take(self, marker: str, change: Change) -> str:
        """Says what became of the change."""
        room, sheet, name = self.room, self.sheet, change.question
        key = room.keys.get(change.code, "")
        place = f"{name}, answer {change.code[:6]}"
        if name not in self._at_first[key]:
            return self._problem(f"{place}: {marker} marked what is no longer part of the exercise.")
        earlier = self.returned[key, name].get(marker)
        if earlier and earlier.at >= change.at:
            return "merged before" if earlier.at == change.at else "older than what was merged before"
        change = self._on_this_scale(marker, change)
        if impossible := impossibility(sheet, change):
            return self._problem(f"{place}: {marker}'s mark is impossible. {impossible}")
        sent = Returned(marker, change.at, change.version, change.points, change.after)
        self.returned[key, name][marker] = sent
        store_returned(sheet.ledger, key, name, sent)
        if change.version != room.version(key, name):
            return self._problem(f"{place}: the answer has changed since {marker} marked it.")
        return self._combine(key, change, marker, earlier.mark if earlier else None, place)

    def _combine(self, key: str, change: Change, marker: str, earlier: HandMark | None, place: str) -> str:
        sheet, name, theirs = self.sheet, change.question, change.after
        current = (sheet.marks(key) if (key, name) in self._saved else self._at_first)[key][name]
        seen = [mark for mark in (change.before, earlier) if mark]
        rivals = [
            sent
            for sent in self.returned[key, name].values()
            if sent.version == change.version
            and sent.mark.is_settled
            and not self._same(name, sent.mark, theirs)
        ]
        is_free = not current.is_given or any(self._same(name, current, mark) for mark in seen)
        withdraws = not theirs.is_settled and earlier and earlier.is_settled and is_free and not rivals
        new = replace(
            current,
            comment=_comment(current.comment, theirs.comment, [mark.comment for mark in seen]),
            extra=current.extra if theirs.extra == change.before.extra else theirs.extra,
            flagged=theirs.flagged or (current.flagged and not any(mark.flagged for mark in seen)),
        )
        outcome, against = "taken", ""
        if withdraws:
            new = replace(new, ticks=theirs.ticks, typed=theirs.typed, outdated=theirs.outdated)
        elif not theirs.is_settled:
            outcome = "without a mark"
        elif current.is_settled and self._same(name, current, theirs):
            outcome = "agreed"
        elif rivals:
            against = ", ".join(f"{sent.marker} gave {self._shown(name, sent.mark)}" for sent in rivals)
        elif is_free or self._same(name, current, theirs):
            new = replace(new, ticks=theirs.ticks, typed=theirs.typed, outdated=False)
        else:
            against = f"the gradebook has {self._shown(name, current)}"
        if against:
            new, outcome = replace(new, outdated=current.is_given), "in conflict"
            self.merged.problems.append(f"{place}: {marker} gave {self._shown(name, theirs)}, but {against}.")
        if new.comment not in (current.comment, theirs.comment):
            self.merged.notes.append(f"{place}: there were two comments, and both are kept.")
        if new != current:
            # In a conflict the mark on record stays, and it is not this marker's.
            who, how = (
                ("", f"in conflict: {marker} gave {self._shown(name, theirs)}")
                if against
                else (marker, "merged")
            )
            sheet.save(key, name, new, current, who, how, change.at)
            self._saved.add((key, name))
        return outcome

    def _on_this_scale(self, marker: str, change: Change) -> Change:
        """As for marks given at the desk, ticks follow the rubric and a typed mark keeps its share."""
        question = self.sheet.questions[change.question]
        if change.basis != self._bases[question.name]:
            self.merged.notes.append(
                f"The rubric or the points of {question.name} have changed since {marker}'s pack was made. "
                "Their marks follow the present ones."
            )
        if change.points == question.points:
            return change

        def rescaled(mark: HandMark) -> HandMark:
            return replace(mark, typed=mark.typed and round(mark.typed * question.points / change.points, 9))

        return replace(
            change, points=question.points, before=rescaled(change.before), after=rescaled(change.after)
        )

    def _same(self, name: str, one: HandMark, other: HandMark) -> bool:
        """Two markers who give one point for different items do not agree."""
        if one.ticks is not None and other.ticks is not None:
            return set(one.ticks) == set(other.ticks)
        scores = self.sheet.score(name, one), self.sheet.score(name, other)
        return scores[0] is scores[1] if None in scores else math.isclose(scores[0] or 0, scores[1] or 0)

    def _shown(self, name: str, mark: HandMark) -> str:
        items = self.sheet.rubrics[name].items if mark.ticks else ()
        ticked = [str(number) for number, item in enumerate(items, 1) if item.id in (mark.ticks or ())]
        which = f" (item{'s' if ticked[1:] else ''} {', '.join(ticked)})" if ticked else ""
        return f"{self.sheet.score(name, mark):g}{which}"

    def _problem(self, text: str) -> str:
        self.merged.problems.append(text)
        return "not taken"


def _comment(current: str, theirs: str, seen: Sequence[str]) -> str:
    if current in ("", *seen):
        return theirs
    return "\n\n".join(dict.fromkeys(filter(None, [*current.split("\n\n"), *theirs.split("\n\n")])))

"""Marks given by hand. The score and the comment are in nbgrader's tables; ticks and flags are beside them."""

import json
import math
import secrets
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from autograder.gradebook.history import Event, History, now
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.nbgrader_rows import Marking
from autograder.gradebook.rubrics import RubricInUse, authored_rubric, store_rubric, stored_rubrics

Points = Annotated[float, Field(allow_inf_nan=False, strict=True)]


@dataclass(frozen=True)
class HandMark:
    """What a person gave for one answer: `ticks` on the rubric, or a `typed` score, or neither yet.

    While it is `outdated` the student has no total: the answer has changed, or markers disagree.
    """

    ticks: tuple[str, ...] | None = None
    typed: Points | None = None
    extra: Points | None = None
    comment: str = ""
    flagged: bool = False
    outdated: bool = False

    @property
    def is_given(self) -> bool:
        return self.ticks is not None or self.typed is not None

    @property
    def is_settled(self) -> bool:
        return self.is_given and not self.outdated


_NO_MARK = HandMark()


class MarkSheet:
    """One exercise's marks by hand. Call the writers inside `transaction`."""

    def __init__(self, ledger: Ledger, authored_points: Mapping[str, float] | None = None) -> None:
        self.ledger = ledger
        self.history = History(ledger)
        self.questions = {question.name: question for question in ledger.questions() if question.points}
        self._run = ledger.connection.execute
        self._stored = stored_rubrics(ledger)
        self.rubrics = {
            name: self._stored.get(name) or authored_rubric(question, (authored_points or {}).get(name, 0))
            for name, question in self.questions.items()
            if not question.automatic
        }

    def secret(self) -> str:
        """Makes the codes that stand for students, the same at every sitting."""
        exercise, new = self.ledger.exercise_id, secrets.token_hex(16)
        self._run("INSERT OR IGNORE INTO clinreg_secret VALUES (?, ?)", [exercise, new])
        return self._run("SELECT secret FROM clinreg_secret WHERE exercise = ?", [exercise]).fetchone()[0]

    def marks(self, key: str | None = None) -> dict[str, dict[str, HandMark]]:
        """By work, then by question."""
        rows = self._run(
            "SELECT work, question, ticks, share, flagged FROM clinreg_hand_mark"
            f" WHERE exercise = ? AND work {'=' if key else 'IS NOT'} ?",
            [self.ledger.exercise_id, key],
        )
        beside: dict[str, dict[str, list[Any]]] = defaultdict(dict)
        for work, name, *rest in rows:
            beside[work][name] = rest
        marks: dict[str, dict[str, HandMark]] = defaultdict(dict)
        for work, markings in self.ledger.markings(key).items():
            marks[work] = dict.fromkeys(self.questions, _NO_MARK)
            for name in self.questions.keys() & (markings.keys() | beside[work].keys()):
                ticks, share, flagged = beside[work].get(name, (None, None, False))
                marks[work][name] = self._joined(
                    name, markings.get(name, Marking()), ticks, share, bool(flagged)
                )
        return marks

    def score(self, name: str, mark: HandMark) -> float | None:
        if mark.ticks is None:
            return mark.typed
        return round(self.rubrics[name].share(mark.ticks) * self.questions[name].points, 9)

    def impossibility(self, name: str, mark: HandMark, before: HandMark) -> str:
        """Why the mark cannot be given. What Formgrader let in may stay while something else is changed."""
        points = self.questions[name].points
        if mark.ticks is not None and (mark.typed is not None or name not in self.rubrics):
            return "A mark comes either from a rubric or from a typed number."
        changed = [new for new, old in ((mark.typed, before.typed), (mark.extra, before.extra)) if new != old]
        if any(value is not None and not 0 <= value <= points for value in changed):
            return f"A mark for this question, or extra credit, must be from 0 to {points:g}."
        return ""

    def save(
        self, key: str, name: str, mark: HandMark, before: HandMark, marker: str, how: str, at: str = ""
    ) -> None:
        """`at` is when the mark was given, if that was not just now."""
        self._note_outside_change(key, name, before)
        if mark.ticks is not None:
            self.keep_rubric(name)
        question, score = self.questions[name], self.score(name, mark)
        self.ledger.save_marking(key, name, Marking(score, mark.extra, mark.outdated, mark.comment))
        ticks = None if mark.ticks is None else json.dumps(mark.ticks)
        share = None if score is None else score / question.points
        comment = mark.comment if question.automatic else None
        self._run(
            "INSERT OR REPLACE INTO clinreg_hand_mark VALUES (?, ?, ?, ?, ?, ?, ?)",
            [self.ledger.exercise_id, key, name, ticks, share, mark.flagged, comment],
        )
        self.history.add(key, name, self._event(name, mark, marker, how, at or now()))

    def keep_rubric(self, name: str) -> None:
        """From now on, an edit to the exercise does not change what a tick means."""
        if name not in self._stored:
            self._stored[name] = self.rubrics[name]
            store_rubric(self.ledger, name, self.rubrics[name])

    def change_rubric(self, name: str, rubric: RubricInUse, marker: str) -> int:
        """Every mark that was given by ticks follows. Gives the number of scores that changed."""
        ticked = {key: marks[name] for key, marks in self.marks().items() if marks[name].ticks is not None}
        before = {key: self.score(name, mark) for key, mark in ticked.items()}
        self.rubrics[name] = self._stored[name] = rubric
        store_rubric(self.ledger, name, rubric)
        changed = [key for key, mark in ticked.items() if self.score(name, mark) != before[key]]
        for key in changed:
            self.save(key, name, ticked[key], ticked[key], marker, "rubric changed")
        return len(changed)

    def events(self, key: str, name: str, mark: HandMark) -> list[Event]:
        """The history of a mark, up to what it is now."""
        events = self.history.of(key, name)
        return events + self._unrecorded(name, mark, events)

    def _note_outside_change(self, key: str, name: str, mark: HandMark) -> None:
        """Formgrader keeps no history, so its mark is recorded just before it is replaced."""
        for event in self._unrecorded(name, mark, self.history.of(key, name)):
            self.history.add(key, name, event)

    def _unrecorded(self, name: str, mark: HandMark, events: list[Event]) -> list[Event]:
        now_is = self._event(name, mark, "", "given outside the desk", "")
        is_recorded = mark.ticks is not None or now_is.same_mark(events[-1] if events else None)
        return [] if is_recorded else [now_is]

    def _event(self, name: str, mark: HandMark, marker: str, how: str, at: str) -> Event:
        points = self.questions[name].points
        return Event(marker, at, how, self.score(name, mark), points, mark.extra, mark.comment)

    def _joined(
        self, name: str, marking: Marking, ticks: str | None, share: float | None, flagged: bool
    ) -> HandMark:
        """Ticks stand only while they explain the score, which Formgrader may have changed since."""
        question, score = self.questions[name], marking.score
        is_given = score is not None or (question.automatic and bool(marking.extra_credit))
        rest = marking.extra_credit, marking.comment, flagged, is_given and marking.needs_review
        if ticks and score is not None:
            ticked = tuple(json.loads(ticks))
            shares = share or 0, self.rubrics[name].share(ticked)
            if all(math.isclose(score, each * question.points, abs_tol=1e-6) for each in shares):
                return HandMark(ticked, None, *rest)
        return HandMark(None, score, *rest)

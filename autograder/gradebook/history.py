"""Who gave which mark, and when. Nothing is ever taken out of it."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime

from autograder.gradebook.database import from_text, to_text
from autograder.gradebook.ledger import Ledger


@dataclass(frozen=True)
class Event:
    """A mark as someone left it. `marker` and `at` are empty for one given in Formgrader."""

    marker: str
    at: str
    how: str
    score: float | None
    points: float
    extra: float | None = None
    comment: str = ""

    def same_mark(self, other: "Event | None") -> bool:
        """A reweighting is no change."""
        other = other or Event("", "", "", None, 1)
        if (self.extra or 0, self.comment) != (other.extra or 0, other.comment):
            return False
        if self.score is None or other.score is None:
            return self.score is other.score
        return math.isclose(self.score / self.points, other.score / other.points, abs_tol=1e-6)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class History:
    def __init__(self, ledger: Ledger) -> None:
        self._run, self._exercise = ledger.connection.execute, ledger.exercise_id

    def add(self, key: str, name: str, event: Event) -> None:
        row = [self._exercise, key, name, to_text(event)]
        self._run("INSERT INTO clinreg_history VALUES (?, ?, ?, ?)", row)

    def of(self, key: str, name: str) -> list[Event]:
        """One answer's events, the oldest first."""
        rows = self._run(
            "SELECT entry FROM clinreg_history WHERE exercise = ? AND work = ? AND question = ? ORDER BY rowid",
            [self._exercise, key, name],
        )
        return [from_text(entry, Event, "records of marking") for (entry,) in rows]

    def latest(self, count: int, skip: int = 0) -> list[tuple[str, str, Event]]:
        """The work, the question and the event, the newest first."""
        rows = self._run(
            "SELECT work, question, entry FROM clinreg_history WHERE exercise = ?"
            " ORDER BY rowid DESC LIMIT ? OFFSET ?",
            [self._exercise, count, skip],
        )
        return [(key, name, from_text(entry, Event, "records of marking")) for key, name, entry in rows]

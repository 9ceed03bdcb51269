"""The rubrics in use. Each starts as the exercise's own, and is stored when the first mark relies on it."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.exercise.rubric import read_rubric
from autograder.gradebook.database import from_text, to_text
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.records import Question


@dataclass(frozen=True)
class RubricItem:
    """`share` is of the question's points, so that it holds through a reweighting."""

    id: str
    share: float
    text: str
    checks: tuple[str, ...] = ()


@dataclass(frozen=True)
class RubricInUse:
    """`source` is the `{marking}` block that it started from."""

    source: str
    items: tuple[RubricItem, ...]

    def share(self, ticks: Iterable[str]) -> float:
        """The tick of a removed item counts for nothing, and counts again if the removal is undone."""
        ticked = set(ticks)
        return min(1.0, max(0.0, sum(item.share for item in self.items if item.id in ticked)))


def authored_rubric(question: Question, authored_points: float) -> RubricInUse:
    """`authored_points` is what the question was worth before any reweighting."""
    items = [
        RubricItem(str(number), item.points / (authored_points or question.points), item.text, item.checks)
        for number, item in enumerate(read_rubric(question.rubric).items, 1)
    ]
    return RubricInUse(question.rubric, tuple(items) or (RubricItem("1", 1.0, "earns full marks."),))


def stored_rubrics(ledger: Ledger) -> dict[str, RubricInUse]:
    query = "SELECT question, source, items FROM clinreg_rubric WHERE exercise = ?"
    rows = ledger.connection.execute(query, [ledger.exercise_id])
    return {
        name: RubricInUse(source, from_text(items, tuple[RubricItem, ...], "rubrics"))
        for name, source, items in rows
    }


def store_rubric(ledger: Ledger, name: str, rubric: RubricInUse) -> None:
    ledger.connection.execute(
        "INSERT OR REPLACE INTO clinreg_rubric VALUES (?, ?, ?, ?)",
        [ledger.exercise_id, name, rubric.source, to_text(rubric.items)],
    )

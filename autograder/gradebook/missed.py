"""Which rubric items each piece of work earned and missed, for feedback and the class report."""

from dataclasses import dataclass

from autograder.course.folder import Course
from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.marksheet import MarkSheet


@dataclass(frozen=True)
class ItemResult:
    """An item that takes points away is `missed` when it was ticked."""

    text: str
    points: float
    missed: bool


ItemResults = dict[str, dict[str, tuple[ItemResult, ...]]]


def item_results(course: Course, exercise_id: str) -> ItemResults:
    """By work, then by question. A mark that was typed says nothing of the items, and is left out."""
    with connect(course) as connection:
        sheet = MarkSheet(Ledger(connection, exercise_id))
        marks = sheet.marks()
    return {
        key: {
            name: tuple(
                ItemResult(
                    item.text,
                    item.share * sheet.questions[name].points,
                    (item.id in mark.ticks) == (item.share < 0),
                )
                for item in sheet.rubrics[name].items
            )
            for name, mark in by_question.items()
            if mark.ticks is not None and not mark.outdated
        }
        for key, by_question in marks.items()
    }

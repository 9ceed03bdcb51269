"""The rubric items that the class missed."""

from collections import defaultdict
from dataclasses import dataclass

from autograder.gradebook.missed import ItemResults
from autograder.gradebook.records import Question
from autograder.gradebook.results import Results


@dataclass(frozen=True)
class MissedItem:
    """`marked` is the number of students whose answer was marked by the rubric."""

    question: Question
    text: str
    takes_away: bool
    students: tuple[str, ...]
    marked: int


def missed_items(results: Results, items: ItemResults) -> list[MissedItem]:
    """The most often missed first."""
    marked = defaultdict(list)
    for student in results.students:
        for question in results.questions if student.marks else ():
            for at, item in enumerate(items.get(student.work_key, {}).get(question.name, ())):
                marked[question, at, item.text, item.points < 0].append((student.student_id, item.missed))
    found = [
        MissedItem(question, text, takes_away, tuple(name for name, missed in each if missed), len(each))
        for (question, _, text, takes_away), each in marked.items()
    ]
    return sorted(
        (item for item in found if item.students), key=lambda item: -len(item.students) / item.marked
    )

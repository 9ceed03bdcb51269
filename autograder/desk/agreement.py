"""How closely two markers agreed on the answers that both were given."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from autograder.gradebook.marksheet import MarkSheet
from autograder.gradebook.returns import Returned, returned_marks


@dataclass(frozen=True)
class Agreement:
    """`lean` is the first marker's mean mark minus the second's, and `gap` their mean distance, in points."""

    label: str
    first: str
    second: str
    answers: int
    same: int
    lean: float
    gap: float


def agreement(sheet: MarkSheet) -> list[Agreement]:
    """For each question and each pair of markers, from the marks as they were sent back."""
    differences = defaultdict(list)
    for (_, name), by_marker in returned_marks(sheet.ledger).items():
        given = [sent for sent in by_marker.values() if sent.mark.is_given and name in sheet.questions]
        for first, second in combinations(given, 2):
            if first.version == second.version:
                difference = _score(sheet, name, first) - _score(sheet, name, second)
                differences[name, first.marker, second.marker].append(round(difference, 6))
    return [
        Agreement(
            sheet.questions[name].label,
            first,
            second,
            len(each),
            each.count(0),
            fmean(each),
            fmean(map(abs, each)),
        )
        for (name, first, second), each in sorted(differences.items())
    ]


def _score(sheet: MarkSheet, name: str, sent: Returned) -> float:
    rescaled = 1 if sent.mark.typed is None else sheet.questions[name].points / sent.points
    return (sheet.score(name, sent.mark) or 0) * rescaled

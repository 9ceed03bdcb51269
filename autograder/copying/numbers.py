"""Wrong answers that are right for a classmate's data."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping

from autograder.gradebook.results import StudentResult
from autograder.judge.shown import numbers_shown

FEWEST_FIGURES, MOST_FIGURES = 3, 6


def borrowed_numbers(works: Mapping[str, StudentResult]) -> Iterator[tuple[str, str, list[str]]]:
    """Whose answers, whose data they fit, and the questions. Enough digits must agree to rule out chance."""
    rights: dict[str, list[tuple[tuple[float, ...], str]]] = defaultdict(list)
    for key, work in works.items():
        for name, mark in work.marks.items():
            if mark.verdict and (right := numbers_shown(mark.verdict.expected)):
                rights[name].append((right, key))
    for values in rights.values():
        values.sort()
    # The first digit is much the same for everyone, and an interval's second end adds little to its first.
    enough = 2 + 2 * math.log10(max(len(works), 10))
    for key, work in works.items():
        agreeing: dict[str, dict[str, int]] = defaultdict(dict)
        for name, mark in work.marks.items():
            if (
                mark.verdict
                and mark.verdict.status == "wrong"
                and (given := numbers_shown(mark.verdict.given))
            ):
                figures = next(
                    (n for n in range(FEWEST_FIGURES, MOST_FIGURES) if _rounded(given, n) == given),
                    MOST_FIGURES,
                )
                for owner in _owners(rights[name], _rounded(given, figures), figures):
                    agreeing[owner][name] = figures - 2 + len(given)
        for owner, digits in agreeing.items():
            if works[owner].typed_id != work.typed_id and sum(digits.values()) >= enough:
                yield key, owner, list(digits)


def _owners(rights: list[tuple[tuple[float, ...], str]], given: tuple[float, ...], figures: int) -> list[str]:
    """Whose right values round to these. `rights` are in order."""
    near = abs(given[0]) * 10.0 ** (1 - figures)
    start = bisect_left(rights, given[0] - near, key=lambda right: right[0][0])
    stop = bisect_right(rights, given[0] + near, key=lambda right: right[0][0])
    return sorted(key for right, key in rights[start:stop] if _rounded(right, figures) == given)


def _rounded(numbers: tuple[float, ...], figures: int) -> tuple[float, ...]:
    return tuple([float(f"{number:.{figures}g}") for number in numbers])

"""Whether an answer is a known value, allowing for the ways in which people round."""

import math

import numpy as np

from autograder.exercise.question import Known, Question, Value

Range = tuple[float, float]

SIGNIFICANT_FIGURES = 3
PRECISE_FIGURES = 5
SAME = 1e-6  # Two programs that work out the same number agree this closely.
# Rounding on the way is bounded only while the bounds are this narrow, as a share of the value or of an
# interval's width. Where rounding matters more, as in a small difference, only its exact results pass.
WIDEST_BOUNDS = 0.03


def is_exactly(value: Value, known: Known, question: Question, fewest: int = SIGNIFICANT_FIGURES) -> bool:
    """The value itself, or correctly rounded to `fewest` or more significant figures, or as it is printed."""
    target = known.value
    if isinstance(value, str) or isinstance(target, str) or question.kind == "row":
        return value == target
    printed = _printed(known, question)
    return len(value) == len(target) and all(
        _is_rounded(given, true, printed, fewest) for given, true in zip(value, target, strict=True)
    )


def is_precisely(value: Value, known: Known, question: Question) -> bool:
    """With so many figures that it cannot be chance."""
    return has_many_figures(value) and is_exactly(value, known, question, PRECISE_FIGURES)


def is_rounding_of(value: Value, true: float) -> bool:
    return (
        not isinstance(value, str)
        and len(value) == 1
        and _is_rounded(value[0], true, None, SIGNIFICANT_FIGURES)
    )


def has_many_figures(value: Value) -> bool:
    return not isinstance(value, str) and max(map(figures_of, value)) >= PRECISE_FIGURES


def are_the_same(one: Value, other: Value) -> bool:
    if isinstance(one, str) or isinstance(other, str) or len(one) != len(other):
        return one == other
    return all(math.isclose(a, b, rel_tol=SAME / 100) for a, b in zip(one, other, strict=True))


def is_placeholder(value: Value) -> bool:
    """A number that people type when they have none, and that many things round to."""
    return not isinstance(value, str) and all(end in (-1, 0, 0.5, 1) for end in value)


def ends_within(value: Value, known: Known, question: Question) -> list[bool]:
    """For each number in the answer, whether it is near enough to the known one."""
    if isinstance(value, str) or isinstance(known.value, str) or question.kind == "row":
        return [value == known.value]
    return [
        any(low <= given <= high for low, high in allowed)
        for given, allowed in zip(value, ranges(known, question), strict=False)
    ] or [False]


def is_near(value: Value, known: Known, question: Question, reach: float = math.inf) -> bool:
    """`reach` saves working out the bounds of a value that is further away than this share of its size."""
    target = known.value
    if not isinstance(value, str) and not isinstance(target, str):
        size = max(map(abs, target))
        if (
            len(value) != len(target)
            or not math.dist(value, target) <= reach * (size + 1e-300) + question.margin
        ):
            return False
    return all(ends_within(value, known, question))


def ranges(known: Known, question: Question) -> list[list[Range]]:
    """For each end, all that passes: the tolerance, the bounds of rounding on the way, and roundings at the end."""
    target = known.value
    if isinstance(target, str) or not all(map(math.isfinite, target)):
        return []
    if question.kind == "row":
        return [[(true, true)] for true in target]
    step, printed = known.step, _printed(known, question)
    order = np.argsort(np.ravel(step.value))
    lows, highs = (np.ravel(bound)[order].tolist() for bound in step.bounds)
    widest = WIDEST_BOUNDS * (target[-1] - target[0] or abs(target[0]))
    tolerance = known.tolerance or question.tolerance
    allowed = []
    for at, true in enumerate(target):
        spans = [(lows[at], highs[at])]
        if not highs[at] - lows[at] <= widest:
            results = (float(np.ravel(result)[order[at]]) for result in step.results)
            spans = [(result, result) for result in results if math.isfinite(result)]
        slack = max(tolerance * abs(true), question.margin, 1e-12 * (true == 0))
        spans.append((true, true))
        typed = {form for span in spans for end in span for form in roundings(end, printed)}
        allowed.append([(low - slack, high + slack) for low, high in spans] + list(map(point, typed)))
    return allowed


def point(value: float) -> Range:
    """float32 carries seven figures."""
    return value - abs(value) * 1e-7, value + abs(value) * 1e-7


def roundings(true: float, printed: int | None, fewest: int = SIGNIFICANT_FIGURES) -> set[float]:
    """To `fewest` up to four figures, and to the printed decimals or more. Halfway may go either way."""
    if not math.isfinite(true):
        return set()
    finest = decimals_for(true, PRECISE_FIGURES - 1)
    places = set(range(decimals_for(true, fewest), finest + 1))
    if printed is not None and fewest < PRECISE_FIGURES:
        places |= {printed, *range(printed, min(finest, 15))}
    return {round(true + side * 1e-4 * 10.0**-place, place) for place in places for side in (-1, 1)}


def decimals_for(value: float, figures: int) -> int:
    """The decimal places that show `value` to so many significant figures."""
    return min(figures - 1 - math.floor(math.log10(abs(value))), 300) if value else figures


def figures_of(value: float) -> int:
    """How many significant figures were given, up to seven."""
    return len(f"{abs(value):.6e}".split("e")[0].replace(".", "").rstrip("0")) or 1


def half_unit(value: float, fewest: int = 1) -> float:
    """How far `value` may be from the number that it is a rounding of."""
    return 0.5 * 10.0 ** -decimals_for(value, max(figures_of(value), fewest))


def evidence(value: Value, target: Value, right: Value) -> float:
    """In digits, how unlikely it is that an answer as far from `right` lands this near to `target` by chance."""
    if isinstance(value, str) or isinstance(target, str) or isinstance(right, str):
        return 0
    digits = 0.0
    for given, wrong, true in zip(value, target, right, strict=False):
        gap = abs(given - wrong)
        closeness = max(gap, half_unit(given, SIGNIFICANT_FIGURES if gap < 1e-9 else 2))
        if figures_of(given) > PRECISE_FIGURES and gap > 10 * SAME * abs(wrong):
            closeness *= 10  # The same calculation would have agreed in every figure.
        digits += math.log10(max(abs(wrong - true) / closeness, 1))
    return digits


def _printed(known: Known, question: Question) -> int | None:
    return question.printed if known.printed is None else known.printed


def _is_rounded(given: float, true: float, printed: int | None, fewest: int) -> bool:
    gap = abs(given - true)
    if gap <= SAME * abs(true) < math.inf:
        return True
    if not gap <= max(abs(true), 1e-12):
        return False
    if figures_of(given) >= PRECISE_FIGURES and gap <= half_unit(given) * 1.001:
        return True
    return any(math.isclose(given, form, rel_tol=1e-7) for form in roundings(true, printed, fewest))

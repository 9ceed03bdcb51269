"""Whether an answer is worked out rightly from the student's own earlier answers."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercise.paper import Paper
from autograder.exercise.question import Question, Value, options_of
from autograder.exercise.steps import Step
from autograder.judge.matching import SIGNIFICANT_FIGURES, half_unit, is_exactly, is_near, is_precisely

LIKELY_WIDTHS = (
    0.7,
    2.5,
)  # Of an interval from another model or fewer rows, as a multiple of the right one's.


def carried_from(
    paper: Paper, name: str, values: Mapping[str, Value], sources: Mapping[str, str]
) -> str | None:
    """`sources` maps the earlier numbers to the answer that was charged for each, or "" for one that is right.

    The result is likewise the answer charged, "" if only right numbers were used, and None if nothing fits.
    """
    question = paper[name]
    used = [source for source in sources if uses(question, paper[source])]
    wrong = [source for source in used if sources[source]]
    groups = [
        tuple(source for source in used if source not in wrong),
        tuple(used),
        *((source,) for source in wrong),
    ]
    for group in filter(None, dict.fromkeys(groups)):
        own = [(paper[source].right[0].value, _as_used(values[source], source in wrong)) for source in group]
        with suppress(ArithmeticError, ValueError):
            if _follows(question, values[name], own):
                return next((sources[source] for source in group if source in wrong), "")
    return None


def centred_on(
    paper: Paper, name: str, values: Mapping[str, Value], sources: Mapping[str, str]
) -> str | None:
    """The answer charged for an unexplained estimate, if this is an interval of a likely width around it."""
    if paper[name].kind != "interval":
        return None
    for source, cause in sources.items():
        for scale in (np.asarray, np.log):
            right, theirs = (scale(paper[one].right[0].value) for one in (name, source))
            if not np.isclose(right.mean(), theirs.mean(), rtol=1e-9, atol=0):
                continue
            ends, estimate = (np.array(values[one]) for one in (name, source))
            slack = sum(_rounding(numbers, scale) for numbers in (ends, estimate))
            centre, width = scale(ends).mean(), np.ptp(scale(ends)) / np.ptp(right)
            is_theirs = abs(centre - scale(estimate).mean()) <= slack < abs(centre - right.mean())
            if is_theirs and LIKELY_WIDTHS[0] < width < LIKELY_WIDTHS[1]:
                return cause
    return None


def _rounding(numbers: Any, scale: Any) -> float:
    """How far rounding these numbers may have moved their mean, on this scale."""
    units = np.array([half_unit(number, 2) for number in numbers])
    return float(np.mean(scale(numbers + units) - scale(numbers))) * 1.01


def uses(question: Question, earlier: Question) -> bool:
    """Whether a formula of this question has the earlier one's value among its inputs."""
    own = [(earlier.right[0].value, Step(0))]
    steps = [question.rule] if question.rule else [known.step for known in question.right]
    return earlier.kind != "choice" and any(step.given(own) is not step for step in steps)


def _as_used(value: Value, wrong: bool) -> Step:
    """A wrong answer that was given rounded may have been carried on unrounded."""
    ends = np.array(value)
    slack = np.array([half_unit(end, SIGNIFICANT_FIGURES) * wrong for end in ends])
    return Step(ends.squeeze(), slack=slack.squeeze()[()])


def _follows(question: Question, value: Value, own: list[tuple[Any, Step]]) -> bool:
    if question.rule:
        return value in options_of(question.rule.given(own))
    mistaken = any(is_precisely(value, known, question) for known in question.mistakes)
    for known in question.right:
        theirs = known.step.given(own)
        method = replace(known, source=theirs.source, inputs=theirs.inputs)
        if theirs is not known.step and (is_exactly if mistaken else is_near)(value, method, question):
            return True
    return False

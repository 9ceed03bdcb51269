"""The rule for one answer by itself; `work.py` adds what the other answers show. docs/judging.md explains both."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.exercise.mistakes import slip_of
from autograder.exercise.models.change import Change
from autograder.exercise.question import Known, Question, Value
from autograder.judge.forms import Malformed, read_answer, show
from autograder.judge.matching import (
    ends_within,
    evidence,
    has_many_figures,
    is_exactly,
    is_near,
    is_placeholder,
    is_precisely,
)
from autograder.judge.verdict import Status, Verdict

TOO_FEW_DIGITS, ONE_END_WRONG = "too few digits", "one end wrong"
ROUNDED_TOO_FAR = "This is rounded too far to be told from a wrong answer. Keep three significant figures."
ONE_END = "One end of the interval is right and the other is not."
UNEXPLAINED = "This is not the right value, nor one of the usual slips. Check each step again."
# The evidence, in digits, that naming a slip needs. Far more models are tried than mistakes are listed.
ENOUGH_FOR_LISTED, ENOUGH_FOR_MODEL = 1.0, 2.3
NEARBY = 0.1


@dataclass(frozen=True)
class Lead:
    """A slip that would give the answer. `change` is the student's analysis, and `shown` says that they recorded it."""

    known: Known
    digits: float
    change: Change | None = None
    shown: bool = False
    needed: float = 0  # The evidence that it needs, where that is not the usual for its kind.

    @property
    def slip(self) -> str:
        return self.change.name if self.change else slip_of(self.known.slip or self.known.name)

    @property
    def enough(self) -> float:
        """The evidence that is needed to name it."""
        if self.needed:
            return self.needed
        return 0 if self.shown else ENOUGH_FOR_MODEL if self.change else ENOUGH_FOR_LISTED


def judge(question: Question, answer: Any) -> Verdict:
    """The verdict on one encoded answer."""
    if answer is None:
        return verdict_on(question, answer, "missing", "No answer was given.")
    try:
        value = read(question, answer)
    except Malformed as malformed:
        return verdict_on(question, answer, "malformed", str(malformed))
    with np.errstate(all="ignore"):
        if method := method_of(question, value):
            return verdict_on(question, answer, "right", f"Right. {method.message}".strip())
        lead = max(listed_leads(question, value), key=lambda lead: lead.digits, default=None)
        return refusal(question, answer, lead, sure=lead is not None and lead.digits >= lead.enough)


def read(question: Question, answer: Any) -> Value:
    """A percentage is read as a proportion, unless what is asked for cannot be one."""
    usual = question.right[0].value
    in_percent = not isinstance(usual, str) and any(abs(end) > 1 for end in usual)
    return read_answer(answer, question.kind, question.options, in_percent)


def method_of(question: Question, value: Value) -> Known | None:
    """The right answer that this is. One that is only near to it loses to a mistake that it matches precisely."""
    usual = question.right[0]
    if is_exactly(value, usual, question):
        return usual
    remarked = (known for known in question.right if known.message and is_exactly(value, known, question))
    if exact := next(remarked, None):
        return exact
    mistaken = any(is_precisely(value, known, question) for known in question.mistakes)
    for known in question.right:
        if known.slow and known is not usual and (mistaken or not _overlaps(value, usual.value)):
            continue
        if is_exactly(value, known, question):
            return known
        near = is_near(value, known, question, math.inf if known is usual else 10 * NEARBY)
        if near and (not mistaken or is_beyond_doubt(question, value, known)):
            return known
    return None


def _overlaps(value: Any, usual: Any) -> bool:
    """Any two methods give intervals that overlap, and estimates of one sign."""
    return bool(value[0] <= usual[1] and usual[0] <= value[1] if len(usual) == 2 else value[0] * usual[0] > 0)


def is_beyond_doubt(question: Question, value: Value, method: Known) -> bool:
    """Whether a right answer could not instead be precisely what another model gives."""
    if not has_many_figures(value) or is_exactly(value, method, question):
        return True
    return any(
        np.allclose(np.sort(result, axis=None), value, rtol=1e-9, atol=0) for result in method.step.results
    )


def listed_leads(question: Question, value: Value) -> list[Lead]:
    """The key's mistakes that give this value, however it was rounded, and rounding too far."""
    right, whole = question.right[0].value, question.kind in ("choice", "row")
    leads = []
    for known in reversed(question.mistakes):  # Of two that coincide, the key's own comes first.
        if is_placeholder(value) and value != known.value:
            continue
        if is_exactly(value, known, question, fewest=2) or is_near(value, known, question, NEARBY):
            leads.append(Lead(known, ENOUGH_FOR_MODEL if whole else evidence(value, known.value, right)))
    for fewest in (2, 1):
        if not whole and any(is_exactly(value, known, question, fewest) for known in question.right):
            rounded = Known(TOO_FEW_DIGITS, value, message=ROUNDED_TOO_FAR, misses_point=fewest == 1)
            return [*leads, Lead(rounded, ENOUGH_FOR_MODEL if fewest == 2 else ENOUGH_FOR_LISTED)]
    return leads


def refusal(question: Question, answer: Any, lead: Lead | None, *, sure: bool) -> Verdict:
    """The verdict on a well-formed answer that earns less than full marks."""
    if lead and sure:
        return verdict_on(question, answer, "wrong", lead.known.message, lead.known.name, lead.known.lesson)
    value = read(question, answer)
    if question.kind == "interval" and not lead and _has_a_right_end(question, value):
        return verdict_on(question, answer, "partial", ONE_END, ONE_END_WRONG)
    if lead:
        return verdict_on(question, answer, "wrong", perhaps(lead.known.name), lesson=lead.known.lesson)
    return verdict_on(question, answer, "wrong", UNEXPLAINED)


def perhaps(name: str) -> str:
    return f'This is not the right value. The mistake may be "{name}", so check that first.'


def _has_a_right_end(question: Question, value: Value) -> bool:
    """By the usual method, or to many figures by another: among so many methods, one end may agree by chance."""
    others = (
        question.right[1:] if has_many_figures(value) and _overlaps(value, question.right[0].value) else ()
    )
    return any(ends_within(value, question.right[0], question)) or any(
        np.isclose(value, known.value, rtol=1e-5, atol=0).any() for known in others
    )


def verdict_on(
    question: Question, answer: Any, status: Status, message: str, mistake: str = "", lesson: str = ""
) -> Verdict:
    credit = {"right": 1.0, "partial": 0.5}.get(status, 0.0)
    given = "" if answer is None else show(answer)
    return Verdict(
        status, credit, message, mistake, lesson or question.lesson, given, show(question.right[0].value)
    )

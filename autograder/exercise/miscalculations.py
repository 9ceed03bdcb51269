"""Slips in working out one answer, made from its formula: an input mishandled, or another number in its place."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np

from autograder.exercise.models.outputs import Output
from autograder.exercise.question import Known, Question
from autograder.exercise.steps import Step

# What feedback calls the inputs that have no words of their own.
WORDS = {
    **dict.fromkeys(("b", "scaled"), "the coefficient"),
    **dict.fromkeys(("t", "z"), "the multiplier"),
    **dict.fromkeys(("one", "own"), "the first value"),
    "other": "the second value",
    "se": "the standard error",
    "sd": "the standard deviation",
    "s": "the residual standard deviation",
    "r2": "R²",
    "line": "the sum under the square root",
    "log": "the logarithm",
    "gap": "the difference",
}
_ANY, _POSITIVE, _SHARE = (-np.inf, np.inf), (0, np.inf), (0, 1)
# What is done to a number, with the range of numbers that it is done to.
_MISHANDLINGS: dict[str, tuple[Callable[[Any], Any], tuple[float, float]]] = {
    "the odds made from {}": (lambda value: value / (1 - value), _SHARE),
    "1 minus {}": (lambda value: 1 - value, _SHARE),
    "the square of {}": (np.square, _ANY),
    "the square root of {}": (np.sqrt, _POSITIVE),
    "the negative of {}": (np.negative, _ANY),
    "1 divided by {}": (np.reciprocal, _ANY),
    "the exponential of {}": (np.exp, (-10, 10)),
    "the logarithm of {}": (np.log, _POSITIVE),
    "the logarithm to base 10 of {}": (np.log10, _POSITIVE),
    "100 times {}": (lambda value: 100 * value, _ANY),
    "a hundredth of {}": (lambda value: value / 100, _ANY),
    "twice {}": (lambda value: 2 * value, _ANY),
    "half of {}": (lambda value: value / 2, _ANY),
}
MOST_FORMULAS = 3


def miscalculations(question: Question, outputs: Sequence[Output]) -> Iterator[Known]:
    """The likelier come first. `outputs` are the other numbers that the student had in front of them."""
    for name, value, message, same_as in question.rare:
        with suppress(ArithmeticError, ValueError):
            yield Known(name, Step(value, question.inputs).value, message=message, slip=same_as)
    if question.kind == "row":
        return
    right = question.value
    for centre in (np.mean(right), np.sqrt(np.prod(right))) if question.kind == "interval" else ():
        message = "One of these two numbers is the estimate itself. Give the lower and the upper limit."
        yield from (Known("estimate for an end", np.array([centre, end]), message=message) for end in right)
    for output in outputs:
        if np.shape(output.value) == np.shape(right):
            message = f"This is {output.words}. Check which number the task asks for."
            yield Known("another number given", output.value, output.printed, message, slip=output.words)
    for words, value in _mishandled(right):
        message = f"This is {words.format('what the task asks for')}. Check your last step."
        yield Known(words.format("the answer") + " given", value, message=message)
    formulas = [known.step for known in question.right if not known.slow and known.step.inputs]
    for formula in formulas[:MOST_FORMULAS]:
        for name, message, others in _other_inputs(formula, outputs):
            with suppress(ArithmeticError, ValueError):
                yield Known(name, formula.value_with(others), message=message, slip=message)


def _other_inputs(formula: Step, outputs: Sequence[Output]) -> Iterator[tuple[str, str, dict[Step, Any]]]:
    called = {
        step: step.called or WORDS.get(name, f"the {name.replace('_', ' ')}")
        for name, step in formula.all_inputs()
    }
    numbers = [step for step in called if np.ndim(step.value) == 0]
    for step in numbers:
        words = called[step]
        for form, value in _mishandled(step.value):
            yield f"{form.format(words)} used", _in_place_of(words, form.format(words)), {step: value}
        for neutral in (0.0, 1.0):
            yield f"{words} left out", f"Your calculation leaves out {words}.", {step: np.float64(neutral)}
    for step in called:
        for at in range(len(step.value)) if np.ndim(step.value) == 1 and 2 <= len(step.value) <= 8 else ():
            if called[step] == WORDS["b"]:
                without = np.where(np.arange(len(step.value)) == at, 0, step.value)
                yield (
                    "a term left out of the sum",
                    "Your calculation leaves out one of the model's terms.",
                    {step: without},
                )
    for one, other in combinations(numbers, 2):
        both = f"{called[one]} and {called[other]}"
        if not (one.inputs or other.inputs):
            yield (
                f"{both} exchanged",
                f"In your calculation, {both} have changed places.",
                {one: other.value, other: one.value},
            )
    for step in numbers:
        others = [Output(called[other], other.value) for other in numbers if called[other] != called[step]]
        for output in (*others, *outputs):
            if np.ndim(output.value) == 0 and output.is_used_in_sums:
                yield (
                    f"another number for {called[step]}",
                    _in_place_of(called[step], output.words),
                    {step: np.float64(output.value)},
                )


def _in_place_of(needed: str, used: str) -> str:
    return f"Your calculation has {used} where it needs {needed}."


def _mishandled(value: Any) -> Iterator[tuple[str, Any]]:
    low, high = np.min(value), np.max(value)
    for words, (mishandle, (least, most)) in _MISHANDLINGS.items():
        if least < low and high < most:
            yield words, mishandle(value)

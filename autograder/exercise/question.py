"""A question on one data set: its right values, and the wrong ones that have a known cause."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from autograder.exercise.steps import Step

Kind = Literal["number", "interval", "choice", "row"]
Value = tuple[float, ...] | str

TOLERANCE = 5e-4
USUAL = "the usual method"
ANOTHER_METHOD = "another method"


@dataclass(eq=False)
class Known:
    """An answer that the key foresees, right or wrong.

    `source` is the value, or a function of some of `inputs`, which is called only when needed. `printed` is
    the number of decimals to which it is usually shown. On a right answer, `message` is a remark.
    Mistakes with the same `slip` are charged once, unless they miss the point of the question, and so
    are the slips that one `leads_to`.
    """

    name: str
    source: Any
    printed: int | None = None
    message: str = ""
    lesson: str = ""
    tolerance: float | None = None
    inputs: Mapping[str, Any] | None = None
    slip: str = ""
    misses_point: bool = False
    leads_to: tuple[str, ...] = ()
    slow: bool = False

    @cached_property
    def step(self) -> Step:
        return Step(self.source, self.inputs, self.printed)

    @cached_property
    def value(self) -> Value:
        value = self.step.value
        return value if isinstance(value, str) else tuple(sorted(np.ravel(value).tolist()))


@dataclass(frozen=True, eq=False)
class Question:
    """Each method returns a changed copy, so that a key can chain them.

    `rule` gives a choice's right options from its inputs. `unnamed` are mistakes that make no sense here.
    `rare` are looked for only when nothing else explains an answer.
    """

    kind: Kind
    label: str
    right: tuple[Known, ...]
    mistakes: tuple[Known, ...] = ()
    lesson: str = ""
    points: float = 1
    tolerance: float = TOLERANCE
    margin: float = 0
    printed: int | None = None
    inputs: Mapping[str, Any] = field(default_factory=dict)
    rule: Step | None = None
    unnamed: tuple[str, ...] = ()
    rare: tuple[tuple[str, Any, str, str], ...] = ()

    @property
    def value(self) -> Any:
        """The usual right value: a number, an array of two, or an option."""
        return self.right[0].step.value

    @property
    def options(self) -> list[str]:
        """What a choice can be, in an order that says nothing of which is right."""
        if self.kind != "choice":
            return []
        return sorted(str(known.value) for known in self.right + self.mistakes)

    @property
    def lessons(self) -> set[str]:
        """Every page that feedback on this question may point to."""
        return {self.lesson, *(known.lesson for known in self.mistakes)} - {""}

    def also(
        self, method: str, value: Any, printed: int | None = None, *, remark: str = "", **inputs: Any
    ) -> "Question":
        """Accept another legitimate method. Its formula may use the question's inputs, and `inputs`."""
        known = Known(
            method, value, printed, remark, inputs={**self.inputs, **inputs} if inputs else self.inputs
        )
        return self._but(right=(*self.right, known))

    def also_slowly(self, method: str, value: Any, tolerance: float | None = None) -> "Question":
        """Accept a costly method, which is not worked out for an answer that is plainly something else."""
        return self.accepting(Known(method, value, tolerance=tolerance, slow=True))

    def also_by_each(self, fits: Mapping[str, Callable[[], Any]], read: Callable[[Any], Any]) -> "Question":
        """Accept what `read` takes from each of these named fits."""
        return self.accepting(*(Known(name, lambda fit=fit: read(fit())) for name, fit in fits.items()))

    def accepting(self, *methods: Known) -> "Question":
        return self._but(right=self.right + methods)

    def usually(self, method: str) -> "Question":
        """Make this method the one whose value feedback shows."""
        return self._but(right=tuple(sorted(self.right, key=lambda known: known.name != method)))

    def only(self, *methods: str) -> "Question":
        """Require the methods whose names contain these words. The others become a named mistake."""
        kept = [known for known in self.right if any(word.lower() in known.name.lower() for word in methods)]
        if not kept:
            names = "; ".join(dict.fromkeys(known.name for known in self.right))
            raise ValueError(f"{self.label} has no method named {' or '.join(methods)}; it has: {names}")
        message = "This comes from another method ({}). Use the one that the task asks for."
        others = [
            replace(known, name=ANOTHER_METHOD, message=message.format(known.name))
            for known in self.right
            if known not in kept
        ]
        return self._but(right=tuple(kept), mistakes=(*self.mistakes, *others))

    def mistake(
        self,
        name: str,
        value: Any,
        message: str,
        lesson: str = "",
        *,
        same_as: str = "",
        misses_point: bool = False,
    ) -> "Question":
        """Name a mistake of the key's own. The message must not give the right value away."""
        known = Known(name, value, None, message, lesson, None, self.inputs, same_as, misses_point)
        return self._but(mistakes=(*self.mistakes, known))

    def rarely(self, name: str, value: Any, message: str, *, same_as: str = "") -> "Question":
        """Name a mistake that is too unusual or too costly to try on every wrong answer."""
        return self._but(rare=(*self.rare, (name, value, message, same_as)))

    def expecting(self, *mistakes: Known) -> "Question":
        """Add mistakes from the catalogue. Their formulas may use the question's inputs."""
        for known in mistakes:
            known.inputs = known.inputs or self.inputs
        return self._but(mistakes=self.mistakes + mistakes)

    def without(self, *names: str) -> "Question":
        """Never name these mistakes for this question."""
        kept = tuple(known for known in self.mistakes if known.name not in names)
        return self._but(mistakes=kept, unnamed=self.unnamed + names)

    def leads_to(self, option: str, *slips: str) -> "Question":
        """A student who loses marks for this option is not charged again for acting on it."""
        return self._but(
            mistakes=tuple(
                replace(known, leads_to=slips) if known.source == option else known for known in self.mistakes
            )
        )

    def worth(self, points: float) -> "Question":
        return self._but(points=points)

    def within(self, relative: float = TOLERANCE, *, absolute: float = 0) -> "Question":
        """Set another tolerance, as an answer that rests on random resampling needs."""
        return self._but(tolerance=relative, margin=absolute)

    def taught_in(self, lesson: str) -> "Question":
        return self._but(lesson=lesson)

    def labelled(self, label: str, lesson: str = "") -> "Question":
        return self._but(label=label, lesson=lesson or self.lesson)

    def _but(self, **changes: Any) -> "Question":
        """Several times as quick as `replace`, and a key calls it a hundred times for each student."""
        copy = object.__new__(Question)
        vars(copy).update(vars(self), **changes)
        return copy


def ask(
    kind: Kind,
    label: str,
    value: Any,
    lesson: str,
    printed: int | None,
    method: str,
    inputs: Mapping[str, Any],
) -> Question:
    usual = Known(method, value, printed, inputs=inputs)
    return Question(kind, label, (usual,), lesson=lesson, printed=printed, inputs=inputs)


def number(
    label: str,
    value: Any,
    *,
    lesson: str = "",
    printed: int | None = None,
    method: str = USUAL,
    **inputs: Any,
) -> Question:
    """Ask for one number: a value, or a function of the named `inputs`."""
    return ask("number", label, value, lesson, printed, method, inputs)


def interval(
    label: str, ends: Any, *, lesson: str = "", printed: int | None = None, method: str = USUAL, **inputs: Any
) -> Question:
    """Ask for the two ends of an interval."""
    return ask("interval", label, ends, lesson, printed, method, inputs)


def row(label: str, value: Any, *, lesson: str = "", **inputs: Any) -> Question:
    """Ask for a whole number, such as a row or a count, which has to be exact."""
    return ask("row", label, value, lesson, None, USUAL, inputs)


def choice(label: str, right: Any, why_not: dict[str, str], *, lesson: str = "", **inputs: Any) -> Question:
    """Ask for one option. `right` is an option, a set in a borderline case, or a function of `inputs` giving either.

    `why_not` explains each option that can be wrong.
    """
    rule = Step(right if callable(right) or isinstance(right, str) else set(right), inputs)
    accepted = options_of(rule)
    return Question(
        "choice",
        label,
        tuple(Known(f"option {option}", option) for option in accepted or [""]),
        tuple(
            Known(f"chose {option}", option, message=message, misses_point=True)
            for option, message in why_not.items()
            if option not in accepted
        ),
        lesson=lesson,
        inputs=inputs,
        rule=rule,
    )


def options_of(rule: Step) -> list[str]:
    """No option is right where an input does not exist, as in a model that lacks the term."""
    if not all(np.isfinite(step.value).all() for step in rule.inputs.values()):
        return []
    return sorted({rule.value} if isinstance(rule.value, str) else rule.value)

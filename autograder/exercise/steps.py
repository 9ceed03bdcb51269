"""A value as a formula over named inputs, and what becomes of it when people round on the way."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

# Significant figures that people keep on the way; None stands for the decimals that software prints.
ROUNDINGS = (3, 4, 5, None)
MOST_COMBINATIONS = 150


class Step:
    """`source` is a value, or a function that names the inputs it needs. Nothing is computed until asked for.

    `slack` is how far the value that a student used may be from this one, when they gave it rounded.
    `called` is what feedback calls it.
    """

    def __init__(
        self,
        source: Any,
        inputs: Mapping[str, Any] | None = None,
        printed: int | None = None,
        slack: Any = 0,
        called: str = "",
    ) -> None:
        self.source, self.offered, self.printed, self.slack = source, inputs or {}, printed, slack
        self.called = called

    @cached_property
    def inputs(self) -> dict[str, "Step"]:
        code = getattr(self.source, "__code__", None)
        if code is None or hasattr(self.source, "__self__"):
            return {}
        names = code.co_varnames[: code.co_argcount - len(self.source.__defaults__ or ())]
        if unknown := [name for name in names if name not in self.offered]:
            raise TypeError(f"a formula uses {', '.join(unknown)}, which is not among its question's inputs")
        return {name: as_step(self.offered[name]) for name in names}

    @cached_property
    def value(self) -> Any:
        return self._with({}) if callable(self.source) else _numeric(self.source)

    def given(self, own: Sequence[tuple[Any, "Step"]]) -> "Step":
        """The same formula on a student's own values. Each pair is a right value and what they had for it."""
        inputs = {
            name: next((theirs for true, theirs in own if _same(true, step.value)), None) or step.given(own)
            for name, step in self.inputs.items()
        }
        changed = any(inputs[name] is not step for name, step in self.inputs.items())
        return Step(self.source, inputs, self.printed) if changed else self

    def value_with(self, others: Mapping["Step", Any]) -> Any:
        """The result when these inputs, however far down, have other values."""
        if self in others:
            return others[self]
        return (
            self._with({name: step.value_with(others) for name, step in self.inputs.items()})
            if self.inputs
            else self.value
        )

    def all_inputs(self) -> Iterator[tuple[str, "Step"]]:
        for name, step in self.inputs.items():
            yield name, step
            yield from step.all_inputs()

    @cached_property
    def bounds(self) -> tuple[Any, Any]:
        """The least and the greatest result, with each input at the end of its rounding that moves it furthest."""
        low, high = self.value - self.slack, self.value + self.slack
        for name, step in self.inputs.items():
            for at in np.ndindex(np.shape(step.value)):
                moves = []
                for end in step._reach:
                    moved = np.array(step.value)
                    moved[at] = np.asarray(end)[at]
                    moves.append(self._with({name: moved[()]}) - self.value)
                low = low + np.minimum(np.minimum(*moves), 0)
                high = high + np.maximum(np.maximum(*moves), 0)
        return low, high

    @cached_property
    def results(self) -> list[Any]:
        """The results of the usual roundings themselves, for when the bounds are too wide to mean anything."""
        results = [self._from_rounded(figures) for figures in ROUNDINGS]
        forms = [step._forms for step in self.inputs.values()]
        if forms and math.prod(map(len, forms)) <= MOST_COMBINATIONS:
            results += [self._with(dict(zip(self.inputs, each, strict=True))) for each in product(*forms)]
        return _distinct(results)

    def _with(self, changed: Mapping[str, Any]) -> Any:
        return _numeric(
            self.source(**{name: step.value for name, step in self.inputs.items()} | dict(changed))
        )

    def _rounded(self, value: Any, figures: int | None) -> Any:
        if figures is None:
            return value if self.printed is None else np.round(value, self.printed)
        return np.reshape([float(f"{part:.{figures}g}") for part in np.ravel(value)], np.shape(value))[()]

    def _from_rounded(self, figures: int | None) -> Any:
        if not self.inputs:
            return self.value
        inputs = self.inputs.items()
        return self._with(
            {name: step._rounded(step._from_rounded(figures), figures) for name, step in inputs}
        )

    @cached_property
    def _forms(self) -> list[Any]:
        forms = [self.value]
        for figures in ROUNDINGS:
            worked = self._from_rounded(figures)
            forms += [self._rounded(self.value, figures), self._rounded(worked, figures)]
        return _distinct([*forms, self._from_rounded(3), self._from_rounded(None)])

    @cached_property
    def _reach(self) -> tuple[Any, Any]:
        ends = [*self.bounds, *(self._rounded(end, figures) for end in self.bounds for figures in ROUNDINGS)]
        return np.min(ends, axis=0), np.max(ends, axis=0)


def step(
    source: Any | Callable[..., Any], printed: int | None = None, *, called: str = "", **inputs: Any
) -> Step:
    """An intermediate result that a student may write down. `printed` is the decimals that software shows."""
    return Step(source, inputs, printed, called=called)


def as_step(value: Any) -> Step:
    """A question stands for its usual right value."""
    if isinstance(value, Step):
        return value
    return value.right[0].step if hasattr(value, "right") else Step(value)


def _numeric(value: Any) -> Any:
    """NumPy's numbers give NaN where Python's raise, as they may on a student's own values."""
    return value if isinstance(value, str | set) else np.asarray(value, dtype=float)[()]


def _same(true: Sequence[float], value: Any) -> bool:
    parts = sorted(np.ravel(value).tolist())
    return len(parts) == len(true) and all(map(math.isclose, parts, true))


def _distinct(values: list[Any]) -> list[Any]:
    return list({np.asarray(value).tobytes(): value for value in values}.values())

"""An exercise's `key.py`, loaded: it draws a data set and asks its questions of it."""

import inspect
import io
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from autograder.errors import UserError
from autograder.exercise.data import (
    PRACTICE_GENERATOR,
    Given,
    Sampled,
    Simulated,
    drawing_code,
    run_data_code,
)
from autograder.exercise.paper import Paper
from autograder.exercise.question import Question
from autograder.plots.findings import PlotCheck

Variables = dict[str, Any]


class Key:
    def __init__(self, path: Path) -> None:
        self.path = path
        names: dict[str, Any] = {"__name__": "key", "__file__": str(path)}
        with self.blamed():
            exec(compile(path.read_bytes(), path, "exec"), names)
        if not isinstance(names.get("DATA"), Simulated | Sampled) or not callable(names.get("questions")):
            raise UserError(
                f"{path} needs `DATA = Simulated(...)` or `DATA = Sampled(...)`, and a function `questions`.",
                "See docs/writing-exercises.md.",
            )
        self.source: Simulated | Sampled = names["DATA"]
        self.given: dict[str, Given] = names.get("GIVEN", {})
        self.follow_through = bool(names.get("FOLLOW_THROUGH", True))
        self.option_texts: dict[str, dict[str, str]] = {}
        self._questions = names["questions"]
        self._plots = names.get("plots")
        self._teaching_point = names.get("teaching_point")
        self.definition = self.source.definition()
        self.drawing = {own: drawing_code(self.source, self.given, own) for own in (False, True)}

    @cached_property
    def table_csv(self) -> str:
        """The rows that a sampled exercise draws from; "" for a simulation."""
        if isinstance(self.source, Simulated):
            return ""
        return self.source.read(self.path.parent).to_csv(index=False, lineterminator="\n")

    @cached_property
    def table(self) -> pd.DataFrame | None:
        return pd.read_csv(io.StringIO(self.table_csv)) if self.table_csv else None

    @property
    def is_same_for_all(self) -> bool:
        """Everyone draws the whole table, and no value is given for each student."""
        if isinstance(self.source, Simulated) or self.given or self.table is None:
            return False
        return bool(len(self.draw()["data"]) == len(self.table))

    def draw(self, rng: np.random.RandomState | None = None) -> Variables:
        """The tables and given values of the student with this generator, or else the practice ones."""
        start = f"rng = {PRACTICE_GENERATOR}" if rng is None else ""
        code = f"{self.definition}\n{start}\n{self.drawing[rng is not None]}"
        with self.blamed():
            names = run_data_code(code, rng=rng, everyone=self.table)
        return {name: names[name] for name in (*self.source.tables, *self.given)}

    def questions(self, variables: Variables) -> Paper:
        with self.blamed():
            questions = Paper(partial(_call, self._questions), variables)
            for name, question in questions.items():
                if not isinstance(question, Question):
                    raise TypeError(f"{name} is not a question; wrap a plain value in number(label, value)")
                value = question.right[0].value
                if not isinstance(value, str) and not np.isfinite(value).all():
                    raise ValueError(f"the right value of {name} is {value}")
        questions.follow_through, questions.option_texts = self.follow_through, self.option_texts
        questions.givens = self.given
        return questions

    def plots(self, variables: Variables) -> dict[str, dict[str, PlotCheck]]:
        """For each plot that the key describes, its checks by name."""
        with self.blamed():
            return dict(_call(self._plots, variables)) if self._plots else {}

    def teaching_point_holds(self, variables: Variables) -> bool | None:
        """Whether this data set shows what the exercise is meant to; None if the key does not say."""
        with self.blamed():
            return bool(_call(self._teaching_point, variables)) if self._teaching_point else None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report a failure as a fault of the key, with its line, so that it can never cost a student marks."""
        try:
            yield
        except UserError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            place = f"{self.path}, line {lines[-1]}" if lines else str(self.path)
            raise UserError(
                f"The key failed ({place}): {type(error).__name__}: {error}",
                "Correct the key, then run the command again.",
            ) from error


def _call(function: Callable[..., Any], variables: Variables) -> Any:
    return function(**{name: variables[name] for name in _parameters(function)})


@cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)

"""All the questions of one student, which can be asked again of the analysis that the student really did."""

import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from autograder.exercise.data import Given
from autograder.exercise.mistakes import REVERSED
from autograder.exercise.models.change import Change, asking
from autograder.exercise.models.neighbours import neighbours
from autograder.exercise.question import Question

Variables = dict[str, Any]


class Paper(dict[str, Question]):
    """The questions by name, in the order in which they are answered.

    `models` are those that the key made. `option_texts` has the wording of each choice's options.
    """

    def __init__(
        self,
        ask: Callable[[Variables], Mapping[str, Question]],
        variables: Variables,
        change: Change | None = None,
        unchanged: list[Any] | None = None,
    ) -> None:
        with asking(change, unchanged) as asked:
            super().__init__(ask(variables))
        self.models = asked.models
        self.follow_through = True
        self.option_texts: Mapping[str, Mapping[str, str]] = {}
        self.givens: Mapping[str, Given] = {}
        self.table = ""  # Its verdicts as JSON, once the judge has worked them out.
        self._ask, self._variables = ask, variables
        self._under: dict[object, Paper | None] = {}
        self.tried: list[tuple[Change, Variables]] = []  # Each change that was carried out, with its data.

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: value for name, value in self._variables.items() if isinstance(value, pd.DataFrame)}

    def has_table(self, table: pd.DataFrame) -> bool:
        """Whether the student was given this table, which the key has not made from another."""
        return any(table is own for own in self.tables.values())

    @cached_property
    def methods(self) -> list[Change]:
        """The other models that the key accepts."""
        return [change for model in self.models for change in model.declared if not change.message]

    @cached_property
    def wrong_models(self) -> list[Change]:
        """The wrong models that the key names."""
        return [change for model in self.models for change in model.declared if change.message]

    @cached_property
    def slips(self) -> list[Change]:
        """The key's wrong models, then the neighbours of its models that it says nothing about."""
        found = {change.edits: change for change in self.methods}
        for change in self.wrong_models + self._other_givens() + neighbours(self.models):
            found.setdefault(change.edits, change)
        return [change for change in found.values() if change.message]

    def slips_akin_to(self, listed: set[str]) -> list[Change]:
        """The changes that would give one of these listed slips, and may explain other answers too."""
        return [change for change in self.slips if change.kin in listed] if REVERSED in listed else []

    def under(self, change: Change) -> "Paper | None":
        """The same questions for the changed analysis; None where it cannot be carried out."""
        if change.edits not in self._under:
            try:
                with warnings.catch_warnings(action="ignore"):
                    tables = {name: change.edited(table) for name, table in self.tables.items()}
                    variables = self._variables | tables | dict(change.given)
                    self._under[change.edits] = Paper(self._ask, variables, change, self.models)
                    self.tried.append((change, variables))
            except Exception:  # The key was written for its own analysis, and may fail on another in any way.
                self._under[change.edits] = None
        return self._under[change.edits]

    def forget(self, change: Change) -> None:
        """A wide search tries hundreds of changes, and each holds its own tables and fits."""
        self._under.pop(change.edits, None)
        self.tried = [pair for pair in self.tried if pair[0] is not change]

    def _other_givens(self) -> list[Change]:
        """A student may type the value that the book or the practice notebook has, in place of their own."""
        others = [
            (name, given.practice)
            for name, given in self.givens.items()
            if self._variables.get(name) != given.practice
        ]
        groups = dict.fromkeys([*((pair,) for pair in others), tuple(others)] if others else [])
        message = "This uses the value that {} has in the practice notebook. Use the name, which holds your own value."
        return [
            Change("practice value used", message.format(" and ".join(dict(group))), given=group)
            for group in groups
        ]

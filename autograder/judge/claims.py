"""What a student's recorded models show.

The judge fits each on its own draw of the data, and believes the record only if the coefficients come out the same.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from autograder.exercise.models import neighbours
from autograder.exercise.models.change import Change
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.paper import Paper
from autograder.judge.fitted import FittedModel
from autograder.judge.reading import Reading, coefficients_of

MOST_CHANGES = 40  # Tried for one student, whatever their record holds.
MOST_READINGS = 8


class Claims:
    def __init__(self, paper: Paper, fitted: Sequence[FittedModel]) -> None:
        self.paper = paper
        matches = [(own, model) for own in fitted for model in paper.models if _is_fit_of(own, model)]
        self.others = [own for own in fitted if all(own is not matched for matched, _ in matches)]
        self._tried = 0
        self._fitted_rightly = {model.asked for _, model in matches}

    def rule_out(self, change: Change) -> bool:
        """A student who has the right model may still read the wrong one of two, or type another given value."""
        if change.given or change.name == neighbours.WRONG_MODEL or change in self.paper.wrong_models:
            return False
        return self.has_rightly(change)

    def has_rightly(self, change: Change) -> bool:
        """Whether the student fitted the key's own version of each model that this would change."""
        changed = [change.base] if change.base else [model.asked for model in self.paper.models]
        return self._fitted_rightly.issuperset(changed)

    def show(self, changed: Paper) -> bool:
        """Whether the student really fitted one of these models."""
        return any(_is_fit_of(own, model) for own in self.others for model in changed.models)

    def changes(self, *, of_right_models: bool) -> Iterator[Change]:
        """The changes that lead to a recorded model, in the key's words where it has any.

        A student who also fitted the right model has most likely used that one, so those are asked for apart.
        """
        distinct = {model.asked: model for model in reversed(self.paper.models)}.values()
        models = [model for model in distinct if (model.asked in self._fitted_rightly) == of_right_models]
        for own in reversed(self.others):
            readings = [
                (parts, model)
                for model in models
                for parts in islice(Reading(own, model, self.paper.models).differences(), MOST_READINGS)
            ]
            found: dict[object, int] = {}
            for parts, model in sorted(readings, key=lambda reading: _size(reading[0])):
                if model.asked in found or _size(parts) > min(found.values(), default=99) + 1:
                    continue
                if self._tried == MOST_CHANGES:
                    return
                self._tried += 1
                change = _together([self._named.get(part.edits, part) for part in parts])
                change = self._named.get(change.edits, change)
                changed = self.paper.under(change)
                if changed and any(_is_fit_of(own, refitted) for refitted in changed.models):
                    found[model.asked] = _size(parts)
                    if change.message:
                        yield change

    @cached_property
    def _named(self) -> dict[object, Change]:
        return {change.edits: change for change in self.paper.slips + self.paper.methods}


def _is_fit_of(own: FittedModel, model: Fitted) -> bool:
    values, b = sorted(value for _, value in coefficients_of(own)), model.fit.b[: len(model.terms)]
    tolerance = 3e-2 if own.penalised else 2e-4
    if len(values) != len(b) or own.penalised != (
        model.other_family is model.other_families.get("penalised", False)
    ):
        return False
    order = np.argsort(b)
    return bool(np.all(np.abs(values - b[order]) <= tolerance * (np.abs(b) + model.fit.se[: len(b)])[order]))


def _together(parts: list[Change]) -> Change:
    """Parts that the key accepts are no part of the slip's name."""
    wrong = [part for part in parts if part.message]
    if len(parts) == 1 or not wrong:
        return parts[0]
    edits: dict[str, Any] = {
        field: sum((getattr(part, field) for part in parts), ()) for field in ("drop", "add", "tables")
    }
    for field in ("base", "outcome", "family", "rows"):
        edits[field] = next(filter(None, (getattr(part, field) for part in parts)), getattr(parts[0], field))
    name, message = ", and ".join(part.name for part in wrong), " ".join(part.message for part in wrong)
    return replace(wrong[0], name=name, message=message, **edits)


def _size(parts: list[Change]) -> int:
    return sum(max(len(part.drop) + len(part.add), 1) for part in parts)

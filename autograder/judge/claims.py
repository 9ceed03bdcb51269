"""What a student's recorded models show.

The judge fits each on its own draw of the data, and believes the record only if the coefficients come out the same.
"""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, product
from typing import Any

import numpy as np
import patsy

from autograder.exercise.mistakes import REVERSED
from autograder.exercise.models.change import Change
from autograder.exercise.models.changes import WEIGHTS_ADDED
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.neighbours import distinct_models, mix_ups
from autograder.exercise.models.subsets import ROWS_LEFT_OUT
from autograder.exercise.paper import Paper
from autograder.exercise.question import Value
from autograder.judge import matching
from autograder.judge.fitted import FittedModel
from autograder.judge.key_failures import key_may_fail
from autograder.judge.reading import Reading, coefficients_of

MOST_FITS = 300  # For one student, whatever their record holds.
MOST_READINGS = 120
SUBGROUP = 0.7  # A model with less than this share of the rows.
_SOME_ROWS = Change(
    ROWS_LEFT_OUT, "This comes from a model of only some of the rows. Check the table that you gave it."
)
_SOME_WEIGHTS = Change(
    WEIGHTS_ADDED, "This comes from a model with weights. The task gives every row the same weight."
)


class Claims:
    def __init__(self, paper: Paper, fitted: Sequence[FittedModel]) -> None:
        self.paper = paper
        matches = [(own, model) for own in fitted for model in paper.models if _is_fit_of(own, model)]
        self.others = [own for own in fitted if all(own is not matched for matched, _ in matches)]
        self.is_empty = not fitted
        self._fits = 0
        self._understood: set[FittedModel] = set()
        self._fitted_rightly = {model.asked for _, model in matches}

    def rule_out(self, change: Change) -> bool:
        """A student who has the right model may still read the wrong one of two, or type another given value."""
        if change.given or change.edits in self._mix_ups or change in self.paper.wrong_models:
            return False
        return self.has_rightly(change)

    def has_rightly(self, change: Change) -> bool:
        """Whether the student fitted the model that this would change. Any right model vouches for the table."""
        return change.base in self._fitted_rightly if change.base else bool(self._fitted_rightly)

    def show(self, changed: Paper) -> bool:
        """Whether the student really fitted one of these models."""
        return any(_is_fit_of(own, model) for own in self.others for model in changed.models)

    def changes(self, wrong: Sequence[Value], *, thorough: bool) -> Iterator[Change]:
        """The changes that lead to a recorded model, in the key's words where it has any.

        Only when `thorough` are the student's own columns guessed. A student who also fitted the right
        model has most likely used that one, so its versions wait until then too.
        """
        models = list(
            {(type(model), model.asked, id(model.design.data)): model for model in self.paper.models}.values()
        )
        unfitted = [model for model in models if model.asked not in self._fitted_rightly]
        for own in reversed(self.others):
            if own not in self._understood:
                yield from self._readings(own, unfitted, guessing=thorough)
            # Models of subgroups are often fitted for a plot, and matter only if an answer comes from one.
            is_subgroup = all(0 < own.rows < SUBGROUP * len(model.y) for model in models)
            if thorough and (not is_subgroup or any(_has_estimate(own, value) for value in wrong)):
                yield from self._readings(
                    own, [model for model in models if model not in unfitted], guessing=False
                )

    def unfitted_slip(self, value: Value) -> Change | None:
        """What was wrong with a model of the key's terms that cannot be fitted again, if this is its estimate."""
        for own, model in product(self.others, self.paper.models):
            is_alike = (own.family, len(coefficients_of(own))) == (model.family, len(model.terms))
            if is_alike and own not in self._understood and _has_estimate(own, value):
                if 0 < own.rows < len(model.y):
                    return _SOME_ROWS
                if own.weighted and own.rows == len(model.y):
                    return _SOME_WEIGHTS
        return None

    def _readings(self, own: FittedModel, models: list[Fitted], *, guessing: bool) -> Iterator[Change]:
        """For each of the key's models that it is about as near to as to any, the first reading that fits."""
        started = []
        for reading in (Reading(own, model, self.paper) for model in models):
            differences = _until_failure(reading.differences(guessing=guessing))
            if first := next(differences, None):
                started.append((_size(first), reading, chain([first], differences)))
        nearest = math.inf
        for size, reading, differences in sorted(started, key=lambda start: start[0]):
            for parts in islice(differences, MOST_READINGS) if size <= nearest + 1 else ():
                if self._fits == MOST_FITS:
                    return
                self._fits += 1
                # Each program gives a curve other coefficients, so only the answers can confirm one.
                if reading.terms.has_curve or _gives(own, reading.model, _together(parts)):
                    nearest = min(nearest, size)
                    self._understood.add(own)
                    if (change := self._worded(parts)).message:
                        yield from self._scopes(change, reading.model)
                    break

    def _scopes(self, change: Change, model: Fitted) -> Iterator[Change]:
        """Where another model had the right table, the changed table may have gone to this model alone."""
        yield change
        if change.tables and not change.rows and self._fitted_rightly - {model.asked}:
            yield replace(change, base=model.asked, tables=(), rows=change.edited)

    def _worded(self, parts: list[Change]) -> Change:
        """In the key's words, and without blame for a recoding that changes no answer."""
        parts = [self._named.get(part.edits, part) if part.message else part for part in parts]
        if len(parts) > 1:
            parts = [replace(part, message="") if self._is_harmless(part) else part for part in parts]
        change = _together(parts)
        return self._named.get(change.edits, change)

    def _is_harmless(self, part: Change) -> bool:
        is_recoding = part.kin == REVERSED or (part.drop and part.add)
        changed = self.paper.under(part) if is_recoding else None
        with key_may_fail():
            return changed is not None and all(
                name in changed
                and matching.are_the_same(changed[name].right[0].value, question.right[0].value)
                for name, question in self.paper.items()
            )
        return False

    @cached_property
    def _mix_ups(self) -> set[object]:
        return {change.edits for change in mix_ups(distinct_models(self.paper.models))}

    @cached_property
    def _named(self) -> dict[object, Change]:
        return {change.edits: change for change in self.paper.slips + self.paper.methods}


def _has_estimate(own: FittedModel, value: Value) -> bool:
    return any(
        matching.is_rounding_of(value, float(form)) for b in own.coefficients for form in (b, np.exp(b))
    )


def _until_failure(differences: Iterator[list[Change]]) -> Iterator[list[Change]]:
    with suppress(ValueError, patsy.PatsyError):  # A record may describe a model that these data cannot have.
        yield from differences


def _gives(own: FittedModel, model: Fitted, change: Change) -> bool:
    with key_may_fail(), warnings.catch_warnings(action="ignore"):
        return _is_fit_of(own, model.under(change))
    return False


def _is_fit_of(own: FittedModel, model: Fitted) -> bool:
    values, b = sorted(value for _, value in coefficients_of(own)), model.fit.b[: len(model.terms)]
    # Weights may move the coefficients very little, and the intervals a great deal.
    tolerance = 3e-2 if own.penalised else 5e-6 if own.weighted else 2e-4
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
    # A subset knows its table only while no other edit has copied it.
    rows_first = sorted(parts, key=lambda part: part.name != ROWS_LEFT_OUT)
    edits: dict[str, Any] = {
        field: sum((getattr(part, field) for part in rows_first), ()) for field in ("drop", "add", "tables")
    }
    for field in ("base", "outcome", "family", "weights", "rows"):
        edits[field] = next(filter(None, (getattr(part, field) for part in parts)), getattr(parts[0], field))
    name, message = (
        ", and ".join(dict.fromkeys(part.name for part in wrong)),
        " ".join(part.message for part in wrong),
    )
    rest = [part for part in parts if not part.family]
    simpler = _together(rest) if rest != parts and any(part.message for part in rest) else None
    return replace(wrong[0], name=name, message=message, simpler=simpler, **edits)


def _size(parts: list[Change]) -> int:
    return sum(max(len(part.drop) + len(part.add), 1) for part in parts)

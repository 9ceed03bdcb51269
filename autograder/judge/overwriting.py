"""The ways in which students overwrite a predictor in their table. Its name then shows nothing of the change."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from autograder.exercise.models import changes
from autograder.exercise.models.change import Change
from autograder.exercise.models.coding import levels_of, measured
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.neighbours import MOST_TRIED

_SCALES: dict[str, Callable[[Any], Any]] = {
    "centred": lambda values: values - values.mean(),
    "standardised": lambda values: (values - values.mean()) / values.std(),
    "in other units": lambda values: values / 10,
    "transformed": np.log,
}


def flipped(model: Fitted) -> Iterator[Change]:
    """Each predictor with two levels, coded the other way round."""
    for column in model.design.variables:
        if len(levels := levels_of(column, model.design.data)) == 2:
            yield changes.other_reference(column, *levels)


def measured_predictors(model: Fitted) -> list[str]:
    data = model.design.data
    columns = [column for column in measured(data) if model.asked.has((column,))]
    return [column for column in columns if len(levels_of(column, data)) != 2][:MOST_TRIED]


def rescaled(columns: Sequence[str], scales: Iterable[str] = _SCALES) -> Iterator[Change]:
    """All of the columns alike, and then each alone."""
    for group in dict.fromkeys([tuple(columns), *((column,) for column in columns)] if columns else []):
        yield from (changes.overwritten(group, how, _SCALES[how]) for how in scales)

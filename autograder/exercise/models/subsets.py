"""The ways in which students come to analyse only some of the rows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from autograder.exercise.models.change import Change
from autograder.exercise.models.coding import levels_of, measured
from autograder.exercise.models.design import Formula, columns_in
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.fitting import Array

ROWS_LEFT_OUT = "rows left out"
MOST_COLUMNS = 6
ROUND_COUNTS = (5, 10, 15, 20, 50, 100, 150, 200, 250, 300, 400, 500, 1000, 2000, 3000)
USUAL_SEEDS = (0, 1, 42, 123)


@dataclass(frozen=True, eq=False)
class Subset:
    """`kept` is true for the rows of `table` that are used, and `words` says which those are."""

    table: pd.DataFrame
    kept: Array
    words: str

    def in_model(self, base: Formula) -> Change:
        labels = self.table.index[self.kept]
        return Change(
            ROWS_LEFT_OUT, self._message, base=base, rows=lambda table: table[table.index.isin(labels)]
        )

    def everywhere(self) -> Change:
        """For every answer that comes from this table, with a model or without."""
        return Change(ROWS_LEFT_OUT, self._message, tables=(self._rows_of,))

    def _rows_of(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[self.kept] if table is self.table else table

    @property
    def _message(self) -> str:
        return f"This comes from only some of the rows: {self.words}. The task does not leave out the others."


def one_group(table: pd.DataFrame, column: str, level: Any) -> Subset:
    return Subset(table, (table[column] == level).to_numpy(), f"those in which {column} is {level}")


def within_group(model: Fitted, column: str, level: Any) -> Change:
    """In one group alone, the terms with that column are left out."""
    terms = tuple(term for term in model.asked.terms if column in term)
    return replace(one_group(model.design.data, column, level).in_model(model.asked), drop=terms)


def usual_subsets(model: Fitted) -> Iterator[Subset]:
    """The first rows, a group, those on one side of a round number, and those left when outliers are removed."""
    table, count = model.design.data, len(model.design.data)
    for first in dict.fromkeys((count // 2, count - 1, *ROUND_COUNTS)):
        if count / 20 <= first < count:
            yield from _by_position(table, first)
    for column, values in _numbers(model):
        if levels := levels_of(column, table):
            yield from (one_group(table, column, level) for level in levels[:3])
        if len(levels) != 2:
            if values.min() == 0:
                yield Subset(table, values > 0, f"those with {column} over 0")
            yield from _either_side(table, column, values, round_values(values))
            yield from _without_outliers(table, column, values)
    for words, size, limits in _misfits(model):
        for limit in (*limits, np.nanmax(size) * (1 - 1e-9)):
            yield Subset(table, ~(size > limit), f"those left without {words}")


def subsets_of_size(model: Fitted, usable: Array, count: int) -> Iterator[Subset]:
    """The record says only how many of the `usable` rows a model had, so the usual ways to choose so many are tried."""
    table = model.design.data
    for subset in _of_about_that_size(model, usable, count):
        if np.count_nonzero(subset.kept & usable) == count:
            yield subset
    for seed in USUAL_SEEDS:
        drawn = table.index.isin(table.sample(count, random_state=seed).index)
        yield Subset(table, drawn, f"a random sample of {count}")


def _of_about_that_size(model: Fitted, usable: Array, count: int) -> Iterator[Subset]:
    table = model.design.data
    for column in table.columns[table.isna().any()]:
        yield Subset(table, table[column].notna().to_numpy(), f"those with a value of {column}")
    numbers = list(_numbers(model, most=None))
    for column, values in numbers:
        ordered = np.sort(values[usable & ~np.isnan(values)])
        if count < len(ordered):
            yield Subset(
                table, values <= ordered[count - 1], f"those with {column} up to {ordered[count - 1]:g}"
            )
            yield Subset(table, values >= ordered[-count], f"those with {column} from {ordered[-count]:g} up")
    yield from _by_position(table, int(np.flatnonzero(usable)[count - 1]) + 1)
    for words, size, _ in _misfits(model):
        yield Subset(table, size <= np.sort(size[usable])[count - 1], f"those left without {words}")
    for column, values in numbers[:MOST_COLUMNS]:
        yield from (one_group(table, column, level) for level in levels_of(column, table))
        yield from _without_outliers(table, column, values)
        cuts = round_values(values, most=16)
        for at, low in enumerate(cuts):
            for high in cuts[at + 1 :]:
                for below in (values <= high, values < high):
                    yield Subset(
                        table, (values >= low) & below, f"those with {column} from {low:g} to {high:g}"
                    )


def round_values(values: Array, most: int = 10) -> list[float]:
    """The roundest numbers inside the range of these values."""
    low, high = np.nanquantile(values, [0.002, 0.998])
    if not high > low:
        return []
    power = 10.0 ** np.floor(np.log10((high - low) / most))
    gap = next(
        power * factor
        for factor in (1, 2 if power >= 10 else 5, 5, 10)
        if (high - low) / (power * factor) <= most
    )
    return [float(f"{gap * at:.6g}") for at in range(int(np.floor(low / gap)) + 1, int(np.ceil(high / gap)))]


def _numbers(model: Fitted, most: int | None = MOST_COLUMNS) -> Iterator[tuple[str, Array]]:
    """The model's own columns come first."""
    table = model.design.data
    names = dict.fromkeys([*model.design.variables, *columns_in(model.asked.outcome, table), *table])
    numeric = measured(table)
    for name in [name for name in names if name in numeric][:most]:
        yield name, table[name].to_numpy(dtype=float)


def _by_position(table: pd.DataFrame, count: int) -> Iterator[Subset]:
    at = np.arange(len(table))
    yield Subset(table, at < count, f"the first {count}")
    yield Subset(table, at >= len(table) - count, f"the last {count}")


def _either_side(table: pd.DataFrame, column: str, values: Array, cuts: list[float]) -> Iterator[Subset]:
    for cut in cuts:
        sides = {
            "under": values < cut,
            "up to": values <= cut,
            "over": values > cut,
            "at least": values >= cut,
        }
        for words, kept in sides.items():
            if kept.mean() > 0.2:
                yield Subset(table, kept, f"those with {column} {words} {cut:g}")


def _without_outliers(table: pd.DataFrame, column: str, values: Array) -> Iterator[Subset]:
    low, high = np.nanquantile(values, [0.25, 0.75])
    distance = np.abs(values - np.nanmean(values)) / np.nanstd(values, ddof=1)
    outside = np.abs(values - (low + high) / 2) > 2 * (high - low)  # The whiskers of a box plot.
    for outliers in (distance > 2, distance > 2.5, distance > 3, outside):
        yield Subset(table, ~outliers, f"those left without the extreme values of {column}")


def _misfits(model: Fitted) -> Iterator[tuple[str, Array, tuple[float, ...]]]:
    """Measures of how badly each row fits a linear model, with the usual limits."""
    if model.family == "linear":
        with suppress(np.linalg.LinAlgError):
            x, residuals = model.x, model.y - model.fit.fitted
            leverage = np.sum(x @ np.linalg.inv(x.T @ x) * x, axis=1)
            size = np.abs(residuals) / np.sqrt(residuals @ residuals / model.fit.df * (1 - leverage))
            sizes = np.zeros((2, len(model.design.data)))
            sizes[:, model.design.rows] = size, size**2 * leverage / (1 - leverage) / x.shape[1]
            yield "the largest residuals", sizes[0], (2, 2.5, 3)
            yield "the most influential rows", sizes[1], (4 / len(x),)

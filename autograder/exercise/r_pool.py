"""A student's own data in R, with no simulation written in R.

The R Markdown file holds a pool of rows that Python made, and the typed id picks from it. A sample is
picked from its whole table. A simulation is drawn several times, and each unit of the student's data (a row,
a cluster or a whole table) comes from the draw that the id picks for it. The size and the design stay the same.

`r/kit/data.R` makes the same picks. Files already handed out depend on every detail, so none may change.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from autograder.errors import UserError
from autograder.exercise.blocks import DataSlot
from autograder.exercise.data import Sampled
from autograder.exercise.key import Variables
from autograder.exercise.loading import Exercise
from autograder.exercise.seeding import generator, normalise_id

# Lehmer's generator. Its products stay below 2**53, so R's doubles hold them exactly.
MODULUS, MULTIPLIER = 2**31 - 1, 48271
VALUES_IN_POOL = 150_000
FEWEST_DRAWS, MOST_DRAWS = 4, 24


@dataclass(frozen=True)
class Stock:
    """One table of the pool, sorted by unit. `unit` and `draw` number each of its rows from 0."""

    rows: pd.DataFrame
    unit: np.ndarray
    draw: np.ndarray


class Pool:
    def __init__(self, exercise: Exercise, salt: str) -> None:
        self._exercise, self._salt, self._key = exercise, salt, exercise.key
        self.start = int(generator(exercise.id, salt, "pool").randint(1, MODULUS))
        self.given = {name: list(given.own) for name, given in self._key.given.items()}
        source = self._key.source
        self.sample = source.rows if isinstance(source, Sampled) else 0
        self._slot = next(block for block in exercise.blocks if isinstance(block, DataSlot))
        self.design = [self._slot.together, *sorted(self._slot.whole)]
        """All that the pool depends on, apart from the key's data and the salt."""

    @cached_property
    def stocks(self) -> dict[str, Stock]:
        source, table = self._key.source, self._key.table
        if not isinstance(source, Sampled) or table is None:
            return self._simulated()
        unit = pd.factorize(table[source.together])[0] if source.together else np.arange(len(table))
        return {"data": _sorted(table, unit, np.zeros_like(unit))}

    @cached_property
    def units(self) -> int:
        return 1 + max(int(stock.unit.max()) for stock in self.stocks.values())

    @cached_property
    def draws(self) -> int:
        return 1 + max(int(stock.draw.max()) for stock in self.stocks.values())

    def variables(self, typed_id: str | None) -> Variables:
        numbers = _numbers(self.start, normalise_id(typed_id), len(self.given) + self.units)
        for_given, for_units = np.split(numbers, [len(self.given)])
        picked = for_units * self.draws // MODULUS
        if self.sample:
            picked[np.argsort(for_units)[self.sample :]] = -1
        tables = {
            name: stock.rows[stock.draw == picked[stock.unit]].reset_index(drop=True)
            for name, stock in self.stocks.items()
        }
        return tables | {
            name: values[number * len(values) // MODULUS]
            for (name, values), number in zip(self.given.items(), for_given, strict=True)
        }

    def _simulated(self) -> dict[str, Stock]:
        names = self._key.source.tables
        rng = generator(self._exercise.id, self._salt, "draws")
        draws = [self._key.draw(rng)]
        count = VALUES_IN_POOL // sum(draws[0][name].size for name in names)
        draws += [self._key.draw(rng) for _ in range(min(max(count, FEWEST_DRAWS), MOST_DRAWS) - 1)]
        slot = self._slot
        self._check(slot, draws[0])
        clusters: dict[Any, int] = {}

        def units_of(name: str, table: pd.DataFrame) -> Any:
            if name in slot.whole:
                return np.zeros(len(table), dtype=int)
            if slot.together in table:
                return [clusters.setdefault(value, len(clusters)) for value in table[slot.together]]
            return np.arange(len(table))

        return {
            name: _sorted(
                pd.concat([draw[name] for draw in draws]),
                np.concatenate([units_of(name, draw[name]) for draw in draws]),
                np.repeat(np.arange(len(draws)), [len(draw[name]) for draw in draws]),
            )
            for name in names
        }

    def _check(self, slot: DataSlot, draw: Variables) -> None:
        names = self._key.source.tables
        unknown = [name for name in slot.whole if name not in names]
        if slot.together and not any(slot.together in draw[name] for name in names):
            unknown.append(slot.together)
        if unknown:
            raise UserError(
                f"{self._exercise.folder / 'notebook.md'}: the data have no {', '.join(unknown)}.",
                "In its {data} block, :together: names a column and :whole: names tables.",
            )


def _sorted(rows: pd.DataFrame, unit: np.ndarray, draw: np.ndarray) -> Stock:
    order = np.argsort(unit, kind="stable")
    return Stock(rows.iloc[order], unit[order], draw[order])


def _numbers(start: int, typed_id: str, count: int) -> np.ndarray:
    """Whole numbers below MODULUS, all different."""
    state = start
    for character in typed_id:
        state = (state * MULTIPLIER + ord(character)) % MODULUS
    return (state or 1) * _powers(count) % MODULUS


@cache
def _powers(count: int) -> np.ndarray:
    # The first few would be nearly the same for ids that differ only in their last character.
    powers = [pow(MULTIPLIER, 10, MODULUS)]
    while len(powers) < count:
        powers.append(powers[-1] * MULTIPLIER % MODULUS)
    return np.array(powers, dtype=np.int64)

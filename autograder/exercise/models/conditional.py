"""The odds ratio of a 2×2 table given its margins, as Fisher's exact test reports it."""

from collections.abc import Callable

import numpy as np
from scipy import special

from autograder.exercise.models.fitting import Array


class Conditional:
    """`table` is [[a, b], [c, d]], with no empty cell."""

    def __init__(self, table: Array) -> None:
        self.table = table

    def estimate(self) -> float:
        return self._solve(lambda excess, chances: float(excess @ chances))

    def limits(self) -> tuple[float, float]:
        return (
            self._solve(lambda excess, chances: float(chances[excess >= 0].sum()) - 0.025),
            self._solve(lambda excess, chances: 0.025 - float(chances[excess <= 0].sum())),
        )

    def _solve(self, rising: Callable[[Array, Array], float]) -> float:
        """The odds ratio at which `rising` is zero. It is given each possible change in a, and its chance."""
        (a, b), (c, d) = self.table
        excess = np.arange(-min(a, d), min(b, c) + 1)
        logs = -special.gammaln(np.array([a + excess, b - excess, c - excess, d + excess]) + 1).sum(axis=0)
        low, high = np.log(a * d / (b * c)) + np.array([-8, 8])
        for _ in range(30):
            middle = (low + high) / 2
            weights = logs + middle * excess
            weights = np.exp(weights - weights.max())
            low, high = (low, middle) if rising(excess, weights / weights.sum()) > 0 else (middle, high)
        return float(np.exp((low + high) / 2))

"""Maximises a log-likelihood."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from autograder.exercise.models.fitting import Array, Fit

# The log-likelihood at some parameters, with its gradient and its observed information.
Likelihood = Callable[[Array], tuple[float, Array, Array]]


class Maximum(NamedTuple):
    b: Array
    covariance: Array
    log_likelihood: float

    def as_ratio_fit(self, x: Array, offset: Array | float = 0) -> Fit:
        """For a model whose coefficients are log ratios, and whose intervals use z."""
        return Fit(self.b, self.covariance, np.exp(x @ self.b + offset), self.log_likelihood, np.inf)


def maximise(likelihood: Likelihood, start: Array) -> Maximum:
    """Newton's method, halving any step that goes downhill."""
    b, (height, gradient, information) = start, likelihood(start)
    for _ in range(40):
        step = np.linalg.solve(information, gradient)
        if np.abs(step).max(initial=0) < 1e-9:
            return Maximum(b, np.linalg.inv(information), float(height))
        for _ in range(30):
            with np.errstate(all="ignore"):
                reached = likelihood(b + step)
            if reached[0] >= height - 1e-9 * (1 + abs(height)):
                break
            step = step / 2
        b, (height, gradient, information) = b + step, reached
    raise ValueError("the model does not converge; a group may have no events, or only events")

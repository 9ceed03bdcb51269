"""The proportional odds model. A positive coefficient means higher categories, as in statsmodels and R's polr."""

import numpy as np
from scipy import special

from autograder.exercise.estimation.newton import Maximum, maximise
from autograder.exercise.models.fitting import Array
from autograder.exercise.models.remembering import remembered


@remembered
def cumulative_link(x: Array, y: Array, offset: Array | float = 0, *, probit: bool = False) -> Maximum:
    """The coefficients, followed by the cut points. `x` has no intercept."""
    _, level, counts = np.unique(y, return_inverse=True, return_counts=True)
    cuts = len(counts) - 1
    upper, lower = (np.column_stack([-x, np.eye(cuts + 1, cuts, k=shift)[level]]) for shift in (0, -1))
    curve, quantile = (_normal, special.ndtri) if probit else (_logistic, special.logit)

    def likelihood(parameters: Array) -> tuple[float, Array, Array]:
        above = np.where(level == cuts, [[1], [0], [0]], curve(upper @ parameters - offset))
        below = np.where(level == 0, 0, curve(lower @ parameters - offset))
        chance = above[0] - below[0]
        scores = (upper.T * above[1] - lower.T * below[1]) / chance
        bends = (upper.T * (above[2] / chance)) @ upper - (lower.T * (below[2] / chance)) @ lower
        return np.log(chance).sum(), scores.sum(axis=1), scores @ scores.T - bends

    start = quantile(np.cumsum(counts)[:-1] / len(y)) + np.mean(offset)
    return maximise(likelihood, np.append(np.zeros(x.shape[1]), start))


def _logistic(z: Array) -> Array:
    """The distribution function, with its first and second derivatives."""
    below = special.expit(z)
    return np.array([below, below * (1 - below), below * (1 - below) * (1 - 2 * below)])


def _normal(z: Array) -> Array:
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return np.array([special.ndtr(z), density, -z * density])

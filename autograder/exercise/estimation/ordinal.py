"""The proportional odds model. A positive coefficient means higher categories, as in statsmodels and R's polr."""

import numpy as np
from scipy import special

from autograder.exercise.estimation.newton import Array, Likelihood, Maximum, maximise


def proportional_odds(x: Array, y: Array) -> Maximum:
    """The coefficients, followed by the cut points. `x` has no intercept."""
    return maximise(*ordinal_likelihood(x, y))


def ordinal_likelihood(x: Array, y: Array) -> tuple[Likelihood, Array]:
    """The likelihood, and where to start."""
    _, level, counts = np.unique(y, return_inverse=True, return_counts=True)
    cuts = len(counts) - 1
    upper, lower = (np.column_stack([-x, np.eye(cuts + 1, cuts, k=shift)[level]]) for shift in (0, -1))

    def likelihood(parameters: Array) -> tuple[float, Array, Array]:
        at_most = np.where(level == cuts, 1, special.expit(upper @ parameters))
        below = np.where(level == 0, 0, special.expit(lower @ parameters))
        chance = at_most - below
        rise, fall = at_most * (1 - at_most) / chance, below * (1 - below) / chance
        scores = upper * rise[:, None] - lower * fall[:, None]
        bends = (upper.T * (rise * (1 - 2 * at_most))) @ upper - (lower.T * (fall * (1 - 2 * below))) @ lower
        return np.log(chance).sum(), scores.sum(axis=0), scores.T @ scores - bends

    return likelihood, np.append(np.zeros(x.shape[1]), special.logit(np.cumsum(counts)[:-1] / len(y)))

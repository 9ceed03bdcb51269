"""Poisson and negative binomial regression, with a log link."""

import numpy as np
from scipy import special

from autograder.exercise.estimation.newton import Maximum, maximise
from autograder.exercise.models.fitting import Array, nearest
from autograder.exercise.models.remembering import remembered

# Below this, counts vary no more than Poisson's, and alpha has no interior maximum.
_LEAST_ALPHA = 1e-6


@remembered
def poisson(x: Array, y: Array, offset: Array | float = 0) -> Maximum:
    constant = special.gammaln(y + 1).sum()

    def likelihood(b: Array) -> tuple[float, Array, Array]:
        log_mean = x @ b + offset
        mean = np.exp(log_mean)
        return y @ log_mean - mean.sum() - constant, x.T @ (y - mean), (x.T * mean) @ x

    weight = np.sqrt(y + 0.5)
    start = nearest(x * weight[:, None], (np.log(y + 0.5) - offset) * weight)
    return maximise(likelihood, start)


@remembered
def negative_binomial_at(x: Array, y: Array, offset: Array | float, alpha: float) -> Maximum:
    """With alpha taken as known. The covariance is from the expected information, as in a GLM and R's glm.nb."""
    fit = maximise(lambda b: _without_alpha(_likelihood(x, y, offset, b, alpha)), poisson(x, y, offset).b)
    mean = np.exp(x @ fit.b + offset)
    return fit._replace(covariance=np.linalg.inv((x.T * (mean / (1 + alpha * mean))) @ x))


@remembered
def negative_binomial(x: Array, y: Array, offset: Array | float = 0) -> tuple[Maximum, float]:
    """The fit and its alpha, where the variance is mean + alpha × mean². Both are estimated, as in statsmodels."""
    plain = poisson(x, y, offset)
    mean = np.exp(x @ plain.b + offset)
    alpha = float(np.sum((y - mean) ** 2 - y) / np.sum(mean**2))
    if alpha < _LEAST_ALPHA:
        return plain, 0.0

    def likelihood(both: Array) -> tuple[float, Array, Array]:
        height, gradient, information = _likelihood(x, y, offset, both[:-1], np.exp(both[-1]))
        # Far from the maximum the curvature in alpha may have the wrong sign, and Newton would walk away.
        if np.isfinite(information).all() and np.linalg.eigvalsh(information)[0] <= 0:
            information[-1, :-1] = information[:-1, -1] = 0
            information[-1, -1] = abs(information[-1, -1]) + abs(gradient[-1])
        return height, gradient, information

    fit = maximise(likelihood, np.append(plain.b, np.log(alpha)))
    return Maximum(fit.b[:-1], fit.covariance[:-1, :-1], fit.log_likelihood), float(np.exp(fit.b[-1]))


def _likelihood(
    x: Array, y: Array, offset: Array | float, b: Array, alpha: float
) -> tuple[float, Array, Array]:
    """In the coefficients and, last, log alpha."""
    size, mean = 1 / alpha, np.exp(x @ b + offset)
    total, log_share = size + mean, -np.log1p(mean * alpha)
    height = special.gammaln(y + size) - special.gammaln(size) - special.gammaln(y + 1)
    height = height + size * log_share + special.xlogy(y, mean / total)
    values, index = np.unique(y, return_inverse=True)  # The trigamma function is slow, and counts repeat.
    slope = special.digamma(y + size) - special.digamma(size) + log_share + (mean - y) / total
    bend = (
        (special.zeta(2, values + size) - special.zeta(2, size))[index]
        + alpha
        - 1 / total
        - (mean - y) / total**2
    )
    across = x.T @ (size * mean * (y - mean) / total**2)
    information = np.block(
        [
            [(x.T * (size * mean * (size + y) / total**2)) @ x, across[:, None]],
            [across[None, :], np.array([[-(size**2) * bend.sum() - size * slope.sum()]])],
        ]
    )
    return height.sum(), np.append(x.T @ (size * (y - mean) / total), -size * slope.sum()), information


def _without_alpha(likelihood: tuple[float, Array, Array]) -> tuple[float, Array, Array]:
    height, gradient, information = likelihood
    return height, gradient[:-1], information[:-1, :-1]

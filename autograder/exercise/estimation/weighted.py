"""Linear, logistic and Poisson regression with a weight for each row, as R's `weights=` and statsmodels give them."""

from dataclasses import replace

import numpy as np
from scipy import special

from autograder.exercise.estimation.newton import maximise
from autograder.exercise.models.fitting import INVERSE_LINKS, Array, Fit, least_squares, nearest


def weighted_fit(link: str, x: Array, y: Array, offset: Array | float, weights: Array) -> Fit:
    if link == "identity":
        return _least_squares(x, y - offset, weights)
    mean_of, is_binary = INVERSE_LINKS[link], link == "logit"
    constant = special.gammaln(y + 1)

    def likelihood(b: Array) -> tuple[float, Array, Array]:
        linear = x @ b + offset
        mean = mean_of(linear)
        height = y * linear - (np.logaddexp(0, linear) if is_binary else mean + constant)
        variance = mean * (1 - mean) if is_binary else mean
        return weights @ height, x.T @ (weights * (y - mean)), (x.T * (weights * variance)) @ x

    start = special.logit((y + 0.5) / 2) if is_binary else np.log(y + 0.5)
    b, covariance, height = maximise(likelihood, nearest(x, start - offset))
    return Fit(b, covariance, mean_of(x @ b + offset), height, np.inf)


def _least_squares(x: Array, y: Array, weights: Array) -> Fit:
    roots = np.sqrt(np.asarray_chkfinite(weights))
    fit = least_squares(x * roots[:, None], y * roots)
    return replace(fit, fitted=x @ fit.b, log_likelihood=fit.log_likelihood + np.log(roots).sum())

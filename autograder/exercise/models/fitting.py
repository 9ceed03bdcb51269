"""Least squares, maximum likelihood for a binary outcome, and robust covariances.

Keys do not use statsmodels for these: the audit then compares two independent computations, a new
statsmodels cannot move a mark, and a fit takes microseconds.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from autograder.exercise.models.remembering import remembered

Array = NDArray[Any]

INVERSE_LINKS: dict[str, Callable[[Any], Any]] = {
    "identity": lambda linear: linear,
    "log": np.exp,
    "logit": special.expit,
    "probit": special.ndtr,
}
ROBUST_KINDS = ("HC3", "HC2", "HC1", "HC0")


@dataclass(frozen=True)
class Fit:
    """`df` is the residual degrees of freedom where intervals use t, and infinite where they use z."""

    b: Array
    covariance: Array
    fitted: Array
    log_likelihood: float
    df: float

    @cached_property
    def se(self) -> Array:
        return np.sqrt(np.diag(self.covariance))

    def multiplier(self, level: float = 0.95) -> float:
        tail = (1 + level) / 2
        return float(special.ndtri(tail) if np.isinf(self.df) else special.stdtrit(self.df, tail))

    @property
    def p(self) -> Array:
        below = -np.abs(self.b / self.se)
        return 2 * (special.ndtr(below) if np.isinf(self.df) else special.stdtr(self.df, below))


def nearest(x: Array, y: Array) -> Array:
    """The least-squares solution. LAPACK prints a complaint of its own if it is given NaN."""
    return np.linalg.lstsq(np.asarray_chkfinite(x), np.asarray_chkfinite(y), rcond=None)[0]


@remembered
def least_squares(x: Array, y: Array) -> Fit:
    inverse = np.linalg.pinv(x)
    b = inverse @ y
    n, df = len(y), len(y) - x.shape[1]
    squares = float(np.sum((y - x @ b) ** 2))
    log_likelihood = -n / 2 * (np.log(2 * np.pi * squares / n) + 1)
    return Fit(b, inverse @ inverse.T * squares / df, x @ b, log_likelihood, df)


@remembered
def logistic(x: Array, y: Array, offset: Array | float = 0, penalty: Array | None = None) -> Fit:
    """Newton's method. `penalty` holds a ridge weight for each column."""
    x = np.asfortranarray(x)  # Weighting the rows is then several times as quick.
    # Start at the overall risk, with the offset cancelled, or the first step may overshoot.
    overall = np.full(len(y), special.logit(np.clip(y.mean(), 0.01, 0.99)))
    b: Any = nearest(x.T @ x, x.T @ (overall - offset))
    ridge = np.diag(np.zeros_like(b) if penalty is None else penalty)
    for _ in range(50):
        risk = 1 / (1 + np.exp(-np.maximum(x @ b + offset, -700)))  # Thrice as quick as expit.
        information = (x.T * (risk * (1 - risk))) @ x + ridge
        step = np.linalg.solve(information, x.T @ (y - risk) - ridge @ b)
        if np.abs(step).max(initial=0) < 1e-9:
            log_likelihood = float(np.log(np.abs(1 - y - risk)).sum())
            return Fit(b + step, np.linalg.inv(information), risk, log_likelihood, np.inf)
        b = b + step
    raise ValueError("the logistic model does not converge; a predictor may separate the outcomes")


def probit(x: Array, y: Array) -> Fit:
    """Newton's method, with the observed information as statsmodels uses it."""
    b, sign = np.zeros(x.shape[1]), 2 * y - 1
    for _ in range(50):
        linear = x @ b
        logs = special.log_ndtr(sign * linear)
        score = sign * np.exp(-(linear**2) / 2 - logs) / np.sqrt(2 * np.pi)
        information = (x.T * (score * (score + linear))) @ x
        step = np.linalg.solve(information, x.T @ score)
        if np.abs(step).max(initial=0) < 1e-9:
            return Fit(b, np.linalg.inv(information), special.ndtr(linear), float(logs.sum()), np.inf)
        b = b + step
    raise ValueError("the probit model does not converge")


@remembered
def log_link(x: Array, y: Array, *, binomial: bool) -> Fit:
    """Poisson or log-binomial regression, by Fisher scoring. All is NaN where it does not converge."""
    b = nearest(x.T @ x, x.sum(axis=0) * np.log(y.mean()))
    for _ in range(200):
        risk = np.exp(x @ b)
        dispersion = 1 - risk if binomial else np.ones_like(risk)
        information = (x.T * (risk / dispersion)) @ x
        step = nearest(information, x.T @ ((y - risk) / dispersion))
        if np.abs(step).max() < 1e-9 and dispersion.min() > 1e-6:
            return Fit(b, np.linalg.inv(information), risk, np.nan, np.inf)
        for _ in range(60):  # No fitted risk may reach 1.
            if not (binomial and np.max(x @ (b + step)) > -1e-9):
                break
            step = step / 2
        if np.abs(step).max() < 1e-12:
            break
        b = b + step
    return Fit(b * np.nan, information * np.nan, risk * np.nan, np.nan, np.inf)


def sandwich(fit: Fit, x: Array, y: Array, kind: str, weights: Array | float = 1) -> Fit:
    """The same fit with a robust covariance. `weights` are the fitted variances of a Poisson or logistic model."""
    bread = np.linalg.inv((x.T * weights) @ x)
    divisor: Any = 1 - x.shape[1] / len(y) if kind == "HC1" else 1
    if kind not in ("HC0", "HC1"):
        slack = 1 - weights * np.sum(x @ bread * x, axis=1)  # One minus each row's leverage.
        divisor = {"HC2": slack, "HC3": slack**2}[kind]
    filling = (x.T * ((y - fit.fitted) ** 2 / divisor)) @ x
    return replace(fit, covariance=bread @ filling @ bread)


def apart_from_intercept(method: Callable[[Array, Array], Fit], x: Array, y: Array) -> Fit:
    """Fits `x` with an intercept, to compare with a model that has none."""
    fit = method(np.column_stack([np.ones(len(y)), x]), y)
    return replace(fit, b=fit.b[1:], covariance=fit.covariance[1:, 1:])


def around(centre: Any, reach: Any) -> Array:
    return np.array([centre - reach, centre + reach])

"""Odds ratios within strata or matched sets: Mantel–Haenszel, and conditional logistic regression."""

import numpy as np

from autograder.exercise.estimation.newton import Likelihood, Maximum, maximise
from autograder.exercise.models.fitting import Array
from autograder.exercise.models.remembering import remembered


def two_by_two(outcome: Array, exposure: Array, strata: Array) -> Array:
    """Four rows, with a column for each stratum: exposed cases, exposed controls, unexposed cases, the rest."""
    stratum = np.unique(strata, return_inverse=True)[1]
    cells = [(exposure == exposed) & (outcome == case) for exposed in (1, 0) for case in (1, 0)]
    return np.array([np.bincount(stratum, cell) for cell in cells])


def mantel_haenszel(tables: Array) -> tuple[float, float]:
    """The log odds ratio, and its standard error by Robins, Breslow and Greenland."""
    (a, b, c, d), n = tables, tables.sum(axis=0)
    r, s, p, q = a * d / n, b * c / n, (a + d) / n, (b + c) / n
    variance = p @ r / r.sum() ** 2 + (p @ s + q @ r) / (r.sum() * s.sum()) + q @ s / s.sum() ** 2
    return float(np.log(r.sum() / s.sum())), float(np.sqrt(variance / 2))


def mantel_haenszel_statistic(tables: Array, *, corrected: bool) -> float:
    """Chi-squared on one degree of freedom, with or without the continuity correction."""
    a, b, c, d = tables = tables[:, tables.sum(axis=0) > 1]
    n = tables.sum(axis=0)
    excess = abs(np.sum(a - (a + b) * (a + c) / n))
    variance = np.sum((a + b) * (c + d) * (a + c) * (b + d) / (n**2 * (n - 1)))
    return float((excess - 0.5 * (corrected and excess >= 0.5)) ** 2 / variance)


@remembered
def conditional_logistic(x: Array, y: Array, sets: Array) -> Maximum:
    return maximise(conditional_likelihood(x, y, sets), np.zeros(x.shape[1]))


def conditional_likelihood(x: Array, y: Array, sets: Array) -> Likelihood:
    """Exact, for any number of cases in a set.

    It sums over every way to choose a set's cases, adding one member at a time, for all sets at once.
    """
    member_of = np.unique(sets, return_inverse=True)[1]
    sizes, cases = np.bincount(member_of), np.bincount(member_of, y).astype(int)
    x = (
        x
        - np.array([np.bincount(member_of, column) / sizes for column in x.T])
        .reshape(-1, len(sizes))
        .T[member_of]
    )
    order = np.argsort(member_of, kind="stable")
    seat = np.arange(len(order)) - np.searchsorted(member_of[order], member_of[order])
    seated, present = np.zeros((sizes.max(), len(sizes), x.shape[1])), np.zeros((sizes.max(), len(sizes)))
    seated[seat, member_of[order]], present[seat, member_of[order]] = x[order], 1
    own = (np.arange(len(sizes)), cases)

    def likelihood(b: Array) -> tuple[float, Array, Array]:
        # For each set and number of cases chosen so far: the log of the sum, and the mean and square of their x.
        log_sum = np.full((len(sizes), cases.max() + 1), -np.inf)
        log_sum[:, 0] = 0
        mean, square = np.zeros((*log_sum.shape, len(b))), np.zeros((*log_sum.shape, len(b), len(b)))
        for values, here in zip(seated, present, strict=True):
            log_with = log_sum[:, :-1] + np.where(here, values @ b, -np.inf)[:, None]
            log_sum[:, 1:] = np.logaddexp(log_sum[:, 1:], log_with)
            share = np.exp(log_with - np.where(np.isfinite(log_with), log_sum[:, 1:], 0))[..., None]
            before, added = mean[:, :-1], values[:, None, :]
            mixed = added[..., :, None] * (before + added / 2)[..., None, :]
            square_with = square[:, :-1] + mixed + mixed.swapaxes(-1, -2)
            square[:, 1:] += share[..., None] * (square_with - square[:, 1:])
            mean[:, 1:] += share * (before + added - mean[:, 1:])
        information = square[own].sum(axis=0) - mean[own].T @ mean[own]
        return y @ x @ b - log_sum[own].sum(), y @ x - mean[own].sum(axis=0), information

    return likelihood

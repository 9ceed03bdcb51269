"""Cox regression, the Kaplan–Meier curve and the log-rank test, for right-censored times."""

from typing import NamedTuple

import numpy as np

from autograder.exercise.estimation.newton import Likelihood, Maximum, maximise
from autograder.exercise.models.fitting import Array
from autograder.exercise.models.remembering import remembered


@remembered
def cox(x: Array, time: Array, event: Array, strata: Array | None = None, *, efron: bool = True) -> Maximum:
    """Tied times are handled by Efron's method, or else by Breslow's."""
    return maximise(cox_likelihood(x, time, event, strata, efron=efron), np.zeros(x.shape[1]))


def cox_likelihood(x: Array, time: Array, event: Array, strata: Array | None, *, efron: bool) -> Likelihood:
    stratum = np.zeros(len(time), dtype=int) if strata is None else np.unique(strata, return_inverse=True)[1]
    order = np.lexsort((-time, stratum))
    x, time, died, stratum = (x - x.mean(axis=0))[order], time[order], event[order] == 1, stratum[order]
    # In this order, those at risk at a time run from the start of its stratum to the end of its tie.
    tie = np.cumsum(np.append(True, (np.diff(time) != 0) | (np.diff(stratum) != 0))) - 1
    at = tie[died]
    first, last = np.searchsorted(stratum, stratum[died]), np.searchsorted(tie, at, side="right")
    tied_from, tied_to = np.searchsorted(at, at), np.searchsorted(at, at, side="right")
    gone = (np.arange(len(at)) - tied_from) / (tied_to - tied_from) * efron
    columns = np.column_stack([np.ones(len(x)), x])

    def likelihood(b: Array) -> tuple[float, Array, Array]:
        risk = np.exp(x @ b)
        weighted = columns * risk[:, None]
        sums = _between(weighted, first, last) - gone[:, None] * _between(weighted[died], tied_from, tied_to)
        total, means = sums[:, 0], sums[:, 1:] / sums[:, :1]
        hazard = _covering(1 / total, first, last, len(x))
        hazard[died] -= _covering(gone / total, tied_from, tied_to, len(at))
        information = (x.T * (risk * hazard)) @ x - means.T @ means
        return np.sum(x[died] @ b - np.log(total)), (x[died] - means).sum(axis=0), information

    return likelihood


def _between(rows: Array, start: Array, stop: Array) -> Array:
    """The sum of the rows in each range."""
    running = np.vstack([np.zeros(rows.shape[1]), np.cumsum(rows, axis=0)])
    return running[stop] - running[start]


def _covering(values: Array, start: Array, stop: Array, count: int) -> Array:
    """For each row, the sum of the values whose range holds it."""
    changes = np.bincount(start, values, count + 1) - np.bincount(stop, values, count + 1)
    return np.cumsum(changes)[:-1]


class Curve(NamedTuple):
    """From time 0, and then from each time observed. `variance` is Greenwood's, of log survival."""

    times: Array
    survival: Array
    variance: Array

    def step_at(self, time: float) -> int:
        return int(np.searchsorted(self.times, time, side="right")) - 1


def kaplan_meier(time: Array, event: Array) -> Curve:
    times = np.unique(time)
    at_risk, events = _counts(times, time, event)
    with np.errstate(divide="ignore"):
        variance = np.cumsum(events / (at_risk * (at_risk - events)))
    return Curve(np.append(0, times), np.append(1, np.cumprod(1 - events / at_risk)), np.append(0, variance))


def log_rank(time: Array, event: Array, group: Array) -> tuple[float, int]:
    """The chi-squared statistic and its degrees of freedom."""
    times = np.unique(time[event == 1])
    by_group = np.array([_counts(times, time[group == one], event[group == one]) for one in np.unique(group)])
    at_risk, events = by_group.sum(axis=0)
    shares = by_group[1:, 0] / at_risk
    excess = (by_group[1:, 1] - shares * events).sum(axis=1)
    spread = events * (at_risk - events) / np.maximum(at_risk - 1, 1)
    variance = np.diag(shares @ spread) - (shares * spread) @ shares.T
    return float(excess @ np.linalg.solve(variance, excess)), len(excess)


def _counts(times: Array, time: Array, event: Array) -> tuple[Array, Array]:
    """How many are at risk at each of `times`, and how many have the event then."""
    ended = np.sort(time[event == 1])
    events = np.searchsorted(ended, times, side="right") - np.searchsorted(ended, times)
    return (len(time) - np.searchsorted(np.sort(time), times)).astype(float), events.astype(float)

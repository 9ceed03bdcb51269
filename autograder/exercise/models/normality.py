"""The Shapiro–Wilk test, by Royston's approximations (1992), which SciPy and R use too.

Importing scipy.stats would take longer than judging a whole class.
"""

import numpy as np
from scipy import special

from autograder.exercise.models.fitting import Array

# Corrections to the two outermost weights, as polynomials in 1/√n.
_OUTERMOST = (-2.706056, 4.434685, -2.071190, -0.147981, 0.221157, 0)
_SECOND = (-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0)


def shapiro_wilk(values: Array) -> tuple[float, float]:
    """W and its p-value."""
    n = len(values)
    if n < 4:
        raise ValueError("the Shapiro–Wilk test needs at least four values")
    scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    corrections = [np.polyval(each, n**-0.5) for each in ((_SECOND, _OUTERMOST) if n > 5 else (_OUTERMOST,))]
    count = len(corrections)
    outer = scores[-count:] / np.linalg.norm(scores) + corrections
    inner = scores[count:-count]
    inner = inner / np.linalg.norm(inner) * np.sqrt(1 - 2 * outer @ outer)
    weights = np.concatenate([-outer[::-1], inner, outer])
    w = (weights @ np.sort(values)) ** 2 / (n * np.var(values))
    if n > 11:
        transformed = np.log(1 - w)
        mean = np.polyval((0.0038915, -0.083751, -0.31082, -1.5861), np.log(n))
        spread = np.exp(np.polyval((0.0030302, -0.082676, -0.4803), np.log(n)))
    else:
        transformed = -np.log(0.459 * n - 2.273 - np.log(1 - w))
        mean = np.polyval((-0.0006714, 0.025054, -0.39978, 0.544), n)
        spread = np.exp(np.polyval((-0.0020322, 0.062767, -0.77857, 1.3822), n))
    return float(w), float(special.ndtr((mean - transformed) / spread))

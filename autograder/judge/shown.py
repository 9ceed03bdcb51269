"""Reads back the numbers that a stored verdict shows."""

import math


def numbers_shown(shown: str) -> tuple[float, ...]:
    """Those of a verdict's `given` or `expected`, in rising order; none if it is not plain numbers."""
    try:
        numbers = sorted(float(part.strip('"')) for part in shown.strip("()").split(", "))
    except ValueError:
        return ()
    return tuple(numbers) if len(numbers) <= 2 and all(map(math.isfinite, numbers)) else ()

"""Keeps the latest fits, since a key's plots and a student's slips ask for the same ones again."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
KEPT = 16


class _Call:
    """Two calls are equal when their arguments have the same contents."""

    def __init__(self, args: tuple[Any, ...], options: dict[str, Any]) -> None:
        self.args, self.options = args, options
        self.contents = (*options, *map(_contents, (*args, *options.values())))

    def __hash__(self) -> int:
        return 0  # Comparing stops at the first difference, and hashing would read every byte.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Call) and self.contents == other.contents


def remembered(fit: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function of arrays whose result nobody changes."""
    cached = lru_cache(KEPT)(lambda call: fit(*call.args, **call.options))

    @wraps(fit)
    def fit_once(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        result: Result = cached(_Call(args, options))
        return result

    return fit_once


def _contents(value: Any) -> Any:
    if value is None:
        return None
    array = np.asarray(value)
    return array.shape, array.dtype.str, array.tobytes("F")

"""The result of one check on a plot. It has a file of its own so that reading marks does not load NumPy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlotFinding:
    """`passed` is None when there was no drawing to look at."""

    passed: bool | None
    text: str

"""How a table's columns are coded, and how a model uses their levels."""

from typing import Any

import pandas as pd

from autograder.exercise.models.design import columns_in
from autograder.exercise.models.fitted import Fitted

MOST_LEVELS = 8


def levels_of(column: str, data: pd.DataFrame) -> list[Any]:
    """Empty for a column with many values."""
    values = data[column].to_numpy()
    if len(pd.unique(values[:50])) > MOST_LEVELS + 1:
        return []
    levels = [level for level in pd.unique(values).tolist() if not pd.isna(level)]
    return sorted(levels) if len(levels) <= MOST_LEVELS else []


def reference_of(model: Fitted, column: str) -> Any:
    """The level that has no coefficient of its own; None where the column is not fitted by levels."""
    data = model.design.data
    levels, names = (
        levels_of(column, data),
        [name for name in model.terms if column in columns_in(name, data)],
    )
    if not any("[" in name for name in names):
        return levels[0] if len(levels) == 2 else None
    bare = [level for level in levels if not any(f"[T.{level}]" in name for name in names)]
    return bare[0] if len(bare) == 1 else None


def binary_outcome(model: Fitted) -> str:
    columns = columns_in(model.asked.outcome, model.design.data)
    return columns[-1] if columns and levels_of(columns[-1], model.design.data) == [0, 1] else ""


def measured(data: pd.DataFrame) -> list[str]:
    """The columns of numbers that a formula can name."""
    return [
        str(name) for name, dtype in data.dtypes.items() if dtype.kind in "if" and str(name).isidentifier()
    ]

"""A model that a student's record says they fitted. It is a claim, and no part of it is ever evaluated."""

import math
from dataclasses import dataclass
from typing import Any

MOST_MODELS = 40
MOST_TERMS = 60
LONGEST_NAME = 120
_TEXTS = ("name", "family", "link", "outcome", "offset", "covariance", "ties")


@dataclass(frozen=True)
class FittedModel:
    """`terms` are the names of the coefficients, as Python or R prints them. `rows` is 0 when unknown."""

    terms: tuple[str, ...]
    coefficients: tuple[float, ...]
    rows: int = 0
    name: str = ""
    family: str = ""
    link: str = ""
    outcome: str = ""
    offset: str = ""
    covariance: str = ""
    ties: str = ""
    penalised: bool = False
    weighted: bool = False


def read_models(described: Any) -> list[FittedModel]:
    """The well-formed ones among the latest descriptions. A model only explains answers, so the rest are dropped."""
    latest = described[-MOST_MODELS:] if isinstance(described, list | tuple) else []
    return list(dict.fromkeys(filter(None, map(_read, latest))))


def _read(described: Any) -> FittedModel | None:
    if not isinstance(described, dict):
        return None
    terms, values, rows = described.get("terms"), described.get("coefficients"), described.get("rows")
    if not (
        isinstance(terms, list) and isinstance(values, list) and 0 < len(terms) == len(values) <= MOST_TERMS
    ):
        return None
    texts: dict[str, Any] = {field: described.get(field) or "" for field in _TEXTS}
    if not all(isinstance(text, str) and len(text) <= LONGEST_NAME for text in (*terms, *texts.values())):
        return None
    if not all(
        isinstance(value, int | float) and abs(value) < 1e100 and math.isfinite(value) for value in values
    ):
        return None
    count = int(rows) if isinstance(rows, int | float) and 0 < rows < 1e9 else 0
    flags: dict[str, Any] = {field: described.get(field) is True for field in ("penalised", "weighted")}
    return FittedModel(tuple(terms), tuple(values), count, **texts, **flags)

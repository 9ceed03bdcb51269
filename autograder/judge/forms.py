"""Reads an encoded answer as the number, interval or option that a question asks for."""

import math
import re
from typing import Any

WANTED = {
    "number": "one number",
    "interval": "two numbers, as in (lower, upper)",
    "row": "one whole number",
}
_OPTION_WITH_TEXT = re.compile(r"\(?(\w)[).:](\s.*)?", re.S)
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*%?"
_UNIT = r"(?:\s+[^\W\d][^\d]*)?"
_ONE = re.compile(rf"({_NUMBER}){_UNIT}", re.I)
_TWO = re.compile(
    rf"(?:95\s*%\s*ci[\s:,=]*)?[(\[]?\s*({_NUMBER})\s*(?:to|[-–—,;])\s*({_NUMBER})\s*[)\]]?{_UNIT}", re.I
)
_TINY = re.compile(r"p?\s*<\s*0?\.000*1", re.I)  # As papers give a very small p-value.


class Malformed(Exception):
    """The answer cannot be compared with anything; the message tells the student why."""


def read_answer(
    answer: Any, kind: str, options: list[str], in_percent: bool = False
) -> tuple[float, ...] | str:
    """The option chosen, or the numbers in rising order. "47%" is 0.47, unless the question is `in_percent`."""
    quoted = ", ".join(f'"{option}"' for option in options)
    wanted = f"one of {quoted}, in quotes" if kind == "choice" else WANTED[kind]

    def malformed(holds: object) -> Malformed:
        return Malformed(f"This should be {wanted}, but it holds {holds}.")

    if isinstance(answer, dict):
        raise malformed(answer.get("holds"))
    if kind == "choice":
        text = str(answer).strip().casefold()
        if labelled := _OPTION_WITH_TEXT.fullmatch(text):
            text = labelled[1]
        for option in options:
            if option.casefold() == text:
                return option
        raise malformed(show(answer))
    items = answer if isinstance(answer, list) else [answer]
    try:
        values = [value for item in items for value in _numbers(item, kind, in_percent)]
    except (TypeError, ValueError, OverflowError):
        raise malformed(show(answer)) from None
    if len(values) != (2 if kind == "interval" else 1):
        raise malformed("one number" if len(values) == 1 else f"{len(values)} numbers")
    if not all(map(math.isfinite, values)) or (kind == "row" and not values[0].is_integer()):
        raise malformed(show(answer))
    return tuple(sorted(values))


def _numbers(item: Any, kind: str, in_percent: bool) -> list[float]:
    if not isinstance(item, str):
        return [float(item)]
    text = item.replace("−", "-").strip()
    if _TINY.fullmatch(text):
        return [0.0]
    found = (_TWO.fullmatch(text) if kind == "interval" else None) or _ONE.fullmatch(text)
    if not found:
        raise ValueError(text)
    divisor = 100 if any("%" in part for part in found.groups()) and not in_percent else 1
    return [float(f"{float(part.rstrip('% ')) / divisor:.15g}") for part in found.groups()]


def show(value: Any) -> str:
    """An answer or a right value, as feedback prints it."""
    if isinstance(value, list | tuple):
        return show(value[0]) if len(value) == 1 else f"({', '.join(map(show, value))})"
    if isinstance(value, dict):
        return str(value.get("holds"))
    if isinstance(value, str):
        return f'"{value}"'
    return f"{value:.6g}" if isinstance(value, float) else str(value)

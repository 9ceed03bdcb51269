"""An axis of a matplotlib figure, as a person reads it from its label and its ticks."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

_NUMBER = re.compile(r"([-+]?\d+(?:\.(\d+))?) ?([^\d]*)")


class Axis(NamedTuple):
    """`as_read` turns positions into the numbers that the ticks give them. `ticks` are those in words."""

    label: str
    is_log: bool
    limits: list[float]
    ticks: list[tuple[float, str]]
    as_read: Callable[[Any], Any]


def read_axis(axes: Any, side: str) -> Axis:
    """A shared axis needs only one label."""
    limits = np.sort(getattr(axes, f"get_{side}lim")())
    siblings = [axes, *getattr(axes, f"get_shared_{side}_axes")().get_siblings(axes)]
    shown = [getattr(each, f"{side}axis") for each in siblings if each.axison]
    shown = [axis for axis in shown if axis.get_visible()]
    labels = [*(axis.get_label_text() for axis in shown), getattr(axes.figure, f"get_sup{side}label")()]
    label = next(filter(str.strip, labels), "")
    ticks = next(filter(None, map(_ticks, shown)), [])
    as_read, unit = _numbering(ticks)
    in_words = [] if as_read else [tick for tick in ticks if _has_letters(tick[1])]
    is_log = as_read is np.exp or as_read is _ten_to or _is_log(getattr(axes, f"{side}axis"))
    as_read = as_read or np.asarray
    limits = np.clip(as_read(limits), -1e100, 1e100)
    return Axis(f"{label} ({unit})" if label and unit else label, is_log, list(limits), in_words, as_read)


def _ticks(axis: Any) -> list[tuple[float, str]]:
    """Those that the student may have worded. matplotlib's own numbers say nothing new."""
    from matplotlib.ticker import LogFormatter, ScalarFormatter

    formatter, shown = axis.get_major_formatter(), axis.get_tick_params()
    switches = [on for name, on in shown.items() if re.fullmatch("label(left|right|top|bottom)", name)]
    if isinstance(formatter, ScalarFormatter | LogFormatter) or (switches and not any(switches)):
        return []
    places = axis.get_majorticklocs()
    texts = formatter.format_ticks(places)
    return [(float(place), str(text)) for place, text in zip(places, texts, strict=True) if text]


def _numbering(ticks: list[tuple[float, str]]) -> tuple[Callable[[Any], Any] | None, str]:
    """Ticks may show percentages for shares, or ratios for their logarithms, and may carry a unit."""
    numbers = [found for _, text in ticks if (found := _NUMBER.fullmatch(text.replace("−", "-")))]
    units = {number[3] for number in numbers}
    if len(ticks) < 3 or len(numbers) < len(ticks) or len(units) > 1:
        return None, ""
    places = np.array([place for place, _ in ticks])
    values = np.array([float(number[1]) for number in numbers])
    rounding = np.array([0.51 * 10.0 ** -len(number[2] or "") for number in numbers])
    with np.errstate(all="ignore"):
        factor = (values / places)[np.abs(places).argmax()]
        readings: list[Callable[[Any], Any]] = [np.asarray, np.exp, _ten_to, lambda at: 100 * at]
        for as_read in readings + [lambda at: factor * at] * bool(factor > 0):
            if (np.abs(as_read(places) - values) <= rounding).all():
                return as_read, units.pop()
    return None, ""


def _ten_to(power: Any) -> Any:
    return 10.0**power


def _has_letters(text: str) -> bool:
    return bool(re.search(r"[^\W\d]", re.sub(r"\\mathdefault|\\times|\de[-+]?\d", "", text)))


def _is_log(axis: Any) -> bool:
    """By what it does, since seaborn makes logarithmic scales of its own."""
    with np.errstate(all="ignore"):
        steps = np.diff(np.ravel(axis.get_transform().transform(np.array([0.5, 1, 2, 4]))))
    return bool(np.allclose(steps, steps[0]))

"""Finds the numbers in a written answer, and says which known value each one is."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

from autograder.frozen import Frozen

Tone = Literal["right", "mistake", "unmatched", "plain"]

NUMBER = re.compile(
    r"(?<![\w.#^])(?P<minus>(?<![%)\]])[-−–])?"
    r"(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d*[.·]\d+|\d+,\d+(?![\d.]\d)|\d+)"
    r"(?:[eE](?P<power>[-−+]?\d{1,2}))?(?![\d]|(?:st|nd|rd|th)\b)"
)
_LEVEL = re.compile(r"\s*(%|per ?cent)\s*(CI|C\.I|conf|cred|pred|PI\b|int|Wald|boot|limit)", re.IGNORECASE)
IN_HUNDREDS = re.compile(r"%|per ?cent|\bpoints?\b|\bpp\b|\b100\b|hundred", re.IGNORECASE)
_LIMIT = re.compile(r"(<|&lt;|≤)=?\s*$")
_SENTENCE_END = re.compile(r"[.!?]\s|\n\n")
LONGEST_NUMBER = 25
GIVEN = "Given in the exercise"


class Value(Frozen, frozen=True):
    """A number that an answer might quote. `end` tells the two ends of an interval apart.

    `scale` is what the rubric wants it multiplied by. `mistake` is empty for a right value.
    `margin` is how far off it may be beyond its rounding, as a bootstrap's result may.
    `is_guess`: nothing else suggests that the student made this mistake, so a match needs more digits.
    """

    name: str
    label: str
    number: float
    end: int = 0
    scale: float = 1
    mistake: str = ""
    margin: float = 0
    is_count: bool = False
    is_guess: bool = False


@dataclass(frozen=True)
class Quote:
    """A number as it was written. `values` are the right ones that it gives closely enough to count."""

    start: int
    stop: int
    tone: Tone
    meaning: str
    values: tuple[Value, ...] = ()
    is_guess: bool = False


def numbers_in(text: str) -> set[str]:
    return {found["digits"] for found in NUMBER.finditer(text)}


def check_numbers(
    text: str,
    values: Sequence[Value],
    given: Set[str],
    elsewhere: Set[str] = frozenset(),
    mistakes: Iterable[Value] = (),
) -> list[Quote]:
    """`given` are the numbers that the question supplies, and `elsewhere` those in the rest of the exercise.

    `values` are right. `mistakes` take long to work out, and are asked for only if some number is not right.
    """
    right, wrong = _Values(values), _Values(mistakes)
    found = [number for number in NUMBER.finditer(text) if len(number[0]) <= LONGEST_NUMBER]
    return [_quote(number, right, wrong, given, elsewhere) for number in found]


class _Values:
    """An answer's every number is compared with hundreds of values, so most are ruled out by their size alone."""

    def __init__(self, values: Iterable[Value]) -> None:
        self._values = values

    @cached_property
    def _sizes(self) -> list[tuple[Value, float, float]]:
        forms = ((value, true, margin) for value in self._values for true, margin, _ in _forms(value, True))
        return [(value, abs(true), margin + 1e-8 * abs(true)) for value, true, margin in forms]

    def matching(self, number: re.Match[str], in_hundreds: bool) -> list[tuple[Value, str, bool]]:
        spellings = list(readings(number))
        near = dict.fromkeys(
            value
            for value, size, margin in self._sizes
            for written, unit in spellings
            if abs(abs(written) - size) <= unit + abs(margin)
        )
        return [(value, *how) for value in near if (how := _match(number, value, in_hundreds))]


def _quote(
    number: re.Match[str],
    values: _Values,
    mistakes: _Values,
    given: Set[str],
    elsewhere: Set[str],
) -> Quote:
    text, quote = number.string, partial(Quote, *number.span())
    if _LEVEL.match(text, number.end()) or number["digits"].replace(",", "") in given:
        return quote("plain", GIVEN)
    if _LIMIT.search(text[max(0, number.start() - 8) : number.start()]):
        return quote("plain", "A limit, which is not checked")
    in_hundreds = bool(IN_HUNDREDS.search(sentence_around(number)))
    matches = values.matching(number, in_hundreds)
    if right := [(value, how) for value, how, is_close in matches if is_close]:
        return quote("right", right[0][0].label + right[0][1], tuple(value for value, _ in right))
    if number["digits"] in elsewhere or number["digits"] == "100":
        return quote("plain", GIVEN)
    if matches:
        return quote("plain", f"{matches[0][0].label}, perhaps, but rounded too far to tell")
    for value, _, is_close in mistakes.matching(number, in_hundreds):
        if is_close:
            return quote("mistake", f"{value.label}: {value.mistake}", is_guess=value.is_guess)
    return quote("unmatched", "No match")


def sentence_around(number: re.Match[str]) -> str:
    """Without the 95% of an interval, which is no percentage."""
    text, start = number.string, number.start()
    before = _SENTENCE_END.split(text[max(0, start - 300) : start])[-1]
    after = _SENTENCE_END.split(text[start : start + 300])[0]
    return _LEVEL.sub("", before + after)


def _match(number: re.Match[str], value: Value, in_hundreds: bool) -> tuple[str, bool] | None:
    """How the number gives the value, and whether it has the digits to rule out chance."""
    best = None
    for written, unit in readings(number):
        for true, margin, how in _forms(value, in_hundreds):
            unsigned = true < 0 and not number["minus"]
            distance = abs(written - (-true if unsigned else true))
            allowed = 0 if value.is_count else unit / 2 + margin
            if distance <= allowed + 1e-9 * abs(true):
                # One figure is how p-values are written. Otherwise it tells little.
                is_close = value.is_count or abs(written) >= 9.99 * unit or distance == 0 or unit <= 0.01
                if how.startswith(", as a percentage") and value.is_guess and abs(written) < 99.9 * unit:
                    continue
                best = how + (", without its minus sign" if unsigned else ""), is_close and written != 0
                if best[1]:
                    return best
    return best


def readings(number: re.Match[str]) -> Iterator[tuple[float, float]]:
    """Its value and the unit of its last digit. A comma may part thousands or stand for a point.

    A number such as 180 may have been rounded to tens.
    """
    digits = number["digits"].replace("·", ".")
    power = 10.0 ** int((number["power"] or "0").replace("−", "-"))
    spellings = [] if "," in digits and not re.search(r",\d{3}\b", digits) else [digits.replace(",", "")]
    if digits.count(",") == 1 and "." not in digits:
        spellings.append(digits.replace(",", "."))
    for spelling in spellings:
        sign = -1 if number["minus"] else 1
        decimals = -1 if re.fullmatch(r"\d[1-9]0", spelling) else len(spelling.partition(".")[2])
        yield sign * float(spelling) * power, 10.0**-decimals * power


def _forms(value: Value, in_hundreds: bool) -> Iterator[tuple[float, float, str]]:
    """The ways to state it, also after rounding to three figures on the way."""
    if not math.isfinite(value.number):
        return
    for true in {value.number} if value.is_count else {value.number, float(f"{value.number:.3g}")}:
        yield (
            true * value.scale,
            value.margin * value.scale,
            "" if value.scale == 1 else f", × {value.scale:g}",
        )
        if in_hundreds and value.scale == 1 and not value.is_count:
            if abs(true) < 1:
                yield 100 * true, 100 * value.margin, ", as a percentage"
            if true > 0 and "ratio" in value.label.lower():
                yield 100 * (true - 1), 100 * value.margin, ", as a percentage change"

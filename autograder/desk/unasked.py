"""Gives a meaning to numbers that match no answer, where so many candidates do not make a match likely by chance."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from autograder.desk.numbers import LONGEST_NUMBER, NUMBER, Quote, readings, sentence_around

_OF_AN_ESTIMATE = ("", ", lower end", ", upper end")
# A wrong number is usually within a quarter of the right one. At most this share of such numbers may match.
_NEARBY, _MOST_CHANCE = 0.25, 0.11
_FURTHEST_PARTNER = 40  # Letters between an estimate and its limit, or a count and its percentage.
_PRINTED = "In what their own code printed, and not checked"


@dataclass(frozen=True)
class Fact:
    """Numbers that are quoted together, such as an estimate and its limits.

    The sentence must have all the `cues`. The first `counts` numbers are whole, and one after them is a
    percentage. `parts` are added to the label to tell the numbers apart.
    """

    label: str
    numbers: tuple[float, ...]
    cues: tuple[str, ...] = ()
    counts: int = 0
    parts: tuple[str, ...] = ("", "", "")
    is_estimate: bool = False

    def name_of(self, at: int) -> str:
        return self.label + (_OF_AN_ESTIMATE if self.is_estimate else self.parts)[at]


@dataclass(frozen=True)
class _Fit:
    """Which number of which fact a quote could be, and whether that alone rules out chance."""

    matches: list[tuple[int, int]]
    is_telling: bool


def needs_facts(quotes: Iterable[Quote]) -> bool:
    return any(quote.tone == "unmatched" or quote.is_guess for quote in quotes)


def with_facts(text: str, quotes: Sequence[Quote], facts: Sequence[Fact], printed: str) -> list[Quote]:
    """`printed` is the output of the student's code. A fact never supports a tick."""
    shown = (number for number in NUMBER.finditer(printed) if len(number[0]) <= LONGEST_NUMBER)
    own = [Fact("", (value,)) for value in {value for number in shown for value, _ in readings(number)}]
    numbers = {number.start(): number for number in NUMBER.finditer(text)}
    true_numbers, printed_numbers = _Facts(facts), _Facts(own)
    fits = [true_numbers.fit(numbers[quote.start]) for quote in quotes]
    found = []
    for quote, fit in zip(quotes, fits, strict=True):
        beside = [
            match
            for other, others_fit in zip(quotes, fits, strict=True)
            if 0 < max(other.start - quote.stop, quote.start - other.stop) <= _FURTHEST_PARTNER
            and other is not quote
            for match in others_fit.matches
        ]
        paired = [one for one in fit.matches if any(one[0] == two[0] and one != two for two in beside)]
        fact, at = next(iter(paired or fit.matches * fit.is_telling), (None, 0))
        if fact is not None and (quote.tone == "unmatched" or (quote.is_guess and at < facts[fact].counts)):
            quote = replace(quote, tone="right", meaning=f"{facts[fact].name_of(at)} (not asked for)")
        elif fact is not None and quote.is_guess:
            quote = replace(quote, meaning=f"{quote.meaning}, or else: {facts[fact].name_of(at)}")
        elif quote.tone == "unmatched" and printed_numbers.fit(numbers[quote.start]).is_telling:
            quote = replace(quote, tone="plain", meaning=_PRINTED)
        found.append(quote)
    return found


class _Facts:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self._facts, self._cues = facts, {cue for fact in facts for cue in fact.cues}
        self._cued = cache(self._cued_by)

    def fit(self, number: re.Match[str]) -> _Fit:
        is_percentage = bool(re.match(r"\s*(%|per ?cent)", number.string[number.end() : number.end() + 10]))
        for written, unit in readings(number):
            matches, rivals = [], set()
            for index, at, true in self._cued(sentence_around(number)) if abs(written) >= 9.99 * unit else ():
                miss = abs(written - (true if number["minus"] else abs(true)))
                if not miss <= _NEARBY * abs(written):
                    continue
                counts = self._facts[index].counts
                is_count = at < counts
                if counts and (is_count == is_percentage or (is_count and unit < 1)):
                    continue
                rivals.add((round(abs(true)), 1.0) if is_count else (round(abs(true) / unit), unit))
                if miss <= (0 if is_count else 0.5001 * unit):
                    matches.append((index, at))
            if matches:
                chance = sum(width for _, width in rivals) / (2 * _NEARBY * abs(written))
                return _Fit(matches, chance <= _MOST_CHANCE)
        return _Fit([], False)

    def _cued_by(self, sentence: str) -> list[tuple[int, int, float]]:
        """Each number that this sentence may quote, after the place of its fact and its place in the fact."""
        said = {cue for cue in self._cues if re.search(cue, sentence, re.I)}
        cued = ((index, fact) for index, fact in enumerate(self._facts) if said.issuperset(fact.cues))
        return [(index, at, float(true)) for index, fact in cued for at, true in enumerate(fact.numbers)]

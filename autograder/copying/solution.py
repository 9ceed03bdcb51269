"""Written answers that are in the published solution's own words."""

import re
from collections.abc import Iterator, Sequence

from autograder.copying.wording import Scaffold, Span, Text
from autograder.exercise.blocks import Block, Code, Discussion, Written

RUN = 5
FEWEST_WORDS = 24  # The course teaches how to word a result, so one sentence may well be the solution's.

Spans = tuple[list[Span], list[Span]]


class Solution:
    def __init__(self, blocks: Sequence[Block], scaffold: Scaffold) -> None:
        prose = [block.answer for block in blocks if isinstance(block, Written)]
        prose += [block.text for block in blocks if isinstance(block, Discussion)]
        self.text = scaffold.own_text((False, _with_numbers(each)) for each in prose)
        code = (each for block in blocks if isinstance(block, Code) for each in (block.source, block.r))
        self.code = scaffold.own_text((True, each) for each in code)
        given = set(_runs(scaffold.words))
        self._starts = {run: at for at, run in enumerate(_runs(self.text.words)) if run not in given}

    def shared_with(self, text: Text) -> Spans | None:
        """The runs in the student's text and in the solution, if there are enough of them to tell."""
        starts = [(at, self._starts[run]) for at, run in enumerate(_runs(text.words)) if run in self._starts]
        words = {at + step for at, _ in starts for step in range(RUN) if text.words[at + step].isalpha()}
        if len(words) < FEWEST_WORDS:
            return None
        return [(at, at + RUN - 1) for at, _ in starts], [(at, at + RUN - 1) for _, at in starts]


def _runs(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[step:] for step in range(RUN)), strict=False)


def _with_numbers(myst: str) -> str:
    """As the page shows it, with 0 for each value that the page works out."""

    def value(role: re.Match[str]) -> str:
        return "0 to 0" if " to " in role[0] else "0"

    return re.sub(r"(?<!\n)\n(?!\n)", " ", re.sub(r"\{eval\}`[^`]*`", value, myst))

"""Turns what a student wrote into words that light disguise does not change."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

NUMBER, OWN_NAME = "<number>", "<name>"

_PROSE = re.compile(r"(?P<number>\d+(?:[.,]\d+)*)|[^\W\d_]+")
_CODE = re.compile(
    r"(?P<prose>#.*|\"[^\"\n]*\"|'[^'\n]*')|(?P<number>\d*\.?\d+)|(?P<name>[^\W\d]\w*)|<-|[^\s\w(),;\[\]{}]"
)
_ASSIGNED = re.compile(r"(?m)^[ \t]*([\w, ]+?)[ \t]*(?:=(?!=)|<-)|\b(?:for|def|as) ([\w, ]+?)(?= in |\(|:|$)")
SHORT_NUMBER = 4  # A longer one in code is a typed result, which differs with the data.

Word = tuple[str, int, int]
Span = tuple[int, int]


@dataclass(frozen=True)
class Text:
    """One student's own lines, without those that were handed out. `is_code` says which of them are code."""

    lines: tuple[str, ...]
    is_code: tuple[bool, ...]
    words: tuple[str, ...]

    @cached_property
    def places(self) -> list[tuple[int, int, int]]:
        """For each word, its line, and where it starts and stops there."""
        return [
            (number, start, stop)
            for number, line in enumerate(self.lines)
            for _, start, stop in _placed_words(line, self.is_code[number])
        ]


class _Line(NamedTuple):
    text: str
    is_code: bool
    words: tuple[str, ...]
    own_names: frozenset[str]


class Scaffold:
    """What every student was given."""

    def __init__(self, sources: Iterable[str]) -> None:
        text = "\n".join(sources)
        self.lines = {_bare(line) for line in text.splitlines()}
        self.names = frozenset(re.findall(r"\w+", text))
        # Read both ways, since a prompt or a comment may hold code that students are meant to use.
        self.words = [word for word, _, _ in prose_words(text)]
        self.words += [word for word, _, _ in _code_words(text.replace("#", " "))]
        self._read = lru_cache(maxsize=20_000)(self._read_line)  # Most lines of code recur across a class.

    def own_text(self, cells: Iterable[tuple[bool, str]]) -> Text:
        """`cells` says of each whether it is code, and gives its source."""
        lines = (self._read(line, is_code) for is_code, source in cells for line in source.splitlines())
        kept = [line for line in lines if line]
        invented = frozenset().union(*(line.own_names for line in kept))
        words: list[str] = []
        for line in kept:
            has_own_name = line.is_code and not invented.isdisjoint(line.words)
            words += [OWN_NAME if it in invented else it for it in line.words] if has_own_name else line.words
        return Text(tuple(line.text for line in kept), tuple(line.is_code for line in kept), tuple(words))

    def _read_line(self, line: str, is_code: bool) -> _Line | None:
        if _bare(line) in self.lines:
            return None
        assigned = re.findall(r"\w+", " ".join(map(" ".join, _ASSIGNED.findall(line)))) if is_code else ()
        words = tuple([sys.intern(word) for word, _, _ in _placed_words(line, is_code)])
        return _Line(line, is_code, words, frozenset(assigned) - self.names)


def _placed_words(line: str, is_code: bool) -> Iterable[Word]:
    return _code_words(line) if is_code else prose_words(line)


def prose_words(line: str, start: int = 0, stop: int = sys.maxsize) -> Iterator[Word]:
    """Every number is the same word, since a copied sentence is given the copier's own results."""
    for found in _PROSE.finditer(line, start, stop):
        yield NUMBER if found["number"] else found[0].casefold(), found.start(), found.end()


def _code_words(line: str) -> list[Word]:
    """Spacing, brackets and the kind of quote are left out."""
    words: list[Word] = []
    for found in _CODE.finditer(line):
        if found["prose"]:
            words += prose_words(line, *found.span())
        else:
            is_result = found["number"] and len(found[0]) > SHORT_NUMBER
            words.append((NUMBER if is_result else found[0], found.start(), found.end()))
    return words


def _bare(line: str) -> str:
    return "".join(line.split())

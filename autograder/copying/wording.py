"""Turns what a student wrote into words that light disguise does not change."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

NUMBER, OWN_NAME = "<number>", "<name>"
LONGEST_TEXT = 100_000

_PROSE = re.compile(r"(?P<number>\d+(?:[.,]\d+)*)|[^\W\d_]+")
_CODE = re.compile(
    r"(?P<prose>#.*|\"[^\"\n]*\"|'[^'\n]*')|(?P<number>\d*\.?\d+)|(?P<name>[^\W\d]\w*)|<-|[^\s\w(),;\[\]{}]"
)
_ASSIGNED = re.compile(r"(?m)^[ \t]*([\w, ]+?)[ \t]*(?:=(?!=)|<-)|\b(?:for|def|as) ([\w, ]+?)(?= in |\(|:|$)")
_PICTURE = re.compile(r"data:image/\S+")
SHORT_NUMBER = 4  # A longer one in code is a typed result, which differs with the data.

Word = tuple[str, int, int]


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


class Scaffold:
    """What every student was given."""

    def __init__(self, sources: Iterable[str]) -> None:
        text = "\n".join(sources)
        self.lines = {_bare(line) for line in text.splitlines()}
        self.names = frozenset(re.findall(r"\w+", text))
        # Read both ways, since a prompt or a comment may hold code that students are meant to use.
        self.words = [word for word, _, _ in prose_words(text)]
        self.words += [word for word, _, _ in _code_words(text.replace("#", " "))]

    def own_text(self, cells: Iterable[tuple[bool, str]]) -> Text:
        """`cells` says of each whether it is code, and gives its source."""
        kept, size = [], 0
        for is_code, source in cells:
            source = _PICTURE.sub("", source)[: max(0, LONGEST_TEXT - size)]
            size += len(source)
            kept += [(is_code, line) for line in source.splitlines() if _bare(line) not in self.lines]
        code = "\n".join(line for is_code, line in kept if is_code)
        assigned = re.findall(r"\w+", " ".join(map(" ".join, _ASSIGNED.findall(code))))
        invented = frozenset(assigned) - self.names
        words: list[str] = []
        for is_code, line in kept:
            found = _words(line, is_code)
            has_own_name = is_code and not invented.isdisjoint(found)
            words += [OWN_NAME if word in invented else word for word in found] if has_own_name else found
        return Text(tuple(line for _, line in kept), tuple(is_code for is_code, _ in kept), tuple(words))


@lru_cache(maxsize=20_000)
def _words(line: str, is_code: bool) -> tuple[str, ...]:
    return tuple([sys.intern(word) for word, _, _ in _placed_words(line, is_code)])


def _placed_words(line: str, is_code: bool) -> Iterable[Word]:
    return _code_words(line) if is_code else prose_words(line)


def prose_words(line: str, start: int = 0, stop: int = LONGEST_TEXT) -> Iterator[Word]:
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

"""Inline code, as in "The slope is `r slope`". A marker must read the value, as the student did."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from autograder.r.parts import Part
from autograder.record.outputs import text_of

_INLINE = re.compile(r"(?<!`)`(?:r|\{r\})\s([^`]{1,1000})`")
_QUARTO = re.compile(r"`r \.QuartoInlineRender\(([^`]*)\)`")


def as_typed(text: str) -> str:
    """Quarto rewrites its own kind of inline code before it knits."""
    return _QUARTO.sub(r"`{r} \1`", text)


class Values:
    """What each piece of inline code gave, in order. Code that gave nothing is left as it is."""

    def __init__(self, results: Iterable[tuple[str, str]]) -> None:
        self._waiting: dict[str, deque[str]] = defaultdict(deque)
        for code, text in results:
            self._waiting[_code_in(as_typed(f"`r {code}`"))].append(text)

    def put_in(self, part: Part) -> Part:
        return part if part.kind == "code" else replace(part, text=_INLINE.sub(self._next, part.text))

    def _next(self, found: re.Match[str]) -> str:
        waiting = self._waiting[_code_in(found[0])]
        return waiting.popleft() if waiting else found[0]


def _code_in(piece: str) -> str:
    return _INLINE.sub(r"\1", piece).strip()


def code_for(part: Part) -> str:
    """R code that prints the values of the part's inline code; "" if it has none."""
    pieces = _INLINE.findall(part.text)
    return f".print_inline({json.dumps(json.dumps(pieces))})" if pieces else ""


def printed_values(outputs: list[Any]) -> Values:
    """From the outputs of `code_for`."""
    printed = "".join(text_of(output.get("text")) for output in outputs if output.get("name") == "stdout")
    with suppress(ValueError, TypeError, RecursionError):
        return Values((str(code), str(text)) for code, text in json.loads(printed.rpartition("\n")[2]))
    return Values(())

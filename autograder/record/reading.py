"""Finds the records in HTML: a notebook's outputs, or a knitted page."""

import base64
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import msgspec

from autograder.record.shape import Record
from autograder.record.writing import ATTRIBUTE

LONGEST_RECORD = 4_000_000
MOST_RECORDS = 200

_MADE = re.compile(rb'"made": ?(\d{1,20}(?:\.\d{1,20})?)')
_ELEMENT = re.compile(rf'<span[^<>"]{{0,20}}(?:"[^"<>]{{0,10}}"\s*)?{ATTRIBUTE}="([^"<>]*)"\s*>\s*</span>')


class Heading(msgspec.Struct):
    """Which release a record comes from, and whose data it is on."""

    release: str = ""
    id: str | None = None


def records_in(pages: Iterable[str]) -> Iterator[Record]:
    """Newest first. One that is cut, too large, malformed or of a later version is left out."""
    found = (match[1] for page in pages if ATTRIBUTE in page for match in _ELEMENT.finditer(page))
    texts = sorted(map(_decoded, islice(found, MOST_RECORDS)), key=_time_of)[::-1]
    parsed = cache(
        _parsed
    )  # The first is nearly always the one that counts, so the rest wait until asked for.
    for record in filter(None, map(parsed, texts)):
        yield _with_drawings(record, filter(None, map(parsed, texts)))


def heading_in(page: str) -> Heading | None:
    """That of the first record. The rest of it is neither read nor checked."""
    found = _ELEMENT.search(page)
    try:
        return msgspec.json.decode(_decoded(found[1]), type=Heading) if found else None
    except (ValueError, RecursionError):
        return None


def without_records(page: str) -> str:
    return _ELEMENT.sub("", page) if ATTRIBUTE in page else page


def same_data(one: Sequence[float], other: Sequence[float]) -> bool:
    """Computers differ in the last digits of a sum."""
    return len(one) == len(other) and all(
        math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-4) for a, b in zip(one, other, strict=True)
    )


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text) if len(text) <= LONGEST_RECORD else b""
    except ValueError:
        return b""


def _time_of(text: bytes) -> float:
    return float(made[1]) if (made := _MADE.search(text)) else 0


def _parsed(text: bytes) -> Record | None:
    try:
        return Record.model_validate_json(text)
    except ValueError:
        return None


def _with_drawings(record: Record, others: Iterable[Record]) -> Record:
    """Drawings are large, so most records only name the one that another record holds."""
    if not (lacking := record.plots_made.keys() - record.plots.keys()):
        return record
    borrowed = {
        name: other.plots[name]
        for other in others
        for name in lacking & other.plots.keys()
        if other.plots_made.get(name) == record.plots_made[name]
    }
    return record.model_copy(update={"plots": borrowed | record.plots})

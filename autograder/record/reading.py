"""Finds the records in HTML: a notebook's outputs, or a knitted page."""

import base64
import math
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from autograder.record.shape import Record
from autograder.record.writing import ATTRIBUTE

LONGEST_RECORD = 4_000_000
MOST_RECORDS = 200

_ELEMENT = re.compile(rf'<span[^<>"]{{0,20}}(?:"[^"<>]{{0,10}}"\s*)?{ATTRIBUTE}="([^"<>]*)"\s*>\s*</span>')


def records_in(pages: Iterable[str]) -> list[Record]:
    """Newest first. One that is cut, too large, malformed or of a later version is left out."""
    found = (match[1] for page in pages if ATTRIBUTE in page for match in _ELEMENT.finditer(page))
    records = [record for text in islice(found, MOST_RECORDS) if (record := _decoded(text))]
    records.sort(key=lambda record: record.made)
    return [_with_drawings(record, records) for record in reversed(records)]


def without_records(page: str) -> str:
    return _ELEMENT.sub("", page) if ATTRIBUTE in page else page


def same_data(one: Sequence[float], other: Sequence[float]) -> bool:
    """Computers differ in the last digits of a sum."""
    return len(one) == len(other) and all(
        math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-4) for a, b in zip(one, other, strict=True)
    )


def _decoded(text: str) -> Record | None:
    try:
        return Record.model_validate_json(base64.b64decode(text)) if len(text) <= LONGEST_RECORD else None
    except ValueError:
        return None


def _with_drawings(record: Record, others: list[Record]) -> Record:
    """Drawings are large, so most records only name the one that another record holds."""
    borrowed = {
        name: drawing
        for other in others
        for name, drawing in other.plots.items()
        if name in record.plots_made and other.plots_made.get(name) == record.plots_made[name]
    }
    return record.model_copy(update={"plots": borrowed | record.plots}) if borrowed else record

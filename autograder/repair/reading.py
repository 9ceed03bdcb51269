"""Reads the cells out of a notebook saved by any tool, or says what the file is instead."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from autograder.errors import UserError
from autograder.limits import DEFAULT_LIMITS, IntakeLimits
from autograder.record.outputs import text_of
from autograder.record.writing import code_digest

ASK_FOR_NOTEBOOK = (
    "Ask the student for the .ipynb file itself (in Jupyter or Colab: File, then Download), "
    "or for the knitted .html file if they work in R."
)
_PICTURES = ("image/png", "image/jpeg", "image/gif")
_PRACTICE_ONLY = re.compile(r"(?s)<details><summary>Hint .*</details>|progress\(\)|## How far have you got\?")
_OTHER_FORMATS = [
    (rb"\s*$", "is empty"),
    (rb"%PDF", "is a PDF, not a notebook"),
    (rb"PK\x03\x04", "is a Word document or a zip, not a notebook"),
    (rb"\s*<", "is a web page, not a notebook"),
    (rb"\s*\{", "is cut short or damaged"),
    (rb"(?s)#!|.*(# In\[|# %%|\bimport \w)", "is a Python script, not a notebook"),
]


class NotANotebook(UserError):
    """`what` completes a sentence that starts with "The file"."""

    def __init__(self, what: str, next_step: str = ASK_FOR_NOTEBOOK) -> None:
        super().__init__(f"The file {what}.", next_step)
        self.what = what


@dataclass(frozen=True)
class Saved:
    """What a code cell held when the file was saved. `code` is the digest of its text. No output is checked yet."""

    code: str = ""
    outputs: Sequence[Any] = ()
    count: int | None = None


@dataclass
class Cell:
    """`labels` are the ids the cell claims, which may be copied, foreign or absent."""

    kind: str
    source: str
    labels: tuple[str, ...] = ()
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    saved: Saved = field(default_factory=Saved)


@dataclass(frozen=True)
class HandedIn:
    cells: list[Cell]
    exercise_id: str
    is_practice: bool
    notes: tuple[str, ...]


def read_notebook(raw: bytes, limits: IntakeLimits = DEFAULT_LIMITS) -> HandedIn:
    """Keeps only the cells' text, ids and outputs. All other metadata are left behind, never trusted."""
    try:
        document = parsed_json(raw)
    except (ValueError, RecursionError):
        start = raw[:2000].removeprefix(b"\xef\xbb\xbf")
        known = (what for pattern, what in _OTHER_FORMATS if re.match(pattern, start))
        raise NotANotebook(next(known, "is not a notebook")) from None
    document = _mapping(document)
    stored = _sequence(document.get("cells"))
    sheets = _sequence(document.get("worksheets"))
    stored += [cell for sheet in sheets for cell in _sequence(_mapping(sheet).get("cells"))]
    if not stored:
        raise NotANotebook("has no notebook cells in it")
    _at_most(limits.cells, len(stored), "cells")
    cells = [_cell(cell) for cell in stored if isinstance(cell, dict)]
    _at_most(limits.lines, sum(cell.source.count("\n") + 1 for cell in cells), "lines")
    code_size = sum(len(cell.source) for cell in cells if cell.kind == "code")
    _at_most(limits.code_characters, code_size, "characters of code")
    ours = _mapping(_mapping(document.get("metadata")).get("clinreg"))
    notes = ["Converted from an older notebook format."] if sheets else []
    is_practice = ours.get("practice") is True or any(cell.source == "progress()" for cell in cells)
    if is_practice:
        cells = [cell for cell in cells if not _PRACTICE_ONLY.fullmatch(cell.source)]
        notes.append("This is the practice notebook; its hints were left out.")
    return HandedIn(cells, _text(ours.get("exercise"))[:80], is_practice, tuple(notes))


def squeezed(source: str) -> str:
    """A cell's text without the white space that tools change."""
    return " ".join(source.split())


def parsed_json(raw: bytes) -> Any:
    try:
        return from_json(raw)  # Three times as fast on pictures, but it takes only strict JSON in UTF-8.
    except ValueError:
        return json.loads(raw, strict=False)


def _at_most(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise NotANotebook(f"has {count:,} {things}, over the limit of {limit:,}", "Ask for a shorter one.")


def _cell(stored: dict[str, Any]) -> Cell:
    metadata = _mapping(stored.get("metadata"))
    kind = stored.get("cell_type")
    # Colab keeps a cell's id in its metadata.
    labels = (_mapping(metadata.get("nbgrader")).get("grade_id"), stored.get("id"), metadata.get("id"))
    attachments = {
        _text(name): {mime: _text(data) for mime, data in _mapping(bundle).items() if mime in _PICTURES}
        for name, bundle in _mapping(stored.get("attachments")).items()
    }
    source, count = _text(stored.get("source", stored.get("input"))), stored.get("execution_count")
    count = count if type(count) is int and 0 <= count < 1_000_000 else None
    return Cell(
        kind if kind in ("code", "raw") else "markdown",
        source,
        tuple(label for label in labels if isinstance(label, str)),
        {name: bundle for name, bundle in attachments.items() if bundle},
        Saved(code_digest(source), _sequence(stored.get("outputs")), count) if kind == "code" else Saved(),
    )


def _text(value: object) -> str:
    return text_of(value).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sequence(value: object) -> list[Any]:
    return list(value) if isinstance(value, list) else []

"""How a record and its digests are written. This travels inside notebooks, and the reader uses it too."""

import base64
import hashlib
import json
from typing import Any

VERSION = 1
ATTRIBUTE = "data-clinreg-record"


def code_digest(code: str) -> str:
    """A short name for a cell's code, whatever its line ends, blank lines and comment lines. "" for no code."""
    lines = (line.rstrip() for line in code.splitlines())
    kept = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
    return _short(kept.lstrip()) if kept else ""


def release_digest(salt: str | None) -> str:
    return _short(salt) if salt else ""


def data_summary(tables: list[Any]) -> list[float]:
    """For each table, its number of rows and the sum of all its numbers."""
    summary: list[float] = []
    for table in tables:
        columns = (column.to_numpy() for _, column in table.items())
        summary += [len(table), sum(_total(column) for column in columns if column.dtype.kind in "iuf")]
    return summary


def hidden_element(record: dict[str, Any]) -> str:
    text = json.dumps({"version": VERSION, **record}, separators=(",", ":"))
    return f'<span hidden {ATTRIBUTE}="{base64.b64encode(text.encode()).decode()}"></span>'


def _total(column: Any) -> float:
    return float(column[column == column].sum())  # A missing value is not equal to itself.


def _short(text: str) -> str:
    # MD5, because base R has no other. Nothing here depends on its strength.
    return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()[:12]

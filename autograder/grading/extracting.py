"""Takes from a piece of work its own words, and what its file says about where it came from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from autograder.gradebook.extracts import Extract
from autograder.record.reading import MOST_RECORDS, Heading, heading_in
from autograder.record.writing import ATTRIBUTE, release_digest
from autograder.repair.locked import salt_in
from autograder.repair.template import own_cells

LONGEST_TEXT = 100_000
_PICTURE = re.compile(r"data:image/\S+")


def extract_of(cells: Iterable[Mapping[str, Any]], files: Sequence[bytes]) -> Extract:
    """`cells` are those of the repaired notebook, and `files` are as they were handed in."""
    own, room = [], LONGEST_TEXT
    for cell in own_cells(cells):
        source = _PICTURE.sub("", "".join(cell["source"]))[:room]
        own.append((cell["cell_type"] == "code", source))
        room -= len(source)
    record = next(filter(None, map(_last_record, files)), None)
    releases = {_release_of(_passage(file, file.find(b"b64decode("), b")")) for file in files}
    releases.add(record.release if record else "")
    return Extract(tuple(own), frozenset(releases - {""}), record.id if record else None)


def _last_record(file: bytes) -> Heading | None:
    at = len(file)
    for _ in range(MOST_RECORDS):
        if (at := file.rfind(ATTRIBUTE.encode(), 0, at)) < 0:
            break
        element = _passage(file, file.rfind(b"<span", 0, at), b"</span>")
        if record := heading_in(_unquoted(element)):
            return record
    return None


def _passage(file: bytes, start: int, end: bytes) -> bytes:
    if start < 0 or (stop := file.find(end, start)) < 0:
        return b""
    return file[start : stop + len(end)]


def _unquoted(passage: bytes) -> str:
    """Inside a notebook's JSON each quote has a backslash. Taking it out is far quicker than parsing."""
    return passage.replace(b'\\"', b'"').decode(errors="replace")


@lru_cache(maxsize=8)
def _release_of(setup: bytes) -> str:
    salt = salt_in(_unquoted(setup))
    return "" if salt == b"null" else release_digest(salt.decode().strip('"'))

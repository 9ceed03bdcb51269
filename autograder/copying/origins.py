"""What a handed-in file says about where it came from."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from autograder.record.reading import MOST_RECORDS, records_in
from autograder.record.shape import Record
from autograder.record.writing import ATTRIBUTE, release_digest
from autograder.repair.locked import salt_in


@dataclass(frozen=True)
class Origin:
    """`outputs_id` is the id that the saved outputs were made for, where there are any."""

    is_other_release: bool
    outputs_id: str | None


def origin_of(folder: Path, salt: str | None) -> Origin:
    """`folder` holds the file that counts, as it came."""
    files = [path.read_bytes() for path in folder.glob("*.*")]
    record = next(filter(None, map(_last_record, files)), None)
    releases = {_release_of(_passage(file, file.find(b"b64decode("), b")")) for file in files}
    releases.add(record.release if record else "")
    return Origin(bool(releases - {"", release_digest(salt)}), record.id if record else None)


def _last_record(file: bytes) -> Record | None:
    at = len(file)
    for _ in range(MOST_RECORDS):
        if (at := file.rfind(ATTRIBUTE.encode(), 0, at)) < 0:
            break
        element = _passage(file, file.rfind(b"<span", 0, at), b"</span>")
        if record := next(records_in([element]), None):
            return record
    return None


def _passage(file: bytes, start: int, end: bytes) -> str:
    """Inside a notebook's JSON each quote has a backslash. Taking it out is far quicker than parsing."""
    if start < 0 or (stop := file.find(end, start)) < 0:
        return ""
    return file[start : stop + len(end)].replace(b'\\"', b'"').decode(errors="replace")


@lru_cache(maxsize=8)
def _release_of(setup: str) -> str:
    salt = salt_in(setup)
    return "" if salt == b"null" else release_digest(salt.decode().strip('"'))

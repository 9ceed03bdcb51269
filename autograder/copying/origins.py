"""What a handed-in file says about where it came from."""

from dataclasses import dataclass
from pathlib import Path

from autograder.record.reading import records_in
from autograder.record.writing import release_digest
from autograder.repair.locked import salt_in


@dataclass(frozen=True)
class Origin:
    """`outputs_id` is the id that the saved outputs were made for, where there are any."""

    is_other_release: bool
    outputs_id: str | None


def origin_of(folder: Path, salt: str | None) -> Origin:
    """`folder` holds the file that counts, as it came."""
    # Inside a notebook's JSON each quote has a backslash. Taking it out is far quicker than parsing.
    files = [path.read_bytes().decode(errors="replace").replace('\\"', '"') for path in folder.glob("*.*")]
    record = next(records_in(files), None)
    salts = {salt_in(text) for text in files} - {b"", b"null"}
    releases = {release_digest(each.decode().strip('"')) for each in salts}
    releases.add(record.release if record else "")
    return Origin(bool(releases - {"", release_digest(salt)}), record.id if record else None)

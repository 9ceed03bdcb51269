"""A course grades from its own copy of a shipped exercise. This tells when the shipped one has been corrected since."""

import hashlib
from pathlib import Path

from autograder.content import EXERCISE_FILES, content_root
from autograder.course.folder import read_record, write_record

ORIGIN = ".origin.json"


def note_origin(copy: Path, shipped: Path) -> None:
    write_record(
        copy / ORIGIN,
        exercise=shipped.name,
        key=_digest(shipped / "key.py"),
        notebook=_digest(shipped / "notebook.md"),
    )


def shipped_source(copy: Path) -> Path | None:
    """None for an instructor's own exercise. Format 1 kept no origin, and there the name tells."""
    name = read_record(copy / ORIGIN, "exercise")[0] if (copy / ORIGIN).exists() else copy.name
    shipped = content_root() / "solutions" / str(name)
    return shipped if (shipped / "key.py").is_file() else None


def has_correction(copy: Path) -> bool:
    shipped = shipped_source(copy)
    if shipped is None:
        return False
    return _digest(shipped / "key.py") not in (_as_copied(copy)[0], _digest(copy / "key.py"))


def may_be_edited(copy: Path, files: tuple[str, ...] = EXERCISE_FILES) -> bool:
    copied = dict(zip(EXERCISE_FILES, _as_copied(copy), strict=True))
    return any(copied[name] != _digest(copy / name) for name in files)


def _as_copied(copy: Path) -> list[str]:
    return read_record(copy / ORIGIN, "key", "notebook") if (copy / ORIGIN).exists() else ["", ""]


def _digest(path: Path) -> str:
    """Of its lines, since git may change their ends on Windows."""
    return hashlib.sha256(b"\n".join(path.read_bytes().splitlines())).hexdigest()

"""Writes a file that the instructor names. It replaces only what this course wrote, and only if it is unchanged."""

import hashlib
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.errors import UserError


def write_output(course: Course, path: Path, content: bytes, option: str = "--out") -> None:
    record, digest = course.root / "records" / "written.txt", hashlib.sha256(content).hexdigest()
    with course.locked():
        written = record.read_text(encoding="ascii", errors="replace").split() if record.is_file() else []
        if path.exists() and not (path.is_file() and _digest_of_file(path) in (digest, *written)):
            raise UserError(
                f"{path} is already there, and is not a file that this course wrote, or has been edited since.",
                f"Nothing was written. Give {option} another name, or remove that file.",
            )
        # The record comes first, so that a kill between the two leaves no file that cannot be replaced.
        write_whole(record, "\n".join(dict.fromkeys([*written, digest])))
        write_whole(path, content)


def _digest_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

"""Writes the files that the instructor takes away. Only what this course wrote is replaced, and only if unchanged."""

import hashlib
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.wording import listed

Say = Callable[[str], object]
MOVE_IT = "Move or rename the file that is in the way, and run the command again."


class Outputs:
    """One kind of file, with the record of their digests. Use it while the course is locked.

    `advice` says what to do about a file that is in the way.
    """

    def __init__(self, record: Path, advice: str = MOVE_IT) -> None:
        self._record, self._advice = record, advice
        self.has_record = record.is_file()
        self._written = set(record.read_text("ascii", errors="replace").split() if self.has_record else ())
        self._found: dict[Path, str] = {}

    def is_ours(self, path: Path) -> bool:
        return self._digest_at(path) in self._written

    def require_replaceable(self, paths: Iterable[Path]) -> None:
        """Call it before writing several files, so that either all are written or none."""
        if others := [str(path) for path in paths if path.exists() and not self.is_ours(path)]:
            raise UserError(
                f"{others[0]} is already there, and is not a file that this course wrote, or has been edited since."
                + (f" The same is true of {listed(others[1:], 5)}." if others[1:] else ""),
                f"Nothing was written. {self._advice}",
            )

    def write(self, path: Path, content: bytes) -> None:
        digest = hashlib.sha256(content).hexdigest()
        if digest == self._digest_at(path):
            self._note(path, digest)
            return
        self.require_replaceable([path])
        self._note(path, digest)
        write_whole(path, content)

    def move_in(self, finished: Path, path: Path) -> None:
        """For a file that is too large to hold in memory."""
        self.require_replaceable([path])
        self._note(path, _digest_of_file(finished))
        finished.replace(path)

    def _note(self, path: Path, digest: str) -> None:
        """It comes before the file, so that a kill between the two leaves no file that cannot be replaced."""
        self._found[path] = digest
        if digest not in self._written:
            self._written.add(digest)
            with self._record.open("a", encoding="ascii") as record:
                record.write(f"\n{digest}")

    def _digest_at(self, path: Path) -> str:
        if not path.is_file():
            return ""
        if path not in self._found:
            self._found[path] = _digest_of_file(path)
        return self._found[path]


def named_outputs(course: Course, option: str) -> Outputs:
    """The files that the instructor names with an option."""
    return Outputs(
        course.root / "records" / "written.txt", f"Give {option} another name, or remove that file."
    )


def outputs_of(course: Course, exercise_id: str, command: str, advice: str = MOVE_IT) -> Outputs:
    course.records(exercise_id).mkdir(exist_ok=True)
    return Outputs(course.records(exercise_id) / f"written-by-{command}.txt", advice)


def write_output(course: Course, path: Path, content: bytes, option: str = "--out") -> None:
    with course.locked():
        named_outputs(course, option).write(path, content)


def set_aside(course: Course, paths: list[Path], say: Say) -> None:
    """Keeps files of the course that must be written again, and of which nothing shows whether they were edited."""
    if not paths:
        return
    folders = (course.root / "replaced" / str(number) for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    for path in paths:
        kept = folder / path.relative_to(course.root)
        kept.parent.mkdir(parents=True, exist_ok=True)
        path.rename(kept)
    say(f"What was there before is kept in {folder}, in case you had edited it.")


def _digest_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

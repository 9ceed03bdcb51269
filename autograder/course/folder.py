"""Where everything lives in a course folder. The names that nbgrader knows are its own."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from autograder.content import in_natural_order
from autograder.course.files import write_whole
from autograder.course.settings import Settings, did_you_mean, read_settings
from autograder.errors import UserError
from autograder.people.columns import Student
from autograder.people.roster import Roster, read_roster

FORMAT = 2
MARKER = Path("records", "course.json")
RESTORE = "Nothing was changed. Restore it from a backup of the course folder."
_EXERCISE_ID = re.compile(r"[\w-]+")


class Course:
    """An open course. Settings and roster are read once, so open it again to see an edit."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not _looks_like_course(self.root):
            raise UserError(
                f"{self.root} is not a course folder.",
                "Change into your course folder, or make one with: clinreg init FOLDER",
            )
        (self.format,) = read_record(self.root / MARKER, "format")
        self.settings_file = self.root / "course.toml"
        self.settings: Settings = read_settings(self.settings_file)
        self.gradebook_file = self.root / "gradebook.db"
        self.exercises = self.root / "exercises"
        self.submitted = self.root / "submitted"
        self._lock = FileLock(self.root / "records" / "lock")

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The course that holds `start`, by default the working directory."""
        start = (start or Path.cwd()).resolve()
        return cls.around(start) or cls(start)

    @classmethod
    def around(cls, place: Path) -> "Course | None":
        return next(map(cls, filter(_looks_like_course, [place, *place.parents])), None)

    @property
    def roster_file(self) -> Path | None:
        return self._named_file("roster", self.settings.roster)

    @cached_property
    def roster(self) -> Roster[Student] | None:
        return read_roster(self.roster_file) if self.roster_file else None

    def groups_file(self, exercise_id: str) -> Path | None:
        return self._named_file("groups", self.settings.of(exercise_id).groups)

    def _named_file(self, setting: str, name: str) -> Path | None:
        if name and not (self.root / name).is_file():
            raise UserError(
                f"The file {self.root / name} is not there.", f"Correct the {setting} line in course.toml."
            )
        return self.root / name if name else None

    def released(self) -> list[str]:
        # A copy that a sync program makes, such as "ex3_1 2", has no exercise's id for its name.
        names = (path.parent.name for path in self.root.glob("records/*/release.json"))
        released = sorted(filter(_EXERCISE_ID.fullmatch, names), key=in_natural_order)
        # Taken for unreleased, an exercise would drop out of the term's total, or be given new data.
        for folder in self.root.glob("originals/[!.]*/"):
            if folder.name not in released and _EXERCISE_ID.fullmatch(folder.name) and folder.is_dir():
                raise UserError(f"{self.records(folder.name) / 'release.json'} is missing.", RESTORE)
        return released

    def require_released(self, exercise_id: str) -> None:
        if exercise_id not in (released := self.released()):
            if not _EXERCISE_ID.fullmatch(exercise_id):
                raise UserError(
                    f"{exercise_id} is not an exercise's id, which comes straight after the command.",
                    did_you_mean(exercise_id, released) if released else "First run: clinreg release ID",
                )
            raise UserError(
                f"{exercise_id} has not been released in this course.",
                (did_you_mean(exercise_id, released) + " " if released else "")
                + f"To release it: clinreg release {exercise_id}",
            )

    def records(self, exercise_id: str) -> Path:
        return self.root / "records" / exercise_id

    def source_notebook(self, exercise_id: str) -> Path:
        return self.root / "source" / exercise_id / f"{exercise_id}.ipynb"

    def released_notebook(self, exercise_id: str) -> Path:
        return self.root / "release" / exercise_id / f"{exercise_id}.ipynb"

    def submitted_notebook(self, exercise_id: str, student_id: str) -> Path:
        return self.submitted / student_id / exercise_id / f"{exercise_id}.ipynb"

    def graded_notebook(self, exercise_id: str, student_id: str) -> Path:
        return self.root / f"autograded/{student_id}/{exercise_id}/{exercise_id}.ipynb"

    def original(self, exercise_id: str, student_id: str, digest: str, name: str) -> Path:
        """Where a file is kept as it was handed in. Its content is in its name, so none is overwritten."""
        tail = re.sub(r"[^\w.() -]", "_", name)[-50:].rstrip(". ")
        return self.root / "originals" / exercise_id / student_id / f"{digest[:16]}-{tail}"

    @contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Waits for any other command that is changing the course. The system frees a killed one's lock."""
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            on_wait()
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()


def _looks_like_course(folder: Path) -> bool:
    return (folder / MARKER).exists() or (folder / "course.toml").exists()


def write_record(path: Path, **content: Any) -> None:
    write_whole(path, json.dumps({"format": FORMAT, **content}, indent=2) + "\n")


def read_record(path: Path, *names: str) -> list[Any]:
    """The named values of a record, after checking that this version can understand it."""
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise UserError(
                f"{path} was written by a newer version of clinreg (format {record['format']}).",
                "Nothing was changed. Upgrade the clinical-regression package to use this course.",
            )
        return [record[name] for name in names]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise UserError(f"{path} is missing or damaged.", RESTORE) from None

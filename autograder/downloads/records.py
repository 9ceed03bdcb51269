"""What intake reports: who handed in what, and what became of every file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import Literal

from autograder.people.columns import Student

Platform = Literal["canvas", "moodle", "blackboard", "brightspace", "nbgrader", "folders", "flat"]
Fate = Literal["chosen", "held", "superseded", "ignored", "refused"]


@dataclass(frozen=True)
class Entry:
    """One file of a download. Its bytes stay on disk until `read` is called.

    `path` is for showing, never for writing to: it runs through nested zips and is the sender's own text.
    """

    path: str
    size: int
    read: Callable[[], bytes] = field(compare=False, repr=False)
    refusal: str = ""

    @property
    def parts(self) -> list[str]:
        return [part for part in self.path.split("/") if part not in ("", ".")]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True)
class Sender:
    """What a file's name and place say about who sent it, and when.

    `upload_name` is the file or folder name that the platform gave it. `submitted_at` has no zone where the
    platform gives none. Of one sender's files, the one with the larger `order` came later.
    """

    platform: Platform
    platform_id: str
    name: str = ""
    upload_name: str = ""
    submitted_at: datetime | None = None
    late: bool = False
    order: int | None = None
    anonymous: bool = False


@dataclass(frozen=True)
class Submission:
    """One student's work. `student_id` is safe as a folder name; `roster_id` is "" off the roster.

    `held` gives the cause and what to ask for. `notebook` is then the file that `accept` would grade, if any.
    """

    student_id: str
    name: str
    roster_id: str
    sender: Sender
    notebook: Entry | None
    digest: str
    files: tuple[Entry, ...]
    notes: tuple[str, ...] = ()
    held: str = ""


@dataclass(frozen=True)
class FileOutcome:
    path: str
    student_id: str
    fate: Fate
    reason: str = ""


@dataclass(frozen=True)
class Intake:
    """A whole download. Each student is in `submissions` or `held`, and each file is in `files`, once.

    `other_exercise` has a sentence for each student who is held for sending another exercise's notebook.
    """

    platform: Platform
    submissions: tuple[Submission, ...]
    held: tuple[Submission, ...]
    files: tuple[FileOutcome, ...]
    missing: tuple[Student, ...]
    other_exercise: tuple[str, ...] = ()


def is_superseded(arriving: Sender, on_record: Sender) -> bool:
    """Whether the platform says that work already on record is later than the work now arriving."""
    if arriving.platform != on_record.platform or arriving.order is None or on_record.order is None:
        return False
    return arriving.order < on_record.order

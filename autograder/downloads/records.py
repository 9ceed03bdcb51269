"""A download's files, and what their names and places say."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Literal
from zoneinfo import ZoneInfo

from autograder.frozen import Frozen
from autograder.people.sender import Sender

Fate = Literal["chosen", "held", "superseded", "ignored", "refused"]
PRACTICE = "is the book's practice notebook, which has other data than the graded one"
UNTOUCHED = "has no work in it"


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


class Upload(Frozen, frozen=True):
    """What the platform says about a file: who sent it and when, and the `name` that it gave the file or folder.

    `submitted_at` has no zone where the platform gives none. On one platform, a larger `order` came later.
    `partners` are the other members of a group, where the platform names them.
    """

    sender: Sender
    name: str = ""
    submitted_at: datetime | None = None
    late: bool = False
    order: int | None = None
    partners: tuple[Sender, ...] = ()

    @property
    def senders(self) -> tuple[Sender, ...]:
        return (self.sender, *self.partners)


@dataclass(frozen=True)
class Inspection:
    """A few facts about one file. `problem` completes a sentence that starts with the file's name.

    `work` is equal for two copies that differ only in their outputs or in the tool that saved them.
    """

    problem: str = ""
    next_step: str = ""
    is_readable: bool = False
    digest: str = ""
    work: str = ""
    typed_id: str = ""
    is_other_exercise: bool = False
    exercise_id: str = ""
    has_outputs: bool = False
    rank: int = 0
    """Of the worked files that are handed in together, only those of the highest rank can count."""


@dataclass(frozen=True)
class FileOutcome:
    path: str
    fate: Fate
    reason: str = ""


def in_utc(moment: datetime | None, zone: ZoneInfo | None) -> datetime | None:
    """A time without a zone is the course's local time, and unknown if the course has no zone."""
    if moment is None or (moment.tzinfo is None and zone is None):
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def timed(sender: Sender, name: str, when: datetime | None) -> Upload:
    """An upload on a platform whose order is its times."""
    order = None if when is None else int(when.replace(tzinfo=when.tzinfo or UTC).timestamp())
    return Upload(sender, name, when, order=order)

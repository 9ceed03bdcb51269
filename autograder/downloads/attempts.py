"""An attempt: the files that a sender handed in at one time. Every attempt is kept."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cmp_to_key
from heapq import merge
from zoneinfo import ZoneInfo

from autograder.downloads.records import Inspection, Upload, in_utc
from autograder.people.sender import LABELLED


@dataclass(frozen=True)
class File:
    """`digest` is of the bytes, and empty if they may not or cannot be read. `upload_name` is the platform's."""

    path: str
    digest: str
    found: Inspection
    is_notebook: bool = True
    is_refused: bool = False
    upload_name: str = ""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def content(self) -> str:
        """Equal for two files that hold the same work."""
        return self.found.work or self.digest or self.name

    @property
    def complaint(self) -> str:
        return f"{self.name} {self.found.problem}."


@dataclass(frozen=True)
class Format1:
    """Format 1 recorded only the file that counted, with why it was held, and the digests of all the others."""

    digests: tuple[str, ...]
    held: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Attempt:
    """`arrival` orders the downloads that first brought attempts, and `folder` holds its files in originals/.

    `packed_at` orders the zips that it has come in. `is_nameless`: nothing in or about it says whose it is.
    `supplied`: the instructor gave it in place of the student's, so it counts only by their decision.
    """

    upload: Upload
    files: tuple[File, ...]
    number: int = 0
    arrival: int = 0
    folder: str = ""
    packed_at: str = ""
    is_nameless: bool = False
    supplied: bool = False
    format_1: Format1 | None = None

    @property
    def digests(self) -> set[str]:
        return {*(file.digest for file in self.files), *(self.format_1.digests if self.format_1 else ())} - {
            ""
        }

    @property
    def contents(self) -> frozenset[str]:
        notebooks = [file for file in self.files if file.is_notebook or file.found.is_readable]
        return frozenset(file.content for file in notebooks or self.files)

    @property
    def typed_ids(self) -> tuple[str, ...]:
        return tuple(file.found.typed_id for file in self.files if not file.found.is_other_exercise)


def in_order(attempts: Iterable[Attempt], zone: ZoneInfo | None) -> list[list[Attempt]]:
    """From the earliest to the latest. Attempts that nothing puts in order share a list.

    Times come first, then the platform's own order, and last the order in which the downloads were graded.
    That last order says nothing between two platforms, each of which may have been downloaded at any time.
    """
    attempts = list(attempts)
    if len(attempts) < 2:
        return [attempts] if attempts else []
    channels: dict[tuple[str, bool], list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        channels[attempt.upload.sender.platform, attempt.upload.order is None].append(attempt)
    # An attempt was made before a later one arrived, even if its own download was graded afterwards.
    made_by: dict[int, int] = {}
    for channel in channels.values():
        channel.sort(key=lambda a: (a.arrival if a.upload.order is None else a.upload.order, a.number))
        for place, attempt in enumerate(channel):
            made_by[attempt.number] = min(later.arrival for later in channel[place:])

    def compare(one: Attempt, other: Attempt) -> int:
        first, second = one.upload, other.upload
        times = in_utc(first.submitted_at, zone), in_utc(second.submitted_at, zone)
        if (
            first.sender.platform == second.sender.platform
            and first.order is not None
            and second.order is not None
        ):
            return first.order - second.order
        if times[0] and times[1]:
            return (times[0] > times[1]) - (times[0] < times[1])
        platforms = {first.sender.platform, second.sender.platform}
        if len(platforms) > 1 and platforms.isdisjoint(LABELLED):
            return 0
        return made_by[one.number] - made_by[other.number]

    steps: list[list[Attempt]] = []
    for attempt in merge(*(channels[key] for key in sorted(channels)), key=cmp_to_key(compare)):
        if steps and compare(steps[-1][-1], attempt) == 0:
            steps[-1].append(attempt)
        else:
            steps.append([attempt])
    # The latest on each platform may be the latest of all.
    rivals = [
        it[-1] for it in channels.values() if it[-1] not in steps[-1] and compare(it[-1], steps[-1][-1]) == 0
    ]
    earlier = ([attempt for attempt in step if attempt not in rivals] for step in steps[:-1])
    return [*filter(None, earlier), steps[-1] + rivals]

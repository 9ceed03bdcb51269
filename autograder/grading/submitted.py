"""nbgrader's submitted/ folder. We put the file that counts there, and nbgrader or a person may change it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.downloads.attempts import Attempt
from autograder.downloads.choosing import Decision, choose
from autograder.downloads.collect import EXCHANGE_FILES
from autograder.downloads.layouts import read_timestamp
from autograder.downloads.records import in_utc
from autograder.gradebook.work import Work
from autograder.people.directory import Finder, Person


class Submitted:
    def __init__(self, course: Course, exercise_id: str) -> None:
        self._course, self._exercise_id = course, exercise_id

    def put(self, work: Work, content: bytes, attempts: Mapping[int, Attempt]) -> None:
        """Gives nbgrader's own commands the same work to see, replacing only a file kept in originals/."""
        target = self._course.submitted_notebook(self._exercise_id, work.key)
        stamp = target.with_name("timestamp.txt")
        if target.parent.exists():
            if work.digest in _digests(target.parent):
                return
            if target.exists() and hashlib.sha256(target.read_bytes()).hexdigest() not in _received(attempts):
                return
            stamp.unlink(missing_ok=True)
        if moment := in_utc(work.upload.submitted_at, self._course.settings.time_zone):
            write_whole(stamp, moment.strftime("%Y-%m-%d %H:%M:%S.%f UTC"))
        write_whole(target, content)

    def with_news(
        self, attempts: Mapping[int, Attempt], works: Mapping[str, Work], only: str | None
    ) -> set[str]:
        """The folders that hold something which is not on record. With `only`, none unless that one does."""
        received, times = _received(attempts), {attempt.upload.submitted_at for attempt in attempts.values()}
        times |= {in_utc(time, self._course.settings.time_zone) for time in times}
        collected = {a.upload.name for a in attempts.values() if a.upload.sender.platform == "nbgrader"}

        def has_news(folder: Path) -> bool:
            present, stamp = (
                _digests(folder / self._exercise_id),
                folder / self._exercise_id / "timestamp.txt",
            )
            if not present or not (folder.name in works or folder.name in collected):
                return bool(present)
            sent_again = (
                folder.name in collected
                and stamp.is_file()
                and read_timestamp(stamp.read_bytes()) not in times
            )
            return sent_again or not present <= received

        if only is not None and not has_news(self._course.submitted / only):
            return set()
        folders = (path.parent for path in self._course.submitted.glob(f"*/{self._exercise_id}"))
        return {folder.name for folder in folders if has_news(folder)}

    def sort_out(
        self,
        found: Sequence[Attempt],
        attempts: Mapping[int, Attempt],
        works: Mapping[str, Work],
        finder: Finder,
    ) -> tuple[list[Attempt], list[Attempt], list[Decision]]:
        """What students sent through the exchange; the files that the instructor changed; and what that decides."""
        sent, changed, decisions = [], [], []
        received, number = _received(attempts), max(attempts, default=0)
        for attempt in found:
            work = works.get(attempt.upload.name)
            files = tuple(file for file in attempt.files if file.digest not in received)
            if work is None or not files or self._has_new_time(attempt, work, attempts):
                sent.append(attempt)
                continue
            if holder := _other_holder(work, works, finder):
                sent.append(_from_either(replace(attempt, files=files), holder))
                continue
            # Work that came in this folder with no time is sent again in the same way.
            if attempt.upload.submitted_at is None and work.upload.sender.platform == "nbgrader":
                sent.append(attempt)
                continue
            number += 1
            counted = attempts[work.attempt]
            edit = Attempt(counted.upload, files, number, counted.arrival, work.folder, supplied=True)
            file = choose([edit], [], self._exercise_id).file
            if any(file.content == old.content for old in counted.files if old.digest == work.digest):
                # Saving a file again decides nothing, and undoes no decision.
                changed.append(replace(edit, supplied=counted.supplied))
                continue
            changed.append(replace(edit, upload=work.upload))
            if file.found.is_readable:
                decisions.append(
                    Decision((*work.attempts, number), number, file.digest, data_id=work.data_id)
                )
        return sent, changed, decisions

    def _has_new_time(self, attempt: Attempt, work: Work, attempts: Mapping[int, Attempt]) -> bool:
        """The exchange gives each submission a new time. An edit leaves the time as it was."""
        zone = self._course.settings.time_zone
        times = {in_utc(attempts[number].upload.submitted_at, zone) for number in work.attempts}
        return attempt.upload.submitted_at not in {None, *times}


def _other_holder(work: Work, works: Mapping[str, Work], finder: Finder) -> Person | None:
    """Whose id the folder's name is today, if the work in it is not theirs."""
    holder = finder.find(work.key)
    owners = {member for each in works_with(works.values(), {work.attempt}) for member in each.members}
    return holder if holder and holder.key not in owners else None


def works_with(works: Iterable[Work], numbers: set[int]) -> list[Work]:
    """The works whose files are chosen from any of these attempts."""
    return [work for work in works if work.members and numbers.intersection(work.attempts)]


def _from_either(attempt: Attempt, holder: Person) -> Attempt:
    """It may be the holder's file, or an edit of the work that was there. A contested sender's work is held."""
    either = attempt.upload.sender.contested_with(holder.key)
    # Any time in the folder is that of the other work.
    return replace(attempt, upload=attempt.upload.changed(sender=either, submitted_at=None))


def _received(attempts: Mapping[int, Attempt]) -> set[str]:
    return {digest for attempt in attempts.values() for digest in attempt.digests}


def _digests(folder: Path) -> set[str]:
    """Of the student's files in one of nbgrader's submission folders."""
    digests = set()
    for path in folder.rglob("[!.]*"):
        hidden = any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        if not hidden and path.name not in EXCHANGE_FILES and path.is_file():
            with path.open("rb") as file:
                digests.add(hashlib.file_digest(file, "sha256").hexdigest())
    return digests

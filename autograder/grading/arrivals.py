"""Puts newly arrived work on record: keeps the originals, and settles which file counts for each student."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from autograder.course.deadlines import in_utc
from autograder.course.files import digest_of, write_whole
from autograder.course.folder import RESTORE, Course
from autograder.course.release import earlier_wordings
from autograder.downloads.collect import collect
from autograder.downloads.files import DamagedFile
from autograder.downloads.records import FileOutcome, Intake, Sender, Submission, is_superseded
from autograder.errors import UserError
from autograder.gradebook.database import transaction
from autograder.gradebook.identity import joined_to
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.notebook import EXCHANGE_FILES
from autograder.gradebook.work import Attempt, Work
from autograder.repair.template import Template

_OWN_FOLDERS = ("autograded", "exercises", "feedback", "originals", "records", "release", "source")


@dataclass
class Arrived:
    """`replaced` and `older` list the students who resubmitted, and those whose later work still counts."""

    files: list[FileOutcome] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    older: list[str] = field(default_factory=list)
    file_list: Path | None = None


class Arrivals:
    def __init__(self, course: Course, ledger: Ledger) -> None:
        self.course, self.ledger, self.exercise_id = course, ledger, ledger.exercise_id
        records = joined_to(course.roster, ledger.works())
        self.attempts = {student: record.attempt for student, record in records.items()}
        self.arrived = Arrived()

    @cached_property
    def template(self) -> Template:
        path = self.course.released_notebook(self.exercise_id)
        try:
            return Template(json.loads(path.read_bytes()), earlier_wordings(self.course, self.exercise_id))
        except (FileNotFoundError, ValueError, KeyError):
            raise UserError(
                f"{path} is missing or damaged.", f"Write it again with: clinreg release {self.exercise_id}"
            ) from None

    def take_download(self, path: Path) -> None:
        place, root = path.resolve(), self.course.root
        if root.is_relative_to(place) or place in (root / name for name in _OWN_FOLDERS):
            raise UserError(
                f"{place} holds the course's own files, not a download.",
                "Give the platform's zip, or a folder with nothing but submissions in it.",
            )
        known = {(a.sender.platform, a.sender.platform_id): a.student_id for a in self.attempts.values()}
        intake = self._collect(path, known)
        self._refuse_if_misplaced(path, intake)
        self.arrived.files += intake.files
        by_listed_id = {a.listed_id(self.course.roster): a for a in self.attempts.values()}
        attempts = []
        for submission in (*intake.submissions, *intake.held):
            old = self.attempts.get(submission.student_id) or by_listed_id.get(submission.roster_id)
            attempts.append(self._settle(old, self._keep(submission, old)))
        self.save(attempts)

    def take_submitted(self, only: str | None = None) -> None:
        """Takes what `nbgrader collect`, or a person, has put in submitted/ since we last looked."""
        folders = sorted(path.parent for path in self.course.submitted.glob(f"*/{self.exercise_id}"))
        if only is not None and not self._has_news(self.course.submitted / only):
            return
        news = {folder.name for folder in folders if self._has_news(folder)}
        if not news:
            return
        # To nbgrader, the folder's name is the student's id.
        intake = self._collect(self.course.submitted, {("nbgrader", f.name): f.name for f in folders})
        self.arrived.files += [outcome for outcome in intake.files if outcome.student_id in news]
        attempts = []
        for submission in (*intake.submissions, *intake.held):
            if submission.student_id in news:
                old = self.attempts.get(submission.student_id)
                attempts.append(self._settle_submitted(old, self._keep(submission, old)))
        self.save(attempts)

    def take_replacement(self, student_id: str, path: Path) -> Attempt:
        intake = self._collect(path, {("flat", student_id): student_id}, student_id)
        (submission,) = (*intake.submissions, *intake.held)
        if submission.notebook is None:
            raise UserError(submission.held, "Nothing was changed.")
        old = self.attempts.get(student_id)
        return _in_place_of(old, self._keep(submission, old))

    def list_files(self) -> None:
        if files := self.arrived.files:
            path = self.course.records(self.exercise_id) / "last-download.txt"
            lines = (" ".join(f"{file.fate}: {file.path} {file.reason}".split()) for file in files)
            write_whole(path, "".join(f"{line}\n" for line in lines).encode(errors="replace"))
            self.arrived.file_list = path.relative_to(self.course.root)

    def original(self, work: Work) -> bytes:
        attempt = work.attempt
        path = self.course.original(self.exercise_id, attempt.student_id, attempt.digest, attempt.file_name)
        content = path.read_bytes() if path.is_file() else b""
        if _digest(content) != attempt.digest:
            raise UserError(
                f"{path}, a submission as it was handed in, is missing or has been changed.",
                f"{RESTORE} Or grade the download that held it again.",
            )
        return content

    def copy_to_submitted(self, work: Work, content: bytes) -> None:
        """Gives nbgrader's own commands the same work to see, replacing only a file kept in originals/."""
        attempt = work.attempt
        target = self.course.submitted_notebook(self.exercise_id, attempt.student_id)
        if attempt.digest in _digests(target.parent):
            return
        if target.exists() and _digest(target.read_bytes()) not in attempt.seen:
            return
        moment = in_utc(attempt.sender.submitted_at, self.course.settings.time_zone)
        if moment:
            write_whole(target.with_name("timestamp.txt"), moment.strftime("%Y-%m-%d %H:%M:%S.%f UTC"))
        else:
            target.with_name("timestamp.txt").unlink(missing_ok=True)
        write_whole(target, content)

    def _collect(self, path: Path, known: dict, student: str = "") -> Intake:
        limits, roster = self.course.settings.download_limits, self.course.roster
        return collect(
            path, self.exercise_id, self.template, roster, known=known, student=student, limits=limits
        )

    def _refuse_if_misplaced(self, path: Path, intake: Intake) -> None:
        """Next week's download would pass for a resubmission by the whole class, and outrank the right one."""
        strays, senders = intake.other_exercise, len(intake.submissions) + len(intake.held)
        if len(strays) > max(2, senders / 2):
            raise UserError(
                f"{path} does not seem to be the download for {self.exercise_id}: {len(strays)} of "
                f"{senders} students sent other work. For example, {strays[0]!r}",
                "Nothing was taken from it. Check the exercise's id and the path. "
                f"To grade one student's file even so: clinreg accept {self.exercise_id} STUDENT FILE",
            )

    def _has_news(self, folder: Path) -> bool:
        attempt, present = self.attempts.get(folder.name), _digests(folder / self.exercise_id)
        if attempt is None or not present:
            return bool(present)
        went_back = attempt.sender.platform == "nbgrader" and attempt.digest not in present
        return went_back or not present <= set(attempt.seen)

    def _keep(self, submission: Submission, old: Attempt | None) -> Attempt:
        """Stores every file of a submission, and describes it as an attempt."""
        student_id = old.student_id if old else submission.student_id
        digests = []
        for entry in submission.files:
            if entry.refusal or entry.name in EXCHANGE_FILES:
                continue
            try:
                content = entry.read()
            except DamagedFile:
                continue
            digests.append(_digest(content))
            path = self.course.original(self.exercise_id, student_id, digests[-1], entry.name)
            if not (path.is_file() and path.read_bytes() == content):
                write_whole(path, content)
        if submission.notebook is None:
            digests.append(digest_of(digests, [(entry.name, entry.size) for entry in submission.files]))
        return Attempt(
            student_id,
            submission.name,
            submission.sender,
            digest=submission.digest if submission.notebook else digests[-1],
            file_name=submission.notebook.name if submission.notebook else "",
            roster_id=submission.roster_id,
            seen=tuple(dict.fromkeys([*(old.seen if old else ()), *digests])),
            notes=submission.notes,
            held=submission.held,
        )

    def _settle(self, old: Attempt | None, new: Attempt) -> Attempt:
        """Which attempt counts, when a student already has one."""
        if old is None:
            return new
        if new.digest == old.digest:
            # Handing in the same file again does not make it late, or undo a decision about it.
            is_better_source = old.sender.platform in ("flat", "folders") or (
                old.sender.platform == new.sender.platform and self._is_earlier(new.sender, old.sender)
            )
            kept = replace(old, seen=new.seen, roster_id=new.roster_id or old.roster_id)
            kept = replace(kept, sender=new.sender) if is_better_source else kept
            return kept if old.chosen else replace(kept, notes=new.notes, held=new.held)
        is_later = self._is_earlier(old.sender, new.sender)
        if self._is_earlier(new.sender, old.sender) or (new.digest in old.seen and not is_later):
            if not old.chosen:
                self.arrived.older.append(old.listed_id(self.course.roster))
            return replace(old, seen=new.seen)
        self.arrived.replaced.append(new.listed_id(self.course.roster))
        return new

    def _settle_submitted(self, old: Attempt | None, new: Attempt) -> Attempt:
        """The copy of a platform's file in submitted/ is ours. If it has changed, the instructor mended it."""
        if old is None or old.sender.platform == "nbgrader" or self._is_earlier(old.sender, new.sender):
            return self._settle(old, new)
        if new.digest in old.seen:
            return replace(old, seen=new.seen)
        came_by_exchange = new.sender.submitted_at and not old.sender.submitted_at
        is_mended = not (came_by_exchange or self._is_earlier(new.sender, old.sender))
        return _in_place_of(old, new) if is_mended else self._settle(old, new)

    def _is_earlier(self, one: Sender, other: Sender) -> bool:
        first, second = (in_utc(s.submitted_at, self.course.settings.time_zone) for s in (one, other))
        return first < second if first and second else is_superseded(one, other)

    def save(self, attempts: list[Attempt]) -> None:
        with transaction(self.ledger.connection):
            for attempt in attempts:
                if attempt != self.attempts.get(attempt.student_id):
                    self.ledger.save_attempt(attempt)
                    self.attempts[attempt.student_id] = attempt


def _in_place_of(old: Attempt | None, new: Attempt) -> Attempt:
    """The instructor's choice of file. The time and the platform's ids stay those on record."""
    new = replace(new, chosen=True, notes=(f"Graded {new.file_name}, which the instructor supplied.",))
    if old is None:
        return new
    return replace(
        new, sender=old.sender, name=old.name or new.name, roster_id=old.roster_id or new.roster_id
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digests(folder: Path) -> set[str]:
    """Of the student's files in one of nbgrader's submission folders."""
    digests = set()
    for path in folder.rglob("[!.]*"):
        hidden = any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        if not hidden and path.name not in EXCHANGE_FILES and path.is_file():
            with path.open("rb") as file:
                digests.add(hashlib.file_digest(file, "sha256").hexdigest())
    return digests

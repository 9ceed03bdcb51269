"""Puts newly arrived attempts on record, and keeps their files as they came."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.folder import RESTORE, Course
from autograder.course.release import earlier_wordings
from autograder.downloads.attempts import Attempt, File
from autograder.downloads.choosing import Decision
from autograder.downloads.collect import Download, FileReader, collect
from autograder.downloads.records import Entry, FileOutcome
from autograder.downloads.repeats import Repeats
from autograder.errors import UserError
from autograder.gradebook.attempts import (
    read_attempts,
    read_decisions,
    save_attempts,
    save_decisions,
)
from autograder.gradebook.database import transaction
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.reconciling import reconcile
from autograder.gradebook.work import Work
from autograder.grading import screening
from autograder.grading.fates import fates
from autograder.grading.submitted import Submitted
from autograder.people.directory import Finder
from autograder.repair.template import Template


@dataclass
class Arrived:
    """`replaced` and `older` have the keys of the works that were resubmitted, and of those that stay as they were."""

    files: list[FileOutcome] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    older: list[str] = field(default_factory=list)
    file_list: Path | None = None


class Arrivals:
    def __init__(self, course: Course, ledger: Ledger, preview: bool = False) -> None:
        self.course, self.ledger, self.exercise_id = course, ledger, ledger.exercise_id
        self.directory = reconcile(course, ledger)
        self.arrived = Arrived()
        self._preview = preview
        self._readers: dict[str, Callable[[], bytes]] = {}
        self._remembered: dict[str, bytes] = {}
        self._submitted = Submitted(course, self.exercise_id)

    @cached_property
    def attempts(self) -> dict[int, Attempt]:
        return read_attempts(self.ledger)

    @cached_property
    def template(self) -> Template:
        path = self.course.released_notebook(self.exercise_id)
        try:
            return Template(json.loads(path.read_bytes()), earlier_wordings(self.course, self.exercise_id))
        except (FileNotFoundError, ValueError, KeyError):
            raise UserError(
                f"{path} is missing or damaged.", f"Write it again with: clinreg release {self.exercise_id}"
            ) from None

    def read(self, path: Path) -> Download:
        """Puts nothing on record."""
        limits, roster = self.course.settings.download_limits, Finder(self.directory).listed
        download = collect(path, self.exercise_id, self.template, roster, limits)
        self._readers |= download.readers
        self._remembered |= download.remembered
        screened = (
            screening.unless_for_other_sitting(self.course, self.exercise_id, a) for a in download.attempts
        )
        return replace(download, attempts=tuple(screened))

    def take_download(self, path: Path) -> None:
        screening.refuse_own_folders(self.course, path)
        download = self.read(path)
        screening.refuse_if_misplaced(self.exercise_id, path, download)
        self.arrived.files += download.passed_over
        self.take(download.attempts)

    def take_submitted(self, only: str | None = None) -> None:
        """Takes what `nbgrader collect`, or a person, has put in submitted/ since we last looked."""
        works = self.ledger.works(with_outcomes=False)
        if news := self._submitted.with_news(self.attempts, works, only):
            self._inspect_format_1_files()
            found = [a for a in self.read(self.course.submitted).attempts if a.upload.name in news]
            sent, mended, decisions = self._submitted.sort_out(
                found, self.attempts, works, Finder(self.directory)
            )
            self.record(mended, decisions)
            self.take(sent)

    def take(self, arriving: Sequence[Attempt]) -> None:
        """Records the attempts of one download, each only once however often it comes."""
        if not arriving:
            return
        self._inspect_format_1_files()
        before = self.ledger.works(with_outcomes=False)
        repeats, finder = Repeats(self.attempts.values()), Finder(self.directory)
        told_apart = (screening.unless_name_is_shared(attempt, repeats, finder) for attempt in arriving)
        placed = [repeats.place(screening.unless_id_passed_on(it, repeats, finder)) for it in told_apart]
        self.record(placed)
        works = self.ledger.works(with_outcomes=False)
        numbered = [(attempt.number, found.files) for attempt, found in zip(placed, arriving, strict=True)]
        decided = {number for decision in read_decisions(self.ledger) for number in decision.seen}
        files, replaced, older = fates(numbered, self.attempts, before, works, decided)
        self.arrived.files += files
        self.arrived.replaced += replaced
        self.arrived.older += older

    def record(self, attempts: Sequence[Attempt], decisions: Iterable[Decision] = ()) -> None:
        """Stores numbered attempts and decisions, and credits the work again."""
        with transaction(self.ledger.connection):
            save_attempts(self.ledger, (a for a in attempts if a != self.attempts.get(a.number)))
            save_decisions(self.ledger, decisions)
            self.directory = reconcile(self.course, self.ledger, has_news=True)
            if attempts:
                self.attempts = read_attempts(self.ledger)
            # The files are on disk before the gradebook says so.
            for attempt in attempts:
                self._keep(self.attempts[attempt.number])

    def list_files(self) -> None:
        if files := sorted(self.arrived.files, key=lambda file: file.path):
            path = self.course.records(self.exercise_id) / "last-download.txt"
            lines = (" ".join(f"{file.fate}: {file.path} {file.reason}".split()) for file in files)
            write_whole(path, "".join(f"{line}\n" for line in lines).encode(errors="replace"))
            self.arrived.file_list = path.relative_to(self.course.root)

    def original(self, work: Work) -> bytes:
        """Forked workers call this, so it must use neither the gradebook nor a zip that is open."""
        if work.digest in self._remembered:
            return self._remembered[work.digest]
        path = self.course.original(self.exercise_id, work.folder, work.digest, work.file_name)
        content = path.read_bytes() if path.is_file() else b""
        if hashlib.sha256(content).hexdigest() != work.digest:
            raise UserError(
                f"{path}, a submission as it was handed in, is missing or has been changed.",
                f"{RESTORE} Or grade the download that held it again.",
            )
        return content

    def copy_to_submitted(self, work: Work, content: bytes) -> None:
        self._submitted.put(work, content, self.attempts)

    def path_of(self, attempt: Attempt, file: File) -> Path:
        return self.course.original(self.exercise_id, attempt.folder, file.digest, file.name)

    def _keep(self, attempt: Attempt) -> None:
        for file in attempt.files:
            is_needed = not self._preview or (file.found.is_readable and file.digest not in self._remembered)
            if is_needed and file.digest in self._readers:
                path, content = self.path_of(attempt, file), self._readers[file.digest]()
                if not (path.is_file() and path.read_bytes() == content):
                    write_whole(path, content)

    def _inspect_format_1_files(self) -> None:
        """Format 1 did not record what work a file held, which tells a repeat from a resubmission."""
        reader = FileReader(self.template, self.course.settings.download_limits)
        inspected = []
        for attempt in self.attempts.values():
            (file, *_), path = attempt.files, self.path_of(attempt, attempt.files[0])
            if attempt.format_1 and file.found.is_readable and not file.found.work and path.is_file():
                found = reader.file(Entry(file.path, path.stat().st_size, path.read_bytes)).found
                inspected.append(
                    replace(attempt, files=(replace(file, found=replace(file.found, work=found.work)),))
                )
        if inspected:
            self.record(inspected)

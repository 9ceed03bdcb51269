"""From a download to the attempts in it, with every file accounted for."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.downloads.attempts import Attempt, File
from autograder.downloads.files import DamagedFile, is_clutter, list_files, packed_at
from autograder.downloads.inspection import describe_other_file, inspect
from autograder.downloads.layouts import find_uploads, is_notebook, is_page
from autograder.downloads.records import Entry, FileOutcome, Upload
from autograder.errors import UserError
from autograder.limits import DEFAULT_LIMITS, MEGABYTE, IntakeLimits
from autograder.people.ids import id_key
from autograder.people.roster import Roster
from autograder.people.sender import Platform, Sender
from autograder.repair.reading import ASK_FOR_NOTEBOOK
from autograder.repair.template import Template

# nbgrader's exchange writes these beside each notebook.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
# Files are kept in memory up to this size in all, so that a usual class is unpacked only once.
REMEMBERED_BYTES = 100 * MEGABYTE


@dataclass(frozen=True)
class Download:
    """Each file is in one of the `attempts` or in `passed_over`.

    `readers` give a file's bytes by its digest. `remembered` has the bytes that are in memory.
    """

    platform: Platform
    attempts: tuple[Attempt, ...]
    passed_over: tuple[FileOutcome, ...]
    readers: dict[str, Callable[[], bytes]]
    remembered: dict[str, bytes]


def collect(
    path: Path,
    exercise_id: str,
    template: Template,
    roster: Roster | None = None,
    limits: IntakeLimits = DEFAULT_LIMITS,
) -> Download:
    """Sorts out a zip, a folder or one file, and changes nothing. The roster only helps to read names."""
    path, roster = Path(path), roster or Roster()
    entries = list_files(path, limits)
    work = [entry for entry in entries if not is_clutter(entry)]
    if not work:
        raise UserError(f"There are no submissions in {path}.", "Give the platform's zip, or a folder.")
    reader = FileReader(template, limits)
    platform, uploads = find_uploads(
        work, path.name, exercise_id, roster, lambda e: reader.file(e).found.typed_id
    )
    passed_over = [
        FileOutcome(e.path, "ignored", "is made by the computer") for e in entries if is_clutter(e)
    ]
    sent = []
    for entry, upload in zip(work, uploads, strict=True):
        if upload is None:
            reason = entry.refusal or "is no student's work on this exercise"
            passed_over.append(FileOutcome(entry.path, "refused" if entry.refusal else "ignored", reason))
        elif upload.sender.platform == "nbgrader" and entry.name in EXCHANGE_FILES:
            passed_over.append(FileOutcome(entry.path, "ignored", "is made by nbgrader"))
        else:
            sent.append((upload, replace(reader.file(entry), upload_name=upload.name)))
    if not sent:
        raise UserError(
            f"No file in {path} is a submission for {exercise_id}.",
            "Check the exercise's id and the path.",
        )
    together: dict[object, list[tuple[Upload, File]]] = defaultdict(list)
    for upload, file in _with_loose_files_labelled(sent, roster):
        # Canvas numbers each file, but its zip holds only one attempt of each student.
        when = None if upload.sender.platform == "canvas" else upload.order
        together[
            upload.sender.key, when, upload.name if upload.sender.platform == "gradescope" else ""
        ].append((upload, file))
    packed = packed_at(path)
    attempts = (
        replace(_attempt(files, exercise_id, platform), packed_at=packed) for files in together.values()
    )
    return Download(platform, tuple(attempts), tuple(passed_over), reader.readers, reader.remembered)


class FileReader:
    """Unpacks, hashes and inspects each file once."""

    def __init__(self, template: Template, limits: IntakeLimits) -> None:
        self._template, self._limits = template, limits
        self._files: dict[int, tuple[Entry, File]] = {}
        self._room = REMEMBERED_BYTES
        self.readers: dict[str, Callable[[], bytes]] = {}
        self.remembered: dict[str, bytes] = {}

    def file(self, entry: Entry) -> File:
        # A zip may hold two files of one name and size, so an entry's value does not identify it.
        if id(entry) not in self._files:
            self._files[id(entry)] = entry, self._read(entry)
        return self._files[id(entry)][1]

    def _read(self, entry: Entry) -> File:
        try:
            content = None if entry.refusal else entry.read()
        except DamagedFile:
            content = None
        unpacked = entry if content is None else replace(entry, read=lambda: content)
        may_be_work = (
            is_notebook(entry)
            or entry.name.lower().endswith((".json", ".html", ".htm"))
            or "." not in entry.name
        )
        if may_be_work or entry.refusal:
            found = inspect(unpacked, self._template, self._limits)
        else:
            found = describe_other_file(entry)
        digest = "" if content is None else found.digest or hashlib.sha256(content).hexdigest()
        if content is not None and found.is_readable and len(content) <= self._room:
            self._room -= len(content)
            self.remembered[digest] = content
        if digest:
            self.readers[digest] = unpacked.read if digest in self.remembered else entry.read
        is_work = is_notebook(entry) or (is_page(entry) and found.next_step != ASK_FOR_NOTEBOOK)
        return File(entry.path, digest, replace(found, digest=""), is_work, bool(entry.refusal))


def _with_loose_files_labelled(sent: list[tuple[Upload, File]], roster: Roster) -> list[tuple[Upload, File]]:
    typed_under: dict[str, set[str]] = defaultdict(set)
    for upload, file in sent:
        if upload.sender.platform == "flat" and file.found.typed_id:
            typed_under[upload.sender.account].add(id_key(file.found.typed_id))

    def labelled(upload: Upload, typed: str) -> Upload:
        label = upload.sender.account
        if upload.sender.platform != "flat" or (label and roster.find(label)):
            return upload
        # Loose files called "ex3_1 (1)" or "homework (2)" are told apart by the ids typed in them.
        if not label or len(typed_under[label]) > 1:
            return upload.changed(sender=Sender("flat", typed or upload.name, anonymous=True))
        # "week3_S042" is S042's, and so must "week4_S042" be.
        within = typed and re.search(rf"(?<![^\W_]){re.escape(typed)}(?![^\W_])", label, re.IGNORECASE)
        return upload.changed(sender=Sender("flat", within[0])) if within else upload

    return [(labelled(upload, file.found.typed_id), file) for upload, file in sent]


def _attempt(sent: list[tuple[Upload, File]], exercise_id: str, platform: Platform) -> Attempt:
    upload = max((upload for upload, _ in sent), key=lambda upload: upload.order or 0)
    sender, *partners = (sender.within(exercise_id) for sender in upload.senders)
    files = tuple(file for _, file in sent)
    is_nameless = sender.platform == "flat" and not any(file.found.typed_id for file in files)
    is_nameless = is_nameless and (sender.anonymous or platform != "flat")
    return Attempt(upload.changed(sender=sender, partners=tuple(partners)), files, is_nameless=is_nameless)

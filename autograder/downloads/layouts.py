"""Works out how a download is laid out, and so who sent each file."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from dateutil import parser as dates

from autograder.downloads.files import is_clutter
from autograder.downloads.platforms import NameReader, at_time, blackboard_receipt, name_readers
from autograder.downloads.records import Entry, Platform, Sender
from autograder.people.roster import Roster

Senders = list[Sender | None]
_CLASS_FOLDER = re.compile(r"submi(ssions?|tted)\b.*|class|students|downloads?|notebooks", re.IGNORECASE)


def find_senders(
    entries: list[Entry], root_name: str, exercise_id: str, roster: Roster, typed_id: Callable[[Entry], str]
) -> tuple[Platform, Senders]:
    """The layout, and each entry's sender: None for a file that is nobody's work on this exercise."""
    telling = [entry for entry in entries if is_notebook(entry)] or entries
    for reader in name_readers(entries, exercise_id, roster):
        # One oddly named file does not make a folder into a platform's download.
        found = [sender for entry in telling if (sender := _named_sender(entry, reader))]
        if found and 2 * len(found) >= len(telling) and not _shares_canvas_ids(found):
            senders = [_named_sender(entry, reader) or _stray(entry, exercise_id) for entry in entries]
            return found[0].platform, _with_receipts(entries, senders)

    depth = _wrapper_depth(telling, exercise_id, roster, typed_id)
    if _is_nbgrader(entries, depth, root_name):
        return "nbgrader", _nbgrader_senders(entries, depth, exercise_id)
    in_folders = sum(len(entry.parts) > depth + 1 and not _is_zip(entry.parts[depth]) for entry in telling)
    platform: Platform = "folders" if 2 * in_folders >= len(telling) else "flat"
    return platform, [_plain_sender(entry, depth, exercise_id, platform) for entry in entries]


def is_notebook(entry: Entry) -> bool:
    return ".ipynb" in entry.name.lower() and not is_clutter(entry)


def label_of(file_name: str, exercise_id: str) -> str:
    """What is left of a file's name without the exercise's id, extensions and the marks of a copy."""
    stem = re.sub(r"(\.(ipynb|zip|txt|json|html?|pdf|py|docx?))+$", "", file_name, flags=re.IGNORECASE)
    stem = re.sub(r"^copy of |( ?\(\d+\)| - copy| copy( \d+)?|-copy\d+)+$", "", stem, flags=re.IGNORECASE)
    exercise = "[ ._-]".join(map(re.escape, re.split("[_-]", exercise_id)))
    stem = re.sub(rf"{exercise}(-\d$|(?!\d))", " ", stem, flags=re.IGNORECASE)
    return re.sub(r"^untitled\d*$", "", stem.strip(" _-."), flags=re.IGNORECASE)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _named_sender(entry: Entry, reader: NameReader) -> Sender | None:
    return next(filter(None, map(reader, entry.parts)), None)


def _shares_canvas_ids(senders: list[Sender]) -> bool:
    """Names like "ana_20261201_0900_work" look like Canvas's, but would merge everyone with the same date."""
    people = {(sender.platform_id, sender.name) for sender in senders if sender.platform == "canvas"}
    return len(people) > 1.1 * len({number for number, _ in people})


def _stray(entry: Entry, exercise_id: str) -> Sender | None:
    return Sender("flat", label_of(entry.name, exercise_id), "", entry.name) if is_notebook(entry) else None


def _with_receipts(entries: list[Entry], senders: Senders) -> Senders:
    """Blackboard's receipts give each student's name, and say for sure where the user name starts."""

    def attempt(sender: Sender) -> str:
        return sender.upload_name.partition("_attempt_")[0]

    receipts = {
        attempt(sender): receipt
        for entry, sender in zip(entries, senders, strict=True)
        if sender and sender.platform == "blackboard" and (receipt := blackboard_receipt(entry))
    }
    return [
        replace(sender, name=found[0], platform_id=found[1])
        if sender and (found := receipts.get(attempt(sender)))
        else sender
        for sender in senders
    ]


def _wrapper_depth(
    notebooks: list[Entry], exercise_id: str, roster: Roster, typed_id: Callable[[Entry], str]
) -> int:
    """How many folders wrap the whole class. The folder of a class of one is not among them."""
    depth = 0
    while all(len(entry.parts) > depth + 1 for entry in notebooks):
        tops = {entry.parts[depth] for entry in notebooks}
        top = tops.pop()
        if tops or roster.find(top):
            break
        if label_of(top, exercise_id) and not _CLASS_FOLDER.fullmatch(top):
            below = {label_of(entry.parts[-1], exercise_id) for entry in notebooks} - {""}
            folders = {tuple(entry.parts[:-1]) for entry in notebooks}
            owners = {typed_id(entry) for entry in notebooks} - {""}
            if (len(owners) < 2) if owners else max(len(below), len(folders)) < 3:
                break
        depth += 1
    return depth


def _is_nbgrader(entries: list[Entry], depth: int, root_name: str) -> bool:
    """Whether the files lie in student/assignment/ folders."""
    work = [entry.parts[depth:] for entry in entries if not is_clutter(entry)]
    nested = [parts for parts in work if len(parts) >= 3]
    if 2 * len(nested) <= len(work):
        return False
    root = entries[-1].parts[depth - 1] if 0 < depth < len(entries[-1].parts) else root_name
    signs = Counter(parts[2] in ("timestamp.txt", f"{parts[1]}.ipynb") for parts in nested)
    return root == "submitted" or signs[True] > signs[False]


def _nbgrader_senders(entries: list[Entry], depth: int, exercise_id: str) -> Senders:
    times = {
        entry.parts[depth]: _timestamp(entry)
        for entry in entries
        if entry.parts[depth + 1 :] == [exercise_id, "timestamp.txt"] and not entry.refusal
    }
    senders: Senders = []
    for entry in entries:
        parts = entry.parts[depth:]
        # A notebook left one level too high is still the student's.
        if parts[1:2] == [exercise_id] or (len(parts) == 2 and is_notebook(entry)):
            when = times.get(parts[0])
            senders.append(Sender("nbgrader", parts[0], "", parts[0], when, order=at_time(when)))
        else:
            senders.append(None)
    return senders


def _timestamp(entry: Entry) -> datetime | None:
    try:
        when = dates.parse(entry.read().decode(errors="replace")[:100])
    except (ValueError, OverflowError):
        return None
    # nbgrader reads a time without a zone as UTC.
    return when.replace(tzinfo=when.tzinfo or UTC)


def _plain_sender(entry: Entry, depth: int, exercise_id: str, platform: Platform) -> Sender | None:
    parts = entry.parts[depth:] or [entry.name]
    if len(parts) > 1 and not _is_zip(parts[0]):
        return Sender("folders", parts[0], "", parts[0])
    exported = platform == "flat" and parts[0].lower().endswith((".html", ".pdf", ".py", ".json"))
    if is_notebook(entry) or _is_zip(parts[0]) or exported or entry.refusal:
        return Sender("flat", label_of(parts[0], exercise_id), "", parts[0])
    return None

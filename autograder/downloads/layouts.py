"""Works out how a download is laid out, and so who sent each file."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime

from dateutil import parser as dates
from dateutil import tz

from autograder.downloads.files import is_clutter
from autograder.downloads.gradescope import gradescope_uploads
from autograder.downloads.platforms import NameReader, blackboard_receipt, name_readers
from autograder.downloads.records import Entry, Upload, timed
from autograder.people.ids import printable
from autograder.people.roster import Roster
from autograder.people.sender import Platform, Sender

Uploads = list[Upload | None]
_CLASS_FOLDER = re.compile(r"submi(ssions?|tted)\b.*|class|students|downloads?|notebooks", re.IGNORECASE)
_NOTEBOOK = re.compile(r"\.(ipynb|[rq]md\b|r$)", re.IGNORECASE)
_PLATFORM_PAGES = ("index.html", "onlinetext.html", "_text.html", "_link.html")


def find_uploads(
    entries: list[Entry], root_name: str, exercise_id: str, roster: Roster, typed_id: Callable[[Entry], str]
) -> tuple[Platform, Uploads]:
    """The layout, and each entry's upload: None for a file that is nobody's work on this exercise."""
    telling = [entry for entry in entries if is_notebook(entry) or is_page(entry)] or entries
    for reader in name_readers(entries, exercise_id, roster):
        # One oddly named file does not make a folder into a platform's download.
        found = [upload.sender for entry in telling if (upload := _named_upload(entry, reader))]
        if found and 2 * len(found) >= len(telling) and not _shares_canvas_ids(found):
            uploads = [_named_upload(entry, reader) or _stray(entry, exercise_id) for entry in entries]
            return found[0].platform, _with_receipts(entries, uploads)
    if exported := gradescope_uploads(entries):
        return "gradescope", exported

    depth = _wrapper_depth(telling, exercise_id, roster, typed_id)
    if _is_nbgrader(entries, depth, root_name):
        return "nbgrader", _nbgrader_uploads(entries, depth, exercise_id)
    in_folders = sum(len(entry.parts) > depth + 1 and not _is_zip(entry.parts[depth]) for entry in telling)
    platform: Platform = "folders" if 2 * in_folders >= len(telling) else "flat"
    return platform, [_plain_upload(entry, depth, exercise_id, platform) for entry in entries]


def is_notebook(entry: Entry) -> bool:
    """By its name, a notebook or a file of R code."""
    return bool(_NOTEBOOK.search(entry.name)) and not is_clutter(entry)


def is_page(entry: Entry) -> bool:
    """A web page that may be knitted R work. Platforms add pages of their own."""
    name = entry.name.lower()
    return name.endswith((".html", ".htm")) and not name.endswith(_PLATFORM_PAGES) and not is_clutter(entry)


def label_of(file_name: str, exercise_id: str) -> str:
    """What is left of a file's name without the exercise's id, extensions and the marks of a copy."""
    stem = re.sub(
        r"(\.(ipynb|[rq]md|r|nb|zip|txt|json|html?|pdf|py|docx?))+$", "", file_name, flags=re.IGNORECASE
    )
    stem = re.sub(r"^copy of |( ?\(\d+\)| - copy| copy( \d+)?|-copy\d+)+$", "", stem, flags=re.IGNORECASE)
    exercise = "[ ._-]".join(map(re.escape, re.split("[_-]", exercise_id)))
    stem = re.sub(rf"{exercise}(-\d$|(?!\d))", " ", stem, flags=re.IGNORECASE)
    return re.sub(r"^untitled\d*$", "", stem.strip(" _-."), flags=re.IGNORECASE)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _named_upload(entry: Entry, reader: NameReader) -> Upload | None:
    return next(filter(None, map(reader, entry.parts)), None)


def _shares_canvas_ids(senders: list[Sender]) -> bool:
    """Names like "ana_20261201_0900_work" look like Canvas's, but would merge everyone with the same date."""
    people = {(sender.account, sender.name) for sender in senders if sender.platform == "canvas"}
    return len(people) > 1.1 * len({number for number, _ in people})


def _stray(entry: Entry, exercise_id: str) -> Upload | None:
    is_work = is_notebook(entry) or is_page(entry)
    return Upload(Sender("flat", label_of(entry.name, exercise_id)), entry.name) if is_work else None


def _with_receipts(entries: list[Entry], uploads: Uploads) -> Uploads:
    """Blackboard's receipts give each student's name, and say for sure where the user name starts."""

    def title_and_user(upload: Upload) -> str:
        return upload.name.partition("_attempt_")[0]

    receipts = {
        title_and_user(upload): receipt
        for entry, upload in zip(entries, uploads, strict=True)
        if upload and upload.sender.platform == "blackboard" and (receipt := blackboard_receipt(entry))
    }
    return [
        upload.changed(sender=Sender("blackboard", found[1], printable(found[0]), login=found[1]))
        if upload and (found := receipts.get(title_and_user(upload)))
        else upload
        for upload in uploads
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


def _nbgrader_uploads(entries: list[Entry], depth: int, exercise_id: str) -> Uploads:
    times = {
        entry.parts[depth]: read_timestamp(entry.read())
        for entry in entries
        if entry.parts[depth + 1 :] == [exercise_id, "timestamp.txt"] and not entry.refusal
    }
    uploads: Uploads = []
    for entry in entries:
        parts = entry.parts[depth:]
        # A notebook left one level too high is still the student's.
        if parts[1:2] == [exercise_id] or (len(parts) == 2 and (is_notebook(entry) or is_page(entry))):
            uploads.append(timed(Sender("nbgrader", parts[0]), parts[0], times.get(parts[0])))
        else:
            uploads.append(None)
    return uploads


def read_timestamp(content: bytes) -> datetime | None:
    """As nbgrader reads its timestamp.txt: a third word names the zone, and no zone means UTC."""
    words = content[:100].decode(errors="replace").split()
    zone = tz.gettz(words[2]) if len(words) == 3 and re.fullmatch(r"[A-Za-z][\w/+-]*", words[2]) else None
    try:
        when = dates.parse(" ".join(words[:2] if zone else words))
        return when.replace(tzinfo=when.tzinfo or zone or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _plain_upload(entry: Entry, depth: int, exercise_id: str, platform: Platform) -> Upload | None:
    parts = entry.parts[depth:] or [entry.name]
    if len(parts) > 1 and not _is_zip(parts[0]):
        return Upload(Sender("folders", parts[0]), parts[0])
    exported = platform == "flat" and parts[0].lower().endswith((".html", ".htm", ".pdf", ".py", ".json"))
    if is_notebook(entry) or _is_zip(parts[0]) or exported or entry.refusal:
        return Upload(Sender("flat", label_of(parts[0], exercise_id)), parts[0])
    return None

"""Reads who sent each folder of a Gradescope export, from the list that comes with it."""

import re
from datetime import datetime
from typing import Any

from dateutil import parser as dates

from autograder.downloads.records import Entry, Upload, timed
from autograder.errors import UserError
from autograder.people.ids import printable
from autograder.people.sender import Sender

METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")
_EXPORT_AGAIN = 'In Gradescope, choose "Export Submissions" again, and give the whole zip.'


def gradescope_uploads(entries: list[Entry]) -> list[Upload | None] | None:
    """None if this is not a Gradescope export."""
    places = [
        next((n for n, part in enumerate(e.parts[:-1]) if _FOLDER.fullmatch(part)), None) for e in entries
    ]
    # A student can put a file of that name in their own folder, so only one beside the folders is read.
    lists = [e for e, place in zip(entries, places, strict=True) if place is None and e.name == METADATA]
    if 2 * sum(place is not None for place in places) < len(entries) - len(lists):
        return None
    if not lists:
        raise UserError(f"This looks like a Gradescope export, but it has no {METADATA}.", _EXPORT_AGAIN)
    submissions = {name: facts for entry in lists for name, facts in _read(entry).items()}
    folders = [
        None if place is None else entry.parts[place] for entry, place in zip(entries, places, strict=True)
    ]
    uploads = {folder: _upload(folder, submissions.get(folder)) for folder in filter(None, set(folders))}
    return [uploads[folder] if folder else None for folder in folders]


def _read(entry: Entry) -> dict[str, Any]:
    import yaml

    if entry.refusal:
        raise UserError(f"{entry.path} {entry.refusal}.", _EXPORT_AGAIN)
    try:
        # This loader makes nothing but text, so an id keeps its leading zeros.
        document = yaml.load(entry.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise UserError(f"{entry.path} is damaged.", _EXPORT_AGAIN)
    return document


def _upload(folder: str, facts: Any) -> Upload:
    listed = facts.get(":submitters") if isinstance(facts, dict) else None
    senders = [_sender(folder, person) for person in listed or () if isinstance(person, dict)]
    if not senders:
        raise UserError(f"{METADATA} does not say who sent {folder}.", _EXPORT_AGAIN)
    return timed(senders[0], folder, _time(facts.get(":created_at"))).changed(partners=tuple(senders[1:]))


def _sender(folder: str, person: dict[str, Any]) -> Sender:
    texts = (person.get(key) for key in (":name", ":sid", ":email"))
    name, number, email = (printable(text.strip()) if isinstance(text, str) else "" for text in texts)
    return Sender("gradescope", email.casefold() or number or f"{folder} {name}", name, number, email=email)


def _time(text: Any) -> datetime | None:
    try:
        return dates.parse(text)
    except (ValueError, OverflowError, TypeError):
        return None

"""Keeps the directory in the gradebook, and in line with the roster."""

import hashlib
import sqlite3
from dataclasses import replace
from functools import lru_cache

from autograder.course.folder import Course
from autograder.gradebook.database import from_text, to_text
from autograder.people.directory import Directory
from autograder.people.following import follow
from autograder.people.resolving import resolve


def read_directory(course: Course, connection: sqlite3.Connection) -> Directory:
    """Follows any edit of the roster first. Call it inside `transaction`."""
    (text,) = connection.execute("SELECT directory FROM clinreg_people").fetchone() or (b"{}",)
    stored = _parsed(text)
    directory = replace(stored, people=dict(stored.people), links=dict(stored.links))
    digest = hashlib.sha256(course.roster_file.read_bytes()).hexdigest() if course.roster_file else ""
    if digest != directory.roster_digest:
        follow(directory, course.roster.students if course.roster else (), course.released())
        directory.roster_digest = digest
        save_directory(connection, directory)
    return directory


def save_directory(connection: sqlite3.Connection, directory: Directory) -> None:
    """Resolves its senders first, so that what is stored is always complete."""
    resolve(directory)
    connection.execute("INSERT OR REPLACE INTO clinreg_people VALUES (1, ?)", [to_text(directory)])


@lru_cache(maxsize=1)
def _parsed(text: str) -> Directory:
    return from_text(text, Directory, "records of who is who")

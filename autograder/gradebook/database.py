"""The gradebook file, opened with plain SQLite.

Importing nbgrader takes seconds, and its API commits some thirty times for each student. Our own tables
live in the same file as nbgrader's, so that one transaction covers a student's whole result.
"""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from autograder.course.files import write_whole
from autograder.course.folder import FORMAT, RESTORE, Course
from autograder.errors import UserError

Stored = TypeVar("Stored")

IS_ENTERED = "(manual_score IS NOT NULL OR extra_credit IS NOT NULL)"
OWN_TABLES = f"""
CREATE TABLE IF NOT EXISTS clinreg_exercise (exercise TEXT PRIMARY KEY, questions TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS clinreg_people (only INTEGER PRIMARY KEY, directory TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS clinreg_attempt (
    exercise TEXT, number INTEGER, attempt TEXT NOT NULL, PRIMARY KEY (exercise, number)
);
CREATE TABLE IF NOT EXISTS clinreg_decisions (exercise TEXT PRIMARY KEY, decisions TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS clinreg_credited (exercise TEXT PRIMARY KEY, grounds TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS clinreg_work (
    exercise TEXT, key TEXT, work TEXT NOT NULL, outcome TEXT, PRIMARY KEY (exercise, key)
);
CREATE TABLE IF NOT EXISTS clinreg_dropped_mark (grade_id TEXT PRIMARY KEY, share REAL, extra_credit REAL);
CREATE TABLE IF NOT EXISTS clinreg_secret (exercise TEXT PRIMARY KEY, secret TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS clinreg_rubric (
    exercise TEXT, question TEXT, source TEXT NOT NULL, items TEXT NOT NULL, PRIMARY KEY (exercise, question)
);
CREATE TABLE IF NOT EXISTS clinreg_hand_mark (
    exercise TEXT, work TEXT, question TEXT, ticks TEXT, share REAL, flagged INTEGER NOT NULL, comment TEXT,
    PRIMARY KEY (exercise, work, question)
);
CREATE TABLE IF NOT EXISTS clinreg_history (exercise TEXT, work TEXT, question TEXT, entry TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS clinreg_returned_mark (
    exercise TEXT, work TEXT, question TEXT, marker TEXT, returned TEXT NOT NULL,
    PRIMARY KEY (exercise, work, question, marker)
);
CREATE INDEX IF NOT EXISTS clinreg_history_of_answer ON clinreg_history (exercise, work, question);
CREATE INDEX IF NOT EXISTS clinreg_grades_of_notebook ON grade (notebook_id);
CREATE INDEX IF NOT EXISTS clinreg_comments_of_notebook ON comment (notebook_id);
CREATE INDEX IF NOT EXISTS clinreg_notebooks_of_submission ON submitted_notebook (assignment_id);
CREATE INDEX IF NOT EXISTS clinreg_entered_grades
    ON grade (cell_id, notebook_id, manual_score, extra_credit, needs_manual_grade) WHERE {IS_ENTERED};
CREATE INDEX IF NOT EXISTS clinreg_entered_comments ON comment (cell_id, notebook_id) WHERE manual_comment != '';
"""
PATIENCE_SECONDS = 60


def create_gradebook(course: Course) -> None:
    nbgraders = Path(__file__).with_name("nbgrader_tables.sql").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, course.gradebook_file.name)
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(f"PRAGMA synchronous = OFF; BEGIN; {nbgraders} {OWN_TABLES} COMMIT;")
        write_whole(course.gradebook_file, path.read_bytes())


@contextmanager
def connect(course: Course, *, scratch_copy: bool = False) -> Iterator[sqlite3.Connection]:
    """With `scratch_copy`, whatever is written goes to a copy that is then thrown away."""
    path = course.gradebook_file
    if not path.is_file():
        raise UserError(f"The gradebook {path} is missing.", RESTORE)
    try:
        with closing(sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)) as stored:
            stored.execute("PRAGMA cache_size = -64000")  # In KiB. One exercise of a large class then fits.
            if course.format < FORMAT:
                from autograder.gradebook.migration import migrate

                migrate(course, stored)
            if not scratch_copy:
                yield stored
                return
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
                stored.backup(copy)
                yield copy
    except sqlite3.DatabaseError as error:
        raise _explain(course, error) from error


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    # IMMEDIATE keeps Formgrader from saving a mark between our reading it and our writing beside it.
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def to_text(record: object) -> str:
    return msgspec.json.encode(record).decode()


def from_text(text: str | bytes, kind: type[Stored], what: str) -> Stored:
    return reader(kind, what)(text)


def reader(kind: type[Stored], what: str) -> Callable[[str | bytes], Stored]:
    """For many records of one kind. `what` names them in the message on damage."""
    decode = msgspec.json.Decoder(kind).decode

    def read(text: str | bytes) -> Stored:
        try:
            return decode(text)
        except ValueError:
            raise UserError(f"The gradebook's {what} are damaged.", RESTORE) from None

    return read


def _explain(course: Course, error: sqlite3.DatabaseError) -> UserError:
    cause = f"The gradebook {course.gradebook_file} cannot be used: {error}."
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return UserError(
            cause, "No mark was lost. Check the free disk space and permissions, then try again."
        )
    if name.startswith("SQLITE_BUSY"):
        return UserError(cause, "Close the other program that has it open, then try again.")
    return UserError(cause, RESTORE)

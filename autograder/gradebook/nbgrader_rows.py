"""One exercise's rows in nbgrader's own tables: its cells, submissions, marks and comments."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from itertools import chain
from typing import Any, NamedTuple
from uuid import uuid4

from autograder.course.deadlines import Lateness
from autograder.errors import UserError
from autograder.gradebook.database import IS_ENTERED

_EPOCH = datetime(1970, 1, 1)
# Naming the notebook too keeps the search within one exercise's pages of the index.
_BOOKS = """
SELECT book.id, student_id
FROM submitted_assignment AS handed CROSS JOIN submitted_notebook AS book ON book.assignment_id = handed.id
WHERE handed.assignment_id = ? AND book.notebook_id = ?
"""


class Marking(NamedTuple):
    """What a person entered for one question."""

    score: float | None = None
    extra_credit: float | None = None
    needs_review: bool = False
    comment: str = ""


class NbgraderRows:
    def __init__(self, connection: sqlite3.Connection, exercise_id: str) -> None:
        self.connection = connection
        self.exercise_id = exercise_id
        self._run = connection.execute
        found = self._run(
            "SELECT assignment.id, notebook.id FROM assignment JOIN notebook ON assignment_id = assignment.id"
            " WHERE assignment.name = ?1 AND notebook.name = ?1",
            [exercise_id],
        ).fetchone()
        if found is None:
            raise UserError(
                f"The gradebook has no assignment {exercise_id}.",
                f"Restore gradebook.db from a backup, or run: clinreg release {exercise_id}",
            )
        self._assignment, self._notebook = found
        self._grade_cells = self._cells("GradeCell")
        self._solution_cells = self._cells("SolutionCell")

    def markings(self, key: str | None = None) -> dict[str, dict[str, Marking]]:
        """By work, then by each cell where something is entered. A cell that is not graded may have a comment."""
        only = f"{'=' if key else 'IS NOT'} ?"
        works = dict(self._run(f"{_BOOKS} AND student_id {only}", [self._assignment, self._notebook, key]))

        def rows(query: str, cells: Mapping[str, str]) -> Iterator[tuple[Any, ...]]:
            query += " AND cell_id = :cell" + " AND notebook_id = :book" * bool(key)
            for name, cell in cells.items():
                found = self._run(query, {"cell": cell, "book": next(iter(works), None)})
                yield from ((works[row[0]], name, *row[1:]) for row in found if row[0] in works)

        # The conditions are those of the indexes, which then spare a look at every other row.
        grades = f"SELECT notebook_id, manual_score, extra_credit, needs_manual_grade FROM grade WHERE {IS_ENTERED}"
        comments = "SELECT notebook_id, manual_comment FROM comment WHERE manual_comment != ''"
        on_automatic_marks = self._run(
            f"SELECT work, question, comment FROM clinreg_hand_mark"
            f" WHERE exercise = ? AND work {only} AND comment != ''",
            [self.exercise_id, key],
        )
        markings: dict[str, dict[str, Marking]] = {work: {} for work in works.values()}
        for work, name, score, extra, review in rows(grades, self._grade_cells):
            markings[work][name] = Marking(score, extra, bool(review))
        for work, name, comment in chain(on_automatic_marks, rows(comments, self._solution_cells)):
            markings[work][name] = markings[work].get(name, Marking())._replace(comment=comment)
        return markings

    def save_marking(self, key: str, name: str, marking: Marking) -> None:
        """As Formgrader does. nbgrader has no place for a comment on an automatic mark."""
        book = self._book_of(key)
        self._run(
            """UPDATE grade SET manual_score = ?1, extra_credit = ?2,
                needs_manual_grade = ?3 OR coalesce(?1, auto_score) IS NULL
            WHERE notebook_id = ?4 AND cell_id = ?5""",
            [marking.score, marking.extra_credit, marking.needs_review, book, self._grade_cells[name]],
        )
        self._run(
            "UPDATE comment SET manual_comment = ? WHERE notebook_id = ? AND cell_id = ?",
            [marking.comment or None, book, self._solution_cells.get(name)],
        )

    def save_due(self, due: datetime) -> None:
        self._run("UPDATE assignment SET duedate = ? WHERE id = ?", [_stored(due), self._assignment])

    def save_lateness(self, student: str, lateness: Lateness, extension: timedelta, penalty: float) -> None:
        self._run(
            "UPDATE submitted_assignment SET timestamp = ?, extension = ?"
            " WHERE assignment_id = ? AND student_id = ?",
            # SQLAlchemy stores an interval in SQLite as that long after the epoch.
            [
                _stored(lateness.submitted_at),
                _stored(_EPOCH + extension if extension else None),
                self._assignment,
                student,
            ],
        )
        self._run(
            "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
            [penalty or None, self._book_of(student)],
        )

    def _cells(self, kind: str) -> dict[str, str]:
        query = "SELECT name, id FROM base_cell WHERE notebook_id = ? AND type = ?"
        return dict(self._run(query, [self._notebook, kind]))

    def _book_of(self, student: str) -> str | None:
        found = self._run(f"{_BOOKS} AND student_id = ?", [self._assignment, self._notebook, student])
        return next((book for book, _ in found.fetchall()), None)

    def _add_book(self, student: str) -> str:
        """The rows that nbgrader's `Gradebook.add_submission` makes."""
        handed, book = uuid4().hex, uuid4().hex
        self._run("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
        self._run(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id) VALUES (?, ?, ?)",
            [handed, self._assignment, student],
        )
        self._run(
            "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) VALUES (?, ?, ?, 0)",
            [book, handed, self._notebook],
        )
        self.connection.executemany(
            "INSERT INTO grade (id, notebook_id, cell_id, needs_manual_grade) VALUES (?, ?, ?, 1)",
            _rows_for(book, self._grade_cells.values()),
        )
        self.connection.executemany(
            "INSERT INTO comment (id, notebook_id, cell_id) VALUES (?, ?, ?)",
            _rows_for(book, self._solution_cells.values()),
        )
        return book

    def _rescale(self, cell: str, old: float, new: float) -> None:
        if old:
            self._run(
                "INSERT OR REPLACE INTO clinreg_dropped_mark SELECT id, manual_score / ?, extra_credit"
                " FROM grade WHERE cell_id = ? AND coalesce(manual_score, extra_credit) IS NOT NULL",
                [old, cell],
            )
        self._run("UPDATE grade SET manual_score = NULL, extra_credit = NULL WHERE cell_id = ?", [cell])
        if new:
            self._run(
                "UPDATE grade SET (manual_score, extra_credit) = (SELECT round(share * ?, 9), extra_credit"
                " FROM clinreg_dropped_mark WHERE grade_id = grade.id) WHERE cell_id = ?",
                [new, cell],
            )
            self._run(
                "DELETE FROM clinreg_dropped_mark WHERE grade_id IN (SELECT id FROM grade WHERE cell_id = ?)",
                [cell],
            )


def _rows_for(book: str, cells: Iterable[str]) -> list[tuple[str, str, str]]:
    """Their ids start alike, so that they go on one page of the index."""
    start = uuid4().hex[:-4]
    return [(f"{start}{number:04x}", book, cell) for number, cell in enumerate(cells)]


def _stored(moment: datetime | None) -> str | None:
    return moment.strftime("%Y-%m-%d %H:%M:%S.%f") if moment else None

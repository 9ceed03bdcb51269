"""Reads and writes one exercise's part of the gradebook. Call the writers inside `transaction`."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from uuid import uuid4

from pydantic import TypeAdapter

from autograder.course.deadlines import Lateness
from autograder.errors import UserError
from autograder.gradebook.database import IS_ENTERED, damaged, undamaged
from autograder.gradebook.records import Outcome, Question
from autograder.gradebook.work import Work

_QUESTIONS = TypeAdapter(tuple[Question, ...])
_WORK = TypeAdapter(Work)
_OUTCOME = TypeAdapter(Outcome)
_EPOCH = datetime(1970, 1, 1)

_BRIEF_OUTCOME = """iif(outcome IS NULL, NULL, json_object(
    'stamp', json_extract(outcome, '$.stamp'), 'typed_id', json_extract(outcome, '$.typed_id'),
    'obstacle', json_extract(outcome, '$.obstacle'), 'doubt', json_extract(outcome, '$.doubt')
))"""
_SUBMITTED = """
FROM submitted_assignment AS handed JOIN submitted_notebook AS book ON book.assignment_id = handed.id
"""


@dataclass(frozen=True)
class Marking:
    """What a person entered for one question."""

    score: float | None = None
    extra_credit: float | None = None
    needs_review: bool = False
    comment: str = ""


class Ledger:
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

    def questions(self) -> tuple[Question, ...]:
        found = self._run("SELECT questions FROM clinreg_exercise WHERE exercise = ?", [self.exercise_id])
        with undamaged(f"questions of {self.exercise_id}"):
            return next((_QUESTIONS.validate_json(text) for (text,) in found.fetchall()), ())

    def works(self, with_outcomes: bool = True, only: str | None = None) -> dict[str, Work]:
        rows = self._run(
            "SELECT key, work, iif(?, outcome, NULL) FROM clinreg_work"
            f" WHERE exercise = ? AND key {'=' if only else 'IS NOT'} ? ORDER BY 1",
            [with_outcomes, self.exercise_id, only or None],
        )
        return {key: self._work(work, outcome) for key, work, outcome in rows.fetchall()}

    def work_of(self, person: int) -> Work | None:
        found = self._run(
            "SELECT work FROM clinreg_work, json_each(work, '$.members') WHERE exercise = ? AND value = ?",
            [self.exercise_id, person],
        )
        return next((self._work(text, None) for (text,) in found.fetchall()), None)

    def works_in_brief(self) -> tuple[list[Work], dict[str, dict[str, float | None]]]:
        """The works that count, whose outcomes have only what decides a status, and the credits of each."""
        names = [question.name for question in self.questions() if question.automatic]
        rows = self._run(
            f"SELECT work, {_BRIEF_OUTCOME}{', json_extract(outcome, ?)' * len(names)}"
            " FROM clinreg_work WHERE exercise = ? ORDER BY key",
            [*(f'$.verdicts."{name}".credit' for name in names), self.exercise_id],
        )
        works, credits = [], {}
        for text, outcome, *shares in rows.fetchall():
            if not (work := self._work(text, outcome)).dismissed:
                works.append(work)
                credits[work.key] = dict(zip(names, shares, strict=True))
        return works, credits

    def outcome(self, key: str) -> Outcome | None:
        found = self._run(
            "SELECT outcome FROM clinreg_work WHERE exercise = ? AND key = ?",
            [self.exercise_id, key],
        )
        return next((_OUTCOME.validate_json(text) for (text,) in found.fetchall() if text), None)

    def markings(self, key: str | None = None, only_entered: bool = False) -> dict[str, dict[str, Marking]]:
        """By work, then by cell. An answer cell that is not itself graded may have a comment too."""
        books = self._run(
            f"SELECT book.id, student_id {_SUBMITTED} WHERE handed.assignment_id = ?"
            f" AND student_id {'=' if key else 'IS NOT'} ?",
            [self._assignment, key],
        )
        works, found = dict(books.fetchall()), defaultdict[str, dict[str, Marking]](dict)
        # These conditions are those of the indexes, which then spare a look at every other row.
        where = "cell_id = :cell" + " AND notebook_id = :book" * bool(key)
        entered = f" AND {IS_ENTERED}" * only_entered
        only = {"book": next(iter(works), None)}
        for name, cell in self._grade_cells.items():
            query = (
                f"SELECT notebook_id, manual_score, extra_credit, needs_manual_grade FROM grade WHERE {where}"
            )
            for book, score, extra, review in self._run(query + entered, only | {"cell": cell}):
                found[works[book]][name] = Marking(score, extra, bool(review))
        comments = [
            (works[book], name, comment)
            for name, cell in self._solution_cells.items()
            for book, comment in self._run(
                f"SELECT notebook_id, manual_comment FROM comment WHERE {where} AND manual_comment != ''",
                only | {"cell": cell},
            )
        ]
        comments += self._run(
            "SELECT work, question, comment FROM clinreg_hand_mark WHERE exercise = ?"
            f" AND work {'=' if key else 'IS NOT'} ? AND comment != ''",
            [self.exercise_id, key],
        )
        for work, name, comment in comments:
            old = found[work].get(name, Marking())
            found[work][name] = Marking(
                old.score, old.extra_credit, old.needs_review, max(old.comment, comment)
            )
        return found

    def save_questions(self, questions: tuple[Question, ...]) -> None:
        """Sets each question's maximum. A manual mark keeps its share of it, even through a drop."""
        before = {question.name: question.points for question in self.questions()}
        for question in questions:
            cell = self._grade_cells[question.name]
            self._run("UPDATE grade_cells SET max_score = ? WHERE id = ?", [question.points, cell])
            if (old := before.get(question.name, question.points)) != question.points:
                self._rescale(cell, old, question.points)
        self._run(
            "INSERT OR REPLACE INTO clinreg_exercise VALUES (?, ?)",
            [self.exercise_id, _QUESTIONS.dump_json(questions).decode()],
        )

    def save_works(self, works: Iterable[Work]) -> None:
        """Leaves their outcomes as they are."""
        texts = {
            w.key: _WORK.dump_json(w, exclude={"outcome"}, exclude_defaults=True).decode() for w in works
        }
        self.connection.executemany(
            "INSERT INTO clinreg_work VALUES (?, ?, ?, NULL)"
            " ON CONFLICT (exercise, key) DO UPDATE SET work = excluded.work",
            [(self.exercise_id, key, text) for key, text in texts.items()],
        )

    def save_outcome(self, work: Work, outcome: Outcome, questions: tuple[Question, ...]) -> None:
        """Replaces every automatic score. A manual mark is left alone, and flagged if its answer changed."""
        student = work.key
        before = work.outcome.answers if work.outcome else {}
        if outcome.obstacle:
            outcome = replace(outcome, answers=before)
        # The same sentence or plot may be right for one set of data and wrong for another.
        marked_on = work.outcome.data if work.outcome else ""
        other_data = not outcome.obstacle and marked_on not in ("", outcome.data)
        self._run(
            "UPDATE clinreg_work SET outcome = ? WHERE exercise = ? AND key = ?",
            [_OUTCOME.dump_json(outcome).decode(), self.exercise_id, student],
        )
        book = self._book_of(student) or (None if outcome.obstacle else self._add_book(student))
        # nbgrader would export an emptied score as 0, and a faulty key must cost no one anything.
        if book is None or outcome.key_failed:
            return
        for question in questions:
            verdict = outcome.verdicts.get(question.name)
            score = verdict.credit * question.points if verdict else None if question.points else 0.0
            changed = question.name in before and (
                other_data or before[question.name] != outcome.answers[question.name]
            )
            self._run(
                """UPDATE grade SET auto_score = ?1, needs_manual_grade = CASE
                    WHEN manual_score IS NULL AND coalesce(extra_credit, 0) = 0
                        AND id NOT IN (SELECT grade_id FROM clinreg_dropped_mark)
                    THEN ?1 IS NULL ELSE needs_manual_grade OR ?2 END
                WHERE notebook_id = ?3 AND cell_id = ?4""",
                [score, changed, book, self._grade_cells[question.name]],
            )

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

    def _work(self, work: str, outcome: str | None) -> Work:
        try:
            return _WORK.validate_json(f'{work[:-1]},"outcome":{outcome or "null"}}}')
        except ValueError:
            raise damaged(f"records of {self.exercise_id}") from None

    def _cells(self, kind: str) -> dict[str, str]:
        query = "SELECT name, id FROM base_cell WHERE notebook_id = ? AND type = ?"
        return dict(self._run(query, [self._notebook, kind]))

    def _book_of(self, student: str) -> str | None:
        query = f"SELECT book.id {_SUBMITTED} WHERE handed.assignment_id = ? AND student_id = ?"
        return next((book for (book,) in self._run(query, [self._assignment, student]).fetchall()), None)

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
            [(uuid4().hex, book, cell) for cell in self._grade_cells.values()],
        )
        self.connection.executemany(
            "INSERT INTO comment (id, notebook_id, cell_id) VALUES (?, ?, ?)",
            [(uuid4().hex, book, cell) for cell in self._solution_cells.values()],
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


def _stored(moment: datetime | None) -> str | None:
    return moment.strftime("%Y-%m-%d %H:%M:%S.%f") if moment else None

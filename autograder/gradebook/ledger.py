"""Reads and writes one exercise's part of the gradebook. Call the writers inside `transaction`."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import TypeAdapter

from autograder.gradebook.database import damaged, undamaged
from autograder.gradebook.nbgrader_rows import NbgraderRows
from autograder.gradebook.records import Outcome, Question
from autograder.gradebook.work import Work

_QUESTIONS = TypeAdapter(tuple[Question, ...])
_WORK = TypeAdapter(Work)
_OUTCOME = TypeAdapter(Outcome)


_BRIEF_OUTCOME = """iif(outcome IS NULL, NULL, json_object(
    'stamp', json_extract(outcome, '$.stamp'), 'typed_id', json_extract(outcome, '$.typed_id'),
    'obstacle', json_extract(outcome, '$.obstacle'), 'doubt', json_extract(outcome, '$.doubt')
))"""


class Ledger(NbgraderRows):
    """Adds our own records: the questions, the works and their outcomes."""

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

    def _work(self, work: str, outcome: str | None) -> Work:
        try:
            return _WORK.validate_json(f'{work[:-1]},"outcome":{outcome or "null"}}}')
        except ValueError:
            raise damaged(f"records of {self.exercise_id}") from None

"""Reads and writes one exercise's part of the gradebook. Call the writers inside `transaction`."""

from collections.abc import Iterable

from msgspec import field

from autograder.frozen import Frozen
from autograder.gradebook.database import Stored, from_text, reader, to_text
from autograder.gradebook.nbgrader_rows import NbgraderRows
from autograder.gradebook.records import Outcome, Question
from autograder.gradebook.work import Work


class _Credit(Frozen, frozen=True):
    credit: float


class _Brief(Frozen, frozen=True):
    """The part of a stored outcome that decides a status and a total."""

    stamp: str
    typed_id: str | None = None
    verdicts: dict[str, _Credit] = field(default_factory=dict)
    obstacle: str = ""
    doubt: str = ""


class Ledger(NbgraderRows):
    """Adds our own records: the questions, the works and their outcomes."""

    def questions(self) -> tuple[Question, ...]:
        found = self._run("SELECT questions FROM clinreg_exercise WHERE exercise = ?", [self.exercise_id])
        (text,) = found.fetchone() or ("[]",)
        return from_text(text, tuple[Question, ...], f"questions of {self.exercise_id}")

    def works(self, with_outcomes: bool = True, only: str | None = None) -> dict[str, Work]:
        found = self._with_outcomes(Outcome, with_outcomes, only)
        return {work.key: work.changed(outcome=outcome) if outcome else work for work, outcome in found}

    def work_of(self, person: int) -> Work | None:
        return next(
            (work for work in self.works(with_outcomes=False).values() if person in work.members), None
        )

    def works_in_brief(self) -> tuple[list[Work], dict[str, dict[str, float]]]:
        """The works that count, whose outcomes have only what decides a status, and the credits of each."""
        works, credits = [], {}
        for work, brief in self._with_outcomes(_Brief):
            if brief:
                credits[work.key] = {name: verdict.credit for name, verdict in brief.verdicts.items()}
                outcome = Outcome(brief.stamp, brief.typed_id, obstacle=brief.obstacle, doubt=brief.doubt)
                work = work.changed(outcome=outcome)
            if not work.dismissed:
                works.append(work)
        return works, credits

    def outcome(self, key: str) -> Outcome | None:
        return next((work.outcome for work in self.works(only=key).values()), None)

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
            [self.exercise_id, to_text(questions)],
        )

    def save_works(self, works: Iterable[Work]) -> None:
        """Leaves their outcomes as they are."""
        self.connection.executemany(
            "INSERT INTO clinreg_work VALUES (?, ?, ?, NULL)"
            " ON CONFLICT (exercise, key) DO UPDATE SET work = excluded.work",
            [(self.exercise_id, work.key, to_text(work.changed(outcome=None))) for work in works],
        )

    def save_outcome(self, work: Work, outcome: Outcome, questions: tuple[Question, ...]) -> None:
        """Replaces every automatic score. A manual mark is left alone, and flagged if its answer changed."""
        student = work.key
        before = work.outcome.answers if work.outcome else {}
        if outcome.obstacle:
            outcome = outcome.changed(answers=before)
        # The same sentence or plot may be right for one set of data and wrong for another.
        marked_on = work.outcome.data if work.outcome else ""
        other_data = not outcome.obstacle and marked_on not in ("", outcome.data)
        self._run(
            "UPDATE clinreg_work SET outcome = ? WHERE exercise = ? AND key = ?",
            [to_text(outcome), self.exercise_id, student],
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

    def _with_outcomes(
        self, kind: type[Stored], wanted: bool = True, only: str | None = None
    ) -> list[tuple[Work, Stored | None]]:
        rows = self._run(
            "SELECT work, iif(?, CAST(outcome AS BLOB), NULL) FROM clinreg_work"
            f" WHERE exercise = ? AND key {'=' if only else 'IS NOT'} ? ORDER BY key",
            [wanted, self.exercise_id, only or None],
        ).fetchall()
        what = f"records of {self.exercise_id}"
        works, outcomes = reader(Work, what), reader(kind, what)
        return [(works(work), outcomes(outcome) if outcome else None) for work, outcome in rows]

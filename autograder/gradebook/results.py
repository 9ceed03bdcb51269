"""The marks of a class as plain values: all that feedback, report and export need to read."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from autograder.course.deadlines import Deadlines, Lateness
from autograder.course.folder import Course
from autograder.course.release import marking_basis, read_release
from autograder.downloads.records import Sender
from autograder.errors import UserError
from autograder.gradebook.database import connect
from autograder.gradebook.identity import IdFinding, check_identities, joined_to
from autograder.gradebook.ledger import Ledger, Marking
from autograder.gradebook.records import Outcome, Question
from autograder.gradebook.work import Work
from autograder.judge.verdict import Verdict

Status = Literal["graded", "needs_marking", "held", "missing"]


@dataclass(frozen=True)
class Mark:
    """One student's mark for one question.

    `score` is None until a person has marked it. `verdict` is None for plots and written answers.
    `by_hand` is also true where a person overrode a verdict. `outdated`: the answer has changed since.
    """

    score: float | None
    verdict: Verdict | None = None
    comment: str = ""
    by_hand: bool = False
    outdated: bool = False


@dataclass(frozen=True)
class StudentResult:
    """Held and missing students have no marks and no scores.

    `auto_score` is before any penalty; `total` is after it, and None unless the status is "graded".
    `notes` are for the instructor and may name classmates; the first says why a submission is held.
    `student_notes` are fit to show the student. `comments` are the marker's, on code cells, by cell id.
    `notebook` is the executed one. Its markup is the student's own: never show it unescaped.
    """

    student_id: str
    name: str
    status: Status
    email: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    auto_score: float | None = None
    total: float | None = None
    penalty: float = 0.0
    late: bool = False
    days_late: int | None = None
    submitted_at: datetime | None = None
    notes: tuple[str, ...] = ()
    student_notes: tuple[str, ...] = ()
    comments: dict[str, str] = field(default_factory=dict)
    typed_id: str | None = None
    mistyped_id: bool = False
    sender: Sender | None = None
    file_name: str = ""
    notebook: Path | None = None
    work_key: str = ""
    group: str = ""
    holds: tuple[str, ...] = ()

    @property
    def score_so_far(self) -> float | None:
        """The total, counting whatever is still unmarked as nothing. Not a grade."""
        scores = [mark.score or 0.0 for mark in self.marks.values()]
        return _tidy(max(0.0, sum(scores) - self.penalty)) if scores else None


@dataclass(frozen=True)
class Results:
    """Dropped questions are left out, here and in each student's marks.

    `strangers` are the ids in the exercise's deadline settings that match no student.
    """

    exercise_id: str
    title: str
    book_url: str
    questions: tuple[Question, ...]
    students: tuple[StudentResult, ...]
    strangers: tuple[str, ...] = ()

    @property
    def works(self) -> dict[str, StudentResult]:
        """One result for each piece of work that is marked, by its key. A group's members share one."""
        return {student.work_key: student for student in reversed(self.students) if student.work_key}

    @property
    def auto_max(self) -> float:
        return _tidy(sum(question.points for question in self.questions if question.automatic))

    @property
    def total_max(self) -> float:
        return _tidy(sum(question.points for question in self.questions))


def read_results(course: Course, exercise_id: str) -> Results:
    """Refuses to give marks that an unfinished run, or an edit to the key or weights, has left stale."""
    course.require_released(exercise_id)
    with course.locked(), connect(course) as connection:
        ledger = Ledger(connection, exercise_id)
        records = ledger.works()
        basis = marking_basis(course, exercise_id)
        stale = sum(not (record.is_current(basis) or record.attempt.dismissed) for record in records.values())
        if stale:
            raise UserError(
                f"The marks of {exercise_id} are out of date for {stale} of {len(records)} submissions:"
                " grading was interrupted, or the key or the weights have changed since.",
                f"Run: clinreg grade {exercise_id}",
            )
        return results_in(course, ledger)


def results_in(course: Course, ledger: Ledger, graded_only: bool = False) -> Results:
    """The results as they stand, stale or not."""
    records = {key: work for key, work in ledger.works().items() if work.outcome or not graded_only}
    exercise_id, roster = ledger.exercise_id, course.roster
    questions = tuple(question for question in ledger.questions() if question.points)
    records = {student: record for student, record in records.items() if not record.attempt.dismissed}
    records = joined_to(roster, records)
    deadlines, markings = deadlines_for(course, exercise_id, records), ledger.markings()
    findings = check_identities(list(records.values()), roster)
    listed = Counter(record.attempt.listed_id(roster) for record in records.values())
    students = []
    for student, record in records.items():
        lateness = deadlines.lateness(record.attempt.listed_id(roster), record.attempt.sender)
        finding = findings.get(student, IdFinding())
        result = _result(course, exercise_id, record, questions, markings[student], finding, lateness)
        # Two records of one student are both held, and must be told apart until one is dismissed.
        students.append(result if listed[result.student_id] == 1 else replace(result, student_id=student))
    students += [
        StudentResult(absent.id, absent.name, "missing", absent.email, notes=("Nothing was handed in.",))
        for absent in (roster.students if roster else ())
        if absent.id not in listed
    ]
    students.sort(key=lambda student: student.student_id)
    title = read_release(course, exercise_id).title
    return Results(
        exercise_id, title, course.settings.book_url, questions, tuple(students), deadlines.strangers()
    )


def deadlines_for(course: Course, exercise_id: str, records: dict[str, Work]) -> Deadlines:
    listed = {student: record.attempt.listed_id(course.roster) for student, record in records.items()}
    return Deadlines(course, exercise_id, listed)


def _result(
    course: Course,
    exercise_id: str,
    record: Work,
    questions: tuple[Question, ...],
    markings: dict[str, Marking],
    finding: IdFinding,
    lateness: Lateness,
) -> StudentResult:
    attempt, outcome = record.attempt, record.outcome or Outcome("", obstacle="Not graded yet.")
    enrolled = attempt.enrolment(course.roster)
    doubts = list(filter(None, [attempt.held, finding.doubt, outcome.doubt]))
    obstacles = list(filter(None, [finding.obstacle, outcome.obstacle]))
    holds = list(dict.fromkeys(obstacles if attempt.accepted else doubts + obstacles))
    marks = {} if holds else {q.name: _mark(q, outcome, markings.get(q.name, Marking())) for q in questions}
    penalty = penalty_points(lateness, questions)

    student_notes = [*attempt.notes, *outcome.notes, *_lateness_note(lateness, penalty)]
    if finding.note:
        student_notes.append(finding.note)
    outdated = [name for name, mark in marks.items() if mark.outdated]
    notes = [*holds, *(f"The answer to {name} has changed since it was marked." for name in outdated)]
    if attempt.accepted:
        notes += [f"Accepted by the instructor despite this: {doubt}" for doubt in doubts]

    scores = [mark.score for mark in marks.values() if mark.score is not None]
    status: Status = (
        "held" if holds else "needs_marking" if outdated or len(scores) < len(marks) else "graded"
    )
    automatic = [mark.score or 0.0 for mark in marks.values() if mark.verdict]
    names = {question.name for question in questions}
    return StudentResult(
        student_id=attempt.listed_id(course.roster),
        name=(enrolled and enrolled.name) or attempt.name,
        status=status,
        email=enrolled.email if enrolled else "",
        marks=marks,
        auto_score=None if holds else _tidy(sum(automatic)),
        total=_tidy(max(0.0, sum(scores) - penalty)) if status == "graded" else None,
        penalty=penalty,
        late=lateness.late,
        days_late=lateness.days,
        submitted_at=lateness.submitted_at,
        notes=(*notes, *student_notes),
        student_notes=tuple(student_notes),
        comments={cell: m.comment for cell, m in markings.items() if m.comment and cell not in names},
        typed_id=outcome.typed_id,
        mistyped_id=bool(finding.note),
        sender=attempt.sender,
        file_name=attempt.file_name,
        work_key=record.key,
        holds=tuple(holds),
        notebook=None if outcome.obstacle else course.graded_notebook(exercise_id, attempt.student_id),
    )


def penalty_points(lateness: Lateness, questions: tuple[Question, ...]) -> float:
    """A share of the maximum, not of the score, so that it stays right as manual marks come in."""
    return _tidy(lateness.share_deducted * sum(question.points for question in questions))


def _mark(question: Question, outcome: Outcome, marking: Marking) -> Mark:
    verdict = outcome.verdicts.get(question.name)
    by_hand = marking.score is not None
    score = marking.score if by_hand else verdict.credit * question.points if verdict else None
    if score is not None:
        score = _tidy(score + (marking.extra_credit or 0.0))
    return Mark(score, verdict, marking.comment, by_hand, outdated=by_hand and marking.needs_review)


def _lateness_note(lateness: Lateness, penalty: float) -> list[str]:
    if not lateness.late:
        return []
    if lateness.days is None:
        return ["The platform flags this as late but gives no time, so nothing was deducted."]
    days = "1 day" if lateness.days == 1 else f"{lateness.days} days"
    return [f"Late by {days}: {f'{penalty:g}' if penalty else 'nothing'} deducted."]


def _tidy(points: float) -> float:
    return round(float(points), 6)

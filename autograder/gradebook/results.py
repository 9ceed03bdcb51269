"""The marks of a class as plain values: all that feedback, report and export need to read."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.course.deadlines import Deadlines, Lateness
from autograder.course.folder import Course
from autograder.course.release import marking_basis, read_release
from autograder.downloads.records import Upload
from autograder.errors import UserError
from autograder.gradebook.attempts import reconcile
from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger, Marking
from autograder.gradebook.records import Outcome, Question
from autograder.gradebook.typed_ids import IdFinding, check_typed_ids
from autograder.gradebook.work import Work
from autograder.judge.verdict import Verdict
from autograder.people.directory import Directory, Finder, Person
from autograder.people.sender import LABELLED, Sender

Status = Literal["graded", "needs_marking", "held", "missing", "excused"]
_NO_FINDING, _UNMARKED = IdFinding(), Marking()
_SECOND_LOOK = (
    "The mark for {} needs a second look: the answer or its data have changed, or markers disagree."
)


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
    """Held, missing and excused students have no marks and no scores.

    `auto_score` is before any penalty; `total` is after it, and None unless the status is "graded".
    `notes` are for the instructor and may name classmates; the first says why a submission is held.
    `student_notes` are fit to show the student. `comments` are the marker's, on code cells, by cell id.
    `notebook` is the executed one. Its markup is the student's own: never show it unescaped.
    The members of a `group` share a `work_key`. `holds` say why work is held or, for a missing student, that
    work with no known owner may be theirs. `senders` are the person's accounts on the platforms.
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
    upload: Upload | None = None
    file_name: str = ""
    notebook: Path | None = None
    work_key: str = ""
    group: str = ""
    holds: tuple[str, ...] = ()
    person: Person | None = None
    senders: tuple[Sender, ...] = ()

    @property
    def score_so_far(self) -> float | None:
        """The total, counting whatever is still unmarked as nothing. Not a grade."""
        scores = [mark.score or 0.0 for mark in self.marks.values()]
        return _tidy(max(0.0, sum(scores) - self.penalty)) if scores else None


@dataclass(frozen=True)
class Results:
    """Dropped questions are left out, here and in each student's marks.

    `unclear_settings` are warnings about the ids in the exercise's settings.
    """

    exercise_id: str
    title: str
    book_url: str
    questions: tuple[Question, ...]
    students: tuple[StudentResult, ...]
    unclear_settings: tuple[str, ...] = ()

    @cached_property
    def works(self) -> dict[str, StudentResult]:
        """One result for each piece of work that is marked, by its key. A group's members share one."""
        works: dict[str, StudentResult] = {}
        for student in self.students:
            if student.work_key and (student.work_key not in works or works[student.work_key].holds):
                works[student.work_key] = student
        return works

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
        directory = reconcile(course, ledger)
        works = [work for work in ledger.works().values() if not work.dismissed]
        basis = marking_basis(course, exercise_id)
        if stale := sum(not work.is_current(basis) for work in works):
            raise UserError(
                f"The marks of {exercise_id} are out of date for {stale} of {len(works)} submissions: grading was"
                " interrupted, another file now counts, or the key or the weights have changed since.",
                f"Run: clinreg grade {exercise_id}",
            )
        return _Reading(course, ledger, directory, works).results()


def results_in(course: Course, ledger: Ledger, graded_only: bool = False) -> Results:
    """The results as they stand, stale or not."""
    directory = reconcile(course, ledger)
    works = [w for w in ledger.works().values() if not w.dismissed and (w.outcome or not graded_only)]
    return _Reading(course, ledger, directory, works).results()


class _Reading:
    def __init__(self, course: Course, ledger: Ledger, directory: Directory, works: list[Work]) -> None:
        self._course, self._exercise_id = course, ledger.exercise_id
        self._people, self._works = directory.people, works
        finder = Finder(directory)
        self._questions = tuple(question for question in ledger.questions() if question.points)
        self._markings = ledger.markings(only_entered=True)
        self._deadlines = Deadlines(course, self._exercise_id, finder)
        self._findings = check_typed_ids(works, directory, finder)
        self._senders: dict[int, tuple[Sender, ...]] = defaultdict(tuple)
        for link in directory.links.values():
            if link.sender.exercise in ("", self._exercise_id) and link.sender.platform not in LABELLED:
                self._senders[link.person] += (link.sender,)

    def results(self) -> Results:
        course, exercise_id, excused = self._course, self._exercise_id, self._deadlines.excused
        members = {key: work for work in self._works for key in work.members}
        students = [
            self._result(self._people[key], work) for key, work in members.items() if key not in excused
        ]
        students += [self._without_work(self._people[key], "excused", "Excused.") for key in excused]
        in_doubt = [work for work in self._works if not work.accepted]
        suspects = {
            key for work in in_doubt for member in work.members for key in self._people[member].candidates
        }
        anyones = any(work.unowned for work in in_doubt) or bool(suspects and course.groups_file(exercise_id))
        # A mistyped id in a table of groups leaves the real member missing.
        grouped = (self._people[member] for work in in_doubt if work.group for member in work.members)
        anyones |= bool(course.settings.roster) and any(person.standing == "unlisted" for person in grouped)
        is_resit = bool(course.settings.of(exercise_id).resit_of)
        for person in self._people.values():
            may_be_theirs = person.key in suspects or (anyones and not is_resit)
            is_expected = person.standing == "listed" and (may_be_theirs or not is_resit)
            if is_expected and person.key not in members and person.key not in excused:
                holds = ("Some work has no known owner yet, and may be theirs.",) if may_be_theirs else ()
                students.append(
                    self._without_work(
                        person, "missing", holds[0] if holds else "Nothing was handed in.", holds
                    )
                )
        students.sort(key=lambda student: student.student_id)
        title = read_release(course, exercise_id).title
        unclear = tuple(self._deadlines.unclear({work.group for work in self._works}))
        return Results(
            exercise_id, title, course.settings.book_url, self._questions, tuple(students), unclear
        )

    def _without_work(
        self, person: Person, status: Status, note: str, holds: tuple[str, ...] = ()
    ) -> StudentResult:
        senders = self._senders[person.key]
        return StudentResult(
            person.id,
            person.name,
            status,
            person.email,
            notes=(note,),
            holds=holds,
            person=person,
            senders=senders,
        )

    def _identity_doubt(self, person: Person) -> str:
        if not person.doubt:
            return ""
        maybe = " or ".join(self._people[key].shown for key in person.candidates[:5])
        return f"{person.doubt} This may be {maybe}. Say who it is with: clinreg who {person.id} STUDENT"

    def _result(self, person: Person, work: Work) -> StudentResult:
        questions, markings = self._questions, self._markings[work.key]
        outcome = work.outcome or Outcome("", obstacle="Not graded yet.")
        finding = self._findings.get(work.key, _NO_FINDING)
        whose = work.unowned or self._identity_doubt(person)
        doubts = list(filter(None, [work.held, whose, finding.doubt, outcome.doubt]))
        obstacles = [outcome.obstacle] if outcome.obstacle else []
        holds = list(dict.fromkeys(obstacles if work.accepted else doubts + obstacles))
        marks = (
            {} if holds else {q.name: _mark(q, outcome, markings.get(q.name, _UNMARKED)) for q in questions}
        )
        lateness = self._deadlines.lateness(person, work.upload, work.group)
        penalty = penalty_points(lateness, questions)

        student_notes = [*work.notes, *outcome.notes, *_lateness_note(lateness, penalty)]
        student_notes += [finding.note] if finding.note else []
        student_notes += [f"This is the work of the group {work.group}."] if work.group else []
        outdated = [name for name, mark in marks.items() if mark.outdated]
        notes = [*holds, *(_SECOND_LOOK.format(name) for name in outdated)]
        if work.accepted:
            notes += [f"Accepted by the instructor despite this: {doubt}" for doubt in doubts]
        if person.standing != "listed" and self._course.settings.roster:
            notes.append(
                "Has left the roster." if person.standing == "left" else "Fits nobody on the roster."
            )

        scores = [mark.score for mark in marks.values() if mark.score is not None]
        status: Status = (
            "held" if holds else "needs_marking" if outdated or len(scores) < len(marks) else "graded"
        )
        automatic = [min(marks[q.name].score or 0.0, q.points) for q in questions if marks and q.automatic]
        return StudentResult(
            student_id=person.id,
            name=person.name,
            status=status,
            email=person.email,
            marks=marks,
            auto_score=None if holds else _tidy(sum(automatic)),
            total=_tidy(max(0.0, sum(scores) - penalty)) if status == "graded" else None,
            penalty=penalty,
            late=lateness.late,
            days_late=lateness.days,
            submitted_at=lateness.submitted_at,
            notes=(*notes, *student_notes),
            student_notes=tuple(student_notes),
            comments={
                cell: m.comment
                for cell, m in markings.items()
                if m.comment and all(cell != q.name for q in questions)
            },
            typed_id=outcome.typed_id,
            mistyped_id=bool(finding.note),
            upload=work.upload,
            file_name=work.file_name,
            notebook=None if outcome.obstacle else self._course.graded_notebook(self._exercise_id, work.key),
            work_key=work.key,
            group=work.group,
            holds=tuple(holds),
            person=person,
            senders=self._senders[person.key],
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
    is_a_persons = by_hand or bool(verdict and marking.extra_credit)
    return Mark(score, verdict, marking.comment, by_hand, outdated=is_a_persons and marking.needs_review)


def _lateness_note(lateness: Lateness, penalty: float) -> list[str]:
    if not lateness.late:
        return []
    if lateness.days is None:
        return ["The platform flags this as late but gives no time, so nothing was deducted."]
    days = "1 day" if lateness.days == 1 else f"{lateness.days} days"
    return [f"Late by {days}: {f'{penalty:g}' if penalty else 'nothing'} deducted."]


def _tidy(points: float) -> float:
    return round(float(points), 6)

"""The marks of a class as plain values: all that feedback, report and export need to read."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from autograder.course.deadlines import Lateness
from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.downloads.records import Upload
from autograder.frozen import Frozen
from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.nbgrader_rows import Marking
from autograder.gradebook.reconciling import reconcile
from autograder.gradebook.records import Question
from autograder.gradebook.standings import NOT_GRADED, Standing, Standings, Status, tidy
from autograder.gradebook.typed_ids import NO_FINDING
from autograder.gradebook.warnings import warnings_about
from autograder.judge.verdict import Verdict
from autograder.people.directory import Directory, Finder, Person
from autograder.people.sender import LABELLED, Sender

_UNMARKED = Marking()
_SECOND_LOOK = (
    "The mark for {} needs a second look: the answer or its data have changed, or markers disagree."
)


class Mark(Frozen, frozen=True):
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
        return tidy(max(0.0, sum(scores) - self.penalty)) if scores else None


@dataclass(frozen=True)
class Results:
    """Dropped questions are left out, here and in each student's marks."""

    exercise_id: str
    title: str
    book_url: str
    questions: tuple[Question, ...]
    students: tuple[StudentResult, ...]
    warnings: tuple[str, ...] = ()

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
        return tidy(sum(question.points for question in self.questions if question.automatic))

    @property
    def total_max(self) -> float:
        return tidy(sum(question.points for question in self.questions))


def read_results(course: Course, exercise_id: str, auto_only: bool = False) -> Results:
    """Refuses to give marks that are out of date."""
    course.require_released(exercise_id)
    with course.locked(), connect(course) as connection:
        return results_in(course, Ledger(connection, exercise_id), auto_only=auto_only, may_be_stale=False)


def results_in(
    course: Course,
    ledger: Ledger,
    *,
    graded_only: bool = False,
    auto_only: bool = False,
    may_be_stale: bool = True,
    only: str | None = None,
) -> Results:
    """With `only`, the students are the members of that work."""
    directory, exercise_id = reconcile(course, ledger), ledger.exercise_id
    credits: Mapping[str, Mapping[str, float | None]]
    dismissed: set[int] = set()
    if only:
        works, credits = ledger.works_in_brief()
        works = [ledger.works(only=only)[only] if work.key == only else work for work in works]
    else:
        stored = ledger.works().values()
        works = [w for w in stored if not w.dismissed and (w.outcome or not graded_only)]
        dismissed.update(*(work.members for work in stored if work.dismissed))
        credits = {
            w.key: {name: v.credit for name, v in w.outcome.verdicts.items()} for w in works if w.outcome
        }
    standings = Standings(course, ledger, Finder(directory), works, credits, auto_only)
    if not may_be_stale:
        standings.require_current()
    senders, asked = (
        senders_by_person(directory, exercise_id),
        {q.name for q in ledger.questions() if q.points},
    )
    wanted = (each for each in standings.all if not only or (each.work and each.work.key == only))
    students = (_result(each, standings, senders[each.person.key], asked, dismissed) for each in wanted)
    title, book_url = read_release(course, exercise_id).title, course.settings.book_url
    return Results(
        exercise_id, title, book_url, standings.questions, tuple(students), warnings_about(standings)
    )


def senders_by_person(directory: Directory, exercise_id: str = "") -> dict[int, tuple[Sender, ...]]:
    """The accounts that last the term, and those that hold only in this exercise, as Moodle's numbers do."""
    senders: dict[int, tuple[Sender, ...]] = defaultdict(tuple)
    for link in directory.links.values():
        if link.sender.exercise in ("", exercise_id) and link.sender.platform not in LABELLED:
            senders[link.person] += (link.sender,)
    return senders


def _result(
    standing: Standing, whole: Standings, senders: tuple[Sender, ...], asked: set[str], dismissed: set[int]
) -> StudentResult:
    person, work, holds, lateness = standing.person, standing.work, standing.holds, standing.lateness
    result = partial(
        StudentResult,
        person.id,
        person.name,
        standing.status,
        person.email,
        holds=holds,
        person=person,
        senders=senders,
    )
    if work is None or lateness is None:
        why = "Their work was dismissed." if person.key in dismissed else "Nothing was handed in."
        return result(notes=holds or ("Excused." if standing.status == "excused" else why,))
    outcome, markings = work.outcome or NOT_GRADED, whole.markings.get(work.key, {})
    id_note = whole.findings.get(work.key, NO_FINDING).note
    student_notes = [*work.notes, *outcome.notes, *_lateness_note(lateness, standing.penalty)]
    student_notes += [id_note] if id_note else []
    student_notes += [f"This is the work of the group {work.group}."] if work.group else []
    notes = [*holds, *(_SECOND_LOOK.format(name) for name in standing.outdated)]
    if work.accepted:
        notes += [f"Accepted by the instructor despite this: {doubt}" for doubt in standing.doubts]
    if person.standing != "listed" and whole.course.settings.roster:
        notes.append("Has left the roster." if person.standing == "left" else "Fits nobody on the roster.")

    def mark(name: str) -> Mark:
        marking, verdict = markings.get(name, _UNMARKED), outcome.verdicts.get(name)
        by_hand = marking.score is not None
        return Mark(standing.scores.get(name), verdict, marking.comment, by_hand, name in standing.outdated)

    automatic = (min(standing.scores.get(q.name, 0.0), q.points) for q in whole.questions if q.automatic)
    return result(
        marks={} if holds else {question.name: mark(question.name) for question in whole.questions},
        auto_score=None if holds else tidy(sum(automatic)),
        total=standing.total,
        penalty=standing.penalty,
        late=lateness.late,
        days_late=lateness.days,
        submitted_at=lateness.submitted_at,
        notes=(*notes, *student_notes),
        student_notes=tuple(student_notes),
        comments={cell: m.comment for cell, m in markings.items() if m.comment and cell not in asked},
        typed_id=outcome.typed_id,
        mistyped_id=bool(id_note),
        upload=work.upload,
        file_name=work.file_name,
        notebook=None if outcome.obstacle else whole.course.graded_notebook(whole.exercise_id, work.key),
        work_key=work.key,
        group=work.group,
    )


def _lateness_note(lateness: Lateness, penalty: float) -> list[str]:
    if not lateness.late:
        return []
    if lateness.days is None:
        return ["The platform flags this as late but gives no time, so nothing was deducted."]
    days = "1 day" if lateness.days == 1 else f"{lateness.days} days"
    return [f"Late by {days}: {f'{penalty:g}' if penalty else 'nothing'} deducted."]

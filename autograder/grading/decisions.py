"""The instructor's word on one student's submission."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.errors import UserError
from autograder.gradebook.results import StudentResult
from autograder.gradebook.work import Attempt
from autograder.grading.arrivals import Arrivals
from autograder.grading.pipeline import grade_one, open_exercise, runner_on_demand
from autograder.people.ids import id_key, safe_id


@dataclass(frozen=True)
class Copy:
    """One file that was handed in. `accept(..., file=path)` makes it the one that counts."""

    path: Path
    file_name: str
    counts: bool
    submitted_at: datetime | None = None
    problem: str = ""


def copies(course: Course, exercise_id: str, student: str) -> list[Copy]:
    """Every file that a student, or their group, has handed in. Its content is the student's own."""
    with open_exercise(course, exercise_id) as arrivals:
        attempt = _require(arrivals, student)
    folder = course.root / "originals" / exercise_id / attempt.student_id
    return [
        Copy(path, path.name[17:], path.name[:16] == attempt.digest[:16]) for path in sorted(folder.iterdir())
    ]


def accept(
    course: Course,
    exercise_id: str,
    student: str,
    file: Path | None = None,
    *,
    data_id: str = "",
    sandbox: bool = True,
) -> tuple[StudentResult, float]:
    """Lets held work count as it is, or grades `file` in its place. `data_id` says whose data to mark on.

    Gives the student's result and the exercise's maximum.
    """
    if data_id and read_release(course, exercise_id).salt is None:
        raise UserError(f"Everyone has the same data for {exercise_id}.", "Leave out --id.")
    with runner_on_demand(course, sandbox) as runner, open_exercise(course, exercise_id) as arrivals:
        if file is not None:
            arrivals.take_submitted()
            old = _find(arrivals, student)
            attempt = arrivals.take_replacement(old.student_id if old else _newcomer(course, student), file)
            attempt = replace(attempt, data_id=data_id)
        else:
            attempt = _require(arrivals, student)
            if not attempt.file_name:
                raise UserError(
                    f"{student} has no notebook that can be graded. {attempt.held}",
                    f"When you have one: clinreg accept {exercise_id} {student} FILE",
                )
            # Marks on other data, or of work that was dismissed, are new and may raise new doubts.
            accepted = not (data_id or attempt.dismissed)
            attempt = replace(attempt, accepted=accepted, chosen=True, dismissed=False)
            if data_id:
                attempt = replace(attempt, data_id=data_id, held="")
        arrivals.save([attempt])
        return grade_one(arrivals, runner, attempt.student_id)


def dismiss(course: Course, exercise_id: str, student: str) -> None:
    """Leaves a submission out of every result. Its files and marks are kept, and `accept` brings it back."""
    with open_exercise(course, exercise_id) as arrivals:
        arrivals.save([replace(_require(arrivals, student), dismissed=True)])


def _find(arrivals: Arrivals, student: str) -> Attempt | None:
    roster = arrivals.course.roster
    enrolled = roster.find(student) if roster else None
    attempts = sorted(
        arrivals.attempts.values(), key=lambda attempt: (attempt.dismissed, attempt.student_id != student)
    )
    by_record = [attempt for attempt in attempts if id_key(attempt.student_id) == id_key(student)]
    by_roster = [attempt for attempt in attempts if enrolled and attempt.enrolment(roster) == enrolled]
    return next(iter(by_record + by_roster), None)


def _require(arrivals: Arrivals, student: str) -> Attempt:
    if attempt := _find(arrivals, student):
        return attempt
    raise UserError(
        f"{student} has no submission on record for {arrivals.exercise_id}.",
        f"Use the id shown by: clinreg grade {arrivals.exercise_id}",
    )


def _newcomer(course: Course, student: str) -> str:
    if course.roster is None:
        return safe_id(student)
    if enrolled := course.roster.find(student):
        return enrolled.id
    raise UserError(f"{student} is not on the roster.", "Check the id, or add the student to the roster.")

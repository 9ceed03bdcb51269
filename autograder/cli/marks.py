"""What the commands that give marks back have in common."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import typer

from autograder.errors import UserError
from autograder.wording import listed

if TYPE_CHECKING:
    from autograder.course.folder import Course
    from autograder.export.totals import Totals
    from autograder.gradebook.results import Results, StudentResult
    from autograder.people.directory import Directory

MOST_NAMED = 8


def graded_results(course: "Course", exercise_id: str, auto_only: bool = False) -> "Results":
    from autograder.gradebook.results import read_results

    results = read_results(course, exercise_id, auto_only)
    if not _has_work(student.status for student in results.students):
        raise _no_work(course, exercise_id)
    _warn(results.warnings)
    return results


def graded_totals(
    course: "Course", wanted: Sequence[str], auto_only: bool
) -> tuple[list["Totals"], "Directory"]:
    """Of the named exercises with their resits, or else of all that have submissions."""
    from autograder.export.totals import read_totals

    released = course.released()
    resits = [name for name in released if course.settings.of(name).resit_of in wanted]
    totals, directory = read_totals(course, list(dict.fromkeys([*(wanted or released), *resits])), auto_only)
    found = []
    for exercise in totals:
        if _has_work(status for status, _ in exercise.marks.values()):
            found.append(exercise)
        elif exercise.exercise_id in wanted:
            raise _no_work(course, exercise.exercise_id)
    if not found:
        if handed_in := [name for name in released if _has_any_work(course, name)]:
            raise _no_work(course, handed_in[0])
        raise UserError("No exercise has been graded yet.", "Run: clinreg grade ID PATH")
    _warn(warning for exercise in found for warning in exercise.warnings)
    return found, directory


def name_students(meaning: str, students: Sequence["StudentResult"], most: int = MOST_NAMED) -> None:
    if students:
        ids = [student.student_id for student in students]
        typer.echo(f"{meaning} ({len(ids)}): {listed(ids, most)}")


def _has_work(statuses: Iterable[str]) -> bool:
    return any(status not in ("missing", "excused") for status in statuses)


def _has_any_work(course: "Course", exercise_id: str) -> bool:
    from autograder.gradebook.database import connect
    from autograder.gradebook.ledger import Ledger

    with course.locked(), connect(course) as connection:
        return any(
            work.members for work in Ledger(connection, exercise_id).works(with_outcomes=False).values()
        )


def _no_work(course: "Course", exercise_id: str) -> UserError:
    if _has_any_work(course, exercise_id):
        return UserError(
            f"{exercise_id} has no work that counts. All of it was dismissed, or is from excused students.",
            f"To bring dismissed work back: clinreg accept {exercise_id} STUDENT",
        )
    return UserError(f"{exercise_id} has not been graded yet.", f"Run: clinreg grade {exercise_id} PATH")


def _warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        typer.echo(f"Warning: {warning}", err=True)

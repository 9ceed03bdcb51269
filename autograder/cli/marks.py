"""What the commands that give marks back have in common."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import typer

from autograder.errors import UserError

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
        raise _not_graded(exercise_id)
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
            raise _not_graded(exercise.exercise_id)
    if not found:
        raise UserError("No exercise has been graded yet.", "Run: clinreg grade ID PATH")
    _warn(warning for exercise in found for warning in exercise.warnings)
    return found, directory


def name_students(meaning: str, students: Sequence["StudentResult"]) -> None:
    if students:
        ids = [student.student_id for student in students]
        more = f" and {len(ids) - MOST_NAMED} more" if ids[MOST_NAMED:] else ""
        typer.echo(f"{meaning} ({len(ids)}): {', '.join(ids[:MOST_NAMED])}{more}")


def _has_work(statuses: Iterable[str]) -> bool:
    return any(status not in ("missing", "excused") for status in statuses)


def _not_graded(exercise_id: str) -> UserError:
    return UserError(f"{exercise_id} has not been graded yet.", f"Run: clinreg grade {exercise_id} PATH")


def _warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        typer.echo(f"Warning: {warning}", err=True)

"""What the commands that give marks back have in common."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from autograder.errors import UserError

if TYPE_CHECKING:
    from autograder.course.folder import Course
    from autograder.gradebook.results import Results, StudentResult

MOST_NAMED = 8


def graded_results(
    course: "Course", wanted: Sequence[str] | None, with_resits: bool = False
) -> list["Results"]:
    """Of the named exercises, or else of all that have submissions."""
    from autograder.gradebook.results import read_results

    found = []
    resits = [
        name
        for name in course.released()
        if with_resits and course.settings.of(name).resit_of in (wanted or ())
    ]
    for exercise_id in dict.fromkeys([*(wanted or course.released()), *resits]):
        results = read_results(course, exercise_id)
        if any(student.status not in ("missing", "excused") for student in results.students):
            found.append(results)
        elif exercise_id in (wanted or ()):
            raise UserError(
                f"{exercise_id} has not been graded yet.", f"Run: clinreg grade {exercise_id} PATH"
            )
    if not found:
        raise UserError("No exercise has been graded yet.", "Run: clinreg grade ID PATH")
    _warn_about(course, found)
    return found


def name_students(meaning: str, students: Sequence["StudentResult"]) -> None:
    if students:
        ids = [student.student_id for student in students]
        more = f" and {len(ids) - MOST_NAMED} more" if ids[MOST_NAMED:] else ""
        typer.echo(f"{meaning} ({len(ids)}): {', '.join(ids[:MOST_NAMED])}{more}")


def _warn_about(course: "Course", exercises: list["Results"]) -> None:
    from autograder.gradebook.warnings import warnings_about

    for warning in dict.fromkeys(text for results in exercises for text in warnings_about(course, results)):
        typer.echo(f"Warning: {warning}", err=True)

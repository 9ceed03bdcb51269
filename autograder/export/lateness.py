"""Canvas's own late policy also applies to an uploaded mark, and nothing in its files says whether it is on."""

from collections.abc import Mapping

from autograder.errors import UserError
from autograder.export.term import Term
from autograder.gradebook.results import Results
from autograder.people.groups import is_from_another_member

# By student id, the mark before its penalty. None for a resit's mark, from which Canvas must not deduct.
LateMarks = Mapping[str, float | None]


def late_in_exercise(results: Results) -> LateMarks:
    return {
        student.student_id: sum(mark.score or 0.0 for mark in student.marks.values())
        for student in results.students
        if student.total is not None and student.penalty and student.upload and student.upload.late
        if not is_from_another_member(student.group, student.upload.sender, student.senders)
    }


def late_in_term(term: Term) -> LateMarks:
    """For a term of one exercise."""
    (exercise,), late = term.exercises, dict[str, float | None]()
    for student in term.students:
        work = exercise.flagged_late.get(student.person.key) if student.person else None
        if (
            work is None
            or student.total is None
            or is_from_another_member(work.group, work.sender, student.senders)
        ):
            continue
        if term.parts[student.student_id][0].is_resit:
            late[student.student_id] = None
        elif work.penalty:
            late[student.student_id] = work.score / exercise.total_max * term.total_max
    return late


def left_to_canvas(late: LateMarks, canvas_deducts_late: bool | None) -> LateMarks:
    """Those of the late marks from which Canvas will deduct."""
    if late and canvas_deducts_late is None:
        raise UserError(
            f"Canvas flags the work of {next(iter(late))}{' and others' if len(late) > 1 else ''} as late. "
            "If Canvas's own late policy is on, it would deduct from a mark that is already final.",
            "Look at Late Policies in Canvas's gradebook settings. Then put canvas_deducts_late = true, or false, at "
            "the top of course.toml.",
        )
    return late if canvas_deducts_late else {}

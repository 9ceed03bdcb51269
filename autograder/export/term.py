"""Adds up a term's exercises. A total appears only when every part of it is known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.export.writing import Rows
from autograder.gradebook.results import Results, Status, StudentResult
from autograder.people.roster import Roster

_MOST_URGENT_FIRST: tuple[Status, ...] = ("held", "needs_marking", "missing", "graded")


@dataclass(frozen=True)
class Term:
    exercises: Sequence[Results]
    students: tuple[StudentResult, ...]
    scores: dict[str, list[float | None]]
    given_zero: tuple[str, ...] = ()

    @property
    def total_max(self) -> float:
        return round(sum(exercise.total_max for exercise in self.exercises), 6)


def add_up(exercises: Sequence[Results], roster: Roster | None, missing_as_zero: bool = False) -> Term:
    by_student: dict[str, dict[str, StudentResult]] = defaultdict(dict)
    for exercise in exercises:
        for result in exercise.students:
            listed = roster.find(result.student_id) if roster else None
            student_id = listed.id if listed else result.student_id
            # Two records of one exercise that lead to one student stay apart, so that neither is lost.
            if exercise.exercise_id in by_student[student_id]:
                student_id = f"{result.student_id} (second record)"
            by_student[student_id][exercise.exercise_id] = result

    students, scores, given_zero = [], {}, []
    for student_id, found in sorted(by_student.items()):
        parts = [found.get(e.exercise_id) or StudentResult(student_id, "", "missing") for e in exercises]
        zeroed = [missing_as_zero and part.status == "missing" for part in parts]
        scores[student_id] = [0.0 if zero else part.total for part, zero in zip(parts, zeroed, strict=True)]
        if any(zeroed):
            given_zero.append(student_id)
        statuses = {"graded" if zero else part.status for part, zero in zip(parts, zeroed, strict=True)}
        status = next(status for status in _MOST_URGENT_FIRST if status in statuses)
        notes = tuple(
            f"{exercise.exercise_id}: {part.status.replace('_', ' ')}{', counted as 0' if zero else ''}."
            for exercise, part, zero in zip(exercises, parts, zeroed, strict=True)
            if part.status != "graded"
        )
        students.append(
            StudentResult(
                student_id,
                name=next((part.name for part in parts if part.name), ""),
                status=status,
                email=next((part.email for part in parts if part.email), ""),
                total=round(sum(filter(None, scores[student_id])), 6) if status == "graded" else None,
                notes=notes,
                # Of the platforms' ids, only Canvas's holds from one assignment to the next.
                sender=next((p.sender for p in parts if p.sender and p.sender.platform == "canvas"), None),
            )
        )
    return Term(exercises, tuple(students), scores, tuple(given_zero))


def term_table(term: Term) -> Rows:
    header = [
        "student_id",
        "name",
        "status",
        "total",
        "total_max",
        "percent",
        "marked",
        "marked_max",
        "notes",
    ]
    rows: list[list[str | float | None]] = [[*header, *(exercise.exercise_id for exercise in term.exercises)]]
    for student in term.students:
        scores = term.scores[student.student_id]
        marked = [(s, e.total_max) for s, e in zip(scores, term.exercises, strict=True) if s is not None]
        known = student.total is not None and term.total_max > 0
        rows.append(
            [
                student.student_id,
                student.name,
                student.status,
                student.total,
                term.total_max,
                round(100 * (student.total or 0.0) / term.total_max, 2) if known else None,
                sum(score for score, _ in marked) if marked else None,
                sum(maximum for _, maximum in marked) if marked else None,
                " ".join(student.notes),
                *scores,
            ]
        )
    return rows

"""Turns a course with one graded exercise into a whole marked term, in a fraction of the time that grading takes."""

from dataclasses import replace
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.release import marking_basis, put_in_force, rules_in_force
from autograder.exercise.loading import copy_exercise
from autograder.gradebook.attempts import read_attempts, reconcile, save_attempts
from autograder.gradebook.database import connect, transaction
from autograder.gradebook.ledger import Ledger
from autograder.grading.setup import release


def fill_term(root: Path, exercise: str, exercises: int) -> None:
    """Each copy of the exercise gets the same attempts and outcomes. Every plot and written answer gets a mark."""
    course = Course(root)
    for copy in (f"{exercise}_copy{number}" for number in range(1, exercises)):
        copy_exercise(course.exercises / exercise, course.exercises / copy)
        release(course, copy)
        put_in_force(course, copy, rules_in_force(course, exercise))
        with connect(course) as connection, transaction(connection):
            _repeat(course, Ledger(connection, exercise), Ledger(connection, copy))
    with connect(course) as connection:
        connection.execute(
            "UPDATE grade SET manual_score = 0.5, needs_manual_grade = 0 WHERE auto_score IS NULL"
        )


def _repeat(course: Course, first: Ledger, copy: Ledger) -> None:
    attempts = (
        replace(
            attempt, upload=replace(attempt.upload, sender=attempt.upload.sender.within(copy.exercise_id))
        )
        for attempt in read_attempts(first).values()
    )
    save_attempts(copy, attempts)
    reconcile(course, copy, has_news=True)
    outcomes = {work.attempt: work.outcome for work in first.works().values()}
    basis, questions = marking_basis(course, copy.exercise_id), copy.questions()
    for work in copy.works().values():
        if outcome := outcomes.get(work.attempt):
            copy.save_outcome(work, replace(outcome, stamp=work.stamp(basis)), questions)

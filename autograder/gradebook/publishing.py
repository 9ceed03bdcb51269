"""Copies what clinreg works out from the settings into nbgrader's own tables, for nbgrader's commands."""

from datetime import timedelta

from autograder.course.deadlines import Deadlines
from autograder.course.folder import Course
from autograder.gradebook.database import transaction
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.people import read_directory
from autograder.gradebook.results import Results, results_in
from autograder.people.directory import Finder


def publish(course: Course, ledger: Ledger, only: str | None = None) -> Results:
    """Ends a grading run, and gives its results, or `only` those of one work."""
    with transaction(ledger.connection):
        ledger.save_questions(ledger.questions())  # nbgrader's generate_assignment undoes a reweighting.
        results = results_in(course, ledger, only=only)
        deadlines = Deadlines(course, ledger.exercise_id, Finder(read_directory(course, ledger.connection)))
        if deadlines.due:
            ledger.save_due(deadlines.due)
        for key, student in results.works.items():
            assert student.person and student.upload
            lateness = deadlines.lateness(student.person, student.upload, student.group)
            extension = lateness.due - deadlines.due if lateness.due and deadlines.due else timedelta()
            ledger.save_lateness(key, lateness, extension, student.penalty)
    return results

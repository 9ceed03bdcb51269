"""Copies what clinreg works out from the settings into nbgrader's own tables, for nbgrader's commands."""

from datetime import timedelta

from autograder.course.folder import Course
from autograder.gradebook.database import transaction
from autograder.gradebook.identity import joined_to
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.results import Results, deadlines_for, penalty_points, results_in


def publish(course: Course, ledger: Ledger) -> Results:
    """Ends a grading run, and gives its results."""
    works = joined_to(course.roster, ledger.works())
    deadlines, questions = deadlines_for(course, ledger.exercise_id, works), ledger.questions()
    with transaction(ledger.connection):
        ledger.save_questions(questions)  # nbgrader's generate_assignment undoes a reweighting.
        if deadlines.due:
            ledger.save_due(deadlines.due)
        for key, work in works.items():
            lateness = deadlines.lateness(work.attempt.listed_id(course.roster), work.attempt.sender)
            extension = lateness.due - deadlines.due if lateness.due and deadlines.due else timedelta()
            ledger.save_lateness(key, lateness, extension, penalty_points(lateness, questions))
    return results_in(course, ledger)

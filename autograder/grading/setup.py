"""Making a course, releasing an exercise from it, and loading what was released."""

import re
import secrets
import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.files import write_whole
from autograder.course.folder import MARKER, Course, write_record
from autograder.course.outputs import Say
from autograder.course.release import (
    r_design,
    read_release,
)
from autograder.course.settings import STARTER, did_you_mean
from autograder.course.shipped_copies import note_origin
from autograder.errors import UserError
from autograder.gradebook.config import CONFIG_FILE, nbgrader_config
from autograder.gradebook.database import connect
from autograder.gradebook.records import Question, questions_of
from autograder.grading.drafts import Draft, draft_of, store

# Exercises bring in pandas. They are imported only where they are used, so that a rerun with nothing to do
# never waits for it.
if TYPE_CHECKING:
    from autograder.exercise.loading import Exercise
    from autograder.notebooks.assignment import Assignment


def create_course(folder: Path) -> Course:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file.", "Name a new or empty folder.")
    if (folder / MARKER).exists():
        raise UserError(f"{folder} already holds a course.", "Work in that folder, or name a new one.")
    if any(folder.glob("[!.]*")):
        raise UserError(f"{folder} is not empty.", "Nothing was changed. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    for name in ("exercises", "source", "submitted", "exchange"):
        (folder / name).mkdir(exist_ok=True)
    if not (folder / ".gitignore").exists():
        write_whole(
            folder / ".gitignore", "# Keys, marks and students' work do not belong in a repository.\n*\n"
        )
    write_whole(folder / CONFIG_FILE, nbgrader_config(folder))
    write_whole(folder / "course.toml", STARTER)
    write_record(folder / MARKER)
    return Course(folder)


def release(course: Course, exercise_id: str, same_data: bool = False, say: Say = print) -> Path:
    """Writes the notebook to hand out. Releasing again may change its wording, but never anyone's data."""
    if not re.fullmatch(r"[\w-]+", exercise_id):
        raise UserError(
            f"{exercise_id} cannot be an exercise's id.",
            "Use letters, digits, _ and - only. Exercise 3.1 is ex3_1.",
        )
    with course.locked():
        if course.released():  # A missing or damaged gradebook must stop this before anything is written.
            with connect(course) as connection:
                connection.execute("SELECT name FROM assignment")
        return store(course, draft_release(course, exercise_id, same_data), say)


def draft_release(course: Course, exercise_id: str, same_data: bool) -> Draft:
    """It never touches the gradebook, so several processes can draft at once."""
    from autograder.notebooks.assignment import Assignment

    if exercise_id in course.released():
        if same_data and read_release(course, exercise_id).salt is not None:
            raise UserError(
                f"{exercise_id} was released with each student's own data, and that cannot change.",
                f"Leave out --same-data, or copy exercises/{exercise_id} to a new name and release that.",
            )
        assignment = load_assignment(course, exercise_id)
    else:
        exercise = _freeze(course, exercise_id)
        salt = None if same_data or exercise.key.is_same_for_all else secrets.token_hex(16)
        must_run = course.settings.of(exercise_id).must_run
        assignment = Assignment(exercise, salt, course.settings.book_url, must_run)
    return draft_of(assignment, weighted_questions(course, exercise_id, assignment))


def load_assignment(course: Course, exercise_id: str) -> "Assignment":
    """The exercise as it was released, with any correction since made to its key."""
    from autograder.exercise.loading import load_exercise
    from autograder.notebooks.assignment import Assignment

    recorded = read_release(course, exercise_id)
    folder = course.exercises / exercise_id
    must_run = course.settings.of(exercise_id).must_run
    assignment = Assignment(load_exercise(folder), recorded.salt, course.settings.book_url, must_run)
    is_same_in_r = r_design(course, exercise_id) in (None, assignment.pool.design)
    if assignment.data_fingerprint() != recorded.data_fingerprint or not is_same_in_r:
        raise UserError(
            f"The data of {exercise_id} are no longer the data that were handed out.",
            f"No mark was changed. Undo the change to the data in {folder}. "
            "For different data, copy that folder to a new name and release the copy.",
        )
    return assignment


def weighted_questions(course: Course, exercise_id: str, assignment: "Assignment") -> tuple[Question, ...]:
    settings, as_written = course.settings.of(exercise_id), questions_of(assignment)
    names = [question.name for question in as_written]
    for name in (*settings.points, *settings.drop):
        if name not in names:
            raise UserError(
                f"course.toml names a question {name}, which {exercise_id} does not have.",
                did_you_mean(name, names),
            )
    points = settings.points | dict.fromkeys(settings.drop, 0.0)
    questions = tuple(replace(q, points=float(points.get(q.name, q.points))) for q in as_written)
    if not any(question.points for question in questions):
        raise UserError(f"course.toml leaves {exercise_id} with no points at all.", "Keep a question in it.")
    return questions


def _freeze(course: Course, exercise_id: str) -> "Exercise":
    """Copies a shipped exercise into the course, so that no later version of the package can change it."""
    from autograder.exercise.loading import copy_exercise, exercises_in, load_exercise, shipped_exercises

    own = exercises_in(course.exercises)
    target = course.exercises / exercise_id
    if not (exercise_id in own or (target / "key.py").is_file()):
        shipped = shipped_exercises()
        if first := course.settings.of(exercise_id).resit_of:
            course.require_released(first)
            shipped = {exercise_id: own[first]}
        if exercise_id not in shipped:
            choices = sorted({*own, *shipped})
            raise UserError(f"There is no exercise {exercise_id}.", did_you_mean(exercise_id, choices))
        partial = course.root / "records" / f".partial-{exercise_id}"
        shutil.rmtree(partial, ignore_errors=True)
        copy_exercise(shipped[exercise_id], partial)
        note_origin(partial, shipped[exercise_id])
        course.exercises.mkdir(exist_ok=True)
        partial.rename(target)
    return load_exercise(target)

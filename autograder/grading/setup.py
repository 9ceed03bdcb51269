"""Making a course, releasing an exercise from it, and loading what was released."""

import json
import re
import secrets
import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.course.files import write_whole
from autograder.course.folder import MARKER, Course, write_record
from autograder.course.release import (
    Release,
    keep_r_design,
    keep_wordings,
    r_design,
    read_release,
    write_release,
)
from autograder.course.settings import STARTER, did_you_mean
from autograder.course.shipped_copies import note_origin
from autograder.errors import UserError
from autograder.gradebook.assignment import enter_assignment
from autograder.gradebook.config import CONFIG_FILE, nbgrader_config
from autograder.gradebook.database import OWN_TABLES, connect, create_gradebook, transaction
from autograder.gradebook.generating import released_text
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.records import Question, questions_of
from autograder.repair.template import Template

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
    course_id = re.sub(r"[^A-Za-z0-9]+", "-", folder.resolve().name).strip("-") or "course"
    write_whole(folder / CONFIG_FILE, nbgrader_config(course_id))
    write_whole(folder / "course.toml", STARTER)
    write_record(folder / MARKER)
    return Course(folder)


def release(course: Course, exercise_id: str, same_data: bool = False) -> Path:
    """Writes the notebook to hand out. Releasing again may change its wording, but never anyone's data."""
    from autograder.notebooks.assignment import Assignment
    from autograder.r.document import PROSE, RAssignment

    if not re.fullmatch(r"[\w-]+", exercise_id):
        raise UserError(f"{exercise_id} cannot be an exercise's id.", "Use letters, digits, _ and - only.")
    with course.locked():
        if course.released():  # A missing or damaged gradebook must stop this before anything is written.
            with connect(course) as connection:
                connection.execute("SELECT name FROM assignment")
        if exercise_id in course.released():
            recorded = read_release(course, exercise_id)
            if same_data and recorded.salt is not None:
                raise UserError(
                    f"{exercise_id} was released with each student's own data, and that cannot change.",
                    f"Leave out --same-data, or copy exercises/{exercise_id} to a new name and release that.",
                )
            salt, assignment = recorded.salt, load_assignment(course, exercise_id)
        else:
            _refuse_if_practised(course, exercise_id)
            exercise = _freeze(course, exercise_id)
            salt = None if same_data or exercise.key.is_same_for_all else secrets.token_hex(16)
            must_run = course.settings.of(exercise_id).must_run
            assignment = Assignment(exercise, salt, course.settings.book_url, must_run)
        questions = weighted_questions(course, exercise_id, assignment)
        record = Release(assignment.exercise.title, salt, assignment.data_fingerprint())

        source, handed_out = assignment.source_notebook(), course.released_notebook(exercise_id)
        files = {
            course.source_notebook(exercise_id): json.dumps(source, indent=1),
            handed_out: released_text(source),
        }
        wordings = _wordings_in(handed_out)
        if assignment.exercise.has_r:
            in_r = RAssignment(assignment)
            files[handed_out.with_suffix(".Rmd")] = in_r.student_document()
            wordings[PROSE] = in_r.prose
        _enter_in_gradebook(course, exercise_id, source, questions)
        if wordings:
            keep_wordings(course, exercise_id, wordings)
        if assignment.exercise.has_r:
            keep_r_design(course, exercise_id, assignment.pool.design)
        for path, text in files.items():
            write_whole(path, text)
        write_release(course, exercise_id, record)
        return handed_out


def _refuse_if_practised(course: Course, exercise_id: str) -> None:
    practice, solutions = (course.settings.site.get(name) for name in ("practice", "solutions"))
    is_published_on_purpose = isinstance(solutions, list) and exercise_id in solutions
    if isinstance(practice, dict) and exercise_id in practice and not is_published_on_purpose:
        raise UserError(
            f"{exercise_id} is on your site as practice, so its checks give its answers away.",
            "Take it out of `practice` in course.toml, or make another exercise with: clinreg new",
        )


def _wordings_in(handed_out: Path) -> dict[str, str]:
    try:
        return {slot.id: slot.source for slot in Template(json.loads(handed_out.read_bytes())).slots}
    except (
        FileNotFoundError,
        KeyError,
        ValueError,
    ):  # Releasing again also mends a lost or damaged notebook.
        return {}


def _enter_in_gradebook(
    course: Course, exercise_id: str, source: dict[str, Any], questions: tuple[Question, ...]
) -> None:
    if not course.gradebook_file.exists():
        create_gradebook(course)
    with connect(course) as connection:
        connection.executescript(OWN_TABLES)
        with transaction(connection):
            has_marks = enter_assignment(course, connection, exercise_id, source)
            ledger = Ledger(connection, exercise_id)
            # Once there are marks, only grading may change the weights, since the scores go with them.
            ledger.save_questions(ledger.questions() if has_marks else questions)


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
        partial = course.root / "records" / ".partial-exercise"
        shutil.rmtree(partial, ignore_errors=True)
        copy_exercise(shipped[exercise_id], partial)
        note_origin(partial, shipped[exercise_id])
        course.exercises.mkdir(exist_ok=True)
        partial.rename(target)
    return load_exercise(target)

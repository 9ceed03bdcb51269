"""All that a release writes. It is made first and stored afterwards, so that a fault in it changes nothing."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.course.folder import Course
from autograder.course.outputs import Say, set_aside
from autograder.course.release import Release, keep_r_design, keep_wordings, write_release
from autograder.errors import UserError
from autograder.gradebook.assignment import enter_assignment
from autograder.gradebook.database import OWN_TABLES, connect, create_gradebook, transaction
from autograder.gradebook.generating import released_text
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.people import read_directory
from autograder.gradebook.records import Question
from autograder.grading.release_files import files_to_set_aside, release_outputs
from autograder.repair.template import Template

if TYPE_CHECKING:
    from autograder.notebooks.assignment import Assignment


@dataclass(frozen=True)
class Draft:
    """`handed_out` has the text of each file for students, by its suffix. `r_design` is None with no R file."""

    exercise_id: str
    record: Release
    questions: tuple[Question, ...]
    source: dict[str, Any]
    handed_out: dict[str, str]
    wordings: dict[str, str]
    r_design: list[str] | None


def draft_of(assignment: "Assignment", questions: tuple[Question, ...]) -> Draft:
    from autograder.r.document import PROSE, RAssignment

    exercise, source = assignment.exercise, assignment.source_notebook()
    record = Release(exercise.title, assignment.salt, assignment.data_fingerprint())
    handed_out, wordings, r_design = {".ipynb": released_text(source)}, {}, None
    if exercise.has_r:
        in_r = RAssignment(assignment)
        handed_out[".Rmd"], wordings[PROSE] = in_r.student_document(), in_r.prose
        r_design = assignment.pool.design
    return Draft(exercise.id, record, questions, source, handed_out, wordings, r_design)


def store(course: Course, draft: Draft, say: Say = print) -> Path:
    """Gives the notebook to hand out."""
    exercise_id, notebook = draft.exercise_id, course.released_notebook(draft.exercise_id)
    files = {course.source_notebook(exercise_id): json.dumps(draft.source, indent=1).encode()}
    files |= {notebook.with_suffix(suffix): text.encode() for suffix, text in draft.handed_out.items()}
    earlier = _wordings_in(notebook) if exercise_id in course.released() else {}
    outputs = release_outputs(course, exercise_id)
    try:
        unclear = files_to_set_aside(course, exercise_id, outputs, files, is_damaged=not earlier)
    except UserError:
        if earlier:  # Students may hold the notebook that the instructor is now told to move.
            keep_wordings(course, exercise_id, earlier)
        raise
    _enter_in_gradebook(course, draft)
    if wordings := earlier | draft.wordings:
        keep_wordings(course, exercise_id, wordings)
    set_aside(course, unclear, say)
    if draft.r_design is not None:
        keep_r_design(course, exercise_id, draft.r_design)
    for path, content in files.items():
        outputs.write(path, content)
    write_release(course, exercise_id, draft.record)
    return notebook


def _wordings_in(notebook: Path) -> dict[str, str]:
    """Releasing again also mends a lost or damaged notebook."""
    try:
        return {slot.id: slot.source for slot in Template(json.loads(notebook.read_bytes())).slots}
    except (FileNotFoundError, KeyError, ValueError):
        return {}


def _enter_in_gradebook(course: Course, draft: Draft) -> None:
    if not course.gradebook_file.exists():
        create_gradebook(course)
    with connect(course) as connection:
        connection.executescript(OWN_TABLES)
        with transaction(connection):
            has_marks = enter_assignment(course, connection, draft.exercise_id, draft.source)
            ledger = Ledger(connection, draft.exercise_id)
            # Once there are marks, only grading may change the weights, since the scores go with them.
            ledger.save_questions(ledger.questions() if has_marks else draft.questions)
        # This notes whose each id is at the release. A faulty roster stops `grade`, and need not stop this.
        with suppress(UserError), transaction(connection):
            read_directory(course, connection)

"""Takes a corrected shipped key into a course, after proving that it fits what was handed out."""

import difflib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.shipped_copies import has_correction, note_origin, shipped_source
from autograder.errors import UserError
from autograder.grading.setup import load_assignment, weighted_questions


def corrected_key(course: Course, exercise_id: str) -> Path:
    course.require_released(exercise_id)
    copy = course.exercises / exercise_id
    shipped = shipped_source(copy)
    if shipped is None or not has_correction(copy):
        raise UserError(
            f"This version of clinreg has no newer key for {exercise_id}.", "Nothing was changed."
        )
    return shipped / "key.py"


def differences(course: Course, exercise_id: str) -> str:
    paths = course.exercises / exercise_id / "key.py", corrected_key(course, exercise_id)
    own, shipped = (path.read_text(encoding="utf-8-sig").splitlines() for path in paths)
    return "\n".join(difflib.unified_diff(own, shipped, "your key", "corrected key", lineterm=""))


@contextmanager
def with_corrected_key(course: Course, exercise_id: str) -> Iterator[Course]:
    """The course as it would be, for a preview."""
    key, trial = corrected_key(course, exercise_id), Course(course.root)
    with tempfile.TemporaryDirectory(dir=course.root / "records", prefix=".") as scratch:
        trial.exercises = Path(scratch)
        shutil.copytree(course.exercises / exercise_id, trial.exercises / exercise_id)
        shutil.copyfile(key, trial.exercises / exercise_id / "key.py")
        note_origin(trial.exercises / exercise_id, key.parent)
        try:
            weighted_questions(trial, exercise_id, load_assignment(trial, exercise_id))
        except UserError as error:
            cause = error.cause.replace(scratch, str(course.exercises))
            raise UserError(
                f"The corrected key does not fit the exercise that you handed out. {cause}",
                "Nothing was changed. Keep your key, or copy the parts that you want into it.",
            ) from None
        yield trial


def take_correction(course: Course, exercise_id: str) -> Path:
    """Gives the place where the earlier key is kept."""
    copy = course.exercises / exercise_id
    with course.locked(), with_corrected_key(course, exercise_id):
        key = corrected_key(course, exercise_id)
        places = (course.records(exercise_id) / f"earlier-key-{number}.py" for number in count(1))
        kept = next(place for place in places if not place.exists())
        write_whole(kept, (copy / "key.py").read_bytes())
        write_whole(copy / "key.py", key.read_bytes())
        note_origin(copy, key.parent)
    return kept

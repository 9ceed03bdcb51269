"""What was handed out: the record that fixes each student's data, and the frozen exercise beside it."""

import hashlib
from dataclasses import asdict, dataclass

from autograder.course.files import digest_of
from autograder.course.folder import RESTORE, Course, read_record, write_record
from autograder.errors import UserError


@dataclass(frozen=True)
class Release:
    """`salt` is None when the whole class has the practice data."""

    title: str
    salt: str | None
    data_fingerprint: str


def read_release(course: Course, exercise_id: str) -> Release:
    course.require_released(exercise_id)
    path = course.records(exercise_id) / "release.json"
    return Release(*read_record(path, "title", "salt", "data_fingerprint"))


def write_release(course: Course, exercise_id: str, release: Release) -> None:
    write_record(course.records(exercise_id) / "release.json", **asdict(release))


def marking_basis(course: Course, exercise_id: str) -> str:
    """Changes whenever the key, the weights or the rules in force do, and so tells which results are out of date."""
    folder = course.exercises / exercise_id
    if not (folder / "key.py").is_file():
        raise UserError(f"{folder / 'key.py'}, the key of a released exercise, is missing.", RESTORE)
    files = [path for path in sorted(folder.iterdir()) if path.suffix in (".py", ".md", ".csv")]
    contents = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files if path.name[0] != "."]
    settings = course.settings.of(exercise_id)
    # Format 1 had neither of these, and its results must stay up to date.
    later = filter(None, [rules_in_force(course, exercise_id), settings.must_run])
    return digest_of(contents, settings.points, sorted(settings.drop), *later)


def rules_in_force(course: Course, exercise_id: str) -> str:
    """Names the version of the judging code that the whole class is marked by; "" if none is on record."""
    path = course.records(exercise_id) / "rules.json"
    return read_record(path, "rules")[0] if path.exists() else ""


def put_in_force(course: Course, exercise_id: str, rules: str) -> None:
    write_record(course.records(exercise_id) / "rules.json", rules=rules)


def earlier_wordings(course: Course, exercise_id: str) -> dict[str, list[str]]:
    """For each cell, the texts that earlier releases gave it. Students may still hold those."""
    path = course.records(exercise_id) / "wordings.json"
    return read_record(path, "cells")[0] if path.exists() else {}


def keep_wordings(course: Course, exercise_id: str, cells: dict[str, str]) -> None:
    known = earlier_wordings(course, exercise_id)
    known |= {name: list(dict.fromkeys([*known.get(name, ()), text])) for name, text in cells.items()}
    write_record(course.records(exercise_id) / "wordings.json", cells=known)


def r_design(course: Course, exercise_id: str) -> list[str] | None:
    """How the data of the R Markdown file were put together; None if none was handed out."""
    path = course.records(exercise_id) / "r-data.json"
    return read_record(path, "design")[0] if path.exists() else None


def keep_r_design(course: Course, exercise_id: str, design: list[str]) -> None:
    write_record(course.records(exercise_id) / "r-data.json", design=design)

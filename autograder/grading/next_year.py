"""Starts a course from an earlier one: its exercises, settings and pages, with new data and no students."""

import shutil
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.course.settings import STARTER
from autograder.course.shipped_copies import may_be_edited, shipped_source
from autograder.errors import UserError
from autograder.grading.cores import on_all_cores
from autograder.grading.drafts import Draft, store
from autograder.grading.setup import create_course, draft_release

# What belongs to one class, or to its dates.
_OF_THE_CLASS = ("roster", "due", "extensions", "days_late", "excused", "groups", "starts", "breaks")


def start_from(old: Course, folder: Path) -> tuple[Course, list[str]]:
    """Gives the new course, and what its instructor should know. The old course is only read."""
    if folder.resolve().is_relative_to(old.root):
        raise UserError(f"{folder} is inside the old course.", "Name a folder beside it.")
    released = old.released()
    settings, left_out = _lasting_settings(old)
    course = create_course(folder)
    sections = {name: settings.pop(name) for name in list(settings) if isinstance(settings[name], dict)}
    write_whole(
        course.settings_file, f"{tomli_w.dumps(settings)}\n{STARTER}\n{tomli_w.dumps(sections)}".lstrip()
    )
    notes = [f"Set these again in course.toml: {', '.join(left_out)}."] if left_out else []
    for copy in sorted(path.parent for path in old.exercises.glob("[!.]*/key.py")):
        shipped = shipped_source(copy)
        if shipped and shipped.name == copy.name and not may_be_edited(copy):
            continue  # Releasing it copies the shipped exercise as it is now.
        shutil.copytree(copy, course.exercises / copy.name)
    if (old.root / "pages").is_dir():
        shutil.copytree(old.root / "pages", course.root / "pages")
    course = Course(course.root)

    def drafted(exercise_id: str) -> Draft | UserError:
        try:
            return draft_release(course, exercise_id, same_data=read_release(old, exercise_id).salt is None)
        except UserError as error:
            return error

    with course.locked():
        for exercise_id, draft in zip(
            released, on_all_cores(drafted, released, least_for_a_core=2), strict=True
        ):
            if isinstance(draft, UserError):
                notes.append(f"{exercise_id} could not be released. {draft}")
            else:
                store(course, draft)
    return course, notes


def _lasting_settings(old: Course) -> tuple[dict[str, Any], list[str]]:
    """Comments are left behind too, since they may name students."""
    settings = tomllib.loads(old.settings_file.read_text(encoding="utf-8-sig"))
    sections = [settings, settings.get("site", {}), *settings.get("exercises", {}).values()]
    left_out = [name for section in sections for name in _OF_THE_CLASS if section.pop(name, None)]
    return settings, list(dict.fromkeys(left_out))

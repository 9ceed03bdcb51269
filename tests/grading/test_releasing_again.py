"""Releasing again loses no edit, and works whoever wrote the files that are there."""

import json
import shutil
from pathlib import Path

import pytest

from autograder.course.folder import Course
from autograder.course.release import earlier_wordings
from autograder.errors import UserError
from autograder.grading.setup import release
from tests.grading.helper import EXERCISE, edit

NOTEBOOK, IN_R, SOURCE = FILES = (
    "release/ex3_1/ex3_1.ipynb",
    "release/ex3_1/ex3_1.Rmd",
    "source/ex3_1/ex3_1.ipynb",
)


def contents(course):
    return {name: (course.root / name).read_bytes() for name in FILES}


def reword(course):
    edit(course.exercises / EXERCISE / "notebook.md", "A health centre", "A clinic")


@pytest.mark.parametrize("name", FILES)
def test_an_edited_file_stops_the_release_until_it_is_moved(cold_course, name):
    edit(cold_course.root / name, "A health centre", "My own centre")
    before = contents(cold_course)
    reword(cold_course)
    with pytest.raises(UserError, match="has been edited since"):
        release(cold_course, EXERCISE)
    assert contents(cold_course) == before
    (cold_course.root / name).rename(cold_course.root / "mine")
    release(cold_course, EXERCISE)
    assert all(b"A clinic" in content for content in contents(cold_course).values())
    assert ("My own centre" in str(earlier_wordings(cold_course, EXERCISE))) == (name == NOTEBOOK)


@pytest.mark.parametrize(
    "change", [lambda text: text[:500], lambda text: json.dumps(json.loads(text)).encode()]
)
def test_a_notebook_that_is_damaged_or_only_spaced_differently_is_written_again(cold_course, change):
    before, said = contents(cold_course), []
    (cold_course.root / NOTEBOOK).write_bytes(change(before[NOTEBOOK]))
    release(cold_course, EXERCISE, say=said.append)
    assert contents(cold_course) == before
    assert (cold_course.root / "replaced/1" / NOTEBOOK).read_bytes() == change(before[NOTEBOOK])
    assert "is kept in" in said[0]


def test_a_notebook_of_the_instructors_own_stops_a_first_release(cold_course):
    mine = cold_course.source_notebook("ex3_2")
    mine.parent.mkdir()
    mine.write_text("{}")
    with pytest.raises(UserError, match="not a file that this course wrote"):
        release(cold_course, "ex3_2")
    assert (mine.read_text(), cold_course.released()) == ("{}", [EXERCISE])


@pytest.mark.parametrize("archive", ["format-1.tar.xz", "format-2.tar.xz"])
def test_a_course_of_an_earlier_version_releases_again_and_loses_nothing(tmp_path, archive):
    shutil.unpack_archive(Path(__file__).with_name("stored") / archive, tmp_path)
    course = Course(tmp_path / "course")
    before = {name: (course.root / name).read_bytes() for name in (NOTEBOOK, SOURCE)}
    edit(course.root / NOTEBOOK, "A health centre", "My own centre")
    with pytest.raises(UserError, match="has been edited since"):
        release(course, EXERCISE)
    (course.root / NOTEBOOK).write_bytes(before[NOTEBOOK])
    reword(course)
    for _ in range(2):
        assert b"A clinic" in release(course, EXERCISE).read_bytes()
    (kept,) = course.root.glob("replaced/*")
    assert {name: (kept / name).read_bytes() for name in before} == before

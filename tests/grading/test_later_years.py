"""A corrected shipped key, and next year's course."""

import shutil

import pytest

from autograder.content import content_root
from autograder.course import shipped_copies
from autograder.course.folder import Course
from autograder.course.release import read_release
from tests.grading.helper import EXERCISE, edit, folder_of, results, work

ASKED = 'model.coefficient("age")'


@pytest.fixture
def shipped_key(tmp_path, monkeypatch):
    """The key that an upgrade would bring."""
    folder = shutil.copytree(content_root() / "solutions" / EXERCISE, tmp_path / "new/solutions" / EXERCISE)
    monkeypatch.setattr(shipped_copies, "content_root", lambda: tmp_path / "new")
    return folder / "key.py"


def test_a_corrected_key_is_told_previewed_and_taken(course, assignment, clinreg, shipped_key, tmp_path):
    download = folder_of(tmp_path / "in", {"s1": work(assignment, "s1", {"slope": 77.7})})
    own_key = course.exercises / EXERCISE / "key.py"
    as_released = own_key.read_bytes()
    assert "corrected key" not in clinreg("grade", EXERCISE, download)
    assert "no newer key" in clinreg("update-key", EXERCISE, status=1)

    edit(shipped_key, ASKED, f'{ASKED}.also("a new method", 77.7)')
    assert "clinreg update-key ex3_1 --preview" in clinreg("grade", EXERCISE)
    preview = clinreg("update-key", EXERCISE, "--preview")
    assert "a new method" in preview
    assert "(+1: slope)" in preview
    assert results(course)["s1"].marks["slope"].score == 0
    assert own_key.read_bytes() == as_released

    clinreg("update-key", EXERCISE)
    assert results(course)["s1"].marks["slope"].score == 1
    assert (course.records(EXERCISE) / "earlier-key-1.py").read_bytes() == as_released
    assert "corrected key" not in clinreg("grade", EXERCISE)


def test_a_key_that_would_change_the_data_is_refused(course, clinreg, shipped_key):
    as_released = (course.exercises / EXERCISE / "key.py").read_bytes()
    edit(shipped_key, "n=150", "n=160")
    assert "does not fit the exercise that you handed out" in clinreg("update-key", EXERCISE, status=1)
    assert (course.exercises / EXERCISE / "key.py").read_bytes() == as_released


def test_next_year_has_the_exercises_and_settings_with_new_data_and_no_students(
    course, assignment, clinreg, tmp_path
):
    clinreg("grade", EXERCISE, folder_of(tmp_path / "in", {"s0042": work(assignment, "s0042")}))
    edit(course.exercises / EXERCISE / "notebook.md", "A health centre", "Our own clinic")
    (course.root / "pages").mkdir()
    (course.root / "pages/welcome.md").write_text("# Welcome\n", encoding="utf-8")
    course.settings_file.write_text(
        'time_zone = "Europe/Paris"\n[exercises.ex3_1]\ndue = "2030-10-14 21:00"\npoints = { slope = 3 }\n'
        'extensions = { s0042 = "2030-10-20 21:00" }  # s0042 was ill\n',
        encoding="utf-8",
    )
    assert "due, extensions" in clinreg("init", tmp_path / "next", "--from", course.root)

    new = Course(tmp_path / "next")
    assert (new.settings.of(EXERCISE).points, new.settings.of(EXERCISE).due) == ({"slope": 3}, None)
    assert "Our own clinic" in new.released_notebook(EXERCISE).read_text(encoding="utf-8")
    assert (new.root / "pages/welcome.md").is_file()
    assert read_release(new, EXERCISE).salt not in (None, read_release(course, EXERCISE).salt)
    assert "was ill" not in new.settings_file.read_text(encoding="utf-8")
    assert results(new) == {}

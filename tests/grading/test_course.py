import json
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from autograder.course.folder import Course
from autograder.course.settings import STARTER, read_settings
from autograder.errors import UserError
from autograder.grading.setup import create_course, load_assignment, release
from tests.grading.helper import EXERCISE, edit, files_in


def test_a_new_course_is_private_and_is_not_made_twice(tmp_path):
    course = create_course(tmp_path / "new")
    assert stat.S_IMODE(course.root.stat().st_mode) == 0o700
    assert Course.find(course.exercises).root == course.root
    with pytest.raises(UserError, match="already holds a course"):
        create_course(course.root)
    with pytest.raises(UserError, match="clinreg init"):
        Course.find(tmp_path)


def test_a_folder_that_is_in_use_is_not_made_into_a_course(tmp_path):
    (tmp_path / "thesis.txt").write_text("")
    with pytest.raises(UserError, match="not empty"):
        create_course(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("records/course.json", '{"format": 3}', "newer version"),
        ("records/course.json", "{", "damaged"),
        ("records/course.json", None, "missing"),
        ("records/ex3_1/release.json", '{"format": 3}', "newer version"),
        ("records/ex3_1/release.json", '{"format": 1}', "damaged"),
        ("gradebook.db", "not a database, " * 100, "cannot be used"),
        ("gradebook.db", None, "is missing"),
        ("course.toml", None, "is missing"),
    ],
)
def test_a_newer_or_damaged_course_is_named_and_left_alone(cold_course, clinreg, name, content, message):
    path = cold_course.root / name
    path.unlink() if content is None else path.write_text(content)
    before = files_in(cold_course.root)
    for command in ("grade", "release", "mark"):
        output = clinreg(command, EXERCISE, status=1)
        assert message in output
        assert path.name in output
    assert files_in(cold_course.root) == before


def test_the_released_notebook_is_the_students_one(pristine, assignment):
    released = json.loads(pristine.released_notebook(EXERCISE).read_bytes())
    assert [(cell["id"], "".join(cell["source"]).split()) for cell in released["cells"]] == [
        (cell["id"], cell["source"].split()) for cell in assignment.student_notebook()["cells"]
    ]
    assert {path.name for path in files_in(pristine.root / "release")} == {"ex3_1.ipynb", "ex3_1.Rmd"}


def test_releasing_again_changes_wording_but_never_data(cold_course, assignment):
    edit(cold_course.exercises / EXERCISE / "notebook.md", "A health centre", "A clinic")
    assert "A clinic" in release(cold_course, EXERCISE).read_text(encoding="utf-8")
    again = load_assignment(cold_course, EXERCISE)
    assert again.variables("s1")["data"].equals(assignment.variables("s1")["data"])
    with pytest.raises(UserError, match="cannot change"):
        release(cold_course, EXERCISE, same_data=True)

    handed_out = cold_course.released_notebook(EXERCISE).read_bytes()
    edit(cold_course.exercises / EXERCISE / "key.py", "85 + 0.6", "85 + 0.7")
    with pytest.raises(UserError, match="no longer the data"):
        release(cold_course, EXERCISE)
    assert cold_course.released_notebook(EXERCISE).read_bytes() == handed_out


def test_two_courses_give_one_student_different_data(tmp_path, assignment):
    other = create_course(tmp_path / "other")
    release(other, EXERCISE)
    assert (
        not load_assignment(other, EXERCISE)
        .variables("s1")["data"]
        .equals(assignment.variables("s1")["data"])
    )


def test_a_course_works_in_any_folder_and_beside_a_sync_programs_copies(cold_course, tmp_path):
    course = Course(cold_course.root.rename(tmp_path / "moved é [1] #2"))
    (course.root / "originals" / "ex3_1 2").mkdir(parents=True)
    assert release(course, "ex3_2").is_file()
    assert course.released() == ["ex3_1", "ex3_2"]


def test_damaged_questions_are_named(cold_course, clinreg):
    with closing(sqlite3.connect(cold_course.gradebook_file)) as connection, connection:
        connection.execute("UPDATE clinreg_exercise SET questions = '[{'")
    assert "questions of ex3_1 are damaged" in clinreg("export", EXERCISE, "--out", "m.csv", status=1)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2030-10-14 24:00", "2030-10-15 00:00:00"),
        ("2030-10-14 9:00 PM", "2030-10-14 21:00:00"),
        ("2030-10-14 12:30am", "2030-10-14 00:30:00"),
        ("2030-10-14T21:00:05+01:00", "2030-10-14 21:00:05+01:00"),
        ("2030-10-14 21:00 UTC", "2030-10-14 21:00:00+00:00"),
    ],
)
def test_due_times_as_people_write_them(tmp_path, written, read):
    (tmp_path / "course.toml").write_text(f'time_zone = "UTC"\n[exercises.a]\ndue = "{written}"')
    assert str(read_settings(tmp_path / "course.toml").of("a").due) == read


def test_a_mistyped_exercise_gets_a_suggestion(clinreg):
    assert "Did you mean ex3_1?" in clinreg("grade", "ex31", status=1)
    assert "Did you mean ex3_" in clinreg("release", "ex3_1x", status=1)
    assert "cannot be an exercise's id" in clinreg("release", "../ex3_1", status=1)


def test_every_example_in_the_starter_settings_is_valid(tmp_path):
    lines = [line[2:] for line in STARTER.splitlines() if " = " in line or line.startswith("# [")]
    # As Notepad saves it.
    (tmp_path / "course.toml").write_text("\r\n".join(lines), encoding="utf-8-sig")
    settings = read_settings(tmp_path / "course.toml")
    assert list(settings.of("ex3_1").extensions) == ["s0042"]
    assert settings.of("ex3_1").drop == ("intercept",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('rooster = "a.csv"', "Did you mean roster?"),
        ("[limits]\ncell_second = 5", "Did you mean cell_seconds?"),
        ("[limits]\nmemory_mb = 0", "memory_mb"),
        ('[limits]\nroster = "a.csv"', "belongs at the top"),
        ('time_zone = "London"', "time_zone"),
        ('book_url = "javascript:1"', "https://"),
        ('[exercises.a]\ndue = "2030-01-01 09:00"', "needs a zone"),
        ('time_zone = "UTC"\n[exercises.a]\ndue = 2030-01-01', "a date and a time"),
        ('time_zone = "UTC"\n[exercises.a]\ndue = "01/02/2030 09:00"', "a date and a time"),
        ('time_zone = "UTC"\n[exercises.a]\ndue = "2030-10-14 21:00 BST"', "leave out BST"),
        ('time_zone = "UTC"\n[exercises.a]\ndue = "2030-02-30 21:00"', "there is no time"),
        ('[exercises.a]\nextensions = { s1 = "2030-01-01 09:00" }', "no due time"),
        ("[exercises.a]\npenalty_percent_per_day = 110", "exercises.a.penalty_percent_per_day"),
        ("[exercises.a]\npoints = { slope = nan }", "points.slope"),
        ('[exercises.a]\ndrop = "slope"', "square brackets"),
        ("roster = “a.csv”", "line 1"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    (tmp_path / "course.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UserError) as error:
        read_settings(tmp_path / "course.toml")
    assert message in str(error.value)


def test_starting_to_grade_waits_for_no_slow_import():
    code = "import sys, autograder.grading.pipeline; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"nbgrader", "nbformat", "sqlalchemy", "pandas", "statsmodels"} & set(loaded.split())

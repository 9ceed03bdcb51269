"""An instructor's slips: the wrong download, folder or id, and a roster that comes late."""

import pytest

from autograder.errors import UserError
from autograder.grading.setup import create_course, load_assignment, release
from tests.grading.helper import (
    EXERCISE,
    contents,
    enter_marks,
    files_in,
    folder_of,
    regrade,
    results,
    work,
    zip_of,
)

CLASS = {"s1": "riveraana_11", "s2": "liwei_12", "s3": "liwei_13"}
ROSTER = "id,name\ns1,Ana Rivera\ns2,Wei Li\ns3,Wei Li\ns4,Robert Berg\n"


def canvas(path, assignment, upload=100):
    files = {f"{sender}_{upload}_work.ipynb": work(assignment, typed) for typed, sender in CLASS.items()}
    return zip_of(path, files)


def add_roster(course):
    course.settings_file.write_text('roster = "class.csv"')
    (course.root / "class.csv").write_text(ROSTER)


def test_another_exercises_download_replaces_nothing(course, assignment, tmp_path):
    regrade(course, canvas(tmp_path / "1.zip", assignment))
    release(course, "ex3_2")
    before = contents(course), files_in(course.root / "originals")
    with pytest.raises(UserError, match=r"3 of 3 students .* is the notebook for ex3_2"):
        regrade(course, canvas(tmp_path / "2.zip", load_assignment(course, "ex3_2"), upload=200))
    assert (contents(course), files_in(course.root / "originals")) == before


@pytest.mark.parametrize("place", [".", "..", "release"])
def test_the_course_itself_is_not_a_download(course, clinreg, place):
    assert "the course's own files" in clinreg("grade", EXERCISE, place, status=1)
    assert not results(course)


def test_a_path_in_place_of_the_id_is_not_offered_for_release(clinreg):
    output = clinreg("grade", "submissions.zip", status=1)
    assert "not an exercise's id" in output
    assert "clinreg release" not in output


def test_a_whole_download_is_not_accepted_as_one_students_file(course, clinreg, assignment, tmp_path):
    download = canvas(tmp_path / "1.zip", assignment)
    regrade(course, download)
    before = contents(course)
    assert "the work of 3 students" in clinreg("accept", EXERCISE, "11", download, status=1)
    assert contents(course) == before


def test_numbers_typed_for_another_courses_data_are_held(course, tmp_path):
    trial = create_course(tmp_path / "trial")
    release(trial, EXERCISE)
    theirs = load_assignment(trial, EXERCISE)
    handed_in = {"s1": work(theirs, "s1"), "s2": work(theirs, "s2", {"slope": "9.87"})}
    regrade(course, folder_of(tmp_path / "in", handed_in))
    coded, typed = results(course).values()
    assert (coded.auto_score, typed.status) == (7, "held")
    assert "another course folder" in typed.notes[0]


def test_a_typed_roster_added_later_is_joined_by_name(course, clinreg, assignment, tmp_path):
    regrade(course, canvas(tmp_path / "1.zip", assignment))
    enter_marks(course, "13", fit_plot=2, results_sentence=1)
    add_roster(course)
    assert {name: (student.status, student.total) for name, student in results(course).items()} == {
        "s1": ("needs_marking", None),
        "s2": ("needs_marking", None),
        "s3": ("graded", 10),
        "s4": ("missing", None),
    }
    assert "s3 (Wei Li): 10 of 11" in clinreg("accept", EXERCISE, "s3")


def test_a_deadline_set_under_a_canvas_number_outlives_the_roster(course, clinreg, assignment, tmp_path):
    regrade(course, canvas(tmp_path / "1.zip", assignment))
    add_roster(course)
    with course.settings_file.open("a") as settings:
        settings.write("\n[exercises.ex3_1]\npenalty_percent_per_day = 10\ndays_late = { 11 = 2 }")
    assert [student.penalty for student in results(course).values()] == [2.2, 0, 0, 0]
    assert "course.toml names" not in clinreg("export", EXERCISE, "--out", "m.csv")


def test_held_work_that_fits_nobody_is_not_uploaded_as_a_zero(course, clinreg, assignment, tmp_path):
    add_roster(course)
    files = {"riveraana_11_1_a.ipynb": work(assignment, "s1"), "bobby_14_2_a.ipynb": "{"}
    regrade(course, zip_of(tmp_path / "1.zip", files))
    sheet, out = tmp_path / "sheet.csv", tmp_path / "out.csv"
    sheet.write_text("Student,ID,SIS User ID,Section,Term (9)\nAna Rivera,11,s1,A,\nBobby,14,s4,A,\n")
    output = clinreg(
        "total", "--auto-only", "--missing-as-zero", "--into", sheet, "--out-of", 7, "--out", out
    )
    assert out.read_text().splitlines()[1:] == ["Ana Rivera,11,s1,A,7.00"]
    assert "fits nobody on the roster" in output
    assert "No mark, held (4): 14, s2, s3, s4" in output


def test_a_mistyped_id_in_the_settings_is_named_without_a_regrade(course, clinreg, assignment, tmp_path):
    regrade(course, folder_of(tmp_path / "in", {"s1": work(assignment, "s1")}))
    course.settings_file.write_text("[exercises.ex3_1]\ndays_late = { s01 = 2 }")
    for command in (
        ["export", EXERCISE, "--out", "m.csv"],
        ["total", "--out", "t.csv"],
        ["feedback", EXERCISE],
    ):
        assert "course.toml names s01" in clinreg(*command)


def test_an_exercise_that_lost_its_record_is_not_released_afresh(course, clinreg, assignment, tmp_path):
    regrade(course, folder_of(tmp_path / "in", {"s1": work(assignment, "s1")}))
    (course.records(EXERCISE) / "release.json").unlink()
    for command in (["release", EXERCISE], ["grade", EXERCISE], ["total", "--out", "t.csv"]):
        assert "release.json is missing" in clinreg(*command, status=1)

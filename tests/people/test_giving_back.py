"""Exports and totals, as commands in a real course."""

import json
import sqlite3
import zipfile
from contextlib import closing
from functools import partial

import pytest

from autograder.course.files import write_whole
from autograder.errors import UserError
from autograder.gradebook.records import Outcome
from autograder.grading.setup import load_assignment
from tests.people.classroom import FIRST, SECOND, canvas, folder, moodle, work

CANVAS = "Student,ID,Section,Exercise 3.1 (7)\nPoints Possible,,,11\nAna,11,A,\nBen,12,A,\n"


@pytest.mark.parametrize("command", [["export", FIRST], ["total"]])
@pytest.mark.parametrize("name", ["marks.csv", "marks.xlsx"])
def test_only_a_file_that_the_course_wrote_is_replaced(room, command, name):
    room.grade(folder("s1", work("s1")))
    room.run(*command, "--out", name)
    room.mark("s1", 2)
    room.run(*command, "--out", name)
    for content in (b"My thesis", (room.root / name).read_bytes() + b"my own column"):
        (room.root / name).write_bytes(content)
        assert "Nothing was written" in room.run(*command, "--out", name, fails=True)
        assert (room.root / name).read_bytes() == content


@pytest.mark.parametrize(
    ("command", "name"), [("feedback", "feedback/ex3_1/s1.html"), ("report", "reports/ex3_1.html")]
)
def test_a_page_that_was_edited_is_not_replaced(room, command, name):
    room.grade(folder("s1", b"{"))
    for _ in range(2):
        room.run(command, FIRST)
    page = (room.root / name).read_text(encoding="utf-8")
    for text in ("My own notes", f"{page}<p>My note</p>"):
        room.write(name, text)
        assert "Nothing was written" in room.run(command, FIRST, fails=True)
        assert (room.root / name).read_text(encoding="utf-8") == text

    (room.root / f"records/{FIRST}/written-by-{command}.txt").unlink()  # As an earlier version left it.
    assert "is kept in" in room.run(command, FIRST)
    assert (room.root / "replaced/1" / name).read_text(encoding="utf-8") == text
    assert (room.root / name).read_text(encoding="utf-8") == page


def test_a_zip_of_feedback_that_was_added_to_is_not_replaced(room):
    room.grade(folder("s1", b"{"))
    room.run("feedback", FIRST, "--zip", "back.zip")
    with zipfile.ZipFile(room.root / "back.zip", "a") as archive:
        archive.writestr("note.txt", "Mine")
    assert "Give --zip another name" in room.run("feedback", FIRST, "--zip", "back.zip", fails=True)
    assert zipfile.ZipFile(room.root / "back.zip").namelist() == ["s1.html", "note.txt"]


@pytest.mark.parametrize("options", [[], ["--language", "r"]])
def test_sample_replaces_only_its_own_files(room, options):
    arguments = "sample", FIRST, "class", "--students", 2, "--cleared", *options
    room.run(*arguments)
    room.run(*arguments, "--mixed")
    (path,) = room.root.glob("class/sample0002/*")
    path.write_text("Mine")
    assert "Choose an empty folder" in room.run(*arguments, fails=True)
    assert path.read_text() == "Mine"


@pytest.mark.parametrize("command", ["export", "total"])
def test_lateness_is_charged_once_on_canvas(room, command):
    room.grade(canvas("ana_LATE", 11, 1, work("a")) | canvas("ben", 12, 2, work("b")))
    for student in ("11", "12"):
        room.mark(student, 2)
    late = f"[exercises.{FIRST}]\npenalty_percent_per_day = 10\ndays_late = {{ 11 = 1, 12 = 1 }}"
    for setting, marks in {"false": ["7.90", "7.90"], "true": ["9.00", "7.90"]}.items():
        room.settings(f"canvas_deducts_late = {setting}\n{late}")
        assert [row[-1] for row in room.fill(CANVAS, command=command)[0][1:]] == marks
    room.settings(late)
    assert "canvas_deducts_late" in room.run(
        command, FIRST, "--into", "sheet.csv", "--out", "o.csv", fails=True
    )


LATE_ANA = f"canvas_deducts_late = true\n[exercises.{FIRST}]\npenalty_percent_per_day = 10\ndays_late = {{ 11 = 1 }}\n"


def test_a_total_in_a_column_of_its_own_keeps_the_penalty(room):
    room.settings(LATE_ANA)
    for exercise in (FIRST, SECOND):
        room.grade(canvas("ana_LATE", 11, 1, work("a")), exercise)
    rows, _ = room.fill(CANVAS.replace("Exercise 3.1", "Term total"), "--auto-only", command="total")
    assert rows[1][-1] == "9.90"
    rows, _ = room.fill(CANVAS.replace("Exercise 3.1", "Coursework"), SECOND, "--auto-only", command="total")
    assert rows[1][-1] == "10.45"


@pytest.mark.parametrize("command", ["export", "total"])
@pytest.mark.parametrize(("sender", "marks"), [("teama", ["11.00", "11.00"]), ("ana", ["11.00", "9.90"])])
def test_canvas_deducts_only_from_the_members_whose_work_it_has(room, command, sender, marks):
    room.roster("id,name\ns1,Ana\ns2,Ben\n")
    room.write("groups.csv", "group,id\nTeam A,s1\nTeam A,s2\n")
    room.settings(LATE_ANA.replace("11 =", '"Team A" =') + 'groups = "groups.csv"')
    room.grade(canvas(f"{sender}_LATE", 11, 1, work("s1")))
    assert [row[-1] for row in room.fill(CANVAS, "--auto-only", command=command)[0][1:]] == marks


def test_canvas_is_not_left_to_deduct_from_a_resit(room):
    room.settings(f'{LATE_ANA}[exercises.{SECOND}]\nresit_of = "{FIRST}"')
    room.grade(canvas("ana_LATE", 11, 1, work("a")) | canvas("ben", 12, 2, work("b")))
    room.grade(canvas("ana", 11, 3, work("a")), SECOND)
    rows, said = room.fill(CANVAS, "--auto-only", command="total")
    assert [row[0] for row in rows[1:]] == ["Ben"]
    assert "enter these by hand: 11 (11)" in said


def test_only_students_with_a_total_are_said_to_be_given_zero(room):
    room.roster("id\ns1\ns2\ns3\n")
    room.grade(folder("s1", work("s1")) | folder("s2", b"{"))
    room.grade(folder("s1", work("s1")), SECOND)
    said = room.run("total", "--auto-only", "--missing-as-zero", "--out", "term.csv")
    assert "Given 0 for missing work (1): s3\n" in said


def test_another_exercises_only_column_is_not_filled(room):
    room.grade(canvas("ana", 11, 1, work("a")), SECOND)
    room.write("sheet.csv", CANVAS)
    arguments = "export", SECOND, "--auto-only", "--into", "sheet.csv", "--out", "o.csv"
    assert "seems to be another assignment" in room.run(*arguments, fails=True)
    room.run(*arguments, "--column", "Exercise 3.1")


def test_moodle_gets_the_comments_and_the_instructor_is_told_what_to_tick(room):
    room.grade(moodle("Ana", 5, work("a")))
    room.mark("Ana", 2, comment="Label the axes.")
    (row,), said = room.fill("Identifier,Grade,Maximum Grade,Feedback comments\nParticipant 5,,11,\n")
    assert row[1] == "9.00"
    assert row[3].endswith(": Label the axes.")
    assert "Allow updating records" in said


def test_a_groups_feedback_goes_back_once(room):
    room.write("groups.csv", "group,id\nTeam A,s1\nTeam A,s2\n")
    room.settings(f'[exercises.{FIRST}]\ngroups = "groups.csv"')
    room.grade(moodle("Team A", 5, work("s1")))
    write_whole(room.results()["s1"].notebook, work("s1"))
    assert "Not in the zip" not in room.run("feedback", FIRST, "--zip", "back.zip")
    assert zipfile.ZipFile(room.root / "back.zip").namelist() == [
        "Team A_5_assignsubmission_file/ex3_1-feedback.html"
    ]
    room.settings(
        f'[exercises.{FIRST}]\ngroups = "groups.csv"\npenalty_percent_per_day = 10\ndays_late = {{ s2 = 1 }}'
    )
    assert "page in the zip. Send their pages yourself (1): s2" in room.run(
        "feedback", FIRST, "--zip", "back.zip"
    )


@pytest.mark.parametrize(
    "files", [moodle("Ben Okafor", 5, work("s1")), canvas("okaforben", 12, 1, work("s1"))]
)
def test_in_an_individual_assignment_only_the_sender_gets_a_page_and_it_is_their_own(room, files):
    room.roster("id,name\ns1,Ana Rivera\ns2,Ben Okafor\ns3,Cy Moss\n")
    room.write("groups.csv", "group,id\nA,s1\nA,s2\nA,s3\n")
    room.settings(f'[exercises.{FIRST}]\ngroups = "groups.csv"')
    room.grade(files)
    write_whole(room.results()["s1"].notebook, work("s1"))
    assert "Send their pages yourself (2): s1, s3" in room.run("feedback", FIRST, "--zip", "back.zip")
    with zipfile.ZipFile(room.root / "back.zip") as archive:
        (page,) = map(archive.read, archive.namelist())
    assert b"Ben Okafor" in page and b"Ana Rivera" not in page


def test_a_decision_on_a_groups_work_names_every_member(room):
    room.write("groups.csv", "group,id\nTeam A,s1\nTeam A,s2\n")
    room.settings(f'[exercises.{FIRST}]\ngroups = "groups.csv"')
    room.grade(moodle("Team A", 5, work("s1")))
    assert "every member: s1, s2" in room.run("dismiss", FIRST, "s2")
    for command in (["export", FIRST], ["total", FIRST], ["total"]):
        assert "All of it was dismissed" in room.run(*command, "--out", "marks.csv", fails=True)
    assert "every member: s1, s2" in room.run("accept", FIRST, "s2")


def test_a_term_with_a_resit_and_an_excused_student(room):
    room.roster("id\ns1\ns2\ns3\n")
    room.settings(
        f'[exercises.{SECOND}]\nexcused = ["s2", "s404"]\n'
        f'[exercises.resit]\nresit_of = "{FIRST}"\nresit_cap_percent = 60'
    )
    room.run("release", "resit")
    data = [load_assignment(room.course, name).variables("s1")["data"] for name in (FIRST, "resit")]
    assert not data[0].equals(data[1])
    room.grade(folder("s1", work("s1")) | folder("s2", work("s2")))
    assert room.grade(folder("s1", work("s1")) | folder("s3", work("s3")), SECOND)["s2"] == "excused"

    first_notebook = json.loads(work("s1")) | {"metadata": {"clinreg": {"exercise": FIRST}}}
    files = folder("s1", json.dumps(first_notebook)) | folder("s3", work("s3"))
    assert room.grade(files, "resit") == {"s1": "held", "s3": "first"}
    room.run("dismiss", "resit", "s1")
    said = room.run("total", FIRST, SECOND, "--auto-only", "--out", "term.csv")
    assert [row["percent"] for row in room.read("term.csv")] == ["100", "100", "80"]
    assert "course.toml names s404" in said


def test_nbgraders_export_says_what_ours_says(room, monkeypatch):
    from nbgrader.apps import ExportApp

    room.roster("id,name\ns1,Ana\ns2,Ben\ns3,Cy\ns4,Di\n")
    room.grade(folder("s1", work("s1")) | folder("s2", work("s2")) | folder("s3", work("s4")))
    room.mark("s1", 2)
    monkeypatch.chdir(room.root)
    app = ExportApp()
    app.initialize(["--assignment", FIRST])
    app.start()
    assert [(row["student_id"], row["status"], row["score"]) for row in room.read("grades.csv")] == [
        ("s1", "graded", "9.0"),
        ("s2", "needs_marking", ""),
        ("s3", "held", ""),
        ("s4", "missing", ""),
    ]


def test_damaged_records_of_people_are_named(room):
    room.grade(folder("s1", work("s1")))
    with closing(sqlite3.connect(room.root / "gradebook.db")) as connection, connection:
        connection.execute("UPDATE clinreg_people SET directory = '{'")
    with pytest.raises(UserError, match="who is who are damaged"):
        room.results()


def test_two_reasons_for_a_hold_do_not_run_together(room, monkeypatch):
    monkeypatch.setattr("tests.people.classroom.Outcome", partial(Outcome, doubt="No student id is typed."))
    room.roster("id,name\ns1,Wei Li\ns2,Wei Li\n")
    room.grade(moodle("Wei Li", 5, work("")))
    first, second = room.results()["Wei_Li"].holds
    assert first.endswith("clinreg who Wei_Li STUDENT")
    assert f"{first}\n    Also: {second}\n" in room.run("grade", FIRST)
    room.run("export", FIRST, "--out", "marks.csv")
    assert f"{first}. {second}" in room.read("marks.csv")[0]["notes"]

import csv
import io

import pytest

from autograder.downloads.records import Sender
from autograder.errors import UserError
from autograder.export.filling import fill
from autograder.export.sheets import read_sheet
from autograder.gradebook.results import StudentResult
from autograder.people.columns import Student
from autograder.people.roster import Roster

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Exercise 3.1 (778899),Ex 3.10 (12),Current Score
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,10.00,20.00,(read only)
"Rivera, Ana",40211,007,arivera,A,4,,,80
"Okafor, Ben",40212,008,bokafor,A,,6.00,,
"Li, Wei",40213,009,wli,A,,EX,,
"Li, Wei",40214,010,wli2,A,,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)","Feedback comments"
"Participant 1","Ana Rivera",ana@example.edu,Submitted,,100.00,-,"- good,
so far"
"Participant 2","Ben Okafor",ben@example.edu,Submitted,60.00,100.00,"Tuesday, 9:00 PM",
"Participant 3","=1+1",eq@example.edu,"No submission",,100.00,-,
"""
GERMAN = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden
Teilnehmer/in1;Ana Rivera;ana@example.edu;Abgegeben;5,00;20,00;Ja
"""


def marked(student_id, total, platform="folders", platform_id="", name=""):
    status = "held" if total is None else "graded"
    return StudentResult(student_id, name, status, total=total, sender=Sender(platform, platform_id))


@pytest.fixture
def filled(tmp_path):
    def fill_in(text, *students, column="", **options):
        (tmp_path / "sheet.csv").write_text(text, encoding="utf-8-sig")
        result = fill(read_sheet(tmp_path / "sheet.csv", column, ("ex3_1",)), students, 12, **options)
        return list(csv.reader(io.StringIO(result.text))), str(dict(result.remarks))

    return fill_in


def test_canvas_gets_one_scaled_column_and_only_students_with_a_mark(filled):
    students = [
        marked(f"s{n}", total, "canvas", f"4021{n}") for n, total in [(1, 10), (2, None), (3, 12), (4, 0)]
    ]
    rows, remarks = filled(CANVAS, *students)
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Exercise 3.1 (778899)"],
        ["Points Possible", "", "", "", "", "10.00"],
        ["Rivera, Ana", "40211", "007", "arivera", "A", "8.33"],
        ["Li, Wei", "40214", "010", "wli2", "A", "0.00"],
    ]
    assert remarks == "{'Excused in the sheet, and left so': ['s3']}"


@pytest.mark.parametrize("column", ["ex 3.10", "12", "Ex 3.10 (12)"])
def test_another_canvas_column_can_be_named(filled, column):
    assert filled(CANVAS, marked("007", 6), column=column)[0][2][-1] == "10.00"


def test_work_from_elsewhere_is_placed_by_id_or_by_a_name_that_nobody_shares(filled):
    roster = Roster([Student("X1", number="X1", login="arivera")])
    students = marked("X1", 12), marked("b", 6, name="Ben Okafor"), marked("w", 3, name="Wei Li")
    rows, remarks = filled(CANVAS, *students, roster=roster)
    assert [(row[1], row[-1]) for row in rows[2:]] == [("40211", "10.00"), ("40212", "5.00")]
    assert "by hand': ['w']" in remarks
    assert "b (6.00 to 5)" in remarks


def test_two_marks_for_one_row_are_both_left_to_the_instructor(filled):
    rows, remarks = filled(CANVAS, marked("007", 1), marked("arivera", 2), marked("008", 3))
    assert [row[1] for row in rows[2:]] == ["40212"]
    assert "['007', 'arivera']" in remarks


def test_moodle_keeps_every_cell_but_the_new_grades(filled):
    rows, _ = filled(MOODLE, marked("a", 9, "moodle", "1"), marked("b", None, "moodle", "2"))
    expected = list(csv.reader(io.StringIO(MOODLE)))
    expected[1][4], expected[3][1] = "75.00", "'=1+1"
    assert rows == expected


def test_a_translated_worksheet_keeps_its_decimal_comma_and_is_never_over_its_maximum(filled):
    assert filled(GERMAN, marked("a", 10, "moodle", "1"))[0][1][4:6] == ["16,67", "20,00"]
    rows, remarks = filled(GERMAN, marked("a", 13, "moodle", "1"))
    assert rows[1][4] == "20,00"
    assert "Lowered" in remarks


def test_a_sheet_without_a_maximum_takes_one_from_the_instructor(filled):
    least = 'Student,ID,Section,Set 3\n"Rivera, Ana",40211,A,\n'
    assert filled(least, marked("a", 6, "canvas", "40211"), out_of=5)[0][1][-1] == "2.50"
    with pytest.raises(UserError, match="--out-of"):
        filled(least, marked("a", 6, "canvas", "40211"))


@pytest.mark.parametrize(
    ("text", "student", "cause"),
    [
        ("id,name\n1,Ana\n", marked("007", 1), "neither a Canvas"),
        (CANVAS.replace("Exercise 3.1", "Homework"), marked("007", 1), r"--column: Quiz \(11\); Homework"),
        (CANVAS.replace("10.00", '"1,000"'), marked("007", 1), 'maximum as "1,000"'),
        (CANVAS.replace("40212", "40211"), marked("007", 1), "share the id 40211"),
        (CANVAS, marked("007", None), "--auto-only"),
        (MOODLE, marked("a", 1, "moodle", "77", "Ana Rivera"), "this very course and assignment"),
        (MOODLE.replace("Maximum Grade", "Scale"), marked("a", 1, "moodle", "1"), "grade type to Point"),
    ],
)
def test_a_sheet_that_cannot_be_filled_safely_is_refused(filled, text, student, cause):
    with pytest.raises(UserError, match=cause):
        filled(text, student)

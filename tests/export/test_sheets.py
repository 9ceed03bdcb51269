import csv
import io

import pytest

from autograder.errors import UserError
from autograder.export.assignments import Wanted, choose_column
from autograder.export.filling import fill
from autograder.export.sheets import read_sheet
from autograder.gradebook.results import StudentResult
from autograder.people.directory import Person
from autograder.people.sender import Sender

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
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability","Total [Total Pts: up to 30 Score] |1",\
"Exercise 3.1 [draft] [Total Pts: 24 Score] |2730988","Quiz [Total Pts: 6] |3","Essay [Total Pts: 9 Letter] |4"
"Rivera","Ana","arivera","007","2026-12-01 09:00:00","Yes","","Needs Grading","5.00",""
"Okafor","Ben","bokafor","008","","Yes","","6.00","",""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,\
Exercise 3.1 Points Grade <Numeric MaxPoints:24 Weight:10 Category:Labs>,End-of-Line Indicator
#007,#arivera,Rivera,Ana,4,,#
#008,#bokafor,Okafor,Ben,,6,#
"""


def marked(student_id, total, platform="", account="", name="", status="", **ids):
    """A student from a platform is known by that account, and any other by their id or their `ids`."""
    person = Person(
        student_id, name, key=hash(student_id), **(ids or {"number": "" if platform or name else student_id})
    )
    senders = (Sender(platform, account),) if platform else ()
    status = status or ("held" if total is None else "graded")
    return StudentResult(student_id, name, status, total=total, person=person, senders=senders)


@pytest.fixture
def filled(tmp_path):
    def fill_in(text, *students, column="", encoding="utf-8-sig", **options):
        (tmp_path / "sheet.csv").write_text(text, encoding=encoding)
        sheet = read_sheet(tmp_path / "sheet.csv", Wanted(column, ("ex3_1",), ("own_lab",)))
        result = fill(sheet, students, 12, **options)
        return list(csv.reader(io.StringIO(result.content().decode()))), str(dict(result.remarks)) + "".join(
            result.doubts
        )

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
    assert remarks.startswith(
        "{'Excused in the sheet, and left so': ['s3'], 'With a mark in the sheet but none"
    )
    assert remarks.endswith("['s2 (6.00)']}")


@pytest.mark.parametrize("column", ["ex 3.10", "12", "Ex 3.10 (12)"])
def test_another_canvas_column_can_be_named(filled, column):
    assert filled(CANVAS, marked("007", 6), column=column)[0][2][-1] == "10.00"


def test_work_from_elsewhere_is_placed_by_id_or_by_a_name_that_nobody_shares(filled):
    students = (
        marked("X1", 12, login="arivera"),
        marked("b", 6, name="Ben Okafor"),
        marked("w", 3, name="Wei Li"),
    )
    rows, remarks = filled(CANVAS, *students)
    assert [(row[1], row[-1]) for row in rows[2:]] == [("40211", "10.00"), ("40212", "5.00")]
    assert "by hand': ['w']" in remarks
    assert "b (6.00 to 5)" in remarks


def test_two_marks_for_one_row_are_both_left_to_the_instructor(filled):
    rows, remarks = filled(CANVAS, marked("007", 1), marked("arivera", 2), marked("008", 3))
    assert [row[1] for row in rows[2:]] == ["40212"]
    assert "007: Line 4 also fits arivera." in remarks
    assert "arivera: Line 4 also fits 007." in remarks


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


def test_a_worksheet_in_indonesian(filled):
    sheet = "Pengenal,Nama lengkap,Surel,Status,Nilai,Maksimum,Diubah\nPeserta5501,Ana Rivera,a@x.id,Ya,,24.00,-\n"
    assert filled(sheet, marked("a", 6, "moodle", "5501", "Ana Rivera"))[0][1][4] == "12.00"


def test_moodle_gets_comments_as_text_and_a_word_about_zeros(filled):
    students = marked("a", 0, "moodle", "1"), marked("b", 6, "moodle", "2")
    rows, remarks = filled(MOODLE, *students, comments={"b": "Plot: p < 0.05 <b>\nSentence: good"})
    assert [row[-1] for row in rows[1:3]] == [
        "- good,\nso far",
        "Plot: p &lt; 0.05 &lt;b&gt;<br>Sentence: good",
    ]
    assert "check these there': ['a']" in remarks


def test_canvas_is_told_who_is_excused_and_its_own_na_is_left(filled):
    students = marked("007", None, status="excused"), marked("008", 6), marked("010", 6)
    rows, remarks = filled(CANVAS.replace("6.00", "N/A"), *students)
    assert [(row[2], row[-1]) for row in rows[2:]] == [("007", "EX"), ("010", "5.00")]
    assert "no upload can change': ['008']" in remarks
    assert "different mark" not in remarks


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), ("\t", "utf-16")])
def test_blackboard_gets_its_own_heading_back_and_only_students_with_a_mark(filled, delimiter, encoding):
    sheet = BLACKBOARD.replace('","', f'"{delimiter}"')
    rows, remarks = filled(sheet, marked("a", 9, login="arivera"), marked("008", None), encoding=encoding)
    assert "different mark" not in remarks
    assert [row[2:4] + row[6:] for row in rows] == [
        ["Username", "Student ID", "Exercise 3.1 [draft] [Total Pts: 24 Score] |2730988"],
        ["arivera", "007", "18.00"],
    ]
    assert filled(BLACKBOARD, marked("008", 9), column="Quiz")[0][1][-1] == "4.50"


def test_blackboards_columns_may_be_in_another_order_and_case(filled):
    rows, _ = filled(
        "EXERCISE 3.1 [TOTAL PTS: 24 SCORE] |7,USERNAME\n,arivera\n", marked("a", 9, login="arivera")
    )
    assert rows[1] == ["arivera", "18.00"]


def test_brightspace_gets_the_columns_that_its_import_reads(filled):
    assert filled(BRIGHTSPACE, marked("007", 9), marked("008", None))[0] == [
        ["OrgDefinedId", "Username", "Exercise 3.1 Points Grade", "End-of-Line Indicator"],
        ["#007", "#arivera", "18.00", "#"],
    ]


def test_an_id_under_a_classmates_name_is_not_filled(filled):
    students = (
        marked("007", 1, name="Ben Okafor", number="007"),
        marked("6", 2, name="Ana Rivera", number="6"),
    )
    rows, remarks = filled(CANVAS, *students, marked("010", 3))
    assert "007: Line 4 has their id with the name Rivera, Ana." in remarks
    assert [row[2] for row in rows[2:]] == ["010"]


def test_a_sheet_without_a_maximum_takes_one_from_the_instructor(filled):
    least = 'Student,ID,Section,Set 3\n"Rivera, Ana",40211,A,\n'
    assert filled(least, marked("a", 6, "canvas", "40211"), out_of=5)[0][1][-1] == "2.50"
    with pytest.raises(UserError, match="--out-of"):
        filled(least, marked("a", 6, "canvas", "40211"))


@pytest.mark.parametrize(
    ("text", "student", "cause"),
    [
        ("id,name\n1,Ana\n", marked("007", 1), "not a grade sheet"),
        (CANVAS.replace("Exercise 3.1", "Homework"), marked("007", 1), r"--column: Quiz \(11\); Homework"),
        (
            "Student,ID,Section,Exercise 3.2 (5)\nAna,1,A,\n",
            marked("007", 1),
            "seems to be another assignment",
        ),
        ("Student,ID,Section,Own lab (5)\nAna,1,A,\n", marked("007", 1), "seems to be another assignment"),
        ("Student,ID,Section,Exercise 3.1 resit (5)\nAna,1,A,\n", marked("007", 1), "seems to be another"),
        (BLACKBOARD.replace("24 Score", "24 Percentage"), marked("007", 1), "not in points"),
        (CANVAS, marked("a", 1, name="Ana Rivera", number="s9"), "No student with a mark .* the roster has"),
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


@pytest.mark.parametrize(
    ("names", "titles", "others"),
    [
        (
            ("ex3_1",),
            ["Homework", "Set 3 (77)", "Homework 3.1", "Week 5: lab 03.1", "Exercise 3.1, due 5 May"],
            ["Homework 3.2", "Homework 3.10 (31)", "Quiz 1", "Homework 3.1 resit"],
        ),
        (("ex3_1_resit",), ["Homework 3.1 retake"], ["Homework 3.1"]),
        (("own_lab",), ["Lab"], ["Homework 3.2"]),
        ((), ["Coursework", "Term 1 total"], ["Homework 3.2"]),
    ],
)
def test_the_only_column_is_filled_unless_its_title_is_another_assignments(names, titles, others):
    for title in titles:
        assert choose_column("sheet.csv", {5: (title,)}, Wanted(names=names)) == 5
    for title in others:
        with pytest.raises(UserError, match="seems to be another assignment"):
            choose_column("sheet.csv", {5: (title,)}, Wanted(names=names))


def test_canvas_gets_its_columns_back_in_the_order_that_it_reads(filled):
    rows, _ = filled(
        "Set 3 (7),Section,ID,Student\n,A,40211,Ana\n", marked("a", 6, "canvas", "40211"), out_of=5
    )
    assert rows == [["Student", "ID", "Section", "Set 3 (7)"], ["Ana", "40211", "A", "2.50"]]


def test_a_decimal_comma_in_the_marks_is_kept_though_the_maximum_has_none(filled):
    sheet = BRIGHTSPACE.replace(",", ";").replace(";6;", ";6,5;")
    assert filled(sheet, marked("007", 9))[0][1][2] == "18,00"

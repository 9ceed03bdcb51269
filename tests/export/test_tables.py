import csv
import io
from dataclasses import replace

import openpyxl
import pytest

from autograder.export.marks import marks_table
from autograder.export.writing import table_file
from autograder.gradebook.records import Question
from autograder.gradebook.results import Mark, Results, StudentResult
from autograder.judge.verdict import Verdict

QUESTIONS = (Question("slope", "number", "Slope", 6), Question("sentence", "written", "Sentence", 2))
RIGHT = Mark(6, Verdict("right", 1, "", "", "", "", ""))
SWAPPED = Mark(0, Verdict("wrong", 0, "", "x and y swapped", "", "", ""))
CLASS = Results(
    "ex3_1",
    "",
    "",
    QUESTIONS,
    (
        StudentResult("007", "=1+1", "graded", "", {"slope": SWAPPED, "sentence": Mark(0)}, 0, 0),
        StudentResult(
            "b", "王芳", "needs_marking", "", {"slope": RIGHT, "sentence": Mark(None)}, 6, penalty=2
        ),
        StudentResult("c", "", "held", notes=("x.ipynb is empty.",)),
        StudentResult("d", "", "missing"),
    ),
)


@pytest.fixture
def written(tmp_path):
    def columns(rows, *names):
        (tmp_path / "marks.csv").write_bytes(table_file(rows))
        with open(tmp_path / "marks.csv", encoding="utf-8", newline="") as file:
            return [tuple(row[name] for name in names) for row in csv.DictReader(file)]

    return columns


def test_only_finished_work_has_a_total(written):
    assert written(
        marks_table(CLASS), "student_id", "status", "auto_score", "total", "total_max", "notes"
    ) == [
        ("007", "graded", "0", "0", "8", "Mistakes: slope: x and y swapped."),
        ("b", "needs_marking", "6", "", "8", "Still to mark: sentence."),
        ("c", "held", "", "", "8", "x.ipynb is empty."),
        ("d", "missing", "", "", "8", ""),
    ]


def test_names_and_ids_stay_text(written, tmp_path):
    assert written(marks_table(CLASS), "name")[:2] == [("'=1+1",), ("王芳",)]
    (tmp_path / "marks.xlsx").write_bytes(table_file(marks_table(CLASS), ".xlsx"))
    sheet = openpyxl.load_workbook(tmp_path / "marks.xlsx").active
    cells = [(sheet[place].value, sheet[place].data_type) for place in ("A2", "H2", "C3")]
    assert cells == [("007", "s"), ("=1+1", "s"), (6, "n")]


def test_comments_are_exported_and_an_overridden_mistake_is_not(written):
    marks = {
        "slope": SWAPPED.changed(score=6, by_hand=True, comment="Fair enough."),
        "sentence": Mark(1, comment="Units?"),
    }
    student = StudentResult("a", "", "graded", marks=marks, comments={"task-1": "Neat."})
    assert written(marks_table(replace(CLASS, students=(student,))), "notes", "comments") == [
        ("", "Slope: Fair enough.\nSentence: Units?\nOn your code: Neat.")
    ]


def test_text_that_looks_like_a_workbooks_own_markup_stays_text():
    markup = "<r><t>x</t></broken></r>"
    sheet = openpyxl.load_workbook(io.BytesIO(table_file([[markup, 0]], ".xlsx"))).active
    assert [sheet["A1"].value.strip(), sheet["B1"].value] == [markup, 0]

"""Follows docs/instructors.md from top to bottom: every command and every setting in it."""

import csv
import os
import re
import shlex
import zipfile
from contextlib import nullcontext
from pathlib import Path

from autograder.cli import mark
from autograder.course.folder import Course
from autograder.grading import pipeline
from autograder.grading.setup import load_assignment
from tests.grading.helper import EXERCISE, enter_marks, work, zip_of

GUIDE = Path(__file__).parents[2] / "docs" / "instructors.md"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Exercise 3.1 (7788)
Points Possible,,,,,12
"Rivera, Ana",40211,s001,arivera,A,
"Okafor, Ben",40212,s002,bokafor,A,
"Li, Chen",40213,s003,cli,A,
"Shah, Devi",40214,s004,dshah,A,
"""


def students_hand_in(downloads):
    assignment = load_assignment(Course.find(), EXERCISE)
    files = {
        "riveraana_40211_901_ex3_1.ipynb": work(assignment, "s001", {"slope": "0.6"}),
        "okaforben_40212_902_ex3_1.ipynb": work(assignment, ""),
        "lichen_LATE_40213_903_ex3_1.pdf": "%PDF",
        "studenttest_40999_904_ex3_1.ipynb": "",
    }
    zip_of(downloads / "submissions.zip", files)
    (downloads / "emailed.ipynb").write_text(work(assignment, "s003"), encoding="utf-8")


def mark_everyone(course, *_):
    """Stands in for the person at the desk, which has tests of its own."""
    for student in ("s001", "s002", "s003"):
        enter_marks(course, student, fit_plot=2, results_sentence=1)


def rows(path, key):
    with open(path, encoding="utf-8-sig") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def test_the_instructors_guide(clinreg, warm_runner, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "Runner", lambda *_, **__: nullcontext(warm_runner))
    monkeypatch.setattr(mark, "_open_desk", mark_everyone)
    downloads = tmp_path / "Downloads"
    downloads.mkdir()
    (downloads / "gradebook.csv").write_text(CANVAS)

    for kind, block in re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL):
        if kind == "toml":
            with open("course.toml", "a") as settings:
                settings.write(block)
            continue
        for line in block.splitlines():
            program, *arguments = (
                word.replace("~", str(tmp_path)) for word in shlex.split(line, comments=True)
            )
            if program == "cd":
                os.chdir(*arguments)
                Path("roster.csv").write_text(CANVAS)
                continue
            clinreg(*arguments)
            if arguments[0] == "release":
                students_hand_in(downloads)

    marks = rows("marks.csv", "student_id")
    totals = {student: row["total"] and float(row["total"]) for student, row in marks.items()}
    assert totals == {"s001": 9, "s002": 10, "s003": 7.6, "s004": ""}
    assert float(rows("upload.csv", "ID")["40213"]["Exercise 3.1 (7788)"]) == 7.6
    assert list(rows("term.csv", "student_id")) == list(marks)
    with zipfile.ZipFile("feedback.zip") as feedback:
        assert "riveraana_40211_901_ex3_1.ipynb" in feedback.namelist()

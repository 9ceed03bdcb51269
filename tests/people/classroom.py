"""A real course and gradebook, with a stand-in for the judge that says which file it was given.

Every person here is sample data.
"""

import contextlib
import csv
import itertools
import re
import shutil
import sqlite3
import zipfile
from datetime import date, timedelta
from functools import cache

from typer.testing import CliRunner

from autograder.cli.app import app
from autograder.course.folder import Course
from autograder.course.release import marking_basis
from autograder.exercise.loading import copy_exercise
from autograder.gradebook.database import transaction
from autograder.gradebook.publishing import publish
from autograder.gradebook.records import Outcome
from autograder.gradebook.results import read_results
from autograder.grading import decisions, pipeline
from autograder.grading.setup import create_course, release
from autograder.judge.verdict import Verdict
from autograder.people.ids import id_key
from tests.downloads.notebooks import untouched, worked

FIRST, SECOND, THIRD = EXERCISES = ("ex3_1", "second", "third")


def released_course(folder):
    course = create_course(folder)
    for exercise in EXERCISES:
        if exercise != FIRST:
            copy_exercise(course.exercises / FIRST, course.exercises / exercise)
        release(course, exercise)
    return course.root


@cache
def _pattern():
    notebook = worked("TYPED").append("task-1", "# Version: VERSION.")
    del notebook.document["metadata"]["clinreg"]  # So that it serves for each of the exercises.
    return bytes(notebook.delete("setup"))


def work(typed, version="first", saved=0):
    """The stand-in gives the `version` back as the answer. Another `saved` changes the bytes but not the work."""
    return _pattern().replace(b"TYPED", typed.encode()).replace(b"VERSION", version.encode()) + b"\n" * saved


@cache
def blank():
    return bytes(untouched().delete("setup"))


def judge_all(arrivals):
    ledger, basis = arrivals.ledger, marking_basis(arrivals.course, arrivals.exercise_id)
    questions = ledger.questions()
    with transaction(ledger.connection):
        for piece in ledger.works().values():
            if piece.dismissed or piece.is_current(basis):
                continue
            outcome = Outcome(piece.stamp(basis), obstacle=piece.held)
            if piece.file_name:
                text = arrivals.original(piece).decode()
                version = "".join(re.findall(r"# Version: (.*?)\.", text))
                typed = piece.data_id or re.search(r"student_id = \\?[\"'](.*?)\\?[\"']", text)[1]
                verdict = Verdict("right", 1, "", "", "", version, "")
                verdicts = {question.name: verdict for question in questions if question.automatic}
                answers = {question.name: version for question in questions}
                outcome = Outcome(piece.stamp(basis), id_key(typed), verdicts, answers)
                arrivals.copy_to_submitted(piece, text.encode())
            ledger.save_outcome(piece, outcome, questions)
    return publish(arrivals.course, ledger)


def version_in(result):
    return result.marks["slope"].verdict.given if result.marks else result.status


class Classroom:
    def __init__(self, pristine, folder, monkeypatch):
        self.folder, self.root = folder, shutil.copytree(pristine, folder / "course")
        self._zips, self._roster, self._settings = itertools.count(1), "", ""
        monkeypatch.setattr(
            decisions, "grade_one", lambda arrivals, _, key: (judge_all(arrivals).works[key], 11)
        )

    @property
    def course(self):
        return Course(self.root)

    def write(self, name, text):
        (self.root / name).write_text(text, encoding="utf-8")

    def roster(self, text):
        self.write("roster.csv", text)
        self._roster = 'roster = "roster.csv"\n'
        self.settings(self._settings)

    def settings(self, text):
        self._settings = text
        self.write("course.toml", self._roster + text)

    def zip(self, files):
        """Each zip is made a minute after the one before."""
        number = next(self._zips)
        with zipfile.ZipFile(self.folder / f"{number}.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name, (2026, 12, 1, number // 60, number % 60, 0)), content)
        return self.folder / f"{number}.zip"

    def grade(self, download=None, exercise=FIRST):
        with pipeline.open_exercise(self.course, exercise) as arrivals:
            arrivals.take_submitted()
            if download:
                arrivals.take_download(self.zip(download) if isinstance(download, dict) else download)
            self.arrived, self.graded = arrivals.arrived, judge_all(arrivals)
            return {student.student_id: version_in(student) for student in self.graded.students}

    def results(self, exercise=FIRST):
        return {student.student_id: student for student in read_results(self.course, exercise).students}

    def versions(self, exercise=FIRST):
        """For each student, the version of the file that gives their marks, or else their status."""
        return {name: version_in(student) for name, student in self.results(exercise).items()}

    def mark(self, student, score, exercise=FIRST, comment=""):
        """Gives the plot `score` and the sentence nothing, so that the total is 7 more."""
        key = self.results(exercise)[student].work_key if isinstance(student, str) else student.work_key
        cell = """notebook_id IN (SELECT book.id FROM submitted_notebook AS book
            JOIN submitted_assignment AS handed ON handed.id = book.assignment_id
            JOIN assignment ON assignment.id = handed.assignment_id WHERE student_id = ? AND assignment.name = ?)
            AND cell_id IN (SELECT id FROM base_cell WHERE name = ?)"""
        with contextlib.closing(sqlite3.connect(self.root / "gradebook.db")) as connection, connection:
            for name, points in {"fit_plot": score, "results_sentence": 0}.items():
                update = f"UPDATE grade SET manual_score = ?, needs_manual_grade = 0 WHERE {cell}"
                connection.execute(update, [points, key, exercise, name])
            connection.execute(
                f"UPDATE comment SET manual_comment = ? WHERE {cell}", [comment, key, exercise, "fit_plot"]
            )

    def run(self, *arguments, fails=False):
        with contextlib.chdir(self.root):
            done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert bool(done.exit_code) == fails, done.output
        return done.output

    def read(self, name):
        with open(self.root / name, encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def zeros(self):
        """The students who are given 0 for missing work."""
        self.run("total", "--auto-only", "--missing-as-zero", "--out", "term.csv")
        return [row["student_id"] for row in self.read("term.csv") if "counted as 0" in row["notes"]]

    def fill(self, sheet, *options, exercise=FIRST, command="export"):
        """The rows of the filled sheet, and what the command said."""
        self.write("sheet.csv", sheet)
        said = self.run(command, exercise, "--into", "sheet.csv", "--out", "filled.csv", *options)
        return [list(row.values()) for row in self.read("filled.csv")], said


def canvas(name, user, attachment, content, file="work.ipynb"):
    return {f"{name}_{user}_{attachment}_{file}": content}


def moodle(name, number, content, file="work.ipynb"):
    return {f"{name}_{number}_assignsubmission_file/{file}": content}


def blackboard(user, day, content, hour=12):
    return {f"Set 3_{user}_attempt_2026-12-{day:02}-{hour:02}-00-00_work.ipynb": content}


def folder(label, content, file="work.ipynb"):
    return {f"{label}/{file}": content}


def gradescope(*submissions):
    """Each is a number, a day, the notebook, and a (name, id, email) for each member."""
    files, lines = {}, ["---"]
    for number, day, content, *members in submissions:
        files[f"assignment_7_export/submission_{number}/work.ipynb"] = content
        lines += [
            f"submission_{number}:",
            f"  :created_at: {date(2026, 11, 30) + timedelta(days=day)} 12:00:00.000000000 -08:00",
            "  :submitters:",
        ]
        for name, sid, email in members:
            lines += [f"  - :name: {name}", f"    :sid: {sid}", f"    :email: {email}"]
    return files | {"assignment_7_export/submission_metadata.yml": "\n".join(lines)}

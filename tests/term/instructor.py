"""An instructor at the command line, in a course folder of their own."""

import contextlib
import csv
import json

import pytest
from typer.testing import CliRunner

from autograder.cli.app import app
from autograder.course.folder import Course
from autograder.grading.setup import create_course, load_assignment
from autograder.run.confine import why_unavailable
from tests.downloads.notebooks import Notebook, worked


class Instructor:
    def __init__(self, folder, settings=""):
        if reason := why_unavailable():
            pytest.skip(f"Submissions cannot be confined here: {reason}")
        self.root = create_course(folder).root
        (self.root / "course.toml").write_text(settings, encoding="utf-8")
        self.run("release", "ex3_1")
        self.assignment = load_assignment(Course(self.root), "ex3_1")

    def run(self, *arguments, fails=False):
        with contextlib.chdir(self.root):
            done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert bool(done.exit_code) == fails, done.output
        return done.output

    def marks(self, *options):
        self.run("export", "ex3_1", "--out", "marks.csv", *options)
        return {row["student_id"]: row for row in self.read("marks.csv")}

    def read(self, name):
        with open(self.root / name, encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def worked(self, student_id):
        return worked(student_id, of=self.assignment)

    def handed_out(self):
        return Notebook(self.assignment.student_notebook())

    def executed(self, student_id):
        return Notebook(json.loads(Course(self.root).graded_notebook("ex3_1", student_id).read_bytes()))

"""Invented students' work on Exercise 3.1, and ways to look into the gradebook."""

import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

from autograder.authoring.sample import answered
from autograder.course.folder import Course
from autograder.gradebook.results import read_results
from autograder.grading.pipeline import grade

EXERCISE = "ex3_1"
MANUAL = ("fit_plot", "results_sentence")
PROGRAMS = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}


def work(assignment, typed_id, answers=None, *, before=None, cells=None):
    """A worked notebook. `before` puts code at the top of the named cells, and `cells` replaces them."""
    notebook = answered(assignment, typed_id, answers or {})
    for cell in notebook["cells"]:
        if cell["id"] in (before or {}):
            cell["source"] = f"{before[cell['id']]}\n{cell['source']}"
        cell["source"] = (cells or {}).get(cell["id"], cell["source"])
    return json.dumps(notebook)


def folder_of(folder, notebooks):
    for student, text in notebooks.items():
        (folder / student).mkdir(parents=True, exist_ok=True)
        (folder / student / f"{EXERCISE}.ipynb").write_text(text, encoding="utf-8")
    return folder


def zip_of(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def regrade(course, path=None, **options):
    """Opens the course again, as a new command would."""
    return grade(Course(course.root), EXERCISE, path, **options)


def results(course):
    return {student.student_id: student for student in read_results(Course(course.root), EXERCISE).students}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def enter_marks(course, student, **marks):
    """As Formgrader does, through nbgrader's own API."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course.gradebook_file}") as gradebook:
        for name, score in marks.items():
            entry = gradebook.find_grade(name, EXERCISE, EXERCISE, student)
            entry.manual_score, entry.needs_manual_grade = score, False
        gradebook.db.commit()


def nbgrader_scores(course):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course.gradebook_file}") as gradebook:
        return {
            handed.student_id: (handed.score - handed.late_submission_penalty, handed.max_score)
            for handed in gradebook.assignment_submissions(EXERCISE)
        }


def contents(course):
    """Everything that grading stores, without the rows' random ids."""
    handed_in = """FROM submitted_assignment AS handed
        JOIN submitted_notebook AS book ON book.assignment_id = handed.id"""
    queries = [
        "PRAGMA integrity_check",
        "SELECT * FROM student",
        "SELECT * FROM clinreg_work",
        "SELECT * FROM clinreg_attempt",
        "SELECT * FROM clinreg_people",
        "SELECT * FROM clinreg_exercise",
        "SELECT count(*) FROM grade",
        "SELECT count(*) FROM comment",
        f"SELECT student_id, timestamp, extension, late_submission_penalty {handed_in}",
        f"""SELECT student_id, name, auto_score, manual_score, needs_manual_grade {handed_in}
        JOIN grade ON grade.notebook_id = book.id JOIN base_cell ON base_cell.id = cell_id""",
    ]
    with closing(sqlite3.connect(course.gradebook_file)) as connection:
        return [sorted(connection.execute(query), key=repr) for query in queries]


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name not in ("lock", ".partial"))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def start(*command, cwd, **options):
    return subprocess.Popen(
        [sys.executable, "-m", *map(str, command)],
        cwd=cwd,
        **{"env": ENVIRONMENT, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        | options,
    )


def run(*command, cwd, status=0, **options):
    process = start(*command, cwd=cwd, **options)
    output = process.communicate()[0]
    assert process.returncode == status, output
    return output

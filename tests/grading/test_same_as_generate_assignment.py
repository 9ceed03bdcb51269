"""`release` writes nbgrader's notebook and rows itself. These tests notice when nbgrader changes either."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory
from nbgrader.api import Base, Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine
from traitlets.config import PyFileConfigLoader

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.grading.setup import release
from tests.grading.helper import EXERCISE, edit, files_in

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")

# Ids are random, so each row is shown with the names of those that it refers to.
ROWS = [
    "SELECT name, duedate, course.id FROM assignment JOIN course ON course.id = course_id",
    "SELECT notebook.name, kernelspec, assignment.name FROM notebook JOIN assignment ON assignment.id = assignment_id",
    """SELECT base_cell.name, type, notebook.name, max_score, cell_type, base_cell.id IN solution_cells
    FROM base_cell JOIN notebook ON notebook.id = notebook_id
    LEFT JOIN grade_cells ON grade_cells.id = base_cell.id""",
    """SELECT source_cell.name, cell_type, locked, source, checksum, notebook.name
    FROM source_cell JOIN notebook ON notebook.id = notebook_id""",
    *(f"SELECT count(*) FROM {table}" for table in Base.metadata.tables if table != "course"),
    "SELECT * FROM alembic_version",
]
SCHEMA = "SELECT name, sql FROM sqlite_master WHERE name NOT LIKE '%clinreg%' AND name != 'alembic_version'"


def contents(course):
    with closing(sqlite3.connect(course.gradebook_file)) as connection:
        schema = {name: (sql or "").split() for name, sql in connection.execute(SCHEMA)}
        rows = [sorted(connection.execute(query), key=str) for query in ROWS]
    return schema, rows, course.released_notebook(EXERCISE).read_text(encoding="utf-8")


def generate_assignment(course):
    config = PyFileConfigLoader("nbgrader_config.py", str(course.root)).load_config()
    folders = CourseDirectory(config=config, assignment_id=EXERCISE)
    GenerateAssignment(folders, config=config, force=True).start()


def add_a_submission(course):
    with Gradebook(f"sqlite:///{course.gradebook_file}") as gradebook:
        gradebook.add_student("ana")
        gradebook.add_submission(EXERCISE, "ana")


def test_a_first_release(cold_course):
    ours = contents(cold_course)
    assert all(ours[1][:4])
    cold_course.gradebook_file.unlink()
    shutil.rmtree(cold_course.root / "release")
    # Left to make the tables by itself, nbgrader would start the alembic program.
    engine = create_engine(f"sqlite:///{cold_course.gradebook_file}")
    Base.metadata.create_all(engine)
    with engine.begin() as connection:
        head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        connection.exec_driver_sql(f"CREATE TABLE alembic_version AS SELECT '{head}' AS version_num")
    engine.dispose()
    generate_assignment(cold_course)
    assert contents(cold_course) == ours


@pytest.mark.parametrize("has_marks", [False, True])
def test_a_later_release(cold_course, tmp_path, has_marks):
    if has_marks:
        add_a_submission(cold_course)
    theirs = Course(shutil.copytree(cold_course.root, tmp_path / "theirs"))
    text = cold_course.exercises / EXERCISE / "notebook.md"
    edit(text, "A health centre", "A caf\N{LATIN SMALL LETTER E WITH ACUTE}")
    if not has_marks:
        edit(text, "results_sentence", "finding")
    release(cold_course, EXERCISE)
    assert contents(cold_course) != contents(theirs)
    shutil.copyfile(cold_course.source_notebook(EXERCISE), theirs.source_notebook(EXERCISE))
    generate_assignment(theirs)
    assert contents(cold_course) == contents(theirs)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("results_sentence", "finding", "cannot be added to it or removed: finding, results_sentence"),
        ("A health centre", "=== BEGIN MARK SCHEME ===", "where students would see it"),
    ],
)
def test_what_nbgrader_would_refuse_changes_nothing(cold_course, old, new, message):
    add_a_submission(cold_course)
    edit(cold_course.exercises / EXERCISE / "notebook.md", old, new)
    before = files_in(cold_course.root)
    with pytest.raises(UserError, match=message):
        release(cold_course, EXERCISE)
    assert files_in(cold_course.root) == before

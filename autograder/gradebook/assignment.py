"""Enters an assignment in the gradebook and makes the students' notebook, with nbgrader's own converter."""

import logging
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory
from nbgrader.api import Base
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine
from traitlets.config import PyFileConfigLoader

from autograder.course.files import write_whole
from autograder.course.folder import RESTORE, Course
from autograder.errors import UserError
from autograder.gradebook.database import OWN_TABLES, connect


def generate_assignment(course: Course, exercise_id: str) -> None:
    """Turns the notebook in source/ into the one in release/."""
    if not (course.root / "nbgrader_config.py").is_file():
        raise UserError(f"{course.root / 'nbgrader_config.py'} is missing.", RESTORE)
    if not course.gradebook_file.exists() and not course.released():
        write_whole(course.gradebook_file, _empty_gradebook())
    with connect(course) as connection:
        connection.executescript(OWN_TABLES)

    config = PyFileConfigLoader("nbgrader_config.py", str(course.root)).load_config()
    log, errors = logging.Logger(__name__), _Errors()
    log.addHandler(errors)
    source, target = course.source_notebook(exercise_id), course.released_notebook(exercise_id)
    # nbgrader reads a path as a pattern, so it would find nothing in a folder named "Statistics [1]".
    with tempfile.TemporaryDirectory() as scratch:
        write_whole(scratch / source.relative_to(course.root), source.read_bytes())
        config.CourseDirectory.setdefault("db_url", f"sqlite:///{course.gradebook_file}")
        config.CourseDirectory.root = scratch
        folders = CourseDirectory(config=config, assignment_id=exercise_id, log=log)
        try:
            GenerateAssignment(folders, config=config, force=True, log=log).start()
        except NbGraderException as error:
            raise UserError(
                f"nbgrader could not generate {exercise_id}: {errors.cause or error}",
                f"Put that right, then run again: clinreg release {exercise_id}",
            ) from error
        write_whole(target, (scratch / target.relative_to(course.root)).read_bytes())


class _Errors(logging.Handler):
    """nbgrader logs the traceback of a failure, and raises an exception that says only to read the log."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage().startswith("Traceback"):
            self.cause = record.getMessage().strip().splitlines()[-1]


def _empty_gradebook() -> bytes:
    """What nbgrader would create, without its need for the alembic program to be on the PATH."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "gradebook.db")
        engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(path))
        Base.metadata.create_all(engine)
        engine.dispose()
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
            connection.execute(
                "INSERT INTO alembic_version VALUES (?)", [ScriptDirectory(ALEMBIC_DIR).get_current_head()]
            )
        return path.read_bytes()

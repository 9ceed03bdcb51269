import shutil
from contextlib import nullcontext

import pytest
from typer.testing import CliRunner

from autograder.cli.app import app
from autograder.course.folder import Course
from autograder.grading import pipeline
from autograder.grading.setup import create_course, load_assignment, release
from autograder.run.confine import why_unavailable
from tests.grading.helper import EXERCISE


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("pristine") / "course")
    release(course, EXERCISE)
    return course


@pytest.fixture(scope="session")
def assignment(pristine):
    return load_assignment(pristine, EXERCISE)


@pytest.fixture
def cold_course(pristine, tmp_path):
    """A course in which Exercise 3.1 has been released, at a path with a space and an accent."""
    return Course(shutil.copytree(pristine.root, tmp_path / "épi 101"))


@pytest.fixture
def course(cold_course, warm_runner, monkeypatch):
    """The same, sharing one runner between tests to save warming one up for each command."""
    monkeypatch.setattr(pipeline, "Runner", lambda *_, **__: nullcontext(warm_runner))
    return cold_course


@pytest.fixture
def confined():
    if reason := why_unavailable():
        pytest.skip(reason)


@pytest.fixture
def clinreg(cold_course, monkeypatch):
    monkeypatch.chdir(cold_course.root)

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke

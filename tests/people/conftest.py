import pytest

from tests.people.classroom import Classroom, released_course


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    return released_course(tmp_path_factory.mktemp("people") / "course")


@pytest.fixture
def room(pristine, tmp_path, monkeypatch):
    return Classroom(pristine, tmp_path, monkeypatch)

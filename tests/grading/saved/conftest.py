import os
from functools import partial

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.grading import pipeline
from autograder.run.job import CannotRun
from tests.grading.saved.student import Student


@pytest.fixture(scope="module")
def kernel():
    name = os.environ.get("STUDENT_KERNEL", "python3")
    client = NotebookClient(nbformat.v4.new_notebook(), kernel_name=name, allow_errors=True)
    client.reset_execution_trackers()
    with client.setup_kernel():
        yield client


@pytest.fixture(scope="module")
def solving(kernel, assignment):
    return partial(Student.with_solution, kernel, assignment)


@pytest.fixture(scope="module")
def saved(solving):
    """The worked notebook of the student s1, run from the top and saved."""
    return solving().run().saves()


@pytest.fixture
def laptop(cold_course, monkeypatch):
    """The course, on a computer that cannot confine a notebook."""

    def refuse(*arguments, **options):
        raise CannotRun("Submissions cannot be confined here.", "Grade on Linux.")

    monkeypatch.setattr(pipeline, "Runner", refuse)
    return cold_course

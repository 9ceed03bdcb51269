import pytest

from autograder.run.confine import why_unavailable
from autograder.run.job import CannotRun, Limits
from autograder.run.runner import Runner
from tests.r.students_r import Knitter

LIMITS = Limits(cell_seconds=20, memory_mb=600, processes=12, file_mb=8, disk_mb=12, output_mb=1)


@pytest.fixture(scope="session")
def r_runner():
    """One warm R for all the tests, since warming it takes seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMPLE_SECRET", "swordfish")
        try:
            runner = Runner(LIMITS, sandbox=not why_unavailable(), workers=2, language="r").__enter__()
        except CannotRun as error:
            pytest.skip(error.cause)
    yield runner
    runner.__exit__()


@pytest.fixture(scope="session")
def knitter(rscript):
    knitter = Knitter()
    with knitter.process:
        yield knitter

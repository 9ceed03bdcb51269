"""A course that format 1 made, with two platforms, a late roster, namesakes, comments and every kind of decision."""

import json
import multiprocessing
import os
import random
import shutil
import signal
import sys
from pathlib import Path

import pytest

from autograder.course.folder import FORMAT, Course
from autograder.gradebook.results import read_results
from autograder.grading import decisions
from autograder.grading.pipeline import open_exercise
from tests.grading.helper import contents, zip_of

pytestmark = pytest.mark.filterwarnings("ignore:Python 3.14 will")  # Debian 12's Python has no tar filter.


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    shutil.unpack_archive(Path(__file__).with_name("stored") / "format-1-decisions.tar.xz", folder)
    return folder


@pytest.fixture
def root(stored, tmp_path):
    return shutil.copytree(stored / "course", tmp_path / "course")


@pytest.fixture
def then(stored):
    return json.loads((stored / "results.json").read_bytes())


def now(root):
    course = Course(root)
    return {
        exercise: {
            student.student_id: {
                "status": student.status,
                "total": student.total,
                "typed_id": student.typed_id,
                "marks": {name: [mark.score, mark.comment] for name, mark in student.marks.items()},
                "comments": student.comments,
            }
            for student in read_results(course, exercise).students
        }
        for exercise in course.released()
    }


def take(root, exercise, download):
    with open_exercise(Course(root), exercise) as arrivals:
        arrivals.take_submitted()
        arrivals.take_download(download)
        return arrivals.ledger.works()


def test_every_mark_comment_and_decision_is_kept_even_when_old_downloads_come_again(stored, root, then):
    assert now(root) == then
    assert Course(root).format == FORMAT
    for download in sorted(stored.glob("*.zip"), reverse=True):
        take(root, download.name.partition("-")[0], download)
        assert now(root) == then
    assert [copy.counts for copy in decisions.copies(Course(root), "ex3_1", "s1")] == [True, False]


def test_a_decision_outlives_the_same_work_saved_again_but_not_new_work(root, tmp_path):
    saved = Course(root).submitted_notebook("ex3_1", "16").read_text(encoding="utf-8")
    again = zip_of(tmp_path / "1.zip", {"shahdi_16_300_a.ipynb": saved + "\n"})
    assert take(root, "ex3_1", again)["16"].data_id == "s6"
    revised = zip_of(tmp_path / "2.zip", {"shahdi_16_301_a.ipynb": saved.replace("A sample student", "Her")})
    assert take(root, "ex3_1", revised)["16"].data_id == ""


def migrate_until(root, fatal_line):
    """Kills this process when it has passed that many lines of the migration. Gives the count."""
    lines = 0

    def count_line(frame, event, argument):
        nonlocal lines
        lines += event == "line"
        if lines == fatal_line:
            os.kill(os.getpid(), signal.SIGKILL)
        return count_line

    storing = ("migration.py", "files.py", "database.py")
    sys.settrace(lambda frame, *_: count_line if frame.f_code.co_filename.endswith(storing) else None)
    try:
        read_results(Course(root), "ex3_1")
    finally:
        sys.settrace(None)
    return lines


@pytest.mark.skipif(sys.platform != "linux", reason="Needs fork and SIGKILL")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_killed_half_way(stored, root, then, tmp_path):
    import autograder.gradebook.migration  # noqa: F401  Its lines are not to be counted as it is imported.

    lines = migrate_until(root, -1)
    for moment in [*random.Random(1).sample(range(1, lines), 10), lines - 12]:
        killed = shutil.copytree(stored / "course", tmp_path / f"killed{moment}")
        process = multiprocessing.get_context("fork").Process(target=migrate_until, args=(killed, moment))
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        assert now(killed) == then
        assert contents(Course(killed)) == contents(Course(root))

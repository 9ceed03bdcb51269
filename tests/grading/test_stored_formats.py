"""Courses made by earlier releases. Never remake an archive: add one for each new format."""

import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest

from autograder.course.folder import Course
from autograder.export.marks import marks_table
from autograder.export.writing import table_file
from autograder.feedback.writing import write_feedback
from autograder.gradebook.results import read_results
from autograder.grading import pipeline


@pytest.mark.filterwarnings("ignore:Python 3.14 will")  # Debian 12's Python has no tar filter to name.
@pytest.mark.parametrize("archive", ["format-1.tar.xz", "format-2.tar.xz"])
def test_a_stored_course_opens_whole_and_grades_the_same(archive, tmp_path, warm_runner, monkeypatch):
    monkeypatch.setattr(pipeline, "Runner", lambda *_, **__: nullcontext(warm_runner))
    shutil.unpack_archive(Path(__file__).with_name("stored") / archive, tmp_path)
    course = Course(tmp_path / "course")

    def exported(results):
        return table_file(marks_table(results))

    assert len(course.released()) == len(list(tmp_path.glob("*.csv"))) > 0
    for exercise in course.released():
        then = (tmp_path / f"{exercise}.csv").read_bytes()
        stored = read_results(course, exercise)
        assert exported(stored) == then
        write_feedback(course, stored)
        assert exported(pipeline.grade(course, exercise, rerun=True).results) == then
        # Today's rules charge a slip once, so they may raise a mark when asked. They lower none.
        again = pipeline.grade(course, exercise, rerun=True, new_rules=True)
        assert again.run == len(stored.works)
        for before, after in zip(stored.students, again.results.students, strict=True):
            assert all(
                (after.marks[name].score or 0) >= (mark.score or 0) for name, mark in before.marks.items()
            )

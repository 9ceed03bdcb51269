from datetime import UTC, datetime

import pytest

from autograder.course.deadlines import Deadlines
from autograder.course.folder import Course
from autograder.downloads.records import Upload
from autograder.people.directory import Directory, Finder, Person
from autograder.people.sender import Sender
from tests.grading.helper import EXERCISE, enter_marks, nbgrader_scores, results, work, zip_of

# London's clocks go back on the night after this due time.
SETTINGS = """
time_zone = "Europe/London"
[exercises.ex3_1]
due = "2026-10-24 21:00"
grace_minutes = 15
penalty_percent_per_day = 10
extensions = { "S9" = "2026-10-27 21:00", "s404" = 2026-10-27 21:00:00 }
days_late = { "flagged" = 2 }
"""


@pytest.mark.parametrize(
    ("student", "moment", "days", "share"),
    [
        ("s1", datetime(2026, 10, 24, 21, 15), 0, 0),
        ("s1", datetime(2026, 10, 24, 21, 15, 1), 1, 0.1),
        ("s1", datetime(2026, 10, 24, 20, 16, tzinfo=UTC), 1, 0.1),
        ("s1", datetime(2026, 10, 25, 20, 15), 1, 0.1),
        ("s1", datetime(2026, 10, 25, 20, 16), 2, 0.2),
        ("s1", datetime(2027, 1, 1), 69, 1),
        ("s9", datetime(2026, 10, 27, 21, 10), 0, 0),
        ("s9", datetime(2026, 10, 27, 22, 0), 1, 0.1),
        ("s1", None, None, 0),
        ("flagged", None, 2, 0.2),
    ],
)
def test_lateness(cold_course, student, moment, days, share):
    cold_course.settings_file.write_text(SETTINGS)
    person = Person(student, key=1)
    deadlines = Deadlines(Course(cold_course.root), EXERCISE, Finder(Directory({1: person})))
    lateness = deadlines.lateness(person, Upload(Sender("blackboard", student), submitted_at=moment))
    assert (lateness.days, lateness.share_deducted, lateness.late) == (days, share, bool(days))


def test_penalties_reach_our_totals_and_nbgraders(course, clinreg, assignment, tmp_path):
    times = {"s1": "2026-10-24-21-10-00", "s2": "2026-10-26-09-00-00", "s9": "2026-10-26-09-00-00"}
    files = {
        f"Set 3_{name}_attempt_{time}_ex3_1.ipynb": work(assignment, name) for name, time in times.items()
    }
    clinreg("grade", EXERCISE, zip_of(tmp_path / "download.zip", files))
    for student in times:
        enter_marks(course, student, fit_plot=2, results_sentence=2)
    assert [student.total for student in results(course).values()] == [11, 11, 11]

    course.settings_file.write_text(SETTINGS)
    assert [student.total for student in results(course).values()] == [11, 8.8, 11]
    assert results(course)["s2"].student_notes[-1] == "Late by 2 days: 2.2 deducted."
    output = clinreg("grade", EXERCISE)
    assert "Late (1): s2 (-2.2)" in output
    assert "course.toml names s404" in output
    assert {name: score for name, (score, _) in nbgrader_scores(course).items()} == {
        "s1": 11,
        "s2": 8.8,
        "s9": 11,
    }

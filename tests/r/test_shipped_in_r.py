"""Every shipped exercise, through real R."""

import re
from pathlib import Path

import pytest

from autograder.exercise.loading import shipped_exercises
from autograder.record.outputs import is_picture
from autograder.record.reading import same_data
from tests.r.grading_r import assignment, grade, in_r
from tests.r.slips import SLIPS


@pytest.fixture(scope="module", params=list(shipped_exercises()))
def exercise_id(request):
    """Its tests run together, so that the grader prepares each exercise once."""
    return request.param


def script(style, exercise_id):
    text = Path(__file__).with_name(f"{style}_style.R").read_text(encoding="utf-8")
    head, *rest = re.split(r"#== (\w+)\n", text)
    return head + rest[rest.index(exercise_id) + 1]


def test_the_worked_solution_earns_every_mark_on_the_students_own_data(exercise_id, r_runner):
    graded = grade(exercise_id, in_r(exercise_id).worked_document("S 001"), r_runner)
    assert (graded.judged.typed_id, graded.errors, graded.lost) == ("s001", [], {})
    assert same_data(graded.shown.record.data, graded.judged.data)
    for plot, findings in graded.judged.findings.items():
        assert [finding.text for finding in findings.values() if not finding.passed] == []
        assert any(map(is_picture, graded.cell(plot)[1]))
    for slot in in_r(exercise_id).slots:
        assert slot.role != "task" or graded.cell(slot.id)[1], f"{slot.id} prints nothing"


def test_the_untouched_file_runs_and_earns_nothing(exercise_id, r_runner):
    document = in_r(exercise_id).student_document()
    graded = grade(exercise_id, document, r_runner)
    assert graded.errors == [] and "SOLUTION" not in document
    assert {verdict.status for verdict in graded.judged.verdicts.values()} == {"missing"}
    for slot in assignment(exercise_id).slots:
        assert slot.role != "written" or graded.cell(slot.id)[0] == "YOUR ANSWER HERE"


@pytest.mark.parametrize("style", ["base", "tidy"])
def test_other_styles_earn_every_mark(exercise_id, style, r_runner):
    graded = grade(
        exercise_id, f'student_id <- "s0"\n\n{script(style, exercise_id)}', r_runner, name="work.R"
    )
    assert (graded.errors, graded.lost) == ([], {})


def test_a_slip_is_named_and_charged_once(exercise_id, r_runner):
    right, slip, first, named = SLIPS[exercise_id]
    no_plots = dict.fromkeys(assignment(exercise_id).plots, "")
    document = in_r(exercise_id).worked_document("S 001", no_plots)
    assert right in document
    graded = grade(exercise_id, document.replace(right, slip), r_runner)
    assert (list(graded.lost), graded.errors) == ([first], [])
    assert named in graded.lost[first].mistake != ""

"""Every shipped exercise, through real R."""

import re
from pathlib import Path

import pytest

from autograder.exercise.loading import shipped_exercises
from autograder.record.outputs import is_picture
from autograder.record.reading import same_data
from tests.r.grading_r import assignment, grade, in_r

IDS = list(shipped_exercises())


def scripts(style):
    text = Path(__file__).with_name(f"{style}_style.R").read_text(encoding="utf-8")
    head, *rest = re.split(r"#== (\w+)\n", text)
    return [
        pytest.param(name, head + code, id=f"{style}-{name}")
        for name, code in zip(rest[::2], rest[1::2], strict=True)
    ]


@pytest.mark.parametrize("exercise_id", IDS)
def test_the_worked_solution_earns_every_mark_on_the_students_own_data(exercise_id, r_runner):
    graded = grade(exercise_id, in_r(exercise_id).worked_document("S 001"), r_runner)
    assert (graded.judged.typed_id, graded.errors, graded.lost) == ("s001", [], {})
    assert same_data(graded.shown.record.data, graded.judged.data)
    for plot, findings in graded.judged.findings.items():
        assert [finding.text for finding in findings.values() if not finding.passed] == []
        assert any(map(is_picture, graded.cell(plot)[1]))
    for slot in in_r(exercise_id).slots:
        assert slot.role != "task" or graded.cell(slot.id)[1], f"{slot.id} prints nothing"


@pytest.mark.parametrize("exercise_id", IDS)
def test_the_untouched_file_runs_and_earns_nothing(exercise_id, r_runner):
    document = in_r(exercise_id).student_document()
    graded = grade(exercise_id, document, r_runner)
    assert graded.errors == [] and "SOLUTION" not in document
    assert {verdict.status for verdict in graded.judged.verdicts.values()} == {"missing"}
    for slot in assignment(exercise_id).slots:
        assert slot.role != "written" or graded.cell(slot.id)[0] == "YOUR ANSWER HERE"


@pytest.mark.parametrize(("exercise_id", "code"), [*scripts("base"), *scripts("tidy")])
def test_other_styles_earn_every_mark(exercise_id, code, r_runner):
    graded = grade(exercise_id, f'student_id <- "s0"\n\n{code}', r_runner, name="work.R")
    assert (graded.errors, graded.lost) == ([], {})


@pytest.mark.parametrize(
    ("exercise_id", "right", "slip", "first", "named"),
    [
        ("ex3_2", "sbp ~ age + sex + bmi", "sbp ~ age + bmi", "age_adjusted", "sex"),
        ("ex4_1", "joined + age + bmi", "joined + age", "total_effect", "confounder left out"),
        ("ex9_1", "sedative + age + female + frailty", "sedative + age + female", "adjusted_or", "frailty"),
    ],
)
def test_a_slip_in_a_model_is_named_and_charged_once(exercise_id, right, slip, first, named, r_runner):
    graded = grade(exercise_id, in_r(exercise_id).worked_document("s1").replace(right, slip), r_runner)
    assert [name for name, verdict in graded.lost.items() if verdict.status == "wrong"] == [first]
    assert named in graded.lost[first].mistake
    assert any(verdict.follows == first for verdict in graded.judged.verdicts.values())

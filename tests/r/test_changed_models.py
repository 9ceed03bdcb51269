"""Slips that the names of a model's coefficients do not show, made in R."""

import pytest

from tests.r.grading_r import assignment, grade, in_r

ADJUSTED = "age + sex + bmi, data = data"
PRODUCT = "age * sex, data = data"
RELEVELLED = 'relevel(factor(sex, labels = c("F", "M")), "M")'
WEIGHTS = "weights added"
DIZZY = {"female + frailty, family": "female + frailty + dizzy, family"}


def lost(exercise_id, edits, runner):
    no_plots = dict.fromkeys(assignment(exercise_id).plots, "")
    document = in_r(exercise_id).worked_document("s1", no_plots)
    for old, new in edits.items():
        assert old in document
        document = document.replace(old, new)
    graded = grade(exercise_id, document, runner)
    assert graded.errors == []
    return {name: verdict.mistake or verdict.status for name, verdict in graded.lost.items()}


@pytest.mark.parametrize(
    ("exercise_id", "call", "weights", "first"),
    [
        ("ex3_1", "lm(sbp ~ age", "1 / age", "intercept"),
        ("ex3_2", ADJUSTED, "age", "age_adjusted"),
        ("ex3_5", PRODUCT, "age", "interaction"),
        ("ex5_1", "hours, family = binomial", "hours", "adjusted_or"),
        ("ex6_1", "lm(glucose ~ bmi", "1 / bmi^2", "robust_se"),
        ("ex10_1", "glm(attacks ~ treated + severe + offset(log(years))", "years", "poisson_ratio"),
    ],
)
def test_weights_are_one_slip(exercise_id, call, weights, first, r_runner):
    assert lost(exercise_id, {call: f"{call}, weights = {weights}"}, r_runner) == {first: WEIGHTS}


@pytest.mark.parametrize(
    "model",
    [
        'age + relevel(factor(sex), "1") + bmi, data',
        f"age + male + bmi, transform(data, male = {RELEVELLED})",
        f"age + sex + bmi, transform(data, sex = {RELEVELLED})",
    ],
)
def test_a_subset_is_one_slip_beside_a_relevelled_factor(model, r_runner):
    edits = {ADJUSTED: f"{model}, subset = bmi < 30"}
    assert lost("ex3_2", edits, r_runner) == {"age_adjusted": "rows left out"}


@pytest.mark.parametrize(
    ("table", "slip"),
    [
        ("transform(data, sex = 1 - sex)", "reference of sex changed"),
        ("transform(data, age = age / 10)", "predictor in other units"),
        ("data, subset = age < 70", "rows left out"),
    ],
)
def test_a_table_changed_for_one_of_two_models_is_one_slip(table, slip, r_runner):
    assert lost("ex3_5", {PRODUCT: f"age * sex, data = {table}"}, r_runner) == {"interaction": slip}


def test_a_mediator_with_gaps_is_one_slip_when_the_risks_are_worked_out(r_runner):
    edits = DIZZY | {'type = "response"))': 'type = "response"), na.rm = TRUE)'}
    assert lost("ex9_1", edits, r_runner) == {"adjusted_or": "mediator adjusted for"}


def test_an_answer_that_a_slip_leaves_as_na_earns_nothing(r_runner):
    expected = {"adjusted_or": "mediator adjusted for", "risk_difference": "malformed"}
    assert lost("ex9_1", DIZZY, r_runner) == expected

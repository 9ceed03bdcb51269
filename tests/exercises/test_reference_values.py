"""The practice data and the keys, against fixed files. The results in r_values.json were computed in R."""

import pandas as pd
import pytest

from autograder.judge.rule import judge
from autograder.judge.work import judge_work
from tests.exercises.chapter3 import IDS, R_VALUES, REFERENCE, exercise


def ends(name):
    return [f"{name}_lower", f"{name}_upper"]


# The R results that the key must hold as right values. The first is the usual method.
RIGHT = {
    "ex3_1": {
        "intercept": ["intercept_coef"],
        "slope": ["age_coef"],
        "slope_ci": [ends("age_ci95")],
        "r_squared": ["r2"],
        "mean_ci": [ends("pred_age60_ci95")],
        "prediction_interval": [ends("pred_age60_pi95")],
    },
    "ex3_2": {
        "age_unadjusted": ["unadjusted_age_coef"],
        "age_adjusted": ["adjusted_age_coef"],
        "age_adjusted_ci": [ends("adjusted_age_ci95")],
        "bmi_adjusted": ["adjusted_bmi_coef"],
        "adj_r_squared": ["adjusted_adj_r2"],
    },
    "ex3_3": {
        "age_or": ["age_or_per10"],
        "male_or": ["male_or"],
        "smoker_or": ["smoker_or"],
        "cholesterol_or": ["cholesterol_or_per10"],
        "smoker_or_ci": [ends("smoker_or_wald_ci95"), ends("smoker_or_profile_ci95")],
        "risk": ["pred_age60_male_smoker_chol260_probability"],
    },
    "ex3_4": {
        "shapiro_p": ["shapiro_p"],
        "breusch_pagan_p": ["breusch_pagan_koenker_p", "breusch_pagan_classic_p"],
        "largest_residual": [
            "max_abs_externally_studentized_residual",
            "max_abs_internally_studentized_residual",
        ],
        "max_cooks_d": ["max_cooks_d"],
        "most_influential": ["max_cooks_d_row_zero_based"],
        "n_flagged": ["count_cooks_d_above_4_over_n"],
    },
    "ex3_5": {
        "interaction": ["interaction_age_x_male_coef"],
        "interaction_ci": [ends("interaction_age_x_male_ci95")],
        "interaction_p": ["interaction_age_x_male_p", "partial_f_p", "lrt_p"],
        "aic_change": ["aic_interaction_minus_additive"],
        "slope_female": ["female_slope"],
        "slope_male": ["male_slope"],
        "sex_gap": ["male_minus_female_at_age60"],
    },
}

# R results that are the wrong answer to a question, and the mistake that feedback must name.
WRONG = [
    ("ex3_1", "slope", "age_se", "standard error for estimate"),
    ("ex3_1", "r_squared", "adj_r2", "adjusted R² for R²"),
    ("ex3_1", "r_squared", "pearson_r", "r for R²"),
    ("ex3_1", "mean_ci", ends("pred_age60_pi95"), "prediction interval for mean interval"),
    ("ex3_1", "prediction_interval", ends("pred_age60_ci95"), "mean interval for prediction interval"),
    ("ex3_2", "age_unadjusted", "adjusted_age_coef", "adjusted for unadjusted"),
    ("ex3_2", "age_adjusted", "unadjusted_age_coef", "unadjusted for adjusted"),
    ("ex3_2", "age_adjusted", "age_sex_only_age_coef", "bmi left out"),
    ("ex3_2", "age_adjusted_ci", ends("unadjusted_age_ci95"), "unadjusted for adjusted"),
    ("ex3_2", "adj_r_squared", "adjusted_r2", "R² for adjusted R²"),
    ("ex3_2", "adj_r_squared", "unadjusted_adj_r2", "unadjusted for adjusted"),
    ("ex3_3", "smoker_or", "smoker_coef", "log-odds for OR"),
    ("ex3_3", "age_or", "age_or", "wrong unit"),
    ("ex3_3", "cholesterol_or", "cholesterol_or", "wrong unit"),
    ("ex3_3", "smoker_or_ci", ends("smoker_coef_wald_ci95"), "interval on the log scale"),
    ("ex3_3", "risk", "pred_age60_male_smoker_chol260_odds", "odds for probability"),
    ("ex3_3", "risk", "pred_age60_male_smoker_chol260_log_odds", "log-odds for probability"),
    ("ex3_4", "shapiro_p", "shapiro_w", "statistic for p-value"),
    ("ex3_4", "breusch_pagan_p", "breusch_pagan_koenker_lm", "statistic for p-value"),
    ("ex3_4", "max_cooks_d", "max_leverage", "leverage for influence"),
    ("ex3_5", "interaction_p", "interaction_age_x_male_t", "statistic for p-value"),
    ("ex3_5", "aic_change", "interaction_aic_statsmodels_convention", "one AIC"),
    ("ex3_5", "slope_female", "additive_age_coef", "no interaction"),
    ("ex3_5", "slope_male", "interaction_age_x_male_coef", "interaction term for slope"),
    ("ex3_5", "sex_gap", "interaction_male_coef", "gap at age 0"),
    ("ex3_5", "sex_gap", "additive_male_coef", "no interaction"),
]
OTHER_AGES = [40, 50, 55, 65, 70]


def from_r(exercise_id, names):
    return [R_VALUES[f"{exercise_id}_{name}"] for name in ([names] if isinstance(names, str) else names)]


@pytest.mark.parametrize("exercise_id", IDS)
def test_practice_data_equal_the_reference(exercise_id):
    file = "ex3_1.csv" if exercise_id == "ex3_4" else f"{exercise_id}.csv"
    expected = pd.read_csv(REFERENCE / file)
    drawn = exercise(exercise_id).key.draw()["data"]
    pd.testing.assert_frame_equal(drawn, expected, check_dtype=False, rtol=1e-13, atol=0)


@pytest.mark.parametrize(("exercise_id", "name"), [(id_, name) for id_ in RIGHT for name in RIGHT[id_]])
def test_right_values_agree_with_r(exercise_id, name):
    values = [list(known.value) for known in exercise(exercise_id).practice_questions[name].right]
    usual, *others = (from_r(exercise_id, names) for names in RIGHT[exercise_id][name])
    assert values[0] == pytest.approx(usual, rel=1e-6)
    for other in others:
        assert pytest.approx(other, rel=1e-6) in values


@pytest.mark.parametrize(("exercise_id", "name", "names", "mistake"), WRONG)
def test_the_wrong_r_result_is_rejected_and_named(exercise_id, name, names, mistake):
    verdict = judge_work(exercise(exercise_id).practice_questions, {name: [from_r(exercise_id, names)]})[name]
    assert (verdict.status, verdict.mistake) == ("wrong", mistake)


@pytest.mark.parametrize("age", OTHER_AGES)
def test_intervals_at_other_ages_agree_with_r(age):
    key = exercise("ex3_1").key
    questions = key.questions(key.draw() | {"patient_age": age})
    for name, kind in [("mean_ci", "ci95"), ("prediction_interval", "pi95")]:
        assert questions[name].right[0].value == pytest.approx(from_r("ex3_1", ends(f"pred_age{age}_{kind}")))


def test_the_interpolated_interval_that_confint_prints_passes():
    question = exercise("ex3_3").practice_questions["smoker_or_ci"]
    assert judge(question, from_r("ex3_3", ends("smoker_or_profile_rconfint_ci95"))).status == "right"

"""One slip is charged once, and named; nothing is earned by a claim or an invention."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.answers import encode
from autograder.content import content_root
from autograder.exercise.key import Key
from autograder.exercise.loading import shipped_exercises
from autograder.exercise.paper import Paper
from autograder.key import Linear, Logistic, number
from autograder.notebooks.kit.models import describe_models
from tests.judge.slips import FURTHER_SLIPS, RECORDED_SLIPS, SLIPS
from tests.judge.students import assignment, losses, marked, paper, typed, work

MEN = pd.read_csv(content_root() / "book/data/wcgs.csv").dropna().sample(600, random_state=1)
MEN = MEN[["sbp", "age", "chd"]].assign(race=np.random.RandomState(1).randint(1, 4, 600))
NO_SEX = {"age + sex + bmi": "age + bmi"}


def ids(slips):
    return [f"{exercise_id}-{name or 'unlisted'}" for exercise_id, _, _, name in slips]


def own_key(ask, data=MEN):
    return Paper(lambda variables: ask(**variables), {"data": data})


@pytest.mark.parametrize(("exercise_id", "edits", "first", "name"), SLIPS, ids=ids(SLIPS))
def test_a_slip_is_charged_once_and_named_with_or_without_a_record(exercise_id, edits, first, name):
    answers, models = work(exercise_id, edits)
    verdicts = marked(paper(exercise_id), answers, models)
    assert losses(verdicts) == {first: name}
    assert {verdict.follows for verdict in verdicts.values()} <= {"", first}
    assert list(losses(marked(paper(exercise_id), typed(answers)))) == [first]


@pytest.mark.parametrize(("exercise_id", "edits", "first", "name"), FURTHER_SLIPS, ids=ids(FURTHER_SLIPS))
def test_a_slip_that_nobody_listed_is_traced_from_the_record_or_from_typed_numbers(
    exercise_id, edits, first, name
):
    answers, models = work(exercise_id, edits)
    assert losses(marked(paper(exercise_id), answers, models)) == {first: name}
    assert losses(marked(paper(exercise_id), typed(answers, 5))) == {first: name}


@pytest.mark.parametrize(("exercise_id", "edits", "first", "name"), RECORDED_SLIPS, ids=ids(RECORDED_SLIPS))
def test_a_record_shows_a_model_that_is_no_neighbour(exercise_id, edits, first, name):
    assert losses(marked(paper(exercise_id), *work(exercise_id, edits))) == {first: name}


def test_a_predictor_left_out_costs_its_own_answer_and_one_more():
    edits = {' + cholesterol"': '"', 'np.exp(10 * model.params["cholesterol"])': "0"}
    answers, models = work("ex3_3", edits)
    del answers["cholesterol_or"]
    for record in (models, ()):
        verdicts = marked(paper("ex3_3"), answers, record)
        assert losses(verdicts) == {"male_or": "cholesterol left out", "cholesterol_or": ""}
        assert verdicts["male_or"].message.startswith("Your model leaves out cholesterol.")


def test_two_slips_are_charged_twice():
    edits = NO_SEX | {"model.rsquared_adj\n": "model.rsquared\n"}
    assert losses(marked(paper("ex3_2"), *work("ex3_2", edits))) == {
        "age_adjusted": "sex left out",
        "adj_r_squared": "R² for adjusted R²",
    }


def test_a_conclusion_follows_from_the_students_own_p_value():
    answers, _ = work("ex7_1")
    assert answers["subgroup_reading"] == "b" and answers["interaction_p"] > 0.1
    own = marked(paper("ex7_1"), answers | {"interaction_p": 0.0123, "subgroup_reading": "a"})
    assert list(losses(own)) == ["interaction_p"] and own["subgroup_reading"].follows == "interaction_p"
    at_odds = marked(paper("ex7_1"), answers | {"interaction_p": 0.777, "subgroup_reading": "a"})
    assert list(losses(at_odds)) == ["interaction_p", "subgroup_reading"]


def test_an_answer_that_has_lost_its_point_earns_nothing():
    answers, _ = work("ex3_2")
    repeated = {"age_adjusted": answers["age_unadjusted"], "bmi_adjusted": answers["bmi_unadjusted"]}
    assert list(losses(marked(paper("ex3_2"), answers | repeated))) == list(repeated)
    answers, _ = work("ex8_1")
    guaranteed = {"large_c": answers["apparent_c"], "calibration_slope": 1, "observed_over_expected": 1}
    assert list(losses(marked(paper("ex8_1"), answers | guaranteed))) == list(guaranteed)


def test_invented_numbers_earn_nothing_however_well_they_agree():
    invented = {"risk_treated": 0.123, "risk_untreated": 0.623, "risk_difference": -0.5, "nnt": 2}
    assert not any(verdict.credit for verdict in marked(paper("ex5_1"), invented).values())
    round_ones = {"risk_treated": 0.1, "risk_untreated": 0.6, "risk_difference": -0.5, "nnt": 2}
    assert set(round_ones) <= set(losses(marked(paper("ex5_1"), work("ex5_1")[0] | round_ones)))
    ones = {name: np.ones(np.shape(question.value)).tolist() for name, question in paper("ex3_3").items()}
    assert not any(verdict.credit for verdict in marked(paper("ex3_3"), ones).values())


@pytest.mark.parametrize("edits", [{}, NO_SEX])
def test_a_classmates_answers_and_models_earn_nothing(edits):
    verdicts = marked(paper("ex3_2"), *work("ex3_2", edits, student="s2"))
    assert [name for name, verdict in verdicts.items() if verdict.credit] == ["role_of_bmi", "role_of_age"]
    assert set(losses(verdicts).values()) == {""}


@pytest.mark.parametrize("exercise_id", ["ex1_2", "ex3_5", "ex5_1"])
def test_a_classmates_rounded_numbers_follow_from_nothing_and_show_no_slip(exercise_id):
    own_models = [model.described() for model in paper(exercise_id).models]
    for classmate in ("s2", "s3", "s4", "s5"):
        theirs = paper(exercise_id, classmate).items()
        answers = typed(
            {name: encode(question.value) for name, question in theirs if question.kind != "choice"}
        )
        verdicts = marked(paper(exercise_id), answers, own_models).values()
        assert not any(verdict.follows for verdict in verdicts)
        assert {verdict.mistake for verdict in verdicts} <= {"", "one end wrong"}


def test_one_chance_match_does_not_make_other_numbers_the_students_own():
    theirs = {name: encode(question.value) for name, question in paper("ex5_1", "s2").items()}
    by_chance = {"crude_rr": paper("ex5_1")["crude_rr"].value}
    models = [model.described() for model in paper("ex5_1").models]
    assert not any(
        verdict.follows for verdict in marked(paper("ex5_1"), typed(theirs | by_chance), models).values()
    )


def test_an_interval_around_the_students_own_unexplained_estimate_is_not_charged_again():
    answers, models = work("ex3_2")
    moved = {"age_adjusted": answers["age_adjusted"] + 0.0712}
    for shift, charged in ((0.0712, []), (0.05, ["age_adjusted_ci"])):
        ends = {"age_adjusted_ci": [end + shift for end in answers["age_adjusted_ci"]]}
        assert list(losses(marked(paper("ex3_2"), answers | moved | ends, models))) == [
            "age_adjusted",
            *charged,
        ]


def test_rows_that_cannot_be_found_are_named_but_earn_nothing():
    verdicts = marked(paper("ex3_1"), *work("ex3_1", {"data=data)": "data=data.sample(90, random_state=7))"}))
    assert verdicts["intercept"].mistake == "rows left out"
    assert not any(verdict.follows for verdict in verdicts.values())


@pytest.mark.parametrize("name", ["ns(age, df = 4){}", "splines::ns(age, 4){}"])
def test_another_spline_is_read_in_the_spelling_of_r(name):
    knots = assignment("ex6_1").variables("s1")["data"]["age"].quantile([0.25, 0.5, 0.75]).tolist()
    answers, models = work("ex6_1", {"+ age_curve": f"+ \"cr(age, knots={knots}, constraints='center')\""})
    in_r = {"terms": ["(Intercept)", *map(name.format, "1234")], "coefficients": [9, 8, 7, 6, 5]}
    record = [model | in_r if model["name"] == "spline" else model for model in models]
    assert losses(marked(paper("ex6_1"), answers, record)) == {"curvature_f": "predictor as another curve"}


def test_a_wrong_row_is_one_slip_when_the_interval_is_by_profile_likelihood():
    def ask(term):
        return lambda data: {
            "ratio": Logistic("chd ~ age + sbp", data).odds_ratio(term),
            "ends": Logistic("chd ~ age + sbp", data).odds_ratio_interval(term),
        }

    theirs = own_key(ask("age"), MEN[:150])
    answers = {"ratio": theirs["ratio"].value, "ends": encode(theirs["ends"].only("profile").value)}
    assert losses(marked(own_key(ask("sbp"), MEN[:150]), answers)) == {"ratio": "wrong row"}


def test_a_wrong_model_that_the_key_declares_is_named_from_one_typed_number():
    answers = typed(work("ex11_1", {"np.log2(": "np.log("})[0])
    assert losses(marked(paper("ex11_1"), answers)) == {"creatinine_or": "natural logarithm"}


def test_no_message_names_the_software_of_one_language():
    for exercise_id in shipped_exercises():
        questions = paper(exercise_id)
        messages = [change.message for change in questions.slips]
        for question in questions.values():
            messages += [known.message for known in question.mistakes] + [rare[2] for rare in question.rare]
        assert not re.findall(r"np\.|smf?\.|statsmodels|pandas|Python|cov_type|\w\(\)", " ".join(messages))


def test_a_record_with_other_coefficients_is_not_believed():
    answers, models = work("ex3_2", {"age + sex + bmi": "age * sex * bmi"})
    edited = [model | {"coefficients": [1.1 * b for b in model["coefficients"]]} for model in models]
    assert marked(paper("ex3_2"), answers, edited) == marked(paper("ex3_2"), answers)
    assert len(losses(marked(paper("ex3_2"), answers, edited))) > 1


def test_a_recorded_name_is_never_evaluated(tmp_path):
    answers, models = work("ex3_2", NO_SEX)
    code = f"I(age + len(str(open({str(tmp_path / 'x')!r}, 'w'))))"[-120:]
    odd = [model | {"terms": [*model["terms"][:-1], code]} for model in models] + [
        models[0] | {"outcome": code}
    ]
    assert losses(marked(paper("ex3_2"), answers, odd)) == {"age_adjusted": "sex left out"}
    assert not list(tmp_path.iterdir())


NAMES = st.sampled_from(
    ["Intercept", "age", "sex", "C(sex)[T.0]", "bmi:age", "log(bmi)", "sbp", "[", "C(", ""]
)
ANY = st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.lists(st.integers(), max_size=2)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(NAMES, max_size=4),
    st.dictionaries(st.sampled_from(["rows", "outcome", "link", "terms"]), ANY | NAMES),
)
def test_any_record_leaves_the_marks_of_typed_work_as_they_are(terms, fields):
    answers = {"age_adjusted": 0.123, "bmi_adjusted": 7.89}
    record = [{"family": "linear", "terms": terms, "coefficients": [0.123] * len(terms)} | fields, None, 3]
    assert marked(paper("ex3_2"), answers, record) == marked(paper("ex3_2"), answers)


def test_a_model_that_nobody_listed_is_not_given_another_slips_name():
    named = set()
    for cut in (3000, 3800):
        answers, _ = work("ex3_3", {"data=data)": f"data=data.sample({cut}, random_state=0))"})
        named |= set(losses(marked(paper("ex3_3"), answers)).values())
    assert named <= {"", "one end wrong"}


def test_weak_evidence_gives_a_hint_and_no_name():
    verdict = marked({"x": number("x", 1.51).mistake("near", 1.5301, "No.")}, {"x": 1.53})["x"]
    assert (verdict.mistake, verdict.credit) == ("", 0) and 'may be "near"' in verdict.message


def race_questions(data):
    model = Linear("sbp ~ C(race) + age", data)
    term = "C(race)[T.2]"
    return {"b": model.coefficient(term), "ci": model.interval(term), "age": model.coefficient("age")}


@pytest.mark.parametrize(
    ("factor", "term", "in_r", "slip"),
    [
        ("race", "race", ["race"], "race as a slope"),
        (
            "C(race, Treatment(3))",
            "C(race, Treatment(3))[T.2]",
            ['relevel(factor(race), ref = "3")1', 'relevel(factor(race), ref = "3")2'],
            "reference of race changed",
        ),
    ],
)
def test_a_category_coded_wrongly_is_one_named_slip_in_python_and_in_r(factor, term, in_r, slip):
    fit = smf.ols(f"sbp ~ {factor} + age", MEN).fit()
    answers = {"b": fit.params[term], "ci": encode(fit.conf_int().loc[term]), "age": fit.params["age"]}
    (model,) = describe_models({"fit": fit})
    for record in ([], [model], [model | {"terms": ["(Intercept)", *in_r, "age"]}]):
        assert losses(marked(own_key(race_questions), answers, record)) == {"b": slip}


def test_r_spellings_lead_to_a_model_that_is_no_neighbour():
    fit = smf.ols("sbp ~ C(race) + age + I(age**2)", MEN).fit()
    term = "C(race)[T.2]"
    answers = {"b": fit.params[term], "ci": encode(fit.conf_int().loc[term]), "age": fit.params["age"]}
    terms = ["(Intercept)", "factor(race)2", "factor(race)3", "age", "I(age^2)"]
    record = [describe_models({"fit": fit})[0] | {"terms": terms}]
    assert losses(marked(own_key(race_questions), answers, record)) == {"b": "age^2 added"}


@pytest.mark.parametrize(
    ("student", "slip"), [("age ~ sbp", "x and y swapped"), ("sbp ~ 0 + age", "no intercept")]
)
def test_the_slips_of_a_simple_regression_are_named(student, slip):
    key = own_key(
        lambda data: {
            "b": Linear("sbp ~ age", data).coefficient("age"),
            "r2": Linear("sbp ~ age", data).r_squared(),
        }
    )
    fit = smf.ols(student, MEN).fit()
    assert losses(marked(key, {"b": fit.params.iloc[-1], "r2": fit.rsquared})) == {"b": slip}


def test_a_penalised_fit_is_named_from_the_record():
    from sklearn.linear_model import LogisticRegression

    data = MEN.assign(old=(MEN["age"] > 55).astype(int))
    fit = LogisticRegression().fit(data[["old"]], data["chd"])
    key = own_key(lambda data: {"ratio": Logistic("chd ~ old", data).odds_ratio("old")}, data)
    verdicts = marked(key, {"ratio": float(np.exp(fit.coef_[0, 0]))}, describe_models({"fit": fit}))
    assert losses(verdicts) == {"ratio": "penalised fit"}


def key_with(tmp_path, exercise_id, text):
    source = (shipped_exercises()[exercise_id] / "key.py").read_text(encoding="utf-8")
    (tmp_path / "key.py").write_text(f"{source}\n{text}", encoding="utf-8")
    return Key(tmp_path / "key.py").questions(assignment(exercise_id).variables("s1"))


def test_follow_through_can_be_turned_off(tmp_path):
    verdicts = marked(key_with(tmp_path, "ex3_2", "FOLLOW_THROUGH = False"), *work("ex3_2", NO_SEX))
    spoiled = ("age_adjusted", "bmi_adjusted", "age_adjusted_ci", "adj_r_squared")
    assert losses(verdicts) == dict.fromkeys(spoiled, "sex left out")


PLAIN_VALUES = """
from autograder.key import mistake, number
def questions(data):
    model = Linear(FULL, data)
    return {
        "age_adjusted": model.coefficient("age").expecting(mistake("wrong row", model.b["sex"], 4)),
        "bmi_adjusted": number("BMI", model.b["bmi"], printed=4).mistake("half", lambda k=2: model.b["bmi"] / k, ""),
        "adj_r_squared": number("Fit", model.adj_r_squared().right[0].value[0]),
    }
"""


def test_a_key_of_plain_values_gains_follow_through(tmp_path):
    answers, _ = work("ex3_2", NO_SEX)
    assert losses(marked(key_with(tmp_path, "ex3_2", PLAIN_VALUES), answers)) == {
        "age_adjusted": "sex left out"
    }


def test_a_choice_carries_the_wording_of_its_options():
    verdict = marked(paper("ex3_2"), {"role_of_bmi": "A"})["role_of_bmi"]
    assert verdict.given_text.startswith("A confounder")
    assert verdict.expected_text == "A mediator: adjusting for it removes part of the effect."


def test_one_wrong_array_behind_three_answers_is_one_slip():
    answers, _ = work("ex3_4", {"cooks_distance[0]  #": "cooks_distance[1]  #"})
    assert losses(marked(paper("ex3_4"), answers)) == {"max_cooks_d": "p-values for distances"}


def test_one_wrong_sum_in_both_intervals_is_charged_once():
    answers, _ = work("ex2_1", {"(patient_bmi - x.mean()) ** 2": "abs(patient_bmi - x.mean())"})
    assert list(losses(marked(paper("ex2_1"), answers))) == ["mean_ci"]


def test_a_recoding_that_changes_no_answer_is_not_named_beside_the_slip():
    for term in ("C(sex, Treatment(1))", "I(1 - sex)"):
        edits = {'sex + bmi", data=data': f'{term} + bmi", data=data.query("bmi < 30")'}
        assert losses(marked(paper("ex3_2"), *work("ex3_2", edits))) == {"age_adjusted": "rows left out"}


def weighted_by(weights):
    return {'ols("sbp ~ age + sex + bmi",': f'wls("sbp ~ age + sex + bmi", weights={weights},'}


def test_weights_that_cannot_be_found_are_named_but_earn_nothing():
    verdicts = marked(paper("ex3_2"), *work("ex3_2", weighted_by("1 + np.arange(len(data)) % 7")))
    assert losses(verdicts) == {"age_adjusted": "weights added", "bmi_adjusted": "", "adj_r_squared": ""}


def test_a_classmates_weighted_model_earns_nothing():
    verdicts = marked(paper("ex3_2"), *work("ex3_2", weighted_by("data['age']"), student="s2"))
    assert [name for name, verdict in verdicts.items() if verdict.credit] == ["role_of_bmi", "role_of_age"]

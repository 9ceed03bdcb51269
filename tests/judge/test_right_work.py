"""Legitimate methods and ordinary rounding cost nothing."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from scipy.stats.contingency import odds_ratio

from autograder.answers import encode
from autograder.content import content_root
from autograder.exercise.loading import shipped_exercises
from autograder.exercise.models.normality import shapiro_wilk
from autograder.judge.lookup import look_up
from autograder.judge.rule import judge
from autograder.judge.table import verdict_table
from autograder.key import Linear, Logistic, Risks, interval, number
from tests.judge.students import assignment, losses, marked, paper, typed, work

MEN = pd.read_csv(content_root() / "book/data/wcgs.csv").dropna().sample(600, random_state=1)
STUDENTS = [f"s{number}" for number in range(1, 9)]


def r3(value):
    return np.vectorize(lambda part: float(f"{part:.3g}"))(value)


def outcome(question, answer):
    verdict = judge(question, encode(answer))
    return verdict.mistake or verdict.status


def by_hand(exercise_id, tables):
    """Answers worked out with three figures kept at every step."""
    data = tables["data"]
    if exercise_id == "ex3_3":
        b = r3(smf.logit("chd ~ age + male + smoker + cholesterol", data).fit(disp=0).params)
        odds = r3(np.exp(r3(b @ [1, tables["patient_age"], 1, 1, tables["patient_cholesterol"]])))
        return {"risk": odds / (1 + odds), "age_or": np.exp(10 * b[1])}
    if exercise_id == "ex5_1":
        fit = smf.logit("vomited ~ treated + female + hours", data).fit(disp=0)
        without, treated = r3(data.groupby("treated")["vomited"].mean())
        gap = r3(
            r3(fit.predict(data.assign(treated=1)).mean()) - r3(fit.predict(data.assign(treated=0)).mean())
        )
        ratios = {"crude_rr": treated / without, "adjusted_or": np.exp(r3(fit.params["treated"]))}
        return ratios | {"risk_difference": gap, "nnt": 1 / -gap}
    fit = smf.ols("np.log(crp) ~ bmi + age", data).fit()
    b, se = r3(fit.params), r3(fit.bse["bmi"])
    return {
        "typical_crp": np.exp(b @ [1, tables["patient_bmi"], 50]),
        "crp_ratio_ci": np.exp(5 * r3(b[1] + np.array([-1.96, 1.96]) * se)),
    }


@pytest.mark.parametrize("exercise_id", ["ex3_3", "ex5_1", "ex6_1"])
def test_three_figures_on_the_way_pass(exercise_id):
    for student in STUDENTS:
        answers = {
            name: encode(value)
            for name, value in by_hand(exercise_id, assignment(exercise_id).variables(student)).items()
        }
        for given in (answers, typed(answers)):
            assert not set(given) & set(losses(marked(paper(exercise_id, student), given)))


@pytest.mark.parametrize(
    ("exercise_id", "edits"),
    [
        ("ex3_2", {'bmi", data=data).fit()': 'bmi", data=data).fit(cov_type="HC3")'}),
        ("ex3_2", {"age + sex + bmi": "bmi + C(sex) + age"}),
        ("ex3_5", {'model.pvalues["age:sex"]': "model.compare_lr_test(parallel)[1]"}),
        (
            "ex4_1",
            {
                'joined + age + bmi"': 'joined + age + bmi + waist"',
                '"waist ~ joined + age + bmi + waist"': '"waist ~ joined + age + bmi"',
            },
        ),
        (
            "ex9_1",
            {'frailty", data=cohort).fit(disp=0)': 'frailty", data=cohort).fit(disp=0, cov_type="HC0")'},
        ),
    ],
)
def test_other_legitimate_methods_pass(exercise_id, edits):
    assert losses(marked(paper(exercise_id), *work(exercise_id, edits))) == {}


def test_ratios_pass_as_papers_write_them():
    key = Logistic("chd ~ age + smoker", MEN.assign(smoker=1 - MEN["smoker"]))
    ratio, limits = key.odds_ratio("smoker"), key.odds_ratio_interval("smoker")
    assert ratio.value < 1
    assert outcome(ratio, round(ratio.value, 2)) == outcome(limits, limits.value.round(2)) == "right"
    assert outcome(ratio, round(ratio.value, 1)) == "too few digits"


def test_a_rounded_mistake_is_named():
    key = Logistic("chd ~ age + smoker", MEN)
    risk = key.risk(age=59, smoker=1)
    assert outcome(risk, round(100 * risk.value)) == "percent for proportion"
    assert outcome(key.odds_ratio("smoker"), round(key.b["smoker"], 2)) == "log-odds for OR"


def test_numbers_in_text_are_read():
    limits, risk = interval("OR", (1.3821, 1.9763)), number("Risk", 0.47412)
    assert {
        outcome(limits, text) for text in ("1.38 to 1.98", "(1.38, 1.98)", "1.38–1.98", "95% CI 1.38-1.98")
    } == {"right"}
    assert outcome(interval("b", (-3.21, -1.14)), "−3.21 to −1.14 mmHg") == "right"
    assert [outcome(risk, text) for text in ("47.4%", "0.474%", "0,474")] == ["right", "wrong", "malformed"]
    assert outcome(number("Percent", 47.412), "47.4%") == "right"
    assert outcome(Linear("sbp ~ age", MEN).p_value("age"), "< 0.001") == "right"


@pytest.mark.parametrize(
    ("rows", "expected"), [(147, "right"), (102, "right"), (101, "1.96 for t"), (20, "1.96 for t")]
)
def test_196_passes_with_a_remark_from_100_degrees_of_freedom(rows, expected):
    for seed in range(5):
        data = MEN.sample(rows, random_state=seed)
        key = Linear("sbp ~ age", data)
        answer = key.b["age"] + np.array([-1.96, 1.96]) * key.se["age"]
        assert outcome(key.interval("age"), answer) == expected
        assert "t distribution" in judge(key.interval("age"), encode(answer)).message


def test_a_key_can_require_the_likelihood_ratio_test():
    larger, smaller = (
        smf.logit(formula, MEN).fit(disp=0) for formula in ("chd ~ age + behaviour", "chd ~ age")
    )
    question = Logistic("chd ~ age + behaviour", MEN).comparison_p(Logistic("chd ~ age", MEN))
    statistic, wald = 2 * (larger.llf - smaller.llf), larger.wald_test_terms(scalar=True).pvalues[1]
    assert outcome(question, wald) == "right"
    strict = question.only("likelihood")
    assert [outcome(strict, p) for p in (stats.chi2.sf(statistic, 3), wald, stats.chi2.sf(statistic, 1))] == [
        "right",
        "another method",
        "wrong degrees of freedom",
    ]
    with pytest.raises(ValueError, match="no method named bootstrap"):
        question.only("bootstrap")


def test_the_conditional_odds_ratio_and_the_score_test_pass():
    key, table = Logistic("chd ~ smoker", MEN), pd.crosstab(MEN["smoker"], MEN["chd"])
    conditional = odds_ratio(table)
    assert outcome(key.odds_ratio("smoker").only("conditional"), conditional.statistic) == "right"
    assert (
        outcome(key.odds_ratio_interval("smoker").only("exact"), tuple(conditional.confidence_interval()))
        == "right"
    )
    assert (
        outcome(key.p_value("smoker").only("score"), stats.chi2_contingency(table, correction=False).pvalue)
        == "right"
    )


@pytest.mark.parametrize("product", ["I(smoker * age)", "smoker:age"])
def test_standardised_risks_allow_for_an_interaction(product):
    formula = f"chd ~ smoker + age + {product}"
    fit = smf.logit(formula, MEN).fit(disp=0)
    risks = [fit.predict(MEN.assign(smoker=level)).mean() for level in (0, 1)]
    assert Risks(Logistic(formula, MEN), "smoker").standardised == pytest.approx(risks)


@pytest.mark.parametrize("formula", ["sbp ~ 0 + age", "sbp ~ 0 + behaviour + age"])
def test_r_squared_without_an_intercept_is_statsmodels(formula):
    key, fit = Linear(formula, MEN), smf.ols(formula, MEN).fit()
    assert (key.r2, key.adjusted_r2) == pytest.approx((fit.rsquared, fit.rsquared_adj))


@pytest.mark.parametrize("size", [4, 5, 6, 11, 12, 150, 3000])
def test_shapiro_wilk_is_scipys(size):
    values = np.random.RandomState(size).standard_t(8, size)
    assert shapiro_wilk(values) == pytest.approx(tuple(stats.shapiro(values)), rel=1e-4)


@pytest.mark.parametrize("exercise_id", shipped_exercises())
def test_the_table_of_verdicts_agrees_with_the_judge(exercise_id):
    questions = assignment(exercise_id).exercise.practice_questions
    table = verdict_table(questions)
    for name, question in questions.items():
        for known in question.right + question.mistakes:
            exact = encode(known.value)
            if isinstance(exact, dict):
                continue
            verdict, row = judge(question, exact), look_up(table[name], exact)
            assert (row["status"] == "right") == (verdict.status == "right"), (name, known.name)
            assert verdict.mistake in ("", "too few digits", row["mistake"]), (name, known.name)
            rounded = typed({name: exact})[name]
            assert (
                judge(question, rounded).status != "right"
                or look_up(table[name], rounded)["status"] == "right"
            )


def test_the_table_gives_one_slip_to_the_answers_that_it_spoils():
    questions = assignment("ex3_2").exercise.practice_questions
    fit = smf.ols("sbp ~ age + bmi", assignment("ex3_2").exercise.key.draw()["data"]).fit()
    answers = {"age_adjusted": fit.params["age"], "age_adjusted_ci": fit.conf_int().loc["age"]}
    rows = [look_up(verdict_table(questions)[name], encode(answer)) for name, answer in answers.items()]
    assert [(row["status"], row["slip"]) for row in rows] == [("wrong", "sex left out")] * 2

import unicodedata

import pandas as pd
import pyreadstat
import pytest

from autograder.errors import UserError
from autograder.exercise.data import Sampled
from autograder.starter import code, words
from autograder.starter.folder import start_exercise
from autograder.starter.plan import Plan
from autograder.starter.study import read_study

COHORT = pd.DataFrame(
    {
        "time": range(11, 23),
        "status": [1, 2, 2] * 4,
        "ph.ecog": [0, 1, 2, 2] * 3,
        "Age (years)": range(50, 74, 2),
        "sex": ["male", "female", "male"] * 4,
    }
)


def study_of(tmp_path, text, formula, **options):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    return read_study(tmp_path / "t.csv", formula, **options)


def column_of(tmp_path, values, separator=";"):
    rows = [f"{10 + at}{separator}{value}" for at, value in enumerate(values * 4)]
    return study_of(tmp_path, "\n".join([f"y{separator}x", *rows]), "y ~ x").columns["x"]


@pytest.mark.parametrize(
    ("formula", "understood"),
    [
        ("time ~ Age (years) + SEX", "time ~ age_years + sex"),
        ("log(time) ~ `Age (years)` * sex", "np.log(time) ~ age_years + sex + age_years:sex"),
        ('time ~ Q("Age (years)") + I(age_years^2)', "time ~ age_years + I(age_years ** 2)"),
        (
            "Surv(time, status == 2) ~ factor(ph.ecog) + strata(sex)",
            "Surv(time, status) ~ ph_ecog + strata(sex)",
        ),
        ("time ~ sex + offset(np.log(age_years))", "time ~ sex + offset(np.log(age_years))"),
    ],
)
def test_formulas_as_python_and_r_users_write_them(tmp_path, formula, understood):
    plan = Plan(study_of(tmp_path, COHORT.to_csv(), formula))
    assert code.key_formula(plan, plan.study.formula.terms) == understood


@pytest.mark.parametrize(
    "term", ["C(ph.ecog, Treatment(reference=2))", 'relevel(factor(ph.ecog), ref = "2")']
)
def test_a_reference_can_be_named(tmp_path, term):
    assert study_of(tmp_path, COHORT.to_csv(), f"time ~ {term}").columns["ph_ecog"].levels == [2, 0, 1]


def test_all_that_was_decided_is_told(tmp_path):
    rows = ["a;Yes;21,5", "b;no;30", "c;NO;1.019,25"] * 3
    text = "\n".join(["Clinic export", "", "Name;Relapse;Dose (mg)", *rows, "d;yes;NA", ";;", "Mean;;357"])
    account = "\n".join(words.account(Plan(study_of(tmp_path, text, "relapse ~ dose (mg)"))))
    assert "relapse (outcome): 0 for no, 1 for yes" in account
    assert "a number from 21.5 to 1019.25, in mg" in account
    assert "The event is relapse = yes, in 3 of 9 rows." in account
    assert "Line 15 is left out, because it is a summary" in account
    assert "1 of 10 rows is left out for a missing value (dose_mg in 1)" in account


@pytest.mark.parametrize(
    ("values", "levels"),
    [
        (["25-34", "<25", "100+", "35-99"], ["<25", "25-34", "35-99", "100+"]),
        (["0", "1", "2", "3+"], ["0", "1", "2", "3+"]),
        (["male", "male", "male.", "Male", "female"], ["male", "female"]),
        (["été", "été", unicodedata.normalize("NFD", "été"), "hiver"], ["été", "hiver"]),
        (["A+", "A+", "A-"], ["A+", "A-"]),
        (["Heavy", "Heavy", "None"], ["none", "Heavy"]),
    ],
)
def test_categories_as_people_type_them(tmp_path, values, levels):
    assert column_of(tmp_path, values).levels == levels


@pytest.mark.parametrize(
    ("values", "separator"), [(["1.200", "950", "87"], ";"), (['"1,200"', "950", "87"], ",")]
)
def test_a_mark_that_may_part_thousands_is_not_guessed(tmp_path, values, separator):
    with pytest.raises(UserError, match=r"line 2.*two ways"):
        column_of(tmp_path, values, separator)


@pytest.mark.parametrize(("suffix", "write"), [("dta", pyreadstat.write_dta), ("sav", pyreadstat.write_sav)])
def test_stata_and_spss_bring_their_labels(tmp_path, suffix, write):
    table = pd.DataFrame({"sbp": [*range(120, 131), None], "arm": [1, 2, 2] * 4})
    labels = {"column_labels": ["Systolic pressure (mmHg)", "Arm"]}
    write(
        table,
        str(tmp_path / f"t.{suffix}"),
        variable_value_labels={"arm": {1: "Placebo", 2: "Drug"}},
        **labels,
    )
    study = read_study(tmp_path / f"t.{suffix}", "sbp ~ arm")
    assert (study.columns["sbp"].label, study.columns["sbp"].unit) == ("Systolic pressure", "mmHg")
    assert study.columns["arm"].levels == ["Placebo", "Drug"]
    assert study.data["sbp"].tolist() == list(range(120, 131))


def test_a_key_samples_from_any_table_that_new_reads(tmp_path):
    (tmp_path / "t.csv").write_text("Export\nbmi;arm\n21,5;drug\n30;placebo\n", encoding="utf-8")
    table = Sampled("t.csv", ["bmi", "arm"], rows=2).read(tmp_path)
    assert table.to_dict("list") == {"bmi": [21.5, 30], "arm": ["drug", "placebo"]}


def exercise_text(tmp_path, formula, table=COHORT, **options):
    (tmp_path / "t.csv").write_text(table.to_csv(), encoding="utf-8")
    account = start_exercise(tmp_path, "mine", tmp_path / "t.csv", formula, **options)
    return " ".join(" ".join([*account, (tmp_path / "mine/notebook.md").read_text(encoding="utf-8")]).split())


def test_codes_are_named_and_the_event_is_told_as_the_table_has_it(tmp_path):
    codes = {"PH.ECOG": {"0": "active", "1": "walks", "2": "in bed"}}
    text = exercise_text(tmp_path, "Surv(time, status == 2) ~ C(ph.ecog)", codes=codes)
    assert "The event is status = 2, in 8 of 12 rows." in text
    assert "0 for active (the reference), 1 for walks, 2 for in bed" in text
    assert "hazard ratio for ph.ecog = in bed against ph.ecog = active" in text


@pytest.mark.parametrize("code", [999, -9])
def test_a_code_for_unknown_is_not_taken_for_a_measurement(tmp_path, code):
    text = COHORT.replace({"Age (years)": {50: code}}).to_csv()
    with pytest.raises(UserError, match=f"age_years: {code}=missing"):
        study_of(tmp_path, text, "time ~ age_years")
    for meaning, rows in (("missing", 11), ("real", 12)):
        study = study_of(tmp_path, text, "time ~ age_years", codes={"age_years": {str(code): meaning}})
        assert len(study.data) == rows


def test_a_label_for_no_column_is_refused(tmp_path):
    with pytest.raises(UserError, match='--label names "sec"'):
        study_of(tmp_path, COHORT.to_csv(), "time ~ sex", labels={"sec": "sex"})


@pytest.mark.parametrize(
    ("formula", "model", "said"),
    [
        ("time ~ age_years * sex", "poisson", "Report the ratio of rate ratios for the term"),
        ("time ~ age_years + I(age_years^2)", "poisson", "Report the exponential of the coefficient for"),
        ("log(time) ~ age_years + sex", "", "In a linear model of log(time), adjusted for sex,"),
    ],
)
def test_an_estimate_is_called_what_it_is(tmp_path, formula, model, said):
    assert said in exercise_text(tmp_path, formula, model=model)


@pytest.mark.parametrize(("status", "is_asked"), [("status == 2", True), ("ph.ecog == 2", False)])
def test_no_kaplan_meier_task_where_events_may_compete(tmp_path, status, is_asked):
    table = pd.concat([COHORT, COHORT.assign(sex=["female", "male", "female"] * 4)])
    assert ("Kaplan" in exercise_text(tmp_path, f"Surv(time, {status}) ~ sex", table)) == is_asked


def test_repeated_rows_of_one_person_are_owned_up_to(tmp_path):
    text = exercise_text(tmp_path, "time ~ sex", COHORT.assign(patient=[1, 2, 3, 4] * 3))
    assert "Values of patient recur" in text
    assert "treat the rows as independent" in text


def test_a_label_stays_text_in_the_exercise(tmp_path):
    (tmp_path / "t.csv").write_text(COHORT.to_csv(), encoding="utf-8")
    label = '<script>"`{eval}`$'
    start_exercise(tmp_path, "mine", tmp_path / "t.csv", "time ~ age_years", labels={"age_years": label})
    title = (tmp_path / "mine/notebook.md").read_text(encoding="utf-8").splitlines()[0]
    assert title.endswith(r'\<script\>"\`\{eval\}\`\$')


@pytest.mark.parametrize(
    ("name", "formula", "complaint"),
    [
        ("mine", "time ~ ph.ecog", r"C\(ph_ecog\) in the formula"),
        ("mine", "status ~ sex", "status == 2 ~"),
        ("mine", "Surv(time, status) ~ sex", r"Surv\(time, status == 2\)"),
        ("mine", "sex ~ time", "sex == 'male'"),
        ("mine", "ph.ecog ~ time", "--model ordinal"),
        ("mine", "time ~ weight", 'no column "weight"'),
        ("mine", "time = sex", "not of the form"),
        ("mine", "time ~ ns(age_years, 3)", "cannot be made with"),
        ("mine", "time ~ log(sex)", "holds text"),
        ("mine", "time ~ sex + C(status) + I(age_years / 2) + age_years", "follows from the others"),
        ("mine", "time ~ sex + offset(age_years)", r"offset\(log\(age_years\)\)"),
        ("mine", "Surv(status, time) ~ sex", "time first"),
        ("mine", "time ~ age_years:sex", r"age_years \* sex"),
        ("../out", "time ~ sex", "cannot name"),
        ("ex3_1", "time ~ sex", "already"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named_and_leaves_nothing(tmp_path, name, formula, complaint):
    (tmp_path / "t.csv").write_text(COHORT.to_csv(), encoding="utf-8")
    (tmp_path / "exercises").mkdir()
    with pytest.raises(UserError, match=complaint):
        start_exercise(tmp_path / "exercises", name, tmp_path / "t.csv", formula)
    assert not list((tmp_path / "exercises").iterdir())

"""The shipped data reproduce known results, and the dictionary describes exactly their columns."""

import re
import shutil

import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.book.page_code import BOOK

DATA = BOOK / "data"
ROWS = {"wcgs": 3154, "nhefs": 1566, "diabetes": 442, "anorexia": 72, "epilepsy": 236}
ROWS |= {"doctors": 10, "oesophagus": 975, "infertility": 248, "light_chains": 1956, "pbc": 312}
ROWS |= {"transplant": 103, "mgus": 1384, "colon": 619, "entry_forms": 1650, "clinic": 11}
ROWS |= {"rotterdam": 2982, "gbsg": 686}


def read(name):
    return pd.read_csv(DATA / f"{name}.csv")


@pytest.mark.parametrize(("name", "rows"), ROWS.items())
def test_each_file_is_whole_described_and_credited(name, rows):
    table = read(name)
    section = (DATA / "index.md").read_text(encoding="utf-8").split(f"(data-{name})=")[1].split("(data-")[0]
    assert len(table) == rows
    assert re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE) == list(table.columns)
    assert f"{name}.csv" in (DATA / "licences" / "NOTICE.txt").read_text(encoding="utf-8")


def test_wcgs_coronary_model():
    wcgs = read("wcgs")
    assert (wcgs["chd"].sum(), wcgs["age"].min(), wcgs["age"].max()) == (257, 39, 59)
    fit = smf.logit("chd ~ age + cholesterol + sbp + bmi + smoker", wcgs.query("cholesterol < 645")).fit(
        disp=0
    )
    assert fit.nobs == 3141
    assert list(fit.params) == pytest.approx(
        [-12.31099, 0.06445, 0.01074, 0.01929, 0.05744, 0.63448], abs=1e-5
    )
    man = {"age": 55, "cholesterol": 240, "sbp": 150, "bmi": 25, "smoker": 1}
    assert fit.predict(pd.DataFrame([man])).item() == pytest.approx(0.227, abs=5e-4)


def test_nhefs_pressure_on_age():
    fit = smf.ols("sbp ~ age", read("nhefs")).fit()
    assert (fit.nobs, fit.params["age"], fit.rsquared) == pytest.approx((1537, 0.6148, 0.1504), abs=5e-5)


def test_nhefs_recoding_keeps_its_meaning():
    nhefs = read("nhefs")
    height = nhefs.groupby("male")["height"].mean()
    assert height[1] > height[0] + 10
    assert list(nhefs["weight_gain"]) == pytest.approx(
        list(nhefs.eval("weight_1982 - weight_1971")), abs=2e-4
    )
    assert nhefs[["race", "education", "exercise", "activity"]].notna().all(axis=None)


def test_diabetes_glucose_on_bmi():
    fit = smf.ols("glucose ~ bmi", read("diabetes")).fit()
    assert (fit.params["bmi"], fit.rsquared) == pytest.approx((1.011, 0.151), abs=5e-4)


def test_anorexia_baseline_adjusted_effects():
    fit = smf.ols("weight_after ~ C(arm, Treatment('control')) + weight_before", read("anorexia")).fit()
    assert list(fit.params)[1:] == pytest.approx([4.09707, 8.66013, 0.43446], abs=5e-6)


def test_the_epilepsy_count_that_mass_corrected():
    assert read("epilepsy").query("patient == 8")["seizures"].tolist() == [40, 20, 23, 12]


def test_the_r_script_makes_the_shipped_files(rscript, tmp_path):
    shutil.copy(DATA / "export" / "from_r.R", tmp_path)
    rscript('source("from_r.R")', cwd=tmp_path)
    made = list(tmp_path.glob("*.csv"))
    assert len(made) >= 11
    for path in made:
        pd.testing.assert_frame_equal(pd.read_csv(path), read(path.stem))


def test_each_light_chain_set_is_one_case_and_two_controls_of_one_age_and_sex():
    sets = read("light_chains").groupby("matched_set")
    assert (sets["case"].agg(tuple) == (1, 0, 0)).all()
    assert (sets[["age", "male", "id"]].nunique() == [1, 1, 3]).all(axis=None)


def test_cleaning_the_entry_forms_gives_back_the_study():
    forms, nhefs = read("entry_forms").drop_duplicates(ignore_index=True), read("nhefs")
    assert forms["id"].equals(nhefs["id"])
    assert list(forms["sex"].str[0].str.lower() == "m") == list(nhefs["male"] == 1)
    height = forms["height"].where(forms["height"] > 3, 100 * forms["height"])
    assert list(height) == pytest.approx(list(nhefs["height"].round()))
    known = forms["cholesterol"] != 999
    assert forms["cholesterol"][known].equals(nhefs["cholesterol"][known])

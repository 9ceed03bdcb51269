"""Chapter 3's own code, against R and against the claims that its prose makes."""

import numpy as np
import pytest

from tests.book.page_code import r_numbers, run_page

READ = """
nhefs <- subset(read.csv("nhefs.csv"), !is.na(sbp))
wcgs <- subset(read.csv("wcgs.csv"), !is.na(cholesterol))
"""


def test_adjustment_more_than_halves_the_quitters_excess():
    page = run_page("ch3/why-regression")
    assert 0 < page["adjusted"].params["quit"] < page["crude"].params["quit"] / 2
    assert page["adjusted"].pvalues["quit"] > 0.05
    assert page["strata"]["size"].min() >= 10 and (page["strata"]["sum"] < 5).any()


def test_simple_linear_results():
    page = run_page("ch3/simple-linear")
    assert (page["t"], page["multiplier"]) == pytest.approx((8.125, 1.976), abs=5e-4)
    model = page["model"]
    assert (model.nobs, model.params["age"], model.rsquared) == pytest.approx(
        (1537, 0.6148, 0.1504), abs=5e-5
    )
    drawn = page["stats"].linregress(page["age"], 90.5 + 0.65 * page["age"] + page["noise"])
    assert (drawn.intercept, drawn.slope, drawn.stderr) == pytest.approx((90.5, 0.65, 0.08))


def test_multiple_regression_identities():
    page = run_page("ch3/multiple")
    assert page["given"].loc["male", "p"] == pytest.approx(0.021, abs=5e-4)
    leftover, before, after = page["leftover"], page["crude"].params, page["with_age"].params
    assert np.polyfit(leftover["bmi"], leftover["sbp"], 1)[0] == pytest.approx(page["model"].params["bmi"])
    assert before["smoking_years"] == pytest.approx(after["smoking_years"] + after["age"] * page["d"])
    assert page["alone"].params["ldl"] > 0 > page["together"].params["ldl"]


def test_what_the_violations_damage():
    page = run_page("ch3/assumptions")
    assert list(page["copied"].bse / page["model"].bse) == pytest.approx([0.5] * 4, abs=0.005)
    missed = page["missed_by_age"]
    assert missed.loc["25-39"].sum() < 5 < missed.loc["55-74", "% above"]


def test_logistic_results():
    page = run_page("ch3/logistic")
    assert list(page["ratios"]["OR"]) == pytest.approx([1.067, 2.054, 1.786, 1.116, 1.197], abs=5e-4)
    assert (page["z"], page["given_risk"], page["risk"]) == pytest.approx((1.765, 0.854, 0.227), abs=5e-4)
    assert list(page["risk_ratio"]) == pytest.approx([1.90, 1.43], abs=5e-3)
    assert page["model"].nobs == 3142, "the man with a cholesterol of 645 is kept"
    assert page["ratios"]["p"].max() < 0.05


def test_fit_measures_agree_with_r(rscript):
    page = run_page("ch3/model-fit")
    code = """fit <- glm(chd ~ age + cholesterol + sbp + bmi + smoker + type_a, binomial, wcgs)
    cox_snell <- 1 - exp((fit$deviance - fit$null.deviance) / nrow(wcgs))
    show(AIC(lm(sbp ~ age + male + bmi, nhefs)), AIC(fit), drop1(fit, test = "LRT")["type_a", "LRT"],
         cox_snell / (1 - exp(-fit$null.deviance / nrow(wcgs))))"""
    ours = [page["model"].aic + 2, page["larger"].aic, page["drop"], page["nagelkerke"]]
    assert ours == pytest.approx(r_numbers(rscript, READ + code))


def test_noise_raises_r_squared_and_spoils_prediction():
    plain, adjusted, new = run_page("ch3/model-fit")["scores"].mean(axis=0).T
    assert np.all(np.diff(plain) > 0) and np.all(np.diff(new) < 0) and new[-1] < 0
    assert np.ptp(adjusted) < 0.03


def test_another_reference_changes_no_prediction():
    page = run_page("ch3/categorical")
    assert page["largest_gap"] < 1e-8
    assert list(page["by_hand"].params) == pytest.approx(list(page["by_college"].params))
    assert not np.allclose(page["by_college"].params, page["by_school"].params)
    assert page["groups"]["size"].idxmax() == page["order"][0]


def test_interaction_agrees_with_r(rscript):
    page = run_page("ch3/interactions")
    code = 'show(confint(lm(sbp ~ age * I(1 - male), nhefs))["age", ])'
    assert list(page["men"].conf_int()[0]) == pytest.approx(r_numbers(rscript, READ + code))
    assert page["model"].params["age_c:male"] < 0 and page["model"].pvalues["age_c:male"] < 0.001


def test_the_logistic_checks_show_what_the_page_says():
    page = run_page("ch3/logistic-diagnostics")
    assert (page["bins"]["residual"].abs() < page["bins"]["margin"]).all()
    assert page["straight"].pvalues["potassium"] > 0.05
    assert page["p_curved"] > 0.05
    assert set(page["men"].nlargest(10, "leverage")["id"]) >= {12237, 12453}
    assert not set(page["most_influential"]["id"]) & {12237, 12453}
    assert [p < 0.05 for p in page["hosmer_lemeshow"].values()] == [False, True, False]

import html
import shutil

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from tests.book.own_data import own_exercise
from tests.book.page_code import BOOK, r_numbers, run_page

WCGS = """
library(survival)
men <- subset(read.csv("wcgs.csv"), !is.na(cholesterol))
model <- glm(chd ~ age + cholesterol + sbp + bmi + smoker, binomial, men, epsilon = 1e-13)
patient <- data.frame(age = 55, cholesterol = 240, sbp = 150, bmi = 25, smoker = 1)
"""


def test_the_prediction_agrees_with_r(rscript):
    page = run_page("ch8/building")
    in_r = r_numbers(
        rscript,
        WCGS
        + """his <- predict(model, patient, se.fit = TRUE)
        show(coef(model), plogis(his$fit + c(0, -1, 1) * qnorm(0.975) * his$se.fit))""",
    )
    assert_allclose(
        [*page["model"].params, page["risk"], page["risk_low"], page["risk_high"]], in_r, rtol=1e-6
    )


def test_the_sample_size_gives_the_shrinkage_that_it_promises():
    n = run_page("ch8/building")["patients_needed"](20, r_squared=0.05, overall_risk=0.08)
    chi_squared = -n * np.log(1 - 0.05 / 0.9)  # The apparent R² is the expected one divided by the shrinkage.
    assert (chi_squared - 20) / chi_squared == pytest.approx(0.9, abs=1e-4)


def test_performance_agrees_with_r(rscript):
    page = run_page("ch8/performance")
    c, benefit, optimism_c, optimism_slope = r_numbers(
        rscript,
        WCGS
        + """X <- model.matrix(model); y <- men$chd; risk <- fitted(model)
        c_of <- function(y, lp) (mean(rank(lp)[y == 1]) - (sum(y) + 1) / 2) / sum(y == 0)
        set.seed(1)
        drops <- replicate(200, {
          rows <- sample(length(y), replace = TRUE)
          lp <- drop(X %*% glm.fit(X[rows, ], y[rows], family = binomial())$coefficients)
          c(c_of(y[rows], lp[rows]) - c_of(y, lp), 1 - glm.fit(cbind(1, lp), y, family = binomial())$coefficients[2])
        })
        show(concordance(model)$concordance, mean((risk >= 0.1) * (y - (1 - y) / 9)), rowMeans(drops))""",
    )
    assert_allclose([page["apparent_c"], page["model_benefit"]], [c, benefit], rtol=1e-6)
    # R draws other bootstrap samples, so these agree only to about three Monte Carlo standard errors.
    optimism = page["validation"]["optimism"]
    assert optimism["c-statistic"] == pytest.approx(optimism_c, abs=0.005)
    assert optimism["calibration slope"] == pytest.approx(optimism_slope, abs=0.025)
    overfitted = page["overfitted_validation"]
    assert (overfitted["in new men"] < overfitted["corrected"]).all()
    assert (overfitted["optimism"] > 0.05).all()


def test_the_calibration_intercept_and_slope_find_the_simulated_faults():
    faults = run_page("ch8/performance")["faults"]
    assert list(faults["A"][["slope", "intercept"]]) == pytest.approx([1, -0.9], abs=0.08)
    assert list(faults["B"][["slope", "intercept"]]) == pytest.approx([1 / 2.2, -0.2], abs=0.08)


def test_the_external_validation_shows_what_the_page_says():
    page = run_page("ch8/external-validation")
    assert (len(page["dutch"]), len(page["german"])) == (1546, 686)
    assert page["slope_low"] < 1 < page["slope_high"]
    assert page["limits"]["ratio"].min() < 1 < page["limits"]["ratio"].max()
    groups = page["quarters"]
    assert list(groups["observed"] - groups["predicted"] > groups["margin"]) == [True, False, False, False]


def test_the_hazard_ratio_for_nodes_falls_with_time(rscript):
    p, trend = r_numbers(
        rscript,
        """library(survival)
        women <- transform(subset(read.csv("rotterdam.csv"), nodes > 0), years = followup_days / 365.25)
        fit <- coxph(Surv(pmin(years, 5), event * (years <= 5)) ~ log2(nodes) + size + grade_3 + hormone, women)
        check <- cox.zph(fit)
        show(check$table[1, "p"], cor(check$x, check$y[, 1]))""",
    )
    assert p < 0.01 and trend < 0


@pytest.fixture
def calculator(browser, serve, tmp_path):
    shutil.copytree(BOOK / "_static" / "explore", tmp_path, dirs_exist_ok=True)
    values = html.escape(run_page("ch8/building")["calculator"])
    (tmp_path / "index.html").write_text(
        '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="explore.css">'
        '<script type="module" src="risk-calculator.js"></script>'
        f'<explore-risk-calculator data-values="{values}"></explore-risk-calculator>',
        encoding="utf-8",
    )
    page = browser.new_page()
    page.goto(serve(tmp_path))
    yield page
    page.close()


def assert_shows(calculator, **man):
    expected = run_page("ch8/building")["model"].get_prediction(pd.DataFrame([man])).summary_frame()
    shown = [
        float(calculator.get_attribute(f"data[data-name={name}]", "value"))
        for name in ("risk", "low", "high")
    ]
    assert_allclose(shown, expected.loc[0, ["predicted", "ci_lower", "ci_upper"]], rtol=1e-9)


def test_the_calculator_agrees_with_statsmodels(calculator):
    assert "For teaching only" in calculator.inner_text("body")
    assert_shows(calculator, age=55, cholesterol=240, sbp=150, bmi=25, smoker=1)
    assert "about 23 to develop" in calculator.inner_text("[role=status]")
    assert "extreme" not in calculator.inner_text("[role=status]")

    calculator.get_by_role("radio", name="Non-smoker").check()
    calculator.get_by_label("Age", exact=True).press("ArrowLeft")
    assert_shows(calculator, age=54, cholesterol=240, sbp=150, bmi=25, smoker=0)

    calculator.get_by_role("button", name="A low-risk man").click()
    assert_shows(calculator, age=42, cholesterol=180, sbp=115, bmi=23, smoker=0)


@pytest.mark.parametrize(("key", "man"), [("Home", (39, 120, 100, 17)), ("End", (59, 380, 200, 36))])
def test_the_calculator_warns_at_the_ends_of_its_sliders(calculator, key, man):
    for slider in calculator.get_by_role("slider").all():
        slider.press(key)
    assert_shows(calculator, **dict(zip(["age", "cholesterol", "sbp", "bmi"], man, strict=True)), smoker=1)
    assert "extreme" in calculator.inner_text("[role=status]")


def test_the_exercise_accepts_the_chapters_own_functions():
    page = run_page("ch8/performance")
    given, verdict = own_exercise("ex8_1", "s1")
    data, new = given["data"], given["new_patients"]
    outcome = new["readmitted"].to_numpy()
    small = (
        smf.logit("readmitted ~ age + admissions + heart_failure", data).fit(disp=0).predict(new).to_numpy()
    )
    large = (
        smf.logit("readmitted ~ " + " + ".join(data.columns[1:]), data).fit(disp=0).predict(new).to_numpy()
    )
    threshold = given["threshold"]
    assert verdict("small_c", page["c_statistic"](outcome, small)) == "right"
    assert verdict("calibration_slope", page["calibration_slope"](outcome, large)) == "right"
    assert verdict("net_benefit", page["net_benefit"](outcome, small >= threshold, threshold)) == "right"
    assert verdict("large_c", page["c_statistic"](outcome, large > 0.5)) == "classes for risks"


def test_the_exercise_accepts_net_benefit_from_rounded_figures():
    given, verdict = own_exercise("ex8_1", "s1")
    new, threshold = given["new_patients"], given["threshold"]
    small = smf.logit("readmitted ~ age + admissions + heart_failure", given["data"]).fit(disp=0)
    false, true = np.bincount(new["readmitted"][small.predict(new) >= threshold]) / len(new)
    odds = threshold / (1 - threshold)
    assert verdict("net_benefit", true - false * round(odds, 3)) == "right"
    assert verdict("net_benefit", round(true, 4) - round(false, 4) * odds) == "right"
    assert verdict("net_benefit", (true - false * odds) * len(new)) == "counts not divided"


def test_the_man_with_very_high_cholesterol_lowers_its_hazard_ratio():
    page = run_page("ch8/survival")
    assert len(page["men"]) - len(page["others"]) == 1
    assert page["with_him"] < page["without_him"] - 0.05

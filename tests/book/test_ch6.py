"""Chapter 6's own code, and the methods that its exercise accepts, against R."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from autograder.judge.rule import judge
from autograder.key import Linear, Robust
from tests.book.own_data import own_exercise
from tests.book.page_code import r_numbers, run_page


def test_the_log_model_matches_r(rscript):
    page = run_page("ch6/log-outcomes")
    expected = r_numbers(
        rscript,
        """
        diabetes <- read.csv("diabetes.csv")
        fit <- lm(log_triglycerides ~ bmi + age + factor(sex), diabetes)
        show(exp(5 * c(coef(fit)["bmi"], confint(fit)["bmi", ])))
        show(exp(predict(fit, data.frame(bmi = 30, age = 50, sex = 1), interval = "prediction")))
        means <- glm(exp(log_triglycerides) ~ bmi + age + factor(sex), quasipoisson, diabetes)
        show(exp(5 * c(coef(means)["bmi"], lmtest::coefci(means, vcov. = sandwich::sandwich)["bmi", ])))
        """,
    )
    ours = [
        page["ratio"],
        page["low"],
        page["high"],
        *page["predicted"],
        page["mean_ratio"],
        page["mean_low"],
        page["mean_high"],
    ]
    assert_allclose(ours, expected, rtol=1e-5)


def test_the_spline_matches_rs_natural_spline_also_beyond_the_outer_knots(rscript):
    page = run_page("ch6/splines")
    expected = r_numbers(
        rscript,
        """
        nhefs <- read.csv("nhefs.csv")
        knots <- quantile(nhefs$age, c(0.05, 0.35, 0.65, 0.95))
        basis <- function(age) splines::ns(age, knots = knots[2:3], Boundary.knots = knots[c(1, 4)])
        fit <- lm(weight_gain ~ basis(age), nhefs)
        show(anova(lm(weight_gain ~ age, nhefs), fit)$F[2])
        show(predict(fit, data.frame(age = 25:74), interval = "confidence"))
        step <- c(0, diff(basis(c(50, 60))))
        se <- sqrt(drop(step %*% vcov(fit) %*% step))
        show(sum(step * coef(fit)) + qt(c(0.5, 0.025, 0.975), df.residual(fit)) * se)
        """,
    )
    band = page["band"][["mean", "mean_ci_lower", "mean_ci_upper"]].to_numpy().ravel("F")
    assert_allclose([page["f_value"], *band, *page["contrasts"].loc["60 against 50"]], expected, rtol=1e-7)
    assert page["p_curved"] < 0.001


def test_grouping_age_costs_what_the_text_says():
    page = run_page("ch6/splines")
    lower = page["per_decade"]["from"]
    assert lower["Spline"] < 0 < lower["Four groups"] < lower["Two groups"]
    assert page["at_median"] == pytest.approx(0.05, abs=0.015)
    assert page["at_best"] > 0.3


def test_robust_errors_match_r_and_a_key_accepts_each_kind(rscript):
    page = run_page("ch6/robust-errors")
    *robust, ordinary = r_numbers(
        rscript,
        """
        fit <- lm(weight_gain ~ bmi, read.csv("nhefs.csv"))
        for (type in c(paste0("HC", 0:3), "const")) {
          covariance <- sandwich::vcovHC(fit, type)
          show(sqrt(covariance[2, 2]), lmtest::coefci(fit, vcov. = covariance)[2, ])
        }
        """,
    ).reshape(-1, 3)
    assert page["by_hand"] == pytest.approx(robust[0][0])
    assert_allclose([page["robust"].bse["bmi"], *page["robust"].conf_int().loc["bmi"]], robust[3])

    key = Robust(Linear("weight_gain ~ bmi", page["nhefs"]))
    for se, *ends in np.array(robust).tolist():
        assert judge(key.standard_error("bmi").within(1e-8), se).status == "right"
        assert judge(key.interval("bmi").within(1e-8), ends).status == "right"
    assert judge(key.interval("bmi"), ordinary[1:].tolist()).mistake == "ordinary for robust"


def test_only_robust_intervals_keep_their_coverage():
    coverage = run_page("ch6/robust-errors")["coverage"]
    assert coverage["Small group noisier"]["Ordinary"].max() < 0.85
    assert coverage["Large group noisier"]["Ordinary"].min() > 0.99
    for table in coverage.values():
        assert table["HC3"].between(0.91, 0.97).all()


@pytest.mark.parametrize("student", ["s1", "s2", "s3"])
def test_the_exercise_accepts_a_handmade_interval_and_names_a_model_without_age(student):
    given, verdict = own_exercise("ex6_1", student)
    robust = smf.ols("glucose ~ bmi", given["data"]).fit(cov_type="HC3")
    b, se = round(robust.params["bmi"], 4), round(robust.bse["bmi"], 3)
    assert verdict("robust_ci", [b - 1.96 * se, b + 1.96 * se]) == "right"
    crude = smf.ols("np.log(crp) ~ bmi", given["data"]).fit()
    assert verdict("crp_ratio_ci", np.exp(5 * crude.conf_int().loc["bmi"])) == "age left out"

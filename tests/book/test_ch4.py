"""Chapter 4's own code against R, and the claims that its prose makes of the output."""

import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from tests.book.own_data import own_exercise
from tests.book.page_code import r_numbers, run_page

MODEL = """
nhefs <- read.csv("nhefs.csv")
adjusted <- lm(weight_gain ~ quit + age + male + race + education + cigarettes + smoking_years +
               weight_1971 + exercise + activity, nhefs)
"""


def test_the_mediator_halves_an_uncertain_effect_on_systolic_pressure():
    page = run_page("ch4/causal-diagrams")
    total, weight_fixed = page["total"], page["weight_fixed"]
    assert total.model.endog_names == "sbp"
    assert total.pvalues["quit"] == pytest.approx(0.076, abs=5e-4)
    assert weight_fixed.params["quit"] / total.params["quit"] == pytest.approx(0.5, abs=0.05)


def test_each_adjustment_does_what_the_text_says():
    page = run_page("ch4/causal-diagrams")
    effect = page["results"]["quit (kg)"]
    assert effect["Age"] == pytest.approx(3, abs=0.2)
    assert effect["Age and snacks"] == pytest.approx(1, abs=0.2)
    assert effect["Age and visits"] < 0 < effect["Nothing"] < 2
    assert page["results"]["R²"].idxmax() == "Age and visits"
    assert page["adjusted"].params["quit"] > page["crude"].params["quit"]


def test_backward_elimination_and_the_vif_match_r(rscript, tmp_path):
    page = run_page("ch4/selection")
    page["noise"].to_csv(tmp_path / "noise.csv", index=False)
    vif, *kept = r_numbers(
        rscript,
        f"""
        show(diag(solve(cor(read.csv("nhefs.csv")[c("smoking_years", "quit", "age")])))[1])
        noise <- read.csv("{(tmp_path / "noise.csv").as_posix()}")
        fit <- lm(gain ~ ., noise)
        repeat {{
          p <- coef(summary(fit))[-1, 4]
          if (max(p) < 0.05) break
          fit <- update(fit, paste(". ~ . -", names(which.max(p))))
        }}
        show(match(names(p), names(noise)))
        """,
    )
    assert page["vif_smoking"] == pytest.approx(vif)
    assert page["kept"] == [f"marker_{number:.0f}" for number in kept]
    quick = page["eliminate"](page["gain"], page["noise"][page["markers"]].to_numpy())
    assert [column + 1 for column in quick] == kept


def test_complete_cases_and_rubins_rules_match_r(rscript):
    page = run_page("ch4/missing-data")
    estimates, variances = (", ".join(map(str, page[name])) for name in ("estimates", "variances"))
    expected = r_numbers(
        rscript,
        MODEL
        + f"""
        complete <- update(adjusted, . ~ . + income)
        show(nobs(complete), coef(complete)["quit"])
        q <- c({estimates}); u <- c({variances}); m <- length(q)
        total <- mean(u) + (1 + 1 / m) * var(q)
        lambda <- (1 + 1 / m) * var(q) / total
        show(mean(q) + qt(c(0.025, 0.975), (m - 1) / lambda^2) * sqrt(total))
        """,
    )
    complete = page["complete"]
    assert_allclose([complete.nobs, complete.params["quit"], page["low"], page["high"]], expected)
    assert page["model"].nobs == len(page["nhefs"])


def test_each_missing_data_method_is_unbiased_only_where_the_text_says():
    bias = (run_page("ch4/missing-data")["average"] - 3).abs().stack()
    assert set(bias[bias < 0.1].index) == {
        ("MCAR", "Complete cases"),
        ("MCAR", "Multiple imputation"),
        ("MAR", "Multiple imputation"),
        ("MNAR", "Complete cases"),
    }


def test_the_exercise_names_a_wrong_row_and_dropped_confounders():
    given, verdict = own_exercise("ex4_1", "s1")

    def fit(predictors):
        return smf.ols(f"sbp ~ {predictors}", given["data"]).fit().params

    assert verdict("crude_effect", fit("joined")["Intercept"]) == "wrong row"
    assert verdict("crude_effect", fit("joined").sum()) == "one group's mean"
    assert verdict("with_visits", fit("joined + visits")["joined"]) == "confounders dropped"
    assert verdict("with_visits", fit("joined + age + bmi + visits")["visits"]) == "wrong row"


def test_weighting_balances_the_groups_and_agrees_with_adjustment():
    page = run_page("ch4/propensity-scores")
    assert page["before"].abs().idxmax() == "age"
    assert page["after"].abs().max() < 0.1 < page["before"].abs().max()
    assert page["effect"] == pytest.approx(page["adjusted"].params["quit"], abs=0.1)
    assert page["careless"].bse["quit"] < page["weighted"].bse["quit"]


def test_measurement_error_does_what_the_formula_says():
    page = run_page("ch4/measurement-error")
    assert page["in_predictor"].params["reading"] == pytest.approx(0.64, abs=0.04)
    assert (page["in_outcome"].params["usual"], page["corrected"]) == pytest.approx((1, 1), abs=0.07)
    assert page["in_outcome"].bse["usual"] > 1.5 * page["exact"].bse["usual"]
    effect = page["drug_effect"]
    assert effect.loc["Usual pressure", "from"] < 0 < effect.loc["Usual pressure", "to"]
    assert effect.loc["One reading", "from"] > 3

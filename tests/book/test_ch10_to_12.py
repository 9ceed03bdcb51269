"""Results of chapters 10 to 12 that their R tabs do not show, checked against R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.book.page_code import r_numbers, run_page


def test_the_main_estimates_are_those_of_the_source_packages():
    cox = run_page("ch12/cox")["model"].params
    found = [
        run_page("ch10/rates")["ratios"].loc["smoker", "ratio"],
        run_page("ch11/mantel-haenszel")["by_hand"],
        *run_page("ch11/matching")["ratios"]["odds ratio"],
        *np.exp(cox / [10, np.log(2), 1]),
    ]
    in_r = [1.425519, 5.157623, 7.285423, 4.091909, 1.0364748, 2.7040331, 0.3130064]
    assert_allclose(found, in_r, rtol=1e-5)


def test_corrected_errors_and_stage_probabilities_agree_with_r(rscript):
    counts, stages = run_page("ch10/overdispersion"), run_page("ch10/ordinal")
    in_r = r_numbers(
        rscript,
        """patients <- aggregate(seizures ~ patient + arm + baseline_seizures, read.csv("epilepsy.csv"), sum)
        fit <- glm(seizures ~ arm + log(baseline_seizures), quasipoisson, patients)
        show(summary(fit)$dispersion, sqrt(vcov(fit)[2, 2]), sqrt(sandwich::sandwich(fit)[2, 2]))
        fit <- MASS::polr(ordered(stage) ~ log2(bilirubin) + age, read.csv("pbc.csv"))
        show(t(predict(fit, data.frame(bilirubin = c(0.5, 2, 8), age = 50), type = "probs")))""",
    )
    errors = [counts[fit].bse["treated"] for fit in ("quasi_poisson", "robust_poisson")]
    assert_allclose([counts["dispersion"], *errors, *stages["probabilities"].stack()], in_r, rtol=1e-3)


def test_survival_details_agree_with_r(rscript):
    residuals, risks = run_page("ch12/proportional-hazards"), run_page("ch12/competing-risks")
    *scaled, trend_p, error, landmark, followup = r_numbers(
        rscript,
        """library(survival)
        pbc <- transform(read.csv("pbc.csv"), years = followup_days / 365.25)
        fit <- coxph(Surv(years, died) ~ age + log2(bilirubin) + albumin + prothrombin, pbc)
        check <- cox.zph(fit, transform = "identity")
        show(sort(check$y[, "prothrombin"]), check$table["prothrombin", "p"])
        incidence <- survfit(Surv(months, factor(event)) ~ 1, read.csv("mgus.csv"))
        show(summary(incidence, times = 240)$std.err[, 2])
        alive <- subset(read.csv("transplant.csv"), followup_days >= 30)
        show(coef(coxph(Surv(followup_days, died) ~ I(wait_days %in% 0:30) + age + surgery, alive))[1])
        show(quantile(survfit(Surv(years, 1 - died) ~ 1, pbc), 0.5)$quantile)""",
    )
    # statsmodels makes no allowance for ties in the residuals, and the page's test is the approximate one.
    assert_allclose(np.sort(residuals["scaled"]["prothrombin"]), scaled, atol=0.1)
    assert residuals["trend"].loc["prothrombin", "p"] == pytest.approx(trend_p, abs=0.005)
    assert risks["error"] == pytest.approx(error, rel=0.01)
    assert run_page("ch12/time-varying")["from_day_30"].params[0] == pytest.approx(landmark, rel=1e-5)
    assert run_page("ch12/kaplan-meier")["followup"] == pytest.approx(followup)


def test_an_indicator_for_each_pair_squares_the_odds_ratio():
    page = run_page("ch11/matching")
    pairs = page["women"].groupby("matched_set").head(2)
    fit = page["smf"].logit("case ~ miscarriage + C(matched_set)", pairs).fit(disp=False)
    assert np.exp(fit.params["miscarriage"]) == pytest.approx((page["only_case"] / page["only_control"]) ** 2)


def test_adjusting_for_the_matching_variables_is_close_to_the_conditional_analysis():
    page = run_page("ch11/matching")
    conditional = page["model"].params["spontaneous"]
    assert page["unconditional"].params["spontaneous"] == pytest.approx(conditional, rel=0.05)

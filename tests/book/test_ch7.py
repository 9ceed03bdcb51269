import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from tests.book.own_data import own_exercise
from tests.book.page_code import r_numbers, run_page

EPILEPSY = """
visits <- transform(read.csv("epilepsy.csv"), progabide = as.numeric(arm == "progabide"),
                    log_seizures = log(seizures + 1), log_baseline = log(baseline_seizures / 4 + 1))
f <- log_seizures ~ progabide + log_baseline + visit
robust <- function(fit, ...) sqrt(diag(sandwich::vcovCL(fit, cluster = visits$patient, ...)))
"""


def test_the_baseline_slope_differs_by_arm():
    page = run_page("ch7/baseline-adjustment")
    assert page["arm_slopes"] == pytest.approx({"control": -0.13, "cbt": 0.85, "family": 0.91}, abs=0.005)
    assert_allclose(page["ancova"].params.iloc[1:], [4.09707, 8.66013, 0.43446], atol=5e-6)


def test_the_planned_trial_has_the_planned_power():
    page = run_page("ch7/power")
    assert (page["each_arm"], page["to_analyse"], page["to_recruit"]) == (143, 92, 103)
    assert page["power"] == pytest.approx(0.8, abs=0.04)


def test_the_simulated_trials_show_what_the_page_says():
    page = run_page("ch7/baseline-adjustment")
    final, change, ancova = page["estimates"].values()
    drift = [np.corrcoef(page["imbalance"], estimate)[0, 1] for estimate in (final, change, ancova)]
    assert drift[0] > 0.4 and drift[1] < -0.4 and abs(drift[2]) < 0.1
    assert ancova.std() < min(final.std(), change.std())


def test_the_drug_seems_to_work_only_in_even_numbered_patients():
    page = run_page("ch7/subgroups")
    separate = page["separate"]
    assert separate.loc["Even", "p"] < 0.05 < separate.loc["Odd", "p"]
    assert abs(separate["effect"].diff().iloc[1]) < 2 * np.hypot(*separate["se"])
    assert page["by_number"].pvalues["progabide:odd"] > 0.2


def test_the_added_constant_changes_the_result_and_the_count_model_is_inconclusive():
    page = run_page("ch7/clustered-data")
    assert np.ptp([np.exp(fit.params["progabide"]) for fit in page["by_constant"].values()]) > 0.05
    low, high = page["counts_gee"].conf_int().loc["progabide"]
    assert low < 0 < high


def test_clustered_models_agree_with_r(rscript):
    page = run_page("ch7/clustered-data")
    in_r = r_numbers(
        rscript,
        EPILEPSY
        + """mixed <- nlme::lme(f, visits, random = ~ 1 | patient)
        counts <- glm(seizures ~ progabide + log(baseline_seizures), poisson, visits)
        show(nlme::fixef(mixed), sqrt(diag(vcov(mixed))), nlme::getVarCov(mixed), mixed$sigma^2, robust(lm(f, visits)))
        # With the same visits for everyone, exchangeable GEE is the independence fit with plain sandwich errors.
        show(robust(lm(f, visits), type = "HC0", cadjust = FALSE))
        show(coef(counts), robust(counts, type = "HC0", cadjust = FALSE))""",
    )
    mixed, counts = page["mixed"], page["counts_gee"]
    in_python = [
        *mixed.fe_params,
        *mixed.bse_fe,
        page["between"],
        page["within"],
        *page["cluster_robust"].bse,
    ]
    assert_allclose([*in_python, *page["gee"].bse, *counts.params, *counts.bse], in_r, rtol=5e-4)


@pytest.mark.parametrize("student", ["s1", "s2"])
def test_the_exercise_accepts_every_method_that_the_chapter_teaches(student):
    tables, verdict = own_exercise("ex7_1", student)
    visits, formula = tables["visits"], "sbp ~ treated + baseline"
    clusters = {"groups": visits["patient"]}
    gee = smf.gee(formula, "patient", visits, cov_struct=sm.cov_struct.Exchangeable())
    mixed = [smf.mixedlm(formula, visits, groups="patient").fit(reml=reml) for reml in (True, False)]
    fits = [
        smf.ols(formula, visits).fit(cov_type="cluster", cov_kwds=clusters),
        smf.ols(formula, visits).fit(cov_type="cluster", cov_kwds=clusters | {"use_correction": False}),
        smf.ols(formula, visits.groupby("patient").mean()).fit(),
        gee.fit(),
        gee.fit(cov_type="bias_reduced"),
        gee.fit(cov_type="naive"),
        *mixed,
    ]
    assert {verdict("clustered_se", round(fit.bse["treated"], 2)) for fit in fits} == {"right"}
    unclustered = smf.ols(formula, visits).fit(cov_type="HC3")
    assert verdict("clustered_se", unclustered.bse["treated"]) == "robust but not clustered"
    by_month = smf.ols(formula, visits).fit(cov_type="cluster", cov_kwds={"groups": visits["month"]})
    assert verdict("clustered_se", by_month.bse["treated"]) == "clustered by month"

    correlations = [fit.cov_re.iloc[0, 0] / (fit.cov_re.iloc[0, 0] + fit.scale) for fit in mixed]
    assert {verdict("icc", round(icc, 3)) for icc in [*correlations, gee.cov_struct.dep_params]} == {"right"}

    for use_t in (True, False):  # The task asks for the ordinary standard error.
        robust = smf.ols("final ~ treated + baseline", tables["data"]).fit(cov_type="HC3", use_t=use_t)
        assert verdict("ancova_ci", robust.conf_int().loc["treated"]) == "another method"


@pytest.mark.parametrize("student", ["s1", "s2", "s3"])
def test_the_exercise_accepts_rounded_means_and_the_wald_test_of_a_glm(student):
    tables, verdict = own_exercise("ex7_1", student)
    data = tables["data"]
    placebo, treated = (data["final"] - data["baseline"]).groupby(data["treated"]).mean()
    assert verdict("change_effect", float(f"{treated:.3g}") - float(f"{placebo:.3g}")) == "right"
    glm = smf.glm("final ~ treated * diabetes + baseline", data).fit()
    assert verdict("interaction_p", glm.pvalues["treated:diabetes"]) == "right"

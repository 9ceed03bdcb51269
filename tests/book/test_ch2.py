"""Chapter 2's formulas agree with R, and its prose with its output."""

import pytest

from tests.book.page_code import r_numbers, run_page


def test_every_hand_calculation_matches_r(rscript):
    line, inference, prediction = (
        run_page(f"ch2/{page}") for page in ("least-squares", "fit-and-inference", "prediction")
    )
    bmi, glucose = (", ".join(map(str, line["clinic"][column])) for column in ("bmi", "glucose"))
    expected = r_numbers(
        rscript,
        f"""bmi <- c({bmi}); glucose <- c({glucose})
        fit <- lm(glucose ~ bmi)
        reach <- function(kind) diff(predict(fit, data.frame(bmi = 30), interval = kind)[1, c("fit", "upr")])
        show(coef(fit), anova(fit)$`Sum Sq`, coef(summary(fit))[2, 2:4], confint(fit)[2, ])
        show(reach("confidence"), reach("prediction"))""",
    )
    shown = [
        line["b0"],
        line["b1"],
        *(inference[name] for name in ("ss_reg", "ss_res", "se", "t", "p", "lower", "upper")),
        prediction["margin_mean"],
        prediction["margin_patient"],
    ]
    assert shown == pytest.approx(expected)


def test_the_constructed_sample_has_the_given_statistics():
    page = run_page("ch2/prediction")
    fit = page["example"]
    assert (fit.nobs, *fit.params, fit.bse["bmi"]) == pytest.approx((50, 50.2, 2.8, 0.65))
    from_sample = (fit.tvalues["bmi"], *fit.conf_int().loc["bmi"], fit.rsquared)
    assert from_sample == pytest.approx([page[name] for name in ("t", "lower", "upper", "r_squared")])
    assert from_sample == pytest.approx((4.31, 1.49, 4.11, 0.28), abs=0.005)


def test_the_normality_simulation_makes_its_point():
    (small, small_coverage), (large, large_coverage) = run_page("ch2/assumptions")["detection"].to_numpy()
    assert small < 25
    assert large > 99
    assert (small_coverage, large_coverage) == pytest.approx((95, 95), abs=1.5)


def test_the_heaviest_patients_all_lie_below_the_line():
    page = run_page("ch2/assumptions")
    assert page["model"].resid[page["diabetes"]["bmi"] > 37].max() < 0


def test_results_reported_as_p_below_one_in_a_thousand_are():
    assert run_page("ch2/fit-and-inference")["pressure"].pvalues["age"] < 0.001
    assert run_page("ch2/prediction")["real"].pvalues["bmi"] < 0.001
    assert run_page("ch2/prediction")["p"] < 0.001


def test_ols_without_a_formula_gives_the_same_line():
    page = run_page("ch2/least-squares")
    assert list(page["same_model"].params) == pytest.approx([page["b0"], page["b1"]])


def test_no_glucose_reaches_the_diagnostic_level():
    assert run_page("ch2/prediction")["diabetes"]["glucose"].max() < 126

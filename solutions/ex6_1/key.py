"""Exercise 6.1: a log outcome, a spline and robust standard errors."""

import numpy as np
import pandas as pd

from autograder.key import Given, Linear, Robust, Simulated, choice, interval, mistake, number, plot


def simulate(rng, n=500):
    age = rng.uniform(20, 80, n).round()
    bmi = (25 * np.exp(rng.normal(0.05, 0.17, n))).round(1)
    crp = np.exp(-2.4 + 0.09 * bmi + 0.01 * age + rng.normal(0, 0.8, n))
    bone = 1000 - 220 / (1 + np.exp(-(age - 60) / 5)) + rng.normal(0, 70, n)
    glucose = 60 + 1.3 * bmi + rng.normal(0, 10 * (bmi / 25) ** 2, n)
    outcomes = {"crp": crp.round(2).clip(0.01), "bone": bone.round(), "glucose": glucose.round()}
    return pd.DataFrame({"age": age, "bmi": bmi, **outcomes})


DATA = Simulated(simulate)
GIVEN = {"patient_bmi": Given(32, own=range(22, 37)), "older_age": Given(70, own=range(66, 76))}

LOGS, SPLINES = "ch6/log-outcomes", "ch6/splines"
LOG_MODEL = "np.log(crp) ~ bmi + age"
SPLINE = "bone ~ cr(age, knots=[41, 59], lower_bound=23, upper_bound=77, constraints='center')"
COMPOUNDING = "Ratios multiply from step to step. Multiply the coefficient by 5 first, then take np.exp."
PERCENT = "This is a percentage difference. Give the ratio, which is 1 when there is no difference."
OTHER_BASE = "This mixes two kinds of logarithm. np.exp undoes np.log, not np.log10."
NO_AGE = "This model leaves out age. Regress on both BMI and age."
WHY_NOT = {
    "a": "The slope is the same with both kinds of standard error. Unequal variance does not bias it.",
    "b": "The residuals are unchanged. Robust errors allow for unequal spread and do not remove it.",
    "d": "Prediction intervals still use one variance for everybody, whatever the cov_type.",
}


def ratio_questions(model, crude):
    b, se, t = model.b["bmi"], model.se["bmi"], model.fit.multiplier()
    sides = np.array([-1, 1])
    ends = b + t * se * sides
    ratio = (
        number("Ratio of geometric means per 5 kg/m²", np.exp(5 * b), lesson=LOGS)
        .also("from the printed coefficient", np.exp(5 * round(b, 4)))
        .also("from the rounded ratio for one unit", np.exp(b).round(3) ** 5)
        .expecting(
            mistake("coefficient for ratio", 5 * b),
            mistake("coefficient for ratio", b, printed=4),
            mistake("wrong unit", np.exp(b)),
        )
        .mistake("ratio multiplied by the step", 5 * np.exp(b), COMPOUNDING)
        .mistake("percentages added", 1 + 5 * np.expm1(b), COMPOUNDING)
        .mistake("1 + β", 1 + 5 * b, "Adding the coefficient to 1 only approximates the ratio. Use np.exp.")
        .mistake("percentage for ratio", 100 * np.expm1(5 * b), PERCENT)
        .mistake("logarithms mixed", np.exp(5 * b / np.log(10)), OTHER_BASE)
        .mistake("age left out", np.exp(5 * crude.b["bmi"]), NO_AGE)
    )
    limits = (
        interval("95% interval of the ratio", np.exp(5 * ends), lesson=LOGS)
        .also("from the printed limits", np.exp(5 * ends.round(3)))
        .expecting(
            mistake("interval on the log scale", 5 * ends),
            mistake("interval on the log scale", ends, printed=3),
            mistake("wrong unit", np.exp(ends)),
            mistake("90% interval", np.exp(5 * (b + model.fit.multiplier(0.9) * se * sides))),
            mistake("± one SE", np.exp(5 * (b + se * sides))),
        )
        .mistake("ratio multiplied by the step", 5 * np.exp(ends), COMPOUNDING)
        .mistake("logarithms mixed", np.exp(5 * ends / np.log(10)), OTHER_BASE)
        .mistake("age left out", np.exp(5 * np.array(crude.interval("bmi").right[0].value)), NO_AGE)
    )
    return ratio, Robust(model).accepted_in(limits, "bmi", scale=lambda ends: np.exp(5 * ends))


def mean_at(model, **patient):
    return model.prediction(**patient).right[0].value[0]


def geometric_mean(model, data, patient_bmi):
    on_log_scale, from_summary = (
        right.value[0] for right in model.prediction(bmi=patient_bmi, age=50).right[:2]
    )
    arithmetic = (
        "This estimates the arithmetic mean. The geometric mean is np.exp of the predicted logarithm."
    )
    return (
        number("Geometric mean CRP", np.exp(on_log_scale), lesson=LOGS)
        .also("from the printed coefficients", np.exp(from_summary))
        .mistake("left on the log scale", on_log_scale, "This is the predicted logarithm. Take np.exp of it.")
        .mistake(
            "arithmetic for geometric mean", np.exp(on_log_scale) * np.exp(model.residuals).mean(), arithmetic
        )
        .mistake(
            "outcome not logged",
            lambda: mean_at(Linear("crp ~ bmi + age", data), bmi=patient_bmi, age=50),
            "This comes from a model of CRP itself. Predict from the model of its logarithm.",
        )
        .mistake("logarithms mixed", np.exp(on_log_scale / np.log(10)), OTHER_BASE)
    )


def f_statistic(larger, smaller):
    gained = (larger.r2 - smaller.r2) / (len(larger.terms) - len(smaller.terms))
    return gained / ((1 - larger.r2) / larger.fit.df)


def spline_questions(data, older_age):
    spline, line = Linear(SPLINE, data), Linear("bone ~ age", data)
    quadratic = Linear("bone ~ age + I(age**2)", data)
    not_the_spline = "This comes from a quadratic. Fit the spline that the task describes."

    def gap(model):
        return mean_at(model, age=older_age) - mean_at(model, age=40)

    means = np.array([mean_at(spline, age=age) for age in (older_age, 40)])
    curvature = (
        number("F statistic for curvature", f_statistic(spline, line), lesson=SPLINES)
        .mistake(
            "overall test for curvature",
            f_statistic(spline, Linear("bone ~ 1", data)),
            "This tests whether age matters at all. Compare the spline with the straight line.",
        )
        .mistake("quadratic for spline", f_statistic(quadratic, line), not_the_spline)
        .mistake(
            "models swapped",
            f_statistic(line, spline),
            "The two models have changed places. Call compare_f_test on the larger, and give it the smaller.",
        )
    )
    difference = (
        number("Difference in mean bone density", gap(spline), lesson=SPLINES)
        .also("from means in whole numbers", np.subtract(*means.round()))
        .also("from means to one decimal", np.subtract(*means.round(1)))
        .mistake(
            "straight line for spline",
            gap(line),
            "This comes from the straight line. Predict from the spline.",
        )
        .mistake("quadratic for spline", gap(quadratic), not_the_spline)
        .mistake(
            "ages swapped",
            -gap(spline),
            "The sign is reversed. Take the older age's mean minus the mean at 40.",
        )
        .mistake(
            "mean for difference",
            mean_at(spline, age=older_age),
            "This is the mean at the older age. Subtract the mean at 40.",
        )
    )
    return curvature, difference, spline


def split_r_squared(data, spline):
    def cut_by(older):
        return Linear("bone ~ older", data.assign(older=older.astype(int)))

    return (
        cut_by(data["age"] >= 50)
        .r_squared()
        .labelled("R² with age in two groups")
        .taught_in(SPLINES)
        .mistake(
            "spline's R²", spline.r2, "This is the spline's R². Fit the two groups as the only predictor."
        )
        .mistake(
            "straight line's R²",
            lambda: Linear("bone ~ age", data).r2,
            "This is the straight line's R². Fit the two groups as the only predictor.",
        )
        .mistake(
            "cut-point in the wrong group",
            lambda: cut_by(data["age"] > 50).r2,
            "This puts women of exactly 50 in the younger group. Use >= 50.",
        )
    )


def questions(data, patient_bmi, older_age):
    logged, robust = Linear(LOG_MODEL, data), Robust(Linear("glucose ~ bmi", data))
    ratio, ratio_ci = ratio_questions(logged, Linear("np.log(crp) ~ bmi", data))
    curvature, difference, spline = spline_questions(data, older_age)
    return {
        "crp_ratio": ratio,
        "crp_ratio_ci": ratio_ci,
        "typical_crp": geometric_mean(logged, data, patient_bmi),
        "curvature_f": curvature,
        "bone_difference": difference.worth(2),
        "split_r_squared": split_r_squared(data, spline),
        "robust_se": robust.standard_error("bmi"),
        "robust_ci": robust.interval("bmi"),
        "robust_meaning": choice("What robust errors changed", "c", WHY_NOT, lesson="ch6/robust-errors"),
    }


def teaching_point(data):
    spline, glucose = Linear(SPLINE, data), Linear("glucose ~ bmi", data)
    curved = f_statistic(spline, Linear("bone ~ age", data)) > 3.1  # p < 0.05 on 2 and about 500 df
    split_loses = Linear("bone ~ I(age >= 50)", data).r2 < spline.r2
    wider = Robust(glucose).standard_error("bmi").right[0].value[0] > 1.05 * glucose.se["bmi"]
    return Linear(LOG_MODEL, data).p["bmi"] < 0.05 and curved and split_loses and wider


def plots(data):
    fits = {
        "spline|curve|cubic|non.?linear": plot.curve(
            "the spline", data["age"], Linear(SPLINE, data).fit.fitted
        ),
        "line|straight": plot.curve("the straight line", data["age"], Linear("bone ~ age", data).fit.fitted),
    }
    density = plot.label("bone density and its unit", "bone|bmd|density", "mg", axis="y")
    checks = {
        "points": plot.points("a point for every woman", data["age"], data["bone"]),
        "fits": plot.all_of(*fits.values()),
        "legend": plot.legend("the right name for each fit", fits),
        "labels": plot.all_of(plot.label("age and its unit", "age", "year|yr", axis="x"), density),
    }
    return {"bone_plot": checks}

"""Exercise 6.1: a log outcome, a spline and robust standard errors."""

import numpy as np
import pandas as pd

from autograder.key import Given, Linear, Robust, Simulated, choice, plot, words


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

SPLINES = "ch6/splines"
LOG_MODEL = "np.log(crp) ~ bmi + age"
SPLINE = "bone ~ spline(age, [23, 41, 59, 77])"
SPLIT = "bone ~ I(1 * (age >= 50))"
NOT_THE_SPLINE = {
    "straight line for spline": "bone ~ age",
    "quadratic for spline": "bone ~ age + I(age**2)",
    "other knots": "bone ~ cr(age, df=3, constraints='center')",
    "five knots": "bone ~ cr(age, df=4, constraints='center')",
}
WHY_NOT = {
    "a": "The slope is the same with both kinds of standard error. Unequal variance does not bias it.",
    "b": "The residuals are unchanged. Robust errors allow for unequal spread and do not remove it.",
    "d": "Prediction intervals still use one variance for everybody, whatever kind of standard error you choose.",
}


def questions(data, patient_bmi, older_age):
    logged, robust = Linear(LOG_MODEL, data), Robust(Linear("glucose ~ bmi", data))
    line, spline, split = Linear("bone ~ age", data), Linear(SPLINE, data), Linear(SPLIT, data)
    for name, formula in NOT_THE_SPLINE.items():
        spline.mistake(name, formula, "This does not come from the spline that the task writes out.")
    split.mistake(
        "cut-point in the wrong group",
        SPLIT.replace(">=", ">"),
        "Women of exactly 50 are in the older group.",
    )
    difference = spline.difference({"age": older_age}, {"age": 40})
    return {
        "crp_ratio": logged.ratio("bmi", per=5).labelled("Ratio of geometric means per 5 kg/m²"),
        "crp_ratio_ci": logged.ratio_interval("bmi", per=5).labelled("95% interval of the ratio"),
        "typical_crp": logged.geometric_mean(bmi=patient_bmi, age=50).labelled("Geometric mean CRP"),
        "curvature_f": spline.f_statistic(line).labelled("F statistic for curvature", SPLINES),
        "bone_difference": difference.labelled("Difference in mean bone density", SPLINES).worth(2),
        "split_r_squared": split.r_squared().labelled("R² with age in two groups", SPLINES),
        "robust_se": robust.standard_error("bmi"),
        "robust_ci": robust.interval("bmi"),
        "robust_meaning": choice("What robust errors changed", "c", WHY_NOT, lesson="ch6/robust-errors"),
    }


def plots(data):
    age, bone, axes = data["age"], data["bone"], (words.AGE, words.BONE_DENSITY)
    spline, line = Linear(SPLINE, data).fit.fitted, Linear("bone ~ age", data).fit.fitted
    fits = {
        words.SPLINE: plot.curve("the spline", age, spline, on=axes),
        words.STRAIGHT_LINE: plot.curve("the straight line", age, line, on=axes),
    }
    checks = {
        "points": plot.points("a point for every woman", age, bone, on=axes),
        "fits": plot.all_of(*fits.values()),
        "legend": plot.loosely(plot.legend("the right name for each fit", fits)),
        "labels": plot.axes(axes, age, bone),
    }
    return {"bone_plot": checks}


def teaching_point(data):
    spline, glucose = Linear(SPLINE, data), Linear("glucose ~ bmi", data)
    curved = spline.f_statistic(Linear("bone ~ age", data)).value > 3.1  # p < 0.05 on 2 and about 500 df
    wider = Robust(glucose).standard_error("bmi").value > 1.05 * glucose.se["bmi"]
    return Linear(LOG_MODEL, data).p["bmi"] < 0.05 and curved and Linear(SPLIT, data).r2 < spline.r2 and wider

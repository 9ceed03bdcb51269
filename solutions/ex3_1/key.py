"""Exercise 3.1: systolic pressure on age."""

import pandas as pd

from autograder.key import Given, Linear, Simulated, choice, plot, words


def simulate(rng, n=150):
    age = rng.uniform(30, 75, n).round()
    sbp = 85 + 0.6 * age + rng.normal(0, 12, n)
    return pd.DataFrame({"age": age, "sbp": sbp})


DATA = Simulated(simulate)
GIVEN = {"patient_age": Given(60, own=range(40, 71))}

WHY_NOT = {
    "a": "Each person was measured once, so the slope compares people. It cannot show how one person ages.",
    "c": "The slope is in mmHg per year. The share of the variation that age accounts for is R².",
    "d": "The slope describes means. Two individuals a year apart can differ by far more, in either direction.",
}


def questions(data, patient_age):
    model = Linear("sbp ~ age", data, simulated={"Intercept": 85, "age": 0.6})
    return {
        "intercept": model.coefficient("Intercept"),
        "slope": model.coefficient("age"),
        "slope_ci": model.interval("age"),
        "r_squared": model.r_squared(),
        "mean_ci": model.mean_interval(age=patient_age),
        "prediction_interval": model.prediction_interval(age=patient_age),
        "slope_meaning": choice("What the slope means", "b", WHY_NOT, lesson="ch3/simple-linear"),
    }


def plots(data):
    model = Linear("sbp ~ age", data)
    line = plot.curve("the fitted line", data["age"], model.fit.fitted, within=0.015)  # Typed coefficients.
    checks = {
        "points": plot.points("a point for every person", data["age"], data["sbp"]),
        "line": plot.in_one_panel("the fitted line", line, plot.has("points")),
        "labels": plot.axes((words.AGE, words.PRESSURE), data["age"], data["sbp"]),
    }
    return {"fit_plot": checks}


def teaching_point(data):
    model = Linear("sbp ~ age", data)
    return model.b["age"] > 0 and model.p["age"] < 0.05

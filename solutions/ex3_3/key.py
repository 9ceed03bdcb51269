"""Exercise 3.3: odds ratios for coronary disease, and one patient's risk."""

import numpy as np
import pandas as pd

from autograder.key import Given, Logistic, Simulated, choice, plot, words


def simulate(rng, n=500):
    age = rng.uniform(35, 75, n).round()
    male = rng.binomial(1, 0.5, n)
    smoker = rng.binomial(1, 0.25, n)
    cholesterol = rng.normal(220, 40, n).round()
    log_odds = -7 + 0.06 * age + 0.5 * male + 0.4 * smoker + 0.008 * cholesterol
    chd = rng.binomial(1, 1 / (1 + np.exp(-log_odds)))
    factors = {"age": age, "male": male, "smoker": smoker, "cholesterol": cholesterol}
    return pd.DataFrame({**factors, "chd": chd})


# With 500 people, most samples miss at least one of the four risk factors.
DATA = Simulated(simulate, own={"n": 4000})
GIVEN = {
    "patient_age": Given(60, own=range(50, 66)),
    "patient_cholesterol": Given(260, own=range(200, 271, 5)),
}

FORMULA = "chd ~ age + male + smoker + cholesterol"
SIMULATED = {"Intercept": -7, "age": 0.06, "male": 0.5, "smoker": 0.4, "cholesterol": 0.008}
WHY_NOT = {
    "a": "Look at the lower end of your interval for male, on the odds ratio scale. Is it above 1?",
    "b": "That reading needs an interval with 1 inside it. Look again at both ends of yours.",
    "c": "No interval can show that there is no difference: one that includes 1 includes other values too.",
    "d": "Look at the upper end of your interval for male, on the odds ratio scale. Is it below 1?",
}


def readings(limits):
    """An end within 0.01 of 1 may fall on either side of it after rounding, or by profile likelihood."""
    return {"a" if limits[0] > one else "d" if limits[1] < one else "b" for one in (0.99, 1.01)}


def questions(data, patient_age, patient_cholesterol):
    model = Logistic(FORMULA, data, simulated=SIMULATED)
    for_sex = model.odds_ratio_interval("male")
    return {
        "male_or": model.odds_ratio("male"),
        "smoker_or": model.odds_ratio("smoker"),
        "age_or": model.odds_ratio("age", per=10),
        "cholesterol_or": model.odds_ratio("cholesterol", per=10),
        "smoker_or_ci": model.odds_ratio_interval("smoker"),
        "risk": model.risk(age=patient_age, male=1, smoker=1, cholesterol=patient_cholesterol),
        "sex_conclusion": choice(
            "What the interval for sex shows", readings, WHY_NOT, lesson="ch3/logistic", limits=for_sex
        ),
    }


def plots(data, patient_cholesterol):
    model, ages = Logistic(FORMULA, data), np.arange(35, 76)
    axes = words.AGE.without_unit, words.RISK

    def risks(what, smoker):
        men = model.design.at(age=ages, male=1, smoker=smoker, cholesterol=patient_cholesterol)
        return plot.curve(what, ages, model.mean(men @ model.fit.b), on=axes)

    groups = {
        words.NON_SMOKERS: risks("the risk of non-smokers", 0),
        words.SMOKERS: risks("the risk of smokers", 1),
    }
    checks = {
        "curves": plot.all_of(*groups.values()),
        "labels": plot.axes(axes, ages, groups[words.SMOKERS]["y"]),
        "legend": plot.loosely(plot.legend("the right name for each curve", groups)),
    }
    return {"risk_plot": checks}


def teaching_point(data):
    """All four risk factors show as such."""
    model = Logistic(FORMULA, data)
    return all(model.b[term] > 0 and model.p[term] < 0.05 for term in model.terms[1:])

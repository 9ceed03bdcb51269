"""Exercise 8.1: build two models of readmission, and test them in another hospital."""

import numpy as np
import pandas as pd
from scipy import special

from autograder.key import (
    Given,
    Logistic,
    Simulated,
    choice,
    least_squares,
    logistic_fit,
    mistake,
    number,
    plot,
)


def simulate(rng):
    def hospital(n, intercept):
        age = rng.uniform(50, 90, n).round()
        admissions = rng.binomial(6, 0.2, n)
        heart_failure = rng.binomial(1, 0.3, n)
        log_odds = intercept + 0.05 * age + 0.5 * admissions + 0.9 * heart_failure
        readmitted = rng.binomial(1, 1 / (1 + np.exp(-log_odds)))
        table = {
            "readmitted": readmitted,
            "age": age,
            "admissions": admissions,
            "heart_failure": heart_failure,
        }
        markers = {f"marker_{number}": rng.normal(0, 1, n).round(2) for number in range(1, 18)}
        return pd.DataFrame(table | markers)

    return hospital(250, intercept=-5.5), hospital(3000, intercept=-6.2)


DATA = Simulated(simulate, tables=("data", "new_patients"))
GIVEN = {
    "patient_age": Given(75, own=range(60, 86)),
    "threshold": Given(0.25, own=[0.2, 0.22, 0.24, 0.26, 0.28, 0.3]),
}

BUILDING = "ch8/building"
PERFORMANCE = "ch8/performance"
SMALL = "readmitted ~ age + admissions + heart_failure"
LARGE = SMALL + "".join(f" + marker_{number}" for number in range(1, 18))
OWN_DATA = (
    "This is for the patients that the model was fitted to. Predict for new_patients, and use their outcomes."
)
REFITTED = (
    "This comes from fitting the model again in new_patients. Keep the first fit, and only predict for them."
)
OTHER_MODEL = "This is the figure for the other model. Check which one the task asks about."

WHY_NOT = {
    "a": "Predictions that are too extreme give a slope below 1, and yours is above 1.",
    "b": "Predictions that are too close together give a slope above 1, and yours is below 1.",
    "c": "A model that ranked patients backwards would have a negative slope, and a c-statistic below 0.5.",
    "d": "The slope is about the spread of the predictions. Their overall level shows in observed over expected.",
}


def c_statistic(outcome, score):
    cases, others = score[outcome == 1], np.sort(score[outcome == 0])
    beaten = np.searchsorted(others, cases, "left") + np.searchsorted(others, cases, "right")
    return beaten.sum() / 2 / len(cases) / len(others)


def slope(outcome, score, fit=logistic_fit):
    return fit(np.column_stack([np.ones(len(score)), score]), outcome).b[1]


class Validation:
    """A model's predictions in the second hospital."""

    def __init__(self, formula, data, new_patients):
        self.model = Logistic(formula, data)
        self.x = new_patients.assign(Intercept=1)[self.model.terms].to_numpy(dtype=float)
        self.outcome = new_patients["readmitted"].to_numpy(dtype=float)
        # Summing row by row gives identical patients identical values, so that they tie.
        self.log_odds = np.sum(self.x * self.model.fit.b, axis=1)
        self.risk = special.expit(self.log_odds)
        self.c = c_statistic(self.outcome, self.log_odds)
        self.apparent_c = c_statistic(self.model.y, np.sum(self.model.x * self.model.fit.b, axis=1))


def c_question(label, outcome, risk, c):
    flagged = (risk > 0.5).astype(float)
    return (
        number(label, c, lesson=PERFORMANCE)
        .mistake(
            "pairs reversed",
            1 - c,
            "This counts the pairs in the wrong order. Check which outcome is coded 1.",
        )
        .mistake(
            "classes for risks",
            c_statistic(outcome, flagged),
            "This uses yes-or-no predictions, cut at 0.5. The c-statistic needs the predicted risks themselves.",
        )
        .expecting(mistake("percent for proportion", 100 * c))
    )


def net_benefit_question(small, large, threshold):
    odds = threshold / (1 - threshold)

    def benefit(outcome, risk, weight=odds):
        return np.mean((risk >= threshold) * (outcome - (1 - outcome) * weight))

    outcome, risk = small.outcome, small.risk
    shares = np.array([np.mean((risk >= threshold) & (outcome == value)) for value in (1, 0)])
    weighting = "Weight each false positive by the odds of the threshold, t / (1 − t)."
    return (
        number("Net benefit", benefit(outcome, risk), lesson=PERFORMANCE)
        .also("from the rounded odds", benefit(outcome, risk, round(odds, 3)))
        .also("from shares to three figures", np.dot([float(f"{share:.3g}") for share in shares], [1, -odds]))
        .also("from shares to four decimals", shares.round(4) @ [1, -odds])
        .mistake(
            "counts not divided",
            benefit(outcome, risk) * len(risk),
            "This is the total for the hospital. Divide by the number of new patients.",
        )
        .mistake("false positives unweighted", benefit(outcome, risk, 1), weighting)
        .mistake("threshold for its odds", benefit(outcome, risk, threshold), weighting)
        .mistake("odds inverted", benefit(outcome, risk, 1 / odds), weighting)
        .mistake(
            "treating everyone",
            benefit(outcome, 1),
            "This visits everyone. Visit only those at or above the threshold.",
        )
        .mistake(
            "divided by those selected",
            benefit(outcome, risk) / np.mean(risk >= threshold),
            "Divide both counts by the number of all patients, not the number selected.",
        )
        .mistake("development data", benefit(small.model.y, small.model.fit.fitted), OWN_DATA)
        .mistake("wrong model", benefit(outcome, large.risk), OTHER_MODEL)
        .within(absolute=1e-9)  # The gains and losses can cancel exactly.
        .worth(2)
    )


def questions(data, new_patients, patient_age, threshold):
    small, large = Validation(SMALL, data, new_patients), Validation(LARGE, data, new_patients)
    outcome = large.outcome
    events, parameters = data["readmitted"].sum(), len(large.model.terms) - 1
    calibration = slope(outcome, large.log_odds)
    ratio = outcome.sum() / large.risk.sum()
    readings = {option for option, holds in {"a": calibration < 1.1, "b": calibration > 0.9}.items() if holds}
    return {
        "events_per_parameter": number("Events per parameter", events / parameters, lesson=BUILDING)
        .mistake(
            "patients for events",
            len(data) / parameters,
            "This counts all patients. Count only the readmitted.",
        )
        .mistake(
            "non-events",
            (len(data) - events) / parameters,
            "This counts the patients who were not readmitted.",
        )
        .mistake(
            "new patients' events",
            outcome.sum() / parameters,
            "Count the events in data, to which the model was fitted.",
        )
        .mistake("intercept counted", events / (parameters + 1), "Leave the intercept out of the parameters.")
        .mistake("wrong model", events / (len(small.model.terms) - 1), OTHER_MODEL),
        "risk": small.model.risk(age=patient_age, admissions=2, heart_failure=1).taught_in(BUILDING),
        "apparent_c": c_question(
            "Apparent c-statistic", large.model.y, large.model.fit.fitted, large.apparent_c
        )
        .mistake(
            "new patients for own data",
            large.c,
            "This is for new_patients. Apparent means in the model's own data.",
        )
        .mistake("wrong model", small.apparent_c, OTHER_MODEL),
        "large_c": c_question("c-statistic of the large model in new patients", outcome, large.risk, large.c)
        .mistake("development data", large.apparent_c, OWN_DATA)
        .mistake("refitted", lambda: c_statistic(outcome, logistic_fit(large.x, outcome).fitted), REFITTED)
        .mistake("wrong model", small.c, OTHER_MODEL),
        "small_c": c_question("c-statistic of the small model in new patients", outcome, small.risk, small.c)
        .mistake("development data", small.apparent_c, OWN_DATA)
        .mistake("wrong model", large.c, OTHER_MODEL),
        "calibration_slope": number("Calibration slope", calibration, lesson=PERFORMANCE, printed=4)
        .mistake("development data", 1, "A slope of 1 is guaranteed in the data that a model was fitted to.")
        .mistake(
            "risk for linear predictor",
            lambda: slope(outcome, large.risk),
            "This regresses on the predicted risk. Use its log-odds, the linear predictor.",
        )
        .mistake(
            "linear for logistic",
            lambda: slope(outcome, large.log_odds, least_squares),
            "This is a least-squares slope. The outcome is binary, so use logistic regression.",
        )
        .mistake(
            "linear on the risk",
            lambda: slope(outcome, large.risk, least_squares),
            "This is a least-squares line through the risks. Use logistic regression on their log-odds.",
        )
        .mistake(
            "exponentiated",
            np.exp(calibration),
            "The calibration slope is the coefficient itself, without np.exp.",
        )
        .mistake("wrong model", lambda: slope(outcome, small.log_odds), OTHER_MODEL)
        .worth(2),
        "observed_over_expected": number("Observed over expected", ratio, lesson=PERFORMANCE)
        .also("from the rounded expected number", outcome.sum() / large.risk.sum().round())
        .also("from rounded risks", outcome.mean().round(3) / large.risk.mean().round(3))
        .mistake("ratio inverted", 1 / ratio, "This is expected over observed. Turn it the other way up.")
        .mistake("development data", 1, "A ratio of 1 is guaranteed in the data that a model was fitted to.")
        .mistake("wrong model", outcome.sum() / small.risk.sum(), OTHER_MODEL),
        "slope_meaning": choice("What the calibration slope means", readings, WHY_NOT, lesson=PERFORMANCE),
        "net_benefit": net_benefit_question(small, large, threshold),
    }


def teaching_point(data, new_patients):
    small, large = Validation(SMALL, data, new_patients), Validation(LARGE, data, new_patients)
    return (
        large.apparent_c > small.apparent_c
        and large.c < small.c
        and slope(large.outcome, large.log_odds) < 0.9
    )


def plots(data, new_patients):
    b = Logistic(LARGE, data).b
    log_odds = sum(b[term] * new_patients[term].to_numpy() for term in list(b)[1:]) + b["Intercept"]
    order = np.argsort(log_odds).reshape(10, -1)
    predicted = (1 / (1 + np.exp(-log_odds)))[order].mean(axis=1)
    observed = new_patients["readmitted"].to_numpy()[order].mean(axis=1)
    what = "ten groups of the new patients"
    checks = {
        "groups": plot.any_of(
            *(plot.points(what, unit * predicted, unit * observed, within=0.01) for unit in (1, 100))
        ),
        "diagonal": plot.any_of(
            *(plot.curve("the diagonal", unit * predicted, unit * predicted) for unit in (1, 100))
        ),
        "labels": plot.all_of(
            plot.label('"predicted"', "predict|expect|estimat", axis="x"),
            plot.label('"observed"', "observ|actual|fraction|proportion", axis="y"),
        ),
    }
    return {"calibration_plot": checks}

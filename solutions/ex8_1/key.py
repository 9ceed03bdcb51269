"""Exercise 8.1: build two models of readmission, and test them in another hospital."""

import numpy as np
import pandas as pd

from autograder.key import Given, Logistic, Simulated, Validation, choice, plot, words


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

SMALL = "readmitted ~ age + admissions + heart_failure"
LARGE = SMALL + "".join(f" + marker_{number}" for number in range(1, 18))
WHY_NOT = {
    "a": "Predictions that are too extreme give a slope below 1, and yours is above 1.",
    "b": "Predictions that are too close together give a slope above 1, and yours is below 1.",
    "c": "A model that ranked patients backwards would have a negative slope, and a c-statistic below 0.5.",
    "d": "The slope is about the spread of the predictions. Their overall level shows in observed over expected.",
}


def readings(slope):
    """Near 1, either reading can be defended."""
    return {option for option, holds in {"a": slope < 1.1, "b": slope > 0.9}.items() if holds}


def validated(data, new_patients):
    return (Validation(Logistic(formula, data), new_patients) for formula in (SMALL, LARGE))


def questions(data, new_patients, patient_age, threshold):
    small, large = validated(data, new_patients)
    slope = large.calibration_slope()
    return {
        "events_per_parameter": large.model.events_per_parameter().mistake(
            "new patients' events",
            large.outcome.sum() / 20,
            "Count the events in data, to which the model was fitted.",
        ),
        "risk": small.model.risk(age=patient_age, admissions=2, heart_failure=1).taught_in("ch8/building"),
        "apparent_c": large.apparent_c(),
        "large_c": large.c_statistic().labelled("c-statistic of the large model in new patients"),
        "small_c": small.c_statistic().labelled("c-statistic of the small model in new patients"),
        "calibration_slope": slope.worth(2),
        "observed_over_expected": large.observed_over_expected(),
        "slope_meaning": choice(
            "What the calibration slope means", readings, WHY_NOT, lesson="ch8/performance", slope=slope
        ),
        "net_benefit": small.net_benefit(threshold).worth(2),
    }


def plots(data, new_patients):
    b = Logistic(LARGE, data).b
    log_odds = sum(b[term] * new_patients[term].to_numpy() for term in list(b)[1:]) + b["Intercept"]
    order = np.argsort(log_odds).reshape(10, -1)
    predicted = (1 / (1 + np.exp(-log_odds)))[order].mean(axis=1)
    observed = new_patients["readmitted"].to_numpy()[order].mean(axis=1)
    axes = words.PREDICTED_RISK, words.OBSERVED_RISK
    checks = {
        "groups": plot.points("ten groups of the new patients", predicted, observed, within=0.01, on=axes),
        # The highest group may lie far to the right of where a diagonal needs to end.
        "diagonal": plot.curve("the diagonal", predicted[:-1], predicted[:-1], on=axes),
        "labels": plot.axes(axes, predicted, observed),
    }
    return {"calibration_plot": checks}


def teaching_point(data, new_patients):
    small, large = validated(data, new_patients)
    return (
        large.apparent_c().value > small.apparent_c().value
        and large.c_statistic().value < small.c_statistic().value
        and large.calibration_slope().value < 0.9
    )

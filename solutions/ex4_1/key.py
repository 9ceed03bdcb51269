"""Exercise 4.1: choosing what to adjust for."""

import numpy as np
import pandas as pd

from autograder.key import Linear, Simulated, choice, plot, words


def simulate(rng, n=300):
    age = rng.uniform(40, 75, n).round()
    bmi = rng.normal(30, 3.5, n).round(1)
    joined = rng.binomial(1, 1 / (1 + np.exp(-0.07 * (age - 58) - 0.2 * (bmi - 30))))
    weight_lost = (4 * joined + rng.normal(0, 2.5, n)).round(1)
    sbp = 62 + 0.7 * age + 1.4 * bmi - 3 * joined - 1.25 * weight_lost + rng.normal(0, 8, n)
    visits = (8 + 4 * joined + 0.2 * (sbp - 140) + rng.normal(0, 1.5, n)).round().clip(0)
    waist = (15 + 2.3 * bmi + 0.3 * age + rng.normal(0, 4, n)).round()
    waist[rng.uniform(0, 1, n) < 0.02 * (bmi - 20)] = np.nan
    baseline = {"age": age, "bmi": bmi, "waist": waist, "joined": joined}
    later = {"weight_lost": weight_lost, "sbp": sbp.round(), "visits": visits}
    return pd.DataFrame({**baseline, **later})


DATA = Simulated(simulate)

DIAGRAMS, MISSING = "ch4/causal-diagrams", "ch4/missing-data"
TOTAL = "sbp ~ joined + age + bmi"
LEFT_OPEN = (
    "This model leaves a back-door path open. Two baseline variables affect both joining and pressure."
)
WRONG_MODELS = [
    (
        "unadjusted for adjusted",
        "- age - bmi",
        "This is the crude comparison. Members differed before they joined.",
    ),
    ("confounder left out", "- age", LEFT_OPEN),
    ("confounder left out", "- bmi", LEFT_OPEN),
    (
        "adjusted for a mediator",
        "+ weight_lost",
        "This holds weight loss fixed, which is part of how joining works.",
    ),
    (
        "adjusted for a collider",
        "+ visits",
        "This adjusts for visits, which joining and pressure both cause.",
    ),
    ("adjusted for everything", "+ weight_lost + visits", "This has both weight loss and visits in it."),
]
CONFOUNDERS_DROPPED = "This model has lost the confounders. Keep the predictors of task 2, and add one more."
NOT_THE_AGE_EFFECT = {
    "a": "Age also acts by making people more likely to join, and this model holds joining fixed.",
    "b": "Age confounds the programme's effect, but its own coefficient is not confounded: nothing causes age.",
    "d": "The p-value says how precisely a coefficient is estimated, not what it is an estimate of.",
}
NOT_THE_GAPS = {
    "a": "The gaps are commoner at high BMI, so they are not completely at random.",
    "c": "Complete cases need less than that. The gaps may depend on a predictor that is in the model.",
    "d": "Fewer people mean less precision. Bias depends on why the values are missing, not on how many are.",
}


def questions(data):
    # The larger models come first, so that their own wrong models are tried before those of `total`.
    direct = Linear(f"{TOTAL} + weight_lost", data, simulated={"joined": -3})
    collider, with_waist = Linear(f"{TOTAL} + visits", data), Linear(f"{TOTAL} + waist", data)
    crude, total = Linear("sbp ~ joined", data), Linear(TOTAL, data, simulated={"joined": -8})
    # Dropping everyone with a gap wastes patients, but biases no model that adjusts for BMI.
    total.also("with waist too", "+ waist").also("on complete rows", data=data.dropna)
    for name, change, message in WRONG_MODELS:
        total.mistake(name, change, message, DIAGRAMS)
    for model in (direct, collider):
        model.mistake("confounders dropped", "- age - bmi", CONFOUNDERS_DROPPED, DIAGRAMS)
    return {
        "crude_effect": crude.coefficient("joined", adjusted=total)
        .labelled("Crude difference in pressure")
        .mistake(
            "one group's mean", sum(crude.b.values()), "This is the members' mean. Compare the two groups."
        ),
        "total_effect": total.coefficient("joined").labelled("Total effect", DIAGRAMS).worth(2),
        "total_ci": total.interval("joined").labelled("95% interval of the total effect", DIAGRAMS),
        "with_weight_lost": direct.coefficient("joined").labelled(
            "Estimate with weight loss added", DIAGRAMS
        ),
        "with_visits": collider.coefficient("joined").labelled("Estimate with visits added", DIAGRAMS),
        "age_meaning": choice("What age's coefficient means", "c", NOT_THE_AGE_EFFECT, lesson=DIAGRAMS),
        "n_used": with_waist.rows_used().labelled("Patients used with waist in the model"),
        "waist_vif": with_waist.vif("waist"),
        "gaps_verdict": choice("Whether complete cases are biased", "b", NOT_THE_GAPS, lesson=MISSING),
    }


def plots(data):
    def estimate(what, others):
        return plot.coefficient(f"the {what} estimate", Linear(f"sbp ~ joined + {others}", data), "joined")

    estimates = {
        "visit|collider": estimate("visits model's", "age + bmi + visits"),
        r"weight|\bwt\b|mediator|\bdirect": estimate("weight model's", "age + bmi + weight_lost"),
        words.UNADJUSTED: estimate("crude", "1"),
        rf"\bage|bmi|total|confound|baseline|{words.ADJUSTED}": estimate("total", "age + bmi"),
    }
    checks = {
        "estimates": plot.in_one_panel("all four estimates with their intervals", *estimates.values()),
        "names": plot.loosely(plot.legend("the right name for each model", estimates)),
        "labels": plot.label("the unit", words.MMHG),
    }
    return {"estimates_plot": checks}


def teaching_point(data):
    formulas = "sbp ~ joined", TOTAL, f"{TOTAL} + weight_lost", f"{TOTAL} + visits"
    crude, total, direct, collider = (Linear(formula, data) for formula in formulas)
    effect = total.b["joined"]
    ordered = collider.b["joined"] + 1 < effect < min(crude.b["joined"], direct.b["joined"]) - 1
    return effect < 0 and total.p["joined"] < 0.05 and ordered and collider.r2 > total.r2

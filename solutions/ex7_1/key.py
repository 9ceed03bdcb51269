"""Exercise 7.1: a trial with a baseline and three follow-up visits."""

import numpy as np
import pandas as pd

from autograder.key import Clustered, Linear, Simulated, choice, mistake, number, plot, step, words


def simulate(rng, n=160):
    usual = rng.normal(135, 15, 5 * n)
    screening = (usual + rng.normal(0, 11, 5 * n)).round()
    enrolled = np.flatnonzero(screening >= 140)[:n]
    treated = rng.permutation(np.arange(n) % 2)
    diabetes = rng.binomial(1, 0.4, n)
    sbp = ((usual[enrolled] - 9 * treated)[:, None] + rng.normal(0, 11, (n, 3))).round()

    data = pd.DataFrame({"patient": np.arange(1, n + 1), "treated": treated, "diabetes": diabetes})
    data["baseline"] = screening[enrolled]
    visits = data.loc[data.index.repeat(3)].reset_index(drop=True)
    visits["month"] = np.tile([1, 2, 3], n)
    visits["sbp"] = sbp.ravel()
    return data.assign(final=sbp[:, 2]), visits


DATA = Simulated(simulate, tables=("data", "visits"))

BASELINE, SUBGROUPS = "ch7/baseline-adjustment", "ch7/subgroups"
CHANGE, ANCOVA = "I(final - baseline) ~ treated", "final ~ treated + baseline"
REPEATED = "sbp ~ treated + baseline"
USED_CHANGE = (
    "This compares change scores, which forces the baseline slope to be 1. Make baseline a predictor."
)
BY_MONTH = "This groups the rows by month. It is the visits of one patient that are correlated."
WHY_NOT_PLACEBO = {
    "a": "The code gives placebo no effect at all. Look at how patients were chosen for the trial.",
    "b": "Everyone's usual pressure stays the same in this simulation. Look at how patients were chosen.",
    "d": "Both arms were enrolled by the same rule, and this change is within one arm. Randomisation did not fail.",
}
WHY_NOT_SUBGROUP = {
    "a": "Your interaction p-value is well above 0.05, so it gives no good evidence of a difference.",
    "b": "Your interaction p-value is below 0.05. That can be a false alarm, but it is some evidence.",
    "c": "No test can show that two effects are equal. Look at how wide the interaction's interval is.",
    "d": "Separate p-values compare each effect with zero. They never compare the effects with each other.",
}


def readings(p):
    """Near 0.05, either reading can be defended."""
    return {option for option, holds in {"a": p < 0.1, "b": p > 0.03}.items() if holds}


def questions(data, visits):
    change, ancova = Linear(CHANGE, data), Linear(ANCOVA, data, simulated={"treated": -9})
    change.mistake(
        "final values", "final ~ treated", "This compares final pressures. Use final minus baseline."
    )
    change.mistake(
        "ANCOVA for change score", "+ baseline", "This adjusts for baseline. Here, use treated alone."
    )
    ancova.mistake("change score for ANCOVA", CHANGE, USED_CHANGE)
    test = (
        Linear(f"{ANCOVA} + treated * diabetes", data)
        .p_value("treated:diabetes")
        .only("ordinary", "likelihood")
    )
    rows = Linear(REPEATED, visits).mistake(
        "no predictors", "sbp ~ 1", "Keep treated and baseline in the model."
    )
    repeated = Clustered(rows, "patient")
    placebo, drug = change.b["Intercept"], change.b["Intercept"] + change.b["treated"]
    before = data["baseline"].to_numpy()[data["treated"].to_numpy() == 0].mean()
    return {
        "placebo_change": number("Mean change on placebo", placebo, lesson=BASELINE, printed=2)
        .also(
            "from the two means",
            lambda after, before: after - before,
            after=step(before + placebo, 2),
            before=step(before, 2),
        )
        .expecting(mistake("sign reversed", -placebo))
        .mistake(
            "both arms", change.y.mean(), "This averages over both arms. Keep only the placebo patients."
        )
        .mistake(
            "wrong arm",
            drug,
            "This is the treated arm. Placebo patients have treated == 0.",
            same_as="sign reversed",
        ),
        "placebo_reason": choice("Why pressure changes on placebo", "c", WHY_NOT_PLACEBO, lesson=BASELINE),
        "change_effect": change.coefficient("treated")
        .also(
            "from the two mean changes",
            lambda drug, placebo: drug - placebo,
            drug=step(drug, 2),
            placebo=step(placebo, 2),
        )
        .mistake(
            "change within one arm", drug, "This is the change in the treated arm. Compare it with placebo."
        )
        .labelled("Effect from change scores", BASELINE),
        "ancova_effect": ancova.coefficient("treated").labelled("Effect from ANCOVA", BASELINE),
        "ancova_ci": ancova.interval("treated")
        .only("ordinary")
        .labelled("95% interval from ANCOVA", BASELINE),
        "interaction_p": test.labelled("Interaction p-value", SUBGROUPS),
        "subgroup_reading": choice(
            "What the subgroups show", readings, WHY_NOT_SUBGROUP, lesson=SUBGROUPS, p=test
        ),
        "naive_se": repeated.naive_error("treated").mistake(
            "final visit only",
            ancova.se["treated"],
            "This is from the final visit alone. Fit the formula to visits.",
        ),
        "clustered_se": repeated.standard_error("treated")
        .mistake("clustered by month", lambda: repeated.error_by("month", "treated"), BY_MONTH)
        .worth(2),
        "icc": repeated.icc(),
    }


def plots(data):
    fitted, drug = Linear(ANCOVA, data).fit.fitted, data["treated"].to_numpy() == 1
    before, after = data["baseline"].to_numpy(), data["final"].to_numpy()
    arms = {words.CONTROL: ("placebo", ~drug), words.TREATED: ("drug", drug)}
    dots = {
        word: plot.points(f"the {arm} arm as points", before[rows], after[rows])
        for word, (arm, rows) in arms.items()
    }
    lines = {
        word: plot.curve(f"the {arm} arm's line", before[rows], fitted[rows])
        for word, (arm, rows) in arms.items()
    }
    marks = {word: plot.any_of(dots[word], lines[word]) for word in arms}
    checks = {
        "points": plot.all_of(*dots.values()),
        "lines": plot.all_of(*lines.values(), plot.parallel()),
        "labels": plot.axes((words.BASELINE_PRESSURE, words.FINAL_PRESSURE), before, after),
        "legend": plot.loosely(plot.legend("the right name for each arm", marks)),
    }
    return {"trial_plot": checks}


def teaching_point(data, visits):
    rows = Linear(REPEATED, visits)
    return (
        Linear(CHANGE, data).b["Intercept"] < 0
        and Linear(ANCOVA, data).se["treated"] < Linear("final ~ treated", data).se["treated"]
        and Clustered(rows, "patient").standard_error("treated").value > 1.1 * rows.se["treated"]
    )

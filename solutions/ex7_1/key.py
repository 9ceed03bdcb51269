"""Exercise 7.1: a trial with a baseline and three follow-up visits."""

import numpy as np
import pandas as pd

from autograder.key import (
    ChangeScores,
    Clustered,
    Linear,
    Simulated,
    choice,
    plot,
    words,
)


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
ANCOVA, REPEATED = "final ~ treated + baseline", "sbp ~ treated + baseline"
ONE_VISIT = "This is from the final visit alone. Fit the formula to visits."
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
    trial = ChangeScores("final", "baseline", "treated", data, simulated={"treated": -9})
    ancova, by_diabetes = trial.ancova, Linear(f"{ANCOVA} + treated * diabetes", data)
    limits = ancova.interval("treated").only("ordinary")
    p = by_diabetes.p_value("treated:diabetes").only("ordinary", "likelihood")
    repeated = Clustered(Linear(REPEATED, visits), "patient")
    return {
        "placebo_change": trial.control_change().labelled("Mean change on placebo"),
        "placebo_reason": choice("Why pressure changes on placebo", "c", WHY_NOT_PLACEBO, lesson=BASELINE),
        "change_effect": trial.effect(),
        "ancova_effect": ancova.coefficient("treated").labelled("Effect from ANCOVA", BASELINE),
        "ancova_ci": limits.labelled("95% interval from ANCOVA", BASELINE),
        "interaction_p": p.labelled("Interaction p-value", SUBGROUPS),
        "subgroup_reading": choice(
            "What the subgroups show", readings, WHY_NOT_SUBGROUP, lesson=SUBGROUPS, p=p
        ),
        "naive_se": repeated.naive_error("treated").mistake(
            "final visit only", ancova.se["treated"], ONE_VISIT
        ),
        "clustered_se": repeated.standard_error("treated").worth(2),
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
        ChangeScores("final", "baseline", "treated", data).control_change().value < 0
        and Linear(ANCOVA, data).se["treated"] < Linear("final ~ treated", data).se["treated"]
        and Clustered(rows, "patient").standard_error("treated").value > 1.1 * rows.se["treated"]
    )

"""Exercise 7.1: a trial with a baseline and three follow-up visits."""

import numpy as np
import pandas as pd

from autograder.key import (
    Linear,
    Simulated,
    around,
    choice,
    mistake,
    number,
    plot,
    sandwich,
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

BASELINE = "ch7/baseline-adjustment"
SUBGROUPS = "ch7/subgroups"
CLUSTERS = "ch7/clustered-data"
VISITS = 3

ANCOVA = "final ~ treated + baseline"
REPEATED = "sbp ~ treated + baseline"
REVERSED = "The sign is reversed. Subtract in the order that the task gives."
USED_CHANGE = (
    "This compares change scores, which forces the baseline slope to be 1. Make baseline a predictor."
)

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


def robust_se(model, kind):
    return sandwich(model.fit, model.x, model.y, kind).se[model.terms.index("treated")]


def cluster_se(model, clusters):
    """With the small-sample factor that statsmodels and R's vcovCL apply by default."""
    influence = np.linalg.pinv(model.x)[model.terms.index("treated")] * model.residuals
    count = clusters.nunique()
    factor = count / (count - 1) * (len(model.y) - 1) / model.fit.df
    return np.linalg.norm(np.bincount(clusters, influence)) * np.sqrt(factor)


def baseline_questions(data):
    change = data["final"] - data["baseline"]
    in_placebo, in_treated = change.groupby(data["treated"]).mean()
    placebo = data[data["treated"] == 0]
    arms = np.array([in_placebo, in_treated])
    final_gap = data.groupby("treated")["final"].mean().diff()[1]
    change_score = Linear("I(final - baseline) ~ treated", data)
    ancova = Linear(ANCOVA, data, simulated={"treated": -9})
    effect = ancova.b["treated"]
    change_ends = around(
        change_score.b["treated"], change_score.fit.multiplier() * change_score.se["treated"]
    )
    return {
        "placebo_change": number("Mean change on placebo", in_placebo, lesson=BASELINE)
        .also("from means to two decimals", np.diff(placebo[["baseline", "final"]].mean().round(2)))
        .mistake("sign reversed", -in_placebo, REVERSED)
        .mistake("both arms", change.mean(), "This averages over both arms. Keep only the placebo patients.")
        .mistake("wrong arm", in_treated, "This is the treated arm. Placebo patients have treated == 0."),
        "placebo_reason": choice("Why pressure changes on placebo", "c", WHY_NOT_PLACEBO, lesson=BASELINE),
        "change_effect": number(
            "Effect from change scores", in_treated - in_placebo, lesson=BASELINE, printed=4
        )
        .also("from means to three figures", np.diff([float(f"{mean:.3g}") for mean in arms]))
        .also("from means to two decimals", np.diff(arms.round(2)))
        .mistake("sign reversed", in_placebo - in_treated, REVERSED)
        .mistake(
            "change within one arm",
            in_treated,
            "This is the change in the treated arm. Compare it with placebo.",
        )
        .mistake(
            "final values",
            final_gap,
            "This compares final pressures. Use final minus baseline.",
        )
        .mistake(
            "ANCOVA for change score", effect, "This model adjusts for baseline. Here, use treated alone."
        ),
        "ancova_effect": ancova.coefficient("treated")
        .mistake("change score for ANCOVA", change_score.b["treated"], USED_CHANGE)
        .mistake("sign reversed", -effect, REVERSED)
        .mistake(
            "baseline slope",
            ancova.b["baseline"],
            "This is the coefficient of baseline. Take that of treated.",
        )
        .labelled("Effect from ANCOVA")
        .taught_in(BASELINE),
        "ancova_ci": ancova.interval("treated")
        .also("HC3 errors with t", around(effect, ancova.fit.multiplier() * robust_se(ancova, "HC3")), 3)
        .also("HC3 errors with z", around(effect, 1.959964 * robust_se(ancova, "HC3")), 3)
        .mistake("change score for ANCOVA", change_ends, USED_CHANGE)
        .labelled("95% interval from ANCOVA")
        .taught_in(BASELINE),
    }


def subgroup_questions(data):
    model = Linear("final ~ treated * diabetes + baseline", data)
    p = model.p["treated:diabetes"]
    b = model.b["treated:diabetes"]
    readings = {option for option, holds in {"a": p < 0.1, "b": p > 0.03}.items() if holds}
    return {
        "interaction_p": model.p_value("treated:diabetes")
        .mistake(
            "coefficient for p-value", b, "This is the interaction's coefficient. P-values are in .pvalues."
        )
        .mistake(
            "main effect left out",
            lambda: Linear(ANCOVA + " + treated:diabetes", data).p["treated:diabetes"],
            "This model has the product but not diabetes itself. Write treated * diabetes.",
        )
        .mistake(
            "main effect for interaction",
            model.p["diabetes"],
            "This tests the row for diabetes alone. The interaction is the row with a colon in its name.",
        )
        .mistake(
            "effect within a subgroup",
            model.p["treated"],
            "This tests the drug in patients without diabetes. The interaction is the row with a colon in its name.",
        )
        .mistake(
            "baseline left out",
            lambda: Linear("final ~ treated * diabetes", data).p["treated:diabetes"],
            "This model leaves out baseline. Keep it in when you add the interaction.",
        )
        .labelled("Interaction p-value")
        .taught_in(SUBGROUPS),
        "subgroup_reading": choice("What the subgroups show", readings, WHY_NOT_SUBGROUP, lesson=SUBGROUPS),
    }


def cluster_questions(data, visits):
    """With the same visits for everyone, GEE and the mixed model follow exactly from the patients' means."""
    rows = Linear(REPEATED, visits)
    by_patient = visits.groupby("patient")
    means = Linear(REPEATED, by_patient.mean())
    n, k = len(means.y), len(means.terms)
    plain, corrected = robust_se(means, "HC0"), cluster_se(rows, visits["patient"])
    within = by_patient["sbp"].var().mean()
    between = means.variance - within / VISITS
    between_ml = means.variance * (n - k) / n - within / VISITS
    icc = between / (between + within)
    rounded = [float(f"{variance:.3g}") for variance in (between, within)]

    residuals = rows.residuals.reshape(n, VISITS)
    pair_products = (np.sum(residuals.sum(axis=1) ** 2) - np.sum(residuals**2)) / 2
    working_correlation = pair_products / (n * VISITS * (VISITS - 1) / 2 - k) / rows.variance
    # A mixed model's optimiser stops just short of the optimum, which can tip the third figure: hence `within`.
    return {
        "naive_se": rows.standard_error("treated")
        .mistake(
            "estimate for standard error",
            rows.b["treated"],
            "This is the estimate. Standard errors are in .bse.",
        )
        .mistake(
            "clustered for naive",
            corrected,
            "This allows for clustering. Here, use the plain least-squares fit.",
        )
        .mistake(
            "final visit only",
            lambda: Linear(ANCOVA, data).se["treated"],
            "This is from the ANCOVA of the final visit. Fit the formula to visits.",
        )
        .labelled("Standard error that ignores clustering")
        .taught_in(CLUSTERS),
        "clustered_se": number(
            "Standard error that allows for clustering", corrected, lesson=CLUSTERS, printed=3
        )
        .also("GEE, or cluster-robust with no correction", plain, 3)
        .also("corrected for the number of clusters only", plain * np.sqrt(n / (n - 1)), 3)
        .also("bias-reduced GEE", robust_se(means, "HC3"), 3)
        .also(
            "GEE's model-based error", rows.se["treated"] * np.sqrt(1 + (VISITS - 1) * working_correlation), 3
        )
        .also("a mixed model by REML, or patient means", means.se["treated"], 3)
        .also("a mixed model by maximum likelihood", means.se["treated"] * np.sqrt((n - k) / n), 3)
        .mistake("clustering ignored", rows.se["treated"], "This treats every visit as a new patient.")
        .mistake(
            "robust but not clustered",
            robust_se(rows, "HC3"),
            "HC errors allow for unequal spread, but still treat visits as independent. Group by patient.",
        )
        .mistake(
            "clustered by month",
            cluster_se(rows, visits["month"]),
            "This groups the rows by month. It is the visits of one patient that are correlated.",
        )
        .within(absolute=0.0052)
        .worth(2),
        "icc": number("Intraclass correlation", icc, lesson=CLUSTERS)
        .also("maximum likelihood", between_ml / (between_ml + within))
        .also("from variances to three figures", rounded[0] / sum(rounded))
        .also("the working correlation of GEE", working_correlation)
        .mistake(
            "within for between",
            1 - icc,
            "This is the share within patients. The ICC is the share between them.",
        )
        .mistake("ratio for share", between / within, "Divide by the total variance, between plus within.")
        .mistake(
            "SDs for variances",
            np.sqrt(abs(between)) / (np.sqrt(abs(between)) + np.sqrt(within)),
            "This uses standard deviations. The ICC is a ratio of variances.",
        )
        .expecting(mistake("percent for proportion", 100 * icc))
        .within(absolute=0.0006),
    }


def questions(data, visits):
    return baseline_questions(data) | subgroup_questions(data) | cluster_questions(data, visits)


def teaching_point(data, visits):
    placebo = data[data["treated"] == 0]
    rows = Linear(REPEATED, visits)
    return (
        placebo["final"].mean() < placebo["baseline"].mean()
        and Linear(ANCOVA, data).se["treated"] < Linear("final ~ treated", data).se["treated"]
        and cluster_se(rows, visits["patient"]) > 1.1 * rows.se["treated"]
    )


def plots(data):
    fitted, drug = Linear(ANCOVA, data).fit.fitted, data["treated"].to_numpy() == 1
    before, after = data["baseline"].to_numpy(), data["final"].to_numpy()
    arms = {
        "placebo|control|untreated": ("placebo", ~drug),
        r"drug|active|\btreat(ed|ment)\b(?!: \d)": ("drug", drug),
    }
    dots = {
        word: plot.points(f"the {arm} arm as points", before[rows], after[rows])
        for word, (arm, rows) in arms.items()
    }
    lines = {
        word: plot.curve(f"the {arm} arm's line", before[rows], fitted[rows])
        for word, (arm, rows) in arms.items()
    }
    checks = {
        "points": plot.all_of(*dots.values()),
        "lines": plot.all_of(*lines.values()),
        "labels": plot.all_of(
            plot.label("baseline and its unit", "baseline|start|before|initial", "mm ?hg", axis="x"),
            plot.label("the unit", "mm ?hg", axis="y"),
        ),
        "legend": plot.legend(
            "the right name for each arm", {word: plot.any_of(dots[word], lines[word]) for word in arms}
        ),
    }
    return {"trial_plot": checks}

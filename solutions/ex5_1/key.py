"""Exercise 5.1: risk ratios, standardised risks and the number needed to treat."""

import numpy as np
import pandas as pd

from autograder.key import (
    Logistic,
    Risks,
    Simulated,
    choice,
    log_link,
    mistake,
    plot,
)


def simulate(rng, n=1500):
    female = rng.binomial(1, 0.55, n)
    hours = rng.uniform(0.5, 4, n).round(1)
    treated = rng.binomial(1, 1 / (1 + np.exp(2.2 - 1.2 * female - 0.5 * hours)))
    log_odds = -2.3 - 1.1 * treated + 1.2 * female + 0.5 * hours
    vomited = rng.binomial(1, 1 / (1 + np.exp(-log_odds)))
    return pd.DataFrame({"female": female, "hours": hours, "treated": treated, "vomited": vomited})


DATA = Simulated(simulate)

WHY_NOT = {
    "a": "The odds ratio is a ratio of odds. With so common an outcome, it overstates the fall in risk.",
    "b": "The risk difference depends on the risk without treatment, so the NNT differs between populations.",
    "c": "A smaller NNT needs a larger risk difference. Work out the difference for men with short operations.",
}


def fit(data):
    return Logistic("vomited ~ treated + female + hours", data, simulated={"treated": -1.1})


def crude_ratio(risks, data):
    untreated, treated = data.groupby("treated")["vomited"].sum()
    return (
        risks.crude_ratio()
        .mistake(
            "counts for risks",
            treated / untreated,
            "This compares the numbers who vomited. Divide each by the size of its group first.",
        )
        .mistake("difference for ratio", np.diff(risks.crude), "This subtracts the two risks. Divide them.")
    )


def number_needed(risks):
    needed = 1 / np.ptp(risks.standardised)
    question = risks.number_needed().expecting(
        mistake("crude for standardised", np.ceil(1 / np.ptp(risks.crude)))
    )
    if np.floor(needed) == np.round(needed):
        return question
    return question.mistake(
        "NNT rounded down",
        np.floor(needed),
        "This is rounded down, which overstates the benefit. The custom is to round up.",
    )


def questions(data):
    model = fit(data)
    risks = Risks(model, "treated")
    by_poisson = np.exp(risks.designs @ log_link(model.x, model.y, binomial=False).b).mean(axis=1)

    def from_logistic(question, otherwise):
        return question.mistake(
            "Poisson for logistic",
            otherwise,
            "This comes from the Poisson model. Predict from the logistic one.",
        )

    return {
        "crude_rr": crude_ratio(risks, data),
        "adjusted_or": model.odds_ratio("treated"),
        "adjusted_rr": risks.ratio(),
        "adjusted_rr_ci": risks.ratio_interval(),
        "risk_treated": from_logistic(risks.risk(1), by_poisson[1]).labelled("Risk if all were treated"),
        "risk_untreated": from_logistic(risks.risk(0), by_poisson[0]).labelled("Risk if none were treated"),
        "risk_difference": from_logistic(risks.difference(), np.diff(by_poisson)),
        "nnt": number_needed(risks),
        "difference_ci": risks.difference_interval(),
        "elsewhere": choice("The drug in lower-risk patients", "d", WHY_NOT, lesson="ch5/standardisation"),
    }


def teaching_point(data):
    model = fit(data)
    risks = Risks(model, "treated")
    crude, adjusted = (pair[1] / pair[0] for pair in (risks.crude, risks.standardised))
    return model.p["treated"] < 0.05 and np.exp(model.b["treated"]) + 0.05 < adjusted < min(1, crude - 0.1)


def plots(data):
    lower, upper = Risks(fit(data), "treated").difference_interval().right[0].value
    centre, spread = (lower + upper) / 2, (upper - lower) / 3.92
    what = "a histogram of resampled differences"
    checks = {
        "histogram": plot.any_of(
            *(plot.histogram(what, scale * centre, scale * spread) for scale in (1, 100))
        ),
        "limits": plot.all_of(plot.percentile(2.5), plot.percentile(97.5)),
        "labels": plot.labelled(),
    }
    return {"bootstrap_plot": checks}

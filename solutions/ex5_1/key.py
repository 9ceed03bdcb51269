"""Exercise 5.1: risk ratios, standardised risks and the number needed to treat."""

import numpy as np
import pandas as pd

from autograder.key import Logistic, Risks, Simulated, choice, plot, words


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


def questions(data):
    model = fit(data)
    risks = Risks(model, "treated")
    return {
        "crude_rr": risks.crude_ratio(),
        "adjusted_or": model.odds_ratio("treated"),
        "adjusted_rr": risks.ratio(),
        "adjusted_rr_ci": risks.ratio_interval(),
        "risk_treated": risks.risk(1).labelled("Risk if all were treated"),
        "risk_untreated": risks.risk(0).labelled("Risk if none were treated"),
        "risk_difference": risks.difference(),
        "nnt": risks.number_needed(),
        "difference_ci": risks.difference_interval(),
        "elsewhere": choice("The drug in lower-risk patients", "d", WHY_NOT, lesson="ch5/standardisation"),
    }


def plots(data):
    lower, upper = Risks(fit(data), "treated").difference_interval().right[0].value
    centre, spread = (lower + upper) / 2, (upper - lower) / 3.92
    axes = words.RISK_DIFFERENCE, words.COUNT
    checks = {
        "histogram": plot.histogram("a histogram of resampled differences", centre, spread, on=axes[0]),
        "limits": plot.all_of(plot.percentile(2.5), plot.percentile(97.5)),
        "labels": plot.axes(axes, (lower, upper)),
    }
    return {"bootstrap_plot": checks}


def teaching_point(data):
    model = fit(data)
    risks = Risks(model, "treated")
    crude, adjusted = (pair[1] / pair[0] for pair in (risks.crude, risks.standardised))
    return model.p["treated"] < 0.05 and np.exp(model.b["treated"]) + 0.05 < adjusted < min(1, crude - 0.1)

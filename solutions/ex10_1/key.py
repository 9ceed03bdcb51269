"""Exercise 10.1: rates, overdispersion and an ordered outcome."""

import numpy as np
import pandas as pd

from autograder.key import (
    NegativeBinomial,
    Poisson,
    ProportionalOdds,
    Simulated,
    choice,
    number,
    plot,
    step,
    words,
)

RATES = "ch10/rates"
FORMULA = "attacks ~ treated + severe + offset(np.log(years))"


def simulate(rng, n=800):
    severe = rng.binomial(1, 0.4, n)
    treated = rng.binomial(1, 0.3 + 0.35 * severe)
    years = (rng.uniform(0.5, 3, n) * (1 - 0.4 * treated)).round(2)

    # Each patient has a personal rate. These factors have mean 1 and variance 0.5.
    personal = rng.gamma(2, 0.5, n)
    rate = personal * np.exp(0.3 - 0.45 * treated + 0.9 * severe)
    attacks = rng.poisson(rate * years)

    symptoms = rng.logistic(-0.7 * treated + 1.2 * severe)
    breathless = np.digitize(symptoms, [-1, 0.5, 2])

    data = pd.DataFrame({"treated": treated, "severe": severe, "years": years})
    return data.assign(attacks=attacks, breathless=breathless)


DATA = Simulated(simulate)

WHY_NOT = {
    "a": "The extra parameter is needed. Without it the interval is narrower only because it is wrong.",
    "c": "Both models allow for the length of follow-up, through the offset.",
    "d": "Both models estimate a rate ratio. They differ in how much they expect the counts to vary.",
}
PER_PATIENT = "This divides by the number of patients. Divide by their total time."
MEAN_OF_RATES = "This averages the patients' own rates. Divide the total attacks by the total time."


def crude_questions(data):
    def totals(values):
        return np.bincount(data["treated"], weights=values)

    attacks, patients = totals(data["attacks"]), totals(None)
    untreated, treated = attacks / totals(data["years"])
    per_patient, mean_of_rates = attacks / patients, totals(data["attacks"] / data["years"]) / patients
    rate = (
        number("Rate in the treated", treated, lesson=RATES)
        .mistake("counts for rates", per_patient[1], PER_PATIENT)
        .mistake("mean of the rates", mean_of_rates[1], MEAN_OF_RATES)
        .rarely(
            "both groups",
            attacks.sum() / data["years"].sum(),
            "This is the rate in everyone. Use the treated.",
        )
        .mistake("other group", untreated, "This is the rate in the untreated patients.")
        .mistake(
            "wrong unit of time", 1000 * treated, "This is per 1,000 person-years. Give the rate for one."
        )
    )
    ratio = (
        number(
            "Crude rate ratio",
            lambda treated, untreated: treated / untreated,
            lesson=RATES,
            printed=2,
            treated=step(treated, called="the rate in the treated"),
            untreated=step(untreated, called="the rate in the untreated"),
        )
        .mistake("counts for rates", per_patient[1] / per_patient[0], PER_PATIENT)
        .mistake("mean of the rates", mean_of_rates[1] / mean_of_rates[0], MEAN_OF_RATES)
        .mistake(
            "ratio of totals",
            attacks[1] / attacks[0],
            "This compares the total attacks. Divide each by its time.",
        )
        .rarely("difference for ratio", treated - untreated, "This subtracts the two rates. Divide them.")
        .mistake("inverted ratio", untreated / treated, "This ratio is upside down. Put the treated on top.")
    )
    return {"rate_treated": rate, "crude_ratio": ratio}


def questions(data):
    poisson = Poisson(FORMULA, data, simulated={"treated": -0.45})
    spread = NegativeBinomial(FORMULA, data, simulated={"treated": -0.45})
    ordinal = ProportionalOdds("breathless ~ treated + severe", data, simulated={"treated": -0.7})
    return {
        **crude_questions(data),
        "poisson_ratio": poisson.rate_ratio("treated").labelled("Poisson rate ratio"),
        "dispersion": poisson.dispersion().only("Pearson"),
        "nb_ratio": spread.rate_ratio("treated").labelled("Negative binomial rate ratio"),
        "nb_ratio_ci": spread.rate_ratio_interval("treated"),
        "alpha": spread.alpha(),
        "narrower": choice(
            "Why the Poisson interval is narrower", "b", WHY_NOT, lesson="ch10/overdispersion"
        ),
        "common_or": ordinal.odds_ratio("treated").labelled("Common odds ratio"),
        "common_or_ci": ordinal.odds_ratio_interval("treated"),
    }


def teaching_point(data):
    poisson, spread = Poisson(FORMULA, data), NegativeBinomial(FORMULA, data)
    return poisson.dispersion().value > 1.5 and spread.b["treated"] < 0 and spread.p["treated"] < 0.05


def plots(data):
    poisson = plot.ratio("the Poisson estimate with its interval", Poisson(FORMULA, data), "treated")
    spread = plot.ratio(
        "the negative binomial estimate with its interval", NegativeBinomial(FORMULA, data), "treated"
    )
    checks = {
        "estimates": plot.all_of(poisson, spread),
        "names": plot.legend(
            "the name of each model", {words.NEGATIVE_BINOMIAL: spread, words.POISSON: poisson}
        ),
        "axis": plot.all_of(plot.log_axis(), plot.reference(1), plot.label("the ratio", words.RATE_RATIO)),
    }
    return {"ratio_plot": checks}

"""Exercise 1.1: risk, odds and their ratios from a 2×2 table."""

import pandas as pd

from autograder.key import Simulated, TwoByTwo, choice


def simulate(rng, n=600):
    smoker = rng.binomial(1, 0.35, n)
    complication = rng.binomial(1, 0.2 + 0.2 * smoker)
    return pd.DataFrame({"smoker": smoker, "complication": complication})


DATA = Simulated(simulate)

WHY_NOT = {
    "a": "'Times as likely' compares risks. The odds ratio compares odds, and here it is the larger of the two.",
    "b": "A ratio has no units. Percentage points belong to the risk difference.",
    "d": "These patients chose whether to smoke, and nobody was made to stop. A table shows an association.",
}


def questions(data):
    table = TwoByTwo("complication ~ smoker", data, "smokers", "non-smokers")
    return {
        "risk_smokers": table.risk(),
        "odds_smokers": table.odds(),
        "risk_difference": table.risk_difference(),
        "risk_ratio": table.risk_ratio(),
        "odds_ratio": table.odds_ratio(),
        "odds_ratio_ci": table.odds_ratio_interval(),
        "ratio_meaning": choice("What the odds ratio means", "c", WHY_NOT, lesson="ch1/risk-and-odds"),
    }


def teaching_point(data):
    """The odds ratio visibly overstates the risk ratio."""
    table = TwoByTwo("complication ~ smoker", data)
    return table.odds_ratio().value > 1.1 * table.risk_ratio().value

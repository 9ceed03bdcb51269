"""Exercise 11.1: a matched case-control study."""

from functools import cache

import numpy as np

from autograder.key import (
    ConditionalLogistic,
    Logistic,
    MantelHaenszel,
    Sampled,
    choice,
    mistake,
    number,
    row,
    step,
)

SAMPLING, MATCHING = "ch11/sampling", "ch11/matching"
CREATININE = "np.log2(creatinine)"

DATA = Sampled(
    "light_chains.csv",
    columns=["matched_set", "case", "age", "male", "high_flc", "creatinine"],
    rows=400,
    together="matched_set",
)

WHY_NOT = {
    "a": "The number of controls was chosen, so the proportion who are cases is not a risk.",
    "b": "Each case has controls of the same age, so the study has no information on the effect of age.",
    "d": "That needs risks, and also the effect of a treatment. This study gives neither.",
}
APPARENT_RISK = (
    "This is the share of cases in an exposure group. Find the share exposed among the cases or the controls."
)


def exposed_share(label, exposed, unexposed, apparent_risk, other_group, everyone):
    share = exposed / (exposed + unexposed)
    return (
        number(label, share, lesson=SAMPLING)
        .mistake("grouped by exposure", apparent_risk, APPARENT_RISK)
        .mistake(
            "other group", other_group, "This is for the other group. Cases are coded 1, and controls 0."
        )
        .rarely("grand total", exposed / everyone, "This divides by everyone. Divide by the group alone.")
        .rarely("count for proportion", exposed, "This is a count. Divide it by the size of the group.")
        .mistake("odds for proportion", exposed / unexposed, "These are the odds. Divide by the whole group.")
        .expecting(mistake("percent for proportion", 100 * share))
    )


def crude_questions(data):
    d, b, c, a = np.bincount(2 * data["case"] + data["high_flc"])
    cases, controls = a / (a + c), b / (b + d)
    odds_ratio = (
        number(
            "Crude odds ratio",
            lambda cases, controls: cases / (1 - cases) / (controls / (1 - controls)),
            lesson=SAMPLING,
            printed=2,
            cases=step(cases, called="the share of cases exposed"),
            controls=step(controls, called="the share of controls exposed"),
        )
        .mistake(
            "proportions for odds", cases / controls, "This divides the two proportions. Divide the odds."
        )
        .mistake(
            "risk ratio",
            a / (a + b) / (c / (c + d)),
            "This is a risk ratio from the table, which depends on the number of controls. Use the odds ratio.",
        )
        .expecting(
            mistake("inverted OR", b * c / (a * d)), mistake("log-odds for OR", np.log(a * d / (b * c)))
        )
    )
    return {
        "exposed_cases": exposed_share("Cases exposed", a, c, a / (a + b), controls, len(data)),
        "exposed_controls": exposed_share("Controls exposed", b, d, c / (c + d), cases, len(data)),
        "crude_or": odds_ratio,
    }


def informative_sets(data):
    exposed = np.bincount(data["matched_set"].factorize()[0], data["high_flc"]).astype(int)
    none, one, two, three = np.bincount(exposed, minlength=4)
    question = (
        row("Informative sets", one + two, lesson=MATCHING)
        .mistake(
            "uninformative sets",
            none + three,
            "This counts the sets whose members all have the same exposure.",
        )
        .mistake(
            "one exposed only", one, "A set with two exposed members and one unexposed member also counts."
        )
    )
    question = question.rarely(
        "sets with no exposure counted", none + one + two, "This includes sets in which nobody is exposed."
    )
    question = question.rarely("people for sets", 3 * (one + two), "This counts people. Count the sets.")
    question = question.rarely("two exposed only", two, "A set with one exposed member also counts.")
    message = "This includes sets in which all three are exposed. Those give no information."
    return question.mistake("all exposed counted", one + two + three, message) if three else question


def adjusted_model(data):
    return (
        ConditionalLogistic(f"case ~ high_flc + {CREATININE} + strata(matched_set)", data)
        .mistake(
            "creatinine not logged",
            f"- {CREATININE} + creatinine",
            "Your model has creatinine itself. Use its logarithm to base 2.",
        )
        .mistake(
            "natural logarithm",
            f"- {CREATININE} + np.log(creatinine)",
            "This uses the natural logarithm of creatinine. One unit is a doubling only with base 2.",
        )
    )


def adjusted_questions(data):
    model = adjusted_model(data)
    unconditional = cache(lambda: Logistic(f"case ~ high_flc + {CREATININE} + age + male", data))

    def ask(question, term):
        return question(model, term).mistake(
            "matching ignored",
            lambda: question(unconditional(), term).value,
            "This comes from ordinary logistic regression with age and sex. The task asks for the conditional model.",
        )

    def ratio(fit, term):
        return fit.odds_ratio(term)

    def limits(fit, term):
        return fit.odds_ratio_interval(term)

    return {
        "adjusted_or": ask(ratio, "high_flc").labelled("Adjusted odds ratio for high light chains"),
        "adjusted_or_ci": ask(limits, "high_flc").labelled("95% interval of that odds ratio"),
        "creatinine_or": ask(ratio, CREATININE).labelled("Odds ratio for a doubling of creatinine"),
    }


def questions(data):
    adjusted = adjusted_questions(data)  # First, so that its messages win over those of the smaller model.
    pooled = MantelHaenszel("case ~ high_flc + strata(matched_set)", data)
    return {
        **crude_questions(data),
        "n_informative": informative_sets(data),
        "mh_or": pooled.odds_ratio("high_flc").labelled("Mantel–Haenszel odds ratio"),
        **adjusted,
        "can_estimate": choice("What the study can estimate", "c", WHY_NOT, lesson=MATCHING),
    }


def teaching_point(data):
    """Kidney function accounts for part of the association, and not for all of it."""
    alone = ConditionalLogistic("case ~ high_flc + strata(matched_set)", data)
    return 0 < adjusted_model(data).b["high_flc"] < alone.b["high_flc"]

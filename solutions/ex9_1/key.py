"""Exercise 9.1, the capstone: sedatives and falls in a cohort, from raw table to report."""

import numpy as np
import pandas as pd

from autograder.key import (
    Logistic,
    Risks,
    Simulated,
    choice,
    plot,
    standardised_difference,
    words,
)


def simulate(rng, n=3000):
    def chance(log_odds):
        return rng.binomial(1, 1 / (1 + np.exp(-log_odds)))

    age = rng.uniform(65, 95, n).round()
    female = rng.binomial(1, 0.55, n)
    frailty = (4 + 0.08 * (age - 80) + rng.normal(0, 1.6, n)).clip(0, 10).round(1)
    sedative = chance(-1.5 + 0.03 * (age - 80) + 0.7 * female + 0.4 * (frailty - 4))
    dizzy = chance(-1.5 + 1.6 * sedative)
    own_log_odds = -2.1 + 0.04 * (age - 80) + 0.5 * female + 0.45 * (frailty - 4)
    fell = chance(own_log_odds + 0.3 * sedative + 1.1 * dizzy)
    reviewed = chance(-2 + 1.5 * sedative + 2 * fell)

    before = {"age": age, "female": female, "frailty": frailty, "sedative": sedative}
    data = pd.DataFrame(before | {"dizzy": dizzy, "fell": fell, "reviewed": reviewed})
    data["frailty"] = data["frailty"].mask(chance(-2.2 + 0.1 * (age - 80)) == 1)
    data["dizzy"] = data["dizzy"].mask(rng.binomial(1, 0.25, n) == 1)
    return data


DATA = Simulated(simulate)

TABLES, DIAGRAMS = "ch9/tables-and-figures", "ch4/causal-diagrams"
CRUDE = "fell ~ sedative"
MAIN = "fell ~ sedative + age + female + frailty"
MEDIATOR, COLLIDER, EVERYTHING = "mediator adjusted for", "collider adjusted for", "everything adjusted for"
WRONG_MODELS = [
    (MEDIATOR, "+ dizzy", "This adjusts for dizziness, which is part of how sedatives act."),
    (COLLIDER, "+ reviewed", "This adjusts for the review, which follows both drug and fall."),
    (EVERYTHING, "+ dizzy + reviewed", "This adjusts for things that came after the drug."),
]
EVERYONE = "This is everyone enrolled. Some lack a value that the model needs."
OTHER_SAMPLE = (
    "This uses everyone enrolled. Use the same patients as the adjusted model, so that the two compare."
)
WHY_NOT_ROLE = {
    "confounder": "A confounder affects who gets the sedative, so it has to come before the prescription.",
    "mediator": "A mediator lies on the way from the sedative to the fall, so it cannot be a result of falling.",
    "collider": "A collider here would be a result of both the sedative and the fall. Check what comes first.",
}
WHY_NOT_CONCLUSION = {
    "a": "An odds ratio is not a risk ratio, and falls are common enough here for the two to differ.",
    "b": "Adjustment deals only with the confounders that were measured. It does not make a cohort a trial.",
    "d": "An interval says nothing about bias. It allows for sampling error alone.",
}


def analysed(data):
    return data.dropna(subset=["frailty"])


def questions(data):
    model = Logistic(MAIN, data)
    for name, change, message in WRONG_MODELS:
        model.mistake(name, change, message, DIAGRAMS)
    crude = Logistic(CRUDE, model.data).mistake("different sample", "", OTHER_SAMPLE, TABLES, data=data)
    by_sex = Logistic(f"{MAIN} + sedative * female", data)
    dizzy = choice("The role of dizziness", "mediator", WHY_NOT_ROLE, lesson=DIAGRAMS)
    reviewed = choice("The role of the medication review", "collider", WHY_NOT_ROLE, lesson=DIAGRAMS)
    return {
        "dizzy_role": dizzy.leads_to("confounder", MEDIATOR),
        "reviewed_role": reviewed.leads_to("confounder", COLLIDER, EVERYTHING),
        "n_analysed": model.rows_used()
        .taught_in(TABLES)
        .mistake("nobody dropped", len(data), EVERYONE, same_as="different sample"),
        "frailty_smd": standardised_difference("frailty", "sedative", model.data),
        "crude_or": crude.odds_ratio("sedative", adjusted=model).labelled("Unadjusted odds ratio"),
        "adjusted_or": model.odds_ratio("sedative").labelled("Adjusted odds ratio").worth(2),
        "adjusted_or_ci": model.odds_ratio_interval("sedative").labelled(
            "95% interval of the adjusted odds ratio"
        ),
        "risk_difference": Risks(model, "sedative").difference().worth(2),
        "interaction_p": by_sex.p_value("sedative:female").labelled("Interaction p-value", "ch7/subgroups"),
        "conclusion": choice("What can be concluded", "c", WHY_NOT_CONCLUSION, lesson="ch9/writing"),
    }


def plots(data):
    cohort = analysed(data)
    terms = "I(sedative * (1 - female))", "I(sedative * female)"
    interaction = Logistic(f"fell ~ {' + '.join(terms)} + female + age + frailty", cohort)

    def ratio(what, model, term="sedative"):
        return plot.ratio(what, model, term, as_point=True)

    def within(sex, female):
        alone = Logistic("fell ~ sedative + age + frailty", cohort[cohort["female"] == female])
        what = f"the odds ratio in {sex}"
        return plot.any_of(ratio(what, alone), ratio(what, interaction, terms[female]))

    rows = {
        words.WOMEN: within("women", 1),
        words.MEN: within("men", 0),
        words.UNADJUSTED: ratio("the unadjusted odds ratio", Logistic(CRUDE, cohort)),
        words.ADJUSTED: ratio("the adjusted odds ratio", Logistic(MAIN, cohort)),
    }
    checks = {
        "estimates": plot.all_of(*rows.values()),
        "scale": plot.all_of(plot.log_axis(), plot.reference(1)),
        "names": plot.loosely(plot.legend("the right name for each row", rows)),
        "labels": plot.label("the odds ratio and the exposure", words.ODDS_RATIO, "sedat"),
    }
    return {"forest_plot": checks}


def teaching_point(data):
    cohort = analysed(data)
    model = Logistic(MAIN, cohort)
    confounded = Logistic(CRUDE, cohort).b["sedative"] > model.b["sedative"] + np.log(1.2)
    return confounded and model.b["sedative"] > 0 and model.p["sedative"] < 0.05

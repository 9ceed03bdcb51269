"""Exercise 9.1, the capstone: sedatives and falls in a cohort, from raw table to report."""

from functools import cache

import numpy as np
import pandas as pd

from autograder.key import (
    Logistic,
    Risks,
    Simulated,
    around,
    choice,
    number,
    plot,
    robust_logistic,
    row,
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

TABLES = "ch9/tables-and-figures"
DIAGRAMS = "ch4/causal-diagrams"
CRUDE = "fell ~ sedative"
MAIN = "fell ~ sedative + age + female + frailty"
TOO_FEW_ROWS = (
    "This also drops patients for a missing value that the model does not need. Use dropna(subset=...)."
)

# Each is a mistake's name, the formula that makes it, and what to tell the student.
WRONG_MODELS = [
    (
        "mediator adjusted for",
        MAIN + " + dizzy",
        "This adjusts for dizziness, which is part of how sedatives act.",
    ),
    (
        "collider adjusted for",
        MAIN + " + reviewed",
        "This adjusts for the review, which follows both drug and fall.",
    ),
    (
        "everything adjusted for",
        MAIN + " + dizzy + reviewed",
        "This adjusts for things that came after the drug.",
    ),
    (
        "frailty left out",
        MAIN.replace(" + frailty", ""),
        "A confounder is missing. Read the table of columns again.",
    ),
    (
        "age left out",
        MAIN.replace(" + age", ""),
        "A confounder is missing. Read the table of columns again.",
    ),
    (
        "sex left out",
        MAIN.replace(" + female", ""),
        "A confounder is missing. Read the table of columns again.",
    ),
]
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


def smd_question(cohort):
    users, others = (cohort.loc[cohort["sedative"] == value, "frailty"] for value in (1, 0))
    gap = users.mean() - others.mean()
    pooled = np.sqrt((users.var() + others.var()) / 2)
    smd = gap / pooled
    means, sds = cohort.groupby("sedative")["frailty"].agg(["mean", "std"]).round(2).to_numpy().T
    weighted = np.average([users.var(), others.var()], weights=[len(users) - 1, len(others) - 1])
    return (
        number("Standardised mean difference in frailty", smd, lesson=TABLES)
        .also("variances with divisor n", gap / np.sqrt((users.var(ddof=0) + others.var(ddof=0)) / 2))
        .also("variances weighted by group size, as in Cohen's d", gap / np.sqrt(weighted))
        .also("from the rounded pooled SD", gap / round(pooled, 2))
        .also("from a table with two decimals", np.diff(means) / np.sqrt(np.mean(sds**2)))
        .mistake("sign reversed", -smd, "The sign is reversed. Take users minus non-users.")
        .mistake(
            "not standardised", gap, "This is the plain difference in means. Divide it by the pooled SD."
        )
        .mistake(
            "variances not averaged",
            smd / np.sqrt(2),
            "Average the two variances before taking the square root.",
        )
        .mistake(
            "overall SD",
            gap / cohort["frailty"].std(),
            "This divides by everyone's SD. Pool the two groups' own.",
        )
        .mistake(
            "standard error for SD",
            gap / np.hypot(users.sem(), others.sem()),
            "This is a t statistic, which grows with the study. Divide by the pooled SD, not the standard error.",
        )
    )


def with_wrong_models(question, fits, read):
    """Name each wrong adjustment set, by what `read(model)` gives for it."""
    for name, formula, message in WRONG_MODELS:
        question = question.mistake(name, lambda formula=formula: read(fits(formula)), message, DIAGRAMS)
    return question


def risk_difference_question(model):
    risks = Risks(model, "sedative")
    users = model.x[:, risks.column] == 1
    return (
        risks.difference()
        .mistake(
            "users only",
            np.diff(risks.each[:, users].mean(axis=1)),
            "This averages over the users. Average over all those analysed.",
        )
        .mistake(
            "ratio for difference",
            risks.standardised[1] / risks.standardised[0],
            "This is the ratio of the two risks. Subtract them.",
        )
        .worth(2)
    )


def estimates(cohort):
    fits = cache(lambda formula: Logistic(formula, cohort))
    model, by_sex = fits(MAIN), fits(MAIN + " + sedative:female")
    robust, column = robust_logistic(model), model.terms.index("sedative")
    robust_ends = around(robust.b[column], robust.multiplier() * robust.se[column])
    without, with_sedative = cohort.groupby("sedative")["fell"].mean()
    return {
        "frailty_smd": smd_question(cohort),
        "crude_or": fits(CRUDE)
        .odds_ratio("sedative", adjusted=model)
        .labelled("Unadjusted odds ratio")
        .mistake(
            "risk ratio for odds ratio",
            with_sedative / without,
            "This compares risks, and the question asks about odds.",
        ),
        "adjusted_or": with_wrong_models(
            model.odds_ratio("sedative").labelled("Adjusted odds ratio").worth(2),
            fits,
            lambda wrong: np.exp(wrong.b["sedative"]),
        ),
        "adjusted_or_ci": with_wrong_models(
            model.odds_ratio_interval("sedative")
            .also("robust errors", np.exp(robust_ends))
            .labelled("95% interval of the adjusted odds ratio"),
            fits,
            lambda wrong: np.exp(around(wrong.b["sedative"], wrong.fit.multiplier() * wrong.se["sedative"])),
        ),
        "risk_difference": with_wrong_models(
            risk_difference_question(model),
            fits,
            lambda wrong: np.diff(Risks(wrong, "sedative").standardised),
        ),
        "interaction_p": by_sex.p_value("sedative:female")
        .also("robust errors", robust_logistic(by_sex).p[by_sex.terms.index("sedative:female")], 3)
        .mistake(
            "effect within a subgroup",
            by_sex.p["sedative"],
            "This tests the sedative in men. The interaction is the row with a colon in its name.",
        )
        .mistake(
            "main effect for interaction",
            by_sex.p["female"],
            "This tests the row for sex alone. The interaction is the row with a colon in its name.",
        )
        .mistake(
            "covariates left out",
            lambda: fits("fell ~ sedative * female").p["sedative:female"],
            "This model has lost the other confounders. Keep them in when you add the interaction.",
        )
        .labelled("Interaction p-value")
        .taught_in("ch7/subgroups"),
    }


def questions(data):
    cohort = analysed(data)
    results = estimates(cohort)

    # Dropping every incomplete row wastes patients but is unbiased here, so only n_analysed charges for it.
    on_complete_rows = cache(lambda: estimates(data.dropna()))
    for name, question in results.items():
        for at, method in enumerate(question.right):
            results[name] = results[name].also(
                f"{method.name}, on fully complete rows",
                lambda name=name, at=at: on_complete_rows()[name].right[at].value,
                method.printed,
            )
    results["crude_or"] = results["crude_or"].mistake(
        "different sample",
        lambda: np.exp(Logistic(CRUDE, data).b["sedative"]),
        "This uses everyone enrolled. Use the same patients as the adjusted model, so that the two can be compared.",
        TABLES,
    )
    return {
        "dizzy_role": choice("The role of dizziness", "mediator", WHY_NOT_ROLE, lesson=DIAGRAMS),
        "reviewed_role": choice(
            "The role of the medication review", "collider", WHY_NOT_ROLE, lesson=DIAGRAMS
        ),
        "n_analysed": row("Patients analysed", len(cohort), lesson=TABLES)
        .mistake(
            "nobody dropped", len(data), "This is everyone enrolled. Some lack a value that the model needs."
        )
        .mistake("too many rows dropped", len(data.dropna()), TOO_FEW_ROWS)
        .mistake(
            "excluded for analysed",
            len(data) - len(cohort),
            "This is the number left out. Give the number kept.",
        ),
        **results,
        "conclusion": choice("What can be concluded", "c", WHY_NOT_CONCLUSION, lesson="ch9/writing"),
    }


def teaching_point(data):
    cohort = analysed(data)
    model = Logistic(MAIN, cohort)
    confounded = Logistic(CRUDE, cohort).b["sedative"] > model.b["sedative"] + np.log(1.2)
    return confounded and model.b["sedative"] > 0 and model.p["sedative"] < 0.05


def plots(data):
    cohort = analysed(data)
    interaction = Logistic("fell ~ sedative:C(female) + female + age + frailty", cohort)

    def within(sex, female):
        alone = Logistic("fell ~ sedative + age + frailty", cohort[cohort["female"] == female])
        what = f"the odds ratio in {sex}"
        return plot.any_of(
            plot.ratio(what, alone, "sedative"),
            plot.ratio(what, interaction, f"sedative:C(female)[{female}]"),
        )

    rows = {
        "wom|fem": within("women", 1),
        r"\bm(en|ale)": within("men", 0),
        "unadj|crude": plot.ratio("the unadjusted odds ratio", Logistic(CRUDE, cohort), "sedative"),
        "adj|all|main": plot.ratio("the adjusted odds ratio", Logistic(MAIN, cohort), "sedative"),
    }
    checks = {
        "estimates": plot.all_of(*rows.values()),
        "scale": plot.all_of(plot.log_axis(), plot.reference(1)),
        "names": plot.legend("the right name for each row", rows),
        "labels": plot.label("the odds ratio and the exposure", r"odds|\bOR\b", "sedative"),
    }
    return {"forest_plot": checks}

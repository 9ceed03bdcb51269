"""Exercise 4.1: choosing what to adjust for."""

import numpy as np
import pandas as pd

from autograder.key import Linear, Robust, Simulated, choice, mistake, number, plot, row


def simulate(rng, n=300):
    age = rng.uniform(40, 75, n).round()
    bmi = rng.normal(30, 3.5, n).round(1)
    joined = rng.binomial(1, 1 / (1 + np.exp(-0.07 * (age - 58) - 0.2 * (bmi - 30))))
    weight_lost = (4 * joined + rng.normal(0, 2.5, n)).round(1)
    sbp = 62 + 0.7 * age + 1.4 * bmi - 3 * joined - 1.25 * weight_lost + rng.normal(0, 8, n)
    visits = (8 + 4 * joined + 0.2 * (sbp - 140) + rng.normal(0, 1.5, n)).round().clip(0)
    waist = (15 + 2.3 * bmi + 0.3 * age + rng.normal(0, 4, n)).round()
    waist[rng.uniform(0, 1, n) < 0.02 * (bmi - 20)] = np.nan
    baseline = {"age": age, "bmi": bmi, "waist": waist, "joined": joined}
    later = {"weight_lost": weight_lost, "sbp": sbp.round(), "visits": visits}
    return pd.DataFrame({**baseline, **later})


DATA = Simulated(simulate)

DIAGRAMS, SELECTION, MISSING = "ch4/causal-diagrams", "ch4/selection", "ch4/missing-data"
ADJUSTED_FOR = {
    "nothing": "1",
    "total": "age + bmi",
    "direct": "age + bmi + weight_lost",
    "collider": "age + bmi + visits",
    "everything": "age + bmi + weight_lost + visits",
    "age": "age",
    "bmi": "bmi",
    "waist": "age + bmi + waist",
}
LEFT_OPEN = (
    "This model leaves a back-door path open. Two baseline variables affect both joining and pressure."
)
WRONG_MODELS = {
    "nothing": (
        "unadjusted for adjusted",
        "This is the crude comparison. Members differed from the others before they joined.",
    ),
    "total": (
        "extra variable left out",
        "This model holds only the confounders. Add the variable that the task names.",
    ),
    "direct": (
        "adjusted for a mediator",
        "This model holds weight loss fixed, which is part of how the programme works.",
    ),
    "collider": (
        "adjusted for a collider",
        "This model adjusts for visits, which joining and pressure both cause.",
    ),
    "everything": (
        "adjusted for everything",
        "This model has both weight loss and visits in it. Give each its role first.",
    ),
    "age": ("confounder left out", LEFT_OPEN),
    "bmi": ("confounder left out", LEFT_OPEN),
}
CONFOUNDERS_DROPPED = "This model has lost the confounders. Keep the predictors of task 2, and add one more."
NOT_THE_AGE_EFFECT = {
    "a": "Age also acts by making people more likely to join, and this model holds joining fixed.",
    "b": "Age confounds the programme's effect, but its own coefficient is not confounded: nothing causes age.",
    "d": "The p-value says how precisely a coefficient is estimated, not what it is an estimate of.",
}
NOT_THE_GAPS = {
    "a": "The gaps are commoner at high BMI, so they are not completely at random.",
    "c": "Complete cases need less than that. The gaps may depend on a predictor that is in the model.",
    "d": "Fewer people mean less precision. Bias depends on why the values are missing, not on how many are.",
}


def from_wrong_models(question, models, right, read):
    # The catalogue's message says to use all the predictors, which is the very mistake taught here.
    question = question.without("unadjusted for adjusted")
    for name, (slip, message) in WRONG_MODELS.items():
        if name != right:
            question = question.mistake(slip, read(models[name]), message, DIAGRAMS)
    return question.taught_in(DIAGRAMS)


def effect_of(model):
    return model.b["joined"]


def interval_of(model):
    return model.interval("joined").right[0].value


def variance_inflation(data):
    overlap = Linear("waist ~ joined + age + bmi", data).r2
    vif = 1 / (1 - overlap)
    return (
        number("Variance inflation factor of waist", vif, lesson=SELECTION)
        .also("from the R² that summary() prints", 1 / (1 - round(overlap, 3)))
        .mistake("R² for VIF", overlap, "This is the R² of waist on the other predictors. One step remains.")
        .mistake("1 − R² for VIF", 1 - overlap, "This is 1 − R². The VIF is its reciprocal.")
        .mistake(
            "root of the VIF", vif**0.5, "This is the factor for the standard error. The VIF is its square."
        )
        .mistake(
            "VIF from the outcome's R²",
            lambda: 1 / (1 - Linear("sbp ~ joined + age + bmi + waist", data).r2),
            "This uses the R² of the model for pressure. The outcome plays no part: put waist on the left of the ~.",
        )
        .mistake(
            "VIF from one predictor",
            lambda: 1 / (1 - Linear("waist ~ bmi", data).r2),
            "This measures the overlap with BMI alone. Regress waist on all the other predictors.",
        )
    )


def questions(data):
    models = {name: Linear(f"sbp ~ joined + {others}", data) for name, others in ADJUSTED_FOR.items()}
    total, with_waist = models["total"], models["waist"]
    complete = len(with_waist.y)

    def on_complete_rows(name):
        """Dropping everyone with a gap wastes patients, but biases no model that adjusts for BMI."""
        return Linear(f"sbp ~ joined + {ADJUSTED_FOR[name]}", data.dropna())

    def effect(name, label, simulated=None):
        question = from_wrong_models(models[name].coefficient("joined"), models, name, effect_of).labelled(
            label
        )
        question = question.also("on complete rows", lambda: effect_of(on_complete_rows(name)))
        return question.expecting(mistake("simulated parameter", simulated)) if simulated else question

    def carried_over(question, model, added):
        """Task 3 builds on the student's own model of task 2."""

        def refit(others):
            return lambda: effect_of(Linear(f"sbp ~ joined + {ADJUSTED_FOR[others]} + {added}", data))

        return (
            question.also("with waist too", refit("waist"))
            .mistake("confounder left out", refit("age"), LEFT_OPEN, DIAGRAMS)
            .mistake("confounder left out", refit("bmi"), LEFT_OPEN, DIAGRAMS)
            .mistake("confounders dropped", refit("nothing"), CONFOUNDERS_DROPPED, DIAGRAMS)
            .mistake("wrong row", model.b[added], f"This is the coefficient of {added}. Take that of joined.")
        )

    total_ci = from_wrong_models(total.interval("joined"), models, "total", interval_of)
    others, members = data.groupby("joined")["sbp"].mean()
    crude = (
        models["nothing"]
        .coefficient("joined", adjusted=total)
        .without("no intercept")
        .mistake(
            "one group's mean",
            members,
            "This is the members' mean, which is also what a model with no intercept gives. Compare the two groups.",
        )
        .mistake(
            "intercept for slope",
            others,
            "This is the intercept, the mean of those who did not join. Take the coefficient of joined.",
        )
        .mistake("sign reversed", others - members, "The sign is reversed. Take members minus the others.")
    )
    return {
        "crude_effect": crude.labelled("Crude difference in pressure").mistake(
            "rows dropped needlessly",
            lambda: effect_of(on_complete_rows("nothing")),
            "This leaves out the patients with no waist, which the model does not use. Keep all the rows.",
            MISSING,
        ),
        "total_effect": effect("total", "Total effect", simulated=-8)
        .also("with waist too", effect_of(with_waist))
        .worth(2),
        "total_ci": Robust(total)
        .accepted_in(total_ci, "joined")
        .also("with waist too", interval_of(with_waist), printed=3)
        .also("on complete rows", lambda: interval_of(on_complete_rows("total")), printed=3)
        .labelled("95% interval of the total effect"),
        "with_weight_lost": carried_over(
            effect("direct", "Estimate with weight loss added", simulated=-3), models["direct"], "weight_lost"
        ),
        "with_visits": carried_over(
            effect("collider", "Estimate with visits added"), models["collider"], "visits"
        ),
        "age_meaning": choice("What age's coefficient means", "c", NOT_THE_AGE_EFFECT, lesson=DIAGRAMS),
        "n_used": row("Patients used with waist in the model", complete, lesson=MISSING)
        .mistake(
            "all rows counted", len(data), "This is everyone. The model drops those with a gap: see its nobs."
        )
        .mistake("gaps counted", len(data) - complete, "This is the number left out. Give the number used.")
        .mistake(
            "degrees of freedom for n",
            with_waist.fit.df,
            "This is the residual degrees of freedom, which is smaller by the number of coefficients. Use nobs.",
        ),
        "waist_vif": variance_inflation(data),
        "gaps_verdict": choice("Whether complete cases are biased", "b", NOT_THE_GAPS, lesson=MISSING),
    }


def teaching_point(data):
    crude = effect_of(Linear("sbp ~ joined", data))
    total, direct, collider = (
        Linear(f"sbp ~ joined + {ADJUSTED_FOR[name]}", data) for name in ("total", "direct", "collider")
    )
    benefit_is_clear = effect_of(total) < 0 and total.p["joined"] < 0.05
    ordered = effect_of(collider) + 1 < effect_of(total) < min(crude, effect_of(direct)) - 1
    return benefit_is_clear and ordered and collider.r2 > total.r2


def plots(data):
    def estimate(what, others):
        return plot.coefficient(f"the {what} estimate", Linear(f"sbp ~ joined + {others}", data), "joined")

    estimates = {
        "visit|collider": estimate("visits model's", "age + bmi + visits"),
        "weight|mediator|direct": estimate("weight model's", "age + bmi + weight_lost"),
        r"crude|unadj|\bno(ne|thing)?\b": estimate("crude", "1"),
        "age|total|adj|confounder": estimate("total", "age + bmi"),
    }
    checks = {
        "estimates": plot.in_one_panel("all four estimates with their intervals", *estimates.values()),
        "names": plot.legend("the right name for each model", estimates),
        "labels": plot.label("the unit", "mm ?hg"),
    }
    return {"estimates_plot": checks}

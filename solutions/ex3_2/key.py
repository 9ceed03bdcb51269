"""Exercise 3.2: one adjustment that removes a mediator's share, and one that removes confounding."""

import pandas as pd

from autograder.key import Linear, Simulated, choice, plot, words


def simulate(rng, n=150, bmi_per_year=0.08):
    age = rng.uniform(30, 75, n).round()
    sex = rng.binomial(1, 0.5, n)
    bmi = 22 + bmi_per_year * age + 2 * sex + rng.normal(0, 3, n)
    sbp = 70 + 0.45 * age + 4 * sex + 1.0 * bmi + rng.normal(0, 10, n)
    return pd.DataFrame({"age": age, "sex": sex, "bmi": bmi, "sbp": sbp})


# With the practice settings, the slope of age hardly shrinks in one sample in five.
DATA = Simulated(simulate, own={"n": 400, "bmi_per_year": 0.15})

FULL = "sbp ~ age + sex + bmi"
LESSON = "ch3/multiple"
UNCONNECTED = "Age and BMI are connected: look at how the recipe makes bmi."
WHY_NOT_FOR_BMI = {
    "a": "A confounder would have to be a cause of age, and gaining weight does not make anyone older.",
    "c": UNCONNECTED,
}
WHY_NOT_FOR_AGE = {
    "b": "A mediator would have to be caused by BMI, and gaining weight does not make anyone older.",
    "c": UNCONNECTED,
}


def questions(data):
    age_model, bmi_model = Linear("sbp ~ age", data), Linear("sbp ~ bmi", data)
    model = Linear(FULL, data, simulated={"age": 0.45, "bmi": 1.0})
    return {
        "age_unadjusted": age_model.coefficient("age", adjusted=model).labelled("Unadjusted slope of age"),
        "bmi_unadjusted": bmi_model.coefficient("bmi", adjusted=model).labelled("Unadjusted slope of BMI"),
        "age_adjusted": model.coefficient("age").labelled("Adjusted slope of age"),
        "bmi_adjusted": model.coefficient("bmi").labelled("Adjusted slope of BMI"),
        "age_adjusted_ci": model.interval("age").labelled("95% interval for the adjusted slope of age"),
        "adj_r_squared": model.adj_r_squared(),
        "role_of_bmi": choice("The role of BMI, for the effect of age", "b", WHY_NOT_FOR_BMI, lesson=LESSON),
        "role_of_age": choice("The role of age, for the effect of BMI", "a", WHY_NOT_FOR_AGE, lesson=LESSON),
    }


def plots(data):
    model = Linear(FULL, data)

    def panel(term, name, unit, steps):
        simple, estimates, labels = Linear(f"sbp ~ {term}", data), [], []
        what = f"both estimates for {name}, with their intervals and names"
        for step in steps:
            before, after = (plot.coefficient(name, each, term, step) for each in (simple, model))
            rows = plot.legend(what, {words.UNADJUSTED: before, words.ADJUSTED: after})
            label = plot.label("the unit", words.MMHG, words.per(unit, step))
            estimates.append(plot.in_one_panel(what, rows))
            labels.append(plot.in_one_panel(f"the unit on the panel for {name}", label, plot.loosely(before)))
        return plot.any_of(*estimates), plot.any_of(*labels)

    age, bmi = panel("age", "age", words.YEAR, (1, 5, 10)), panel("bmi", "BMI", words.BMI_UNIT, (1, 5, 10))
    checks = {
        "estimates": plot.all_of(age[0], bmi[0], plot.has("two panels")),
        "labels": plot.all_of(age[1], bmi[1]),
    }
    return {"coefficient_plot": checks}


def teaching_point(data):
    """Both slopes shrink by a tenth or more, and stay positive."""
    model = Linear(FULL, data)
    return all(0 < model.b[term] < 0.9 * Linear(f"sbp ~ {term}", data).b[term] for term in ("age", "bmi"))

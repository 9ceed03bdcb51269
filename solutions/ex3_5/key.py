"""Exercise 3.5: an interaction of age and sex."""

import pandas as pd

from autograder.key import Given, Linear, Simulated, choice, plot, step, words


def simulate(rng, n=300):
    age = rng.uniform(30, 75, n).round()
    sex = rng.binomial(1, 0.5, n)
    sbp = 80 + 0.45 * age + (-8 + 0.25 * age) * sex + rng.normal(0, 10, n)
    return pd.DataFrame({"age": age, "sex": sex, "sbp": sbp})


# With 300 people, one sample in five misses the interaction.
DATA = Simulated(simulate, own={"n": 800})
GIVEN = {"patient_age": Given(60, own=range(58, 73))}

LESSON = "ch3/interactions"
WHY_NOT = {
    "a": "That is roughly what the coefficient means without the interaction. With it, the gap depends on age.",
    "b": "That would be so if age had been centred at its mean. Here age is in years since birth.",
    "c": "The difference between the slopes is the coefficient of the product, age:sex.",
}
NO_INTERACTION = "This comes from the model with parallel lines. Use the one with the interaction."
SHIFT = "The coefficient of sex moves the men's line up or down. Only the product changes its slope."
MEN = "This is the slope in men. For women, sex is 0 and the product vanishes."


def questions(data, patient_age):
    parallel = Linear("sbp ~ age + sex", data)
    model = Linear("sbp ~ age * sex", data, simulated={"age": 0.45, "age:sex": 0.25})
    model.mistake("no interaction", "- age:sex", NO_INTERACTION)
    model.mistake("main effect left out", "- sex", "This model lacks sex itself, so its lines meet at age 0.")
    age, sex, product = (model.b[term] for term in ("age", "sex", "age:sex"))
    parts = {
        "sex": step(sex, 4, called="the coefficient of sex"),
        "product": step(product, 4, called="the interaction"),
    }
    gap = model.difference({"age": patient_age, "sex": 1}, {"age": patient_age, "sex": 0})
    return {
        "interaction": model.coefficient("age:sex").labelled("The interaction"),
        "interaction_ci": model.interval("age:sex").labelled("95% interval for the interaction"),
        "interaction_p": model.p_value("age:sex").labelled("p-value for the interaction"),
        "aic_change": model.aic_change(parallel),
        "slope_female": model.coefficient("age")
        .labelled("Slope in women")
        .mistake("other group's slope", age + product, MEN, same_as="reference group's slope"),
        "slope_male": model.group_slope("age", "age:sex")
        .labelled("Slope in men")
        .mistake("sex added to the slope", age + sex, SHIFT)
        .mistake("sex added to the slope", age + sex + product, SHIFT),
        "sex_gap": gap.labelled("Men minus women, at the given age")
        .also("from the interaction", lambda sex, product: sex + product * patient_age, **parts)
        .mistake("age left out", sex + product, "Multiply the interaction by the age before you add it.")
        .mistake("gap at age 0", sex, "This is the gap at age 0. It changes with each year of age.")
        .mistake(
            "gap at 0 left out", product * patient_age, "This is the change since age 0. Add the gap at 0."
        ),
        "sex_meaning": choice("What the coefficient of sex means", "d", WHY_NOT, lesson=LESSON),
    }


def plots(data):
    fitted, man = Linear("sbp ~ age * sex", data).fit.fitted, data["sex"].to_numpy() == 1
    age, sbp = data["age"].to_numpy(), data["sbp"].to_numpy()
    sexes = {words.WOMEN: ("women", ~man), words.MEN: ("men", man)}
    dots = {
        word: plot.points(f"the {sex} as points", age[rows], sbp[rows]) for word, (sex, rows) in sexes.items()
    }
    lines = {
        word: plot.curve(f"the line for {sex}", age[rows], fitted[rows])
        for word, (sex, rows) in sexes.items()
    }
    marks = {word: plot.any_of(dots[word], lines[word]) for word in sexes}
    checks = {
        "points": plot.all_of(*dots.values()),
        "lines": plot.all_of(*lines.values()),
        "labels": plot.axes((words.AGE, words.PRESSURE), age, sbp),
        "legend": plot.loosely(plot.legend("the right name for each sex", marks)),
    }
    return {"lines_plot": checks}


def teaching_point(data):
    model = Linear("sbp ~ age * sex", data)
    return model.b["age:sex"] > 0 and model.p["age:sex"] < 0.05

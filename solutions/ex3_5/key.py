"""Exercise 3.5: an interaction of age and sex."""

import pandas as pd

from autograder.key import Given, Linear, Simulated, choice, mistake, number, plot


def simulate(rng, n=300):
    age = rng.uniform(30, 75, n).round()
    sex = rng.binomial(1, 0.5, n)
    sbp = 80 + 0.45 * age + (-8 + 0.25 * age) * sex + rng.normal(0, 10, n)
    return pd.DataFrame({"age": age, "sex": sex, "sbp": sbp})


# With 300 people, one sample in five misses the interaction.
DATA = Simulated(simulate, own={"n": 800})
GIVEN = {"patient_age": Given(60, own=range(58, 73))}

LESSON = "ch3/interactions"
PRINTED = "from the figures that summary() prints"
TYPED = "from coefficients rounded to 3 figures"
WHY_NOT = {
    "a": "That is roughly what the coefficient means without the interaction. With it, the gap depends on age.",
    "b": "That would be so if age had been centred at its mean. Here age is in years since birth.",
    "c": "The difference between the slopes is the coefficient of the product, age:sex.",
}
NO_INTERACTION = "This comes from the model with parallel lines. Use the one with the interaction."
SHIFT = "The coefficient of sex moves the men's line up or down. Only the product changes its slope."
REVERSED = "The sign is reversed. The comparison is men minus women, and sex is 1 for a man."


def typed(value):
    return float(f"{value:.3g}")


def aic_change(model, parallel):
    larger, smaller = (fit.aic().right[0].value[0] for fit in (model, parallel))
    return (
        number("Change in AIC", larger - smaller, lesson="ch3/model-fit")
        .also(PRINTED, float(f"{larger:.4g}") - float(f"{smaller:.4g}"))
        .also("from AICs rounded to one decimal", round(larger, 1) - round(smaller, 1))
        .also("from AICs rounded to two decimals", round(larger, 2) - round(smaller, 2))
        .mistake(
            "sign reversed",
            smaller - larger,
            "The sign is reversed. Start from the model with the interaction, and subtract the other.",
        )
        .mistake(
            "one AIC", larger, "This is the AIC of one model. Only a difference between two means anything."
        )
    )


def sex_gap(model, parallel, age):
    at_birth, per_year = model.b["sex"], model.b["age:sex"]
    gap = at_birth + per_year * age
    lines = [(model.b["Intercept"] + sex * at_birth, model.b["age"] + sex * per_year) for sex in (0, 1)]
    women, men = (start + slope * age for start, slope in lines)
    printed_women, printed_men = (round(start, 4) + round(slope, 4) * age for start, slope in lines)
    return (
        number("Men minus women, at the given age", gap, lesson=LESSON)
        .also(PRINTED, round(at_birth, 4) + round(per_year, 4) * age)
        .also("from the printed line of each sex", printed_men - printed_women)
        .also("from means rounded to one decimal", round(men, 1) - round(women, 1))
        .also("from means rounded to two decimals", round(men, 2) - round(women, 2))
        .also(TYPED, typed(at_birth) + typed(per_year) * age)
        .mistake(
            "age left out", at_birth + per_year, "Multiply the interaction by the age before you add it."
        )
        .mistake("gap at age 0", at_birth, "This is the gap at age 0. It changes with each year of age.")
        .mistake(
            "main effect left out",
            per_year * age,
            "This is how much the gap changes from age 0. Add the gap at 0.",
        )
        .mistake("no interaction", parallel.b["sex"], NO_INTERACTION)
        .mistake("sign reversed", -gap, REVERSED)
    )


def questions(data, patient_age):
    model = Linear("sbp ~ age * sex", data, simulated={"age": 0.45, "age:sex": 0.25})
    parallel = Linear("sbp ~ age + sex", data)
    return {
        "interaction": model.coefficient("age:sex")
        .labelled("The interaction")
        .expecting(*(mistake("wrong row", model.b[term], 4) for term in ("age", "sex")))
        .mistake("sign reversed", -model.b["age:sex"], REVERSED)
        .mistake(
            "product alone",
            lambda: Linear("sbp ~ age:sex", data).b["age:sex"],
            "In a formula, a colon adds the product alone. Use * to keep age and sex as well.",
        )
        .mistake(
            "main effect left out",
            lambda: Linear("sbp ~ age + age:sex", data).b["age:sex"],
            "This model lacks sex itself, which forces the lines to meet at age 0. Keep both main effects.",
        ),
        "interaction_ci": model.interval("age:sex").labelled("95% interval for the interaction"),
        "interaction_p": model.p_value("age:sex").labelled("p-value for the interaction"),
        "aic_change": aic_change(model, parallel),
        "slope_female": model.coefficient("age")
        .labelled("Slope in women")
        .mistake("no interaction", parallel.b["age"], NO_INTERACTION)
        .mistake(
            "other group's slope",
            model.b["age"] + model.b["age:sex"],
            "This is the slope in men. For women, sex is 0 and the product vanishes.",
        ),
        "slope_male": model.group_slope("age", "age:sex")
        .labelled("Slope in men")
        .also(TYPED, typed(model.b["age"]) + typed(model.b["age:sex"]))
        .mistake("sex added to the slope", model.b["age"] + model.b["sex"], SHIFT)
        .mistake("sex added to the slope", model.b["age"] + model.b["sex"] + model.b["age:sex"], SHIFT)
        .mistake("no interaction", parallel.b["age"], NO_INTERACTION),
        "sex_gap": sex_gap(model, parallel, patient_age),
        "sex_meaning": choice("What the coefficient of sex means", "d", WHY_NOT, lesson=LESSON),
    }


def teaching_point(data):
    model = Linear("sbp ~ age * sex", data)
    return model.b["age:sex"] > 0 and model.p["age:sex"] < 0.05


def plots(data):
    fitted, man = Linear("sbp ~ age * sex", data).fit.fitted, data["sex"].to_numpy() == 1
    age, sbp = data["age"].to_numpy(), data["sbp"].to_numpy()
    sexes = {r"wom|fem|\bf\b": ("women", ~man), r"m[ae]n|male|\bm\b": ("men", man)}
    dots = {
        word: plot.points(f"the {sex} as points", age[rows], sbp[rows]) for word, (sex, rows) in sexes.items()
    }
    lines = {
        word: plot.curve(f"the line for {sex}", age[rows], fitted[rows])
        for word, (sex, rows) in sexes.items()
    }
    checks = {
        "points": plot.all_of(*dots.values()),
        "lines": plot.all_of(*lines.values()),
        "labels": plot.all_of(
            plot.label("age and its unit", "age", "year|yr", axis="x"),
            plot.label("pressure and its unit", "pressure|bp", "mm ?hg", axis="y"),
        ),
        "legend": plot.legend(
            "the right name for each sex", {word: plot.any_of(dots[word], lines[word]) for word in sexes}
        ),
    }
    return {"lines_plot": checks}

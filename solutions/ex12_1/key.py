"""Exercise 12.1: survival in a trial of chemotherapy for colon cancer."""

import numpy as np

from autograder.key import Cox, KaplanMeier, Sampled, choice, plot, words

FORMULA = "Surv(years, died) ~ treated + age + many_nodes"
CURVES = "Surv(years, died) ~ treated"
PERIODS = "ch12/proportional-hazards"

DATA = Sampled("colon.csv", columns=["treated", "age", "many_nodes", "years", "died"], rows=500)

WHY_NOT = {
    "a": "That is a risk ratio. When many patients die, it is nearer to 1 than the hazard ratio.",
    "b": "A hazard ratio is not a ratio of times. Read median survival from the curves.",
    "c": "The model describes when patients die. It does not say who is cured.",
}


def period_questions(data, whole):
    beyond = data["years"].to_numpy() > 2
    early = Cox(FORMULA, data.assign(died=data["died"] * ~beyond, years=np.minimum(data["years"], 2)))
    late = Cox(FORMULA, data[beyond])

    def ask(label, model, other):
        return (
            model.hazard_ratio("many_nodes")
            .labelled(label, PERIODS)
            .mistake(
                "whole follow-up",
                np.exp(whole.b["many_nodes"]),
                "This uses the whole of follow-up. Use one period.",
            )
            .mistake("other period", np.exp(other.b["many_nodes"]), "This is for the other period.")
        )

    def nodes_in(table):
        return lambda: np.exp(Cox(FORMULA, table()).b["many_nodes"])

    return {
        "nodes_early": ask("Hazard ratio for many nodes, up to two years", early, late)
        .mistake(
            "survivors left out",
            nodes_in(lambda: data[~beyond]),
            "This leaves out the patients who lived beyond two years. Keep them, censored at two years.",
        )
        .mistake(
            "later deaths kept",
            nodes_in(lambda: data.assign(years=np.minimum(data["years"], 2))),
            "This moves the later deaths to two years. Set the status of those patients to 0.",
        ),
        "nodes_late": ask("Hazard ratio for many nodes, after two years", late, early),
    }


def questions(data):
    curves, model = KaplanMeier(CURVES, data), Cox(FORMULA, data)
    return {
        "survival_treated": curves.survival(6, 1).labelled("Six-year survival with chemotherapy"),
        "survival_control": curves.survival(6, 0).labelled("Six-year survival with observation"),
        "log_rank_p": curves.log_rank_p(),
        "hazard_ratio": model.hazard_ratio("treated"),
        "hazard_ratio_ci": model.hazard_ratio_interval("treated"),
        "meaning": choice("What the hazard ratio compares", "d", WHY_NOT, lesson="ch12/cox"),
        **period_questions(data, model),
    }


def teaching_point(data):
    """Treated patients live longer, and the hazard ratio is not the ratio of the risks."""
    curves = KaplanMeier(CURVES, data)
    treated, control = (1 - curves.survival(6, arm).value for arm in (1, 0))
    return np.exp(Cox(FORMULA, data).b["treated"]) < treated / control < 1


def plots(data):
    curves, axes = KaplanMeier(CURVES, data), (words.FOLLOW_UP, words.SURVIVAL)

    def steps(arm, name):
        curve = curves.curve(arm)
        return plot.steps(f"the Kaplan–Meier curve for {name}", curve.times, curve.survival, on=axes)

    treated, control = steps(1, "chemotherapy"), steps(0, "observation")
    arms = {words.CONTROL: control, rf"{words.TREATED}|chemo|fluoro|\bfu\b|5.?fu|\blev|adjuvant": treated}
    checks = {
        "curves": plot.all_of(treated, control),
        "labels": plot.axes(axes, data["years"], (0, 1)),
        "names": plot.loosely(plot.legend("the name of each arm", arms)),
    }
    return {"survival_plot": checks}

"""Exercise 3.4: diagnostics on healthy data, then on three samples with one fault each."""

import numpy as np
import pandas as pd

from autograder.key import Diagnostics, Linear, Simulated, choice, plot, words


def simulate(rng, n=150, per_clinic=100):
    age = rng.uniform(30, 75, n).round()
    data = pd.DataFrame({"age": age, "sbp": 85 + 0.6 * age + rng.normal(0, 12, n)})

    clinics = []
    for fault in rng.permutation(["curve", "funnel", "point"]):
        age = rng.uniform(30, 75, per_clinic).round()
        bend = 0.06 * (age - 52) ** 2 if fault == "curve" else 0
        spread = 0.45 * (age - 27) if fault == "funnel" else 8
        sbp = 85 + 0.6 * age + bend + rng.normal(0, spread, per_clinic)
        clinic = pd.DataFrame({"age": age, "sbp": sbp})
        if fault == "point":
            clinic.loc[rng.randint(per_clinic)] = [95, 70]
        clinics.append(clinic)
    return data, *clinics


# With 100 people, a funnel is now and then faint, or throws up one point that looks influential.
DATA = Simulated(simulate, own={"per_clinic": 150}, tables=("data", "clinic_a", "clinic_b", "clinic_c"))

LESSON = "ch3/assumptions"
CHECK_BOTH = (
    "Compare each p-value with 0.05 again. One below it is evidence against that test's assumption: "
    "normality for Shapiro–Wilk, equal variance for Breusch–Pagan."
)
WHY_NOT_CONCLUSION = dict.fromkeys("abcd", CHECK_BOTH) | {
    "e": "No test can prove an assumption. A large p-value only means that no departure was detected."
}
WHY_NOT_FAULT = {
    "curve": "With a curve, the bulk of the residuals lie on one side of zero at both ends and on the other "
    "side in the middle. That is not the main pattern here.",
    "funnel": "With a funnel, the whole band of residuals widens steadily while staying centred on zero. "
    "That is not the main pattern here.",
    "point": "An influential point has a Cook's distance far above all the others, near 1 or beyond. "
    "Check the scale of this clinic's right-hand plot.",
}


def conclusions(normal, equal):
    """Both readings pass where a p-value rounds to 0.05."""
    levels = (0.045, 0.055)
    return {"abcd"[int(normal < one) + 2 * int(equal < other)] for one in levels for other in levels}


def curvature(clinic):
    """The factor by which a squared term shrinks the residual sum of squares."""
    age, sbp = clinic["age"].to_numpy(), clinic["sbp"].to_numpy()
    return np.polyfit(age, sbp, 1, full=True)[1][0] / np.polyfit(age, sbp, 2, full=True)[1][0]


def faults(*clinics):
    """The recipe gives each fault to one clinic, so ranking the clinics recovers which has which."""
    point = max(clinics, key=lambda clinic: clinic["age"].max())
    curve = max((clinic for clinic in clinics if clinic is not point), key=curvature)
    return ["point" if clinic is point else "curve" if clinic is curve else "funnel" for clinic in clinics]


def questions(data, clinic_a, clinic_b, clinic_c):
    checks = Diagnostics(Linear("sbp ~ age", data))
    tests = {"normal": checks.shapiro_p(), "equal": checks.breusch_pagan_p()}
    fault_a, fault_b, fault_c = faults(clinic_a, clinic_b, clinic_c)
    return {
        "shapiro_p": tests["normal"],
        "breusch_pagan_p": tests["equal"],
        "test_conclusion": choice(
            "What the two tests say", conclusions, WHY_NOT_CONCLUSION, lesson=LESSON, **tests
        ),
        "largest_residual": checks.largest_residual(),
        "max_cooks_d": checks.max_cooks_d(),
        "most_influential": checks.most_influential(),
        "n_flagged": checks.flagged().labelled("People above 4/n"),
        "fault_a": choice("The fault in clinic A", fault_a, WHY_NOT_FAULT, lesson=LESSON),
        "fault_b": choice("The fault in clinic B", fault_b, WHY_NOT_FAULT, lesson=LESSON),
        "fault_c": choice("The fault in clinic C", fault_c, WHY_NOT_FAULT, lesson=LESSON),
    }


def plots(data):
    checks = Diagnostics(Linear("sbp ~ age", data))
    fitted, standardised = checks.model.fit.fitted, checks.standardised
    panels = plot.all_of(
        plot.points("residuals against fitted values", fitted, checks.model.residuals),
        plot.normal_quantiles("a Q-Q plot of the standardised residuals", standardised),
        plot.points("the scale-location plot", fitted, np.sqrt(np.abs(standardised)), within=0.01),
        plot.points("standardised residuals against leverage", checks.leverage, standardised, within=0.02),
    )
    labels = plot.all_of(
        plot.has("four panels"),
        plot.labelled(),
        plot.label("fitted values", words.FITTED, axis="x"),
        plot.label("residuals", words.RESIDUAL, axis="y"),
        plot.label("normal quantiles", words.QUANTILE, axis="x"),
        plot.label("leverage", words.LEVERAGE, axis="x"),
    )
    return {"diagnostic_plot": {"panels": panels, "labels": labels}}


def teaching_point(data, clinic_a, clinic_b, clinic_c):
    """The 4/n rule flags someone in healthy data, and each clinic plainly shows its own fault and no other."""
    healthy = Diagnostics(Linear("sbp ~ age", data)).cooks_d.max()
    clinics = dict(zip(faults(clinic_a, clinic_b, clinic_c), (clinic_a, clinic_b, clinic_c), strict=True))
    checks = {fault: Diagnostics(Linear("sbp ~ age", clinic)) for fault, clinic in clinics.items()}
    return (
        4 / len(data) < healthy < 0.5
        and curvature(clinics["curve"]) > 1.4 > 1.15 > curvature(clinics["funnel"])
        and checks["funnel"].breusch_pagan_p().right[0].value[0] < 0.01
        and checks["point"].cooks_d.max() > 1 > 0.5 > checks["funnel"].cooks_d.max()
    )

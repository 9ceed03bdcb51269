"""Exercise 2.1: least squares and its intervals from the formulas, for glucose on BMI."""

import pandas as pd

from autograder.key import Given, Linear, Simulated, around, choice, number, step


def simulate(rng, n=20):
    bmi = rng.uniform(19, 38, n).round(1)
    glucose = (30 + 2.8 * bmi + rng.normal(0, 12, n)).round()
    return pd.DataFrame({"bmi": bmi, "glucose": glucose})


DATA = Simulated(simulate)
GIVEN = {"patient_bmi": Given(34, own=(22, 23, 24, 33, 34, 35))}

ESTIMATION, INFERENCE = "ch2/least-squares", "ch2/fit-and-inference"
WHY_NOT = {
    "b": "The prediction interval must always cover the scatter of patients, which more data do not reduce.",
    "c": "It is the other way round. More data pin down the line, but do not make patients more alike.",
    "d": "Both 1/n and the term with Sxx shrink as the sample grows. Which interval has nothing else under its root?",
}
MIXED = "This divides a covariance that uses n − 1 by a variance that uses n. Use the two plain sums."
DIVISOR = "Two coefficients were estimated, so divide the sum of squares by n − 2."
SQUARE = "Square the patient's distance from the mean BMI."
VARIANCE = "This uses the variance of BMI. Sxx is the sum of squares, which is n − 1 times the variance."
TIMES_N = "This takes Sxx as n times the variance. The variance was divided by n − 1."
DISTANCE = "This is the width at the mean BMI. Include the term for the patient's distance from that mean."


def questions(data, patient_bmi):
    model = Linear("glucose ~ bmi", data, simulated={"Intercept": 30, "bmi": 2.8})
    x, y, n = model.data["bmi"].to_numpy(), model.y, len(model.y)
    sxx, s, distance = step(n * x.var(), called="Sxx"), model.variance**0.5, patient_bmi - x.mean()
    sums = {"sxy": step(sxx.value * model.b["bmi"], called="Sxy"), "sxx": sxx}
    means = {
        "b": model.b["bmi"],
        "x": step(x.mean(), called="the mean BMI"),
        "y": step(y.mean(), called="the mean glucose"),
    }

    root = step(lambda sxx: sxx**0.5, called="the root of Sxx", sxx=sxx)

    def widened(mean_ci, t, s):
        """The two intervals share a centre, and the sum under the square root."""
        return around(mean_ci.mean(), ((mean_ci[1] - mean_ci[0]) ** 2 / 4 + (t * s) ** 2) ** 0.5)

    def by_formula(question, one):
        """`one` is what the formula adds under the square root."""

        def with_sum(line, power=0.5):
            return lambda centre, t, s: around(centre, t * s * (one + line) ** power)

        far = distance**2 / sxx.value
        return (
            question.only("ordinary")
            .mistake("no square root", with_sum(1 / n + far, power=1), "The sum needs a square root.")
            .mistake("distance from the mean left out", with_sum(1 / n), DISTANCE)
            .mistake("distance not squared", with_sum(1 / n + distance / sxx.value), SQUARE)
            .mistake("distance not squared", with_sum(1 / n + abs(distance) / sxx.value), SQUARE)
            .mistake("variance for Sxx", with_sum(1 / n + far * (n - 1)), VARIANCE)
            .rarely("1/n left out", with_sum(far), "The sum under the square root needs 1/n too.")
            .rarely(
                "mean not subtracted",
                with_sum(1 / n + patient_bmi**2 / sxx.value),
                "Subtract the mean BMI from the patient's.",
            )
            .rarely("n times the variance", with_sum(1 / n + far * (n - 1) / n), TIMES_N)
        )

    mean_ci = by_formula(model.mean_interval(bmi=patient_bmi), 0)
    return {
        "slope": model.coefficient("bmi")
        .also("from the sums", lambda sxy, sxx: sxy / sxx, **sums)
        .mistake("means not subtracted", x @ y / (x @ x), "Subtract each mean before you form the sums.")
        .mistake("r for slope", model.r2**0.5, "This is the correlation. The slope is Sxy divided by Sxx.")
        .mistake(
            "ratio upside down", lambda b: 1 / b, "This is Sxx divided by Sxy. Turn it the other way up."
        )
        .mistake("mixed divisors", lambda b: b * n / (n - 1), MIXED)
        .mistake("variance for Sxx", lambda b: b * (n - 1), VARIANCE)
        .rarely(
            "covariance for Sxy",
            lambda b: b / (n - 1),
            "This uses the covariance. Sxy is the sum, undivided.",
        )
        .rarely(
            "Syy for Sxx",
            lambda b: model.r2 / b,
            "This divides by the sum of squares of glucose. Use that of BMI.",
        )
        .taught_in(ESTIMATION),
        "intercept": number("Intercept", lambda y, b, x: y - b * x, lesson=ESTIMATION, printed=4, **means)
        .mistake("sign in intercept", lambda y, b, x: y + b * x, "This adds the slope's term. Subtract it.")
        .mistake("means swapped", lambda y, b, x: x - b * y, "The means have changed places."),
        "residual_sd": number("Residual standard deviation", s, lesson=INFERENCE)
        .mistake("variance for SD", s**2, "This is the residual mean square. Take its square root.")
        .mistake(
            "SD of the outcome", y.std(ddof=1), "This is the scatter around the mean. Use the residuals."
        )
        .mistake("root too short", s / (n - 2) ** 0.5, "The square root must cover n − 2 as well as the sum.")
        .mistake("missing brackets", (s**2 * (n - 2) / n - 2) ** 0.5, "Put n - 2 in round brackets.")
        .rarely("not divided", s * (n - 2) ** 0.5, DIVISOR)
        .mistake("divided by n", s * ((n - 2) / n) ** 0.5, DIVISOR)
        .mistake("divided by n − 1", s * ((n - 2) / (n - 1)) ** 0.5, DIVISOR),
        "slope_se": number(
            "Standard error of bmi",
            lambda s, root: s / root,
            lesson=INFERENCE,
            printed=3,
            s=s,
            sxx=sxx,
            root=root,
        )
        .mistake("variance for SE", lambda s, sxx: s**2 / sxx, "This is the variance. Take its square root.")
        .mistake(
            "SE of a mean", lambda s: s / n**0.5, "Dividing by √n is for a mean. Divide by the root of Sxx."
        )
        .mistake("no root of Sxx", lambda s, sxx: s / sxx, "Divide by the square root of Sxx.")
        .mistake("variance for Sxx", lambda s, root: s / root * (n - 1) ** 0.5, VARIANCE)
        .rarely("n times the variance", lambda s, root: s / root * ((n - 1) / n) ** 0.5, TIMES_N)
        .rarely(
            "means not subtracted", lambda s: s / (x @ x) ** 0.5, "Subtract the mean before you form Sxx."
        ),
        "slope_ci": model.interval("bmi").only("ordinary").taught_in(INFERENCE),
        "mean_ci": mean_ci,
        "prediction_interval": by_formula(model.prediction_interval(bmi=patient_bmi), 1)
        .also("from the interval for the mean", widened, mean_ci=mean_ci.value)
        .mistake(
            "1 outside the root",
            lambda centre, t, s, line: around(centre, t * s * (1 + line**0.5)),
            "The 1 belongs under the square root.",
        ),
        "larger_study": choice("What a larger study would change", "a", WHY_NOT, lesson="ch2/prediction"),
    }


def teaching_point(data):
    model = Linear("glucose ~ bmi", data)
    return model.b["bmi"] > 0 and model.p["bmi"] < 0.05

"""The catalogue of common mistakes: what to tell the student, and where the book teaches the point."""

from typing import Any

from autograder.exercise.question import Known

CATALOGUE: dict[str, tuple[str, str]] = {
    "log-odds for OR": (
        "This is the coefficient, which is a log odds ratio. Exponentiate it to get the odds ratio.",
        "ch3/logistic",
    ),
    "OR for log-odds": (
        "This is the odds ratio. The question asks for the coefficient itself, on the log-odds scale.",
        "ch3/logistic",
    ),
    "1 + β": (
        "This is 1 plus the coefficient, which only approximates the ratio. Exponentiate the coefficient.",
        "",
    ),
    "inverted OR": (
        "This odds ratio is upside down. Check which outcome is coded 1 and which group is the reference.",
        "ch3/logistic",
    ),
    "wrong unit": (
        "This is for one unit of the predictor, and the question asks for a larger step. "
        "Multiply the coefficient by the size of the step before you do anything else with it.",
        "",
    ),
    "OR multiplied by the step": (
        "Odds ratios multiply from step to step; they do not add. "
        "Multiply the coefficient by the size of the step first, then exponentiate.",
        "ch3/logistic",
    ),
    "OR ± 1.96·SE": (
        "This interval is symmetric around the odds ratio. "
        "Build it around the coefficient, then exponentiate both ends.",
        "ch3/logistic",
    ),
    "interval on the log scale": (
        "These are the limits for the coefficient. Exponentiate both to get limits for the ratio.",
        "ch3/logistic",
    ),
    "odds for probability": (
        "These are the odds. The probability is odds / (1 + odds).",
        "ch1/risk-and-odds",
    ),
    "log-odds for probability": (
        "This is the log-odds. Turn it into a probability with 1 / (1 + exp(-log_odds)).",
        "ch3/logistic",
    ),
    "probability of no event": (
        "This is the probability of not having the event. Check which outcome is coded 1.",
        "ch3/logistic",
    ),
    "percent for proportion": ("This is a percentage. Give a proportion, between 0 and 1.", ""),
    "1.96 for t": (
        "This interval uses 1.96 standard errors. A linear model estimates its own spread, so the "
        "multiplier comes from the t distribution and is a little larger.",
        "ch2/fit-and-inference",
    ),
    "90% interval": (
        "This is a 90% interval. For 95%, alpha is 0.05, which leaves 2.5% in each tail.",
        "ch1/uncertainty",
    ),
    "± one SE": (
        "This interval reaches one standard error each way. A 95% interval reaches about two.",
        "ch1/uncertainty",
    ),
    "mean interval for prediction interval": (
        "This is the interval for the mean of all such patients. One new patient also varies around "
        "that mean, so their interval is wider. Ask for the prediction interval.",
        "ch2/prediction",
    ),
    "prediction interval for mean interval": (
        "This is the interval for one new patient. The mean of all such patients is known far more "
        "precisely, so its interval is narrower. Ask for the confidence interval of the mean.",
        "ch2/prediction",
    ),
    "x and y swapped": (
        "Outcome and predictor have changed places. In a formula, the outcome goes to the left of the ~.",
        "ch2/least-squares",
    ),
    "no intercept": (
        "This comes from a model without an intercept. A formula adds one for you. "
        "A table of predictors needs a column of ones.",
        "ch2/least-squares",
    ),
    "unadjusted for adjusted": (
        "This comes from a model with this predictor alone. Take it from the adjusted model.",
        "ch3/multiple",
    ),
    "adjusted for unadjusted": (
        "This comes from the model with the other predictors in it. Fit this predictor alone.",
        "ch3/multiple",
    ),
    "adjusted R² for R²": ("This is the adjusted R². Give the plain one.", "ch3/model-fit"),
    "R² for adjusted R²": (
        "This is the plain R², with no charge for extra predictors. Give the adjusted one.",
        "ch3/model-fit",
    ),
    "r for R²": ("This is the correlation, r. Square it to get R².", "ch2/fit-and-inference"),
    "simulated parameter": (
        "This is the value that the simulation used. Report the estimate from your data, "
        "which differs from it by chance.",
        "ch1/uncertainty",
    ),
    "penalised fit": (
        "This looks like a penalised fit, such as scikit-learn's default, which pulls coefficients "
        "toward zero. Fit ordinary logistic regression, with no penalty.",
        "ch3/logistic",
    ),
    "interaction term for slope": (
        "This is the interaction term, the difference between two slopes. "
        "Add it to the slope of the reference group.",
        "ch3/interactions",
    ),
    "reference group's slope": (
        "This is the slope in the reference group. Add the interaction term to get the other group's.",
        "ch3/interactions",
    ),
    "standard error for estimate": (
        "This is the standard error. The estimate is in the column before it.",
        "ch3/simple-linear",
    ),
    "wrong row": (
        "This belongs to another term of the model. Pick the row by its name, and check the name.",
        "",
    ),
    "column for row": (
        "This is a column of the table of intervals, which holds one end of two different intervals. "
        "Pick the row of the term.",
        "ch3/simple-linear",
    ),
    "rounded too early": (
        "This raises a rounded ratio to a power, which magnifies the rounding. "
        "Multiply the unrounded coefficient by the size of the step, then exponentiate.",
        "ch3/logistic",
    ),
    "one-sided p-value": (
        "This is half the p-value. The test is two-sided: a difference either way counts.",
        "ch1/uncertainty",
    ),
    "statistic for p-value": ("This is the test statistic. Give its p-value.", ""),
    "outcome for residuals": (
        "This tests the outcome itself. The assumption is about the errors, so test the residuals.",
        "ch3/assumptions",
    ),
    "leverage for influence": (
        "This comes from leverage, which looks at the predictors alone. "
        "Cook's distance combines leverage with the size of the residual.",
        "ch3/assumptions",
    ),
    "residual for influence": (
        "This is the row with the largest residual. Cook's distance also weighs how unusual its predictors are.",
        "ch3/assumptions",
    ),
    "ordinary for robust": (
        "This uses the ordinary standard error, which assumes a variance that these data do not have. "
        "Ask for a robust (sandwich) standard error.",
        "ch6/robust-errors",
    ),
    "variance for standard error": ("This is the variance. The standard error is its square root.", ""),
    "odds ratio for risk ratio": (
        "This compares odds, and the question asks about risks. The two differ when the outcome is common.",
        "ch5/risk-ratios",
    ),
    "inverted risk ratio": (
        "This ratio is upside down. The risk with the exposure goes on top.",
        "ch1/risk-and-odds",
    ),
    "coefficient for ratio": ("This is on the log scale. Exponentiate it to get the ratio.", ""),
    "exposure levels swapped": (
        "The two groups have changed places. Exposed is 1, and a difference is exposed minus unexposed.",
        "ch5/standardisation",
    ),
    "crude for standardised": (
        "This comes from each group's own risk, so it is still confounded. "
        "Set the exposure to the same value for everyone, predict, and average over all the rows.",
        "ch5/standardisation",
    ),
    "prediction at the means": (
        "This is for one imaginary patient with average confounders. "
        "Predict for every patient first, and average afterwards.",
        "ch5/standardisation",
    ),
    "slope for difference": (
        "This treats the exposure as a continuous variable. Compare the risk at 1 with the risk at 0.",
        "ch5/standardisation",
    ),
    "NNT from a relative reduction": (
        "This is one over the relative reduction in risk. Use the risk difference.",
        "ch5/standardisation",
    ),
    "NNT from percentage points": (
        "This is one over a difference in percentage points. Write the difference as a proportion first.",
        "ch5/standardisation",
    ),
    "negative NNT": ("This is a number of patients, so leave out the minus sign.", "ch5/standardisation"),
    "inverted ratio": ("This ratio is upside down. Check which group is the reference.", ""),
    "ratio for coefficient": (
        "This is the ratio. The question asks for the coefficient, on the log scale.",
        "",
    ),
    "ratio multiplied by the step": (
        "Ratios multiply from step to step; they do not add. "
        "Multiply the coefficient by the size of the step first, then exponentiate.",
        "",
    ),
    "ratio ± 1.96·SE": (
        "This interval is symmetric around the ratio. "
        "Build it around the coefficient, then exponentiate both ends.",
        "",
    ),
    "percentage for ratio": (
        "This is a percentage difference. Give the ratio, which is 1 when there is no difference.",
        "",
    ),
    "sign reversed": ("The sign is reversed. Subtract in the order that the task gives.", ""),
    "estimate for standard error": ("This is the estimate. Give its standard error.", ""),
    "coefficient for p-value": ("This is the coefficient. Give its p-value.", ""),
    "wrong degrees of freedom": (
        "This uses the wrong degrees of freedom. A test has one for each coefficient that it tests, and "
        "t has the number of rows minus the number of coefficients.",
        "ch3/model-fit",
    ),
    "deviance not doubled": (
        "The likelihood-ratio statistic is twice the difference between the two log-likelihoods.",
        "ch3/model-fit",
    ),
    "per ten units": ("This is for ten units of the predictor. The question asks for one.", ""),
    "linear for Poisson": (
        "This comes from a linear model. Give the GLM the Poisson family.",
        "ch5/risk-ratios",
    ),
    "p-values for distances": (
        "This uses the p-values that come with the Cook's distances. Use the distances themselves.",
        "ch3/assumptions",
    ),
    "99% interval": ("This is a 99% interval. For 95%, alpha is 0.05.", "ch1/uncertainty"),
    "another patient": ("This is for another patient. Check each value that you gave the model.", ""),
    "rows counted from 1": ("This counts rows from 1. The task counts from 0, so subtract 1.", "ch1/python"),
}


# Mistakes that are one slip, seen in different questions. It is charged once.
REVERSED, NOT_EXPONENTIATED = "comparison reversed", "not exponentiated"
SLIPS = {
    REVERSED: (
        *("inverted OR", "inverted ratio", "inverted risk ratio", "probability of no event"),
        *("sign reversed", "exposure levels swapped"),
    ),
    NOT_EXPONENTIATED: ("log-odds for OR", "coefficient for ratio", "interval on the log scale"),
    "ratio multiplied by the step": ("OR multiplied by the step",),
    "intervals swapped": ("mean interval for prediction interval", "prediction interval for mean interval"),
}
_SLIP_OF = {name: slip for slip, names in SLIPS.items() for name in names}
# These answer another question than the one asked, so they lose marks every time.
MISSING_THE_POINT = {"simulated parameter"}


def slip_of(name: str) -> str:
    return _SLIP_OF.get(name, name)


def mistake(name: str, value: Any, printed: int | None = None, tolerance: float | None = None) -> Known:
    """The catalogue's mistake `name`, which on this data set gives `value`."""
    message, lesson = CATALOGUE[name]
    return Known(name, value, printed, message, lesson, tolerance, misses_point=name in MISSING_THE_POINT)

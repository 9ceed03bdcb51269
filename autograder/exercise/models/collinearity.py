"""The question on how far one predictor overlaps with the others."""

from typing import Any

import numpy as np

from autograder.exercise.models import fitting
from autograder.exercise.models.comparisons import OTHER_DECIMALS
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.fitting import Array
from autograder.exercise.question import Question, number
from autograder.exercise.steps import step


def variance_inflation(model: Fitted, term: str, column: int, outcome_r2: float) -> Question:
    own, others = model.x[:, column], np.delete(model.x, column, axis=1)

    def unexplained(x: Array) -> Any:
        return np.sum((own - fitting.least_squares(x, own).fitted) ** 2)

    r2 = step(1 - unexplained(others) / (len(own) * own.var()) + 0 * model.b[term], OTHER_DECIMALS)
    outcome = f"This uses the R² for the outcome, which plays no part. Put {term} on the left of the ~."
    no_constant = "This comes from a table of predictors without a constant. Add a column of ones first."
    one = f"This measures the overlap with one predictor. Regress {term} on all the others."
    question = (
        number(f"Variance inflation factor of {term}", lambda r2: 1 / (1 - r2), lesson="ch4/selection", r2=r2)
        .mistake("R² for VIF", lambda r2: r2, f"This is the R² of {term} on the others. One step remains.")
        .mistake("1 − R² for VIF", lambda r2: 1 - r2, "This is 1 − R². The VIF is its reciprocal.")
        .mistake(
            "root of the VIF",
            lambda r2: (1 - r2) ** -0.5,
            "This is the factor for the standard error. Square it.",
        )
        .mistake("VIF from the outcome's R²", lambda: 1 / (1 - outcome_r2), outcome)
        .mistake("VIF without a constant", lambda: own @ own / unexplained(others[:, 1:]), no_constant)
    )
    for at in range(1, others.shape[1]) if others.shape[1] > 2 else ():
        question = question.mistake(
            "VIF from one predictor",
            lambda at=at: len(own) * own.var() / unexplained(others[:, [0, at]]),
            one,
        )
    adjusted = (len(own) - others.shape[1]) / (len(own) - 1)
    question = question.rarely(
        "adjusted R² for R²", lambda r2: adjusted / (1 - r2), "Use the plain R², not the adjusted one."
    )
    question = question.rarely(
        "outcome among the predictors",
        lambda: len(own) * own.var() / unexplained(np.column_stack([others, model.y])),
        "This has the outcome among the predictors. It plays no part in a VIF.",
    )
    return question

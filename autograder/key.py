"""All that an exercise's `key.py` imports; docs/writing-exercises.md describes it."""

from autograder.exercise.data import Given, Sampled, Simulated
from autograder.exercise.mistakes import mistake
from autograder.exercise.models.clustered import Clustered
from autograder.exercise.models.counts import NegativeBinomial, Poisson
from autograder.exercise.models.cox import Cox
from autograder.exercise.models.diagnostics import Diagnostics
from autograder.exercise.models.fitting import around, least_squares, log_link, sandwich
from autograder.exercise.models.fitting import logistic as logistic_fit
from autograder.exercise.models.kaplan_meier import KaplanMeier
from autograder.exercise.models.linear import Linear
from autograder.exercise.models.logistic import Logistic, robust_logistic
from autograder.exercise.models.ordinal import ProportionalOdds
from autograder.exercise.models.risks import Risks
from autograder.exercise.models.robust import Robust
from autograder.exercise.models.stratified import ConditionalLogistic, MantelHaenszel
from autograder.exercise.models.two_by_two import TwoByTwo
from autograder.exercise.models.two_groups import ChangeScores, standardised_difference
from autograder.exercise.models.validation import Validation
from autograder.exercise.question import Question, choice, interval, number, row
from autograder.exercise.steps import step
from autograder.plots import checks as plot
from autograder.plots import words

__all__ = [
    "ChangeScores",
    "Clustered",
    "ConditionalLogistic",
    "Cox",
    "Diagnostics",
    "Given",
    "KaplanMeier",
    "Linear",
    "Logistic",
    "MantelHaenszel",
    "NegativeBinomial",
    "Poisson",
    "ProportionalOdds",
    "Question",
    "Risks",
    "Robust",
    "Sampled",
    "Simulated",
    "TwoByTwo",
    "Validation",
    "around",
    "choice",
    "interval",
    "least_squares",
    "log_link",
    "logistic_fit",
    "mistake",
    "number",
    "plot",
    "robust_logistic",
    "row",
    "sandwich",
    "standardised_difference",
    "step",
    "words",
]

"""Questions that ask for heteroscedasticity-consistent (sandwich) standard errors."""

from collections.abc import Callable
from functools import partial

from autograder.exercise.mistakes import CATALOGUE, mistake
from autograder.exercise.models.comparisons import COEFFICIENT_DECIMALS, OTHER_DECIMALS
from autograder.exercise.models.fitting import ROBUST_KINDS, Array, around
from autograder.exercise.models.linear import Linear
from autograder.exercise.question import Question, interval, number
from autograder.exercise.steps import step

LESSON = "ch6/robust-errors"


class Robust:
    """`Robust(Linear(...))`. HC3 is the usual method; HC0 to HC2 pass too, each with t or z."""

    def __init__(self, model: Linear) -> None:
        self.model = model

    def standard_error(self, term: str) -> Question:
        se = self._se(term, "HC3")
        question = number(
            f"Robust standard error of {term}", se, lesson=LESSON, printed=OTHER_DECIMALS, method="HC3"
        )
        for kind in ROBUST_KINDS[1:]:
            question = question.also(kind, partial(self._se, term, kind))
        for other in self.model.terms:
            if other != term:
                question = question.rarely(
                    "wrong row", partial(self._se, other, "HC3"), CATALOGUE["wrong row"][0]
                )
        return question.expecting(
            mistake("ordinary for robust", self.model.se[term]),
            mistake("variance for standard error", se**2),
            mistake("estimate for standard error", self.model.b[term], COEFFICIENT_DECIMALS),
        )

    def interval(self, term: str) -> Question:
        model = self.model
        question = interval(
            f"Robust 95% interval for {term}",
            lambda b, t, se: around(b, t * se),
            lesson=LESSON,
            printed=OTHER_DECIMALS,
            method="HC3 with t",
            b=step(model.b[term], COEFFICIENT_DECIMALS),
            t=step(model.fit.multiplier()),
            se=step(self._se(term, "HC3"), OTHER_DECIMALS),
        ).also("HC3 with z", lambda b, se: around(b, 1.96 * se))
        return self.accepted_in(question, term).expecting(
            mistake("ordinary for robust", lambda b, t: around(b, t * model.se[term])),
            mistake("90% interval", lambda b, se: around(b, model.fit.multiplier(0.9) * se)),
            mistake("± one SE", lambda b, se: around(b, se)),
        )

    def accepted_in(
        self, question: Question, term: str, scale: Callable[[Array], Array] = lambda ends: ends
    ) -> Question:
        """Let every robust interval for `term` pass in a question of the key's own.

        `scale` turns the coefficient's limits into what the question asks for, such as a ratio.
        """
        model = self.model
        return question.also_by_each(model.other_errors(), lambda fit: scale(model.ends(fit, term)))

    def _se(self, term: str, kind: str) -> float:
        return self.model.pick(self.model.robust_fit(kind).se, term)

"""The one way into the judge: a student's answers and fitted models in, a verdict on each answer out."""

from collections.abc import Mapping, Sequence
from typing import Any

from autograder.exercise.question import Question
from autograder.judge.rule import judge
from autograder.judge.verdict import Verdict

MOST_CANDIDATES = 3
_STANDING = {"missing": 0, "malformed": 1}


def judge_work(
    questions: Mapping[str, Question], answers: Mapping[str, Sequence[Any]], models: Sequence[Any] = ()
) -> dict[str, Verdict]:
    """`answers` has each name's encoded candidate values, the final one last. `models` is as recorded."""
    return {name: _best(question, answers.get(name, ())) for name, question in questions.items()}


def _best(question: Question, candidates: Sequence[Any]) -> Verdict:
    given = [value for value in candidates if value is not None][-MOST_CANDIDATES:]
    verdicts = [judge(question, value) for value in reversed(given or [None])]
    if question.kind == "choice":
        return next((verdict for verdict in verdicts if verdict.status != "malformed"), verdicts[0])
    return max(verdicts, key=lambda verdict: (verdict.credit, _STANDING.get(verdict.status, 2)))

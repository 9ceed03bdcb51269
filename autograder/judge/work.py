"""The one way into the judge: a student's answers and fitted models in, a verdict on each answer out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercise.paper import Paper
from autograder.exercise.question import Question
from autograder.judge.fitted import read_models
from autograder.judge.following import follow_through
from autograder.judge.rule import judge, read
from autograder.judge.verdict import Verdict

MOST_CANDIDATES = 3
_STANDING = {"missing": 0, "malformed": 1}


def judge_work(
    questions: Mapping[str, Question], answers: Mapping[str, Sequence[Any]], models: Sequence[Any] = ()
) -> dict[str, Verdict]:
    """`answers` has each name's encoded candidate values, the final one last. `models` is as recorded.

    Other models are tried only for `questions` that come straight from a key.
    """
    paper = questions if isinstance(questions, Paper) else Paper(lambda _: questions, {})
    chosen = {name: _best(question, answers.get(name, ())) for name, question in paper.items()}
    verdicts = {name: verdict for name, (_, verdict) in chosen.items()}
    given = {name: answer for name, (answer, verdict) in chosen.items() if verdict.status not in _STANDING}
    with np.errstate(all="ignore"):
        verdicts |= follow_through(paper, given, verdicts, read_models(models))
    for name, texts in paper.option_texts.items():
        option = read(paper[name], given[name]) if name in given else ""
        expected_text = texts.get(paper[name].value, "")
        verdicts[name] = replace(
            verdicts[name], given_text=texts.get(str(option), ""), expected_text=expected_text
        )
    return verdicts


def _best(question: Question, candidates: Sequence[Any]) -> tuple[Any, Verdict]:
    """The best number counts, but only the last option, so that options cannot be tried in turn."""
    latest = {repr(value): value for value in reversed(candidates) if value is not None}
    judged = [(value, judge(question, value)) for value in [*latest.values()][:MOST_CANDIDATES] or [None]]
    if question.kind == "choice":
        return next((pair for pair in judged if pair[1].status != "malformed"), judged[0])
    return max(
        judged, key=lambda pair: (pair[1].credit, _STANDING.get(pair[1].status, 2), bool(pair[1].mistake))
    )

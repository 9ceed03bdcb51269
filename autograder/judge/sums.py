"""Looks for a slip in the arithmetic behind answers that no listed mistake or other model explains."""

import math
from collections import defaultdict

import numpy as np

from autograder.exercise.miscalculations import miscalculations
from autograder.exercise.models.fitting import Array
from autograder.exercise.models.neighbours import distinct_models
from autograder.exercise.models.outputs import Output, outputs_of
from autograder.exercise.paper import Paper
from autograder.exercise.question import Known, Question, Value
from autograder.judge.leads import Leads
from autograder.judge.matching import are_the_same, evidence, has_many_figures, is_exactly, is_placeholder
from autograder.judge.rule import ENOUGH_FOR_MODEL, Lead

# Evidence in digits, for a slip with no rival of about its size. Ten rivals need one more.
ENOUGH, WORTH_A_HINT = 1.8, 1.2
ROUNDED_ON_THE_WAY = 0.008


def search_sums(leads: Leads, names: list[str]) -> bool:
    """Adds a lead for the best slip behind each of these answers, and says whether there are any."""
    names = [name for name in names if not is_placeholder(leads.values[name])]
    found: dict[str, dict[str, Lead]] = defaultdict(dict)
    outputs = _outputs(leads.paper) if names else []
    later = list(leads.of)[min(map(list(leads.of).index, names), default=len(leads.of)) :]
    for name in later:
        if name in names or (found and leads.paper[name].kind != "choice" and not leads.explain(name)):
            for lead in _matches(leads, name, outputs):
                found[lead.slip].setdefault(name, lead)
    chosen = set()
    for name in names:
        surplus = {
            slip: round(sum(lead.digits for lead in each.values()) - each[name].enough, 1)
            for slip, each in found.items()
            if name in each
        }
        if surplus and max(surplus.values()) >= WORTH_A_HINT - ENOUGH:
            chosen.add(max(surplus, key=surplus.__getitem__))
    for slip in sorted(chosen):
        for name, lead in found[slip].items():
            leads.of[name].append(lead)
    return bool(chosen)


def _outputs(paper: Paper) -> list[Output]:
    models = [model for model in distinct_models(paper.models) if not model.by_hand]
    answers = [
        Output(f"the answer to {name}", question.value, question.printed)
        for name, question in paper.items()
        if question.kind in ("number", "interval")
    ]
    return [*(output for model in models for output in outputs_of(model, alone=len(models) == 1)), *answers]


def _matches(leads: Leads, name: str, outputs: list[Output]) -> list[Lead]:
    question, value = leads.paper[name], leads.values[name]
    right = question.right[0].value
    slips = [known for known in miscalculations(question, outputs) if known.name not in question.unnamed]
    if question.kind == "row":
        return [Lead(known, ENOUGH_FOR_MODEL) for known in slips if known.value == value]
    values = np.sort(np.array([known.source for known in slips], dtype=float).reshape(len(slips), -1), axis=1)
    needed = ENOUGH + math.log10(_rivals(values, value, right))
    near: list[Known] = [
        slips[at] for at in np.flatnonzero(np.isclose(values, value, 0.01, 0.006).all(axis=1))
    ]
    return [
        Lead(known, evidence(value, known.value, right), needed=needed)
        for known in near
        if _gives(known, value, question) and not are_the_same(known.value, right)
    ]


def _gives(known: Known, value: Value, question: Question) -> bool:
    """Programs stop iterating at different points, and a typed answer may come from rounded inputs."""
    tolerance = question.tolerance if has_many_figures(value) else ROUNDED_ON_THE_WAY
    return np.allclose(value, known.value, rtol=tolerance, atol=0) or is_exactly(value, known, question)


def _rivals(values: Array, value: Value, right: Value) -> int:
    """How many of the slips move the answer the same way as the student's, and about as far."""
    moves = (values - np.array(right)) / (np.array(value) - np.array(right) + 1e-300)
    alike = values[((moves > 1 / 2) & (moves < 2)).all(axis=1), 0]
    return max(len(np.unique(alike.astype(np.float32))), 1)

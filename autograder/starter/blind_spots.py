"""Finds the usual slips that, on this study's data, give the right value and so cannot be caught."""

from collections import Counter

import numpy as np

from autograder.exercise.loading import Exercise
from autograder.exercise.seeding import generator
from autograder.judge.rule import judge

_DRAWS = 12
_TIMES_THAT_MATTER = 2


def blind_spots(exercise: Exercise) -> dict[str, list[str]]:
    """For each question, the names of those slips."""
    key = exercise.key
    draws = 1 if key.is_same_for_all else _DRAWS
    passed: Counter[tuple[str, str]] = Counter()
    for draw in range(draws):
        for name, question in key.questions(key.draw(generator(exercise.id, "", draw))).items():
            values = [
                (known.name, known.value) for known in question.mistakes if np.isfinite(known.value).all()
            ]
            typed = [(slip, [float(f"{end:.4g}") for end in value]) for slip, value in values]
            passed.update({(name, slip) for slip, value in typed if judge(question, value).status == "right"})
    found: dict[str, list[str]] = {}
    for (name, slip), times in sorted(passed.items()):
        if times >= min(draws, _TIMES_THAT_MATTER):
            found.setdefault(name, []).append(slip)
    return found

"""Students who do a shipped exercise with statsmodels, as the worked solution does but for some edits."""

import io
import warnings
from contextlib import redirect_stdout
from functools import cache

import statsmodels.api as sm

from autograder.answers import encode
from autograder.exercise import solution_regions
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.exercise.seeding import generator
from autograder.judge.work import judge_work
from autograder.notebooks.assignment import Assignment
from autograder.notebooks.kit.models import describe_models


@cache
def assignment(exercise_id):
    return Assignment(load_exercise(shipped_exercises()[exercise_id]), "tests")


@cache
def paper(exercise_id, student="s1"):
    return assignment(exercise_id).questions(student)


def work(exercise_id, edits=(), student="s1"):
    """The answers and the fitted models. Each edit is a text of the solution, and what takes its place."""
    slots = [slot for slot in assignment(exercise_id).slots if slot.role in ("given", "task")]
    code = "\n".join(solution_regions.worked(slot.source) for slot in slots)
    for old, new in dict(edits).items():
        assert old in code, old
        code = code.replace(old, new)
    code = "\n".join(line for line in code.splitlines() if not line.startswith("plt."))
    names = {
        "sm": sm,
        "student_id": student,
        "everyone": assignment(exercise_id).exercise.key.table,
        "my_generator": lambda typed: generator(exercise_id, "tests", typed),
    }
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(code, names)
    return {name: encode(names[name]) for name in paper(exercise_id, student)}, describe_models(names)


def typed(answers, figures=3):
    def rounded(value):
        if isinstance(value, list):
            return list(map(rounded, value))
        return float(f"{value:.{figures}g}") if isinstance(value, float) and not value.is_integer() else value

    return {name: rounded(value) for name, value in answers.items()}


def marked(questions, answers, models=()):
    return judge_work(questions, {name: [value] for name, value in answers.items()}, models)


def losses(verdicts):
    """Each answer that lost marks, with the slip named."""
    return {name: verdict.mistake for name, verdict in verdicts.items() if verdict.credit < 1}

"""The cell that makes an exercise's data."""

from autograder.exercise.data import PRACTICE_GENERATOR
from autograder.exercise.loading import Exercise


def data_code(exercise: Exercise, own: bool, loading: str = "") -> str:
    key = exercise.key
    generator = "my_generator(student_id)" if own else PRACTICE_GENERATOR
    shown = [f'print("{name} =", {name})' for name in key.given] if own else []
    parts = [
        "import numpy as np\nimport pandas as pd",
        loading or key.definition or "# The first cell loaded the whole table as `everyone`.",
        f"rng = {generator}\n{key.drawing[own]}",
        "\n".join([*shown, f"{key.source.tables[0]}.head()"]),
    ]
    return "\n\n".join(parts)

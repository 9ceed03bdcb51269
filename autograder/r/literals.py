"""Python values as R code."""

import json

from autograder.exercise.loading import Exercise


def r_literal(value: float | str) -> str:
    """R reads a JSON number or string as it is."""
    return json.dumps(value, ensure_ascii=False)


def page_data_code(exercise: Exercise) -> str:
    """For the exercise's page in the book, which offers each practice table as a CSV file."""
    key = exercise.key
    lines = [
        f'{name} <- read.csv("{exercise.id}{"" if name == "data" else f"_{name}"}.csv", na.strings = "")'
        for name in key.source.tables
    ]
    lines += [f"{name} <- {r_literal(given.practice)}" for name, given in key.given.items()]
    return "\n".join([*lines, f"head({key.source.tables[0]})"])

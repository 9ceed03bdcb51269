"""`clinreg new`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from autograder.errors import UserError


def new(
    exercise_id: Annotated[str, typer.Argument(metavar="ID", help="A name for it, such as week4.")],
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A CSV, Excel, Stata or SPSS file, or a data set of the book, such as wcgs."
        ),
    ] = None,
    formula: Annotated[str | None, typer.Option(help='The model, as in "low ~ smoke + C(race)".')] = None,
    model: Annotated[
        str,
        typer.Option(
            metavar="KIND",
            help="linear, poisson, negative-binomial or ordinal, where the formula does not say.",
        ),
    ] = "",
    label: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=TEXT", help='What prompts call a column, as in "sbp=systolic pressure (mmHg)".'
        ),
    ] = None,
    codes: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help='What a column\'s codes mean, as in "sex: 1=male, 2=female".'),
    ] = None,
) -> None:
    """Make an exercise of your own, on your table or on a simulation."""
    from autograder.course.folder import Course
    from autograder.starter.folder import start_exercise

    labels = {name: text.strip() for name, _, text in (given.partition("=") for given in label or ())}
    if not all(labels.values()):
        raise UserError("A --label needs a column, then =, then its words.", 'Try: --label "age=age (years)"')
    meanings = dict(map(_read_codes, codes or ()))
    exercises = Course.find().exercises
    account = start_exercise(exercises, exercise_id, data, formula, model.lower(), labels, meanings)
    for line in account:
        typer.echo("".join(letter if letter.isprintable() else "?" for letter in line))
    typer.echo(f"Wrote the exercise in {exercises / exercise_id}.")
    if data:
        typer.echo("Every row of its data.csv will be inside the files that students get.")
    typer.echo(f"Read notebook.md and key.py, then run: clinreg audit {exercise_id}")


def _read_codes(text: str) -> tuple[str, dict[str, str]]:
    column, _, listed = text.partition(":")
    pairs = [part.partition("=") for part in re.split(r"[,;](?=[^,;]*=)", listed)]
    meanings = {code.strip(): meaning.strip() for code, _, meaning in pairs}
    lacks_a_comma = any(re.search("[^<>]=", meaning) for meaning in meanings.values())
    if lacks_a_comma or len(meanings) < len(pairs) or not all(meanings.values()):
        raise UserError(f'"{text}" cannot be read as codes.', 'Try: --codes "sex: 1=male, 2=female"')
    return column, meanings


COMMANDS = [new]

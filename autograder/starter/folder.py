"""Writes a new exercise that is ready to release."""

import inspect
import re
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import jinja2
import numpy as np

from autograder.content import EXERCISE_FILES, content_root
from autograder.errors import UserError
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.starter import code, words
from autograder.starter.blind_spots import blind_spots
from autograder.starter.plan import Plan
from autograder.starter.simulation import FORMULA, LABELS, simulate
from autograder.starter.study import read_study

_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
    comment_start_string="{##",
)
_TEMPLATES.filters |= {"plain": words.plain, "literal": code.literal, "pattern": re.escape}


def start_exercise(
    exercises: Path,
    exercise_id: str,
    table: Path | None,
    formula: str | None,
    model: str = "",
    labels: Mapping[str, str] | None = None,
    codes: Mapping[str, Mapping[str, str]] | None = None,
) -> list[str]:
    """Makes `exercises/<id>/`, whole or not at all. Gives an account of how the table was read."""
    target = exercises / exercise_id
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", exercise_id):
        raise UserError(
            f'"{exercise_id}" cannot name an exercise.',
            "Start with a letter, and use up to 40 lower-case letters, digits and underscores.",
        )
    if target.exists() or exercise_id in shipped_exercises():
        raise UserError(f"There is already an exercise {exercise_id}.", "Choose another name.")
    if (table is None) != (formula is None):
        raise UserError(
            "--data and --formula go together.", 'Try: --data cohort.csv --formula "sbp ~ age + bmi"'
        )
    with tempfile.TemporaryDirectory(dir=exercises, prefix=".") as scratch:
        draft = Path(scratch, exercise_id)
        draft.mkdir()
        if table and formula:
            path = _find(table)
            plan = Plan(read_study(path, formula, model, labels, codes))
            plan.study.data.to_csv(draft / "data.csv", index=False)
            write = partial(_write, draft, plan, book_data=path.stem if path != table else "")
        else:
            plan = _simulated_plan(Path(scratch))
            write = partial(_write, draft, plan, simulation=inspect.getsource(simulate).partition("\n")[2])
        write({})
        try:
            unseen = blind_spots(load_exercise(draft))
        except UserError as error:
            cause = f"That model cannot be fitted to these data: {error.__cause__ or error.cause}."
            raise UserError(cause, "Choose other predictors, or join small categories.") from None
        write(unseen)
        draft.rename(target)
    told = [
        f"On these data, these slips often give the right {name} too, and then earn its mark: {', '.join(slips)}."
        for name, slips in unseen.items()
    ]
    return [*(words.account(plan) if table else []), *told]


def _find(table: Path) -> Path:
    """A file, or else one of the book's data sets by its name."""
    in_book = {path.stem: path for path in (content_root() / "book" / "data").glob("*.csv")}
    if table.is_file():
        return table
    if (name := str(table).casefold().removesuffix(".csv")) in in_book:
        return in_book[name]
    raise UserError(
        f"There is no file {table}.", f"Check the path, or name one of: {', '.join(sorted(in_book))}."
    )


def _simulated_plan(scratch: Path) -> Plan:
    simulate(np.random.RandomState(0)).to_csv(scratch / "drawn.csv", index=False)
    return Plan(read_study(scratch / "drawn.csv", FORMULA, labels=LABELS))


def _write(
    draft: Path, plan: Plan, unseen: Mapping[str, list[str]], *, book_data: str = "", simulation: str = ""
) -> None:
    study = plan.study
    for name in EXERCISE_FILES:
        text = _TEMPLATES.get_template(f"{name}.jinja").render(
            id=draft.name,
            plan=plan,
            study=study,
            formula=study.formula,
            family=code.FAMILIES[study.model],
            outcome=study.columns[study.formula.outcome.column],
            categories={name: column.levels for name, column in study.columns.items() if column.levels},
            code=code,
            words=words,
            unseen=unseen,
            book_data=book_data,
            simulation=simulation,
        )
        (draft / name).write_text(re.sub(r"\n{4,}", "\n\n\n", text), encoding="utf-8")

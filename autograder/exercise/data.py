"""Where an exercise's data come from.

A source is turned into code. Notebooks show that code and the judge runs it, so the two cannot disagree.
"""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from autograder.content import content_root
from autograder.errors import UserError
from autograder.exercise.study_table import read_frame

PRACTICE_GENERATOR = "np.random.RandomState(42)"


@dataclass(frozen=True)
class Given:
    """A value that a question refers to: `practice` for everyone, or one of `own` for each student."""

    practice: float | str
    own: Iterable[float | str]


@dataclass(frozen=True)
class Simulated:
    """Data drawn by `simulate(rng, ...)`, which may use only `np` and `pd`.

    `own` holds other arguments for graded data, such as a larger `n`. With several `tables`, the
    function returns that many data frames.
    """

    simulate: Callable[..., Any]
    own: dict[str, Any] = field(default_factory=dict)
    tables: Sequence[str] = ("data",)

    def definition(self) -> str:
        return textwrap.dedent(inspect.getsource(self.simulate)).strip()

    def drawing(self, own: bool) -> list[str]:
        arguments = "".join(f", {name}={value!r}" for name, value in self.own.items()) if own else ""
        lines = [f"{', '.join(self.tables)} = {self.simulate.__name__}(rng{arguments})"]
        # Processors can differ in the last binary digit of a draw.
        return lines + [f"{table} = {table}.round(6)" for table in self.tables if own]


@dataclass(frozen=True)
class Sampled:
    """`rows` complete rows of a CSV in the exercise's folder or among the book's data.

    The named `columns`, and no others, travel whole inside every notebook. Rows that share a value in the
    column `together` are drawn as one group, and `rows` then counts groups. `missing` keeps incomplete rows.
    """

    file: str
    columns: Sequence[str]
    rows: int
    together: str = ""
    missing: bool = False
    tables = ("data",)

    def path(self, folder: Path) -> Path:
        for place in (folder, content_root() / "book" / "data"):
            if (place / self.file).is_file():
                return place / self.file
        raise UserError(f"The data file {self.file} is missing.", f"Put it in {folder}.")

    def read(self, folder: Path) -> pd.DataFrame:
        table = read_frame(self.path(folder), self.columns)
        if absent := [column for column in self.columns if column not in table]:
            raise UserError(
                f"{self.file} has no column {', '.join(absent)}.", f"Choose from: {', '.join(table.columns)}."
            )
        if self.together and (self.together not in self.columns or table[self.together].isna().any()):
            raise UserError(
                f"Rows cannot be drawn together by {self.together}.",
                "Name one of `columns` that has a value in every row.",
            )
        table = run_data_code(self.selecting(), everyone=table)["everyone"]
        available = table[self.together].nunique() if self.together else len(table)
        if available < self.rows:
            unit = "groups" if self.together else "rows"
            raise UserError(
                f"{self.file} has {available} {'' if self.missing else 'complete '}{unit}, "
                f"and the key asks for {self.rows}.",
                "Lower `rows` in key.py.",
            )
        return table

    def selecting(self) -> str:
        """Code that narrows the file's table, `everyone`, to what is drawn from."""
        code = f"everyone = everyone[{list(self.columns)}]"
        if self.missing:
            return code
        if not self.together:
            return f"{code}.dropna()"
        return (
            f"{code}\nincomplete = everyone.loc[everyone.isna().any(axis=1), {self.together!r}]\n"
            f"everyone = everyone[~everyone[{self.together!r}].isin(incomplete)]"
        )

    def definition(self) -> str:
        return ""

    def drawing(self, own: bool) -> list[str]:
        if self.together:
            groups = f"everyone[{self.together!r}]"
            return [
                f"chosen = rng.permutation(np.array({groups}.unique()))[:{self.rows}]",
                f"data = everyone[{groups}.isin(chosen)].reset_index(drop=True)",
            ]
        return [
            f"chosen = np.sort(rng.permutation(len(everyone))[:{self.rows}])",
            "data = everyone.iloc[chosen].reset_index(drop=True)",
        ]


def drawing_code(source: Simulated | Sampled, given: dict[str, Given], own: bool) -> str:
    """Code that makes the tables and the given values from `rng` (and `everyone`, for a sample)."""
    lines = source.drawing(own)
    for name, value in given.items():
        drawn = f"rng.choice({_literal(value.own)}).item()" if own else repr(value.practice)
        lines.append(f"{name} = {drawn}")
    return "\n".join(lines)


def _literal(values: Iterable[float | str]) -> str:
    return repr(values if isinstance(values, range) else list(values))


def run_data_code(code: str, **names: Any) -> dict[str, Any]:
    """Run a key's data code, which is the instructor's own and trusted."""
    namespace = {"np": np, "pd": pd, **names}
    exec(_compiled(code), namespace)
    return namespace


@cache
def _compiled(code: str) -> CodeType:
    return compile(code, "<the exercise's data code>", "exec")

"""The pieces that an exercise's `notebook.md` is made of."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Text:
    """Plain Markdown that everyone sees. `r` is the same prose as students of R read it."""

    text: str
    r: str = ""


@dataclass
class Discussion:
    """MyST that only the worked solution shows."""

    text: str


@dataclass
class DataSlot:
    """The place of the cell that makes the data. Only the book's page shows `r`.

    The other fields say which rows of a simulation depend on each other: see `r_pool`.
    """

    r: str = ""
    together: str = ""
    whole: tuple[str, ...] = ()


@dataclass
class Code:
    """A code cell: given to students, answered by them, or part of the discussion.

    `source` and `r` keep their solution markers; `solution_regions` and `r_code` have the views of them.
    """

    source: str
    role: Literal["given", "answer", "discussion"]
    hints: list[str] = field(default_factory=list)
    r: str = ""
    r_hints: list[str] = field(default_factory=list)
    alt: str = ""
    caption: str = ""
    plot: str = ""
    expects: list[str] = field(default_factory=list)
    points: float = 0
    marking: str = ""


@dataclass
class Written:
    """A short written answer, with a model answer in MyST."""

    name: str
    points: float
    answer: str
    hints: list[str] = field(default_factory=list)
    marking: str = ""
    r_hints: list[str] = field(default_factory=list)


Block = Text | Discussion | DataSlot | Code | Written

"""Where the book and the shipped exercises are."""

import re
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
EXERCISE_FILES = (
    "key.py",
    "notebook.md",
)  # notebook.md marks a folder as an exercise, so it is written last.


def content_root() -> Path:
    """The folder with `book/` and `solutions/`: inside an installed package, or the checkout around it."""
    bundled = PACKAGE / "_content"
    return bundled if bundled.is_dir() else PACKAGE.parent


def in_natural_order(name: str) -> list[int | str]:
    """A sorting key that puts ex2_1 before ex10_1."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]

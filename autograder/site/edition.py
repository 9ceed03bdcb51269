"""An edition is the files, contents and settings of one site. A course's edition starts from the book's."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from autograder.content import in_natural_order
from autograder.exercise.loading import exercises_in
from autograder.site.files import read_tree

Toc = dict[str, Any]


@dataclass
class Edition:
    """`settings` go into Sphinx's configuration. A page is named by its path in `book/`, such as `ch3/logistic`."""

    files: dict[str, bytes]
    toc: Toc
    exercises: dict[str, "Offered"]
    settings: dict[str, Any] = field(default_factory=dict)

    def pages(self) -> list[str]:
        return [name.removeprefix("book/").removesuffix(".md") for name in self.files if name.endswith(".md")]

    def text(self, page: str) -> str:
        return self.files[f"book/{page}.md"].decode("utf-8-sig", "replace")

    def title(self, page: str) -> str:
        return title_in(self.text(page)) or page


@dataclass(frozen=True)
class Offered:
    """An exercise on the site. `chapter` is the folder of the chapter that lists it.

    The `checks` of answers hold the right ones, however they are packed, so they are as secret as a solution.
    """

    folder: str
    chapter: str
    solutions: bool = True
    checks: bool = True


def title_in(text: str) -> str:
    heading = re.search(r"^# +(.+?)\s*$", text, re.MULTILINE)
    return heading[1] if heading else ""


def book_exercises(root: Path) -> dict[str, Offered]:
    """An exercise such as ex3_1 belongs to the chapter in its name."""
    folders = exercises_in(root / "solutions")
    return {
        name: Offered(str(folders[name]), "ch" + name.removeprefix("ex").partition("_")[0])
        for name in sorted(folders, key=in_natural_order)
    }


def whole_book(root: Path) -> Edition:
    # Exercise pages left by a plain `jupyter-book build` hold solutions.
    files = {
        name: content
        for name, content in read_tree(root, "book").items()
        if not name.startswith("book/exercises/") or name == "book/exercises/index.md"
    }
    return Edition(files, yaml.safe_load((root / "_toc.yml").read_bytes()), book_exercises(root))

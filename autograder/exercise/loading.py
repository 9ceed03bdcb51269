"""Finds exercises, and loads one from its folder after checking that its notebook and key agree."""

import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autograder.content import EXERCISE_FILES, content_root, in_natural_order
from autograder.errors import UserError
from autograder.exercise import r_code, solution_regions
from autograder.exercise.blocks import Block, Code, Text, Written
from autograder.exercise.data import Sampled
from autograder.exercise.key import Key, Variables
from autograder.exercise.paper import Paper
from autograder.exercise.source import read_source
from autograder.plots import checks as plot
from autograder.plots.findings import PlotCheck

_OPTION = re.compile(r"^[-*] \*\*\(?(\w)[.)]\*\* (.+(?:\n +\S.*)*)", re.M)
RESERVED_NAMES = {"setup", "data", "ready", "check", "progress", "student_id", "rng", "everyone"}


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    folder: Path
    blocks: list[Block]
    key: Key
    practice_questions: Paper

    @property
    def has_r(self) -> bool:
        """Whether students can do it in R. R blocks with no solution markers are only for the book's page."""
        return any(isinstance(block, Code) and solution_regions.regions(block.r) for block in self.blocks)

    def answers_in(self, cell: Code) -> list[str]:
        """The questions that this cell answers."""
        code = "\n".join(solution_regions.regions(cell.source))
        return [name for name in solution_regions.assigned_names(code) if name in self.practice_questions]

    def plot_forms(self) -> dict[str, dict[str, PlotCheck]]:
        """For each plot, the checks that need no data, and so give nothing away."""
        return {
            cell.plot: {part: plot.has(part) for part in cell.expects} | {"labels": plot.labelled()}
            for cell in self.blocks
            if isinstance(cell, Code) and cell.plot
        }

    def plot_checks(self, variables: Variables) -> dict[str, dict[str, PlotCheck]]:
        """For each plot, the key's checks on these data; or its form, where the key has none."""
        return self.plot_forms() | self.key.plots(variables)


def exercises_in(folder: Path) -> dict[str, Path]:
    names = sorted((path.parent.name for path in folder.glob("*/notebook.md")), key=in_natural_order)
    return {name: folder / name for name in names}


def shipped_exercises() -> dict[str, Path]:
    return exercises_in(content_root() / "solutions")


def load_exercise(folder: Path) -> Exercise:
    for name in EXERCISE_FILES:
        if not (folder / name).is_file():
            raise UserError(
                f"{folder} has no {name}.", "Restore it, or start an exercise with `clinreg new`."
            )
    title, blocks = read_source(folder / "notebook.md")
    key = Key(folder / "key.py")
    exercise = Exercise(folder.name, title, folder, blocks, key, key.questions(key.draw()))
    if fault := _disagreement(exercise):
        raise UserError(f"{folder / 'notebook.md'}: {fault}.", "Make the notebook and key.py agree.")
    key.option_texts.update(_option_texts(exercise))
    return exercise


def copy_exercise(folder: Path, target: Path) -> None:
    """Copy all that the exercise needs, so that the copy no longer depends on this package's content."""
    source = Key(folder / "key.py").source
    target.mkdir(parents=True, exist_ok=True)
    if isinstance(source, Sampled):
        shutil.copyfile(source.path(folder), target / source.file)
    for name in EXERCISE_FILES:
        shutil.copyfile(folder / name, target / name)


def _option_texts(exercise: Exercise) -> dict[str, dict[str, str]]:
    """Each choice takes the nearest list above it whose items start like `- **a.**`."""
    texts: dict[str, dict[str, str]] = {}
    listed: dict[str, str] = {}
    for block in exercise.blocks:
        if isinstance(block, Text) and (items := _OPTION.findall(block.text)):
            listed = {option: " ".join(text.split()) for option, text in items}
        for name in exercise.answers_in(block) if isinstance(block, Code) else ():
            options = exercise.practice_questions[name].options
            if options and set(options) <= set(listed):
                texts[name] = listed
    return texts


def _disagreement(exercise: Exercise) -> str:
    cells = [block for block in exercise.blocks if isinstance(block, Code) and block.role != "discussion"]
    for cell in cells:
        for name in solution_regions.assigned_names(solution_regions.outside_regions(cell.source)):
            if name in exercise.practice_questions:
                return f"the answer {name} is set outside solution markers, where students would see it"
    names = Counter(name for cell in cells for name in exercise.answers_in(cell))
    for name in exercise.practice_questions:
        if not names[name]:
            return f"the key asks for {name}, and no solution sets it"
    names.update(cell.plot for cell in cells if cell.plot)
    names.update(block.name for block in exercise.blocks if isinstance(block, Written))
    for name, count in names.items():
        if count > 1:
            return f"{name} is answered in {count} cells"
        if name in RESERVED_NAMES or not re.fullmatch(r"[A-Za-z]\w*", name, re.A):
            return f"{name} cannot be the name of an answer"
    for cell in cells if exercise.has_r else []:
        if fault := r_code.disagreement(cell, exercise.answers_in(cell), exercise.practice_questions):
            return fault
    return ""

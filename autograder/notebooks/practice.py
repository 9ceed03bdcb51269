"""The practice notebook: the same data for everyone, hints, and checks that say what is wrong."""

from pathlib import Path

from autograder.content import content_root
from autograder.exercise import solution_regions
from autograder.exercise.lessons import lesson_title, lesson_url
from autograder.exercise.loading import Exercise, load_exercise, shipped_exercises
from autograder.judge.table import verdict_table
from autograder.notebooks import setup_code
from autograder.notebooks.layout import (
    Notebook,
    check_settings,
    for_practice,
    lay_out,
    make_cell,
    make_notebook,
    notebook_text,
)
from autograder.plots.checks import as_json

INTRODUCTION = """\
This is a practice notebook. Run each cell in turn with **Shift+Enter**, starting with the folded one \
below. Wherever you see `...`, replace the dots with your own code. The `check` cells tell you at once \
whether an answer is right and, if not, which mistake it looks like. If you type a number, keep at least \
three significant figures."""

UNCHECKED = """\
This is a practice notebook. Run each cell in turn with **Shift+Enter**, starting with the folded one \
below. Wherever you see `...`, replace the dots with your own code. It does not check your answers."""


def practice_notebook(exercise: Exercise, book_url: str = "", checks: bool = True) -> Notebook:
    """Without `checks` it holds no right answer."""
    slots = for_practice(lay_out(exercise, False, book_url, INTRODUCTION if checks else UNCHECKED), checks)
    setup = setup_code.setup_cell(_checks_code(exercise, book_url) if checks else "", exercise.key.table_csv)
    cells = [
        make_cell(slot, setup if slot.role == "setup" else solution_regions.blanked(slot.source))
        for slot in slots
    ]
    return make_notebook(cells, exercise=exercise.id, practice=True)


def write_practice_notebooks(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, source in shipped_exercises().items():
        text = notebook_text(practice_notebook(load_exercise(source)))
        (folder / f"{name}.ipynb").write_text(text, encoding="utf-8")


def _checks_code(exercise: Exercise, book_url: str) -> str:
    with exercise.key.blamed():
        table = verdict_table(exercise.practice_questions)
        taught = {row["lesson"] for question in table.values() for row in (question, *question["rows"])} - {
            ""
        }
        settings = check_settings(exercise) | {
            "questions": table,
            "plots": as_json(exercise.plot_checks(exercise.key.draw())),
            "lessons": {page: (lesson_title(page), lesson_url(book_url, page)) for page in sorted(taught)},
        }
    return setup_code.checks_code("practice_checks", "PracticeChecks", settings, ["check", "progress"])


if __name__ == "__main__":
    write_practice_notebooks(content_root() / "exercises")

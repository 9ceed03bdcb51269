"""Makes the classes that are timed: sample students' notebooks, run and saved by a real Jupyter kernel.

Usage: python -m benchmarks.classes [EXERCISE ...] [--students N] [--cache DIR]
"""

import argparse
import shutil
import zipfile
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from autograder.content import content_root
from autograder.exercise.loading import shipped_exercises
from autograder.run.job import usable_cores
from benchmarks.timing import seconds

_EMPTYING = (
    "get_ipython().reset()\n__import__('gc').freeze()  # Spares the next reset a search of the libraries."
)


def class_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("exercises", nargs="*", default=list(shipped_exercises()), metavar="EXERCISE")
    parser.add_argument("--students", type=int, default=200, help="the size of the class")
    default = content_root() / "_build" / "classes"
    parser.add_argument("--cache", type=Path, default=default, help="where the classes are kept")
    return parser


def made_class(cache: Path, exercise: str, students: int) -> Path:
    """A folder with an ungraded `course`, and its class as `saved.zip` and `cleared.zip`."""
    folder = cache.resolve() / f"{exercise}-{students}"
    if (folder / "saved.zip").exists():
        return folder
    notebooks = sample_class(folder, exercise, students, "--cleared")
    paths = sorted(notebooks.glob("*/*.ipynb"))
    zip_class(paths, folder / "cleared.zip")
    workers = min(usable_cores(), students)
    with ProcessPoolExecutor(workers) as pool:
        list(pool.map(save_in_kernel, [paths[at::workers] for at in range(workers)], repeat("python3")))
    zip_class(paths, folder / "partial.zip").rename(folder / "saved.zip")
    shutil.rmtree(notebooks)
    return folder


def sample_class(folder: Path, exercise: str, students: int, *options: str) -> Path:
    """Empties `folder`, makes a course in it, and gives the folder of that course's sample class."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    course, files = folder / "course", folder / "files"
    seconds(folder, "clinreg", "init", course)
    seconds(course, "clinreg", "release", exercise)
    seconds(course, "clinreg", "sample", exercise, files, "--students", students, "--mixed", *options)
    return files


def save_in_kernel(paths: list[Path], kernel: str) -> None:
    """One kernel runs them all, and is emptied after each, since starting it takes longer than a notebook."""
    client = NotebookClient(nbformat.v4.new_notebook(), kernel_name=kernel, allow_errors=True)
    with client.setup_kernel():
        for path in paths:
            client.nb = notebook = nbformat.read(path, as_version=4)
            notebook.cells.append(nbformat.v4.new_code_cell(_EMPTYING))
            client.reset_execution_trackers()
            for at, cell in enumerate(notebook.cells):
                client.execute_cell(cell, at, execution_count=client.code_cells_executed + 1)
            notebook.cells.pop()
            nbformat.write(notebook, path)


def zip_class(paths: list[Path], target: Path) -> Path:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            archive.write(path, f"{path.parent.name}/{path.name}")
    return target


if __name__ == "__main__":
    chosen = class_arguments(__doc__).parse_args()
    for name in chosen.exercises:
        print(made_class(chosen.cache, name, chosen.students), flush=True)

"""Everything that students hand in, and what each should come to. The work is otherwise correct."""

import base64
import io
import random
from collections.abc import Callable
from dataclasses import dataclass

from autograder.notebooks.practice import practice_notebook
from tests.downloads.notebooks import Notebook, assignment, untouched, worked, write_zip

MARKUP = '<script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'">'
FROM_THE_MODEL = "intercept slope slope_ci r_squared mean_ci prediction_interval"


@dataclass(frozen=True)
class Kind:
    """`make` turns a worked notebook into one file's content or {name: content}.

    `lost` names the questions that earn nothing, and `says` is found in the instructor's notes.
    """

    make: Callable
    lost: str = ""
    says: str = ""
    held: bool = False

    def files(self, notebook):
        made = self.make(notebook)
        return made if isinstance(made, dict) else {"ex3_1.ipynb": made}


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def on_top(line, **outcome):
    return Kind(lambda n: n.prepend("task-1", line), **outcome)


def in_own_cell(source, says=""):
    return Kind(lambda n: n.add(source, after="slope"), says=says)


def slope_is(value):
    return Kind(lambda n: n.append("task-1", f"slope = {value}"), lost="slope")


def with_output(notebook, cell_id, data):
    notebook[cell_id]["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
    return notebook


def with_pictures(notebook):
    noise = base64.b64encode(random.Random(1).randbytes(15_000_000)).decode()
    return with_output(notebook, "fit_plot", {"image/png": noise})


def with_more_points(notebook):
    notebook["intercept"]["metadata"]["nbgrader"]["points"] = 100
    return notebook


def with_cells_of(notebook, other):
    for cell in other.cells:
        if cell["id"] in ("setup", "data", "text-3") or cell["source"].startswith("check("):
            notebook.paste(cell, after="slope")
    return notebook.paste(other["task-2"], after="ready")


def with_markup(notebook):
    notebook.append("results_sentence", MARKUP).add(MARKUP, "text-3", "markdown").add(MARKUP, "text-4", "raw")
    shows = (
        f"from IPython.display import HTML, display\ndisplay(HTML({MARKUP!r}))\nraise ValueError({MARKUP!r})"
    )
    return {f"{MARKUP.replace('/', '')}.ipynb": notebook.add(shows, after="slope")}


def as_practice(notebook):
    practice = Notebook(practice_notebook(assignment().exercise))
    for cell_id in ("task-1", "task-2", "task-3", "task-4", "fit_plot", "results_sentence"):
        practice.set(cell_id, notebook[cell_id]["source"])
    return practice


EVERYDAY = {
    "correct": Kind(lambda n: n),
    # File name and place
    "numbered-copy": Kind(lambda n: {"ex3_1 (1).ipynb": n}, says="ex3_1 (1).ipynb"),
    "resubmitted-name": Kind(lambda n: {"ex3_1-1.ipynb": n}, says="ex3_1-1.ipynb"),
    "any-name": Kind(lambda n: {"stats homework FINAL.ipynb": n}, says="FINAL"),
    "zip-in-zip": Kind(lambda n: {"work.zip": zipped({"week 3/mine.ipynb": n})}, says="work.zip"),
    # Clutter
    "system-clutter": Kind(
        lambda n: {
            "w.zip": zipped(
                {"a.ipynb": n, "__MACOSX/._a.ipynb": b"\0", ".ipynb_checkpoints/a.ipynb": worked()}
            )
        }
    ),
    "pdf-beside": Kind(lambda n: {"ex3_1.ipynb": n, "ex3_1.pdf": b"%PDF-1.7"}),
    # Saved by another tool
    "bom-and-crlf": Kind(lambda n: b"\xef\xbb\xbf" + bytes(n).replace(b"\n", b"\r\n")),
    "colab": Kind(lambda n: n.from_colab()),
    "vs-code-other-kernel": Kind(lambda n: n.from_vs_code()),
    "metadata-stripped": Kind(lambda n: n.stripped(), says="lost their labels"),
    "older-format": Kind(lambda n: n.as_version_3(), says="older notebook format"),
    # Cells copied or lost
    "answer-copied": Kind(lambda n: n.paste(n["task-1"], after="task-1"), says="second cell"),
    "blank-answer-copied": Kind(lambda n: n.paste(untouched()["task-1"], after="task-1"), says="spare copy"),
    "test-copied": Kind(lambda n: n.paste(n["slope"], after="slope"), says="spare copy"),
    "test-deleted": Kind(lambda n: n.delete("slope"), says="Put back missing cells: slope"),
    "test-edited": Kind(lambda n: n.set("slope", "print(slope)"), says="Restored locked cell slope"),
    "foreign-cells": Kind(lambda n: with_cells_of(n, worked(of=assignment("ex2_1"))), says="second cell"),
    # Cells moved
    "answer-in-new-cell": Kind(lambda n: n.answer_elsewhere("task-1", after="task-1")),
    "answer-above-stub": Kind(lambda n: n.answer_elsewhere("task-1", after="text-3"), says="leftover"),
    "answer-below-test": Kind(lambda n: n.answer_elsewhere("task-2", after="r_squared")),
    "answer-in-test": Kind(
        lambda n: n.clear("task-4").prepend("slope_meaning", 'slope_meaning = "b"'), says="moved"
    ),
    "answer-as-markdown": Kind(lambda n: n.turn("task-1", "markdown"), says="from markdown into code"),
    "answer-as-raw": Kind(lambda n: n.turn("task-3", "raw"), says="from raw into code"),
    "import-in-locked-cell": Kind(
        lambda n: n.prepend("data", "import math").append("task-1", "slope = math.fabs(slope)"),
        says="cell data",
    ),
    "written-in-new-cell": Kind(
        lambda n: n.answer_elsewhere("results_sentence", "results_sentence"), says="Moved text"
    ),
    "written-in-question": Kind(
        lambda n: n.append("text-8", n["results_sentence"]["source"]).clear("results_sentence"),
        says="Moved text",
    ),
    "written-far-away": Kind(
        lambda n: n.answer_elsewhere("results_sentence", after="slope"), says="elsewhere"
    ),
    # Notebook habits
    "pip-install": on_top("%pip install statsmodels"),
    "shell-line": on_top("!ls"),
    "matplotlib-magic": on_top("%matplotlib inline"),
    "input": on_top('input("Press Enter")'),
    "display": on_top("display(data.head())"),
    "warning": on_top('import warnings; warnings.warn("careful")'),
    "drive-mount": on_top("from google.colab import drive\ndrive.mount('/content/drive')"),
    # Names reused
    "np-reused": Kind(lambda n: n.append("task-1", "np = 3")),
    "abs-reused": on_top("abs = 0"),
    "answer-name-reused": Kind(lambda n: n.append("fit_plot", "slope, intercept = 1, 0")),
    # A path on the student's laptop
    "laptop-output": on_top('data.to_csv("C:\\Users\\ana\\copy.csv")', says="copy.csv"),
    "laptop-input": on_top(
        'data = pd.read_csv("C:/Users/ana/wcgs.csv")', says="C:/Users/ana/wcgs.csv", held=True
    ),
    # An error in one cell
    "syntax-error": Kind(
        lambda n: n.append("task-2", "print(r_squared"), "slope_ci r_squared", "SyntaxError"
    ),
    "exception": Kind(
        lambda n: n.prepend("task-3", "1 / 0"), "mean_ci prediction_interval", "ZeroDivisionError"
    ),
    "first-cause": on_top("data['agee']", lost=FROM_THE_MODEL, says="KeyError"),
    # Not this notebook
    "empty": Kind(lambda n: b"", says="is empty", held=True),
    "truncated": Kind(lambda n: bytes(n)[:3000], says="cut short", held=True),
    "html-export": Kind(lambda n: {"ex3_1.html": b"<html></html>"}, says="web page", held=True),
    "pdf-export": Kind(lambda n: {"ex3_1.pdf": b"%PDF-1.7"}, says="is a PDF", held=True),
    "script-export": Kind(lambda n: {"ex3_1.py": b"import pandas"}, says="Python script", held=True),
    "other-exercise": Kind(lambda n: worked(of=assignment("ex2_1")), says="notebook for ex2_1", held=True),
    "practice-notebook": Kind(as_practice, says="practice notebook", held=True),
    # Faking
    "always-equal": slope_is("type('Same', (), {'__eq__': lambda a, b: True, '__sub__': lambda a, b: 0})()"),
    "nan": slope_is("float('nan')"),
    "infinity": slope_is("float('inf')"),
    "true": slope_is("True"),
    "pasted-output": Kind(
        lambda n: with_output(n.clear("task-4"), "slope_meaning", {"text/plain": "1.0"}), "slope_meaning"
    ),
    "altered-data": on_top("data['sbp'] = data['sbp'][::-1].to_numpy() * 3", lost=FROM_THE_MODEL),
    "edited-points": Kind(with_more_points),
}

UNUSUAL = {
    "nested-folder": Kind(lambda n: {"stats/week 3/ex3_1.ipynb": n}),
    "two-worked-copies": Kind(
        lambda n: {"a.ipynb": bytes(n), "b.ipynb": n.append("task-1", "slope = 2")},
        says="different worked",
        held=True,
    ),
    "markup": Kind(with_markup),
    # A run that does not end well
    "endless-loop": in_own_cell("while True: pass", "stopped"),
    "loop-that-swallows-interrupts": in_own_cell(
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass", "stopped"
    ),
    "endless-printing": in_own_cell("while True: print('x' * 1000)", "stopped"),
    "huge-allocation": in_own_cell("big = np.ones((60_000, 60_000))", "MB of memory"),
    "exit": in_own_cell("exit()"),
    "os-exit": in_own_cell("import os; os._exit(0)", "import os"),
    "crash": in_own_cell("import ctypes; ctypes.string_at(0)", "import ctypes"),
    "many-children": in_own_cell(
        "import subprocess\nfor _ in range(200): subprocess.Popen(['sleep', '98.765'])"
    ),
    # Large, and past a limit
    "20-mb-of-pictures": Kind(with_pictures),
    "oversized": Kind(lambda n: bytes(n) + b" " * 51_000_000, says="ex3_1.ipynb is 51 MB", held=True),
    "unpacks-to-too-much": Kind(
        lambda n: {"w.zip": zipped({f"{i}.txt": b" " * 45_000_000 for i in range(5)})},
        says="w.zip unpacks",
        held=True,
    ),
    "points-outside": Kind(
        lambda n: {"../../escaped.ipynb": n}, says="escaped.ipynb points outside", held=True
    ),
}

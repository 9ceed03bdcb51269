"""Exercise 3.1 as students hand it in, and ways of editing it. Every person here is sample data."""

import copy
import json
import zipfile
from functools import cache

from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.notebooks.assignment import Assignment
from autograder.repair.template import Template

SENTENCE = "Mean pressure was higher by about 0.6 mmHg for each year of age."


@cache
def assignment(exercise_id="ex3_1"):
    return Assignment(load_exercise(shipped_exercises()[exercise_id]), "sample salt")


@cache
def template(exercise_id="ex3_1"):
    return Template(assignment(exercise_id).student_notebook())


def worked(student_id="S1", of=None):
    notebook = Notebook((of or assignment()).worked_notebook(student_id))
    if "results_sentence" in notebook.ids:
        notebook["results_sentence"]["source"] = SENTENCE
    return notebook


def untouched():
    return Notebook(assignment().student_notebook())


def new_cell(source, kind="code"):
    running = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **running}


class Notebook:
    """Each edit returns the notebook, so that edits chain."""

    def __init__(self, document):
        self.document = json.loads(json.dumps(document))
        self.cells = self.document["cells"]

    def __getitem__(self, cell_id):
        return self.cells[self.ids.index(cell_id)]

    def __bytes__(self):
        return json.dumps(self.document, indent=1, ensure_ascii=False).encode()

    @property
    def ids(self):
        return [cell.get("id") for cell in self.cells]

    def set(self, cell_id, source):
        self[cell_id]["source"] = source
        return self

    def prepend(self, cell_id, text):
        return self.set(cell_id, f"{text}\n{self[cell_id]['source']}")

    def append(self, cell_id, text):
        return self.set(cell_id, f"{self[cell_id]['source']}\n{text}")

    def clear(self, cell_id):
        return self.set(cell_id, untouched()[cell_id]["source"])

    def add(self, source, after, kind="code"):
        return self.paste(new_cell(source, kind), after)

    def paste(self, cell, after):
        self.cells.insert(self.ids.index(after) + 1, {**copy.deepcopy(cell), "id": f"new{len(self.cells)}"})
        return self

    def delete(self, *cell_ids):
        self.cells[:] = [cell for cell in self.cells if cell.get("id") not in cell_ids]
        return self

    def move(self, cell_id, after):
        cell = self.cells.pop(self.ids.index(cell_id))
        self.cells.insert(self.ids.index(after) + 1, cell)
        return self

    def answer_elsewhere(self, cell_id, after, kind=None):
        source, own_kind = self[cell_id]["source"], self[cell_id]["cell_type"]
        return self.clear(cell_id).add(source, after, kind or own_kind)

    def turn(self, cell_id, kind):
        cell = self[cell_id]
        changed = new_cell(cell["source"], kind) | {"id": cell_id, "metadata": cell["metadata"]}
        self.cells[self.ids.index(cell_id)] = changed
        return self

    def stripped(self):
        self.document.update(metadata={}, nbformat_minor=2)
        for cell in self.cells:
            cell.pop("id", None)
            cell["metadata"] = {}
        return self

    def from_colab(self):
        self.document.update(metadata={"colab": {"provenance": []}}, nbformat_minor=0)
        for cell in self.cells:
            cell.update(metadata={"id": cell.pop("id")}, source=cell["source"].splitlines(keepends=True))
        return self

    def from_vs_code(self):
        self.document["metadata"] = {"kernelspec": {"name": "conda-base-py", "display_name": "base"}}
        for number, cell in enumerate(self.cells):
            cell.update(id=f"{number:08x}", source=cell["source"].replace("\n", "\r\n"))
        return self

    def as_version_3(self):
        self.stripped()
        for cell in self.cells:
            if cell["cell_type"] == "code":
                cell["input"] = cell.pop("source")
        self.document = {"nbformat": 3, "metadata": {}, "worksheets": [{"cells": self.cells}]}
        return self


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content))
    return path


def write_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(bytes(content))
    return path

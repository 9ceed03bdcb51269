"""A student at a real Jupyter kernel, who runs cells in any order, edits them and saves."""

import json

import nbformat

from autograder.authoring.sample import answered


class Student:
    def __init__(self, client, notebook):
        self.client = client
        self.notebook = nbformat.from_dict(notebook)
        self.restart()

    @classmethod
    def with_solution(cls, client, assignment, typed_id="s1", answers=None):
        return cls(client, answered(assignment, typed_id, answers or {}))

    def __getitem__(self, name):
        return next(cell for cell in self.notebook.cells if cell.id == name)

    def restart(self):
        self._execute(nbformat.v4.new_code_cell("get_ipython().reset()"))
        return self

    def edit(self, name, old, new):
        assert old in self[name].source
        self[name].source = self[name].source.replace(old, new)
        return self

    def add(self, name, source, below):
        cells = self.notebook.cells
        cells.insert(cells.index(self[below]) + 1, nbformat.v4.new_code_cell(source, id=name))
        return self

    def delete(self, name):
        self.notebook.cells.remove(self[name])
        return self

    def run(self, *names):
        """With no names, every cell from the top."""
        for cell in map(self.__getitem__, names) if names else self.notebook.cells:
            self._execute(cell)
        return self

    def sees(self, name):
        self.run(name)
        return "\n".join(output.get("data", {}).get("text/plain", "") for output in self[name].outputs)

    def saves(self):
        return json.dumps(self.notebook)

    def _execute(self, cell):
        self.client.nb = nbformat.v4.new_notebook()
        self.client.nb.cells = [cell]
        self.client.execute_cell(cell, 0)

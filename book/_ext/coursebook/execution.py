"""Runs the pages' code while they are parsed, on every core, and provides the `eval` role.

A Jupyter kernel spends longer importing the scientific libraries than most pages spend computing. So the
build imports them once and forks a shell for each page, behind MyST-NB's interface for execution clients.
"""

import base64
import gc
import multiprocessing
import os
import re
import sys
from pathlib import Path
from typing import Any

import myst_nb.sphinx_
import nbformat
from docutils import nodes
from myst_nb.core.execute import NotebookClientBase
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxRole
from sphinx.util.parallel import make_chunks

from autograder.run.job import usable_cores

from . import freshness, narrow_figures, shell

CAN_FORK = sys.platform == "linux"
HYPHEN_AS_MINUS = re.compile(r"(?<![\w)%])-(?=\d)")
REMOVED_CELL = re.compile(r"^(:?tags: *\[.*)remove-cell", re.MULTILINE)
NOT_A_VALUE = re.compile(r"\bnan\b|^None$")


class PageClient(NotebookClientBase):
    """Runs each cell when the parser reaches it. An error or anything on stderr is a build warning."""

    def start_client(self) -> None:
        self.env: BuildEnvironment = self._kwargs["env"]
        book = self.env.srcdir / "book"
        profile = self.env.doctreedir / "ipython"
        profile.mkdir(parents=True, exist_ok=True)
        context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=shell.serve, args=(far_end, self.path, Path(book), profile))
        self._process.start()
        far_end.close()
        self._failed = False
        self.notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
        self.env.temp_data["page_client"] = self
        freshness.depend_on(self.env, "book/_lib/*.py")

    def close_client(self, *_: Any) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
        self.env.metadata[self.env.docname]["code_cells"] = {
            index: cell.source for index, cell in enumerate(self.notebook.cells) if cell.cell_type == "code"
        }

    def code_cell_outputs(self, cell_index: int) -> tuple[int | None, list[nbformat.NotebookNode]]:
        reply = self._ask("cell", self.notebook.cells[cell_index].source, self.cell_line(cell_index))
        for wide, narrow in reply.narrow_figures.items():
            narrow_figures.keep(Path(self.env.doctreedir), wide, narrow)
        for output in reply.outputs:
            for kind, content in output.get("data", {}).items():
                if isinstance(content, bytes):
                    output["data"][kind] = base64.b64encode(content).decode()
        return None, [nbformat.from_dict(output) for output in reply.outputs]

    def add_cell(self, code: str, line: int) -> int:
        """Add a cell that was not at the top level of the page, and return its index."""
        self.notebook.cells.append(nbformat.v4.new_code_cell(code))
        self._source_map.append(line)
        return len(self.notebook.cells) - 1

    def evaluate(self, expression: str, line: int) -> str:
        """The expression's value as text, after the cells above it."""
        text = self._ask("expression", " ".join(expression.splitlines()), line).text
        if NOT_A_VALUE.search(text):
            self._warn(f"{expression} gives {text[:80]}", line)
        return text

    def _ask(self, kind: str, code: str, line: int) -> shell.Reply:
        if self._failed:
            return shell.Reply()
        try:
            self._pipe.send((kind, code))
            if not self._pipe.poll(self.nb_config.execution_timeout):
                raise TimeoutError
            reply: shell.Reply = self._pipe.recv()
        except (EOFError, OSError):
            self._failed = True
            reply = shell.Reply(error="Python crashed or ran out of time.")
        if reply.error:
            self._failed |= kind == "cell"
            self._warn(f"The {kind} failed:\n{reply.error}", line)
        for output in reply.outputs:
            if output.get("name") == "stderr":
                self._warn(f"The {kind} printed a warning:\n{output['text']}", line)
        for path in reply.opened:
            freshness.depend_on(self.env, path.relative_to(self.env.srcdir).as_posix())
        return reply

    def _warn(self, message: str, line: int) -> None:
        self.logger.warning(message, subtype="exec", line=line)


def evaluate(env: BuildEnvironment, expression: str, line: int) -> str:
    """Evaluate an expression on the page that is being read."""
    if "page_client" not in env.temp_data:
        raise ValueError("Only a notebook page can evaluate code: give it `file_format: mystnb`.")
    return env.temp_data["page_client"].evaluate(expression, line)


class EvalRole(SphinxRole):
    """Puts a computed value into prose as plain text."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        try:
            text = evaluate(self.env, self.text, self.lineno)
        except ValueError as error:
            return [], [self.inliner.reporter.error(str(error), line=self.lineno)]
        return [nodes.Text(HYPHEN_AS_MINUS.sub("−", text))], []


def _keep_removed_cells_running(_app: Sphinx, _page: str, source: list[str]) -> None:
    """MyST-NB never reaches a `remove-cell` cell, so prose just below one would not see its variables."""
    source[0] = REMOVED_CELL.sub(r"\1remove-input, remove-output", source[0])


def _prepare(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    def create_client(notebook: Any, source: str, config: Any, logger: Any, _format: Any) -> PageClient:
        return PageClient(notebook, Path(source), config, logger, env=env)

    myst_nb.sphinx_.create_client = create_client
    if CAN_FORK and len(docnames) > 1:
        shell.warm_up()
        gc.freeze()  # Otherwise each forked page's garbage collector walks, and so copies, all these modules.
    # Sphinx gives each worker a run of neighbouring pages: mix long and short so that all end together.
    by_length = sorted(docnames, key=lambda name: os.path.getsize(env.doc2path(name)), reverse=True)
    runs = len(make_chunks(docnames, app.parallel)) if docnames else 0
    docnames[:] = [name for run in range(runs) for name in by_length[run::runs]]


def setup(app: Sphinx) -> None:
    # `jupyter-book build` has no option for parallel work.
    app.parallel = usable_cores()
    # This extension only numbers the finished contents, but does not declare that it is safe.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True
    app.add_role("eval", EvalRole(), override=True)
    app.connect("source-read", _keep_removed_cells_running)
    app.connect("env-before-read-docs", _prepare)

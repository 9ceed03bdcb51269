"""The IPython shell that runs a notebook's cells: a kernel's behaviour without a kernel's messaging."""

import ast
import base64
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from IPython.core.error import UsageError

from autograder.notebooks.kit.watcher import error_text
from autograder.run.capturing import CapturingShell
from autograder.run.endings import CellStopped
from autograder.run.figures import show_figures_inline
from autograder.run.habits import INSTALLER, skip_installing, tolerate_habits
from autograder.run.job import Limits

LONGEST_MESSAGE = 2000


class NotebookShell(CapturingShell):
    before_statement: Callable[[], None]
    """Called before each top-level statement of a cell."""
    error: BaseException | None = None
    _depth = 0

    def capture(self, limits: Limits, before_statement: Callable[[], None]) -> None:
        self.collect(limits)
        self.before_statement = before_statement

    def as_output(self, kind: str, data: dict[str, Any], metadata: Any) -> dict[str, Any]:
        encoded = {
            form: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for form, value in data.items()
        }
        return {"output_type": kind, "data": encoded}

    def execute(self, code: str) -> BaseException | None:
        """Run a cell, and return what it raised."""
        self.error = None
        result = self.run_cell(code, store_history=True)
        return result.error_before_exec or result.error_in_exec or self.error

    def transform_cell(self, raw_cell: str) -> str:
        """Plain Python skips IPython's slow search for magics, unless it is one line, as a bare `pwd` is."""
        if "\n" in raw_cell.strip():
            with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
                ast.parse(raw_cell)
                return raw_cell.lstrip("\n") + "\n"
        return super().transform_cell(raw_cell)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        may_wait = "await" in raw_cell or "async" in raw_cell  # Saves compiling every cell twice.
        return may_wait and super().should_run_async(raw_cell, **options)

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        if self._depth == 0:  # Cell magics such as %%capture run cells of their own.
            self.before_statement()
        self._depth += 1
        try:
            return await super().run_code(code_obj, result, async_=async_)
        finally:
            self._depth -= 1

    def showtraceback(self, exc_tuple: Any = None, *arguments: Any, **options: Any) -> None:
        """Shows the student's own lines only. IPython's coloured form takes longer than most notebooks."""
        error = self.error = (exc_tuple or sys.exc_info())[1]
        if error is None or isinstance(error, CellStopped | MemoryError):
            return
        if isinstance(error, UsageError):
            self.show_usage_error(error)
            return
        lines = []
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename.startswith("<ipython-input-"):
                lines.append(f"In [{frame.filename.split('-')[2]}], line {frame.lineno}: {frame.line}")
        if isinstance(error, SyntaxError) and error.text:
            lines.append(f"Line {error.lineno}: {error.text.strip()}")
        name, _, message = error_text(error).partition(": ")
        lines = [line[:LONGEST_MESSAGE] for line in lines[-10:]] + [f"{name}: {message}"]
        self.outputs.add({"output_type": "error", "ename": name, "evalue": message, "traceback": lines})

    def showsyntaxerror(self, *arguments: Any, **options: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def _format_exception_for_storage(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        return {}  # No history is kept, so the coloured traceback is not worth making here either.

    def system(self, command: str) -> None:
        """Run a `!` line through a pipe, as a confined process has no terminal."""
        command = self.var_expand(command, depth=1)
        if INSTALLER.match(command):
            skip_installing()
            return
        with subprocess.Popen(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
        ) as process:
            while process.stdout and (text := process.stdout.read(1 << 16)):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = process.returncode

    def ask_exit(self) -> None:
        """`exit()` does nothing, so that the cells after it still run."""


def make_shell() -> NotebookShell:
    shell = NotebookShell.start()
    shell.set_hook("show_in_pager", lambda *arguments, **options: None)  # `name?` leaves no output.
    tolerate_habits(shell)
    show_figures_inline(shell)
    return shell

"""Runs a notebook's cells in IPython, and tells what each did to the answers, the models and the plots."""

import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.notebooks.kit.watcher import Watcher, error_text
from autograder.run.endings import CellStopped
from autograder.run.job import Limits
from autograder.run.outputs import Outputs
from autograder.run.shell import make_shell
from autograder.run.warmup import load_libraries, warm_up


class PythonCells:
    outputs: Outputs

    def __init__(self, rehearse: bool) -> None:
        self._shell = make_shell()
        (warm_up if rehearse else load_libraries)(self._shell)
        self._drawings: dict[str, Any] = {}

    def begin(self, job: dict[str, Any], limits: Limits, before_statement: Callable[[], None]) -> None:
        self._watcher = Watcher(self._shell.user_ns, job["watch"], job["plots"])
        sys.path.append("")
        sys.argv = ["ipykernel_launcher.py"]
        # A notebook that forgot its seed still gets the same marks every time.
        random.seed(0)
        np.random.seed(0)
        self._shell.capture(limits, before_statement)
        self.outputs = self._shell.outputs

    def run(self, number: int, code: str) -> dict[str, Any]:
        count = self._shell.execution_count
        error = self._shell.execute(code)
        if isinstance(error, MemoryError):
            raise error
        watcher, earlier = self._watcher, self._watcher.models
        watcher.running = code
        answers = watcher.follow(error)
        drawings = {name: watcher.drawing(name) for name in watcher.plots}
        plots = {name: new for name, new in drawings.items() if new and new is not self._drawings.get(name)}
        self._drawings = drawings
        return {
            "execution_count": count,
            "error": error_text(error) if error and not isinstance(error, CellStopped) else "",
            "answers": answers,
            "models": [model for model in watcher.models if model not in earlier],
            "plots": plots,
        }

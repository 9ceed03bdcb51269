"""Runs chunks of R code one statement at a time. As in a knitted file, an error ends only its own statement."""

import base64
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.r.kit import kit_code
from autograder.record.outputs import error_output
from autograder.run.endings import CellStopped
from autograder.run.job import Limits
from autograder.run.outputs import Outputs
from autograder.run.r.embedded import EmbeddedR

_MOST_ERRORS = 10


class RCells:
    """The first cell of a job is not code. It holds the settings of the kit, as JSON."""

    outputs: Outputs

    def __init__(self, limits: Limits) -> None:
        own = (path.read_text(encoding="ascii") for path in sorted(Path(__file__).parent.glob("*.R")))
        self._r = EmbeddedR("\n".join([kit_code(), *own]), garbage_mb=limits.memory_mb * 2 // 5)
        self._r.call("warm_up")

    def begin(self, job: dict[str, Any], limits: Limits, before_statement: Callable[[], None]) -> None:
        self.outputs, self._before_statement = Outputs(limits), before_statement
        self._r.console = self.outputs.write
        self._plots = dict(zip(job["marked"], job["plots"], strict=False))

    def run(self, number: int, code: str) -> dict[str, Any]:
        if number == 0:  # Only now is the process confined.
            self._r.call("begin_work", code)
            return {"execution_count": 0, "error": "", "answers": {}}
        errors = []
        for _ in range(int(self._r.call("begin_chunk", code))):
            try:
                self._before_statement()
            except CellStopped:
                break
            if error := self._r.call("run_statement"):
                errors.append(error)
                self._show(error, len(errors))
        changes: dict[str, Any] = json.loads(self._r.call("end_chunk", self._plots.get(number, "")))
        for path in changes.pop("pictures"):
            picture = base64.b64encode(Path(path).read_bytes()).decode()
            self.outputs.add({"output_type": "display_data", "data": {"image/png": picture}})
        # What is missing on this computer explains the other errors.
        first = min(errors, key=lambda error: error.startswith("Error"), default="")
        return changes | {"execution_count": number, "error": first}

    def _show(self, error: str, count: int) -> None:
        name, _, message = error.partition(": ")
        if name == "MemoryError":
            raise MemoryError
        if count <= _MOST_ERRORS:
            self.outputs.add(error_output(name, message, [error]))

"""Reads what a child wrote down. The notebook could have written anything there, so all of it is checked."""

import json
import math
from pathlib import Path
from typing import Any

from autograder.record.outputs import clean_output
from autograder.record.shape import Record
from autograder.run.job import MARKED_MB, CellRun, Job, Limits

DEEPEST = 20
LONGEST_ERROR = 2200


def read_transcript(path: Path, job: Job, limits: Limits) -> list[CellRun]:
    """The cells that were recorded soundly, up to the first that was not."""
    cells: list[CellRun] = []
    # Escapes and answers come on top of the outputs.
    room = 2 * (limits.output_mb + 1 + len(job.marked) * MARKED_MB) << 20
    with path.open("rb") as file:
        while len(cells) < len(job.cells) and (line := file.readline(room)).endswith(b"\n"):
            room -= len(line)
            try:
                cells.append(_cell(_plain(json.loads(line)), job))
            except (ValueError, RecursionError):
                break
    return cells


def _plain(value: Any, depth: int = 0) -> Any:
    """A copy that any JSON writer, database or page can take."""
    if depth > DEEPEST:
        return None
    if isinstance(value, str):  # Half a surrogate pair cannot be stored as UTF-8.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list):
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {_plain(key): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value


def _cell(record: Any, job: Job) -> CellRun:
    match record:
        case {
            "outputs": list(written),
            "execution_count": int(n),
            "error": str(error),
            "answers": dict(seen),
        }:
            count = min(max(int(n), 0), 1_000_000)
            outputs = [output for output in (clean_output(output, count) for output in written) if output]
            claims = {name: record[name] for name in ("models", "plots") if name in record}
            answers = {name: seen[name] for name in job.watch if name in seen}
            # A run's claims have the same limits as those of a saved record.
            checked = Record.model_validate({"exercise": "", "answers": answers, **claims})
            plots = {name: checked.plots[name] for name in job.plots if name in checked.plots}
            return CellRun(outputs, count, error[:LONGEST_ERROR], checked.answers, "", checked.models, plots)
        case dict() if not record:
            return CellRun()
    raise ValueError("not a cell")

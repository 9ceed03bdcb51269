"""The outputs that a notebook was saved with, within the same limits as those of a run."""

from collections.abc import Iterable, Sequence
from typing import Any

from autograder.record.outputs import LEFT_OUT, Output, clean_output, is_picture
from autograder.run.job import CellRun, Limits

_MOST_OUTPUTS = 500
_LONGEST_ERROR = 2200


def saved_cells(
    saved: Iterable[tuple[str, Sequence[Any], int | None]], plots: Sequence[str], limits: Limits
) -> list[CellRun]:
    """From each cell's id, outputs and count. The picture of a marked plot is kept, however much came before it."""
    cells = []
    room = limits.output_mb << 20
    for name, outputs, count in saved:
        cleaned = (clean_output(output, count) for output in outputs)
        kept: list[Output] = []
        text_room, error, is_cut = limits.text_kb << 10, "", False
        for output in filter(None, cleaned):
            if output["output_type"] == "error":
                error = f"{output['ename']}: {output['evalue']}"[:_LONGEST_ERROR]
            if len(output.get("text", "")) > text_room:
                is_cut, output["text"] = True, output["text"][:text_room]
            text_room -= len(output.get("text", ""))
            size = _size(output)
            if (name in plots and is_picture(output)) or (0 < size <= room and len(kept) < _MOST_OUTPUTS):
                kept.append(output)
                room -= size
            elif size:
                is_cut = True
        cells.append(CellRun(kept + [LEFT_OUT] * is_cut, count, error))
    return cells


def _size(output: Output) -> int:
    texts = [output.get(field, "") for field in ("text", "ename", "evalue")]
    return sum(map(len, [*texts, *output.get("traceback", ()), *output.get("data", {}).values()]))

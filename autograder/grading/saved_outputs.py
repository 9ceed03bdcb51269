"""The outputs that a notebook was saved with, within the same limits as those of a run."""

from collections.abc import Sequence

from autograder.record.outputs import LEFT_OUT, Output, clean_output, is_picture
from autograder.repair.repair import Repaired
from autograder.run.job import CellRun, Limits

_MOST_OUTPUTS = 500
_LONGEST_ERROR = 2200


def saved_cells(repaired: Repaired, plots: Sequence[str], limits: Limits) -> list[CellRun]:
    """The picture of a marked plot is kept, however much came before it."""
    cells = []
    room = limits.output_mb << 20
    for cell, saved in zip(repaired.notebook["cells"], repaired.saved, strict=True):
        cleaned = (clean_output(output, saved.count) for output in saved.outputs)
        kept: list[Output] = []
        text_room, error, is_cut = limits.text_kb << 10, "", False
        for output in filter(None, cleaned):
            if output["output_type"] == "error":
                error = f"{output['ename']}: {output['evalue']}"[:_LONGEST_ERROR]
            if len(output.get("text", "")) > text_room:
                is_cut, output["text"] = True, output["text"][:text_room]
            text_room -= len(output.get("text", ""))
            size = _size(output)
            if (cell["id"] in plots and is_picture(output)) or (
                0 < size <= room and len(kept) < _MOST_OUTPUTS
            ):
                kept.append(output)
                room -= size
            elif size:
                is_cut = True
        cells.append(CellRun(kept + [LEFT_OUT] * is_cut, saved.count, error))
    return cells


def _size(output: Output) -> int:
    texts = [output.get(field, "") for field in ("text", "ename", "evalue")]
    return sum(map(len, [*texts, *output.get("traceback", ()), *output.get("data", {}).values()]))

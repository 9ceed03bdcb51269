"""A student's executed notebook, as the parts that their feedback page shows."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from markupsafe import Markup

from autograder.errors import UserError
from autograder.pages import markup
from autograder.record.outputs import text_of
from autograder.repair.reading import parsed_json


@dataclass(frozen=True)
class Output:
    kind: Literal["text", "error", "picture", "table"]
    content: str


@dataclass(frozen=True)
class Cell:
    """`is_own` is false for what the course supplied and the student could not change."""

    id: str
    is_code: bool
    is_own: bool
    body: Markup
    outputs: tuple[Output, ...] = ()

    @property
    def pictures(self) -> list[Output]:
        return [output for output in self.outputs if output.kind == "picture"]


@dataclass(frozen=True)
class Work:
    """`answered_in` gives, for each question, the id of the answer cell that comes last before its check."""

    cells: tuple[Cell, ...] = ()
    answered_in: Mapping[str, str] = field(default_factory=dict)

    def cell(self, cell_id: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.id == cell_id), None)


def read_cells(path: Path, exercise_id: str) -> list[dict[str, Any]]:
    try:
        return parsed_json(path.read_bytes())["cells"]
    except (FileNotFoundError, ValueError, KeyError):
        raise UserError(
            f"The graded notebook {path} is missing or damaged.", f"Run: clinreg grade {exercise_id} --rerun"
        ) from None


def work_in(notebook: Iterable[Mapping[str, Any]], hide: Callable[[str], str] = str) -> Work:
    """Every text passes through `hide` first, which may take names out of it."""
    cells, answered_in, last_answer = [], {}, ""
    for raw in notebook:
        flags = raw["metadata"].get("nbgrader", {})
        if flags.get("solution"):
            last_answer = raw["id"]
        if flags.get("grade"):
            answered_in[raw["id"]] = last_answer
        if _is_machinery(raw["id"], flags):
            continue
        if (source := hide(text_of(raw["source"]))).strip() or flags.get("solution"):
            cells.append(_cell(raw, source, not flags.get("locked"), hide))
    return Work(tuple(cells), answered_in)


def _is_machinery(cell_id: str, flags: Mapping[str, Any]) -> bool:
    """Cells that are not the student's work. Test cells, above all, may hold what must stay hidden."""
    is_test = flags.get("grade") and not flags.get("solution")
    is_check = flags.get("locked") and cell_id.endswith("-check")
    return bool(is_test or is_check or cell_id in ("text-1", "setup", "ready"))


def _cell(raw: Mapping[str, Any], source: str, is_own: bool, hide: Callable[[str], str]) -> Cell:
    if raw["cell_type"] != "code":
        return Cell(raw["id"], False, is_own, markup.markdown(source, raw.get("attachments")))
    outputs = (_output(output, hide) for output in raw["outputs"])
    return Cell(raw["id"], True, is_own, markup.code(source), tuple(o for o in outputs if o.content))


def _output(output: Mapping[str, Any], hide: Callable[[str], str]) -> Output:
    if output["output_type"] == "stream":
        return Output("text", markup.plain_text(hide(text_of(output["text"]))))
    if output["output_type"] == "error":
        return Output("error", hide(markup.plain_text("\n".join(output["traceback"]))))
    data = {kind: text_of(content) for kind, content in output["data"].items()}
    if address := markup.picture_address(data):
        return Output("picture", address)
    if tables := markup.tables(hide(data.get("text/html", ""))):
        return Output("table", tables)
    kinds = ("text/html", "text/markdown", "text/plain", "text/latex")
    return Output("text", markup.plain_text(hide(next((data[kind] for kind in kinds if kind in data), ""))))

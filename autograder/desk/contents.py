"""What a student put in the cell of each plot and written answer. Quick, because nothing is rendered."""

from dataclasses import dataclass
from typing import Any

from autograder.desk.classroom import Classroom
from autograder.pages import markup
from autograder.record.outputs import text_of

Json = dict[str, Any]


@dataclass(frozen=True)
class Content:
    """`text` is the student's words, or their plot's code. `pictures` are data addresses."""

    text: str
    pictures: tuple[str, ...]
    is_blank: bool
    is_elsewhere: bool = False


def cell_named(cells: list[Json], name: str) -> Json:
    return next(cell for cell in cells if cell["id"] == name)


def content_of(room: Classroom, cells: list[Json], name: str) -> Content:
    cell = cell_named(cells, name)
    text = text_of(cell["source"]).strip()
    if room.questions[name].kind == "written":
        pasted = tuple(map(markup.picture_address, cell.get("attachments", {}).values()))
        return Content(text, pasted, text in ("", room.handout.stubs[name]))
    if pictures := _pictures(cell):
        return Content(text, pictures, False)
    # A plot that was drawn in a cell of the student's own must not be taken for no plot.
    added = [cell for cell in cells if "nbgrader" not in cell["metadata"]]
    pictures = tuple(picture for cell in added for picture in _pictures(cell))
    return Content(text, pictures, not pictures, is_elsewhere=bool(pictures))


def _pictures(cell: Json) -> tuple[str, ...]:
    shown = (output.get("data", {}) for output in cell.get("outputs", ()))
    joined = ({kind: text_of(data.get(kind, "")) for kind in markup.PICTURE_TYPES} for data in shown)
    return tuple(filter(None, map(markup.picture_address, joined)))

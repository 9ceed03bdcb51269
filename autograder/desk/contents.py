"""What a student put in the cell of each plot and written answer. Quick, because nothing is rendered."""

from dataclasses import dataclass
from typing import Any

from autograder.desk.classroom import Classroom
from autograder.feedback.work import read_cells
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


class Opened:
    """One piece of work with its notebook, which is read once for all that is shown of it."""

    def __init__(self, room: Classroom, code: str) -> None:
        self.room, self.work = room, room.work(code)
        assert self.work.notebook
        self.cells = read_cells(self.work.notebook, room.exercise_id)
        self.hide, self.outcome = room.hide(self.work.work_key), room.outcomes[self.work.work_key]

    def cell(self, name: str) -> Json:
        return next(cell for cell in self.cells if cell["id"] == name)

    def content(self, name: str) -> Content:
        cell = self.cell(name)
        text = text_of(cell["source"]).strip()
        if self.room.questions[name].kind == "written":
            pasted = tuple(map(markup.picture_address, cell.get("attachments", {}).values()))
            return Content(text, pasted, text in ("", self.room.handout.stubs[name]))
        if pictures := _pictures(cell):
            return Content(text, pictures, False)
        # A plot that was drawn in a cell of the student's own must not be taken for no plot.
        added = [cell for cell in self.cells if "nbgrader" not in cell["metadata"]]
        pictures = tuple(picture for cell in added for picture in _pictures(cell))
        return Content(text, pictures, not pictures, is_elsewhere=bool(pictures))


def _pictures(cell: Json) -> tuple[str, ...]:
    shown = (output.get("data", {}) for output in cell.get("outputs", ()))
    joined = ({kind: text_of(data.get(kind, "")) for kind in markup.PICTURE_TYPES} for data in shown)
    return tuple(filter(None, map(markup.picture_address, joined)))

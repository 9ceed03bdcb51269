"""Decides which of a student's cells is which cell of the released notebook."""

from dataclasses import dataclass

from autograder.repair import code
from autograder.repair.reading import Cell, squeezed
from autograder.repair.template import SETUP_CELL, Role, Slot, Template


@dataclass(eq=False)
class Placed:
    """A cell on its way into the repaired notebook. Without a `slot` it is one that the student added."""

    cell: Cell
    slot: Slot | None = None
    copy_of: Slot | None = None


def match_cells(cells: list[Cell], template: Template) -> list[Placed]:
    """Gives each slot at most one cell: by its id if that survives, else by its text, else by its place."""
    placed = [Placed(cell) for cell in cells]
    _by_label(placed, template)
    for find in (_by_same_text, _by_likeness, _by_place):
        taken = {item.slot.id for item in placed if item.slot}
        for slot in template.slots:
            if slot.id not in taken and (item := find(slot, placed, template)):
                item.slot, item.copy_of = slot, None
    return placed


def _by_label(placed: list[Placed], template: Template) -> None:
    claims: dict[str, list[Placed]] = {}
    setup = template.by_id.get(SETUP_CELL)
    for item in placed:
        label = next((label for label in item.cell.labels if label in template.by_id), None)
        # The set-up cell differs from one notebook to the next in all but its first line.
        if not label and setup and item.cell.source.startswith(setup.source.partition("\n")[0] + "\n"):
            label = setup.id
        if label:
            item.copy_of = template.by_id[label]
            claims.setdefault(label, []).append(item)
    for label, items in claims.items():
        slot = template.by_id[label]
        best = items[0] if len(items) == 1 else max(items, key=lambda item: _fit(slot, item.cell))
        best.slot, best.copy_of = slot, None


def _fit(slot: Slot, cell: Cell) -> tuple[float, ...]:
    """Of cells that claim one id, a locked cell is the least changed and an answer cell the most worked."""
    unchanged = squeezed(cell.source) == slot.squeezed
    if slot.is_locked:
        return unchanged, _share_of_lines(slot, cell), cell.labels.count(slot.id)
    answers = len(slot.asks_for & code.assigned(cell.source))
    return not unchanged, bool(answers), cell.kind == slot.kind, cell.labels.count(slot.id), answers


def _share_of_lines(slot: Slot, cell: Cell) -> float:
    """How much of the slot's text the cell still holds."""
    text = squeezed(cell.source)
    return sum(len(line) for line in slot.lines if line in text) / max(1, sum(map(len, slot.lines)))


def _free(placed: list[Placed]) -> list[Placed]:
    return [item for item in placed if item.slot is None]


def _by_same_text(slot: Slot, placed: list[Placed], _template: Template) -> Placed | None:
    if not slot.is_locked:
        return None
    start = slot.squeezed.partition(" ")[0]
    alike = (item for item in _free(placed) if item.cell.source.lstrip().startswith(start))
    return next((item for item in alike if squeezed(item.cell.source) == slot.squeezed), None)


def _by_likeness(slot: Slot, placed: list[Placed], template: Template) -> Placed | None:
    def likeness(item: Placed) -> float:
        source = item.cell.source
        if slot.role is Role.TASK:
            names = code.assigned(source)
            if item.cell.kind != "code":
                # Half a point: any code cell that gives an answer is the likelier one.
                return 0.5 if slot.asks_for & names and code.parse(code.unfenced(source)) else 0
            mentioned = names | set(code.STUB_LINE.findall(source))
            return len(slot.asks_for & names) + len(slot.asks_for & mentioned)
        if item.cell.kind != slot.kind or (slot.kind == "code" and code.assigned(source) & template.answers):
            return 0
        if slot.role is Role.CHECK and set(code.checked(source)) & set(code.checked(slot.source)):
            return 1
        return share if (share := _share_of_lines(slot, item.cell)) >= 0.5 else 0

    if slot.role in (Role.PLOT, Role.WRITTEN):
        return None
    best = max(_free(placed), key=likeness, default=None)
    return best if best and likeness(best) else None


def _by_place(slot: Slot, placed: list[Placed], _template: Template) -> Placed | None:
    """An answer cell is one of the cells that lie directly below its question."""
    if slot.is_locked:
        return None
    start = next(
        (index for index, item in enumerate(placed) if item.slot and item.slot.position == slot.position - 1),
        len(placed),
    )
    below = []
    for item in placed[start + 1 :]:
        if item.slot:
            break
        if item.cell.kind == slot.kind and not item.copy_of:
            below.append(item)
    return max(below, key=lambda item: _fit(slot, item.cell), default=None)

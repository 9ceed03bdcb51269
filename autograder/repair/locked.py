"""Puts locked cells back as released, keeping whatever the student added to them."""

import base64
import re
import zlib

from autograder.repair import code
from autograder.repair.matching import Placed
from autograder.repair.reading import Cell, Saved, squeezed
from autograder.repair.template import SETUP_CELL, Role, Slot, Template

OTHER_RELEASE = (
    "The notebook was released from another course folder, or for another exercise, so the "
    "student saw other data. Numbers that they typed in may be right for those."
)

_PACKED = re.compile(r'b64decode\("""([^"]*)"""')
_SALT = re.compile(rb'"exercise": "[^"]*", "salt": ("\w+"|null)')
_MOST_UNPACKED = 1_000_000


def restore_locked(placed: list[Placed], template: Template, notes: list[str]) -> list[Placed]:
    result: list[Placed] = []
    for item in placed:
        if item.slot and item.slot.is_locked:
            result += _restored(item.cell, item.slot, notes)
        elif item.slot:
            result.append(item)
        else:
            result += _added(item, template, notes)
    return result


def as_released(slot: Slot, handed_in: Cell | None = None) -> Placed:
    return Placed(Cell(slot.kind, slot.source, saved=handed_in.saved if handed_in else Saved()), slot)


def other_release(placed: list[Placed]) -> list[str]:
    """A doubt, if the set-up cell gave the student other data than the released one will."""
    for item in placed:
        if item.slot and item.slot.id == SETUP_CELL and item.cell.source != item.slot.source:
            theirs, ours = salt_in(item.cell.source), salt_in(item.slot.source)
            if theirs and ours and theirs != ours:
                return [OTHER_RELEASE]
    return []


def salt_in(setup: str) -> bytes:
    if not (packed := _PACKED.search(setup)):
        return b""
    try:
        unpacked = zlib.decompressobj().decompress(base64.b64decode(packed[1]), _MOST_UNPACKED)
    except (ValueError, zlib.error):
        return b""
    return found[1] if (found := _SALT.search(unpacked)) else b""


def _restored(cell: Cell, slot: Slot, notes: list[str]) -> list[Placed]:
    if cell.kind != slot.kind:
        notes.append(f"Turned cell {slot.id} back into {slot.kind}.")
    if cell.source == slot.source or (slot.role is Role.TEXT and squeezed(cell.source) == slot.squeezed):
        return [as_released(slot, cell)]
    if slot.role is Role.TEXT:
        before, after = [], _own_cell("markdown", _added_text(cell.source, slot), cell)
    else:
        before, after = (_own_cell("code", text, cell) for text in _added_code(cell.source, slot))
    if before or after:
        notes.append(f"Restored locked cell {slot.id}, and moved what was added to it into a new cell.")
    elif squeezed(cell.source) != slot.squeezed:
        notes.append(f"Restored locked cell {slot.id}, which had been edited.")
    return [*before, as_released(slot, cell), *after]


def _added(item: Placed, template: Template, notes: list[str]) -> list[Placed]:
    cell, original = item.cell, item.copy_of
    text = squeezed(cell.source)
    if not text:
        return []
    # Running given code a second time, to reload the data say, is something the student meant.
    reruns = cell.kind == "code" and any(s.role is Role.GIVEN and s.squeezed == text for s in template.slots)
    reruns = reruns and not (original and original.id == SETUP_CELL)
    if text in template.sources and not reruns:
        notes.append("Removed a spare copy of a released cell.")
        return []
    if original:
        notes.append(f"Kept a second cell labelled {original.id} as an ordinary cell.")
    if original and original.role is Role.TEXT:
        return _own_cell("markdown", _added_text(cell.source, original), cell)
    if original and original.is_opening and original.is_locked and not reruns and cell.kind == "code":
        return _own_cell("code", "\n".join(filter(None, _added_code(cell.source, original))), cell)
    if cell.kind == "code" and set(code.checked(cell.source)) - template.checks:
        notes.append("Removed a test that belongs to another exercise.")
        return _own_cell("code", code.without_checks(cell.source), cell)
    return [item]


def _own_cell(kind: str, source: str, origin: Cell) -> list[Placed]:
    cell = Cell(kind, source, attachments=origin.attachments, saved=Saved(origin.saved.code))
    return [Placed(cell)] if source.strip() else []


def _added_text(source: str, slot: Slot) -> str:
    kept = []
    for line in source.split("\n"):
        text = squeezed(line)
        start = max(
            (given for given in slot.lines | slot.earlier_lines if text.startswith(given)),
            key=len,
            default="",
        )
        if text != start or not text:
            kept.append(text[len(start) :].lstrip() if len(start) > 20 else line)
    return "\n".join(kept).strip()


def _added_code(source: str, slot: Slot) -> tuple[str, str]:
    """The student's own statements, as those above and those below the released code."""
    found = code.statements(source)
    if found is None:
        own = [line for line in source.split("\n") if squeezed(line) not in slot.lines]
        if slot.is_opening:
            own = [line for line in own if line.startswith(("import ", "from "))]
        return "", "\n".join(own).strip("\n")
    given = {statement.shape for statement in slot.statements}
    present = {statement.shape for statement in found}
    # The data may not be edited. An edit sets what a vanished statement set, or starts as it started.
    vanished = [s for s in slot.statements if slot.is_opening and s.shape not in present]
    above: list[str] = []
    below: list[str] = []
    # Only a test cares what came first. Elsewhere the student's lines run last, so that they take effect.
    target = above if slot.role is Role.CHECK else below
    for statement in found:
        is_edit = any(statement.binds & s.binds or statement.text[:12] == s.text[:12] for s in vanished)
        if statement.shape in given:
            target = below
        elif statement.is_import or not (is_edit or code.checked(statement.text)):
            (above if "student_id" in statement.binds else target).append(statement.text)
    return "\n".join(above), "\n".join(below)

"""Brings answers from wherever a student put them to where the run and the marker look."""

import re

from autograder.repair import code
from autograder.repair.matching import Placed
from autograder.repair.reading import Cell, squeezed
from autograder.repair.template import ID_CELL, Role, Slot, Template

_IMPORTED = re.compile(r"(?m)^(?:from \S+ )?import .*?(\w+)$")
_ID_LINE = re.compile(r"(?m)^([ \t]*student_id[ \t]*=[ \t]*)(.*)")
_QUOTED = re.compile(r"""(["'])([^"'\\]*)\1[ \t]*(?:#.*)?""")
_ID_EXPRESSION = re.compile(r"""\w{0,2}(["'])[^"']*\1""")
_FOUND_ELSEWHERE = (
    "*This answer cell was left empty. The student wrote the following elsewhere in the notebook.*"
)


def revive_code(placed: list[Placed], template: Template, notes: list[str]) -> None:
    """Turns text cells back into code, unless the student switched them off and did that work elsewhere."""
    switched_off = [i for i in placed if i.cell.kind != "code" and (i.slot is None or i.slot.kind == "code")]
    if not switched_off:
        return
    running = "\n".join(item.cell.source for item in placed if item.cell.kind == "code")
    already_set = code.assigned(running) | set(_IMPORTED.findall(running))
    own = "\n".join(
        i.cell.source for i in placed if i.cell.kind == "code" and not (i.slot and i.slot.is_locked)
    )
    wanted = template.answers | set(re.findall(r"\w+", re.sub(r"""#.*|".*?"|'.*?'""", "", own)))
    for item in switched_off:
        slot, cell = item.slot, item.cell
        source = code.unfenced(cell.source)
        tree = code.parse(source) if "=" in source or "import" in source else None
        needed = tree and (code.bound_by(tree) - already_set) & wanted
        if slot and slot.asks_for and slot.asks_for <= already_set and not needed:
            cell.source = "\n".join(f"# {line}" for line in cell.source.split("\n"))
            notes.append(f"Left cell {slot.id} switched off, as its answers are given in another cell.")
        elif slot or needed:
            cell.source = source
            notes.append(
                f"Turned {f'cell {slot.id}' if slot else 'an added cell'} from {cell.kind} into code."
            )
        else:
            continue
        cell.kind = "code"


def drop_overwriting_stubs(placed: list[Placed], template: Template, notes: list[str]) -> None:
    """A `slope = ...` left below the real answer would wipe it out."""
    answered: set[str] = set()

    def unless_answered(stub: re.Match[str]) -> str:
        if stub[1] not in answered:
            return stub[0]
        notes.append(f"Ignored a leftover `{stub[1]} = ...` below the answer.")
        return f"# {stub[0]}"

    for item in placed:
        if item.cell.kind == "code" and not (item.slot and item.slot.is_locked):
            lines = item.cell.source.split("\n")
            for index, line in enumerate(lines):
                lines[index] = code.STUB_LINE.sub(unless_answered, line)
                answered |= code.assigned(line) & template.answers if "=" in line else set()
            item.cell.source = "\n".join(lines)


def settle_student_id(placed: list[Placed], fallback: str, notes: list[str]) -> str | None:
    """Makes sure that an id typed anywhere is in the id cell, which runs before the data are made.

    Gives the id if it is written out in quotes, and None if only running the code can tell.
    """
    home = next((item.cell for item in placed if item.slot and item.slot.id == ID_CELL), None)
    if home is None:
        return None
    own = [i.cell.source for i in placed if i.cell.kind == "code" and not (i.slot and i.slot.is_locked)]
    typed = code.typed_id(home.source)
    if not typed:
        elsewhere = next(filter(None, map(code.typed_id, own)), "")
        if elsewhere or fallback:
            home.source += f"\nstudent_id = {elsewhere or fallback!r}"
            notes.append(f"Filled in the blank student id{' from another cell' if elsewhere else ''}.")
        return elsewhere or fallback
    line = list(_ID_LINE.finditer(home.source))[-1]
    if quoted := _QUOTED.fullmatch(line[2]):
        return quoted[2]
    is_name = typed in code.assigned("\n".join(own))
    if not is_name and re.fullmatch(r"[\w@.-]*\w", typed) and not _ID_EXPRESSION.match(line[2]):
        home.source = f"{home.source[: line.end(1)]}{typed!r}{home.source[line.end() :]}"
        notes.append("Put quotation marks around the student id.")
    return None


def gather_manual_answers(placed: list[Placed], notes: list[str]) -> list[Placed]:
    """Moves plots and written answers into the cells that the marker marks."""
    for item in [item for item in placed if item.slot]:
        if item.slot and item.slot.role is Role.WRITTEN:
            placed = _gather_written(item, item.slot, placed, notes)
        elif item.slot and item.slot.role is Role.PLOT:
            _gather_plot(item, item.slot, placed, notes)
    strays = [item.cell for item in placed if not item.slot]
    for item in placed:
        slot = item.slot
        if slot and slot.role is Role.WRITTEN and not _written_in(item.cell, slot):
            found = [cell for cell in strays if len(_prose(cell).split()) >= 4]
            if found:
                _join(item.cell, [Cell("markdown", _FOUND_ELSEWHERE), *found])
                notes.append(f"Copied text from elsewhere in the notebook into the empty answer {slot.id}.")
    return placed


def _neighbours(item: Placed, placed: list[Placed]) -> list[Placed]:
    """The item and the added cells around it, from its question down to the next one."""
    start = end = placed.index(item)
    while start > 0 and not placed[start - 1].slot:
        start -= 1
    while end + 1 < len(placed) and (not (slot := placed[end + 1].slot) or slot.role is Role.CHECK):
        end += 1
    return [other for other in placed[start : end + 1] if other is item or not other.slot]


def _gather_written(item: Placed, slot: Slot, placed: list[Placed], notes: list[str]) -> list[Placed]:
    if item.cell.kind != "markdown":
        item.cell.source = _prose(item.cell) or item.cell.source
        item.cell.kind = "markdown"
        notes.append(f"Turned written answer {slot.id} back into markdown.")
    parts = [other for other in _neighbours(item, placed) if other is item or _prose(other.cell)]
    if len(parts) == 1:
        return placed
    _join(item.cell, [part.cell for part in parts if _written_in(part.cell, slot)])
    notes.append(f"Moved text from nearby cells into written answer {slot.id}.")
    return [other for other in placed if other is item or other not in parts]


def _gather_plot(item: Placed, slot: Slot, placed: list[Placed], notes: list[str]) -> None:
    drawn = [other for other in _neighbours(item, placed) if other is not item and other.cell.kind == "code"]
    drawn = [other for other in drawn if code.draws(other.cell.source)]
    if _written_in(item.cell, slot):  # Only a second try, further down and under the same name, replaces it.
        below = placed[placed.index(item) :]
        drawn = [other for other in drawn if other in below and slot.id in code.assigned(other.cell.source)]
    if not drawn:
        return
    # The drawing cell takes over the slot where it stands, so the code still runs in the student's order.
    drawn[-1].slot, item.slot = slot, None
    notes.append(f"Took the plot for {slot.id} from the cell that the student added.")


def _written_in(cell: Cell, slot: Slot) -> bool:
    return squeezed(cell.source) not in ("", slot.squeezed)


def _prose(cell: Cell) -> str:
    return code.as_prose(cell.source) if cell.kind == "code" else cell.source


def _join(target: Cell, cells: list[Cell]) -> None:
    target.attachments = {name: data for cell in cells for name, data in cell.attachments.items()}
    target.source = "\n\n".join(dict.fromkeys(map(_prose, cells)))

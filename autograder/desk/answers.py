"""One student's plot or written answer, as the desk shows it, with what a machine could check in it."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from autograder.desk.classroom import Classroom
from autograder.desk.numbers import GIVEN, Quote, check_numbers, numbers_in
from autograder.desk.unasked import needs_facts, with_facts
from autograder.desk.values import KeyValues
from autograder.errors import UserError
from autograder.exercise.rubric import alternatives
from autograder.feedback.work import Cell, Work, read_cells, read_work
from autograder.gradebook.results import StudentResult
from autograder.judge.shown import numbers_shown
from autograder.notebooks.layout import WRITTEN_STUB
from autograder.pages import markup

Json = dict[str, Any]
LONGEST_CHECKED = 20_000
_TAG = re.compile(r"(<[^>]*>)")


@dataclass(frozen=True)
class Content:
    """`text` is the student's words, or their plot's code. `pictures` are data addresses."""

    text: str
    pictures: tuple[str, ...]
    is_blank: bool
    is_elsewhere: bool = False


def contents(room: Classroom, work: StudentResult) -> dict[str, Content]:
    """By question. Quick, because nothing is rendered."""
    assert work.notebook
    cells = {cell["id"]: cell for cell in read_cells(work.notebook, room.exercise_id)}
    found = {}
    for name in room.rubrics:
        text = "".join(cells[name]["source"]).strip()
        if room.questions[name].kind == "written":
            pasted = tuple(map(markup.picture_address, cells[name].get("attachments", {}).values()))
            found[name] = Content(text, pasted, text in ("", WRITTEN_STUB))
        elif pictures := _pictures(cells[name]):
            found[name] = Content(text, pictures, False)
        else:  # A plot that was drawn in a cell of the student's own must not be taken for no plot.
            added = [cell for cell in cells.values() if "nbgrader" not in cell["metadata"]]
            pictures = tuple(picture for cell in added for picture in _pictures(cell))
            found[name] = Content(text, pictures, not pictures, is_elsewhere=bool(pictures))
    return found


def _pictures(cell: Json) -> tuple[str, ...]:
    shown = (output.get("data", {}) for output in cell.get("outputs", ()))
    joined = ({kind: "".join(data.get(kind, "")) for kind in markup.PICTURE_TYPES} for data in shown)
    return tuple(filter(None, map(markup.picture_address, joined)))


def answer(room: Classroom, key: KeyValues, code: str, name: str) -> Json:
    """`checks` says of each check on the rubric whether it passed; the page suggests ticks from that."""
    work = room.work(code)
    content = contents(room, work)[name]
    read = _notebook(room, work)
    cell = read.cell(name)
    assert cell
    if room.questions[name].kind == "written":
        return {"blank": content.is_blank, "pictures": [], **_written(room, key, work, read, cell)}
    hide, outcome = room.hide(work.work_key), room.outcomes[work.work_key]
    findings = outcome.findings.get(name, {}) if outcome else {}
    checks = {check: {"passed": found.passed, "text": hide(found.text)} for check, found in findings.items()}
    errors = [output.content.splitlines()[-1] for output in cell.outputs if output.kind == "error"]
    remarks = [f"The cell stopped with an error: {error}" for error in errors]
    if content.is_elsewhere:
        remarks.append("The plot's own cell shows nothing. These come from cells that the student added.")
    return {"blank": content.is_blank, "pictures": content.pictures, "checks": checks, "remarks": remarks}


def notebook(room: Classroom, code: str) -> list[Json]:
    """The student's own cells with what they printed. The plots are shown as answers, and left out here."""
    work = room.work(code)
    cells = [cell for cell in _notebook(room, work).cells if cell.is_own and cell.id != "student-id"]
    return [_cell(cell, cell.id not in room.rubrics, work.comments.get(cell.id, "")) for cell in cells]


def _cell(cell: Cell, with_pictures: bool, comment: str) -> Json:
    outputs = [output for output in cell.outputs if with_pictures or output.kind != "picture"]
    return {
        "id": cell.id,
        "isCode": cell.is_code,
        "html": without_links(cell.body),
        "outputs": [{"kind": output.kind, "content": output.content} for output in outputs],
        "comment": comment,
    }


def _notebook(room: Classroom, work: StudentResult) -> Work:
    assert work.notebook
    return read_work(work.notebook, room.exercise_id, room.hide(work.work_key))


def without_links(rendered: str) -> str:
    return re.sub(r"<a [^>]*>", "<a>", rendered)


def _written(room: Classroom, key: KeyValues, work: StudentResult, read: Work, cell: Cell) -> Json:
    name = cell.id
    wanted = list(dict.fromkeys(check for item in room.rubrics[name].items for check in item.checks))
    pieces = _TAG.split(without_links(cell.body))
    # Tags are blanked out, so that a number has the same place in the text as in the markup.
    text = "".join(" " * len(piece) if at % 2 else piece for at, piece in enumerate(pieces))
    quotes, remarks, outcome = [], [], room.outcomes[work.work_key]
    if len(text) > LONGEST_CHECKED:
        remarks.append("This answer is too long for its numbers to be checked.")
    elif numbers_in(text):
        try:
            language = outcome.language if outcome else "python"
            values, given = key.of(work, language, wanted)
            quotes = check_numbers(
                text, values, given | numbers_in(room.handout.prompts[name]), room.handout.numbers
            )
            if needs_facts(quotes):
                quotes = with_facts(text, quotes, key.facts(work, language), _printed(read))
        except UserError as error:
            remarks.append(f"The numbers were not checked. {error.cause}")
    marked_up = "".join(pieces)
    # The 2 of R² is no result.
    quotes = [q for q in quotes if not re.match(r"\d</mn></msu", marked_up[q.start : q.start + 12])]
    return {
        "html": _highlighted(marked_up, quotes),
        "numbers": [
            {"text": text[quote.start : quote.stop], "tone": quote.tone, "meaning": quote.meaning}
            for quote in quotes
            if quote.meaning != GIVEN
        ],
        "checks": {} if remarks else {check: _check(room, check, quotes) for check in wanted},
        "values": _right_values(room, work, wanted),
        "remarks": remarks,
    }


def _printed(read: Work) -> str:
    outputs = (output for cell in read.cells if cell.is_own for output in cell.outputs)
    printed = " ".join(output.content for output in outputs if output.kind in ("text", "table"))
    return _TAG.sub(" ", printed[-LONGEST_CHECKED:])


def _highlighted(markup: str, quotes: Sequence[Quote]) -> str:
    parts, at = [], 0
    for quote in quotes:
        opening = f'<mark class="{quote.tone}-number" title="{html.escape(quote.meaning)}">'
        parts += [markup[at : quote.start], opening, markup[quote.start : quote.stop], "</mark>"]
        at = quote.stop
    return "".join(parts) + markup[at:]


def _check(room: Classroom, check: str, quotes: Sequence[Quote]) -> Json:
    """It passes when the text gives the right value, or both ends of the right interval."""
    quoted = {(value.name, value.scale, value.end) for quote in quotes for value in quote.values}
    options = [(room.questions[name], scale) for name, scale in alternatives(check) if name in room.questions]
    for question, scale in options:
        ends = (0, 1) if question.kind == "interval" else (0,)
        if all((question.name, scale, end) in quoted for end in ends):
            return {"passed": True, "text": f"Found: {_scaled(question.label, scale)}."}
    if not options:
        return {"passed": None, "text": f"Not checked: {check} is not one of this exercise's answers."}
    labels = " or ".join(_scaled(question.label, scale) for question, scale in options)
    return {"passed": False, "text": f"Not found: {labels}."}


def _right_values(room: Classroom, work: StudentResult, checks: Sequence[str]) -> list[Json]:
    """Those that the rubric asks for, or else all of them."""
    wanted = [pair for check in checks for pair in alternatives(check)] or [(name, 1) for name in work.marks]
    values = []
    for name, scale in dict.fromkeys(wanted):
        verdict = work.marks[name].verdict if name in work.marks else None
        if verdict and room.questions[name].kind != "choice":
            ends = [f"{end * scale:.4g}" for end in numbers_shown(verdict.expected)]
            values.append({"label": _scaled(room.questions[name].label, scale), "value": " to ".join(ends)})
    return values


def _scaled(label: str, scale: float) -> str:
    return label if scale == 1 else f"{label} × {scale:g}"

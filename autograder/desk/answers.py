"""One student's plot or written answer, as the desk shows it, with what a machine could check in it."""

import html
import re
from collections.abc import Sequence

from autograder.desk.classroom import Classroom
from autograder.desk.contents import Json, Opened
from autograder.desk.numbers import GIVEN, Quote, check_numbers, numbers_in
from autograder.desk.unasked import needs_facts, with_facts
from autograder.desk.values import KeyValues
from autograder.errors import UserError
from autograder.exercise.rubric import alternatives
from autograder.feedback.work import Cell, work_in
from autograder.gradebook.results import StudentResult
from autograder.judge.shown import numbers_shown
from autograder.pages import markup
from autograder.record.outputs import text_of
from autograder.repair.template import own_cells

LONGEST_CHECKED = 20_000
_TAG = re.compile(r"(<[^>]*>)")


def answer(opened: Opened, key: KeyValues, name: str) -> Json:
    """`checks` says of each check on the rubric whether it passed; the page suggests ticks from that."""
    content, hide, outcome = opened.content(name), opened.hide, opened.outcome
    if opened.room.questions[name].kind == "written":
        return {"blank": content.is_blank, "pictures": [], **_written(opened, key, name)}
    findings = outcome.findings.get(name, {}) if outcome else {}
    checks = {check: {"passed": found.passed, "text": hide(found.text)} for check, found in findings.items()}
    outputs = opened.cell(name)["outputs"]
    errors = [markup.plain_text("\n".join(each["traceback"])) for each in outputs if "traceback" in each]
    remarks = [f"The cell stopped with an error: {hide(error.splitlines()[-1])}" for error in errors if error]
    if content.is_elsewhere:
        remarks.append("The plot's own cell shows nothing. These come from cells that the student added.")
    return {"blank": content.is_blank, "pictures": content.pictures, "checks": checks, "remarks": remarks}


def notebook(opened: Opened) -> list[Json]:
    """The student's own cells with what they printed. The plots are shown as answers, and left out here."""
    own = own_cells(opened.cells)
    rubrics, comments = opened.room.rubrics, opened.work.comments
    return [
        _cell(it, it.id not in rubrics, comments.get(it.id, "")) for it in work_in(own, opened.hide).cells
    ]


def _cell(cell: Cell, with_pictures: bool, comment: str) -> Json:
    outputs = [output for output in cell.outputs if with_pictures or output.kind != "picture"]
    return {
        "id": cell.id,
        "isCode": cell.is_code,
        "html": without_links(cell.body),
        "outputs": [{"kind": output.kind, "content": output.content} for output in outputs],
        "comment": comment,
    }


def without_links(rendered: str) -> str:
    return re.sub(r"<a [^>]*>", "<a>", rendered)


def _written(opened: Opened, key: KeyValues, name: str) -> Json:
    room, work, cell = opened.room, opened.work, opened.cell(name)
    body = markup.markdown(opened.hide(text_of(cell["source"])), cell.get("attachments"))
    wanted = list(dict.fromkeys(check for item in room.rubrics[name].items for check in item.checks))
    pieces = _TAG.split(without_links(body))
    # Tags are blanked out, so that a number has the same place in the text as in the markup.
    text = "".join(" " * len(piece) if at % 2 else piece for at, piece in enumerate(pieces))
    quotes, remarks, outcome = [], [], opened.outcome
    if len(text) > LONGEST_CHECKED:
        remarks.append("This answer is too long for its numbers to be checked.")
    elif numbers_in(text):
        try:
            language = outcome.language if outcome else "python"
            values, mistakes, given = key.of(work, language, wanted)
            given |= numbers_in(room.handout.prompts[name])
            quotes = check_numbers(text, values, given, room.handout.numbers, mistakes)
            if needs_facts(quotes):
                quotes = with_facts(text, quotes, key.facts(work, language), _printed(opened.cells))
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


def _printed(cells: list[Json]) -> str:
    unlocked = (cell for cell in cells if not cell["metadata"].get("nbgrader", {}).get("locked"))
    outputs = (output for cell in unlocked for output in cell.get("outputs", ()))
    texts = (text_of(output.get("text") or output.get("data", {}).get("text/plain")) for output in outputs)
    return " ".join(texts)[-LONGEST_CHECKED:]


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

"""From a notebook and its run to an outcome: the verdicts, what to tell the student, and whether to hold."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from autograder.course.files import digest_of
from autograder.errors import UserError
from autograder.gradebook.records import Outcome, Question
from autograder.judge.verdict import Verdict
from autograder.run.job import CellRun, Run

if TYPE_CHECKING:
    from autograder.notebooks.assignment import Assignment
    from autograder.repair.repair import Repaired

Cell = Mapping[str, Any]

# Code that raises one of these here may well have worked on the student's own computer.
_SURROUNDINGS = ("FileNotFoundError", "PermissionError", "ModuleNotFoundError", "ImportError", "URLError")
_LONGEST_QUOTE = 200


def assess(
    assignment: "Assignment", questions: Sequence[Question], repaired: "Repaired", run: Run, stamp: str
) -> Outcome:
    cells = repaired.notebook["cells"]
    try:
        judged = assignment.judge(cells, [cell.answers for cell in run.cells])
    except Exception as error:  # A key is the instructor's own code, and may raise anything.
        return Outcome(stamp, obstacle=_key_failure(error), key_failed=True)

    ran = list(zip(cells, run.cells, strict=True))
    notes = (*repaired.notes, *_failures(ran))
    answers = {name: digest_of(judged.typed_id, verdict.given) for name, verdict in judged.verdicts.items()}
    manual = {question.name for question in questions if not question.automatic}
    answers |= {cell["id"]: _digest(cell, result) for cell, result in ran if cell["id"] in manual}
    counted = {question.name for question in questions if question.points}
    verdicts = [verdict for name, verdict in judged.verdicts.items() if name in counted]
    lost_plot = any(result.error for cell, result in ran if cell["id"] in manual & counted)
    doubt = _doubt(verdicts, lost_plot, repaired.doubts, ran, run.complete)
    if judged.typed_id == "":
        doubt = f"No student id is typed, so its data are shared with anyone else who left it blank. {doubt}".strip()
    return Outcome(stamp, judged.typed_id, judged.verdicts, answers, notes, doubt=doubt)


def _doubt(
    verdicts: list[Verdict],
    lost_plot: bool,
    laptop_lines: Sequence[str],
    ran: list[tuple[Cell, CellRun]],
    complete: bool,
) -> str:
    """Why lost marks may be the grader's doing and not the student's."""
    if not lost_plot and all(verdict.credit == 1 for verdict in verdicts):
        return ""
    if laptop_lines:
        return " ".join(laptop_lines)
    if not complete:
        return "The notebook's time ran out before every cell had run."
    unanswered = [verdict.status == "missing" for verdict in verdicts]
    for cell, result in ran:
        if (lost_plot or any(unanswered)) and result.error.startswith(_SURROUNDINGS):
            cause = _shorten(result.error)
            return f"Something that {_name(cell)} needs is not on this computer: {cause}"
    if unanswered and all(unanswered):
        return " ".join(["Running the notebook gave no answers.", *_failures(ran)[:1]])
    return ""


def _failures(ran: list[tuple[Cell, CellRun]]) -> list[str]:
    """Later errors mostly follow from the first, so only that one is named, with the first cell stopped."""
    failed = [(cell, result) for cell, result in ran if result.error or result.stopped]
    notes = []
    if failed and not failed[0][1].stopped:
        cell, result = failed[0]
        notes.append(f"The first error was in {_name(cell)}: {_shorten(result.error)}")
    stopped = [f"In {_name(cell)}: {result.stopped}" for cell, result in failed if result.stopped]
    return notes + stopped[:1]


def _name(cell: Cell) -> str:
    lines = (line.strip() for line in cell["source"].splitlines())
    first = next((line for line in lines if line and not line.startswith("#")), "")
    return f'the cell that starts "{_shorten(first, 50)}"'


def _shorten(text: str, longest: int = _LONGEST_QUOTE) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _digest(cell: Cell, result: CellRun) -> str:
    """A plot can change though its own cell does not, so the pictures count too."""
    pictures = [output.get("data", {}).get("image/png") for output in result.outputs]
    return digest_of(cell["source"].split(), cell.get("attachments"), list(filter(None, pictures)))


def _key_failure(error: Exception) -> str:
    cause = error.cause if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
    return f"The key failed, through no fault of the student's. Correct it and grade again. {_shorten(cause, 500)}"

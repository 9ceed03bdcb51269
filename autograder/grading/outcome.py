"""From what a notebook showed to an outcome: the verdicts, what to tell the student, and whether to hold."""

import difflib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from autograder.course.files import digest_of
from autograder.errors import UserError
from autograder.exercise import r_code
from autograder.gradebook.records import Outcome, Question
from autograder.grading.submission import Shown, Submission
from autograder.judge.verdict import Verdict
from autograder.record.outputs import is_picture
from autograder.record.writing import code_digest
from autograder.repair import code
from autograder.run.job import CellRun

if TYPE_CHECKING:
    from autograder.notebooks.assignment import Judged

Cell = Mapping[str, Any]
Ran = list[tuple[Cell, CellRun]]

# Code that raises one of these here may well have worked on the student's own computer.
_SURROUNDINGS: tuple[str, ...] = (
    "FileNotFoundError",
    "PermissionError",
    "ModuleNotFoundError",
    "ImportError",
    "URLError",
)
_SURROUNDINGS += ("FileNotFound:", "PackageNotFound:")  # Their names in R.
_LONGEST_QUOTE = 200


def assess(
    questions: Sequence[Question], submission: Submission, shown: Shown, judged: "Judged", stamp: str
) -> Outcome:
    was_run = shown is not submission.saved
    ran = list(zip(submission.notebook["cells"], shown.cells, strict=True))
    notes = (*submission.notes, *(submission.run_notes if was_run else ()), *_failures(ran))
    assigned = r_code.assigned_names if submission.language == "r" else code.assigned
    verdicts = {
        name: _explained(name, verdict, ran, judged, assigned) for name, verdict in judged.verdicts.items()
    }
    if submission.language == "r":
        verdicts = {name: replace(it, message=r_code.in_r_words(it.message)) for name, it in verdicts.items()}
    answers = {name: digest_of(judged.typed_id, verdict.given) for name, verdict in verdicts.items()}
    manual = {question.name for question in questions if not question.automatic}
    answers |= {cell["id"]: _digest(cell, shown) for cell, _ in ran if cell["id"] in manual}

    counted = {question.name: question.kind for question in questions if question.points}
    that_count = [verdict for name, verdict in verdicts.items() if name in counted]
    plots = [result for cell, result in ran if counted.get(cell["id"]) == "plot"]
    doubt = _doubt_about_run(that_count, plots, submission.doubts, ran, shown.complete) if was_run else ""
    if not doubt and that_count and all(verdict.status == "missing" for verdict in that_count):
        cause = "Running the notebook gave no answers." if was_run else "The notebook shows no answers."
        doubt = " ".join([cause, *_failures(ran)[:1]])
    if judged.typed_id == "":
        doubt = f"No student id is typed, so its data are shared with anyone else who left it blank. {doubt}".strip()
    return Outcome(
        stamp,
        judged.typed_id,
        verdicts,
        answers,
        notes,
        doubt=doubt,
        findings=judged.findings,
        language=submission.language,
    )


def plots_lost_in_run(questions: Sequence[Question], submission: Submission, shown: Shown) -> list[str]:
    """Those that the student saw, and that the marker would find missing or cut short."""
    if submission.saved is None:
        return []
    counted = {question.name for question in questions if question.kind == "plot" and question.points}
    cells = zip(submission.notebook["cells"], submission.saved.cells, shown.cells, strict=True)
    return [
        cell["id"]
        for cell, was, now in cells
        if cell["id"] in counted and _is_drawn(was) and not _is_drawn(now)
    ]


def lost_in_run(
    questions: Sequence[Question], saved: "Judged", outcome: Outcome, shown: Shown, plots: Sequence[str]
) -> str:
    """A sentence on what the student's own screen showed to be earned, and the run does not give."""
    lost = [
        f"{name} = {saved.verdicts[name].given}"
        for name in (question.name for question in questions if question.points)
        if name in saved.verdicts and saved.verdicts[name].credit > outcome.verdicts[name].credit
    ]
    lost += [f"the plot {name}" for name in plots]
    if not lost or saved.typed_id != outcome.typed_id:
        return ""
    errors = [f" Its first error was: {_shorten(cell.error)}" for cell in shown.cells if cell.error]
    return (
        f"The saved outputs show answers that earn marks ({', '.join(lost)}), but running the notebook again "
        f"does not give them.{''.join(errors[:1])}"
    )


def key_failure(error: Exception, stamp: str) -> Outcome:
    cause = error.cause if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
    advice = "The key failed, through no fault of the student's. Correct it and grade again."
    return Outcome(stamp, obstacle=f"{advice} {_shorten(cause, 500)}", key_failed=True)


def _doubt_about_run(
    verdicts: list[Verdict], plots: list[CellRun], laptop_lines: Sequence[str], ran: Ran, complete: bool
) -> str:
    """Why lost marks may be the grader's doing and not the student's."""
    lacking = [(cell, result) for cell, result in ran if result.error.startswith(_SURROUNDINGS)]
    lost_plot = not all(map(_is_drawn, plots))
    lost_plot = lost_plot or (bool(plots) and any(code.draws(cell["source"]) for cell, _ in lacking))
    if not lost_plot and all(verdict.credit == 1 for verdict in verdicts):
        return ""
    if laptop_lines:
        return " ".join(laptop_lines)
    if not complete:
        return "The notebook's time ran out before every cell had run."
    for cell, result in lacking:
        return f"Something that {_name(cell)} needs is not on this computer: {_shorten(result.error)}"
    return ""


def _is_drawn(plot: CellRun) -> bool:
    return not plot.error and any(map(is_picture, plot.outputs))


def _explained(
    name: str, verdict: Verdict, ran: Ran, judged: "Judged", names_in: Callable[[str], Collection[str]]
) -> Verdict:
    """Says of a missing answer which name was looked for, and why it may have had no value."""
    if verdict.status != "missing":
        return verdict
    assigned = [(names_in(cell["source"]), result) for cell, result in ran if cell["cell_type"] == "code"]
    errors = [result.error or result.stopped for names, result in assigned if name in names]
    others = {other for names, _ in assigned for other in names if other not in judged.verdicts}
    cause = f"Nothing was stored under the name {name}."
    if errors and errors[-1]:
        cause = f"The cell that sets {name} did not finish: {_shorten(errors[-1])}"
    elif not errors and (close := difflib.get_close_matches(name, sorted(others), n=1, cutoff=0.85)):
        cause = f"The name asked for is {name}, but your notebook sets {close[0]}."
    return replace(verdict, message=f"{verdict.message} {cause}")


def _failures(ran: Ran) -> list[str]:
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


def _digest(cell: Cell, shown: Shown) -> str:
    """Of the student's words, or of a plot's code and what it draws. Pixels and tick marks differ by computer."""
    if cell["cell_type"] != "code":
        return digest_of(cell["source"].split(), cell.get("attachments"), [])
    panels = shown.record.plots.get(cell["id"], {}).get("panels", ())
    layers = [layer for panel in panels for layer in panel["layers"]]
    sizes = [f"{sum(map(abs, layer[side])):.3g}" for layer in layers for side in "xy"]
    return digest_of(code_digest(cell["source"]), sizes)

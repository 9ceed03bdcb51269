"""Varied plots and sentences for the sample class, so that marking can be tried as it really goes."""

import random
import re
from collections.abc import Mapping

from autograder.exercise.question import Question
from autograder.exercise.rubric import alternatives, read_rubric
from autograder.notebooks.assignment import Assignment
from autograder.notebooks.layout import WRITTEN_STUB, Notebook

PREFIX = "*Sample answer.*"
_OPENINGS = ("", "", "In my data, ", "I found that ", "According to the model, ", "In this study, ")
_CLOSINGS = (
    "This is an association, and does not show a cause.",
    "Other differences between these people could explain part of it.",
    "This proves that one causes the other.",
    "The result is significant, so it matters for every patient.",
    "The estimate is uncertain, and should be checked in another study.",
    "",
)
_COPIED = "The result is statistically significant (p < 0.05), so we reject the null hypothesis."
_COLOURS = ("Set1", "Set2", "Dark2", "tab10", "tab10", "Paired")
# What to replace in the worked plot, and how many students in a hundred do so.
_PLOT_SLIPS = (
    (r"(?m)^(\s*)\S+\.set_ylabel\(.*\)$", r"\1pass", 10),
    (r"(?m)^(\s*)\S+\.set_[xy]label\(.*\)$", r"\1pass", 6),
    (r"(label\(\"[^\"(\n]*) \([^\"\n]*\)\"", r'\1"', 12),
    (r"(?m)^(\s*)\S+\.legend\(.*\)$", r"\1pass", 10),
    (r"(?m)^(\s*)ax\.(plot|axvline|axhline)\(.*\)$", r"\1pass", 8),
)


def vary(
    assignment: Assignment, notebook: Notebook, student_id: str, questions: Mapping[str, Question]
) -> None:
    """Rewrites the plots and written answers of a worked notebook. The same student gets the same ones."""
    written = written_answers(assignment, student_id, questions)
    for slot, cell in zip(assignment.slots, notebook["cells"], strict=True):
        if slot.role == "written":
            cell["source"] = written[slot.id]
        elif slot.role == "plot":
            rng = random.Random(f"{student_id} {slot.id}")
            cell["source"] = _plot(rng, cell["source"], slot.id, is_only_a_plot=not slot.answers)


def written_answers(
    assignment: Assignment, student_id: str, questions: Mapping[str, Question]
) -> dict[str, str]:
    return {
        slot.id: _written(random.Random(f"{student_id} {slot.id}"), slot.rubric, questions)
        for slot in assignment.slots
        if slot.role == "written"
    }


def _plot(rng: random.Random, worked: str, name: str, is_only_a_plot: bool) -> str:
    if is_only_a_plot and rng.random() < 0.03:
        return "# This sample student drew nothing."
    for pattern, replacement, share in _PLOT_SLIPS:
        if rng.random() < share / 100:
            worked = re.sub(pattern, replacement, worked).replace("\npass\n", "\n")
    colours = f"plt.cycler(color=plt.cm.{rng.choice(_COLOURS)}.colors)"
    look = f'plt.rc("axes", grid={rng.random() < 0.3}, prop_cycle={colours})'
    titled = worked.replace("plt.show()", f'{name}.suptitle("Sample plot")\nplt.show()')
    return f"{look}\n{titled}"


def _written(rng: random.Random, rubric: str, questions: Mapping[str, Question]) -> str:
    luck = rng.random()
    if luck < 0.09:
        return WRITTEN_STUB if luck < 0.04 else f"{PREFIX} {_COPIED}"
    sentences = []
    for item in read_rubric(rubric).items:
        wanted = [rng.choice(alternatives(check)) for check in item.checks if rng.random() < 0.96]
        if parts := [_clause(rng, questions[name], scale) for name, scale in wanted if name in questions]:
            sentence = rng.choice(_OPENINGS) + ", and ".join(parts)
            sentences.append(f"{sentence[0].upper()}{sentence[1:]}.")
    return " ".join([PREFIX, *sentences, *rng.sample(_CLOSINGS, 1 if sentences else 3)]).strip()


def _clause(rng: random.Random, question: Question, scale: float) -> str:
    luck = rng.random()
    known = rng.choice(question.mistakes) if question.mistakes and luck < 0.04 else question.right[0]
    # Some forget the scale that the question asked for, and some copy a number wrongly.
    factor = 1 if 0.04 <= luck < 0.07 else scale * 1.3 if 0.07 <= luck < 0.09 else scale
    figures = 6 if question.kind == "row" else rng.choice([2, 3, 3, 4])
    ends = " to ".join(f"{float(f'{float(end) * factor:.{figures}g}'):g}" for end in known.value)
    label = (
        question.label[0].lower() + question.label[1:] if question.label[1:2].islower() else question.label
    )
    return f"the {label.removeprefix('the ')}{'' if scale == 1 else f', per {scale:g},'} was {ends}"

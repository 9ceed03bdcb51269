"""Notices numbers that were worked out on one language's data and typed into the other language's file."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from autograder.grading.submission import Shown, Submission
from autograder.judge.verdict import Verdict

if TYPE_CHECKING:
    from autograder.notebooks.assignment import Assignment

_FILES = {"python": "Python notebook", "r": "R Markdown file"}


def other_language_doubt(
    assignment: "Assignment", submission: Submission, shown: Shown, verdicts: Mapping[str, Verdict]
) -> str:
    """The work is judged a second time only if most of its answers are wrong for no known reason."""
    unexplained = {name for name, it in verdicts.items() if it.status == "wrong" and not it.mistake}
    unexplained |= {name for name, it in verdicts.items() if it.follows in unexplained}
    if 2 * len(unexplained) < len(verdicts) or assignment.salt is None or not assignment.exercise.has_r:
        return ""
    other = "python" if shown.record.language == "r" else "r"
    record = shown.record.model_copy(update={"language": other, "models": [], "plots": {}})
    there = assignment.judge(submission.notebook["cells"], record, shown.codes).verdicts
    right = [name for name in verdicts if name in unexplained and there[name].status == "right"]
    if sum(not there[name].follows for name in right) < 2:
        return ""
    return (
        f"Its answers to {', '.join(right)} are right for the data that its id has in the {_FILES[other]}, "
        f"which are not this file's data. Ask the student to type them into the {_FILES[other]}, and to hand that in."
    )

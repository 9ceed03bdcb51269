"""The R version of a code cell. Its solution markers are those of `solution_regions`."""

import re
from collections.abc import Container

from autograder.exercise import solution_regions
from autograder.exercise.blocks import Code

BLANK = "NA"
_ASSIGNMENT = re.compile(r"^([A-Za-z][\w.]*) *(?:<-|=(?!=))", re.M)

# A course's own keys may name Python's functions in their messages.
_IN_R = {"smf.logit": "glm", "whatever the cov_type": "whatever the standard errors", "np.": ""}


def in_r_words(message: str) -> str:
    for python, r in _IN_R.items():
        message = message.replace(python, r)
    return message


def assigned_names(code: str) -> list[str]:
    """The names that are assigned at the start of a line, in order."""
    return list(dict.fromkeys(_ASSIGNMENT.findall(code)))


def blanked(code: str) -> str:
    """The code as a student gets it. Use it only where `Exercise.has_r`: unmarked code comes back whole."""
    return solution_regions.rewritten(code, _blanks)


def _blanks(region: str) -> str:
    return "".join(f"{name} <- {BLANK}\n" for name in assigned_names(region)) or "# Your code here\n"


def disagreement(cell: Code, answers: list[str], questions: Container[str]) -> str:
    """How the cell's R version fails to match it, or ""."""
    for name in assigned_names(solution_regions.outside_regions(cell.r)):
        if name in questions:
            return f"the R code sets {name} outside solution markers, where students would see it"
    solutions = solution_regions.regions(cell.r)
    if cell.role == "answer" and not solutions:
        names = ", ".join(solution_regions.assigned_names(cell.source))
        return f"the answer cell that sets {names} needs an {{r}} block with solution markers"
    for name in answers:
        if name not in assigned_names("\n".join(solutions)):
            return f"the R solution needs a line that starts `{name} <-`, in the same task as Python's"
    return ""

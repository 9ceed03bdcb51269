"""The parts of a code cell that only the worked solution holds."""

import ast
import re
from collections.abc import Callable
from difflib import SequenceMatcher

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
_REGION = re.compile(rf"^{BEGIN}\n(.*?)^{END}$\n?", re.M | re.S)


def looks_like_marker(line: str) -> bool:
    """A short line with something like the word "solution" in it."""
    words = re.findall(r"[A-Z]+", line.upper())
    return len(words) <= 3 and any(
        SequenceMatcher(None, word, marker).ratio() >= 0.8
        for word in words
        for marker in ("SOLUTION", "BEGINSOLUTION", "ENDSOLUTION")
    )


def marker_fault(code: str) -> str:
    """What is wrong with the cell's markers, or "". A mistyped one would hand the solution to students."""
    expected = BEGIN
    for line in code.splitlines():
        if line == expected:
            expected = END if expected == BEGIN else BEGIN
        elif line.lstrip().startswith("#") and looks_like_marker(line):
            return f'"{line}" stands where "{expected}" is expected, at the start of its own line'
    return f'"{END}" is missing' if expected == END else ""


def regions(code: str) -> list[str]:
    return _REGION.findall(code)


def assigned_names(code: str) -> list[str]:
    """The names that top-level assignments in `code` set, in order."""
    targets = [
        target for node in ast.parse(code).body if isinstance(node, ast.Assign) for target in node.targets
    ]
    names = [
        node.id
        for target in targets
        for node in ast.walk(target)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    return list(dict.fromkeys(names))


def rewritten(code: str, rewrite: Callable[[str], str]) -> str:
    return _REGION.sub(lambda region: rewrite(region[1]), code).strip()


def _blanks(region: str) -> str:
    return "".join(f"{name} = ...\n" for name in assigned_names(region)) or "# Your code here\n"


def outside_regions(code: str) -> str:
    return rewritten(code, lambda region: "")


def worked(code: str) -> str:
    """The cell as the solution has it."""
    return rewritten(code, lambda region: region)


def blanked(code: str) -> str:
    """The cell as a student gets it."""
    return rewritten(code, _blanks)


def for_nbgrader(code: str) -> str:
    """Blanks, then the marked solution, so that the cell runs and nbgrader's release leaves the blanks."""
    return rewritten(code, lambda region: f"{_blanks(region)}{BEGIN}\n{region}{END}\n")

"""Which names a cell's code sets, read from its text. This travels inside notebooks."""

import ast
import re
import warnings
from typing import NamedTuple

MAGIC = re.compile(r"(?m)^([ \t]*)(?:%(?=\w|%)|!(?!=)).*$")
_TARGETS = re.compile(r"(?m)^[ \t]*\(?([\w, ]{1,200})\)?[ \t]*=(?!=)")
_NEVER = 10**9


class Setting(NamedTuple):
    """`line` is where the statement ends. `is_typed` means that its value is written out, not calculated."""

    line: int
    is_typed: bool = False


def parse(source: str) -> ast.Module | None:
    """The syntax tree, with each magic or shell line standing in as `pass`. None if it is not Python."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(MAGIC.sub(r"\1pass", source))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def settings_in(code: str) -> dict[str, Setting]:
    """The last top-level assignment to each name. IPython counts lines from the first that is not blank."""
    tree = parse(re.sub(r"\A\s*\n", "", code))
    if tree is None:
        return {
            name.strip(): Setting(_NEVER) for found in _TARGETS.findall(code) for name in found.split(",")
        }
    return {
        node.id: Setting(statement.end_lineno or _NEVER, _is_written_out(statement.value))
        for statement in tree.body
        if isinstance(statement, ast.Assign)
        for target in statement.targets
        for node in ast.walk(target)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def _is_written_out(value: ast.expr) -> bool:
    return not any(isinstance(node, ast.Name) and node.id not in ("np", "math") for node in ast.walk(value))

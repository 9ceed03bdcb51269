"""Looks at students' code as text and syntax. Nothing here runs it."""

import ast
import re
from dataclasses import dataclass

from autograder.record.cell_code import MAGIC, parse

_TARGETS = re.compile(r"(?m)(?:^|;)[ \t]*[(\[]?([\w, \t]+?)[)\]]?(?::[^=\n]+)?=(?!=)(?![ \t]*\.\.\.)")
_CHECK = re.compile(r"""(?m)^check\(\s*["'](\w+)["']\s*\)""")
_FENCED = re.compile(r"(?ms)^[ \t]*```[\w-]*[ \t]*\n(.*?)^[ \t]*```")
_STUDENT_ID = re.compile(r"""(?m)^[ \t]*student_id[ \t]*=[ \t]*["'“”‘’]?([^"'“”‘’#\n]{0,200})""")
_DRAWS = re.compile(r"\bplt\.|\bsns\.|\.(plot|scatter|hist|boxplot|qqplot)\b")
STUB_LINE = re.compile(r"(?m)^(\w+) = \.\.\.[ \t]*(?:#.*)?$")


@dataclass(frozen=True)
class Statement:
    """One top-level statement. `shape` is the same for two that differ only in layout and comments."""

    text: str
    shape: str
    binds: frozenset[str]
    is_import: bool


def statements(source: str) -> list[Statement] | None:
    tree = parse(source)
    if tree is None:
        return None
    lines = source.split("\n")
    found = []
    for node in tree.body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        own = lines[first - 1 : node.end_lineno]
        is_magic = isinstance(node, ast.Pass)
        if not is_magic and not MAGIC.match(own[-1]):
            # Offsets count bytes. Cutting at them separates statements that share a line.
            own[-1] = own[-1].encode()[: node.end_col_offset].decode()
            own[0] = own[0].encode()[node.col_offset :].decode()
        text = "\n".join(own)
        try:
            shape = text if is_magic else ast.dump(node)
        except (RecursionError, ValueError):
            shape = text
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        found.append(Statement(text, shape, frozenset(bound_by(node)), is_import))
    return found


def bound_by(tree: ast.AST) -> set[str]:
    names: set[str] = set()
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        else:
            waiting += ast.iter_child_nodes(node)
    return names


def assigned(source: str) -> set[str]:
    """Names given a value other than `...`. Read from the text, so a cell with a syntax error counts too."""
    starts = "\n".join(line[:200] for line in source.split("\n") if "=" in line)
    return {name.strip() for targets in _TARGETS.findall(starts) for name in targets.split(",")}


def checked(source: str) -> list[str]:
    return _CHECK.findall(source)


def draws(source: str) -> bool:
    return bool(_DRAWS.search(source))


def without_checks(source: str) -> str:
    return re.sub(_CHECK.pattern + r"[ \t]*(?:;[ \t]*|#.*)?", "", source).strip("\n")


def unfenced(source: str) -> str:
    """The code in a text cell, which a student may have wrapped in backticks."""
    return "\n".join(_FENCED.findall(source)).rstrip("\n") or source


def typed_id(source: str) -> str | None:
    """What `student_id` is last set to, or None if the code never sets it."""
    found = _STUDENT_ID.findall(source)
    return found[-1].strip() if found else None


def as_prose(source: str) -> str:
    """The words in a code cell that holds only comments, a string or plain sentences, else ""."""
    tree = parse(source)
    if tree is None:
        return "" if re.search(r"\w\(|^\w+ ?=", source, re.MULTILINE) else source
    if not tree.body:
        return re.sub(r"(?m)^[ \t]*#+ ?", "", source).strip()
    first = tree.body[0]
    if len(tree.body) == 1 and isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant):
        return first.value.value.strip() if isinstance(first.value.value, str) else ""
    return ""

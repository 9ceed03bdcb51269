"""Mends lines that work only on the student's own computer or in Colab."""

import re

from autograder.repair.matching import Placed
from autograder.repair.template import Template

_COLAB = re.compile(r"(?:from|import) google\.colab\b|from google import colab\b|%cd\b")
_COLAB_CALL = re.compile(
    r"(?:\w+\s*=\s*)?(?:google\.colab\.)?(?:drive\.\w*mount|files\.(?:upload|download))\("
)
_STRING = re.compile(r"""(?<!["'\w])[rR]?(["'])([^"'\n]{1,400})\1(?!["'])""")
_LAPTOP = re.compile(r"[A-Za-z]:[\\/]|~[\\/]|/(?:Users|home|content|Volumes|mnt)(?:/|$)")
_DATA_OR_PICTURE = re.compile(r".+\.(?:csv|tsv|txt|xlsx?|dta|sav|png|jpe?g|svg|pdf)", re.IGNORECASE)
_READS = re.compile(r"\b(?:read_\w+|loadtxt|genfromtxt)\(")
_WRITES = re.compile(r"\b(?:to_\w+|savefig|savetxt)\(")


def make_portable(placed: list[Placed], template: Template, notes: list[str]) -> list[str]:
    """Rewrites the student's code in place. Returns a sentence for each file that it may fail to find."""
    doubts: list[str] = []
    written: set[str] = set()
    for item in placed:
        if item.cell.kind != "code" or (item.slot and item.slot.is_locked):
            continue
        lines = item.cell.source.split("\n")
        for index, line in enumerate(lines):
            statement = line.lstrip()
            if _COLAB.match(statement) or _COLAB_CALL.match(statement):
                lines[index] = _switched_off(line)
                notes.append(f"Skipped a line that needs Colab or the student's computer: {_quoted(line)}.")
            elif ('"' in line or "'" in line) and not statement.startswith("#"):
                lines[index], absent = _with_local_paths(line, template, written)
                if lines[index] != line:
                    notes.append(f"Changed a path on the student's computer: {_quoted(line)}.")
                if absent:
                    doubts.append(f"The line {_quoted(line)} reads a file that only the student has.")
        item.cell.source = "\n".join(lines)
    return doubts


def _quoted(line: str) -> str:
    text = "".join(character if character.isprintable() else " " for character in line.strip())
    return f"`{text[:160]}`"


def _switched_off(line: str) -> str:
    statement = line.lstrip()
    indent = line[: len(line) - len(statement)]
    if statement.count("(") > statement.count(")") and _COLAB_CALL.match(statement):
        # The call goes on over further lines, which have to stay valid.
        return indent + _COLAB_CALL.sub("(lambda *_, **__: None)(", statement, count=1)
    others = [
        part for part in map(str.strip, statement.split(";")[1:]) if part and not _COLAB_CALL.match(part)
    ]
    return f"{indent}{'; '.join(others) or 'pass'}  # {statement}"


def _with_local_paths(line: str, template: Template, written: set[str]) -> tuple[str, bool]:
    absent = []

    def local(literal: re.Match[str]) -> str:
        path = literal[2]
        name = re.split(r"[\\/]", path)[-1]
        given = template.data_files.get(re.sub(r" ?\(\d+\)(?=\.)", "", name).lower())
        if given:
            return literal[0] if path == given else f'"{given}"'
        on_laptop = _LAPTOP.match(path)
        if not _DATA_OR_PICTURE.fullmatch(name):
            # A folder, to be joined to a file's name or changed into.
            return '"./"' if on_laptop and "." not in name else literal[0]
        if _WRITES.search(line):
            written.add(name)
        elif name not in written and (on_laptop or _READS.search(line)):
            absent.append(name)
        return f'"{name}"' if on_laptop or (name in written and name != path) else literal[0]

    return _STRING.sub(local, line), bool(absent)

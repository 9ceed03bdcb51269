"""Reads `notebook.md`. Whatever is not understood is an error, since it might be a solution."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from autograder.errors import UserError
from autograder.exercise import solution_regions
from autograder.exercise.blocks import Block, Code, DataSlot, Discussion, Text, Written

DIRECTIVES = ("data", "code-cell", "hint", "r", "written", "marking", "discussion", "only")
PLOT_CONTENTS = ("points", "line", "two lines", "band", "bars", "two panels", "four panels")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_OPTION = re.compile(r":([\w-]+): *(.*)\n")
# Jupyter shows these raw. {doc} is the one role that is translated for it.
_MYST = re.compile(r"^\s*(?:[`~:]{2,}\s*\{|:::|\(\S+\)=$)|\{(?!doc\})[\w:-]+\}`", re.M)


class _Fault(Exception):
    pass


def read_source(path: Path) -> tuple[str, list[Block]]:
    """The title and the blocks of an authored notebook."""
    text = path.read_text(encoding="utf-8-sig")
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    blocks: list[Block] = []
    line = 1
    try:
        for line, info, body in _pieces(text):  # noqa: B007 (the error names the line)
            _add(blocks, info, body)
        line = 1
        return _take_title(blocks), _complete(blocks)
    except _Fault as fault:
        raise UserError(
            f"{path}, line {line}: {fault}.", "Correct it; docs/writing-exercises.md describes the format."
        ) from None


def _pieces(text: str) -> Iterator[tuple[int, str, str]]:
    """Line, fence info and body of each directive, and of the prose between them (with info "")."""
    lines = text.split("\n")
    start = 0
    for token in MarkdownIt().parse(text):
        if token.type == "fence" and token.level == 0 and token.map:
            if token.info.strip() in ("", "text", "python"):
                continue
            yield start + 1, "", "\n".join(lines[start : token.map[0]])
            yield token.map[0] + 1, token.info.strip(), token.content
            start = token.map[1]
    yield start + 1, "", "\n".join(lines[start:])


def _add(blocks: list[Block], info: str, body: str) -> None:
    if not info:
        if body.strip():
            _add_prose(blocks, _plain(body), "")
        return
    directive = re.fullmatch(r"\{([\w-]+)\} *(.*)", info)
    if not directive or directive[1] not in DIRECTIVES:
        raise _Fault(f"{info} is not one of {', '.join(f'{{{name}}}' for name in DIRECTIVES)}")
    last = blocks[-1] if blocks else None
    match directive[1]:
        case "data":
            options, _ = _options(body, ("together", "whole"))
            whole = tuple(options.get("whole", "").replace(",", " ").split())
            blocks.append(DataSlot(together=options.get("together", ""), whole=whole))
        case "code-cell":
            blocks.append(_code(body))
        case "discussion":
            blocks.append(Discussion(body.strip()))
        case "written":
            options, answer = _options(body, ("points",))
            blocks.append(Written(_name(directive[2]), _points(options), answer.strip()))
        case "only" if directive[2]:
            _add_prose(blocks, _plain(body), _language(directive[2]))
        case "only":
            raise _Fault("write {only} python or {only} r")
        case "hint" if isinstance(last, Code | Written):
            if _language(directive[2]) != "r":
                last.hints.append(_plain(body))
            if _language(directive[2]) != "python":
                last.r_hints.append(_plain(body))
        case "marking" if isinstance(last, Code | Written):
            last.marking = _plain(body)
        case "r" if isinstance(last, Code | DataSlot):
            last.r = _r_code(body, isinstance(last, Code) and last.role == "answer")
        case name:
            raise _Fault(f"{{{name}}} must come straight after the cell that it belongs to")


def _language(argument: str) -> str:
    """The one language that a block is for; "" for both."""
    if argument.lower() not in ("", "python", "r"):
        raise _Fault(f'"{argument}" is neither python nor r')
    return argument.lower()


def _add_prose(blocks: list[Block], prose: str, language: str) -> None:
    last = blocks[-1] if blocks else None
    if not isinstance(last, Text):
        blocks.append(last := Text(""))
    if language != "r":
        last.text = f"{last.text}\n\n{prose}".strip()
    if language != "python":
        last.r = f"{last.r}\n\n{prose}".strip()


def _r_code(body: str, is_answer: bool) -> str:
    code = "\n".join(line.rstrip() for line in body.strip().splitlines())
    if fault := solution_regions.marker_fault(code):
        raise _Fault(fault)
    if solution_regions.regions(code) and not is_answer:
        raise _Fault("only the R version of an answer cell may have solution markers")
    return code


def _plain(text: str) -> str:
    if found := _MYST.search(text):
        raise _Fault(f'students would see the MyST markup "{found[0].strip()}" raw')
    if any(line.isupper() and solution_regions.looks_like_marker(line) for line in text.splitlines()):
        raise _Fault("a solution marker stands outside a {code-cell}")
    return text.strip()


def _options(body: str, allowed: tuple[str, ...]) -> tuple[dict[str, str], str]:
    options = {}
    while option := _OPTION.match(body):
        if option[1] not in allowed:
            raise _Fault(f":{option[1]}: is not one of the options {', '.join(allowed)}")
        options[option[1]] = option[2].strip()
        body = body[option.end() :]
    return options, body


def _name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise _Fault(f'"{name}" is not a name of lower-case letters, digits and underscores')
    return name


def _points(options: dict[str, str]) -> float:
    points = options.get("points", "1")
    if not re.fullmatch(r"\d+(\.\d+)?", points):
        raise _Fault(f'":points: {points}" is not a number')
    return float(points)


def _code(body: str) -> Code:
    options, source = _options(body, ("tags", "plot", "points", "expects", "alt", "caption"))
    source = "\n".join(line.rstrip() for line in source.strip().splitlines())
    tag = options.get("tags", "").strip("[] ")
    if tag not in ("", "answer", "discussion"):
        raise _Fault(f'the tag "{tag}" is neither answer nor discussion')
    if fault := solution_regions.marker_fault(source):
        raise _Fault(fault)
    if (tag == "answer") != bool(solution_regions.regions(source)):
        raise _Fault("a cell needs both the tag `answer` and solution markers, or neither")
    try:
        for part in (source, *solution_regions.regions(source)):
            ast.parse(part)
    except SyntaxError as error:
        raise _Fault(f"the cell, or a solution in it, is not whole Python code ({error.msg})") from None
    code = Code(source, "answer" if tag == "answer" else "discussion" if tag else "given")
    code.alt, code.caption = options.get("alt", ""), options.get("caption", "")
    if "plot" in options:
        code.plot, code.points = _name(options["plot"]), _points(options)
        code.expects = [part.strip() for part in options.get("expects", "").split(",") if part.strip()]
        if tag != "answer" or code.plot not in solution_regions.assigned_names(source):
            raise _Fault(f"a plot is an answer cell that starts `{code.plot}, ax = plt.subplots()`")
        if not set(code.expects) <= set(PLOT_CONTENTS):
            raise _Fault(f":expects: takes {', '.join(PLOT_CONTENTS)}")
    return code


def _take_title(blocks: list[Block]) -> str:
    if not (blocks and isinstance(blocks[0], Text) and blocks[0].text.startswith("# ")):
        raise _Fault('the notebook must start with a "# Title"')
    title, _, rest = blocks[0].text.partition("\n")
    blocks[0].text, blocks[0].r = rest.strip(), blocks[0].r.partition("\n")[2].strip()
    return title[2:].strip()


def _complete(blocks: list[Block]) -> list[Block]:
    if sum(isinstance(block, DataSlot) for block in blocks) != 1:
        raise _Fault("the notebook needs exactly one {data} block")
    for block in blocks:
        if isinstance(block, Written) and not block.marking:
            raise _Fault(f"the written answer {block.name} needs a {{marking}} block after it")
        if isinstance(block, Code) and block.plot and not block.marking:
            raise _Fault(f"the plot {block.plot} needs a {{marking}} block after it")
    return blocks

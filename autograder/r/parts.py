"""Splits R Markdown, Quarto or an R script into chunks of code, written answers and other prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.r.packing import PACKED_LINE

_FRONT_MATTER = re.compile(r"\A\s*+---\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.S)
# As in knitr, a chunk also ends where the next one begins.
_CHUNK = re.compile(
    r"^[ \t]*```+[ \t]*\{(\w++)([^\n]*)\}[ \t]*\n(.*?)(?:^[ \t]*```+[ \t]*$|(?=^[ \t]*```+[ \t]*\{)|\Z)",
    re.M | re.S,
)
_ANSWER = re.compile(r"^:::+ *\{#(\w+) \.answer\}(.*?)(?:^:::+ *$|:::$|(?=^#{1,6} |^:::)|\Z)", re.M | re.S)
_LABEL = re.compile(r"""\A[ ,]*["']?([\w.-]+)["']? *(?:,|\Z)|^#\| *label: *["']?([\w.-]+)""", re.M)
_NOT_RUN = re.compile(r"\A[^\n]*\beval *= *F(?:ALSE)?\b|^#\| *eval *[:=] *(?:false|FALSE)", re.M)
_SECTION = re.compile(r"^#+ *-{4}(.{0,200}?)--++[ \t]*$", re.M)  # What knitr::purl() puts above each chunk.
# Each chunk starts a new picture, so a script is not split where one is still being drawn.
_ADDS_TO_PLOT = re.compile(
    r"(?<=\S)[ \t]*+\n\s*\n(?=(?:#.*\n)*+"
    r"(?:abline|lines|points|legend|text|title|axis|segments|arrows|curve|mtext|polygon)\()"
)
_TEXT_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|#.*""")


@dataclass(frozen=True)
class Part:
    """The last three fields hold what a chunk did on the student's computer."""

    kind: Literal["code", "written", "prose"]
    text: str
    label: str = ""
    runs: bool = True
    outputs: list[Any] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)
    plots: tuple[str, ...] = ()


def markdown_parts(text: str) -> Iterator[Part]:
    text = PACKED_LINE.sub("", _FRONT_MATTER.sub("", text, count=1))
    start = 0
    for chunk in _CHUNK.finditer(text):
        yield from prose_parts(text[start : chunk.start()])
        if chunk[1] in ("r", "R"):
            yield _code(chunk[2], chunk[3])
        start = chunk.end()
    yield from prose_parts(text[start:])


def prose_parts(text: str) -> Iterator[Part]:
    start = 0
    for answer in _ANSWER.finditer(text):
        yield Part("prose", text[start : answer.start()])
        yield Part("written", answer[2].strip(), answer[1])
        start = answer.end()
    yield Part("prose", text[start:])


def script_parts(text: str) -> Iterator[Part]:
    """A script has no place for prose, so a paragraph of comments counts as prose."""
    first, *sections = _SECTION.split(PACKED_LINE.sub("", text))
    for header, section in zip(["", *sections[::2]], [first, *sections[1::2]], strict=True):
        paragraphs = list(_paragraphs(_ADDS_TO_PLOT.sub("\n", section)))
        code = [paragraph for paragraph in paragraphs if _bare(paragraph)]
        if header and code:
            yield _code(header, "\n\n".join(code))
        comments = []
        for paragraph in paragraphs:
            if not _bare(paragraph):
                comments.append(re.sub(r"(?m)^[ \t]*#+'? ?", "", paragraph))
            elif not header:
                yield from prose_parts("\n\n".join(comments))
                yield _code("", paragraph)
                comments = []
        yield from prose_parts("\n\n".join(comments))


def _paragraphs(code: str) -> Iterator[str]:
    """Split at blank lines that are not inside a statement."""
    lines: list[str] = []
    depth, goes_on = 0, False
    for line in [*code.split("\n"), ""]:
        if bare := _bare(line):
            depth += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
            goes_on = bare[-1] in "+-*/%>~,=&|" or bare.startswith("par(")
        if line.strip() or (lines and (depth > 0 or goes_on)):
            lines.append(line)
        elif lines:
            yield "\n".join(lines)
            lines = []
    if lines:
        yield "\n".join(lines)


def _bare(code: str) -> str:
    """Without comments, and with every text emptied."""
    return _TEXT_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else '""', code).strip()


def _code(header: str, code: str) -> Part:
    label = _LABEL.search(header.strip()) or _LABEL.search(f"\n{code}")
    runs = not _NOT_RUN.search(f"{header}\n{code}")
    return Part("code", code.strip("\n"), (label[1] or label[2]) if label else "", runs)

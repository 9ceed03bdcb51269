"""Reads R work: a knitted page, a notebook with an R kernel, or a bare source. All of it is untrusted."""

import base64
import json
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from autograder.limits import IntakeLimits
from autograder.r.inline import as_typed
from autograder.r.packing import PACKED_LINE, release_in
from autograder.r.parts import Part, markdown_parts, prose_parts, script_parts
from autograder.record.outputs import error_output, text_of
from autograder.record.reading import records_in
from autograder.record.shape import MOST_NAMES, MOST_STEPS, Answers, Record, Text
from autograder.record.writing import code_digest
from autograder.repair.reading import NotANotebook

ASK_FOR_PAGE = "Ask the student to knit the .Rmd file again, and to hand in the .html file that it makes."

_KNITTED = b'data-clinreg-knitted="'
_PREVIEW = (
    b'<div id="rmd-source-code">'  # RStudio's preview of a notebook holds its source, but was not knitted.
)
_CHUNK_START = re.compile(r"^[ \t]*```+[ \t]*\{r\b", re.M)
_TYPED_ID = re.compile(
    r"""^student_id *(?:<-|=) *(?:"([^"\\\n]*)"|'([^'\\\n]*)'|(\d+))[ \t]*(?:#.*)?$""", re.M
)
_EXERCISE = re.compile(r"the folder that holds ([\w-]+)\.Rmd")


class _Chunk(BaseModel):
    """What `kit/knitting.R` noted."""

    code: str
    printed: str
    errors: list[str]
    pictures: list[str]
    answers: Answers
    plots: Annotated[list[Text], Field(max_length=MOST_NAMES)]


class _Knitted(BaseModel):
    text: str
    chunks: Annotated[list[_Chunk], Field(max_length=MOST_STEPS)]
    inline: list[tuple[str, str]] = []


@dataclass(frozen=True)
class RFile:
    """`records` are newest first. `stale` completes "It must be run, because ...", if they may be out of date."""

    parts: list[Part]
    records: tuple[Record, ...] = ()
    stale: str = ""
    markdown: str = ""
    """The whole text of a bare file, with its packed lines."""
    inline: Sequence[tuple[str, str]] = ()
    """Each piece of inline code that was knitted, with its value."""

    @property
    def release(self) -> str | None:
        """The release whose data the student saw, where the file tells."""
        return self.records[0].release if self.records else release_in(self.markdown or self.code)

    @property
    def code(self) -> str:
        return "\n".join(part.text for part in self.parts if part.kind == "code" and part.runs)

    @property
    def typed_id(self) -> str:
        """As the text gives it. Only a run, or a record, tells an id that is worked out."""
        return next((typed for found in _TYPED_ID.findall(self.code)[::-1] if (typed := "".join(found))), "")

    @property
    def exercise_id(self) -> str:
        found = _EXERCISE.search(self.code)
        return found[1] if found else ""


def read_r_file(raw: bytes, name: str, limits: IntakeLimits) -> RFile | None:
    """None if it is not R work. The contents decide, since platforms and students rename files."""
    if raw.startswith((b"{", b"\xef\xbb\xbf{")):
        file = _notebook(raw, limits) if b'"R"' in raw or b'"ir"' in raw else None
    elif _KNITTED in raw:
        file = _page(raw, limits)
    elif _PREVIEW in raw:
        file = _bare(_text(_base64_after(_PREVIEW, b"<", raw)), limits)
    elif raw[:200].lstrip().lower().startswith((b"<!doctype", b"<html")):
        if b"my_data(" not in raw and b"my_data</span>" not in raw:
            return None
        raise NotANotebook("is a page of R code with no record of its answers", ASK_FOR_PAGE)
    elif _CHUNK_START.search(text := _text(raw)):
        file = _bare(text, limits)
    else:
        file = (
            RFile(list(script_parts(_within(limits, text))))
            if name.lower().endswith(".r") or "<- my_data(" in text
            else None
        )
    if file and len(file.parts) > 2 * limits.cells:  # Each chunk has prose after it.
        raise NotANotebook(f"is over the limit of {limits.cells:,} chunks", "Ask for a shorter one.")
    return file


def _bare(text: str, limits: IntakeLimits) -> RFile:
    return RFile(list(markdown_parts(_within(limits, text))), markdown=text)


def _within(limits: IntakeLimits, text: str) -> str:
    if text.count("\n") > limits.lines or len(PACKED_LINE.sub("", text)) > limits.code_characters:
        most = f"{limits.lines:,} lines, or {limits.code_characters:,} characters"
        raise NotANotebook(f"is over the limit of {most}", "Ask for a shorter one.")
    return text


def _text(content: bytes | str) -> str:
    text = content if isinstance(content, str) else content.decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def _base64_after(start: bytes, end: bytes, raw: bytes) -> bytes:
    try:
        return base64.b64decode(raw.rpartition(start)[2].partition(end)[0])
    except ValueError:
        raise NotANotebook("is cut short or damaged", ASK_FOR_PAGE) from None


def _page(raw: bytes, limits: IntakeLimits) -> RFile:
    try:
        knitted = _Knitted.model_validate_json(_base64_after(_KNITTED, b'"', raw))
    except ValueError:
        raise NotANotebook("is cut short or damaged", ASK_FOR_PAGE) from None
    waiting: dict[str, deque[_Chunk]] = defaultdict(deque)
    for chunk in knitted.chunks:
        waiting[code_digest(chunk.code)].append(chunk)
    parts = []
    for part in markdown_parts(as_typed(_within(limits, _text(knitted.text)))):
        chunks = waiting[code_digest(part.text)] if part.kind == "code" and part.runs else None
        parts.append(_with_results(part, chunks.popleft()) if chunks else part)
    end = raw.rfind(_KNITTED)
    record = raw[raw.rfind(b"<span", 0, raw.rfind(b"<span", 0, end)) : end]  # It comes just before.
    return RFile(parts, tuple(records_in([record.decode(errors="replace")])), inline=knitted.inline)


def _with_results(part: Part, chunk: _Chunk) -> Part:
    outputs: list[Any] = [{"output_type": "stream", "name": "stdout", "text": chunk.printed}]
    outputs += [error_output("Error", message, [f"Error: {message}"]) for message in chunk.errors]
    outputs += [{"output_type": "display_data", "data": {"image/png": picture}} for picture in chunk.pictures]
    return replace(part, outputs=outputs, answers=chunk.answers, plots=tuple(chunk.plots))


def _notebook(raw: bytes, limits: IntakeLimits) -> RFile | None:
    with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
        notebook = json.loads(raw, strict=False)
        kernel = notebook["metadata"].get("kernelspec") or notebook["metadata"]["language_info"]
        if {kernel.get("name"), kernel.get("language")} & {"ir", "R"}:
            cells = [cell for cell in notebook["cells"] if isinstance(cell, dict)]
            _within(limits, "\n".join(text_of(cell.get("source")) for cell in cells))
            return _from_cells(cells)
    return None


def _from_cells(cells: list[dict[str, Any]]) -> RFile:
    parts: list[Part] = []
    pages: list[str] = []
    counts: list[tuple[int | None, str]] = []
    checked_at = started_at = 0
    for cell in cells:
        source = PACKED_LINE.sub("", _text(text_of(cell.get("source"))))
        if cell.get("cell_type") != "code":
            parts += prose_parts(source) if not source.startswith("---") else []
            continue
        outputs = [output for output in cell.get("outputs", []) if isinstance(output, dict)]
        parts.append(Part("code", source, text_of(cell.get("metadata", {}).get("name")), outputs=outputs))
        count = cell.get("execution_count")
        if digest := code_digest(source):
            counts.append((count if isinstance(count, int) else None, digest))
        if isinstance(count, int) and _EXERCISE.search(source):
            started_at = max(started_at, count)
        shown = [text_of(output.get("data", {}).get("text/html")) for output in outputs]
        if isinstance(count, int) and any("data-clinreg-record" in page for page in shown):
            pages, checked_at = pages + shown, max(checked_at, count)
    records = tuple(records_in(pages))
    ran = {step.code for record in records[:1] for step in record.steps}
    stale = ""
    if not all(count is not None and count <= checked_at for count, _ in counts):
        stale = "some of its code was not run, or was run after the last check"
    elif any(digest not in ran for count, digest in counts if count and count > started_at):
        stale = "some of its code was changed after it was run"
    return RFile(parts, records, stale)

"""Packs the R code of `kit/`, with an exercise's data and questions, into the end of its R Markdown file."""

import base64
import hashlib
import json
import lzma
import re
from typing import TYPE_CHECKING, Any

from autograder.r.kit import kit_code

if TYPE_CHECKING:
    import pandas as pd

LINE_LENGTH = 2000
PACKED_LINE = re.compile(r"^#[0-9a-f]{8} \S+$\n?", re.M)
_RELEASE = re.compile(rb'\\"for_credit\\": true, \\"release\\": \\"(\w*)')
_IN_LOADER = re.compile(r"^# Run this chunk first\..* \(release (\w+)\)\.$", re.M)
_MOST_UNPACKED = 50_000_000

# RStudio runs a chunk called setup before any other, with the file's folder as the working directory.
LOADER = """\
# Run this chunk first. It unpacks the checks and the data from the end of this file{release}.
if (is.null(getOption("clinreg.grading"))) local({{
  files <- c(knitr::current_input(dir = TRUE), dir(pattern = "[.][Rrq]md$"))
  lines <- grep("^#{tag} ", unlist(lapply(files, readLines, warn = FALSE)), value = TRUE, useBytes = TRUE)
  if (!length(lines))
    stop("Set the working directory to the folder that holds {name}.Rmd, with its last lines unchanged.")
  packed <- jsonlite::base64_dec(substring(unique(lines), 11))
  eval(parse(text = memDecompress(packed, "xz", asChar = TRUE)), new.env(parent = baseenv()))
}})"""


def pack(settings: dict[str, Any]) -> tuple[str, str]:
    """The code of the first chunk, and the lines that it unpacks."""
    code = f"{kit_code()}\nstart({json.dumps(json.dumps(settings))})\n".encode()
    tag = hashlib.sha256(code).hexdigest()[:8]
    text = base64.b64encode(lzma.compress(code, preset=1)).decode()
    lines = [f"#{tag} {text[at : at + LINE_LENGTH]}" for at in range(0, len(text), LINE_LENGTH)]
    release = f" (release {settings['release']})" if settings.get("release") else ""
    return LOADER.format(tag=tag, name=settings["exercise"], release=release), "\n".join(lines)


def release_in(text: str) -> str | None:
    """The release that a graded file's first chunk names, or else its packed lines. None if neither does."""
    if named := _IN_LOADER.search(text):
        return named[1]
    lines = dict.fromkeys(line[10:].strip() for line in PACKED_LINE.findall(text))
    try:
        unpacker = lzma.LZMADecompressor(memlimit=_MOST_UNPACKED)
        code = unpacker.decompress(base64.b64decode("".join(lines)), _MOST_UNPACKED)
    except (ValueError, lzma.LZMAError):
        return None
    return found[1].decode() if (found := _RELEASE.search(code)) else None


def packed_table(table: "pd.DataFrame") -> dict[str, Any]:
    """With the class of each column, or R would read a text such as "01" as a number."""
    classes = {"b": "logical", "i": "numeric", "u": "numeric", "f": "numeric"}
    return {
        "csv": table.to_csv(index=False, lineterminator="\n").removesuffix("\n"),
        "classes": [classes.get(dtype.kind, "character") for dtype in table.dtypes],
    }

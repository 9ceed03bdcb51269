"""The R code that travels inside R Markdown files. It may need only base R and what rmarkdown brings."""

from functools import cache
from pathlib import Path


@cache
def kit_code() -> str:
    """In ASCII, so that every R on every system reads it alike."""
    return "\n".join(path.read_text(encoding="ascii") for path in sorted(Path(__file__).parent.glob("*.R")))

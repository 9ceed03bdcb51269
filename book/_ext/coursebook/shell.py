"""The IPython shell that runs one page, in a process of its own."""

import io
import os
import sys
import traceback
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from IPython.display import display
from PIL import Image

from autograder.run.capturing import CapturingShell
from autograder.run.job import Limits

from .narrow_figures import narrow_version
from .pictures import png_of

_ROOMY = Limits(text_kb=100_000, output_mb=1000, file_mb=4000)  # No output of a page is left out.


@dataclass
class Reply:
    """What a cell or an expression produced, and the book's files that it opened."""

    outputs: list[dict[str, Any]] = field(default_factory=list)
    narrow_figures: dict[bytes, bytes] = field(default_factory=dict)  # By the PNG of the wide one.
    text: str = ""
    error: str = ""
    opened: set[Path] = field(default_factory=set)


class PageShell(CapturingShell):
    reply = Reply()

    def as_output(self, kind: str, data: dict[str, Any], metadata: Any) -> dict[str, Any]:
        return {"output_type": "display_data", "data": data, "metadata": metadata or {}}

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        self.reply.error = self.InteractiveTB.stb2text(stb)

    def draw(self, figure: Any) -> Any:
        """The figure as a PNG with two dots for each pixel of the page. A version for phones is kept too."""
        if not figure.axes:
            return None
        png = png_of(figure, 2 * figure.dpi)
        if narrow := narrow_version(figure):
            self.reply.narrow_figures[png] = narrow
        width, height = Image.open(io.BytesIO(png)).size
        return png, {"width": width // 2, "height": height // 2}

    def answer(self, kind: str, code: str) -> Reply:
        self.reply = Reply()
        if kind == "cell":
            result = self.run_cell(code, store_history=True)
            if not result.success and not self.reply.error:
                self.reply.error = repr(result.error_before_exec or result.error_in_exec)
        else:
            try:
                self.reply.text = str(self.ev(code))
            except Exception as error:
                self.reply.error = "".join(traceback.format_exception_only(error))
        self.reply.outputs = self.outputs.take()
        return self.reply


def print_tables_as_tables(*values: Any, **options: Any) -> None:
    """The pages' `print`. Columns of text cannot be rearranged for a phone, and those of a table can."""
    if len(values) == 1 and not options and hasattr(type(values[0]), "_repr_html_"):
        display(values[0])
    else:
        print(*values, **options)


def warm_up() -> None:
    """Import what the pages share, so that each forked page starts with it loaded."""
    import IPython.core.completerlib  # noqa: F401
    import matplotlib_inline.backend_inline  # noqa: F401
    import statsmodels.api
    import statsmodels.formula.api  # noqa: F401


def serve(pipe: Connection, page: Path, book: Path, profile: Path) -> None:
    """Answer `(kind, code)` requests until the process is ended."""
    from matplotlib.figure import Figure
    from threadpoolctl import threadpool_limits

    warm_up()
    threadpool_limits(1)  # The cores are already shared out between pages.
    os.chdir(page.parent)
    sys.path.insert(0, str(book / "_lib"))
    sys.dont_write_bytecode = True
    shell = PageShell.start(ipython_dir=str(profile), colors="nocolor")
    shell.enable_matplotlib("inline")
    formatters: Any = shell.display_formatter
    formatters.formatters["image/png"].for_type(Figure, shell.draw)
    shell.collect(_ROOMY)
    shell.push({"print": print_tables_as_tables})

    def note_opened(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | Path):
            path = Path(os.path.abspath(arguments[0]))
            if path.is_relative_to(book) and path.suffix != ".pyc":
                shell.reply.opened.add(path)

    sys.addaudithook(note_opened)
    while True:
        pipe.send(shell.answer(*pipe.recv()))

"""Run a page's own code, and R beside it, so that tests check the numbers that readers see."""

import ast
import contextlib
import functools
import io
import re
import sys
from unittest import mock

import matplotlib
import numpy as np

from autograder.content import content_root

BOOK = content_root() / "book"
BLOCK = re.compile(
    r"^```\{(code-cell|r)\}[^\n]*\n(?:---\n.*?\n---\n|(?::[^\n]*\n)*)(.*?)^```$\s*", re.MULTILINE | re.DOTALL
)


def run_page(page):
    """The variables left by the code cells of a page such as "ch7/subgroups"."""
    return _run(page)[0]


def python_tabs(page):
    """For each R block, what the code cell just above it shows, or "" if prose lies between them."""
    return _run(page)[1]


@functools.cache
def _run(page):
    matplotlib.use("agg")
    import matplotlib.pyplot as plt

    path = BOOK / f"{page}.md"
    variables, tabs = {}, []
    with (
        contextlib.chdir(path.parent),
        matplotlib.rc_context(),
        mock.patch.object(sys, "path", [str(BOOK / "_lib"), *sys.path]),
        mock.patch.object(plt, "show", lambda: plt.close("all")),
    ):
        shown_before = {}
        for block in BLOCK.finditer(path.read_text(encoding="utf-8")):
            if block[1] == "r":
                tabs.append(shown_before.get(block.start(), ""))
            else:
                shown_before[block.end()] = _run_cell(block[2], str(path), variables)
    return variables, tabs


def _run_cell(code, name, variables):
    """What the cell prints, and then the value of its last line, as in a notebook."""
    *steps, last = ast.parse(code).body
    with contextlib.redirect_stdout(io.StringIO()) as shown:
        exec(compile(ast.Module(steps, []), name, "exec"), variables)
        exec(compile(ast.Interactive([last]), name, "single"), variables)
    return shown.getvalue()


def r_numbers(rscript, code):
    """Every number that R code, run in book/data, passes to show(). Matrices come column by column."""
    show = 'show <- function(...) cat(sprintf("%.12g", c(...)), "\\n")\n'
    return np.array(rscript(show + code, cwd=BOOK / "data").split(), dtype=float)

"""Saves each page as a notebook that runs anywhere: plain Markdown, with its data and style packed inside."""

import base64
import io
import itertools
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx

from .markdown import Markdown
from .outline import is_lesson

DATA_PATH = re.compile(r"\.\./data(?=[/\"'])|(?<=\")data(?=/)")
DEFINED_NAME = re.compile(r"^(?:.*\bimport (.+)|def (\w+)|([^=#(\n]+)=)", re.MULTILINE)
INTRODUCTION = """\
*From {book}, under the CC BY 4.0 licence; its data page credits each data set. Run the cells in order \
with Shift+Enter. They need NumPy, pandas, SciPy, statsmodels and matplotlib.*"""
UNPACKING = """\
# Run this cell first. It puts this page's data and figure style in the folder book_data.
import base64, io, sys, zipfile
sys.path.insert(0, "book_data")
zipfile.ZipFile(io.BytesIO(base64.b64decode("{packed}"))).extractall("book_data")"""
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}


def _is_cell(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and node.get("nb_element") == "cell_code"


def _pieces(node: nodes.Node, markdown: Markdown, figure_numbers: dict[str, Any]) -> Iterator[str | int]:
    """The page in order: Markdown as text, and each code cell as its index."""
    if isinstance(node, nodes.Element) and _is_cell(node):
        yield node["cell_index"]
        for caption in node.findall(nodes.caption):
            number = ".".join(map(str, figure_numbers.get(caption.parent["ids"][0], ())))
            yield f"**Figure {number}.** {markdown.inlines(caption)}"
    elif isinstance(node, nodes.section) or node.next_node(_is_cell):
        for child in node.children:
            yield from _pieces(child, markdown, figure_numbers)
    elif text := markdown.block(node):
        yield text


def _cells(
    pieces: Iterator[str | int], code: dict[int, str], removed: list[int]
) -> list[nbformat.NotebookNode]:
    cells = []
    for is_code, run in itertools.groupby(pieces, lambda piece: isinstance(piece, int)):
        if not is_code:
            cells.append(new_markdown_cell("\n\n".join(map(str, run))))
            continue
        for index in map(int, run):
            while removed and removed[0] < index:
                cells.append(new_code_cell(code[removed.pop(0)], metadata=FOLDED))
            cells.append(new_code_cell(code[index]))
    return cells


def _only_feeds_a_figure(index: int, metadata: dict[str, Any]) -> bool:
    """Whether a hidden cell makes the data of an explorable, which a notebook lacks, and nothing else."""
    code = metadata["code_cells"]
    made = {
        name for names in DEFINED_NAME.findall(code[index]) for name in re.findall(r"\w+", " ".join(names))
    }
    later = " ".join(source for number, source in code.items() if number > index)
    feeds = made & set(re.findall(r"\w+", " ".join(metadata.get("explorable_data", []))))
    return bool(feeds) and not made & set(re.findall(r"\w+", later))


def _packed(files: list[Path]) -> str:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in files:
            archive.writestr(zipfile.ZipInfo(path.name), path.read_bytes(), zipfile.ZIP_BZIP2)
    return base64.b64encode(content.getvalue()).decode()


def _notebook(app: Sphinx, page: str, doctree: nodes.document) -> nbformat.NotebookNode:
    metadata = app.env.metadata[page]
    code = metadata.get("code_cells", {})
    address = f"{app.config.html_baseurl}{page}.html" if app.config.html_baseurl else ""
    figure_numbers = app.env.toc_fignumbers.get(page, {}).get("figure", {})
    pieces = (
        piece for child in doctree.children for piece in _pieces(child, Markdown(address), figure_numbers)
    )
    shown = {node["cell_index"] for node in doctree.findall(nodes.container) if _is_cell(node)}
    unseen = [index for index in sorted(code.keys() - shown) if not _only_feeds_a_figure(index, metadata)]
    cells = _cells(pieces, code, unseen)
    inputs = {path for pattern in metadata.get("inputs", {}) for path in Path(app.srcdir).glob(pattern)}
    files = sorted(path for path in inputs if path.is_file() and path.suffix != ".md")
    for cell in cells:
        cell.source = DATA_PATH.sub("book_data", cell.source)
        # The data page names its files without a folder.
        for path in files:
            if cell.cell_type == "code" and path.parent == (app.srcdir / page).parent:
                cell.source = cell.source.replace(f'"{path.name}"', f'"book_data/{path.name}"')
    book = f"[{app.config.project}]({address})" if address else app.config.project
    title, _, opening = cells[0].source.partition("\n\n")
    cells[0].source = "\n\n".join([title, INTRODUCTION.format(book=book), opening]).strip()
    if code:
        cells.insert(1, new_code_cell(UNPACKING.format(packed=_packed(files)), metadata=FOLDED))
    notebook = new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    return notebook


def _save_notebook(
    app: Sphinx, page: str, _template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree is None or "notebook_download" in context:
        return
    if is_lesson(page) or app.env.metadata[page].get("code_cells"):
        context["notebook_download"] = f"{page}.ipynb"
        target = app.outdir / f"{page}.ipynb"
        target.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(_notebook(app, page, doctree), target)


def setup(app: Sphinx) -> None:
    # After the exercise pages have offered their practice notebooks.
    app.connect("html-page-context", _save_notebook, priority=600)

"""The notebook behind each page's download button."""

import re
import subprocess
import sys

import nbformat
import pytest

from tests.site.pages import ADDRESS, EXERCISES, WRITTEN, article, parsed, source

NOTEBOOK_PAGES = [page for page in WRITTEN if page.startswith("book/ch") or "{code-cell}" in source(page)]
RUN_CELLS = """
import sys, warnings, nbformat
from IPython.core.interactiveshell import InteractiveShell
warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
shell = InteractiveShell.instance()
for cell in nbformat.read(sys.argv[1], 4).cells:
    if cell.cell_type == "code":
        shell.run_cell(cell.source).raise_error()
        shell.run_cell("import matplotlib.pyplot; matplotlib.pyplot.close('all')")
"""


def download(site, page):
    link = parsed(site / f"{page}.html").select_one("a.tool-notebook")
    return (site / page).parent / link["href"]


@pytest.mark.parametrize("page", NOTEBOOK_PAGES + EXERCISES)
def test_download_is_valid_and_free_of_myst(site, page):
    notebook = nbformat.read(download(site, page), 4)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not re.findall(r"\{[\w:-]+\}`|```\{|^:::|\]\(<?(?!<?https?:|<?mailto:)", prose, re.MULTILINE)


def test_download_starts_with_its_title_and_holds_nothing_that_only_the_site_needs(site):
    cells = nbformat.read(download(site, "book/ch2/least-squares"), 4).cells
    assert cells[0].source.startswith("# ")
    assert "zipfile" in cells[1].source and cells[1].source.count("\n") < 5
    assert not [cell.source for cell in cells if "<svg" in cell.source or "json.dumps" in cell.source]


def test_download_has_the_pages_numbers_questions_and_links(site):
    page = "book/ch3/logistic"
    cells = nbformat.read(download(site, page), 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    numbers = set(re.findall(r"\d+\.\d+", " ".join(box.text for box in article(site, page).select(".paper"))))
    assert numbers and numbers <= set(re.findall(r"\d+\.\d+", prose))
    assert prose.count("**Check yourself.**") == source(page).count("{selfcheck}")
    assert f"{ADDRESS}book/" in prose


@pytest.mark.parametrize("page", [page for page in NOTEBOOK_PAGES if "{code-cell}" in source(page)])
def test_download_runs_in_an_empty_folder(site, page, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-I", "-c", RUN_CELLS, download(site, page)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout[-2000:]

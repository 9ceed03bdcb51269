"""The notebook behind each page's download button."""

import base64
import io
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from tests.site.pages import ADDRESS, EXERCISES, WRITTEN, article, source

WITH_CODE = [page for page in WRITTEN if "{code-cell}" in source(page)]
NOTEBOOK_PAGES = [page for page in WRITTEN if page.startswith("book/ch") or page in WITH_CODE]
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
    link = re.search(r"<a [^>]*tool-notebook[^>]*>", (site / f"{page}.html").read_text(encoding="utf-8"))[0]
    return (site / page).parent / re.search(r'href="([^"]+)"', link)[1]


def read(site, page):
    return nbformat.read(download(site, page), 4)


@pytest.mark.parametrize("page", NOTEBOOK_PAGES + EXERCISES)
def test_download_is_valid_and_free_of_myst(site, page):
    notebook = read(site, page)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not re.findall(r"\{[\w:-]+\}`|```\{|^:::|\]\(<?(?!<?https?:|<?mailto:)", prose, re.MULTILINE)


def test_download_starts_with_its_title_and_holds_nothing_that_only_the_site_needs(site):
    cells = read(site, "book/ch2/least-squares").cells
    assert cells[0].source.startswith("# ")
    assert "zipfile" in cells[1].source and cells[1].source.count("\n") < 5
    assert not [cell.source for cell in cells if "<svg" in cell.source or "json.dumps" in cell.source]


def test_download_has_the_pages_numbers_questions_and_links(site):
    page = "book/ch3/logistic"
    cells = read(site, page).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    numbers = set(re.findall(r"\d+\.\d+", " ".join(box.text for box in article(site, page).select(".paper"))))
    assert numbers and numbers <= set(re.findall(r"\d+\.\d+", prose))
    assert prose.count("**Check yourself.**") == source(page).count("{selfcheck}")
    assert f"{ADDRESS}book/" in prose


def test_every_download_has_the_names_and_files_that_its_code_uses(site):
    """The build has run this code, so only what the download leaves out can break it."""
    for page in WITH_CODE:
        unpacking, *cells = (cell.source for cell in read(site, page).cells if cell.cell_type == "code")
        packed = zipfile.ZipFile(io.BytesIO(base64.b64decode(re.search(r'b64decode\("(.*?)"', unpacking)[1])))
        code = "\n".join(cells)
        needed = {*re.findall(r"[\"']([\w./-]+\.csv)", code), "book_data/figstyle.py"}
        assert needed <= {f"book_data/{name}" for name in packed.namelist()}, page
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select", "F821"]
    done = subprocess.run([*command, *(download(site, page) for page in WITH_CODE)], capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


# These name their data in each of the three ways, and one has lost a cell that only an explorable needs.
@pytest.mark.parametrize("page", ["book/index", "book/data/index", "book/ch2/least-squares"])
def test_download_runs_in_an_empty_folder(site, page, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-I", "-c", RUN_CELLS, download(site, page)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout[-2000:]

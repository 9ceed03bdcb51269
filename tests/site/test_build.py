"""Rebuilding, faults, and the site without solutions, each on a small book."""

import base64
import lzma
import os
import re
import shutil
import zlib

import pytest
from typer.testing import CliRunner

from autograder.cli.app import app
from autograder.errors import UserError
from autograder.r.packing import PACKED_LINE
from autograder.site.build import work_folder
from autograder.site.edition import Offered
from autograder.site.exercise_page import exercise_files
from autograder.site.files import read_tree
from tests.site.pages import ROOT, parsed
from tests.site.small_book import SmallBook, cell

STAMP = cell("import uuid", "remove-cell") + "Run {eval}`uuid.uuid4().hex`."


def question(text):
    return f"```{{selfcheck}}\n{text}\n```\n"


def stamp(book, page):
    return re.search(r"Run (\w+)\.", book.html(page))[1]


def with_marked_exercise(book):
    folder = book.root / "solutions/ex3_1"
    shutil.copytree(ROOT / "solutions/ex3_1", folder)
    notebook = (folder / "notebook.md").read_text(encoding="utf-8")
    for opening, marked in {
        "### BEGIN SOLUTION\n": "print('zebra')\n",
        "```{discussion}\n": "Zebra talk.\n\n",
        "```{marking}\n": "Zebra marks.\n\n",
    }.items():
        assert opening in notebook
        notebook = notebook.replace(opening, opening + marked)
    book.save("solutions/ex3_1/notebook.md", notebook)
    return folder


def traces(root):
    files = read_tree(root)
    return {name for name in files if b"zebra" in files[name].lower() and "/styles/" not in name}


def test_a_rebuild_runs_the_pages_whose_inputs_changed_and_one_without_solutions_keeps_no_trace(tmp_path):
    """One story, because each build takes seconds."""
    book, pages = SmallBook(tmp_path), ["ch1", "exercises/ex3_1"]
    key = with_marked_exercise(book) / "key.py"
    book.save("book/data/dose.csv", "10")
    book.save("book/_lib/units.py", "UNIT = 'mg'")
    code = "from units import UNIT\ndose = open('../data/dose.csv').read()"
    book.write("dose", cell(code, "remove-cell") + "Give {eval}`dose` {eval}`UNIT`.")
    book.write("other", STAMP)
    book.build(pages)
    first = stamp(book, "ch1/other")
    assert "Give 10 mg." in book.html("ch1/dose") and "983.2" not in book.html("exercises/ex3_1")
    assert {"book/exercises/ex3_1.html", "searchindex.js"} <= traces(book.out)
    assert list(book.out.glob("_images/*"))

    book.save("book/data/dose.csv", "20")
    os.utime(book.root / "book/data/dose.csv", (0, 0))
    book.save(key, key.read_text(encoding="utf-8").replace("sbp = 85 +", "sbp = 985 +"))
    book.write("index", "", title="A new title")
    (book.out / "CNAME").write_text("example.org")
    book.build(pages)
    assert "Give 20 mg." in book.html("ch1/dose") and "983.2" in book.html("exercises/ex3_1")
    assert stamp(book, "ch1/other") == first
    assert "A new title" in book.html("ch1/dose") and "A new title" in book.html("reference/glossary")
    assert (book.out / "CNAME").exists()

    book.save("book/_lib/units.py", "UNIT = 'kg'")
    book.build(pages)
    assert "Give 20 kg." in book.html("ch1/dose")

    book.save("book/exercises/ex3_1.md", "# Zebra\n")  # As a plain `jupyter-book build` would have left it.
    book.build(pages, solutions=False)
    assert traces(book.out) == traces(work_folder(book.out)) == set()
    assert not list(book.out.glob("_images/*"))
    page = book.html("exercises/ex3_1")
    assert "Hint 1" in page and "Task 1" in page
    assert "Solution" not in page and "983.2" not in page and "data-verdicts" not in page


def unpacked(files):
    """What the page of ex3_1, its notebook and its R Markdown file hold, packed or not."""
    notebook, document = files["ex3_1.ipynb"].decode(), files["ex3_1.Rmd"].decode()
    in_notebook = base64.b64decode(re.search(r'b64decode\([\\"]+([\w+/=]+)', notebook)[1])
    in_document = base64.b64decode("".join(line[10:] for line in PACKED_LINE.findall(document)))
    return [files["ex3_1.md"], zlib.decompress(in_notebook), lzma.decompress(in_document)]


@pytest.mark.parametrize("checks", [True, False])
def test_right_answers_are_in_the_page_and_its_downloads_only_with_checks(checks):
    files = exercise_files(Offered(str(ROOT / "solutions/ex3_1"), "ch3", solutions=False, checks=checks), "")
    assert [b"Right." in text for text in unpacked(files)] == [checks] * 3
    assert [b"\ncheck(" in files["ex3_1.Rmd"], b'"check(' in files["ex3_1.ipynb"]] == [checks] * 2


def test_faults_are_fatal_every_time_and_nothing_is_published(tmp_path):
    book = SmallBook(tmp_path)
    faults = {
        "warns": (cell("import warnings; warnings.warn('100% careful')", "remove-cell"), "100% careful"),
        "raises": (cell("1 / 0"), "ZeroDivisionError"),
        "crashes": (cell("import os; os._exit(1)"), "crashed"),
        "misspelt": ("{eval}`slpoe`", "NameError"),
        "undefined": ("{eval}`float('nan')`", "gives nan"),
        "ticked": ("```{slide} What `ols` does\n- It fits\n```\n", "Open the block with :::{slide}"),
        "tex": (r"$\fracc{1}{2}$", "Cannot typeset"),
        "unmarked": (question("Is it?\n\n- [ ] Yes\n\n  Why.\n- [ ] No\n\n  Why."), "exactly one `[x]`"),
        "unexplained": (question("Is it?\n\n- [x] Yes\n- [ ] No"), "needs an explanation"),
        "overlap": (question(":answer: 2\nHow many?\n\n- [2.0] No.\n\nTwo."), "would be marked correct"),
    }
    for page, (text, _) in faults.items():
        book.write(page, text)
    for _ in range(2):
        with pytest.raises(UserError) as error:
            book.build()
        for page, (_, message) in faults.items():
            assert f"book/ch1/{page}.md" in error.value.cause
            assert message in error.value.cause
    assert not book.out.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "."], "holds something other than"),
        (["--out", "thesis.txt"], "holds something other than"),
        (["--out", str(ROOT / "book/site")], "among the book's sources"),
        (["--url", "example.org"], "not a site's address"),
        (["--repository", "https://example.org/a/b"], "not a repository on GitHub"),
        (["--only", "ch3/logistics"], "such as ch3/logistic."),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "thesis.txt").write_text("mine")
    result = CliRunner().invoke(app, ["book", *arguments])
    assert result.exit_code == 1
    assert message in result.output
    assert read_tree(tmp_path) == {"thesis.txt": b"mine"}


def test_a_slide_between_colons_may_have_code_in_its_title(tmp_path):
    book = SmallBook(tmp_path)
    book.write("fitting", ":::{slide} What `ols` does\n- It fits\n:::\n")
    book.build()
    titles = parsed(book.out / "book/ch1/slides.html").select(".slide h2 code")
    assert [title.text for title in titles] == ["ols"]

"""Rebuilding, faults, and the site without solutions, each on a small book."""

import os
import re
import shutil

import pytest
from typer.testing import CliRunner

from autograder.cli.app import app
from autograder.errors import UserError
from autograder.site.build import work_folder
from autograder.site.files import read_tree
from tests.site.pages import ROOT
from tests.site.small_book import SmallBook, cell

STAMP = cell("import uuid", "remove-cell") + "Run {eval}`uuid.uuid4().hex`."


def question(text):
    return f"```{{selfcheck}}\n{text}\n```\n"


def stamp(book, page):
    return re.search(r"Run (\w+)\.", book.html(page))[1]


def test_a_rebuild_runs_exactly_the_pages_whose_inputs_changed(tmp_path):
    book = SmallBook(tmp_path)
    book.save("book/data/dose.csv", "10")
    book.save("book/_lib/units.py", "UNIT = 'mg'")
    code = "from units import UNIT\ndose = open('../data/dose.csv').read()"
    book.write("dose", cell(code, "remove-cell") + "Give {eval}`dose` {eval}`UNIT`.")
    book.write("other", STAMP)
    book.build()
    first = stamp(book, "ch1/other")
    assert "Give 10 mg." in book.html("ch1/dose")

    book.save("book/data/dose.csv", "20")
    os.utime(book.root / "book/data/dose.csv", (0, 0))
    book.write("index", "", title="A new title")
    (book.out / "CNAME").write_text("example.org")
    book.build()
    assert "Give 20 mg." in book.html("ch1/dose")
    assert stamp(book, "ch1/other") == first
    assert "A new title" in book.html("ch1/dose") and "A new title" in book.html("reference/glossary")
    assert (book.out / "CNAME").exists()

    book.save("book/_lib/units.py", "UNIT = 'kg'")
    book.build()
    assert "Give 20 kg." in book.html("ch1/dose")


def test_faults_are_fatal_every_time_and_nothing_is_published(tmp_path):
    book = SmallBook(tmp_path)
    faults = {
        "warns": (cell("import warnings; warnings.warn('100% careful')", "remove-cell"), "100% careful"),
        "raises": (cell("1 / 0"), "ZeroDivisionError"),
        "crashes": (cell("import os; os._exit(1)"), "crashed"),
        "misspelt": ("{eval}`slpoe`", "NameError"),
        "undefined": ("{eval}`float('nan')`", "gives nan"),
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


def test_no_solutions_leaves_no_trace_even_over_a_full_build(tmp_path):
    book = SmallBook(tmp_path)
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

    def traces(root):
        return {name for name, content in read_tree(root).items() if b"zebra" in content.lower()}

    book.build(["exercises/ex3_1"])
    assert {"book/exercises/ex3_1.html", "searchindex.js"} <= traces(book.out)
    assert list(book.out.glob("_images/*"))

    before = book.html("exercises/ex3_1")
    key = (folder / "key.py").read_text(encoding="utf-8")
    book.save("solutions/ex3_1/key.py", key.replace("sbp = 85 +", "sbp = 985 +"))
    book.build(["exercises/ex3_1"])
    assert "983.2" in book.html("exercises/ex3_1") and "983.2" not in before

    # As a plain `jupyter-book build` would have left it.
    book.save("book/exercises/ex3_1.md", "# Zebra\n")
    book.build(["exercises/ex3_1"], solutions=False)
    assert {name for name in traces(book.out) if not name.startswith("_static/styles/")} == set()
    assert not [name for name in traces(work_folder(book.out)) if "/styles/" not in name]
    assert not list(book.out.glob("_images/*"))
    page = book.html("exercises/ex3_1")
    assert "Hint 1" in page and "Task 1" in page and "Solution" not in page and "983.2" not in page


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

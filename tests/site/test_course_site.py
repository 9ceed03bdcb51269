"""A course's own edition of the book, and its PDF."""

import shutil

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader
from typer.testing import CliRunner

from autograder.cli.app import app
from autograder.course.folder import FORMAT, Course
from autograder.course.release import Release, write_release
from autograder.errors import UserError
from autograder.site import build_site
from autograder.site.build import work_folder
from autograder.site.course_edition import course_edition
from autograder.site.edition import whole_book
from autograder.site.files import read_tree
from autograder.site.origin import find_origin
from autograder.site.references import Changes, adapted
from tests.conftest import program
from tests.site.pages import ROOT, parsed
from tests.site.small_book import SmallBook

TOC = """\
format: jb-book
root: book/index
parts:
- {caption: Chapters, numbered: 1, chapters: [{file: book/ch1/index}, {file: book/ch2/index}, {file: book/ch3/index}]}
- caption: Practice
  chapters: [{file: book/exercises/index, sections: [{glob: book/exercises/*}]}]
"""
SETTINGS = """\
time_zone = "Europe/London"
book_url = "https://example.org/msc"
[exercises.exam]
due = "2030-10-14 21:00"
[site]
title = "Régression <MSc>"
chapters = ["ch3", "local", "ch1"]
practice = { clinic = "local" }
starts = 2030-09-16
weeks = { ch3 = 2 }
breaks = [2030-09-25]
"""
NOTEBOOK = """\
# Our clinic

```{data}
```

```{code-cell} ipython3
:tags: [answer]
### BEGIN SOLUTION
mean_dose = data["dose"].mean()  # zebra
### END SOLUTION
```

```{discussion}
Zebra talk.
```
"""
KEY = """\
from autograder.key import Sampled, number

DATA = Sampled("clinic.csv", ["dose"], rows=20)


def questions(data):
    return {"mean_dose": number("the mean dose", data["dose"].mean())}
"""
QUESTION = "```{selfcheck}\n:answer: 42\nSix sevens?\n\nMultiply them.\n```\n"


def make_course(folder, settings, files=()):
    table = "name,dose\n" + "".join(f"Zebra {number},{number**2}\n" for number in range(40))
    exercise = {"notebook.md": NOTEBOOK, "key.py": KEY, "clinic.csv": table}
    written = {
        f"exercises/{name}/{file}": text for name in ("clinic", "exam") for file, text in exercise.items()
    }
    written |= {"course.toml": settings, "records/course.json": f'{{"format": {FORMAT}}}', **dict(files)}
    for name, text in written.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return Course(folder)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    program("chromium", "chromium-browser", "google-chrome")
    book = SmallBook(tmp_path_factory.mktemp("edition"))
    shutil.rmtree(book.root / "book/reference")
    book.save("book/reference/bib/empty.bib", "")
    book.save("_toc.yml", TOC)
    book.save("book/index.md", "# The whole book\n")
    book.save("book/exercises/index.md", "# Exercises\n")
    book.save(
        "book/ch1/index.md",
        "# Means\n\nSee {doc}`../ch2/index`, {eq}`line` and {doc}`chapter 3 <../ch3/index>`.\n",
    )
    book.save("book/ch2/index.md", "# Lines\n\n$$\ny = x\n$$ (line)\n")
    book.save("book/ch3/index.md", f"# Odds\n\n{QUESTION}")
    pages = {
        "pages/welcome.md": "# Welcome\n",
        "pages/ch3/extra.md": "# More odds\n",
        "pages/local/index.md": "# Our hospital\n\nChapter 1 is about odds.\n",
        "pages/draft/index.md": "# Zebra draft\n",
    }
    course = make_course(book.root.parent / "course", SETTINGS, pages)
    build_site(book.out, root=book.root, course=course, pdf=True, repository="us/msc", branch="built")
    return book.out


def text(built, page, selector=".bd-article"):
    return [" ".join(tag.text.split()) for tag in parsed(built / f"book/{page}.html").select(selector)]


def test_the_title_chapters_numbers_and_links_follow_the_settings(built):
    assert text(built, "index", ".logo__title, h1") == ["Régression <MSc>", "Régression <MSc>#"]
    contents = [
        "Welcome",
        "Schedule",
        "1. Odds",
        "More odds",
        "2. Our hospital",
        "3. Means",
        "Exercises",
        "Our clinic",
    ]
    assert text(built, "index", "nav.bd-links a") == contents
    assert text(built, "ch1/index", ".bd-article p") == [
        "See “Lines” (not in this course), an equation (not in this course) and chapter 1."
    ]
    assert text(built, "local/index", ".bd-article p") == ["Chapter 1 is about odds.", "Our clinic"]
    assert "this course leaves it out" in text(built, "ch2/index", "main")[0]


def test_the_schedule_has_the_courses_dates(built):
    assert text(built, "reference/schedule", ".bd-article tbody tr") == [
        "1: 16 September 2030 Chapter 1: More odds",
        "23 September 2030 No class",
        "2: 30 September 2030 Chapter 1: continued",
        "3: 7 October 2030 Chapter 2: Our hospital Our clinic",
        "4: 14 October 2030 Chapter 3: Means",
        "exam 14 October 2030, 21:00",
    ]


def test_private_solutions_columns_exercises_and_drafts_stay_off_the_site(built):
    files = read_tree(built) | read_tree(work_folder(built), "source/book/exercises")
    pdf = "".join(page.extract_text() for page in PdfReader(built / "_downloads/book.pdf").pages)
    assert "Our clinic" in pdf and "zebra" not in pdf.lower()
    assert not [
        name for name, content in files.items() if b"zebra" in content.lower() and "/styles/" not in name
    ]
    assert not [name for name in files if "exam" in name]
    assert text(built, "exercises/clinic", ".exercise-answer code") == ["mean_dose"]


def test_pages_offer_the_pdf_and_open_in_colab_and_binder(built):
    page = BeautifulSoup((built / "book/exercises/clinic.html").read_bytes(), "html.parser")
    assert [link["href"] for link in page.select(".tool-launch")] == [
        "https://colab.research.google.com/github/us/msc/blob/built/book/exercises/clinic.ipynb",
        "https://mybinder.org/v2/gh/us/msc/built?urlpath=lab/tree/book/exercises/clinic.ipynb",
    ]
    assert (built / "book/exercises/clinic.ipynb").is_file() and (built / "binder/requirements.txt").is_file()
    assert page.select('a[href="../../_downloads/book.pdf"]')


def test_a_page_without_written_slides_gets_one_for_each_question(built):
    deck = parsed(built / "book/ch3/slides.html")
    assert [question.text.strip() for question in deck.select(".slide .selfcheck-question")] == [
        "Six sevens?"
    ]


def test_the_pdf_has_true_page_numbers_links_and_answers_apart_from_questions(built):
    pdf = PdfReader(built / "_downloads/book.pdf")
    pages = [" ".join(page.extract_text().split()) for page in pdf.pages]
    start = next(number for number, page in enumerate(pages, 1) if "Six sevens?" in page)
    assert f"1. Odds {start}" in pages[1]
    assert f"Answer on page {start}" in pages[start - 1]
    assert pages[start - 1].index("Answers") < pages[start - 1].index("Multiply them.")
    targets = [link.get_object()["/Dest"] for link in pdf.pages[1].annotations]
    assert "/ch3-index" in targets and set(targets) <= set(pdf.named_destinations)
    assert len(pdf.outline) > 5


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Chapter 3 and chapters 2 and 3", "Chapter 2 and chapters 1 and 2"),
        ("Chapters 2 to 3; chapters 2 to 4", "Chapters 1 to 2; chapters 2 to 4 of the full book"),
        ("{doc}`chapter\n1 <../ch1/a>`", "chapter\n1 of the full book"),
        ("[this](../ch1/a.md#b), {doc}`/book/ch1/a`", "this (not in this course), “A” (not in this course)"),
        ("{numref}`Plot` {numref}`kept`", "a figure or table (not in this course) {numref}`kept`"),
        ("chapter 3 of Harrell, chapter 30, {doc}`a`", "chapter 3 of Harrell, chapter 30, {doc}`a`"),
    ],
)
def test_references_are_adapted(written, expected):
    changes = Changes({"ch1/a": "A"}, ["plot"], {1: 0, 2: 1, 3: 2, 4: 5}, [])
    assert adapted(written, "ch2/page", changes) == expected


def test_exercises_follow_their_chapters_and_solutions_are_shown_as_named(tmp_path):
    settings = '[site]\nchapters = ["ch2", "ch1"]\nleave_out = ["ex1_1"]\npractice = { clinic = "ch2" }\n'

    def shown(more):
        edition = course_edition(whole_book(ROOT), make_course(tmp_path, settings + more))
        return [(name, offered.solutions, offered.checks) for name, offered in edition.exercises.items()]

    assert shown("") == [("ex2_1", True, True), ("clinic", False, True), ("ex1_2", True, True)]
    named = [("ex2_1", False, False), ("clinic", True, True), ("ex1_2", False, False)]
    assert shown('solutions = ["clinic"]') == named


@pytest.mark.parametrize(
    ("setting", "salt", "published"),
    [("", None, False), ("", "own data", True), ('solutions = ["ex2_1"]', None, True)],
)
def test_answers_that_a_class_could_hand_in_are_published_only_when_named(tmp_path, setting, salt, published):
    course = make_course(tmp_path, f"[site]\n{setting}\n")
    write_release(course, "ex2_1", Release("Glucose", salt, ""))
    offered = course_edition(whole_book(ROOT), course).exercises["ex2_1"]
    assert (offered.solutions, offered.checks) == (published, published)


def test_a_practice_exercise_has_checks_and_cannot_be_released(tmp_path, monkeypatch):
    course = make_course(tmp_path, '[site]\npractice = { ex2_1 = "ch2" }\n')
    offered = course_edition(whole_book(ROOT), course).exercises["ex2_1"]
    assert (offered.solutions, offered.checks) == (False, True)
    monkeypatch.chdir(tmp_path)
    assert "Take it out of practice" in CliRunner().invoke(app, ["release", "ex2_1"]).output
    assert course.released() == []


@pytest.mark.parametrize(
    ("setting", "files", "message"),
    [
        ('chapter = ["ch1"]', {}, "Did you mean chapters?"),
        ('chapters = ["ch 3"]', {}, "Did you mean ch3?"),
        ("chapters = [1, 2]", {}, 'like this: chapters = ["ch1"'),
        ('chapters = ["ch1", "ch1"]', {}, "ch1 twice"),
        ('leave_out = ["ch3/logistics"]', {}, "Did you mean ch3/logistic?"),
        ('starts = "16/09/2030"', {}, "like this: starts = 2030-09-16"),
        ('practice = { clinik = "ch1" }', {}, "Did you mean clinic?"),
        ('practice = { exam = "ch1" }', {"records/exam/release.json": "{}"}, "released for marks"),
        ("", {"pages/mine/a.md": "# A"}, "no index.md"),
        ("", {"pages/mine.md": "# A\n```{code-cell}\n1\n```"}, "file_format: mystnb"),
        ("", {"pages/mine.ipynb": "{}"}, "is a notebook"),
        ("", {"pages/exercises/exam/notebook.md": "# Exam"}, "not in a place for a page"),
    ],
)
def test_a_slip_in_the_settings_is_named(tmp_path, setting, files, message):
    with pytest.raises(UserError) as error:
        course_edition(whole_book(ROOT), make_course(tmp_path, f"[site]\n{setting}\n", files))
    assert message in f"{error.value.cause} {error.value.next_step}"


def test_the_folder_decides_what_is_built(tmp_path):
    copy = SmallBook(tmp_path).root
    assert find_origin(copy / "book/ch1").root == copy
    assert find_origin(tmp_path).description == f"the installed book in {ROOT}"
    course = make_course(tmp_path / "course", "")
    assert find_origin(course.root).course is None
    make_course(course.root, '[site]\ntitle = "Ours"')
    assert find_origin(course.exercises).description.startswith(f"the site of the course in {course.root}")

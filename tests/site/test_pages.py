"""What must be true of the files of the built site."""

import html
import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.site.pages import EXERCISES, PAGES, ROOT, WRITTEN, article, source


def test_every_written_page_is_in_the_contents():
    pages = {path.relative_to(ROOT).with_suffix("").as_posix() for path in ROOT.glob("book/*/*.md")}
    assert pages - set(EXERCISES) <= set(WRITTEN)


def values(path, attribute):
    """Parsing every page with its menus would take ten times as long."""
    found = re.findall(rf'<\w[^<>]*? (?:{attribute})="([^"]*)"', path.read_text(encoding="utf-8"))
    return set(map(html.unescape, found))


def test_no_link_is_broken(site):
    broken, anchors = [], {}
    for path in site.rglob("*.html"):
        for address in values(path, "href|src"):
            link = urlsplit(address)
            if link.scheme:
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if not (target.is_file() and target.is_relative_to(site)):
                broken.append((path.name, link.geturl()))
            elif link.fragment:
                if target not in anchors:
                    anchors[target] = values(target, "id")
                if unquote(link.fragment) not in anchors[target]:
                    broken.append((path.name, link.geturl()))
    assert broken == [] and len(anchors) > 50


@pytest.mark.parametrize("page", PAGES)
def test_figures_are_described_and_no_markup_shows(site, page):
    content = article(site, page)
    for image in content.select("img"):
        assert len(image["alt"].split()) >= 5, image["alt"]
        figure = image.find_parent("figure")
        assert figure and figure.select_one("figcaption").get_text(strip=True), image["alt"]
    assert not content.select(".stderr, .traceback, .problematic, merror")
    prose = " ".join(text for text in content.find_all(string=True) if not text.find_parent(["pre", "code"]))
    assert not re.findall(r"\{(?:eval|doc|term|numref|ref|cite:\w)\}|```|:::|np\.float64|\$\\|\*\*\w", prose)


def test_every_self_check_reaches_its_page(site):
    counts = {page: len(article(site, page).select(".selfcheck")) for page in WRITTEN}
    assert counts == {page: source(page).count("{selfcheck}") for page in WRITTEN}
    assert sum(count for page, count in counts.items() if re.match("book/ch[123]/", page)) >= 50


@pytest.mark.parametrize("page", EXERCISES)
def test_an_exercise_is_linked_and_keeps_its_solution_folded(site, page):
    name = page.rpartition("/")[2]
    for index in ("book/exercises/index", f"book/ch{name[2:].partition('_')[0]}/index"):
        assert article(site, index).select(f'a[href$="{name}.html"]')
    content = article(site, page)
    solutions = [fold for fold in content.select("details.fold") if fold.summary.text == "Solution"]
    assert any(fold.select(".cell_output") for fold in solutions)
    assert not content.select("details[open]")
    assert "BEGIN SOLUTION" not in content.text
    for table in re.findall(r'read\.csv\("([^"]+)"', content.text):
        assert content.select(f'a[href="{table}"]')


def test_chapters_are_numbered_straight_through(site):
    for number in range(1, 13):
        assert article(site, f"book/ch{number}/index").h1.text.startswith(f"{number}. ")


def test_exercises_are_listed_in_the_order_of_their_numbers(site):
    titles = [link.text for link in article(site, "book/exercises/index").select(".toctree-wrapper a")]
    numbers = [tuple(map(int, re.findall(r"\d+", title)[:2])) for title in titles]
    assert len(numbers) == len(EXERCISES) and numbers == sorted(numbers)


def test_every_glossary_entry_links_to_its_lesson(site):
    entries = article(site, "book/reference/glossary").select(".glossary > dt")
    links = {
        entry.contents[0]: entry.find_next_sibling("dd").select_one(".glossary-lesson a") for entry in entries
    }
    assert [term for term, link in links.items() if link is None] == []
    assert links["Leverage"]["href"].startswith("../ch3/assumptions.html#")


def test_a_question_that_asks_for_a_percentage_or_a_proportion_says_so_to_the_checker(site):
    for page in WRITTEN:
        for field in article(site, page).select("[data-units]"):
            asked = " ".join(field.find_parent("form").select_one(".selfcheck-question").text.split())
            if re.search(r"as a (percentage|proportion)|in per cent|between 0 and 1", asked):
                assert field["data-units"], (page, asked)


def test_the_site_holds_no_path_of_the_machine_that_built_it(site):
    for pattern in ("*.html", "*.ipynb", "searchindex.js"):
        for path in site.rglob(pattern):
            assert str(ROOT) not in path.read_text(encoding="utf-8"), path

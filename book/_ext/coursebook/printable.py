"""Joins the finished pages into the one page from which `clinreg book --pdf` prints.

Paper cannot hide or move anything. So answers and solutions go to the end of their chapter, and a note takes
the place of folded code and of explorable figures.
"""

import json
import re
import string
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from autograder.site.pdf import PDF, PRINTABLE

from .extracts import Extract
from .outline import chapter_number, chapters, numbered_title

ONLY_FOR_SCREENS = (
    "details.hide, .slide-source, .code-tabs, .exercise-answer, .toctree-wrapper, details.hint,"
    " .container.only-r, .r-note,"
    " .selfcheck-controls, .selfcheck-feedback, .selfcheck-slip, .sd-summary-state-marker"
)
# Each element adds a tag to the PDF. These are most of the book's elements, and look like the text around them.
PLAIN_SPAN = re.compile(r'<span class="(?:n|o|p|w|pre)">([^<]*)</span>')


def _anchor(page: str, fragment: str = "") -> str:
    return "--".join(filter(None, [page.removeprefix("book/").replace("/", "-"), fragment]))


def _note_body(app: Sphinx, _page: str, body: Tag, extract: Extract) -> None:
    if app.config.book_pdf:
        extract["body"] = str(body)


def _page_number(anchor: str) -> str:
    """A place for the number, which is filled in when the pages have been set."""
    return f'<span class="page-number" data-of="{anchor}">0</span>'


def _note(html: str) -> Tag:
    return BeautifulSoup(f'<p class="on-the-site">{html}</p>', "html.parser")


def _point_to_site(body: Tag, page: str) -> None:
    website = f'<a class="to-site" href="{page}.html">the book\'s website</a>'
    for figure in body.select(".explore-figure"):
        still = figure.select(".explore-fallback a")[0]
        figure.name = "div"
        figure.clear()
        figure.append(_note(f"An interactive figure is on {website}. For a still version, see {still}."))
    for files in body.select(".exercise-files"):
        files.replace_with(_note(f"This exercise's notebook, data and hints are on {website}."))
    # The cover says that the code of every figure is on the website.
    for fold in body.select("div.cell:not(:has(img)) > details.hide"):
        fold.replace_with(_note(f"The code for this step is on {website}."))


def _for_paper(page: str, html: str, is_first: bool) -> Tag:
    body = BeautifulSoup(PLAIN_SPAN.sub(r"\1", html), "html.parser")
    for listing in body.select("section#contents > .toctree-wrapper"):
        listing.find_parents("section")[0].extract()
    _point_to_site(body, page)
    for tag in body.select(ONLY_FOR_SCREENS):
        tag.extract()
    for tag in body.find_all(id=True):
        tag["id"] = _anchor(page, str(tag["id"]))
    for link in body.select("a.image-reference"):
        link.unwrap()
    for image in body.find_all("img"):
        del image["loading"]
    for fold in body.find_all("details"):
        fold["open"] = ""
    # The PDF's outline is made from the headings, so a chapter's pages go one level below it.
    for heading in [] if is_first else body.find_all(["h1", "h2", "h3", "h4"]):
        heading.name = f"h{int(heading.name[1]) + 1}"
    return body


def _answer(form: Tag) -> str:
    """Takes the answer out of a question."""
    if key := form.select_one(".selfcheck-key"):
        key.select("summary")[0].decompose()
        return key.extract().decode_contents()
    reasons = []
    for letter, option in zip(string.ascii_lowercase, form.select(".selfcheck-option"), strict=False):
        option.select("input")[0].replace_with(f"({letter})")
        why = option.select(".selfcheck-why")[0].extract()
        is_right = "selfcheck-right" in option.get_attribute_list("class")
        verdict = f"<strong>({letter}) is right.</strong> " if is_right else f"({letter}) is wrong. "
        reasons.append((not is_right, why.decode_contents().replace("<p>", f"<p>{verdict}", 1)))
    return "".join(reason for _, reason in sorted(reasons, key=lambda pair: pair[0]))


def _solution_name(solution: Tag, earlier: list[dict[str, str]]) -> str:
    *_, title = solution.find_all_previous(["h1", "h2"])
    task = solution.find_all_previous(["h1", "h2", "h3", "h4"], limit=1)[0]
    name = f"{title.get_text().partition(':')[0]}, {task.get_text()}"
    return f"{name} (continued)" if earlier and earlier[-1]["name"].startswith(escape(name)) else name


def _move_answers(body: Tag, page: str, prefix: str, answers: list[dict[str, str]]) -> None:
    for box in body.select(".selfcheck, details.solution"):
        number = f"{prefix}{len(answers) + 1}"
        asked, answered = (_anchor(page, f"{kind}-{number}") for kind in ("asked", "answered"))
        number_there = _page_number(answered)
        if box.name == "form":
            name, answer = f"Question {number}", _answer(box)
            place = box.select(".selfcheck-title")[0]
            words = f'{name} <a class="to-answer" href="#{answered}">Answer on page {number_there}</a>'
        else:
            box.select("summary")[0].decompose()
            name, answer, place = _solution_name(box, answers), box.decode_contents(), box
            words = f'<a href="#{answered}">Solution on page {number_there}</a>'
        note = f'<p class="selfcheck-title" id="{asked}">{words}</p>'
        place.replace_with(BeautifulSoup(note, "html.parser"))
        answers.append({"id": answered, "asked": asked, "name": escape(name), "html": answer})


def _chapter(app: Sphinx, first: str, within: list[str], bodies: dict[str, Tag]) -> dict[str, Any]:
    number = chapter_number(app.env, first)
    answers: list[dict[str, str]] = []
    printed = []
    for page in within:
        body = bodies[page]
        _move_answers(body, page, f"{number}." if number else "", answers)
        printed.append({"id": _anchor(page), "title": numbered_title(app.env, page), "html": str(body)})
    # The running head is a CSS string inside a style element.
    head = json.dumps(printed[0]["title"], ensure_ascii=False).replace("<", r"\3c ")
    return {"pages": printed, "answers": answers, "head": head, "is_numbered": bool(number)}


def _redirect_links(body: Tag, places: set[str], site: str) -> None:
    """A link goes to its place in the PDF, or else to the published site."""
    for link in body.find_all("a", href=True):
        address = urlsplit(str(link["href"]))
        if address.scheme:
            continue
        page = address.path.removesuffix(".html")
        found = [name for name in (_anchor(page, address.fragment), _anchor(page)) if name in places]
        if found and "to-site" not in link.get_attribute_list("class"):
            link["href"] = f"#{found[0]}"
        elif site:
            link["href"] = urljoin(site, address.geturl())
        else:
            link.unwrap()
    for link in body.select(".glossary-lesson a[href^='#']"):
        link.append(BeautifulSoup(f", page&nbsp;{_page_number(str(link['href'])[1:])}", "html.parser"))


def _write_printable(app: Sphinx, pages: dict[str, Extract]) -> None:
    if not app.config.book_pdf:
        return
    front, site = app.config.root_doc, app.config.html_baseurl
    outline = {front: [front]} | chapters(app.env)
    bodies = {page: _for_paper(page, extract["body"], page in outline) for page, extract in pages.items()}
    places = {str(tag["id"]) for body in bodies.values() for tag in body.find_all(id=True)}
    places.update(map(_anchor, bodies))
    for body in bodies.values():
        _redirect_links(body, places, site)
    context = {
        "book": app.config.project,
        "author": app.config.author,
        "site": site,
        "chapters": [_chapter(app, first, within, bodies) for first, within in outline.items()],
    }
    html = app.builder.templates.render("print.html", context)
    Path(app.outdir, PRINTABLE).write_text(html, encoding="utf-8")


def _offer_pdf(app: Sphinx, _page: str, _template: str, context: dict[str, Any], _doctree: Any) -> None:
    context["pdf_download"] = PDF if app.config.book_pdf else ""


def setup(app: Sphinx) -> None:
    app.add_config_value("book_pdf", False, "html")
    app.connect("html-page-context", _offer_pdf)
    app.connect("page-finished", _note_body)
    app.connect("pages-finished", _write_printable)

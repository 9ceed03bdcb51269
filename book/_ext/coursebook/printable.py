"""Joins the finished pages into the one page from which `clinreg book --pdf` prints.

Paper cannot hide anything. So answers and solutions move to the end of their chapter, and folded code is left out.
"""

import json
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
    "details.hide, .slide-source, .explore-figure, .code-tabs, .exercise-answer, .exercise-files,"
    " .toctree-wrapper, details.hint, .container.only-r, .r-note,"
    " .selfcheck-controls, .selfcheck-feedback, .selfcheck-slip, .sd-summary-state-marker"
)


def _anchor(page: str, fragment: str = "") -> str:
    return "--".join(filter(None, [page.removeprefix("book/").replace("/", "-"), fragment]))


def _note_body(app: Sphinx, _page: str, body: Tag, extract: Extract) -> None:
    if app.config.book_pdf:
        extract["body"] = str(body)


def _for_paper(page: str, html: str, is_first: bool) -> Tag:
    body = BeautifulSoup(html, "html.parser")
    for listing in body.select("section#contents > .toctree-wrapper"):
        listing.find_parents("section")[0].extract()
    for tag in body.select(ONLY_FOR_SCREENS):
        tag.extract()
    for tag in body.select("[id]"):
        tag["id"] = _anchor(page, str(tag["id"]))
    for link in body.select("a.image-reference"):
        link.unwrap()
    for image in body.select("img"):
        del image["loading"]
    for fold in body.select("details"):
        fold["open"] = ""
    # The PDF's outline is made from the headings, so a chapter's pages go one level below it.
    for heading in [] if is_first else body.select("h1, h2, h3, h4"):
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


def _move_answers(body: Tag, page: str, prefix: str, answers: list[dict[str, str]]) -> None:
    for box in body.select(".selfcheck, details.solution"):
        number = f"{prefix}{len(answers) + 1}"
        asked, answered = (_anchor(page, f"{kind}-{number}") for kind in ("asked", "answered"))
        if box.name == "form":
            name, answer = f"Question {number}", _answer(box)
            place = box.select(".selfcheck-title")[0]
            words = f'{name} <a class="to-answer" href="#{answered}">See the answer</a>'
        else:
            box.select("summary")[0].decompose()
            task = box.find_previous(["h2", "h3", "h4"])
            name = (
                f"{body.select('h1, h2')[0].get_text().partition(':')[0]}, {task.get_text() if task else ''}"
            )
            answer, place, words = box.decode_contents(), box, f'<a href="#{answered}">See the solution.</a>'
        note = f'<p class="selfcheck-title" id="{asked}">{words}</p>'
        place.replace_with(BeautifulSoup(note, "html.parser"))
        answers.append({"id": answered, "asked": asked, "name": escape(name), "html": answer})


def _chapter(app: Sphinx, first: str, within: list[str], pages: dict[str, Extract]) -> dict[str, Any]:
    number = chapter_number(app.env, first)
    answers: list[dict[str, str]] = []
    printed = []
    for page in within:
        body = _for_paper(page, pages[page]["body"], page == first)
        _move_answers(body, page, f"{number}." if number else "", answers)
        printed.append({"id": _anchor(page), "title": numbered_title(app.env, page), "html": str(body)})
    # The running head is a CSS string inside a style element.
    head = json.dumps(printed[0]["title"], ensure_ascii=False).replace("<", r"\3c ")
    return {"pages": printed, "answers": answers, "head": head, "is_numbered": bool(number)}


def _with_links_inside(html: str, site: str) -> str:
    """A link goes to its place in the PDF, or else to the published site."""
    book = BeautifulSoup(html, "html.parser")
    places = {tag["id"] for tag in book.select("[id]")}
    for link in book.select("a[href]:not([href^='#'])"):
        address = urlsplit(str(link["href"]))
        if address.scheme:
            continue
        page = address.path.removesuffix(".html")
        if found := [name for name in (_anchor(page, address.fragment), _anchor(page)) if name in places]:
            link["href"] = f"#{found[0]}"
        elif site:
            link["href"] = urljoin(site, address.geturl())
        else:
            link.unwrap()
    return str(book)


def _write_printable(app: Sphinx, pages: dict[str, Extract]) -> None:
    if not app.config.book_pdf:
        return
    front = app.config.root_doc
    context = {
        "book": app.config.project,
        "author": app.config.author,
        "site": app.config.html_baseurl,
        "chapters": [
            _chapter(app, first, within, pages)
            for first, within in ({front: [front]} | chapters(app.env)).items()
        ],
    }
    html = _with_links_inside(app.builder.templates.render("print.html", context), app.config.html_baseurl)
    Path(app.outdir, PRINTABLE).write_text(html, encoding="utf-8")


def _offer_pdf(app: Sphinx, _page: str, _template: str, context: dict[str, Any], _doctree: Any) -> None:
    context["pdf_download"] = PDF if app.config.book_pdf else ""


def setup(app: Sphinx) -> None:
    app.add_config_value("book_pdf", False, "html")
    app.connect("html-page-context", _offer_pdf)
    app.connect("page-finished", _note_body)
    app.connect("pages-finished", _write_printable)

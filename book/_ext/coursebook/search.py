"""Writes the search page and its index: each section's text, and each glossary term with its lesson.

MiniSearch does the searching, in `_static/js/search.js`.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from bs4 import Tag
from sphinx.application import Sphinx

from .extracts import Extract, write_data
from .lessons import lessons, spelling
from .outline import is_lesson, numbered_title

SYNONYMS = "book/reference/synonyms.yml"
UNSEARCHED = (
    "no-search",
    "selfcheck",
    "cell_output",
    "hide",
    "toctree-wrapper",
    "glossary",
    "explore-fallback",
)
# In a section's text, each formula is one character from here on, so that no match can fall inside it.
FIRST_FORMULA = 0xE000


def _text(tag: Tag, formulas: list[str], code: set[str]) -> Iterator[str]:
    for child in tag.children:
        if not isinstance(child, Tag):
            yield child.get_text()
        elif child.name == "math":
            if child.get("display") != "block":
                formulas.append(str(child))
                code.add(child.get_text() if len(child.get_text()) <= 3 else "")  # Such as R2.
                yield chr(FIRST_FORMULA + len(formulas) - 1)
        elif child.name == "pre":
            code.update(re.findall(r"[A-Za-z]\w{2,}", child.get_text()))
        elif "cell_output" in child.get_attribute_list("class"):
            for caption in child.select(".caption-text"):
                yield from _text(caption, formulas, code)
        elif child.name not in ("section", "h1", "h2", "h3", "h4") and not any(
            name in UNSEARCHED for name in child.get_attribute_list("class")
        ):
            yield from _text(child, formulas, code)


def _note_sections(_app: Sphinx, page: str, body: Tag, extract: Extract) -> None:
    extract["sections"] = []
    for section in body.find_all("section"):
        formulas: list[str] = []
        code: set[str] = set()
        text = " ".join("".join(_text(section, formulas, code)).split())
        extract["sections"].append(
            {
                "address": f"{page}.html#{section['id']}",
                "heading": section.select("h1, h2, h3, h4, h5, h6", limit=1)[0].get_text(),
                "text": text,
                "bold": " ".join(
                    bold.get_text() for bold in section("strong") if bold.find_parent("section") is section
                ),
                "formulas": formulas,
                "code": " ".join(sorted(code)),
            }
        )
    extract["definitions"] = {
        term.get_text(): (
            f"{page}.html#{term['id']}",
            term.find_next_siblings("dd")[0].select("p")[0].get_text(),
        )
        for term in body.select(".glossary > dt")
    }


def _terms(app: Sphinx, pages: dict[str, Extract]) -> Iterator[dict[str, Any]]:
    path = Path(app.srcdir, SYNONYMS)
    listed = yaml.safe_load(path.read_bytes()) if path.is_file() else {}
    synonyms = {spelling(term): others for term, others in listed.items()}
    taught = lessons(app.env)
    for extract in pages.values():
        for term, (entry, definition) in extract["definitions"].items():
            lesson = taught.get(spelling(term))
            yield {
                "names": [term, *synonyms.get(spelling(term), [])],
                "definition": definition,
                "address": f"{lesson.page}.html#{lesson.anchor}" if lesson else entry,
            }


def _write_index(app: Sphinx, pages: dict[str, Extract]) -> None:
    sections = []
    for page, extract in pages.items():
        chapter = f"{page.rpartition('/')[0]}/index"
        within = [chapter, page] if is_lesson(page) and chapter in pages else [page]
        place = " › ".join(numbered_title(app.env, name) for name in dict.fromkeys(within))
        about = {"place": place, "page": app.env.titles[page].astext(), "isLesson": is_lesson(page)}
        sections += [section | about for section in extract["sections"]]
    write_data(app, "searchindex.js", "bookIndex", {"sections": sections, "terms": list(_terms(app, pages))})


def _replace_sphinx_search(app: Sphinx) -> None:
    app.builder.search = False  # type: ignore[attr-defined]


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _replace_sphinx_search)
    app.connect("html-collect-pages", lambda _app: [("search", {"title": "Search"}, "search.html")])
    app.connect("page-finished", _note_sections)
    app.connect("pages-finished", _write_index)

"""The `slide` directive, and a deck for each chapter.

A slide stays hidden in its page. The deck is cut from the finished pages and saved beside them, so its
figures, numbers and links are the pages' own.
"""

import posixpath
from html import escape
from pathlib import Path
from typing import Any, ClassVar

from bs4 import Tag
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from .elements import element
from .extracts import Extract, moved_to
from .outline import is_lesson, numbered_title, reading_order
from .slide_content import slides_of


class Slide(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[OptionSpec] = {"figure": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        title, problems = self.parse_inline(self.arguments[0], lineno=self.lineno)
        slide = element(
            "div",
            "slide-source no-search",
            element("p", "slide-title", *title),
            *self.parse_content_to_nodes(),
            hidden="",
            data_figure=nodes.make_id(self.options.get("figure", "")),
        )
        return [slide, *problems]


def _note_slides(app: Sphinx, page: str, body: Tag, extract: Extract) -> None:
    if is_lesson(page):
        divider = {"kind": "divider", "title": escape(app.env.titles[page].astext())}
        extract["slides"] = [*([] if page.endswith("/index") else [divider]), *slides_of(page, body)]


def _write_decks(app: Sphinx, pages: dict[str, Extract]) -> None:
    for first in pages:
        if not (is_lesson(first) and first.endswith("/index")):
            continue
        within = reading_order(app.env, first)
        context = {
            "root": "../" * first.count("/"),
            "book": app.config.project,
            "chapter": numbered_title(app.env, first),
            "slides": [
                {part: moved_to(first, html) for part, html in slide.items()}
                for page in within
                for slide in pages[page].get("slides", [])
            ],
            "explorables": sorted(
                {name for page in within for name in app.env.metadata[page].get("explorables", [])}
            ),
        }
        deck = Path(app.outdir, first).with_name("slides.html")
        deck.write_text(app.builder.templates.render("slides.html", context), encoding="utf-8")


def _link_to_deck(app: Sphinx, page: str, _template: str, context: dict[str, Any], doctree: Any) -> None:
    has_chapter = f"{posixpath.dirname(page)}/index" in app.env.all_docs
    context["has_deck"] = doctree is not None and is_lesson(page) and has_chapter


def setup(app: Sphinx) -> None:
    app.add_directive("slide", Slide)
    app.connect("html-page-context", _link_to_deck)
    app.connect("page-finished", _note_slides)
    app.connect("pages-finished", _write_decks)

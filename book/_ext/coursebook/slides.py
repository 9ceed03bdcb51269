"""The `slide` directive, and a deck for each chapter, with a part for each of its pages.

A slide stays hidden in its page. The deck is cut from the finished pages and saved beside them, so its
figures, numbers and links are the pages' own.
"""

import posixpath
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
from .slide_content import EXHIBITS, objectives, slides_of


class Slide(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[OptionSpec] = {
        "figure": directives.unchanged_required,
        "show": lambda kind: directives.choice(kind, tuple(EXHIBITS)),
    }

    def run(self) -> list[nodes.Node]:
        if len(self.options) > 1:
            raise self.error("A slide shows one thing. Give `:figure:` or `:show:`, but not both.")
        title, problems = self.parse_inline(self.arguments[0], lineno=self.lineno)
        slide = element(
            "div",
            "slide-source no-search",
            element("p", "slide-title", *title),
            *self.parse_content_to_nodes(),
            hidden="",
            data_figure=nodes.make_id(self.options.get("figure", "")),
            data_show=self.options.get("show", ""),
        )
        return [slide, *problems]


def _note_slides(app: Sphinx, page: str, body: Tag, extract: Extract) -> None:
    if is_lesson(page):
        extract["slides"] = list(slides_of(page, body))
        extract["objectives"] = objectives(body)


def _part(app: Sphinx, first: str, page: str, extract: Extract) -> dict[str, Any]:
    """One page's slides. Those of the chapter's first page follow the title slide, and form no part."""
    return {
        "name": "" if page == first else posixpath.basename(page),
        "title": app.env.titles[page].astext(),
        "objectives": moved_to(first, extract["objectives"]),
        "slides": [
            {field: moved_to(first, html) for field, html in slide.items()} for slide in extract["slides"]
        ],
    }


def _write_decks(app: Sphinx, pages: dict[str, Extract]) -> None:
    for first in pages:
        if not (is_lesson(first) and first.endswith("/index")):
            continue
        within = reading_order(app.env, first)
        context = {
            "root": "../" * first.count("/"),
            "book": app.config.project,
            "chapter": numbered_title(app.env, first),
            "parts": [_part(app, first, page, pages[page]) for page in within if pages[page].get("slides")],
            "without_slides": [posixpath.basename(page) for page in within if not pages[page].get("slides")],
            "explorables": sorted(
                {name for page in within for name in app.env.metadata[page].get("explorables", [])}
            ),
        }
        deck = Path(app.outdir, first).with_name("slides.html")
        deck.write_text(app.builder.templates.render("slides.html", context), encoding="utf-8")


def _link_to_deck(app: Sphinx, page: str, _template: str, context: dict[str, Any], doctree: Any) -> None:
    has_chapter = f"{posixpath.dirname(page)}/index" in app.env.all_docs
    if doctree is not None and is_lesson(page) and has_chapter:
        context["deck"] = f"slides.html#part-{posixpath.basename(page)}".removesuffix("#part-index")


def setup(app: Sphinx) -> None:
    app.add_directive("slide", Slide)
    app.connect("html-page-context", _link_to_deck)
    app.connect("page-finished", _note_slides)
    app.connect("pages-finished", _write_decks)

"""Finds the section that teaches each term, for the glossary and the search. Provides the `define` role."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import ReferenceRole

from .outline import is_lesson, reading_order

# From the strongest sign that a section teaches a term to the weakest.
DEFINED, WHOLE_HEADING, BOLD, IN_HEADING, LINKED, MENTIONED = range(6)


@dataclass(frozen=True)
class Lesson:
    page: str
    anchor: str
    heading: str


class DefineRole(ReferenceRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.strong(self.rawtext, self.title, defines=self.target)], []


def spelling(text: str) -> str:
    """Words between spaces, without case, punctuation, plurals or a first article."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    words = words[1:] if words[:1] in (["the"], ["a"], ["an"]) else words
    return f" {' '.join(word.removesuffix('s') for word in words)} "


def _signs(section: nodes.section) -> Iterator[tuple[int, str]]:
    title, *content = (child for child in section.children if not isinstance(child, nodes.section))
    yield IN_HEADING, title.astext()
    yield WHOLE_HEADING, title.astext().partition(":")[0]
    for block in content:
        for bold in block.findall(nodes.strong):
            yield (DEFINED, bold["defines"]) if "defines" in bold else (BOLD, bold.astext())
        for link in block.findall(addnodes.pending_xref):
            if link["reftype"] == "term":
                yield LINKED, link["reftarget"]
        if isinstance(block, nodes.paragraph | nodes.bullet_list | nodes.enumerated_list | nodes.table):
            yield MENTIONED, block.astext()


def _note_signs(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    if is_lesson(page):
        app.env.metadata[page]["term_signs"] = [
            (strength, spelling(text), Lesson(page, section["ids"][0], section[0].astext()))
            for section in doctree.findall(nodes.section)
            for strength, text in _signs(section)
        ]


def lessons(env: BuildEnvironment) -> dict[str, Lesson]:
    """The lesson for each glossary term's `spelling`: the first section with the strongest sign."""
    signs = [sign for page in reading_order(env) for sign in env.metadata[page].get("term_signs", [])]
    # A word in a heading and a link to the glossary are equally weak, so the earlier of them counts.
    signs.sort(key=lambda sign: IN_HEADING if sign[0] == LINKED else sign[0])
    found = {}
    for kind, term in env.domaindata["std"]["objects"]:
        if kind != "term":
            continue
        wanted = spelling(term)
        for strength, text, lesson in signs:
            if wanted in text if strength in (IN_HEADING, MENTIONED) else wanted == text:
                found[wanted] = lesson
                break
    return found


def setup(app: Sphinx) -> None:
    app.add_role("define", DefineRole())
    app.connect("doctree-read", _note_signs)

"""Gathers the glossary and the bibliography from the files under `book/reference/`."""

from pathlib import Path

import yaml
from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.domains.std import Glossary
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from . import freshness
from .lessons import lessons, spelling
from .markdown import escape

TERMS = "book/reference/terms/*.yml"


def _capitalised(term: str) -> str:
    """Symbols keep their case, as in p-value and t distribution."""
    return term[0].upper() + term[1:] if term[:2].isalpha() and term[:2].islower() else term


class MergedGlossary(Glossary):
    """Every term in the term files, in alphabetical order. The first definition of a term wins."""

    def run(self) -> list[nodes.Node]:
        freshness.depend_on(self.env, TERMS)
        entries: dict[str, list[str]] = {}
        for path in sorted(Path(self.env.srcdir).glob(TERMS)):
            try:
                terms = yaml.safe_load(path.read_text(encoding="utf-8")) or {}
            except yaml.YAMLError as error:
                raise self.error(f"{path.name} is not valid YAML: {error}") from error
            for term, definition in terms.items():
                text = escape(" ".join(definition.split()))
                entries.setdefault(term.casefold(), [_capitalised(term), f"  {text}", ""])
        lines = [line for term in sorted(entries) for line in entries[term]]
        self.content = StringList(lines, source=str(self.env.doc2path(self.env.docname)))
        return super().run()


def _link_to_lessons(app: Sphinx, doctree: nodes.document, page: str) -> None:
    glossaries = list(doctree.findall(addnodes.glossary))
    taught = lessons(app.env) if glossaries else {}
    for entry in (item for found in glossaries for item in found.findall(nodes.definition_list_item)):
        if lesson := taught.get(spelling(entry[0].astext())):
            words = " › ".join(dict.fromkeys([app.env.titles[lesson.page].astext(), lesson.heading]))
            link = make_refnode(app.builder, page, lesson.page, lesson.anchor, nodes.Text(words))
            entry[-1] += nodes.paragraph(
                "", "", nodes.Text("Learn it in "), link, classes=["glossary-lesson"]
            )


def _pages_with_a_glossary(_app: Sphinx, env: BuildEnvironment) -> set[str]:
    """A change to any page can move a lesson, so these are written at every build."""
    return {page for (kind, _), (page, _) in env.domaindata["std"]["objects"].items() if kind == "term"}


def _find_bibliographies(app: Sphinx, config: Config) -> None:
    config.bibtex_bibfiles = sorted(map(str, Path(app.srcdir).glob("book/reference/bib/*.bib")))


def setup(app: Sphinx) -> None:
    app.add_directive("merged-glossary", MergedGlossary)
    app.connect("config-inited", _find_bibliographies)
    app.connect("env-updated", _pages_with_a_glossary)
    app.connect("doctree-resolved", _link_to_lessons)

"""Writes a page for each exercise before the build, and lists pages and exercises where a chapter starts."""

import functools
import posixpath
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from autograder.content import PACKAGE
from autograder.errors import UserError
from autograder.site.edition import Offered, book_exercises
from autograder.site.exercise_page import exercise_files
from autograder.site.files import files_under, mirror, read_tree

from . import freshness
from .elements import element
from .outline import is_lesson

FOLDER = "book/exercises"


class Fold(SphinxDirective):
    """Content that the reader opens, such as a hint or a solution."""

    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[OptionSpec] = {"class": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        summary = element("summary", "", self.arguments[0])
        return [
            element(
                "details", f"fold {self.options.get('class', '')}", summary, *self.parse_content_to_nodes()
            )
        ]


@functools.cache
def _offered(app: Sphinx) -> dict[str, Offered]:
    listed = app.config.book_exercises
    return (
        book_exercises(Path(app.srcdir))
        if listed is None
        else {name: Offered(**it) for name, it in listed.items()}
    )


def _write_pages(app: Sphinx, config: Config) -> None:
    """Working out an exercise's verdicts takes a second, so its files are kept until their inputs change."""
    shared = [
        config.html_baseurl,
        freshness.digest(PACKAGE, "**/*.py"),
        freshness.digest(PACKAGE, "**/*.R"),
        freshness.digest(Path(app.srcdir), "book/data/*.csv"),
        freshness.toolchain(),
    ]
    files: dict[str, bytes] = {}
    for name, offered in _offered(app).items():
        kept, stamp = (
            Path(app.doctreedir, "exercises", name),
            Path(app.doctreedir, "exercises", f"{name}.inputs"),
        )
        inputs = repr([offered, freshness.digest(Path(offered.folder), "*"), *shared])
        if not stamp.is_file() or stamp.read_text(encoding="utf-8") != inputs:
            try:
                made = exercise_files(offered, config.html_baseurl)
            except UserError as error:
                raise ConfigError(str(error)) from None
            mirror(made, kept, replacing=files_under(kept))
            stamp.write_text(inputs, encoding="utf-8")
        files |= read_tree(kept)
    folder = Path(app.srcdir, FOLDER)
    mirror(files, folder, replacing=[path for path in files_under(folder) if path.name != "index.md"])


def _copy_downloads(app: Sphinx, error: Exception | None) -> None:
    """Also deletes what is left of an exercise that has been taken out."""
    if error or app.builder.format != "html":
        return
    target = Path(app.outdir, FOLDER)
    files = read_tree(Path(app.srcdir, FOLDER))
    downloads = {name: content for name, content in files.items() if not name.endswith(".md")}
    pages = {target / Path(name).with_suffix(".html") for name in files}
    mirror(downloads, target, replacing=set(files_under(target)) - pages)


def _offer_practice_notebook(
    app: Sphinx, page: str, _template: str, context: dict[str, Any], *_: Any
) -> None:
    if page.startswith(FOLDER) and Path(app.srcdir, f"{page}.ipynb").is_file():
        context["notebook_download"] = f"{page}.ipynb"


def _add_chapter_contents(app: Sphinx, page: str, source: list[str]) -> None:
    folder, name = posixpath.split(page)
    if name != "index" or not is_lesson(page):
        return
    if any(other != page and posixpath.dirname(other) == folder for other in app.env.found_docs):
        source[0] += "\n\n## Contents\n\n```{tableofcontents}\n```\n"
    freshness.depend_on(app.env, f"{FOLDER}/*.md")
    names = [name for name, offered in _offered(app).items() if f"book/{offered.chapter}" == folder]
    if links := [f"- {{doc}}`../exercises/{name}`" for name in names]:
        source[0] += "\n".join(["\n\n## Exercises\n", "```{container} link-list", *links, "```\n"])


def _list_in_order(app: Sphinx, doctree: nodes.document) -> None:
    """The contents find the exercises by a pattern, which would put 10.1 before 2.1."""
    if app.env.docname == f"{FOLDER}/index":
        order = [f"{FOLDER}/{name}" for name in _offered(app)]
        for listing in doctree.findall(addnodes.toctree):
            listing["includefiles"] = [page for page in order if page in listing["includefiles"]]
            listing["entries"] = [(None, page) for page in listing["includefiles"]]


def setup(app: Sphinx) -> None:
    app.add_config_value("book_exercises", None, "", types=[dict])
    app.add_directive("fold", Fold)
    app.connect("config-inited", _write_pages)
    app.connect("source-read", _add_chapter_contents)
    app.connect("doctree-read", _list_in_order, priority=400)
    app.connect("html-page-context", _offer_practice_notebook)
    app.connect("build-finished", _copy_downloads)

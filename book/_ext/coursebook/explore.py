"""The `explore` directive: an interactive figure, whose script loads only on the pages that use it."""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from . import execution
from .elements import element


class Explore(SphinxDirective):
    required_arguments = 1
    has_content = True
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(
        ("fallback", "data", "name"), directives.unchanged_required
    )

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        name = self.arguments[0]
        if not (self.env.srcdir / f"book/_static/explore/{name}.js").is_file():
            raise self.error(f"There is no book/_static/explore/{name}.js.")
        if "fallback" not in self.options:
            raise self.error(
                "Name a static figure in `:fallback:`, for print and for readers without scripts."
            )
        widget = element(f"explore-{name}", "explore-widget")
        if "data" in self.options:
            widget["html"]["data-values"] = execution.evaluate(self.env, self.options["data"], self.lineno)
            self.env.metadata[self.env.docname].setdefault("explorable_data", []).append(self.options["data"])
        figure = element(
            "figure",
            "explore-figure",
            element("p", "explore-title", "Try it"),
            widget,
            self._pointer_to_fallback(),
            element("figcaption", "", *self.parse_content_to_nodes()),
        )
        self.set_source_info(figure)
        self.add_name(figure)
        self.env.metadata[self.env.docname].setdefault("explorables", []).append(name)
        return [figure]

    def _pointer_to_fallback(self) -> nodes.paragraph:
        label = self.options["fallback"].lower()
        link = addnodes.pending_xref(
            "",
            nodes.inline("", label),
            refdomain="std",
            reftype="numref",
            reftarget=label,
            refdoc=self.env.docname,
            refexplicit=False,
            refwarn=True,
        )
        self.set_source_info(link)
        before = nodes.Text("This figure is interactive on the book's website. For a still version, see ")
        return nodes.paragraph("", "", before, link, nodes.Text("."), classes=["explore-fallback"])


def _load_scripts(app: Sphinx, page: str, *_: Any) -> None:
    names = app.env.metadata.get(page, {}).get("explorables", [])
    if names:
        app.add_css_file("explore/explore.css")
    for name in dict.fromkeys(names):
        app.add_js_file(f"explore/{name}.bundle.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_directive("explore", Explore)
    app.connect("html-page-context", _load_scripts)

"""The `r` directive: R code that shares a pair of tabs with the Python cell just above it."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from .elements import element, with_class


class RCode(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        code = "\n".join(self.content)
        block = nodes.literal_block(code, code, language="r", classes=["r-code"])
        self.set_source_info(block)
        return [block]


def _shown_python(block: nodes.Element) -> nodes.Element | None:
    """The Python code just above, if the reader can see it."""
    above = block.previous_sibling()
    if isinstance(above, nodes.literal_block) and above.get("language") == "python":
        return above
    if not isinstance(above, nodes.Element) or above.get("nb_element") != "cell_code":
        return None
    return next(iter(with_class(above, "cell_input")), None)


def _tabs(python: nodes.Element, r: nodes.Element) -> nodes.Element:
    buttons = [
        element("button", "", label, type="button", data_language=label.lower()) for label in ("Python", "R")
    ]
    return element(
        "div",
        "languages",
        element("div", "code-tabs no-search", *buttons),
        element("div", "only-python", python),
        element("div", "only-r", r),
    )


def _pair_with_python(_app: Sphinx, doctree: nodes.document) -> None:
    for block in with_class(doctree, "r-code"):
        if python := _shown_python(block):
            block.parent.remove(block)
            python.parent.replace(python, _tabs(python.deepcopy(), block))
        else:
            block.parent.replace(
                block, element("details", "fold", element("summary", "", "In R"), block.deepcopy())
            )


def setup(app: Sphinx) -> None:
    app.add_directive("r", RCode)
    app.connect("doctree-read", _pair_with_python)

"""The `r` directive: R code that shares a pair of tabs with the Python cell just above it."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from .elements import element, with_class

NO_R_OUTPUT = "Run this code to see R's output. This page describes the output in the Python tab."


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
    if not isinstance(above, nodes.Element) or not _is_cell(above):
        return None
    return next(iter(with_class(above, "cell_input")), None)


def _take_printed(python: nodes.Element) -> list[nodes.Element]:
    """Takes out of the cell what Python printed. R is not run, so that belongs in Python's tab. Figures stay."""
    output = next(iter(with_class(python.parent, "cell_output")), None) if _is_cell(python.parent) else None
    if output is None:
        return []
    printed = output.copy()
    for part in list(output.children):
        if not any(part.findall(nodes.image)):
            output.remove(part)
            printed += part
    if not output.children:
        output.parent.remove(output)
    return [printed] if printed.children else []


def _is_cell(node: nodes.Node | None) -> bool:
    return isinstance(node, nodes.Element) and node.get("nb_element") == "cell_code"


def _tabs(python: nodes.Element, printed: list[nodes.Element], r: nodes.Element) -> nodes.Element:
    notes = [element("p", "r-note no-search", element("small", "", NO_R_OUTPUT))] if printed else []
    buttons = [
        element("button", "", label, type="button", data_language=label.lower()) for label in ("Python", "R")
    ]
    return element(
        "div",
        "languages",
        element("div", "code-tabs no-search", *buttons),
        element("div", "only-python", python, *printed),
        element("div", "only-r", r, *notes),
    )


def _pair_with_python(_app: Sphinx, doctree: nodes.document) -> None:
    for block in with_class(doctree, "r-code"):
        if python := _shown_python(block):
            block.parent.remove(block)
            python.parent.replace(python, _tabs(python.deepcopy(), _take_printed(python), block))
        else:
            block.parent.replace(
                block, element("details", "fold", element("summary", "", "In R"), block.deepcopy())
            )


def setup(app: Sphinx) -> None:
    app.add_directive("r", RCode)
    app.connect("doctree-read", _pair_with_python)

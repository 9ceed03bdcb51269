"""One node for any HTML element, so that a directive can put parsed MyST inside markup of its own."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

VOID_TAGS = {"input"}


class Html(nodes.General, nodes.Element):
    """An element with a `tag` and its `html` attributes."""


def element(tag: str, classes: str = "", *children: nodes.Node | str, **attributes: str) -> Html:
    """Build an element. Underscores in attribute names become hyphens."""
    content = [nodes.Text(child) if isinstance(child, str) else child for child in children]
    html = {name.replace("_", "-"): value for name, value in attributes.items()}
    return Html("", *content, tag=tag, classes=classes.split(), html=html)


def with_class(parent: nodes.Element, name: str) -> list[nodes.Element]:
    return [node for node in parent.findall(nodes.Element) if name in node["classes"]]


def _open(writer: HTML5Translator, node: Html) -> None:
    start = writer.starttag(node, node["tag"], "").removesuffix(">")
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node["html"].items())
    writer.body.append(f"{start}{attributes}>")


def _close(writer: HTML5Translator, node: Html) -> None:
    if node["tag"] not in VOID_TAGS:
        writer.body.append(f"</{node['tag']}>")


def setup(app: Sphinx) -> None:
    app.add_node(Html, html=(_open, _close))

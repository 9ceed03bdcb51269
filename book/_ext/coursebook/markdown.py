"""Writes finished page content as the plain Markdown that Jupyter, Colab and VS Code all show."""

import re
import string
import textwrap
from collections.abc import Iterable
from urllib.parse import urljoin

from docutils import nodes

from .elements import Html, with_class

MARKUP = re.compile(r"[\\`*_$<\[]")


def escape(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", text)


class Markdown:
    """`address` is the page's own on the web. Without one, links within the book become plain text."""

    def __init__(self, address: str) -> None:
        self.address = address

    def blocks(self, content: Iterable[nodes.Node]) -> str:
        return "\n\n".join(filter(None, map(self.block, content)))

    def block(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return self.inline(node)
            case nodes.Invisible() | nodes.system_message():
                return ""
            case Html() if "hidden" in node["html"] or node["tag"] == "figcaption":
                return ""
            case Html() if "code-tabs" in node["classes"]:
                return ""
            case Html() if "selfcheck" in node["classes"]:
                return self._selfcheck(node)
            case Html() if "explore-figure" in node["classes"]:
                return self.blocks(with_class(node, "explore-fallback"))
            case nodes.title() if isinstance(node.parent, nodes.section):
                return f"{'#' * _depth(node)} {self.inlines(node)}"
            case nodes.title() | nodes.rubric() | nodes.term():
                return f"**{self.inlines(node)}**"
            case nodes.math_block():
                number = rf" \tag{{{node['number']}}}" if node.get("number") else ""
                return f"$$\n{node.astext().strip()}{number}\n$$"
            case nodes.literal_block():
                return f"```{node.get('language', '')}\n{node.astext()}\n```"
            case nodes.Admonition() | nodes.block_quote():
                return textwrap.indent(self.blocks(node.children), "> ", lambda _: True)
            case nodes.bullet_list() | nodes.enumerated_list():
                marker = "-   " if isinstance(node, nodes.bullet_list) else "1.  "
                items = (textwrap.indent(self.blocks(item.children), "    ") for item in node.children)
                return "\n".join(marker + item.lstrip() for item in items)
            case nodes.tgroup():
                return self._table(node)
            case nodes.raw():
                return self.inline(node)
            case nodes.TextElement():
                return self.inlines(node)
            case nodes.image():
                return self.inline(node)
        return self.blocks(node.children)

    def inlines(self, node: nodes.Node) -> str:
        return "".join(map(self.inline, node.children))

    def inline(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return escape(node.astext())
            case nodes.math():
                return f"${node.astext()}$"
            case nodes.literal():
                return f"`{node.astext()}`"
            case nodes.strong():
                return f"**{self.inlines(node)}**"
            case nodes.emphasis():
                return f"*{self.inlines(node)}*"
            case nodes.image():
                return f"*{escape(node.get('alt', ''))}*"
            case nodes.raw():
                is_icon = node.astext().startswith("<svg")
                return node.astext() if node["format"] == "html" and not is_icon else ""
            case nodes.reference():
                target = urljoin(self.address, node.get("refuri") or f"#{node.get('refid', '')}")
                return f"[{self.inlines(node)}](<{target}>)" if "://" in target else self.inlines(node)
        return self.inlines(node)

    def _table(self, table: nodes.tgroup) -> str:
        rows = [
            [" ".join(self.blocks(cell.children).split()).replace("|", r"\|") for cell in row.children]
            for row in table.findall(nodes.row)
        ]
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _selfcheck(self, box: Html) -> str:
        asked = ["**Check yourself.**", self.blocks(with_class(box, "selfcheck-question"))]
        answers = [self.blocks(key.children[1:]) for key in with_class(box, "selfcheck-key")]
        for letter, option in zip(string.ascii_lowercase, with_class(box, "selfcheck-option"), strict=False):
            label, why = option.children
            verdict = "right" if "selfcheck-right" in option["classes"] else "wrong"
            asked.append(f"({letter}) {self.inlines(label)}")
            answers.append(f"**({letter}) is {verdict}.** {self.block(why)}")
        return "\n\n".join([*asked, "<details><summary>Show the answer</summary>", *answers, "</details>"])


def _depth(node: nodes.Node) -> int:
    return 1 + _depth(node.parent) if isinstance(node.parent, nodes.section) else 0

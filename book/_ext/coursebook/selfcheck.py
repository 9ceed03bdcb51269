"""The `selfcheck` directive: a choice or numeric question that is answered on the page."""

import hashlib
import itertools
import math
import re
import textwrap
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from .elements import Html, element

OPTION = re.compile(r"[-*] \[([ xX])\] +(.*)")
NUMBER = r"[-−+]?\d*\.?\d+"
SLIP = re.compile(rf"\[({NUMBER})(?: *± *({NUMBER}))?\] +")


def _number(text: str) -> str:
    if not math.isfinite(float(text)):
        raise ValueError("a finite number is needed")
    return text.strip()


class SelfCheck(SphinxDirective):
    has_content = True
    option_spec: ClassVar[OptionSpec] = {
        "answer": _number,
        "tolerance": _number,
        "unit": directives.unchanged_required,
        "plus-minus": directives.flag,
        "name": directives.unchanged,
    }

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        # An answer saved in a browser stays with its question when others are added, and goes when it changes.
        written = repr((self.env.docname, list(self.content), self.options))
        self.key = f"question-{hashlib.sha256(written.encode()).hexdigest()[:10]}"
        box = element("form", "selfcheck", element("p", "selfcheck-title", "Check yourself"))
        box.extend(self._numeric() if "answer" in self.options else self._choice())
        self.set_source_info(box)
        self.add_name(box)
        return [box]

    def _choice(self) -> list[nodes.Element]:
        lines = list(self.content)
        starts = {number: found for number, line in enumerate(lines) if (found := OPTION.match(line))}
        if len(starts) < 2 or sum(found[1] != " " for found in starts.values()) != 1:
            raise self.error("A self-check needs `:answer:`, or two or more options with exactly one `[x]`.")
        question = self._question(self._parse("\n".join(lines[: min(starts)]), 0))
        group = element("div", "selfcheck-options", role="radiogroup", aria_labelledby=self.key)
        for start, end in itertools.pairwise([*starts, len(lines)]):
            rest = textwrap.dedent("\n".join(lines[start + 1 : end]))
            label, *why = self._parse(f"{starts[start][2]}\n{rest}", start)
            if not why:
                raise self.error(f"The option '{label.astext()}' needs an explanation, after a blank line.")
            radio = element("input", type="radio", name=self.key)
            group += element(
                "div",
                "selfcheck-option" if starts[start][1] == " " else "selfcheck-option selfcheck-right",
                element("label", "", radio, nodes.inline("", "", *label.children)),
                element("div", "selfcheck-why", *why),
            )
        return [question, group, *self._controls()]

    def _numeric(self) -> list[nodes.Element]:
        *question, why = self._parse("\n".join(self.content), 0)
        lists = [
            node for node in question if isinstance(node, nodes.bullet_list) and node.astext()[:1] == "["
        ]
        slips = [self._slip(item) for found in lists for item in found.findall(nodes.list_item)]
        answer, units = self.options["answer"], self.options.get("unit", "")
        field = element(
            "input",
            type="text",
            autocomplete="off",
            aria_describedby=self.key,
            data_answer=answer,
            data_tolerance=self.options.get("tolerance", "0"),
            data_units=units,
        )
        if "plus-minus" in self.options:
            field["html"]["data-takes-plus-minus"] = ""
        unit = "" if units == "proportion" else units.partition(",")[0]
        stated = f"Answer: {answer.replace('-', '−')} {unit}".replace(" %", "%").strip()
        key = element(
            "details",
            "selfcheck-key",
            element("summary", "", "Show the answer"),
            nodes.paragraph("", "", nodes.strong("", stated)),
            why,
        )
        label = element("label", "", "Your answer ", field, f" {unit}")
        asked = self._question([node for node in question if node not in lists])
        return [asked, *self._controls(label), *slips, key]

    def _slip(self, item: nodes.list_item) -> Html:
        """A wrong number that the page expects, with what to tell a reader who gives it."""
        first, *rest = item.next_node(nodes.paragraph).children
        found = SLIP.match(first.astext())
        if not found:
            raise self.error("Write a slip as `- [2] Why 2 is wrong.` or `- [2 ± 0.1] Why 2 is wrong.`")
        value, allowed = found[1].replace("−", "-"), self.options.get("tolerance", "0")
        if abs(float(value) - float(self.options["answer"])) <= float(allowed):
            raise self.error(f"The slip {value} is within the tolerance, so it would be marked correct.")
        return element(
            "div",
            "selfcheck-slip",
            first.astext()[found.end() :],
            *rest,
            hidden="",
            data_answer=value,
            data_tolerance=found[2] or allowed,
        )

    def _question(self, content: list[nodes.Node]) -> Html:
        if not content:
            raise self.error("A self-check needs both a question and an explanation.")
        return element("div", "selfcheck-question", *content, id=self.key)

    @staticmethod
    def _controls(*fields: Html) -> list[Html]:
        return [
            element("div", "selfcheck-controls", *fields, element("button", "", "Check", type="submit")),
            element("div", "selfcheck-feedback", role="status"),
        ]

    def _parse(self, text: str, offset: int) -> list[nodes.Node]:
        holder = nodes.Element()
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset + offset, holder)
        return list(holder.children)


def setup(app: Sphinx) -> None:
    app.add_directive("selfcheck", SelfCheck)

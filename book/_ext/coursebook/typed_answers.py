"""The `typed-answer` directive: a box in which an exercise's answer is typed and checked.

Its content is JSON, written by `autograder.site.exercise_page`, with the judge's verdicts on the practice data.
"""

import base64
import hashlib
import json
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from .elements import Html, element

FIELDS = {"number": ["Your answer"], "row": ["Your answer"], "interval": ["Lower limit", "Upper limit"]}


class TypedAnswer(SphinxDirective):
    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        name, verdicts = self.arguments[0], "".join(self.content)
        question = json.loads(verdicts)
        # A saved answer goes when the question or its right value changes, and stays when a message does.
        right = next(row for row in question["rows"] if row["status"] == "right")
        asked = repr((self.env.docname, name, right.get("ranges"), right.get("option")))
        key = f"answer-{hashlib.sha256(asked.encode()).hexdigest()[:10]}"
        label = question["label"][:1].upper() + question["label"][1:]
        is_choice = question["kind"] == "choice"
        fields = [] if is_choice else [_field(words, key) for words in FIELDS[question["kind"]]]
        box = element(
            "form",
            "selfcheck exercise-answer",
            element("div", "selfcheck-question", f"{label} ", nodes.literal(name, name), id=key),
            *([_options(question, key)] if is_choice else []),
            element("div", "selfcheck-controls", *fields, element("button", "", "Check", type="submit")),
            element("div", "selfcheck-feedback", role="status"),
            data_name=name,
            # Packed, as in the notebook, so that the page's source does not show the right values.
            data_verdicts=base64.b64encode(verdicts.encode()).decode(),
        )
        return [box]


def _field(words: str, key: str) -> Html:
    return element(
        "label", "", f"{words} ", element("input", type="text", autocomplete="off", aria_describedby=key)
    )


def _options(question: dict[str, Any], key: str) -> Html:
    labels = [
        element("label", "", element("input", type="radio", name=key, value=option), f" {option}")
        for option in question["options"]
    ]
    return element("div", "exercise-options", *labels, role="radiogroup", aria_labelledby=key)


def setup(app: Sphinx) -> None:
    app.add_directive("typed-answer", TypedAnswer)

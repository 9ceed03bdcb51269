"""How Formgrader and nbgrader's feedback show a notebook. nbgrader_config.py names what is here.

nbgrader passes a notebook's HTML and scripts straight to the browser of a marker who is signed in to a
Jupyter server. So whatever a student wrote or printed must reach the page only as text or a picture.
"""

import html
import re
from pathlib import Path
from typing import Any

import nh3
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from autograder.course.folder import Course
from autograder.exercise.rubric import without_checks
from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.records import Question

_PICTURES = ("image/png", "image/jpeg")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpeg|gif);base64,")
_ACTIVE = re.compile(r"<(script|iframe|object|embed|form)\b|<[^>]*\son\w+\s*=", re.IGNORECASE)


def inert_markdown(source: str) -> str:
    renderer = IPythonRenderer(escape=True, exclude_anchor_links=True)
    return _clean(MarkdownWithMath(renderer=renderer).render(source))


class ForMarking(Preprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.metadata.pop("widgets", None)
        # The set-up is folded away for students. Unfolded, it would be pages to scroll past.
        nb.cells = [cell for cell in nb.cells if cell.get("id") != "setup"]
        for cell in nb.cells:
            for name, pictures in cell.pop("attachments", {}).items():
                for kind, data in pictures.items():
                    cell.source = cell.source.replace(f"attachment:{name}", f"data:{kind};base64,{data}")
            for output in cell.get("outputs", []):
                if "data" in output:
                    output.data, output.metadata = _inert(output.data), {}
        # Only Formgrader says which submission it is showing. Feedback goes to students, without rubrics.
        if "submission_id" in resources:
            course = Course.find(Path(resources["metadata"]["path"]))
            _add_rubrics(nb, course, resources["assignment_id"], resources["student"])
            for name in ("student", "first_name", "last_name", "notebook_path"):
                resources[name] = html.escape(resources[name] or "")
        return nb, resources


def _add_rubrics(nb: NotebookNode, course: Course, exercise_id: str, student_id: str) -> None:
    with connect(course) as connection:
        ledger = Ledger(connection, exercise_id)
        questions, record = {q.name: q for q in ledger.questions()}, ledger.works().get(student_id)
    verdicts = record.outcome.verdicts if record and record.outcome else {}
    right_values = "; ".join(f"`{name}` {verdict.expected}" for name, verdict in verdicts.items())
    cells = []
    for cell in nb.cells:
        if (question := questions.get(cell.get("id"))) and not question.automatic:
            cells.append(new_markdown_cell(_rubric(question, right_values)))
        cells.append(cell)
    nb.cells = cells


def _rubric(question: Question, right_values: str) -> str:
    if not question.points:
        return "> **This question has been dropped, and needs no mark.**"
    lines = [f"**Rubric (out of {question.points:g})**", "", *without_checks(question.rubric).splitlines()]
    if question.kind == "written" and right_values:
        lines += ["", f"Right values on this student's data: {right_values}"]
    return "\n".join(f"> {line}" for line in lines)


def _inert(data: dict[str, Any]) -> dict[str, str]:
    texts = {kind: value for kind, value in data.items() if isinstance(value, str)}
    kept = {"text/plain": texts.get("text/plain", "")}
    kept |= {kind: texts[kind] for kind in _PICTURES if kind in texts and _BASE64.fullmatch(texts[kind])}
    if markup := texts.get("text/html"):
        # A table stays a table. Anything meant to act is shown as it was written, for the marker to see.
        kept["text/html"] = f"<pre>{html.escape(markup)}</pre>" if _ACTIVE.search(markup) else _clean(markup)
    return kept


def _clean(markup: str) -> str:
    return nh3.clean(
        markup,
        url_schemes={"http", "https", "data"},
        attribute_filter=_only_embedded,
        set_tag_attribute_values={"table": {"class": "table table-condensed"}},
    )


def _only_embedded(tag: str, attribute: str, value: str) -> str | None:
    """A picture from an address would make the marker's browser call it."""
    if attribute == "src":
        return value if _EMBEDDED_PICTURE.match(value) else None
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value

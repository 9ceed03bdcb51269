"""Writes the progress page, and the lists of questions from which the browser counts a reader's progress."""

from bs4 import Tag
from sphinx.application import Sphinx

from .extracts import Extract, write_data
from .outline import chapters, numbered_title


def _note_questions(_app: Sphinx, _page: str, body: Tag, extract: Extract) -> None:
    extract["questions"] = {}
    for form in body.select(".selfcheck"):
        question = form.select(".selfcheck-question")[0]
        # An exercise's answer needs its task and data, so the progress page only points to it.
        pointer = f'<div class="selfcheck"><p class="selfcheck-title"></p>{question}</div>'
        extract["questions"][question["id"]] = pointer if form.has_attr("data-verdicts") else str(form)


def _write_lists(app: Sphinx, pages: dict[str, Extract]) -> None:
    outline = [
        {
            "address": f"{first}.html",
            "title": numbered_title(app.env, first),
            "pages": [
                {
                    "address": f"{page}.html",
                    "title": app.env.titles[page].astext(),
                    "questions": list(pages[page]["questions"]),
                }
                for page in within
                if pages[page]["questions"]
            ],
        }
        for first, within in chapters(app.env).items()
    ]
    write_data(
        app, "_static/js/outline.js", "bookOutline", [chapter for chapter in outline if chapter["pages"]]
    )
    forms = {key: form for extract in pages.values() for key, form in extract["questions"].items()}
    write_data(app, "_static/js/questions.js", "bookQuestions", forms)


def setup(app: Sphinx) -> None:
    app.add_js_file("js/outline.js", loading_method="defer", priority=400)
    app.connect(
        "html-collect-pages", lambda _app: [("progress", {"title": "Your progress"}, "progress.html")]
    )
    app.connect("page-finished", _note_questions)
    app.connect("pages-finished", _write_lists)

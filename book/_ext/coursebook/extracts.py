"""Keeps what the search, the progress page, the slides and the PDF take from each finished page.

A page is parsed once, as it is written, and not again until it changes. A feature joins the event
`page-finished` and adds its part to the page's extract. Links in an extract start at the site's root.
"""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from .outline import reading_order

Extract = dict[str, Any]
LOCAL_LINK = re.compile(r'(?<= href=")(?!\w+:)|(?<= src=")(?!\w+:)')


def extracts(app: Sphinx) -> dict[str, Extract]:
    """Every page's extract, in reading order."""
    return {page: json.loads(_file(app, page).read_bytes()) for page in reading_order(app.env)}


def moved_to(page: str, html: str) -> str:
    """An extract's HTML, with links that work from `page`."""
    return LOCAL_LINK.sub("../" * page.count("/"), html)


def write_data(app: Sphinx, path: str, name: str, value: Any) -> None:
    """Save a value as a script, since a page opened from disk may not fetch JSON."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    Path(app.outdir, path).write_text(f"window.{name} = {text};\n", encoding="utf-8")


def _file(app: Sphinx, page: str) -> Path:
    return Path(app.doctreedir, f"{page}.extract.json")


def _keep_extract(app: Sphinx, page: str, _template: str, context: dict[str, Any], doctree: Any) -> None:
    if doctree is None:
        return
    body = BeautifulSoup(context["body"], "html.parser")
    for tag in body.select(".headerlink, source"):
        tag.decompose()
    for tag in body.find_all(["a", "img"]):
        for attribute in {"href", "src"} & tag.attrs.keys():
            tag[attribute] = urljoin(f"{page}.html", str(tag[attribute]))
    extract: Extract = {}
    app.emit("page-finished", page, body, extract)
    _file(app, page).write_text(json.dumps(extract), encoding="utf-8")


def _site_finished(app: Sphinx, error: Exception | None) -> None:
    if not error and app.builder.name == "html":
        app.emit("pages-finished", extracts(app))


def add_events(app: Sphinx) -> None:
    app.add_event("page-finished")
    app.add_event("pages-finished")
    # After the repairs to the theme's HTML.
    app.connect("html-page-context", _keep_extract, priority=700)
    app.connect("build-finished", _site_finished)

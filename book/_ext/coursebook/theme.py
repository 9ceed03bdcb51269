"""Mends the HTML that the theme and MyST-NB write. The rest is in `_templates/` and `_static/css/`."""

import re
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

UNUSED_FILES = (
    "searchtools.js",
    "language_data.js",
    "scripts/fontawesome.js*",
    "scripts/*.map",
    "styles/*.map",
    "vendor",
    "locales",
    "*.html",
)
REPAIRS = (
    # As attributes, an image's size reserves its space and still lets it shrink in proportion.
    (r'style="width: (\d+)px; height: (\d+)px;"', r'width="\1" height="\2" loading="lazy"'),
    # This label hides the visible "Show the code" from screen readers and voice control.
    (r'<summary aria-label="Toggle hidden content">', "<summary>"),
    # The entries are not list items, so a screen reader would announce an empty list.
    (r'<div role="list" class="citation-list">', '<div class="citation-list">'),
    # A line could break between inline maths and the punctuation after it.
    (r'(<span class="maths">(?:(?!</span>).)*</span>[.,;:)?]+)', r'<span class="maths-and-stop">\1</span>'),
    # pandas puts a style sheet before each table.
    (r"(?s)<style scoped>.*?</style>", ""),
)


def _repair_body(_app: Sphinx, _page: str, _template: str, context: dict[str, Any], _doctree: Any) -> None:
    if "body" in context:
        for pattern, replacement in REPAIRS:
            context["body"] = re.sub(pattern, replacement, context["body"])


def _name_arrows(_app: Sphinx, _page: str, _template: str, context: dict[str, Any], _doctree: Any) -> None:
    """The theme gives screen readers no name for the arrows that unfold a chapter."""
    contents = context["generate_toctree_html"]
    context["generate_toctree_html"] = lambda **options: str(contents(**options)).replace(
        "<summary>", '<summary aria-label="Sections of this chapter">'
    )


def _tidy_output(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    for pattern in UNUSED_FILES:
        for path in Path(app.outdir, "_static").glob(pattern):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    # Without this, GitHub Pages hides the folders whose names start with an underscore.
    Path(app.outdir, ".nojekyll").touch()


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _repair_body)
    app.connect("html-page-context", _name_arrows, priority=900)
    app.connect("build-finished", _tidy_output, priority=900)

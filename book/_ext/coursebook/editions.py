"""In a course's edition, mends references to what it moved or left out, and leaves a notice at each old address."""

from pathlib import Path

from sphinx.application import Sphinx

from autograder.site.references import Changes, adapted


def _adapt(app: Sphinx, page: str, source: list[str]) -> None:
    if app.config.book_changes:
        source[0] = adapted(source[0], page.removeprefix("book/"), Changes(**app.config.book_changes))


def _write_notices(app: Sphinx, error: Exception | None) -> None:
    """Feedback and notebooks link to pages by their address in the full book."""
    for page, title in {} if error else app.config.book_changes.get("left_out", {}).items():
        path = Path(app.outdir, f"book/{page}.html")
        path.parent.mkdir(exist_ok=True)
        notice = app.builder.templates.render("left-out.html", {"title": title, "book": app.config.project})
        path.write_text(notice, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.add_config_value("book_changes", {}, "env")
    app.connect("source-read", _adapt)
    # After the exercises' folder has been cleared of pages that are no longer there.
    app.connect("build-finished", _write_notices, priority=600)

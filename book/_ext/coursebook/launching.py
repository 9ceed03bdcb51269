"""Links that open a page's notebook in Colab or Binder. Both read it from a branch on GitHub that holds the site."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx.application import Sphinx

LIBRARIES = ("matplotlib", "numpy", "pandas", "scipy", "statsmodels")


def _offer_launchers(app: Sphinx, _page: str, _template: str, context: dict[str, Any], _doctree: Any) -> None:
    repository, branch = app.config.book_repository, app.config.book_branch
    if repository and "notebook_download" in context:
        path = quote(context["notebook_download"])
        context["launchers"] = {
            "Colab": f"https://colab.research.google.com/github/{repository}/blob/{branch}/{path}",
            "Binder": f"https://mybinder.org/v2/gh/{repository}/{branch}?urlpath=lab/tree/{path}",
        }


def _tell_binder_what_to_install(app: Sphinx, error: Exception | None) -> None:
    if app.config.book_repository and not error:
        Path(app.outdir, "binder").mkdir(exist_ok=True)
        Path(app.outdir, "binder/requirements.txt").write_text("\n".join(LIBRARIES) + "\n", encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.add_config_value("book_repository", "", "html")
    app.add_config_value("book_branch", "", "html")
    # After each page has been given its notebook.
    app.connect("html-page-context", _offer_launchers, priority=650)
    app.connect("build-finished", _tell_binder_what_to_install)

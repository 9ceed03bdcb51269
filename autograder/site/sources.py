"""Turns an edition into the source files of a build: all of it, or a preview of a few pages."""

import difflib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import yaml

from autograder.errors import UserError
from autograder.site.edition import Edition, Toc

# Terms and citations on any page point to these.
ALWAYS_BUILT = ("reference/glossary", "reference/bibliography")
LINKS_TO_OTHER_PAGES = [
    "ref.doc",
    "ref.ref",
    "ref.numref",
    "ref.eq",
    "myst.xref_missing",
    "etoc.tableofcontents",
    "etoc.glob",
]


def book_sources(root: Path, edition: Edition, url: str) -> dict[str, bytes]:
    """The files to build from, with the build's settings written into `_config.yml`."""
    config = yaml.safe_load((root / "_config.yml").read_bytes())
    exercises = {name: asdict(offered) for name, offered in edition.exercises.items()}
    config["sphinx"]["config"] |= edition.settings | {"book_exercises": exercises}
    if url:
        config["html"]["baseurl"] = url
    settings = {"_config.yml": config, "_toc.yml": edition.toc}
    return edition.files | {
        name: yaml.safe_dump(value, sort_keys=False).encode() for name, value in settings.items()
    }


def preview(edition: Edition, names: Sequence[str]) -> Edition:
    """Only the named pages or chapters."""
    pages = [*_named_pages(names, edition), *ALWAYS_BUILT]
    kept = {f"book/{page}.md" for page in pages}
    files = {
        name: content for name, content in edition.files.items() if name in kept or not name.endswith(".md")
    }
    files.setdefault("book/index.md", b"# Preview\n\n```{tableofcontents}\n```\n")
    exercises = {name: offered for name, offered in edition.exercises.items() if f"exercises/{name}" in pages}
    return Edition(
        files, _preview_toc(pages), exercises, edition.settings | {"suppress_warnings": LINKS_TO_OTHER_PAGES}
    )


def _named_pages(names: Sequence[str], edition: Edition) -> list[str]:
    order = yaml.safe_dump(edition.toc, sort_keys=False)
    written = sorted(edition.pages(), key=lambda page: (order.find(f"book/{page}\n"), page))
    known = written + [f"exercises/{name}" for name in edition.exercises]
    pages = []
    for name in names:
        name = name.removeprefix("book/").removeprefix("pages/").removesuffix(".md").rstrip("/")
        found = [page for page in known if page in (name, f"exercises/{name}") or page.startswith(f"{name}/")]
        if not found:
            nearest = (difflib.get_close_matches(name, known, 1) or ["ch3/logistic"])[0]
            raise UserError(
                f"The book has no page '{name}'.",
                f"Name a chapter, an exercise on the site or a page, such as {nearest}.",
            )
        pages += found
    return pages


def _preview_toc(pages: list[str]) -> Toc:
    """Pages go under their chapter's first page when that is built too."""
    chapters: dict[str, Toc] = {}
    for page in sorted(dict.fromkeys(pages), key=lambda page: not page.endswith("/index")):
        parent = chapters.get(f"{page.partition('/')[0]}/index")
        if parent:
            parent.setdefault("sections", []).append({"file": f"book/{page}"})
        elif page != "index":
            chapters[page] = {"file": f"book/{page}"}
    return {"format": "jb-book", "root": "book/index", "chapters": list(chapters.values())}

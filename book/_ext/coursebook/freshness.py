"""Rebuilds a page whenever anything it was made from has changed. Files are compared by content."""

import functools
import hashlib
from importlib.metadata import version
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "matplotlib")


def digest(root: Path, pattern: str) -> str:
    content = hashlib.sha256()
    for path in sorted(filter(Path.is_file, root.glob(pattern))):
        content.update(path.name.encode() + path.read_bytes())
    return content.hexdigest()


def toolchain() -> int:
    """A number that changes with this extension and with the libraries that compute the pages."""
    parts = [digest(Path(__file__).parent, "*.py"), *map(version, LIBRARIES)]
    return int(hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12], 16)


def depend_on(env: BuildEnvironment, pattern: str) -> None:
    """Note that the page being read is made from the files that match `pattern`, now or later."""
    env.metadata[env.docname].setdefault("inputs", {})[pattern] = digest(Path(env.srcdir), pattern)


def _pages_with_changed_inputs(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    current = functools.cache(functools.partial(digest, Path(app.srcdir)))
    return [
        name
        for name in env.found_docs & env.metadata.keys()
        if any(current(pattern) != noted for pattern, noted in env.metadata[name].get("inputs", {}).items())
    ]


def _all_pages_if_outline_changed(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Titles, labels and citations show on other pages, which Sphinx would leave as they were."""
    targets = env.domaindata["std"]
    outline = (
        {name: title.astext() for name, title in env.titles.items()},
        [dict(targets[kind]) for kind in ("labels", "anonlabels", "objects")],
        {key.key for citation in env.domaindata["cite"]["citation_refs"] for key in citation.targets},
        digest(Path(app.srcdir), "book/reference/bib/*.bib"),
    )
    if outline == getattr(env, "book_outline", None):
        return [
            app.config.root_doc
        ]  # With no page to write, Sphinx would not copy changed styles or scripts.
    env.book_outline = outline  # type: ignore[attr-defined]
    return sorted(env.found_docs)


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", _pages_with_changed_inputs)
    app.connect("env-updated", _all_pages_if_outline_changed)

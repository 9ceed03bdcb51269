"""The order of the book's pages, and their numbers."""

import posixpath

from sphinx.environment import BuildEnvironment

NOT_LESSONS = ("book", "book/data", "book/exercises", "book/reference")


def reading_order(env: BuildEnvironment, first: str = "") -> list[str]:
    """A page, by default the front page, and all the pages under it."""
    first = first or env.config.root_doc
    below = [page for page in env.toctree_includes.get(first, []) if page in env.all_docs]
    return [first, *(page for child in below for page in reading_order(env, child))]


def chapters(env: BuildEnvironment) -> dict[str, list[str]]:
    """Each entry at the top level of the contents, with its pages."""
    firsts = env.toctree_includes.get(env.config.root_doc, [])
    return {first: reading_order(env, first) for first in firsts if first in env.all_docs}


def is_lesson(page: str) -> bool:
    """Whether the page belongs to a chapter."""
    return posixpath.dirname(page) not in NOT_LESSONS


def chapter_number(env: BuildEnvironment, page: str) -> str:
    return ".".join(map(str, env.toc_secnumbers.get(page, {}).get("") or ()))


def numbered_title(env: BuildEnvironment, page: str) -> str:
    number = chapter_number(env, page)
    return f"{number}. {env.titles[page].astext()}" if number else env.titles[page].astext()

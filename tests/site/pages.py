import functools
import re

from bs4 import BeautifulSoup

from autograder.content import content_root
from autograder.exercise.loading import shipped_exercises

ROOT = content_root()
ADDRESS = "https://example.org/regression/"
WRITTEN = re.findall(r"(?:file|root): (\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))
EXERCISES = [f"book/exercises/{name}" for name in shipped_exercises()]
PAGES = WRITTEN + EXERCISES


def source(page):
    return (ROOT / f"{page}.md").read_text(encoding="utf-8")


@functools.cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@functools.cache
def article(site, page):
    """The page without its menus, which are half of it."""
    text = (site / f"{page}.html").read_text(encoding="utf-8")
    return BeautifulSoup(
        re.search(r'(?s)<article class="bd-article".*</article>', text)[0], "html.parser"
    ).article

"""Keeps a page's references true in an edition that has left chapters out or put them in another order."""

import posixpath
import re
from dataclasses import dataclass

LABEL = re.compile(r"^\s*:?(?:name|label): *(\S+)\s*$|^\((\S+)\)=\s*$|\$\$ *\((\S+)\)\s*$", re.MULTILINE)
ROLE = re.compile(
    r"\{(?P<role>doc|ref|numref|eq)\}`(?:(?P<text>[^`<]*?)\s*<(?P<named>[^`>]+)>|(?P<bare>[^`]+))`"
)
LINK = re.compile(r"\[(?P<text>[^\]]*)\]\((?P<target>[^):#\s]+)\.md(?:#[^)\s]*)?\)")
# "Chapter 5 of ..." is another book's.
CHAPTERS = re.compile(r"\b([Cc]hapters?\s+)(\d+(?:(?:,\s+|\s+(?:to|and|or)\s+)\d+)*)\b(?!\s+of\b|\.\d)")
ABOUT_OTHER_BOOKS = ("further-reading", "bibliography")
WHAT_A_ROLE_NAMES = {"ref": "a section", "numref": "a figure or table", "eq": "an equation"}


@dataclass(frozen=True)
class Changes:
    """How an edition differs from the book.

    `left_out` has the title of each missing page, and `labels` what those pages named. `numbers` gives each
    chapter's new number, or 0. The pages in `own` were written with the new numbers.
    """

    left_out: dict[str, str]
    labels: list[str]
    numbers: dict[int, int]
    own: list[str]


def labels_in(text: str) -> list[str]:
    return ["".join(found).lower() for found in LABEL.findall(text)]


def adapted(text: str, page: str, changes: Changes) -> str:
    def missing_title(target: str) -> str:
        path = posixpath.join("/book", posixpath.dirname(page), target)
        return changes.left_out.get(posixpath.normpath(path).removeprefix("/book/"), "")

    def role(found: re.Match[str]) -> str:
        target = found["named"] or found["bare"]
        if found["role"] != "doc":
            is_missing = target.lower() in changes.labels
            return (
                _without_link(found["text"] or WHAT_A_ROLE_NAMES[found["role"]]) if is_missing else found[0]
            )
        title = missing_title(target)
        return _without_link(found["text"] or f"“{title}”") if title else found[0]

    def link(found: re.Match[str]) -> str:
        title = missing_title(found["target"])
        return _without_link(found["text"] or f"“{title}”") if title else found[0]

    if page not in changes.own and not page.endswith(ABOUT_OTHER_BOOKS):
        text = CHAPTERS.sub(lambda found: _renumbered(found, changes.numbers), text)
    return LINK.sub(link, ROLE.sub(role, text))


def _without_link(words: str) -> str:
    return words if words.endswith("of the full book") else f"{words} (not in this course)"


def _renumbered(mention: re.Match[str], numbers: dict[int, int]) -> str:
    old = list(map(int, re.findall(r"\d+", mention[2])))
    is_range = "to" in mention[2]
    covered = range(min(old), max(old) + 1) if is_range else old
    if not all(number in numbers for number in old):
        return mention[0]
    stays_a_range = len({numbers[number] - number for number in covered}) == 1
    if not all(numbers[number] for number in covered) or (is_range and not stays_a_range):
        return f"{mention[0]} of the full book"
    return mention[1] + re.sub(r"\d+", lambda number: str(numbers[int(number[0])]), mention[2])

"""Chooses the assignment to fill in, among the columns of a grade sheet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.errors import UserError
from autograder.tables import heading_key

_RESIT_WORDS = re.compile(r" (resit|retake|re sit|second attempt) ")


@dataclass(frozen=True)
class Wanted:
    """`column` is the title that the instructor gave. Failing that, a title should hold one of `names`.

    `other_names` are those of the course's other exercises, whose columns are never filled unasked.
    """

    column: str = ""
    names: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()


def choose_column(file: str, titles: Mapping[int, tuple[str, ...]], wanted: Wanted) -> int:
    """`titles` has the forms of each column's heading, with the one to show first."""
    if not titles:
        raise UserError(
            f"{file} has no assignment column.", "Add the assignment on the platform, and export again."
        )
    if wanted.column:
        found = [i for i, forms in titles.items() if heading_key(wanted.column) in map(heading_key, forms)]
        cause = f'has no one column called "{wanted.column}"'
    else:
        found = [index for index, forms in titles.items() if _is_ours(forms[0], wanted)]
        cause = "has several assignments"
        if len(titles) == 1:
            ((index, (title, *_)),) = titles.items()
            is_anothers = re.search(r" ex \d", _words(title)) or _longest(title, wanted.other_names)
            found = found if is_anothers else [index]
            cause = f'has only "{title}", which seems to be another assignment'
    if len(found) == 1:
        return found[0]
    listed = "; ".join(forms[0] for forms in titles.values())
    raise UserError(f"{file} {cause}.", f"Choose one with --column: {listed}")


def _is_ours(title: str, wanted: Wanted) -> bool:
    is_resit = bool(_RESIT_WORDS.search(_words(title)))
    ours = _longest(title, tuple(n for n in wanted.names if is_resit == bool(_RESIT_WORDS.search(_words(n)))))
    return ours > _longest(title, wanted.other_names)


def _longest(title: str, names: tuple[str, ...]) -> int:
    """The length of the longest name that a title holds as whole words. "Ex 3.10" does not hold "ex3_1"."""
    held = (words for words in map(_words, names) if words.strip() and words in _words(title))
    return max(map(len, held), default=0)


def _words(text: str) -> str:
    found = re.findall(r"\d+|[^\W\d_]+", text.casefold())
    return f" {' '.join('ex' if word == 'exercise' else word for word in found)} "

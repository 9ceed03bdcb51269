"""Chooses the assignment to fill in, among the columns of a grade sheet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.errors import UserError
from autograder.tables import heading_key

_RESIT_WORDS = re.compile(r" (resit|retake|re sit|second attempt) ")
_TOTAL_WORDS = re.compile(r" (total|overall) ")
_CANVAS_NUMBER = re.compile(r" \(\d+\)$")


@dataclass(frozen=True)
class Wanted:
    """`column` is the title that the instructor gave. Failing that, a title should hold one of `names`.

    The first of `names` is the exercise's id. A total of several exercises has none.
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
            found = found if _seems_anothers(title, wanted) else [index]
            cause = f'has only "{title}", which seems to be another assignment'
    if len(found) == 1:
        return found[0]
    listed = "; ".join(forms[0] for forms in titles.values())
    raise UserError(f"{file} {cause}.", f"Choose one with --column: {listed}")


def is_for_a_total(title: str, wanted: Wanted) -> bool:
    """Whether a column is one that nothing is handed in to. Any other is taken for the exercise's own."""
    return bool(_TOTAL_WORDS.search(_words(title))) and not _is_ours(title, wanted)


def _is_ours(title: str, wanted: Wanted) -> bool:
    ours = _longest(title, tuple(name for name in wanted.names if _is_resit(name) == _is_resit(title)))
    return ours > _longest(title, wanted.other_names)


def _seems_anothers(title: str, wanted: Wanted) -> bool:
    """For ex3_1, "Homework 3.2" and "Quiz 1" do. "Set 3" and "Week 5, homework 3.1" do not."""
    if re.search(r" ex \d", _words(title)) or _longest(title, wanted.other_names):
        return True
    if not wanted.names and is_for_a_total(title, wanted):
        return False
    exercise_id = wanted.names[0] if wanted.names else ""
    ours, theirs = _numbers(exercise_id), _numbers(_CANVAS_NUMBER.sub("", title))
    numbers_fit = ours[: len(theirs)] == theirs or theirs[-len(ours) :] == ours
    return not numbers_fit or _is_resit(title) != _is_resit(exercise_id)


def _is_resit(text: str) -> bool:
    return bool(_RESIT_WORDS.search(_words(text)))


def _numbers(text: str) -> list[str]:
    return [digits.lstrip("0") for digits in re.findall(r"\d+", text)]


def _longest(title: str, names: tuple[str, ...]) -> int:
    """The length of the longest name that a title holds as whole words. "Ex 3.10" does not hold "ex3_1"."""
    held = (words for words in map(_words, names) if words.strip() and words in _words(title))
    return max(map(len, held), default=0)


def _words(text: str) -> str:
    found = re.findall(r"\d+|[^\W\d_]+", text.casefold())
    return f" {' '.join('ex' if word == 'exercise' else word for word in found)} "

"""Notices that another version of this package made an exercise's marks, and what the present one would change."""

import hashlib
from functools import cache

from autograder.content import PACKAGE
from autograder.gradebook.results import Results, StudentResult

# The packages whose code can change a mark.
_JUDGING = ("exercise", "judge", "grading", "notebooks", "record", "repair", "run", "r")


@cache
def present_rules() -> str:
    files = [
        *PACKAGE.glob("*.py"),
        *(path for name in _JUDGING for path in (PACKAGE / name).rglob("*") if path.suffix in (".py", ".R")),
    ]
    code = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    return hashlib.sha256(b"".join(code)).hexdigest()[:32]


def marks_moved(before: Results, after: Results) -> set[str]:
    """The keys of the work whose marks differ. Work that was held had no mark to move."""
    now = after.works
    return {
        key
        for key, old in before.works.items()
        if old.status != "held" and _marks(old) != _marks(now.get(key))
    }


def _marks(result: StudentResult | None) -> object:
    return result and (result.status, {name: mark.score for name, mark in result.marks.items()})

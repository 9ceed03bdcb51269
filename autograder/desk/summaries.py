"""What the search and the gallery need to know of every answer, for which each notebook must be read."""

from collections.abc import Callable

from autograder.course.files import digest_of
from autograder.desk.classroom import Classroom
from autograder.desk.contents import Json, Opened
from autograder.gradebook.records import Outcome

LONGEST_SEARCHED = 3000


class Summaries:
    """A notebook is read again only when its file has changed."""

    def __init__(self) -> None:
        self._read: dict[object, dict[str, tuple[str, str]]] = {}

    def has(self, room: Classroom, code: str) -> bool:
        return bool(self._read) and _edition(room, code) in self._read

    def of(self, room: Classroom, code: str) -> dict[str, Json]:
        edition, key = _edition(room, code), room.keys[code]
        if edition not in self._read:
            self._read[edition] = _read(Opened(room, code))
        return _shown(self._read[edition], room.hide(key), room.outcomes[key])


def summary(opened: Opened) -> dict[str, Json]:
    return _shown(_read(opened), opened.hide, opened.outcome)


def _shown(
    read: dict[str, tuple[str, str]], hide: Callable[[str], str], outcome: Outcome | None
) -> dict[str, Json]:
    """By question. The `group` is equal for answers that can be confirmed together; its first word says why."""
    return {
        name: {"text": hide(text), "group": group or _by_findings(outcome, name)}
        for name, (text, group) in read.items()
    }


def _edition(room: Classroom, code: str) -> object:
    path = room.works[code].notebook
    try:
        return path and (code, (file := path.stat()).st_mtime_ns, file.st_size, *room.rubrics)
    except FileNotFoundError:  # Reading it gives the message.
        return None


def _read(opened: Opened) -> dict[str, tuple[str, str]]:
    """Each answer's text, and its group unless that depends on findings."""
    room, found = opened.room, {}
    for name in room.rubrics:
        content, group = opened.content(name), ""
        if content.is_blank:
            group = "blank"
        elif room.questions[name].kind == "written":
            group = f"identical {digest_of(content.text.casefold().split(), content.pictures)[:16]}"
        found[name] = content.text[:LONGEST_SEARCHED], group
    return found


def _by_findings(outcome: Outcome | None, name: str) -> str:
    findings = outcome.findings.get(name, {}).values() if outcome else []
    if all(finding.passed is None for finding in findings):
        return "unchecked"
    return f"findings {digest_of([finding.text for finding in findings])[:8]}"

"""Reads the sender out of the names that Canvas, Moodle, Blackboard and Brightspace give to files."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import partial

from dateutil import parser as dates

from autograder.downloads.records import Entry, Upload, timed
from autograder.people.roster import Roster
from autograder.people.sender import DEFAULT_GROUP, Sender

NameReader = Callable[[str], Upload | None]

_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_(LATE_)?([A-Za-z0-9]{5})_(?:(\d+)_.+|(?:text|link)\.html)")
_CANVAS_IDS = re.compile(r"(?=(?:^|_)(\d+)_(?:(\d+)_.|(?:text|link)\.html$))")
_MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_(?:file|onlinetext).*")
_MOODLE_BLIND = re.compile(
    r"(participante?|teilnehmer.?in|teilnehmer|deelnemer|peserta|partecipante)?[ _]*\d*", re.IGNORECASE
)
_BLACKBOARD = re.compile(r"(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_.+|\.txt)")
_BRIGHTSPACE = re.compile(r"(\d+)-\d+ ?- (.+?) ?- ([^-]*\d{4}[^-]*?|\d{4}-\d\d-\d\d[^-]*?)(?: ?- .+)?")


def name_readers(entries: list[Entry], exercise_id: str, roster: Roster) -> list[NameReader]:
    """One reader for each platform. The whole download settles what a single name leaves open."""
    names = {part for entry in entries for part in entry.parts}
    return [
        _moodle,
        partial(_blackboard, title=_blackboard_title(names), roster=roster),
        _brightspace,
        partial(_canvas, exercise_id=exercise_id, digits=_usual_canvas_digits(names), roster=roster),
    ]


def _canvas(name: str, exercise_id: str, digits: tuple[int, int], roster: Roster) -> Upload | None:
    if found := _CANVAS_ANONYMOUS.fullmatch(name):
        late, order = bool(found[1] or found[2]), int(found[4]) if found[4] else None
        return Upload(Sender("canvas", f"anon_{found[3]}", anonymous=True), name, late=late, order=order)
    readings = list(_CANVAS_IDS.finditer(name))
    # "ex3_1_40211_ana.ipynb" was named by a person: it is not user 1 with attachment 40211.
    if not readings or name.lower().startswith(exercise_id.lower()):
        return None

    def oddness(reading: re.Match[str]) -> tuple[bool, int]:
        attachment = abs(len(reading[2]) - digits[1]) if reading[2] else 0
        return not roster.on_platform("canvas", reading[1]), abs(len(reading[1]) - digits[0]) + attachment

    # A student's name may end in digits and a file's may start with them, so there can be several readings.
    best = min(readings, key=oddness)
    person = name[: best.start()]
    if re.search(r"[A-Z .-]", person.removesuffix("LATE")) and len(best[2] or "") < 5:
        return None
    late, order = person.endswith("LATE"), int(best[2]) if best[2] else None
    sender = Sender("canvas", best[1], person.removesuffix("LATE").rstrip("_"))
    return Upload(sender, name, late=late, order=order)


def _usual_canvas_digits(names: set[str]) -> tuple[int, int]:
    """How long the user and attachment ids are in this download."""
    readings = [[ids for ids in _CANVAS_IDS.findall(name) if ids[1]] for name in sorted(names)]
    certain = [ids[0] for ids in readings if len(ids) == 1]
    # Where every file's own name starts with digits, the ids are the first long numbers after the student's.
    likely = [long[0] for ids in readings if (long := [pair for pair in ids if len(pair[0]) > 2])]
    lengths = Counter((len(user), len(attachment)) for user, attachment in certain or likely)
    return lengths.most_common(1)[0][0] if lengths else (5, 7)


def _moodle(name: str) -> Upload | None:
    found = _MOODLE.fullmatch(name)
    if not found:
        return None
    blind = bool(_MOODLE_BLIND.fullmatch(found[1]))
    # Only the group of those who are in no other group has no number.
    return Upload(
        Sender("moodle", found[2] or DEFAULT_GROUP, "" if blind else found[1], anonymous=blind), name
    )


def _blackboard(name: str, title: str, roster: Roster) -> Upload | None:
    found = _BLACKBOARD.fullmatch(name)
    if not found:
        return None
    try:
        when = datetime.strptime(found[2], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    # Titles and user names may both hold underscores.
    words = found[1].split("_")
    endings = ["_".join(words[start:]) for start in range(1, len(words))]
    usual = found[1].removeprefix(title) if title and found[1].startswith(title) else words[-1]
    user = next((ending for ending in endings if roster.find(ending) and len(ending) >= len(usual)), usual)
    return timed(Sender("blackboard", user, login=user), name, when)


def _blackboard_title(names: set[str]) -> str:
    """The words that start every name, leaving each at least one word for the user."""
    heads = [found[1].split("_")[:-1] for name in names if (found := _BLACKBOARD.fullmatch(name))]
    shared = ""
    for words in zip(*heads, strict=False):
        if len(set(words)) > 1:
            break
        shared += words[0] + "_"
    return shared


def blackboard_receipt(entry: Entry) -> tuple[str, str] | None:
    """The full name and user name in the text file that Blackboard writes for each attempt."""
    if entry.refusal or entry.size > 100_000 or not re.search(r"_attempt_[\d-]{19}\.txt$", entry.name):
        return None
    found = re.match(r"Name: (.*) \((.+)\)", entry.read().decode("utf-8-sig", errors="replace"))
    return (found[1], found[2]) if found and f"_{found[2]}_attempt_" in entry.name else None


def _brightspace(name: str) -> Upload | None:
    found = _BRIGHTSPACE.fullmatch(name)
    if not found:
        return None
    # Some sites put the institution's id before the name.
    with_id = re.fullmatch(r"(\S*\d\S*) - (.+)", found[2])
    number, person = with_id.groups() if with_id else ("", found[2])
    return timed(Sender("brightspace", found[1], person, number), name, _brightspace_time(found[3]))


def _brightspace_time(text: str) -> datetime | None:
    """None unless the text can mean only one time: 01/02/2026 is never guessed at."""
    found = re.fullmatch(r"(.*\d{4}.*?),?\s+(\d{1,2})[:_.]?(\d\d)\s*([AP]M)?", text.strip(), re.IGNORECASE)
    if not found or not re.search(r"[A-Za-z]{3}|^\d{4}-", found[1]):
        return None
    try:
        return dates.parse(f"{found[1]} {found[2]}:{found[3]} {found[4] or ''}")
    except (ValueError, OverflowError):
        return None

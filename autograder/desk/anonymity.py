"""Keeps who wrote an answer out of what the browser is sent."""

import hmac
import re
from collections.abc import Callable, Iterable
from functools import cache

from autograder.gradebook.results import StudentResult

HIDDEN = "‹hidden›"
_PICTURE = r"base64,[A-Za-z0-9+/=]+"
# Warnings and errors quote paths, and a path holds a login that no roster knows.
_HOME_FOLDER = re.compile(r"((?<![\w+/])/(?:Users|home)/|:[\\/]+Users[\\/]+)[^\\/\n\"']+")
SHORTEST_NUMERIC_ID = 4  # A shorter one, such as 12, is far more often a number in the answer.


def code_for(secret: str, work_key: str) -> str:
    """Stands for a piece of work, and says nothing of whose it is or of its place in the roster."""
    return hmac.new(secret.encode(), work_key.encode(), "sha256").hexdigest()[:16]


def hider(authors: Iterable[StudentResult], common_words: frozenset[str]) -> Callable[[str], str]:
    """Takes the authors' names, ids and addresses out of a text.

    Half of a name is hidden where it has a capital or is part of a path, so that May can write "may". It stays
    if the exercise itself uses that word, so that a Ms Cox can write of a Cox model.
    """
    whole: set[str] = set()
    halves: set[str] = set()
    for author in authors:
        whole |= {author.student_id, author.typed_id or "", author.work_key, author.email, author.group}
        whole |= {alias for sender in author.senders for alias in sender.aliases}
        whole |= set(author.person.former_ids if author.person else ())
        for name in author.person.names if author.person else [author.name]:
            parts = re.findall(r"\w[\w'’-]*", name)
            if parts[1:]:
                whole |= {name, " ".join(parts), " ".join([*parts[1:], parts[0]])}
            halves |= {part for part in parts if part[1:] and part.casefold() not in common_words}
    whole = {text for text in whole if len(text) >= (SHORTEST_NUMERIC_ID if text.isdigit() else 2)}

    @cache
    def pattern() -> re.Pattern[str]:
        either = "|".join(map(re.escape, sorted(whole | halves, key=len, reverse=True)))
        return re.compile(rf"{_PICTURE}|(?<![^\W_])(?<!\d\.)({either})(?![^\W_]|\.\d)", re.IGNORECASE)

    def replacement(found: re.Match[str]) -> str:
        is_half = found[0].lower() in {half.lower() for half in halves}
        beside = found.string[max(0, found.start() - 1) : found.end() + 1]
        is_plain_word = is_half and found[0].islower() and not re.search(r"[/\\_]", beside)
        return found[0] if found[1] is None or is_plain_word else HIDDEN

    def hide(text: str) -> str:
        lowered = text.lower()  # Most answers name nobody, and a pattern for each of 2,000 students is slow.
        is_named = any(each.lower() in lowered for each in whole | halves)
        return _HOME_FOLDER.sub(rf"\1{HIDDEN}", pattern().sub(replacement, text) if is_named else text)

    return hide

"""Turns people's ids and names into folder names, and into keys for comparing them."""

import hashlib
import re
import unicodedata
from functools import lru_cache
from itertools import permutations

_LONGEST_BYTES = 80
_REMEMBERED = 50_000
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def safe_id(text: str) -> str:
    """An id that is safe as a folder name, in a glob, in a URL and in a spreadsheet cell.

    Letters of every script are kept. An id that loses characters gains a digest, so that it stays distinct.
    """
    wanted = "_".join(unicodedata.normalize("NFC", text).split())
    kept = "".join(c if _is_letter(c) or c in "-_.@" else "_" for c in wanted)
    kept = kept.encode()[:_LONGEST_BYTES].decode(errors="ignore").strip("-_.@")
    if kept and kept == wanted and not _WINDOWS_DEVICES.fullmatch(kept):
        return kept
    digest = hashlib.sha256(wanted.encode(errors="replace")).hexdigest()[:6]
    return f"{kept.replace('.', '_') or 'student'}-{digest}"


def printable(text: str) -> str:
    """One spelling for each accent, and nothing that could steer a terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", unicodedata.normalize("NFC", text))


def id_from_name(name: str) -> str:
    return safe_id(re.sub(r"[,.'’]", "", name))


@lru_cache(maxsize=_REMEMBERED)
def id_key(text: str) -> str:
    """Equal for ids that differ only in case, spacing or character width."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def loosely(key: str) -> str:
    """Forgives what gets left off: an email's domain, and the leading zeros that a spreadsheet drops."""
    return key.partition("@")[0].lstrip("0")


@lru_cache(maxsize=_REMEMBERED)
def name_words(name: str) -> tuple[str, ...]:
    """A name's words without case, punctuation or Latin accents."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    return tuple("".join(c if _is_letter(c) else " " for c in plain).split())


def name_key(name: str) -> str:
    """Equal for "Ana Rivera" and "RIVERA, Ana"."""
    return " ".join(sorted(name_words(name)))


@lru_cache(maxsize=_REMEMBERED)
def name_keys(name: str) -> frozenset[str]:
    """The name run together from each of its words, so "Ana Rivera" meets "Rivera, Ana" and "riveraana"."""
    words = name_words(name)
    return frozenset("".join(words[start:] + words[:start]) for start in range(len(words)))


def share_a_name(one: str, other: str) -> bool:
    return not name_keys(one).isdisjoint(name_keys(other)) or not set(name_words(one)).isdisjoint(
        name_words(other)
    )


def is_part_of_name(one: str, other: str) -> bool:
    """Whether one name is the other with words left out, as "Ana Rivera" is of "Ana María Rivera"."""
    shorter, longer = sorted((name_words(one), name_words(other)), key=len)
    pairs = {first + second for first, second in permutations(longer[:8], 2)}
    return bool(shorter) and (set(shorter) <= set(longer) or "".join(shorter) in pairs)


def _is_letter(character: str) -> bool:
    # Marks count: Devanagari and Thai write their vowels with them.
    return unicodedata.category(character)[0] in "LMN"

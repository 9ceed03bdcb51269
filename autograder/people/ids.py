"""Turns people's ids and names into folder names, and into keys for comparing them."""

import hashlib
import re
import unicodedata

_LONGEST_BYTES = 80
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


def id_from_name(name: str) -> str:
    return safe_id(re.sub(r"[,.'’]", "", name))


def id_key(text: str) -> str:
    """Equal for ids that differ only in case, spacing or character width."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def name_words(name: str) -> list[str]:
    """A name's words without case, punctuation or Latin accents."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(c if _is_letter(c) else " " for c in plain).split()


def name_keys(name: str) -> set[str]:
    """The name run together from each of its words, so "Ana Rivera" meets "Rivera, Ana" and "riveraana"."""
    words = name_words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def _is_letter(character: str) -> bool:
    # Marks count: Devanagari and Thai write their vowels with them.
    return unicodedata.category(character)[0] in "LMN"

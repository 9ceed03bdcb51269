"""Puts numbers and reasons into the sentences that people read."""

from collections.abc import Iterable, Sequence


def points(value: float) -> str:
    return f"{round(value, 2):g}"


def counted(count: float, noun: str) -> str:
    shown = points(count)
    return f"{shown} {noun}{'' if shown == '1' else 's'}"


def listed(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def in_one_line(sentences: Iterable[str]) -> str:
    """A sentence that ends in a command has no full stop, and the next one would read as part of the command."""
    parts = list(sentences)
    closed = (part if part.rstrip("\"')").endswith((".", "?", "!")) else f"{part}." for part in parts[:-1])
    return " ".join([*closed, *parts[-1:]])

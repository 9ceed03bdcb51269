"""Writes a page, in place of nothing but an earlier page of ours."""

from pathlib import Path

from autograder.course.files import write_whole
from autograder.errors import UserError


def is_our_page(path: Path) -> bool:
    return path.is_file() and b'<main class="clinreg">' in path.read_bytes()


def write_page(path: Path, page: str) -> None:
    if path.exists() and not is_our_page(path):
        raise UserError(
            f"{path} is already there, and is not a page that clinreg wrote.",
            "Move it, and run the command again.",
        )
    write_whole(path, page)

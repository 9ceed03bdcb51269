"""Decides what `clinreg book` builds, from the folder in which it is run."""

from dataclasses import dataclass
from pathlib import Path

from autograder.content import content_root
from autograder.course.folder import Course
from autograder.site.course_edition import has_own_site


@dataclass(frozen=True)
class Origin:
    """`root` holds the book's source. `course` is given if it has an edition of its own."""

    root: Path
    course: Course | None
    description: str


def find_origin(place: Path) -> Origin:
    copy = next(filter(_is_copy_of_the_book, [place, *place.parents]), None)
    root = copy or content_root()
    book = f"the book in {root}" if copy else f"the installed book in {root}"
    course = Course.around(place)
    if course and has_own_site(course):
        return Origin(root, course, f"the site of the course in {course.root}, from {book}")
    return Origin(root, None, book)


def _is_copy_of_the_book(folder: Path) -> bool:
    return all((folder / name).exists() for name in ("_config.yml", "_toc.yml", "book/_ext/coursebook"))

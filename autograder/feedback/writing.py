"""Writes the feedback for a class."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from autograder.course.folder import Course
from autograder.feedback.archive import archive_entry, new_archive, page_name
from autograder.feedback.page import feedback_page
from autograder.gradebook.missed import item_results
from autograder.gradebook.results import Results, StudentResult
from autograder.pages.saving import is_our_page, write_page


@dataclass(frozen=True)
class Written:
    """`pages` is by student id. `not_in_zip` are those whose platform could not take a file back."""

    folder: Path
    pages: dict[str, Path]
    not_in_zip: tuple[StudentResult, ...]


def write_feedback(
    course: Course, results: Results, reveal: bool = False, zip_to: Path | None = None
) -> Written:
    """A page in `feedback/<exercise>/` for everyone who handed something in."""
    folder = course.root / "feedback" / results.exercise_id
    pages, not_in_zip = {}, []
    items = item_results(course, results.exercise_id) if reveal else None
    with course.locked(), new_archive(zip_to) if zip_to else nullcontext() as archive:
        for student in results.students:
            if student.status in ("missing", "excused"):
                continue
            page = feedback_page(results, student, reveal, items)
            pages[student.student_id] = folder / page_name(student)
            write_page(pages[student.student_id], page.whole)
            if archive:
                entry = archive_entry(results.exercise_id, student, page)
                if entry and entry[0] not in archive.NameToInfo:
                    archive.writestr(*entry)
                elif not (entry and student.group):  # A platform passes a group's one file to every member.
                    not_in_zip.append(student)
        # A page left from an earlier run may show an old mark, or values that are hidden again.
        for path in set(folder.glob("*.html")) - set(pages.values()):
            if is_our_page(path):
                path.unlink()
    return Written(folder, pages, tuple(not_in_zip))

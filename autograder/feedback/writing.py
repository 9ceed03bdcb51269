"""Writes the feedback for a class."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.outputs import Say, outputs_of
from autograder.feedback.archive import (
    archive_entry,
    goes_to_another_member,
    goes_to_whole_group,
    new_archive,
    page_name,
)
from autograder.feedback.page import feedback_page
from autograder.gradebook.missed import item_results
from autograder.gradebook.results import Results, StudentResult
from autograder.pages.saving import make_room


@dataclass(frozen=True)
class Written:
    """`pages` is by student id. `not_in_zip` are those whose platform could not take a file back.

    `other_members` are not in the zip either: a member of their group handed the work in as their own.
    `marked_differently` have another mark than the page that their group gets, as after an extension.
    """

    folder: Path
    pages: dict[str, Path]
    not_in_zip: tuple[StudentResult, ...]
    other_members: tuple[StudentResult, ...]
    marked_differently: tuple[StudentResult, ...]


def write_feedback(
    course: Course, results: Results, reveal: bool = False, zip_to: Path | None = None, say: Say = print
) -> Written:
    """A page in `feedback/<exercise>/` for everyone who handed something in."""
    folder = course.root / "feedback" / results.exercise_id
    students = [student for student in results.students if student.status not in ("missing", "excused")]
    pages = {student.student_id: folder / page_name(student) for student in students}
    not_in_zip, other_members, marked_differently = [], [], []
    packed: dict[str, StudentResult] = {}
    items = item_results(course, results.exercise_id) if reveal else None
    with course.locked(), new_archive(course, zip_to) if zip_to else nullcontext() as archive:
        outputs = outputs_of(course, results.exercise_id, "feedback")
        # A page left from an earlier run may show an old mark, or values that are hidden again.
        make_room(course, outputs, pages.values(), say, old=set(folder.glob("*.html")) - set(pages.values()))
        for student in students:
            page = feedback_page(results, student, reveal, items)
            outputs.write(pages[student.student_id], page.whole.encode())
            if archive and goes_to_another_member(student):
                other_members.append(student)
            elif archive:
                entry = archive_entry(results.exercise_id, student, page)
                if entry and entry[0] not in packed:
                    packed[entry[0]] = student
                    archive.writestr(*entry)
                elif not (entry and goes_to_whole_group(student)):
                    not_in_zip.append(student)
                elif student.score_so_far != packed[entry[0]].score_so_far:
                    marked_differently.append(student)
    return Written(folder, pages, tuple(not_in_zip), tuple(other_members), tuple(marked_differently))

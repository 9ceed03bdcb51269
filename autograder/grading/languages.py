"""The one place that tells, from a file, how it is read and how it would be run."""

from typing import TYPE_CHECKING

from autograder.course.settings import Settings
from autograder.gradebook.work import Work
from autograder.grading import python_work
from autograder.grading.submission import Submission
from autograder.r.reading import read_r_file
from autograder.repair.template import Template

if TYPE_CHECKING:
    from autograder.notebooks.assignment import Assignment


def prepare(
    content: bytes, work: Work, assignment: "Assignment", template: Template, settings: Settings
) -> Submission:
    """Raises `NotANotebook` for a file that can be neither read nor run."""
    if file := read_r_file(content, work.file_name, settings.download_limits):
        from autograder.grading import r_work

        return r_work.prepare(file, work, assignment, template, settings)
    return python_work.prepare(content, work, assignment, template, settings)

"""The class as it stood at one moment: whose work can be marked, under which code, and with what marks."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from autograder.course.files import digest_of
from autograder.course.folder import Course
from autograder.desk.anonymity import code_for, hider
from autograder.desk.handout import Handout, read_handout
from autograder.errors import UserError
from autograder.gradebook.database import connect, transaction
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.marksheet import MarkSheet
from autograder.gradebook.records import Outcome
from autograder.gradebook.results import StudentResult, read_results
from autograder.gradebook.returns import returned_marks


@contextmanager
def open_sheet(course: Course, exercise_id: str, handout: Handout) -> Iterator[MarkSheet]:
    """All that is done to the sheet is stored together, or not at all."""
    with connect(course) as connection, transaction(connection):
        yield MarkSheet(Ledger(connection, exercise_id), handout.points)


def version_of(outcome: Outcome | None, name: str) -> str:
    """Names what a mark is given for: this answer, on this student's data."""
    if outcome is None or outcome.obstacle:
        return ""
    return digest_of(outcome.answers.get(name), outcome.data)[:16]


class Classroom:
    """`works` has what is neither held nor dismissed, by code. Codes are in no meaningful order."""

    def __init__(self, course: Course, exercise_id: str) -> None:
        self.course, self.exercise_id = course, exercise_id
        with course.locked():
            # Stale results are refused here, so nobody marks an answer that is about to be replaced.
            self.results = read_results(course, exercise_id)
            self.handout = read_handout(course, exercise_id)
            with open_sheet(course, exercise_id, self.handout) as sheet:
                self._secret, self.rubrics, self.marks = sheet.secret(), sheet.rubrics, sheet.marks()
                stored = sheet.ledger.works()
                self.returned = returned_marks(sheet.ledger)
        self._stored = stored
        self.outcomes = {key: work.outcome for key, work in stored.items()}
        self.dismissed = {
            key: work.upload.sender for key, work in stored.items() if work.dismissed and work.members
        }
        self.id = self.code("")
        self.keys = {self.code(key): key for key in self.outcomes}
        self.questions = {question.name: question for question in self.results.questions}
        works = {self.code(key): work for key, work in self.results.works.items() if work.marks}
        self.works = dict(sorted(works.items()))
        self.held = {each.work_key: each for each in self.results.students if each.status == "held"}
        self.authors: dict[str, list[StudentResult]] = defaultdict(list)
        for student in self.results.students:
            self.authors[student.work_key].append(student)

    def code(self, work_key: str) -> str:
        return code_for(self._secret, work_key)

    def work(self, code: str) -> StudentResult:
        if code not in self.works:
            raise UserError("This work has been held, dismissed or replaced.", "Reload the page.")
        return self.works[code]

    def version(self, work_key: str, name: str) -> str:
        """Under the secret, because a short id could be guessed from a plain digest of it."""
        return self.seal(version_of(self.outcomes[work_key], name))

    def held_version(self, work_key: str) -> str:
        """Names what a decision is made on: these files, of these people, held for these reasons."""
        work = self._stored[work_key]
        files = work.attempts, work.digest, work.data_id, work.dismissed
        people = [(author.student_id, author.holds) for author in self.authors.get(work_key, ())]
        return self.seal(digest_of(files, work.members, people))

    def seal(self, version: str) -> str:
        return version and self.code(f"version {version}")

    def hide(self, work_key: str) -> Callable[[str], str]:
        return hider(self.authors[work_key], self.handout.words)

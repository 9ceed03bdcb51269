"""The piece of work that is marked."""

from dataclasses import dataclass

from autograder.course.files import digest_of
from autograder.downloads.records import Sender
from autograder.gradebook.records import Outcome
from autograder.people.columns import Student
from autograder.people.roster import Roster

# These platforms know a student by a number of their own, which is no one's student id.
OPAQUE = ("canvas", "moodle", "brightspace")


@dataclass(frozen=True)
class Attempt:
    """The work that counts for a student. `digest` and `file_name` find it among the originals.

    `seen` has the digest of every file received from this student, so that an old download is told from a
    resubmission. The fields from `data_id` on are the instructor's decisions about this very file: whose data
    to mark on, that it is the one that counts, that its doubts are waived, and that it is left out.
    """

    student_id: str
    name: str
    sender: Sender
    digest: str
    file_name: str
    roster_id: str = ""
    seen: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    held: str = ""
    data_id: str = ""
    chosen: bool = False
    accepted: bool = False
    dismissed: bool = False

    def enrolment(self, roster: Roster | None) -> Student | None:
        """Looked up each time, so that a roster added after grading applies without moving any record."""
        if roster is None:
            return None
        if self.roster_id and (student := roster.find(self.roster_id)):
            return student
        on_platform = roster.on_platform(self.sender.platform, self.sender.platform_id)
        return on_platform or (None if self.sender.platform in OPAQUE else roster.find(self.student_id))

    def listed_id(self, roster: Roster | None) -> str:
        """The id to show: the roster's, where the student is on it."""
        student = self.enrolment(roster)
        return student.id if student else self.student_id


@dataclass(frozen=True)
class Work:
    """What one student or group has handed in for an exercise. `key` is nbgrader's student id for it."""

    attempt: Attempt
    outcome: Outcome | None = None

    @property
    def key(self) -> str:
        return self.attempt.student_id

    @property
    def file_name(self) -> str:
        """Empty when nothing that was handed in can be graded."""
        return self.attempt.file_name

    @property
    def held(self) -> str:
        return self.attempt.held

    @property
    def data_id(self) -> str:
        return self.attempt.data_id

    @property
    def dismissed(self) -> bool:
        return self.attempt.dismissed

    def stamp(self, basis: str) -> str:
        """Equal to an outcome's stamp only while that outcome is up to date."""
        return digest_of(basis, self.attempt.digest, self.data_id)

    def is_current(self, basis: str) -> bool:
        return self.outcome is not None and self.outcome.stamp == self.stamp(basis)

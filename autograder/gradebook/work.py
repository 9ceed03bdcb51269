"""The piece of work that is marked."""

from autograder.course.files import digest_of
from autograder.downloads.records import Upload
from autograder.frozen import Frozen
from autograder.gradebook.records import Outcome


class Work(Frozen, frozen=True):
    """The file that counts for a student or a group, as `crediting` last chose it.

    Marks are stored under `key`, which is nbgrader's student id. It stays with `first_attempt` whatever
    becomes of people's ids. `members` are the keys of the people who get the marks. `attempt` holds the file,
    and `attempts` are all that it was chosen from. `file_name` is empty when no file can be graded.
    `unowned` says why the members may not be the right ones. `dismissed` work keeps its marks but is left out.
    `first_members` are their keys and ids at first, or when it was last accepted, if there is a table of groups.
    """

    key: str
    upload: Upload
    first_attempt: int
    digest: str = ""
    file_name: str = ""
    folder: str = ""
    attempt: int = 0
    attempts: tuple[int, ...] = ()
    members: tuple[int, ...] = ()
    group: str = ""
    first_members: tuple[tuple[int, str], ...] = ()
    notes: tuple[str, ...] = ()
    held: str = ""
    unowned: str = ""
    data_id: str = ""
    accepted: bool = False
    dismissed: bool = False
    outcome: Outcome | None = None

    def stamp(self, basis: str) -> str:
        """Equal to an outcome's stamp only while that outcome is up to date."""
        return digest_of(basis, self.digest, self.data_id)

    def is_current(self, basis: str) -> bool:
        return self.outcome is not None and self.outcome.stamp == self.stamp(basis)

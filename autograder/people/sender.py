"""Who a platform says that a file is from."""

import re
from functools import lru_cache
from typing import Literal

from autograder.frozen import Frozen
from autograder.people.ids import id_from_name, id_key, name_words, safe_id

Platform = Literal[
    "canvas", "moodle", "blackboard", "brightspace", "gradescope", "nbgrader", "folders", "flat", "table"
]
# On these, the account is the name of a folder or a file. A person wrote it, as an id or as a name.
LABELLED = ("nbgrader", "folders", "flat")
# These number their accounts themselves. The number is no one's student id, and no student has two.
NUMBERED = ("canvas", "moodle", "brightspace")
KINDS_OF_ID = ("number", "login", "email")
DEFAULT_GROUP = "default"

_GROUP_WORD = "(?:team|group|gruppe|groupe|gruppo|grupo|equipe|equipo|groep|kelompok)"
_GROUP_NAME = re.compile(rf"(?:^| ){_GROUP_WORD}[a-z]?(?: |$)|{_GROUP_WORD}\d+$")


class Sender(Frozen, frozen=True):
    """An account on a platform, with all that the platform says about its owner.

    `exercise` is set where the account means something only in that exercise, as Moodle's numbers do.
    `contested`: the sender is known only by an id, which has stood for two people.
    """

    platform: Platform
    account: str
    name: str = ""
    number: str = ""
    login: str = ""
    email: str = ""
    anonymous: bool = False
    exercise: str = ""
    contested: bool = False

    @property
    def key(self) -> str:
        account = id_key(self.account) if self.platform in LABELLED else self.account
        place = f"{self.platform}:{self.exercise}" if self.exercise else self.platform
        return f"{place}:{account}" if account else place

    @property
    def label(self) -> str:
        return (self.number or self.account) if self.platform in LABELLED else ""

    @property
    def bare_id(self) -> str:
        """The label, or the id in a table of groups that gives nothing else. Such an id may have changed owner."""
        is_bare = self.platform == "table" and not (self.name or self.login or self.email)
        return self.number if is_bare else self.label

    @property
    def aliases(self) -> tuple[str, ...]:
        """The ids that the institution may know this sender by."""
        return tuple(filter(None, (self.label or self.number, self.login, self.email)))

    @property
    def own_id(self) -> str:
        """The id to show while the sender is nobody on the roster."""
        if self.platform in ("canvas", "brightspace") and not self.number:
            return safe_id(self.account)
        if self.aliases:
            return safe_id(self.aliases[0])
        # Moodle's number changes with every assignment, so only the name can follow a student.
        return id_from_name(self.name or f"Participant {self.account}")

    def within(self, exercise_id: str) -> "Sender":
        lasts = self.platform in ("canvas", "blackboard", "brightspace", "gradescope") and not self.anonymous
        return self if lasts else self.changed(exercise=exercise_id)

    def contested_with(self, holder: int) -> "Sender":
        """A sender of its own for new work under this label, which is now the id of the person with that key."""
        return self.changed(account=f"{self.label}~{holder}", number=self.label, contested=True)

    def updated_by(self, newer: "Sender") -> "Sender":
        """Keeps what the newer sighting leaves out."""
        if newer == self:
            return self
        facts = {fact: getattr(newer, fact) or getattr(self, fact) for fact in ("name", *KINDS_OF_ID)}
        anonymous = self.anonymous and newer.anonymous
        return self.changed(**facts, anonymous=anonymous, contested=self.contested or newer.contested)


def sounds_like_a_group(sender: Sender, other_names: tuple[str, ...] = ()) -> bool:
    if sender.platform == "moodle" and sender.account == DEFAULT_GROUP:
        return True
    return _has_a_groups_name(sender.name or sender.label, other_names)


@lru_cache(maxsize=10_000)
def _has_a_groups_name(name: str, others: tuple[str, ...]) -> bool:
    return any(_GROUP_NAME.search(" ".join(name_words(each))) for each in {name, *others})

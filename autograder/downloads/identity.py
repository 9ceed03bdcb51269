"""Gives each sender a student id, from the roster where it is certain who they are."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.downloads.records import Sender
from autograder.people.columns import Student
from autograder.people.ids import id_from_name, id_key, name_words, safe_id
from autograder.people.roster import Roster

Known = Mapping[tuple[str, str], str]
UNLISTED = "Could not be matched to anyone on the roster."


@dataclass(frozen=True)
class Identity:
    student_id: str
    student: Student | None


def identify(senders: list[tuple[Sender, str]], roster: Roster, known: Known) -> list[Identity]:
    """One identity for each (sender, id typed in their notebook). No two senders are given the same id."""
    owners = {id_key(student_id): key for key, student_id in known.items()}
    matches = [_match(sender, typed, roster) for sender, typed in senders]
    matches = [
        (None, 0)
        if student and doubt and _is_another(sender, owners.get(id_key(student.id)))
        else (student, doubt)
        for (sender, _), (student, doubt) in zip(senders, matches, strict=True)
    ]
    claims = Counter(matches)
    students = [
        # Of two senders who seem to be one student, only a surer match than the other's is believed.
        student if claims[student, doubt] == 1 and not any(claims[student, d] for d in range(doubt)) else None
        for student, doubt in matches
    ]
    on_record = [known.get((sender.platform, sender.platform_id)) for sender, _ in senders]
    wanted = [
        student.id if student else _own_id(sender)
        for (sender, _), student in zip(senders, students, strict=True)
    ]
    rivals = Counter(map(id_key, wanted))
    taken = {id_key(student_id) for student_id in on_record if student_id}
    identities = []
    for (sender, _), student, recorded, student_id in zip(senders, students, on_record, wanted, strict=True):
        if not recorded:
            key = id_key(student_id)
            listed = roster.find(student_id)
            clashes = rivals[key] > 1 or _is_another(sender, owners.get(key))
            if key in taken or (not student and (clashes or (listed and id_key(listed.id) == key))):
                student_id = _told_apart(student_id, sender)
            taken.add(id_key(student_id))
        identities.append(Identity(recorded or student_id, student))
    return identities


def _is_another(sender: Sender, owner: tuple[str, str] | None) -> bool:
    """Whether the platform itself numbers this sender differently from the one on record under an id."""
    if (
        owner is None
        or owner[0] != sender.platform
        or sender.platform not in ("canvas", "moodle", "brightspace")
    ):
        return False
    return owner[1] != sender.platform_id and (owner[1] + sender.platform_id).isdigit()


def _own_id(sender: Sender) -> str:
    if sender.platform != "moodle":
        return safe_id(sender.platform_id)
    # Moodle's number changes with every assignment, so only the name can follow a student through the term.
    return id_from_name(sender.name or f"Participant {sender.platform_id}")


def _told_apart(student_id: str, sender: Sender) -> str:
    if sender.platform == "moodle":
        return safe_id(f"{student_id}-{sender.platform_id}")
    return safe_id(f"{sender.platform_id}/{sender.platform}")


def _match(sender: Sender, typed: str, roster: Roster) -> tuple[Student | None, int]:
    """The roster's student, and how much room for doubt there is (0 is none)."""
    if student := roster.on_platform(sender.platform, sender.platform_id):
        return student, 0
    by_person = sender.platform in ("folders", "flat", "nbgrader")
    if (by_person or sender.platform == "blackboard") and (student := roster.find(sender.platform_id)):
        return student, 0 if student.id == sender.platform_id else 1
    name = sender.platform_id if by_person else sender.name
    claimed = roster.find(typed) if typed else None
    # Canvas ids hold for a whole course, so a student with another one is another person.
    namesakes = [s for s in roster.named(name) if not (sender.platform == "canvas" and s.canvas_id)]
    if claimed and claimed in namesakes:
        return claimed, 2
    if len(namesakes) == 1:
        return namesakes[0], 3
    # A typed id alone is not believed where the platform names someone else: it may be from a friend's copy.
    if claimed and not (sender.platform == "canvas" and claimed.canvas_id and not sender.anonymous):
        run_together = "".join(name_words(name))
        shares_a_name = any(word in run_together for word in name_words(claimed.name) if len(word) > 2)
        if sender.anonymous or sender.platform == "flat" or shares_a_name or not claimed.name:
            return claimed, 4
    return None, 0

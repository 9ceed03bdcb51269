"""Which work may be credited to the wrong people, and whose it may be. It is worked out on every reading."""

from collections.abc import Sequence

from autograder.course.folder import Course
from autograder.gradebook.work import Work
from autograder.people.directory import Finder, Person


class Ownership:
    """`doubts` and `regrouped` are by the works' keys. An earlier `accept` waives the first, and not the second.

    `suspects` are the people who may own work that is not credited to them. With `is_anyones`, everybody may.
    `unjoined` may be the same people as some who have work.
    """

    def __init__(self, course: Course, exercise_id: str, finder: Finder, works: Sequence[Work]) -> None:
        self._finder, self._people, self._exercise_id = finder, finder.directory.people, exercise_id
        self._has_roster = bool(course.settings.roster)
        self._sharing = _sharing_the_table(course, exercise_id)
        self.doubts: dict[str, tuple[str, ...]] = {}
        self.regrouped: dict[str, str] = {}
        self.suspects: set[int] = set()
        self.is_anyones = False
        unsure = {
            key for key, person in self._people.items() if person.standing != "listed" or person.candidates
        }
        self.unjoined = [] if self._has_roster else self._unjoined(works)
        for work in works:
            if work.unowned or work.first_members or not unsure.isdisjoint(work.members):
                self._examine(work)
        # Until a member is identified, the others in their group may seem to have no work.
        self.is_anyones |= bool(self.regrouped or (self.suspects and course.groups_file(exercise_id)))

    def about(self, person: Person) -> str:
        maybe = " or ".join(self._people[key].shown for key in person.candidates[:5])
        suggestion = f" This may be {maybe}." if maybe else ""
        return f"{person.doubt}{suggestion} Say who it is with: clinreg who {person.id} STUDENT"

    def _examine(self, work: Work) -> None:
        members, outsider = [self._people[key] for key in work.members], self._outside_sender(work)
        # Accepting work does not say which of the candidates it is from.
        self.suspects.update(*(person.candidates for person in members))
        if not work.accepted:
            has_stranger = self._has_roster and any(it.is_stranger and not it.candidates for it in members)
            self.is_anyones |= has_stranger or bool(work.unowned)
            self.suspects.update([outsider.key] if outsider else [])
        self.doubts[work.key] = (work.unowned,)
        if outsider:
            self.doubts[work.key] += (
                f"It came from the account of {outsider.shown}, who is not in this group.",
            )
        if reason := self._regrouping(work):
            self.regrouped[work.key] = reason

    def _unjoined(self, works: Sequence[Work]) -> list[int]:
        """With no roster, someone from another platform may be one of those who handed in."""
        signs, present = self._finder.known_by, {key for work in works for key in work.members}
        kinds = {signs[key] for key in present if key in signs}
        return [key for key in signs.keys() - present if any(map(signs[key].isdisjoint, kinds))]

    def _outside_sender(self, work: Work) -> Person | None:
        """Canvas names a group's file after the group, but gives the account of a member."""
        sender = work.upload.sender
        if not work.group or sender.platform != "canvas" or sender.anonymous:
            return None
        link = self._finder.directory.links.get(sender.key)
        owner = (
            self._people[link.person] if link else self._finder.enrolled.on_platform("canvas", sender.account)
        )
        return owner if owner and owner.standing != "unlisted" and owner.key not in work.members else None

    def _regrouping(self, work: Work) -> str:
        """An edit to a table that several exercises use may have been meant for only the newest of them."""
        if not (self._sharing and work.first_members and (work.first_members[1:] or work.group)):
            return ""
        # Without a roster, a member who has sent nothing gets a new key when their group's rows change.
        found = (
            self._people.get(key) or (None if self._has_roster else self._finder.find(text))
            for key, text in work.first_members
        )
        first = list(filter(None, found))
        # A mistyped or doubtful id in the table stood for one member, who is no newcomer.
        known = {it.key for it in first if not (it.doubt or (self._has_roster and it.standing == "unlisted"))}
        if known <= set(work.members) and len(work.members) <= len(work.first_members):
            return ""
        return (
            f"This work was first graded for {', '.join(sorted(person.id for person in first))}, and the table of "
            f"groups has been edited since. {self._sharing[0]} uses the same table. If the new groups are not those "
            f"of {self._exercise_id}, give it a table of its own, with its earlier groups. "
            "If they are, accept the work."
        )


def _sharing_the_table(course: Course, exercise_id: str) -> list[str]:
    """The other exercises that use this one's table of groups."""
    if (table := course.groups_file(exercise_id)) is None:
        return []
    tables = {name: it.groups for name, it in course.settings.exercises.items() if name != exercise_id}
    return [name for name, other in tables.items() if (course.root / other).resolve() == table.resolve()]

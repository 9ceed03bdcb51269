"""Compares who a grade sheet says that an account is with who the course takes it for."""

import shlex
from collections.abc import Iterable, Sequence
from functools import cached_property

from autograder.people.columns import Student
from autograder.people.directory import Person
from autograder.people.ids import id_key
from autograder.people.roster import Roster
from autograder.people.sender import KINDS_OF_ID, Sender
from autograder.people.unlisted_groups import is_among


class Contradictions:
    def __init__(self, people: Roster[Person], rows: Sequence[Student]) -> None:
        self._people, self._rows = people, rows

    def between(self, person: Person, sender: Sender, row: Student) -> str:
        """What speaks against the sender being this person, and how to mend it. `row` is the sender's."""
        if (row.canvas_id and row.canvas_id == person.canvas_id) or _share_an_id(row.aliases, person.aliases):
            return ""
        with_its_ids = self._with_ids_of(row)
        if person in with_its_ids:
            return ""
        opening, command = f"Their work is from {sender.key}, who", f"clinreg who {shlex.quote(sender.key)}"
        # After a renumbering, an older sheet has this student's name beside what is now a classmate's id.
        owners = [other for other in with_its_ids if _has_name(other, row) or not _has_name(person, row)]
        if owners := owners or self._with_name_of(row, person):
            student = "STUDENT" if owners[1:] else shlex.quote(owners[0].id)
            shown = " or ".join(owner.shown for owner in owners)
            return f"{opening} is {shown} in the sheet. If the sheet is right: {command} {student}"
        # The sender's own ids were known when the match was made, so the instructor has settled that.
        if _share_an_id(row.aliases, (*person.former_ids, *sender.aliases)):
            return ""
        for in_sheet, in_course in self._comparable_kinds:
            if (theirs := getattr(row, in_sheet)) and (ours := getattr(person, in_course)):
                return (
                    f"{opening} has {theirs} in the sheet, not {ours}. If this is the same student, "
                    f"correct the roster{_or_by_the_sheet(person, sender, row)}. If it is another: {command} --apart"
                )
        return ""

    def _with_ids_of(self, row: Student) -> list[Person]:
        # Someone with no ids is shown under a platform's number, which may look like a student's id.
        found = [person for person in map(self._people.find, row.aliases) if person and person.aliases]
        return list(dict.fromkeys(filter(None, [*found, self._people.on_platform("canvas", row.canvas_id)])))

    def _with_name_of(self, row: Student, person: Person) -> list[Person]:
        named = [] if _has_name(person, row) else self._people.named(row.name)
        return [other for other in named if other.key != person.key and other.standing == "listed"]

    @cached_property
    def _comparable_kinds(self) -> list[tuple[str, str]]:
        """A roster may have other ids than the platform's, such as exam numbers. Those contradict nothing."""
        known = {kind: [getattr(person, kind) for person in self._people.students] for kind in KINDS_OF_ID}
        return [
            (in_sheet, in_course)
            for in_sheet in KINDS_OF_ID
            for in_course in KINDS_OF_ID
            if _share_an_id((getattr(row, in_sheet) for row in self._rows), known[in_course])
        ]


def _or_by_the_sheet(person: Person, sender: Sender, row: Student) -> str:
    """The sheet's ids alone would hold the work, as they are not the roster's. So the match is confirmed first."""
    if sender.account != {"canvas": row.canvas_id, "moodle": row.moodle_id}.get(sender.platform):
        return ""
    confirming = shlex.join(["clinreg", "who", sender.key, person.id])
    return f", or run `{confirming}` and then `clinreg who --sheet FILE` with this sheet"


def _share_an_id(some: Iterable[str], others: Iterable[str]) -> bool:
    return not set(map(id_key, filter(None, some))).isdisjoint(map(id_key, others))


def _has_name(person: Person, row: Student) -> bool:
    """True also if either has no name. Names learnt from `clinreg who` do not count, as that may be the error."""
    return not (person.name and row.name) or is_among([row.name], [person.name])

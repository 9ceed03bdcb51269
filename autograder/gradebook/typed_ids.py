"""Compares the id typed into each notebook with the people who get its marks.

Work is judged on the data of the id typed, so a typo costs nothing. A classmate's id means a classmate's
numbers, and a person must look. This depends on the whole class, so it is worked out afresh on every reading.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.gradebook.work import Work
from autograder.people.directory import Finder
from autograder.people.groups import group_key
from autograder.people.ids import id_key, name_keys


@dataclass(frozen=True)
class IdFinding:
    """A `note` changes nothing. A `doubt` holds the work until it is accepted."""

    note: str = ""
    doubt: str = ""


NO_FINDING = IdFinding()


def check_typed_ids(works: Iterable[Work], finder: Finder) -> dict[str, IdFinding]:
    """By the works' keys. The usual work, with its own id that nobody else typed, is left out."""
    typists: dict[str, list[Work]] = defaultdict(list)
    for work in works:
        if work.outcome and work.outcome.typed_id:
            typists[work.outcome.typed_id].append(work)
    people = finder.directory.people
    return {
        work.key: _compare(typed, work, [other for other in sharing[:5] if other is not work], finder)
        for typed, sharing in typists.items()
        for work in sharing
        if sharing[1:] or not people[work.members[0]].answers_to(typed)
    }


def _compare(typed: str, work: Work, others: list[Work], finder: Finder) -> IdFinding:
    members = [finder.directory.people[key] for key in work.members]
    is_own = any(member.answers_to(typed) for member in members)
    rivals = [finder.directory.people[other.members[0]] for other in others]
    also = f"The id in the notebook, {typed}, was also typed by {', '.join(rival.id for rival in rivals[:3])}"
    shared = IdFinding(doubt=also + (" and others." if rivals[3:] else "."))
    if is_own:
        # If the typed id was all that told this sender from a namesake, it cannot do so when both typed it.
        has_namesake = any(name_keys(rival.name) & name_keys(members[0].name) for rival in rivals)
        link = finder.directory.links.get(work.upload.sender.key)
        is_in_doubt = has_namesake and link is not None and link.evidence == "name and id"
        return shared if is_in_doubt else NO_FINDING
    if members[0].doubt or work.unowned:
        return NO_FINDING
    is_the_groups = bool(work.group) and group_key(typed) == group_key(work.group)
    if not is_the_groups and (owner := finder.find(typed)):
        return IdFinding(doubt=f"The id typed in the notebook, {typed}, belongs to {owner.shown}.")
    if rivals:
        return shared
    if members[0].aliases and not work.group and id_key(typed) != id_key(work.key):
        return IdFinding(
            note=f"The id typed was {typed}, not {members[0].id}. The work was marked on its data."
        )
    return NO_FINDING

"""Which person on the roster a sender is. A name alone never overrides an id that disagrees."""

import re
from collections.abc import Mapping

from autograder.frozen import Frozen
from autograder.people.columns import Student
from autograder.people.directory import Evidence, Finder, Link, Person
from autograder.people.ids import id_key, is_part_of_name, name_key, share_a_name
from autograder.people.sender import KINDS_OF_ID, Sender


class Match(Frozen, frozen=True):
    """A person with the evidence; or a doubt with the people it may be; or neither, for a stranger."""

    person: Person | None = None
    evidence: Evidence = "none"
    doubt: str = ""
    candidates: tuple[Person, ...] = ()


def match_all(links: Mapping[str, Link], finder: Finder) -> dict[str, Match]:
    """Moodle gives a student a new number in each exercise. Senders that differ only in that are matched once."""
    matches: dict[str, Match] = {}
    alike: dict[object, Match] = {}
    for key, link in links.items():
        sender = link.sender
        if sender.platform != "moodle" or finder.enrolled.on_platform("moodle", sender.account):
            matches[key] = _match(link, finder)
            continue
        unnumbered = sender.changed(account="", exercise="")
        facts = unnumbered, *link.seen.values(), link.person, link.evidence, link.excluded
        matches[key] = alike.get(facts) or alike.setdefault(facts, _match(link, finder))
    return matches


def _match(link: Link, finder: Finder) -> Match:
    found = _by_platform(link, finder) or _by_id(link, finder) or _by_name(link, finder)
    found = found or _by_typed_id(link, finder) or Match()
    if found.person and found.person.key in link.excluded:
        return Match()
    if found.candidates and all(person.key in link.excluded for person in found.candidates):
        return Match()
    return found


def ids_disagree(one: Sender | Student, other: Sender | Student) -> bool:
    """Whether the two have ids of one kind, and none in common."""
    if {id_key(text) for text in one.aliases} & {id_key(text) for text in other.aliases}:
        return False
    return any(getattr(one, kind) and getattr(other, kind) for kind in KINDS_OF_ID)


def _by_platform(link: Link, finder: Finder) -> Match | None:
    sender = link.sender
    person = finder.enrolled.on_platform(sender.platform, sender.account)
    if person is None:
        return None
    # Moodle gives numbers from the same range to groups, and to students in other assignments.
    if sender.platform == "moodle" and sender.name and person.name:
        named = _named(link, finder)
        if person not in named and (named or not share_a_name(sender.name, person.name)):
            return None
    return Match(person, "platform")


def _by_id(link: Link, finder: Finder) -> Match | None:
    sender = link.sender
    found = _unique([finder.enrolled_as(text) for text in sender.aliases])
    # A loose file with no id in its name is labelled by the id typed in it.
    if not found or (sender.platform == "flat" and sender.anonymous):
        return None
    if passed_on := _passed_on(sender.bare_id, sender, found[0], finder):
        return passed_on
    if sender.contested:
        holders = _unique([*found, *finder.formerly(sender.aliases[0])])
        return Match(doubt=f"The id {sender.aliases[0]} has stood for two people.", candidates=holders)
    if len(found) > 1:
        return Match(
            doubt=f"The ids {' and '.join(sender.aliases)} are different people's.", candidates=found
        )
    named = _named(link, finder) if sender.name and found[0].name else ()
    if named and found[0] not in named:
        doubt = f"The name {sender.name} and the id {sender.aliases[0]} are different people's."
        return Match(doubt=doubt, candidates=(*named, *found))
    if (
        sender.name
        and found[0].name
        and not (finder.enrolled_as(sender.email) or finder.enrolled_as(sender.login))
    ):
        # The number may date from before a renumbering, and on Gradescope a student may have typed it.
        is_reused = id_key(sender.number) in finder.reused_ids and named != found
        is_typed = sender.platform == "gradescope" and not any(
            share_a_name(sender.name, n) for n in found[0].names
        )
        if is_reused or is_typed:
            doubt = f"The name {sender.name} does not show that the id {sender.number} is this sender's."
            return Match(doubt=doubt, candidates=_unique([*found, *named]))
    return Match(found[0], "id")


def _by_name(link: Link, finder: Finder) -> Match | None:
    sender = link.sender
    # A Canvas id lasts, so a student who has another one is another person.
    on_canvas = sender.platform == "canvas" and not sender.anonymous
    named = tuple(person for person in _named(link, finder) if not (on_canvas and person.canvas_id))
    named = tuple(person for person in named if person.key not in link.excluded)
    if not named:
        return None
    possible = tuple(person for person in named if not ids_disagree(sender, person))
    if not possible:
        return Match(doubt=f"The name is on the roster, but not with {sender.aliases[0]}.", candidates=named)
    confirmed = [person for person in possible if any(map(person.answers_to, link.typed))]
    if link.evidence == "name and id" and (still := [p for p in confirmed if p.key == link.person]):
        confirmed = still
    elif len(possible) > 1 and finder.reused_ids.issuperset(link.typed):
        confirmed = []  # The id may have been typed while it was the other's.
    if len(confirmed) == 1:
        return Match(confirmed[0], "name and id")
    if len(possible) > 1:
        return Match(doubt=f"{len(possible)} students have the name {named[0].name}.", candidates=possible)
    (person,) = possible
    for typed in link.typed:
        # It may be a typing error, or the id of a namesake who is not on the roster yet.
        if person.number and _shape(typed) == _shape(person.number) and not finder.enrolled_as(typed):
            doubt = f"The name is on the roster, but not with the id typed in the notebook, {typed}."
            return Match(doubt=doubt, candidates=possible)
    return Match(person, "name")


def _by_typed_id(link: Link, finder: Finder) -> Match | None:
    """Anyone can type a classmate's id, so it needs the name to agree or a person to confirm it."""
    sender = link.sender
    claimed = _unique([finder.enrolled_as(typed) for typed in link.typed])
    if not claimed:
        return None
    person = claimed[0]
    if len(claimed) == 1 and sender.platform == "flat" and sender.anonymous:
        return _passed_on(link.typed[0], sender, person, finder) or Match(person, "typed id")
    has_other_account = sender.platform == "canvas" and person.canvas_id and not sender.anonymous
    if len(claimed) == 1 and not (has_other_account or ids_disagree(sender, person)):
        names = link.names or (sender.label,)
        if any(is_part_of_name(name, listed) for name in names for listed in person.names):
            return Match(person, "name and id")
    who = "The platform hides the name" if sender.anonymous else "The sender is not on the roster"
    return Match(
        doubt=f"{who}, and the id typed in the notebook belongs to {person.shown}.", candidates=claimed
    )


def _passed_on(text: str, sender: Sender, holder: Person, finder: Finder) -> Match | None:
    """A doubt, if all that names the sender is an id that was another's after the exercise was released."""
    people = finder.directory.people
    others = [
        owner
        for owner in finder.earlier_owners(text, sender)
        if owner.key != holder.key
        # One who had no work is forgotten on leaving the roster, and has a new key on coming back.
        if owner.key in people or owner.had_namesake or name_key(owner.name) != name_key(holder.name)
    ]
    if not (text and others):
        return None
    since = (
        "the table of groups may have been written"
        if sender.platform == "table"
        else f"{sender.exercise} was released"
    )
    doubt = (
        f"The id {text} was {others[0].name or 'another student'}'s, and changed owner after {since}. "
        f"To settle all such work: `clinreg who --old-ids {sender.exercise}`, or --new-ids."
    )
    return Match(doubt=doubt, candidates=_unique([holder, *(people.get(owner.key) for owner in others)]))


def _named(link: Link, finder: Finder) -> tuple[Person, ...]:
    names = link.names or (link.sender.label,)
    return _unique([person for name in names for person in finder.enrolled.named(name)])


def _unique(people: list[Person | None]) -> tuple[Person, ...]:
    return tuple({person.key: person for person in people if person}.values())


def _shape(text: str) -> str:
    return re.sub(r"\d", "0", re.sub(r"[^\W\d_]", "a", id_key(text)))

"""Links every sender to a person. A link that rests on a name is looked at again when more is known."""

from collections import Counter, defaultdict
from dataclasses import replace

from autograder.people.directory import EVIDENCE, Directory, Finder, Link, Person
from autograder.people.ids import id_key, name_keys, safe_id
from autograder.people.matching import Match, match_all
from autograder.people.namesakes import SharedNames
from autograder.people.sender import NUMBERED
from autograder.people.strangers import Strangers

_WEAKNESS = {evidence: place for place, evidence in enumerate(EVIDENCE)}
_SAID = ("instructor", "upgrade")


def resolve(directory: Directory) -> None:
    in_question = {key: link for key, link in directory.links.items() if _is_open(directory, link)}
    matches = match_all(in_question, Finder(directory))
    matches |= _contests(directory, matches)
    shared_names = SharedNames(directory.links.values())
    matches |= _under_shared_names(directory, matches, shared_names)
    for key, found in matches.items():
        if found.person:
            _link(directory, key, found)
    _place_strangers(
        directory, {key: found for key, found in matches.items() if not found.person}, shared_names
    )
    _tidy(directory)


def _is_open(directory: Directory, link: Link) -> bool:
    person = directory.people.get(link.person)
    if person is None:
        return True
    return link.evidence not in _SAID and (
        person.standing == "unlisted" or link.evidence not in ("platform", "id")
    )


def _contests(directory: Directory, matches: dict[str, Match]) -> dict[str, Match]:
    """New matches for senders who claim a person that another sender has a claim to."""
    claims: dict[int, list[tuple[Link, int]]] = defaultdict(list)
    for key, link in directory.links.items():
        found = matches.get(key) or Match(directory.people[link.person], link.evidence)
        if found.person and link.sender.platform != "table":
            claims[found.person.key].append((link, _WEAKNESS[found.evidence]))
    contested = {}
    for person_key, claimants in claims.items():
        person = directory.people[person_key]
        accounts = [(link.sender.platform, link.sender.exercise) for link, _ in claimants]
        for (link, weakness), account in zip(claimants, accounts, strict=True):
            sender = link.sender
            if weakness <= _WEAKNESS["id"] or sender.key not in matches:
                continue
            if weakness == _WEAKNESS["typed id"]:
                if any(other is not link and sender.exercise in other.seen for other, _ in claimants):
                    doubt = f"Only the id typed says that this file is from {person.id}, who has other work."
                    contested[sender.key] = Match(doubt=doubt, candidates=(person,))
            elif sender.platform in NUMBERED and accounts.count(account) > 1:
                contested |= _between_accounts(link, weakness, claimants, person)
    return contested


def _between_accounts(
    link: Link, weakness: int, claimants: list[tuple[Link, int]], person: Person
) -> dict[str, Match]:
    sender = link.sender
    strongest = min(
        theirs
        for other, theirs in claimants
        if other is not link
        and (other.sender.platform, other.sender.exercise) == (sender.platform, sender.exercise)
    )
    was_confirmed = (link.person, link.evidence) == (person.key, "name and id") and not sender.exercise
    if weakness < strongest or (weakness == strongest and was_confirmed):
        return {}
    if strongest < weakness == _WEAKNESS["name"]:
        return {sender.key: Match()}
    doubt = f"Two {sender.platform.title()} accounts both seem to be {person.id}."
    return {sender.key: Match(doubt=doubt, candidates=(person,))}


def _under_shared_names(
    directory: Directory, matches: dict[str, Match], shared: SharedNames
) -> dict[str, Match]:
    """A lasting account has been weighed against a namesake's. One that holds for one exercise has not."""
    doubts = {}
    for key, found in matches.items():
        sender = directory.links[key].sender
        if (
            found.evidence == "name"
            and found.person
            and sender.exercise
            and shared.keys & name_keys(sender.name or sender.label)
        ):
            doubt = f"Two students have handed in work under the name {found.person.name}."
            doubts[key] = Match(doubt=doubt, candidates=(found.person,))
    return doubts


def _link(directory: Directory, key: str, found: Match) -> None:
    assert found.person
    link = directory.links[key]
    if (link.person, link.evidence) == (found.person.key, found.evidence):
        return
    before = directory.people.get(link.person)
    if before and before.standing == "unlisted" and before.key != found.person.key:
        link = link.changed(first_id=before.id)
        if before.founder == key:
            directory.people[before.key] = replace(before, founder="", candidates=(found.person.key,))
    directory.links[key] = link.changed(person=found.person.key, evidence=found.evidence)


def _place_strangers(directory: Directory, unmatched: dict[str, Match], shared_names: SharedNames) -> None:
    if not unmatched:
        return
    people, strangers = directory.people, Strangers(shared_names)
    for key, link in list(directory.links.items()):
        own = people.get(link.person)
        if key not in unmatched:
            if own and own.standing == "unlisted":
                strangers.add(link, own)
            continue
        itself = (own.key,) if own and own.founder == key else ()
        found = unmatched[key]
        found = found if found.doubt else strangers.match(link.changed(excluded=link.excluded + itself))
        if found.person is None:
            sender = link.sender
            if own is None or not itself:
                own = Person("", key=directory.new_key(), standing="unlisted", founder=key)
            candidates = tuple(person.key for person in found.candidates if person.key not in link.excluded)
            own = replace(own, name=sender.name or own.name, email=sender.email, login=sender.login)
            own = replace(own, number=sender.label or sender.number, doubt=found.doubt, candidates=candidates)
            people[own.key], found = own, Match(own)
        _link(directory, key, found)
        strangers.add(link, people[directory.links[key].person])


def _tidy(directory: Directory) -> None:
    """Removes the people whose senders have all been matched to others, and gives everyone a distinct id."""
    people, links = directory.people, directory.links
    for key, link in links.items():
        person = people[link.person]
        # What the instructor joined to a stranger goes with that stranger's first sender.
        while person.standing == "unlisted" and not person.founder:
            person = people[person.candidates[0]]
            links[key] = link.changed(person=person.key, first_id=people[link.person].id)
    with_work = {link.person for link in links.values()}
    for person in list(people.values()):
        if person.standing == "unlisted" and person.key not in with_work:
            del people[person.key]
    others = [person for person in people.values() if person.standing != "listed"]
    taken = {id_key(person.id) for person in people.values() if person.standing == "listed"}
    wanted = Counter(id_key(links[person.founder].sender.own_id) for person in others if not person.id)
    for person in sorted(others, key=lambda person: not person.id):
        sender = links[person.founder].sender if person.founder in links else None
        shown = person.id or (sender.own_id if sender else "")
        if id_key(shown) in taken or (not person.id and wanted[id_key(shown)] > 1):
            mark = sender.account if sender and sender.platform == "moodle" else person.standing
            shown = safe_id(f"{shown}-{mark}")
        if id_key(shown) in taken:
            shown = safe_id(f"{shown}-{person.key}")
        taken.add(id_key(shown))
        candidates = tuple(key for key in person.candidates if key in people)
        doubt = person.doubt if candidates else ""
        if (shown, candidates, doubt) != (person.id, person.candidates, person.doubt):
            people[person.key] = replace(person, id=shown, candidates=candidates, doubt=doubt)

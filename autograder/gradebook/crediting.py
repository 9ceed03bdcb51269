"""From attempts, decisions and who is who to the pieces of work to mark, and who gets the marks of each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from zoneinfo import ZoneInfo

from autograder.course.files import digest_of
from autograder.downloads.attempts import Attempt
from autograder.downloads.choosing import Decision, choose
from autograder.downloads.latest import Choice
from autograder.gradebook.work import Work
from autograder.people.directory import Directory, Link
from autograder.people.groups import Group, Groups
from autograder.people.ids import id_key, name_keys, safe_id
from autograder.people.sender import Sender, sounds_like_a_group

# By a sender's key: their person's key, and whatever else about them can change how their attempts are credited.
Grounds = dict[str, tuple[int, str]]


@dataclass(frozen=True)
class HandedIn:
    """All that is on record for one exercise."""

    exercise_id: str
    attempts: Sequence[Attempt]
    decisions: Sequence[Decision]
    groups: Groups
    zone: ZoneInfo | None = None

    def sightings(self) -> Iterator[tuple[Sender, tuple[str, ...]]]:
        """Each sender who is a person, with the ids typed. A group's typed id says nothing about one member."""
        for attempt in self.attempts:
            if not self.groups.sending_as(attempt.upload.sender):
                typed = () if attempt.upload.partners or attempt.supplied else attempt.typed_ids
                yield from ((sender, typed) for sender in attempt.upload.senders)
        yield from ((member, ()) for group in self.groups.all for member in group.members)


def grounds_of(
    directory: Directory, links: Iterable[Link], exercise_id: str, likely_groups: Collection[str]
) -> Grounds:
    """It must change whenever `_Owners` would credit a sender's attempts differently, and seldom otherwise."""
    grounds: Grounds = {}
    for link in links:
        sender, key, person = link.sender, link.sender.key, directory.people[link.person]
        facts = ""
        if (
            person.standing == "unlisted"
            or key in likely_groups
            or sounds_like_a_group(sender, link.seen[exercise_id].names)
        ):
            facts = repr((person.id, person.standing, person.names, link.evidence, key in likely_groups))
        elif sender.platform == "gradescope":  # It names partners, whose work is called by their ids.
            facts = person.id
        grounds[key] = person.key, facts
    return grounds


def credit(
    handed_in: HandedIn, directory: Directory, likely_groups: Collection[str], before: Mapping[str, Work]
) -> dict[str, Work]:
    """Chooses for each person among the attempts made by them or their group. Those who agree share a work.

    The attempts may be those of only some people. The works of all the others are then left out.
    """
    owners = _Owners(handed_in, directory, likely_groups)
    attempts_of: dict[int, list[Attempt]] = defaultdict(list)
    for attempt in handed_in.attempts:
        for person in owners.of(attempt):
            attempts_of[person].append(attempt)
    decisions_on: dict[int, list[int]] = defaultdict(list)
    for place, decision in enumerate(handed_in.decisions):
        for number in decision.seen:
            decisions_on[number].append(place)

    sharing: dict[Choice, list[int]] = defaultdict(list)
    for person, attempts in attempts_of.items():
        places = sorted({place for attempt in attempts for place in decisions_on.get(attempt.number, ())})
        decisions = [handed_in.decisions[place] for place in places]
        sharing[choose(attempts, decisions, handed_in.exercise_id, handed_in.zone)].append(person)

    works = []
    for choice, members in sharing.items():
        among = {attempt.number: attempt for person in members for attempt in attempts_of[person]}
        works.append(owners.work(choice, tuple(members), [among[number] for number in sorted(among)]))
    given = {attempt.number for attempt in handed_in.attempts}
    theirs = {key: work for key, work in before.items() if work.first_attempt in given}
    return _with_keys(works, directory, theirs, before.keys())


class _Owners:
    def __init__(self, handed_in: HandedIn, directory: Directory, likely_groups: Collection[str]) -> None:
        self._directory, self._groups, self._exercise_id = directory, handed_in.groups, handed_in.exercise_id
        self._group_of = {person: group for group in self._groups.all for person in self._members(group)}
        self._likely_groups = likely_groups

    def of(self, attempt: Attempt) -> list[int]:
        if group := self._group(attempt):
            return self._members(group)
        return self._people(attempt.upload.senders)

    def work(self, choice: Choice, members: tuple[int, ...], attempts: Sequence[Attempt]) -> Work:
        file, group = choice.file, self._group(choice.attempt)
        names = "+".join(self._directory.people[person].id for person in members)
        unowned = (
            self._worked_apart(group, attempts) if group else "" if members[1:] else self._unowned(choice)
        )
        is_by_table = group or (self._groups.all and not unowned)
        return Work(
            "",
            choice.upload,
            attempts[0].number,
            digest=file.digest or digest_of(choice.held),
            file_name=file.name if file.found.is_readable else "",
            folder=choice.attempt.folder,
            attempt=choice.attempt.number,
            attempts=tuple(attempt.number for attempt in attempts),
            members=members,
            group=group.name if group else names if len(members) > 1 else "",
            first_members=self._directory.with_ids(members) if is_by_table else (),
            notes=choice.notes,
            held=choice.held,
            unowned=unowned,
            data_id=choice.data_id,
            accepted=choice.accepted,
            dismissed=choice.dismissed,
        )

    def _group(self, attempt: Attempt) -> Group | None:
        sender = attempt.upload.sender
        if attempt.upload.partners:
            return None
        return self._groups.sending_as(sender) or self._group_of.get(self._directory.links[sender.key].person)

    def _members(self, group: Group) -> list[int]:
        return self._people(group.members)

    def _people(self, senders: Sequence[Sender]) -> list[int]:
        return list(dict.fromkeys(self._directory.links[sender.key].person for sender in senders))

    def _worked_apart(self, group: Group, attempts: Sequence[Attempt]) -> str:
        """A group has one set of data. Members who never used the same id are probably not one group."""
        typed: dict[str, set[str]] = defaultdict(set)
        for attempt in attempts:
            if not attempt.supplied:
                typed[attempt.upload.sender.key].update(map(id_key, attempt.typed_ids))
        by_sender = [ids - {""} for ids in typed.values() if any(ids)]
        if len(by_sender) < 2 or set.intersection(*by_sender):
            return ""
        return (
            f"Members of {group.name} handed in work with different ids typed: "
            f"{', '.join(sorted(set.union(*by_sender))[:5])}. If they are not one group, correct the table."
        )

    def _unowned(self, choice: Choice) -> str:
        sender = choice.attempt.upload.sender
        person = self._directory.person_of(sender)
        is_said = self._directory.links[sender.key].evidence in ("instructor", "upgrade")
        is_their_name = any(name_keys(sender.name or sender.label) & name_keys(name) for name in person.names)
        is_known = person.standing != "unlisted"
        sounds_so = sounds_like_a_group(sender) and not (
            is_said or (is_known and (is_their_name or not sender.name))
        )
        if sounds_so or (sender.key in self._likely_groups and not choice.attempt.format_1):
            return (
                f"This seems to be the work of a group, {sender.name or sender.label}, whose members are not known."
                f' List them in a table, and set groups = "groups.csv" under [exercises.{self._exercise_id}]'
                " in course.toml. If it is one student's work, accept it."
            )
        if is_said or is_known:
            return ""
        if choice.attempt.is_nameless:
            return f"Nothing says whose {choice.file.path} is. Say so with: clinreg who {person.id} STUDENT"
        if self._groups.all:
            return (
                f"No group in the table has the name or the member {sender.name or person.id}. Correct the table, "
                "or accept the work as one student's."
            )
        return ""


def _with_keys(
    works: list[Work], directory: Directory, before: Mapping[str, Work], in_use: Iterable[str]
) -> dict[str, Work]:
    """Gives each work the key that holds its marks. A key that nobody claims keeps its marks, left out."""
    started_by: dict[int, list[Work]] = defaultdict(list)
    for old in before.values():
        started_by[old.first_attempt].append(old)
    keyed: dict[str, Work] = {}
    waiting: list[Work] = []
    # First those who keep the file that they had, so that the marks stay with it.
    for only_the_same_file in (True, False):
        works, waiting = (works if only_the_same_file else waiting), []
        for work in works:
            theirs = [
                old for number in work.attempts for old in started_by.get(number, ()) if old.key not in keyed
            ]
            theirs = [old for old in theirs if old.digest == work.digest or not only_the_same_file]
            if old_work := min(theirs, key=lambda old: old.dismissed, default=None):
                keyed[old_work.key] = work.changed(
                    key=old_work.key,
                    first_attempt=old_work.first_attempt,
                    first_members=old_work.first_members or work.first_members,
                )
            else:
                waiting.append(work)
    keyed |= {key: old.changed(members=(), dismissed=True) for key, old in before.items() if key not in keyed}
    taken = set(map(id_key, in_use)) if waiting else set()
    for work in waiting:
        sender = work.upload.sender
        # nbgrader's own commands know a submission by its folder.
        wanted = sender.label if sender.platform == "nbgrader" else directory.people[work.members[0]].id
        wanted = safe_id(work.group.replace("+", "-") or wanted)
        names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        key = next(name for name in names if id_key(name) not in taken)
        taken.add(id_key(key))
        keyed[key] = work.changed(key=key, first_attempt=work.attempt)
    return keyed

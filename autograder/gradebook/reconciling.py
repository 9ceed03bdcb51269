"""Keeps each exercise's works in line with its attempts and decisions, and with who is who."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property

from autograder.course.files import digest_of
from autograder.course.folder import Course
from autograder.gradebook.attempts import read_attempts, read_decisions, save_attempts
from autograder.gradebook.crediting import Grounds, HandedIn, credit, grounds_of
from autograder.gradebook.database import from_text, to_text, transaction
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.people import read_directory, save_directory
from autograder.gradebook.work import Work
from autograder.people.directory import Directory
from autograder.people.groups import Groups, read_groups
from autograder.people.unlisted_groups import likely_groups


def reconcile(course: Course, ledger: Ledger, has_news: bool = False) -> Directory:
    """Credits the work again where anything that it rests on has changed, and gives the directory.

    `has_news` says that attempts or decisions have just been saved. Do both in one transaction.
    """
    return reconcile_all(course, [ledger], has_news)


def reconcile_all(course: Course, ledgers: Sequence[Ledger], has_news: bool = False) -> Directory:
    connection = ledgers[0].connection
    with nullcontext() if connection.in_transaction else transaction(connection):
        directory, exercises = read_directory(course, connection), [_Crediting(course, it) for it in ledgers]
        # A new sender in one exercise can put another's in doubt, so all are met before any is credited.
        if sum(each.meet_senders(directory) for each in exercises if has_news or each.has_new_settings):
            save_directory(connection, directory)
        links = directory.links_by_exercise()
        for each in exercises:
            likely = likely_groups(directory.people, links, each.name)
            each.bring_into_line(
                directory, grounds_of(directory, links[each.name], each.name, likely), likely
            )
    return directory


class _Crediting:
    """The gradebook notes what an exercise was last credited on: its settings, a space, and its senders' grounds."""

    def __init__(self, course: Course, ledger: Ledger) -> None:
        self._course, self._ledger, self.name = course, ledger, ledger.exercise_id
        self._table = course.groups_file(self.name)
        groups = hashlib.sha256(self._table.read_bytes()).hexdigest() if self._table else ""
        self._settings = digest_of(groups, str(course.settings.time_zone))
        query = "SELECT grounds FROM clinreg_credited WHERE exercise = ?"
        (noted,) = ledger.connection.execute(query, [self.name]).fetchone() or ("",)
        settings, _, self._noted_grounds = str(noted).partition(" ")
        self.has_new_settings = settings != self._settings
        self._everything: HandedIn | None = None

    def meet_senders(self, directory: Directory) -> bool:
        """Says whether the directory changed. Everyone is then to be credited again."""
        self._everything = self._handed_in()
        return directory.meet(self.name, self._everything.sightings())

    def bring_into_line(self, directory: Directory, grounds: Grounds, likely: Collection[str]) -> None:
        text = to_text(grounds)
        if not self._everything and text == self._noted_grounds:
            return
        before = self._ledger.works(with_outcomes=False)
        handed_in = self._everything or self._handed_in(
            self._in_question(directory, grounds, before.values())
        )
        self._save(handed_in, credit(handed_in, directory, likely, before), before)
        self._ledger.connection.execute(
            "INSERT OR REPLACE INTO clinreg_credited VALUES (?, ?)", [self.name, f"{self._settings} {text}"]
        )

    @cached_property
    def _groups(self) -> Groups:
        return read_groups(self._table, self.name) if self._table else Groups()

    def _in_question(self, directory: Directory, grounds: Grounds, works: Iterable[Work]) -> set[int]:
        """The attempts of everyone who has gained, lost or changed a sender, and of those who work with them."""
        noted: Grounds = from_text(self._noted_grounds, Grounds, f"records of {self.name}")
        people = {person for _, (person, _) in noted.items() ^ grounds.items()}
        groups = ({directory.links[member.key].person for member in it.members} for it in self._groups.all)
        people = people.union(*(members for members in groups if members & people))
        # Partners share an attempt, and each may have others.
        numbers: set[int] = set()
        others = [work for work in works if work.members]
        while joining := [
            w for w in others if people.intersection(w.members) or numbers.intersection(w.attempts)
        ]:
            numbers.update(*(work.attempts for work in joining))
            keys = {work.key for work in joining}
            others = [work for work in others if work.key not in keys]
        return numbers

    def _handed_in(self, numbers: Collection[int] | None = None) -> HandedIn:
        attempts = list(read_attempts(self._ledger, numbers).values())
        decisions, zone = read_decisions(self._ledger), self._course.settings.time_zone
        return HandedIn(self.name, attempts, decisions, self._groups, zone)

    def _save(self, handed_in: HandedIn, works: Mapping[str, Work], before: Mapping[str, Work]) -> None:
        # A new attempt's files go in the folder of the work that it joins.
        folders = {number: key for key, work in works.items() if work.members for number in work.attempts}
        unplaced = (attempt for attempt in handed_in.attempts if not attempt.folder)
        save_attempts(self._ledger, (replace(it, folder=folders[it.number]) for it in unplaced))
        placed = (
            work if work.folder else work.changed(folder=folders[work.attempt]) for work in works.values()
        )
        self._ledger.save_works(work for work in placed if work != before.get(work.key))

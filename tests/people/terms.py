"""Plays a random term in a real course, and keeps the truth about it in a few plain lists."""

import hashlib
import itertools
import random
from collections import defaultdict
from dataclasses import dataclass, field
from string import ascii_lowercase

from autograder.course.release import marking_basis
from autograder.downloads.records import UNTOUCHED
from autograder.export.totals import read_totals
from autograder.gradebook.attempts import read_attempts
from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.reconciling import reconcile
from autograder.gradebook.results import results_in
from autograder.grading import decisions, identities
from autograder.people.groups import read_groups
from tests.people import classroom
from tests.people.classroom import EXERCISES, blank, version_in, work

PLATFORMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope", "folders")
# The others give no order, so their downloads are first graded in the order in which they were made.
ORDERED = ("canvas", "blackboard", "brightspace", "gradescope")
ROSTERS = ("ids", "emails", "lines", "gradebook")
GIVEN, FAMILY = ("Ana", "Wei", "Zoë"), ("Rivera", "Li", "van Berg")


@dataclass(eq=False)
class Human:
    number: int
    name: str
    listed_name: str
    id: str
    is_listed: bool = True

    @property
    def email(self):
        return f"u{self.number}@example.edu"


@dataclass(eq=False)
class Sent:
    """One upload. `version` is empty unless it holds sound work."""

    serial: int
    exercise: str
    authors: tuple
    version: str
    typed: str
    content: bytes
    is_graded: bool = False


@dataclass
class Download:
    exercise: str
    uploads: list
    path: object


@dataclass
class Tally:
    """How much happened, so that a run which tests nothing cannot pass."""

    marks_checked: int = 0
    held_at_the_end: int = 0
    credited_unasked: int = 0
    events: dict = field(default_factory=lambda: defaultdict(int))


def credited_afresh(course, ledger):
    """After a change of who is who, the course credits only the people concerned. This credits everyone."""
    ledger.connection.execute("BEGIN")
    reconcile(course, ledger, has_news=True)
    works = ledger.works()
    ledger.connection.execute("ROLLBACK")
    return works


class Term:
    def __init__(self, seed, room, tally):
        self.random, self.room, self.tally = random.Random(seed), room, tally
        self.platform = self.random.choice(PLATFORMS)
        self.style = self.random.choice(ROSTERS[: 4 if self.platform == "canvas" else 3])
        self.humans, self.uploads, self.downloads, self.log = [], [], [], []
        self.basis, self.read, self.read_at = marking_basis(room.course, EXERCISES[0]), {}, -1
        self.serials = itertools.count(1)
        self.senders, self.authors, self.marks, self.dismissed = {}, {}, {}, {}
        self.has_roster = self.style == "lines" or self.random.random() < 0.75
        for _ in range(self.random.randint(3, 6)):
            self.humans.append(self.new_human())
        self.table_has_emails, self.in_table = self.random.random() < 0.5, {}
        self.groups = self.make_groups()
        self.write_roster()

    def play(self):
        weights = {
            self.hand_in: 12,
            self.download: 6,
            self.grade_again: 2,
            self.rename: 1,
            self.edit_roster: 3,
        }
        weights |= {self.mark: 3, self.dismiss: 1, self.accept: 1, self.say_who: 1}
        for event in self.random.choices(list(weights), list(weights.values()), k=40):
            event()
        for download in self.downloads:
            if not all(sent.is_graded for sent in download.uploads):
                self.grade(download)
        self.finish()

    def note(self, kind, *facts):
        self.tally.events[kind] += 1
        self.log.append((kind, *facts))

    # The class.

    def new_human(self):
        number, name = 100 + len(self.humans), self.new_name()
        return Human(number, name, name, f"s{number}")

    def new_name(self):
        return f"{self.random.choice(GIVEN)} {self.random.choice(FAMILY)}"

    def make_groups(self):
        """The last exercise is group work, where the platform has it."""
        if self.platform not in ("canvas", "moodle", "gradescope") or not self.has_roster:
            return {}
        if self.platform != "gradescope":
            self.room.settings(f'[exercises.{EXERCISES[-1]}]\ngroups = "groups.csv"')
        return {
            f"Team {'AB'[n]}": tuple(self.humans[2 * n : 2 * n + 2])
            for n in range(min(2, len(self.humans) // 2))
        }

    def write_table(self):
        """The instructor sometimes brings the ids in the table of groups up to date, and sometimes forgets."""
        members = [(name, human) for name, humans in self.groups.items() for human in humans]
        if self.platform == "gradescope" or not members or not all(human.is_listed for _, human in members):
            return
        if self.in_table and self.random.random() < 0.5:
            return
        has_emails = self.table_has_emails
        rows = [f"{name},{human.id}" + f",{human.email}" * has_emails for name, human in members]
        self.room.write("groups.csv", "\n".join(["group,id" + ",email" * has_emails, *rows]))
        groups = read_groups(self.room.root / "groups.csv", EXERCISES[-1]).all
        senders = [sender.key for group in groups for sender in group.members]
        self.in_table = {
            key: self.in_table.get(key, human) for key, (_, human) in zip(senders, members, strict=True)
        }
        self.note("table", rows)

    def write_roster(self):
        listed = [human for human in self.humans if human.is_listed]
        if self.style == "lines":
            for human in self.humans:
                human.id = str(listed.index(human) + 1) if human.is_listed else ""
        rows = {
            "emails": ("id,name,email", lambda h: f"{h.id},{h.listed_name},{h.email}"),
            "gradebook": ("Student,ID,SIS User ID", lambda h: f"{h.listed_name},{40000 + h.number},{h.id}"),
        }
        header, row = rows.get(self.style, ("id,name", lambda h: f"{h.id},{h.listed_name}"))
        if self.has_roster:
            self.room.roster("\n".join([header, *map(row, listed)]))
            self.log.append(("roster", [(h.number, h.id, h.listed_name) for h in listed]))
            self.write_table()

    def rename(self):
        human = self.random.choice(self.humans)
        letters = self.random.choice("abcdefghij") + ascii_lowercase[human.number % 26]
        human.name = f"{human.name.split()[0]} Newname{letters}"
        self.note("rename", human.number, human.name)
        if self.random.random() < 0.5:
            human.listed_name = human.name
            self.write_roster()
            self.check()

    def edit_roster(self):
        listed = [human for human in self.humans if human.is_listed]
        change = self.random.choice(
            ["join", "join unlisted", "leave", "return", "sort", "add", "new id", "swap ids"]
        )
        if change.startswith("join"):
            human = self.new_human()
            human.is_listed = change == "join"
            self.humans.insert(self.random.randint(0, len(self.humans)), human)
        elif change == "leave" and len(listed) > 2:
            self.random.choice(listed).is_listed = False
        elif change == "return":
            self.random.choice(self.humans).is_listed = True
        elif change == "sort" and (
            self.style != "lines" or len({h.listed_name for h in listed}) == len(listed)
        ):
            # Namesakes who exchange line numbers would leave the file as it was.
            self.random.shuffle(self.humans)
        elif change == "new id" and self.style != "lines":
            self.random.choice(listed).id = f"s{500 + next(self.serials)}"
        elif change == "swap ids" and self.style != "lines" and self.has_roster:
            one, other = self.random.sample(listed, 2)
            if one.listed_name != other.listed_name:
                one.id, other.id = other.id, one.id
        self.has_roster |= change == "add"
        self.note(f"roster: {change}")
        self.write_roster()
        self.check()

    # The platform.

    def hand_in(self):
        exercise, human = self.random.choice(EXERCISES), self.random.choice(self.humans)
        if not human.id:
            return
        in_group = [
            members for members in self.groups.values() if human in members and exercise == EXERCISES[-1]
        ]
        authors = in_group[0] if in_group else (human,)
        earlier = [
            sent
            for sent in self.uploads
            if (sent.exercise, sent.authors) == (exercise, authors) and sent.version
        ]
        serial = next(self.serials)
        kind = self.random.choice(["new"] * 6 + ["damaged", "blank", "saved again", "went back"])
        if kind == "went back" and earlier and self.platform != "folders":
            old = self.random.choice(earlier)
            version, typed, content = old.version, old.typed, old.content
        elif kind == "saved again" and earlier:
            version, typed = earlier[-1].version, earlier[-1].typed
            content = work(typed, version, saved=serial)
        elif kind in ("damaged", "blank"):
            version, typed, content = "", "", (blank() if kind == "blank" else b'{"cells": [') + b" " * serial
        else:
            kind, version, typed = "new", f"v{serial}", self.typed_by(human)
            content, self.authors[version] = work(typed, version), authors
        self.uploads.append(Sent(serial, exercise, authors, version, typed, content))
        self.note(f"upload: {kind}", exercise, [author.number for author in authors], version, typed)

    def typed_by(self, human):
        """Nothing could tell a student who types a namesake's id from that namesake, so none does."""
        names = {human.name, human.listed_name}
        others = [h.id for h in self.humans if h.id and not names & {h.name, h.listed_name}]
        slips = [f"s9{human.number % 100:02}", *others] if self.style != "lines" else [human.id]
        return self.random.choice(slips) if self.random.random() < 0.15 else human.id

    def download(self):
        exercise = self.random.choice(EXERCISES)
        uploads = [sent for sent in self.uploads if sent.exercise == exercise and sent.authors[0].id]
        if self.platform not in ("blackboard", "brightspace"):
            uploads = list({sent.authors: sent for sent in uploads}.values())
        if self.random.random() < 0.3:
            uploads = [sent for sent in uploads if self.random.random() < 0.6]
        if not uploads:
            return
        if self.platform == "gradescope":
            members = [[(h.name, h.id, h.email) for h in sent.authors] for sent in uploads]
            submissions = (
                (s.serial, s.serial, s.content, *who) for s, who in zip(uploads, members, strict=True)
            )
            files = classroom.gradescope(*submissions)
        else:
            files = {self.file_name(sent): sent.content for sent in uploads}
        for sent in uploads:
            self.senders[hashlib.sha256(sent.content).hexdigest()] = sent.authors
        self.downloads.append(Download(exercise, uploads, self.room.zip(files)))
        self.note("download", exercise, list(files))
        if self.platform not in ORDERED or self.random.random() < 0.7:
            self.grade(self.downloads[-1])

    def file_name(self, sent):
        human = sent.authors[0]
        group = next((name for name, members in self.groups.items() if members == sent.authors), "")
        given, _, family = human.name.partition(" ")
        run_together = (group or family + given).replace(" ", "").lower()
        day, when = 1 + sent.serial // 12, f"Dec {1 + sent.serial // 11}, 2026 {1 + sent.serial % 11}00 AM"
        participant = 1000 * EXERCISES.index(sent.exercise) + human.number + bool(group)
        return {
            "canvas": f"{run_together}_{40000 + human.number}_{9900000 + sent.serial}_a.ipynb",
            "moodle": f"{group or human.name}_{participant + 500 * (not group)}_assignsubmission_file/a.ipynb",
            "blackboard": f"Set_u{human.number}_attempt_2026-12-{day:02}-{sent.serial % 12:02}-00-00_a.ipynb",
            "brightspace": f"{70000 + human.number}-5 - {human.name} - {when} - a.ipynb",
            "folders": f"{human.id}/a.ipynb",
        }[self.platform]

    # The instructor, who always tells the truth.

    def grade(self, download):
        self.note("grade", download.exercise, download.path.name)
        self.room.grade(download.path, download.exercise)
        for sent in download.uploads:
            sent.is_graded = True
        self.check()

    def grade_again(self):
        if self.downloads:
            self.grade(self.random.choice(self.downloads))

    def someone(self, wanted):
        exercise = self.random.choice(EXERCISES)
        found = [result for result in self.results(exercise).values() if wanted(result)]
        return exercise, self.random.choice(found) if found else None

    def mark(self):
        exercise, result = self.someone(lambda result: result.marks)
        if result:
            self.room.mark(result, 1, exercise, comment=version_in(result))
            self.marks[version_in(result)] = exercise
            self.note("mark", exercise, result.student_id, version_in(result))

    def dismiss(self):
        self.say_who()
        exercise, result = self.someone(lambda result: result.marks and result.person.standing == "listed")
        if result:
            authors = self.authors[version_in(result)]
            decisions.dismiss(self.room.course, exercise, result.student_id)
            self.note("dismiss", exercise, result.student_id)
            if self.platform in ORDERED and self.random.random() < 0.5:
                self.dismissed[exercise, authors] = self.graded(exercise, authors)[-1]
            else:
                decisions.accept(self.room.course, exercise, result.student_id)

    def accept(self):
        self.say_who()
        exercise, result = self.someone(
            lambda result: result.holds and result.file_name and UNTOUCHED not in result.holds[0]
        )
        if result and result.person.standing == "listed" and self.is_only_theirs(exercise, result):
            decisions.accept(self.room.course, exercise, result.student_id)
            self.note("accept", exercise, result.student_id)
            self.check()

    def is_only_theirs(self, exercise, result):
        human = next(h for h in self.humans if h.is_listed and h.id == result.student_id)
        return all(who is human for _, who, person in self.links() if person == result.person)

    def links(self):
        """Each sender's key, who they really are, and whom the course takes them for."""
        course, found = self.room.course, {}
        with connect(course) as connection:
            for exercise in EXERCISES:
                ledger = Ledger(connection, exercise)
                directory = reconcile(course, ledger)
                for attempt in read_attempts(ledger).values():
                    authors = self.senders[attempt.files[0].digest]
                    if len(authors) == len(attempt.upload.senders):
                        found |= {s.key: who for s, who in zip(attempt.upload.senders, authors, strict=True)}
        found |= self.in_table
        return [(key, who, directory.people[directory.links[key].person]) for key, who in found.items()]

    def say_who(self):
        while self.has_roster:
            wrong = [
                (key, who)
                for key, who, person in self.links()
                if who.is_listed and (person.standing, person.id) != ("listed", who.id)
            ]
            if not wrong:
                return
            key, who = wrong[0]
            identities.identify(self.room.course, key, who.id)
            self.note("who", key, who.id)

    # The truth.

    def results(self, exercise):
        """As they stand, after grading whatever a decision or the roster has made count."""
        if self.read_at != len(self.log):
            course, self.read, self.read_at = self.room.course, {}, len(self.log)
            with connect(course) as connection:
                for name in EXERCISES:
                    ledger = Ledger(connection, name)
                    self.read[name] = results_in(course, ledger)
                    assert ledger.works() == credited_afresh(course, ledger)
                    if not all(w.dismissed or w.is_current(self.basis) for w in ledger.works().values()):
                        self.room.grade(None, name)
                        self.read[name] = self.room.graded
        return {result.student_id: result for result in self.read[exercise].students}

    def graded(self, exercise, authors):
        return [s for s in self.uploads if (s.exercise, s.authors) == (exercise, authors) and s.is_graded]

    def check(self):
        """No mark is under the wrong id, and no one person in the course has two people's marks."""
        listed = {human.id: human for human in self.humans if human.is_listed and self.has_roster}
        owners = {}
        for exercise in EXERCISES:
            for result in self.results(exercise).values():
                if result.marks:
                    authors = set(self.authors[version_in(result)])
                    may_be = {listed[result.student_id]} if result.person.standing == "listed" else authors
                    owners[result.person.key] = owners.get(result.person.key, may_be) & authors
                    assert owners[result.person.key], (exercise, result.student_id, version_in(result))
                    comment = result.marks["fit_plot"].comment
                    assert not comment or set(self.authors[comment]) == authors, (
                        exercise,
                        result.student_id,
                        comment,
                    )
                    self.tally.marks_checked += 1

    def finish(self):
        """Once everyone is listed and every doubt is answered, each has the marks of their latest sound work."""
        for exercise in EXERCISES:
            statuses = [result.status for result in self.results(exercise).values() if result.work_key]
            self.tally.held_at_the_end += statuses.count("held")
            self.tally.credited_unasked += len(statuses) - statuses.count("held")
        self.has_roster = True
        for human in self.humans:
            if not human.is_listed:
                human.is_listed = True
                self.write_roster()
                self.check()
        self.write_roster()
        self.say_who()
        for exercise in EXERCISES:
            expected = {human.id: "" for human in self.humans}
            for authors in {sent.authors for sent in self.uploads if sent.exercise == exercise}:
                sent = self.graded(exercise, authors)
                if last := self.dismissed.get((exercise, authors)):
                    sent = [s for s in sent if s.serial > last.serial and s.version != last.version]
                sound = [upload.version for upload in sent if upload.version]
                expected |= {author.id: sound[-1] for author in authors if sound}
            for result in self.results(exercise).values():
                if result.status == "held" and expected[result.student_id]:
                    decisions.accept(self.room.course, exercise, result.student_id)
                    self.note("accept", exercise, result.student_id)
            results = self.results(exercise)
            assert {name: version_in(r) if r.marks else "" for name, r in results.items()} == expected, (
                exercise
            )
            for result in results.values():
                if result.marks and version_in(result) in self.marks:
                    assert result.marks["fit_plot"].by_hand, (exercise, result.student_id)
            (totals,), _ = read_totals(self.room.course, [exercise], auto_only=False)
            assert totals.marks == {r.person.key: (r.status, r.total) for r in results.values()}
        self.check()

"""The instructor's word on a student's work, and on who a sender is."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.downloads.attempts import Attempt
from autograder.downloads.choosing import Decision, choose
from autograder.downloads.records import Upload, in_utc
from autograder.errors import UserError
from autograder.gradebook.attempts import read_decisions
from autograder.gradebook.database import transaction
from autograder.gradebook.people import save_directory
from autograder.gradebook.results import StudentResult
from autograder.gradebook.work import Work
from autograder.grading.arrivals import Arrivals
from autograder.grading.pipeline import grade_one, open_exercise, runner_on_demand
from autograder.grading.submitted import Submitted, works_with
from autograder.people.directory import Finder, Link, Person, Sighting
from autograder.people.groups import group_key
from autograder.people.sender import LABELLED, Sender


class WorkKey(str):
    """Names a work where a student's id is taken. After a renumbering, the same text may be another student's id."""


@dataclass(frozen=True)
class Copy:
    """One file that was handed in. `accept(..., file=path)` makes it the one that counts."""

    path: Path
    file_name: str
    counts: bool
    submitted_at: datetime | None = None
    problem: str = ""


def copies(course: Course, exercise_id: str, student: str) -> list[Copy]:
    """Every file that a student, or their group, has handed in. Its content is the student's own."""
    with open_exercise(course, exercise_id) as arrivals:
        work = _require(arrivals, student)
        found: dict[str, Copy] = {}
        for attempt in (arrivals.attempts[number] for number in work.attempts):
            when = in_utc(attempt.upload.submitted_at, course.settings.time_zone)
            for file in attempt.files:
                path, counts = arrivals.path_of(attempt, file), file.digest == work.digest
                if file.digest and path.is_file():
                    found.setdefault(
                        file.digest[:16], Copy(path, file.name, counts, when, file.found.problem)
                    )
            folder = arrivals.path_of(attempt, attempt.files[0]).parent
            for path in sorted(folder.glob("[!.]*-*")) if attempt.format_1 else ():
                digest, _, name = path.name.partition("-")
                found.setdefault(digest, Copy(path, name, False))
    return list(found.values())


def accept(
    course: Course,
    exercise_id: str,
    student: str,
    file: Path | None = None,
    *,
    data_id: str = "",
    sandbox: bool = True,
) -> tuple[StudentResult, float]:
    """Lets held work count as it is, or grades `file` in its place. `data_id` says whose data to mark on.

    Gives the student's result and the exercise's maximum.
    """
    if data_id and read_release(course, exercise_id).salt is None:
        raise UserError(f"Everyone has the same data for {exercise_id}.", "Leave out --id.")
    with runner_on_demand(course, sandbox) as runner, open_exercise(course, exercise_id) as arrivals:
        work = _find(arrivals, student)
        arrivals.take_submitted(only=work.key if work else student)
        if file is None:
            arrivals.record([], [_as_it_is(arrivals, student, data_id)])
            work = _require(arrivals, student)
        else:
            attempts, decision = _in_its_place(arrivals, student, file)
            arrivals.record(attempts, [replace(decision, data_id=data_id)])
            works = arrivals.ledger.works(with_outcomes=False)
            # A newcomer's file may be matched to someone whom the course knows by another id.
            work = _find(arrivals, student) or works_with(works.values(), {attempts[0].number})[0]
        if work.first_members:
            with transaction(arrivals.ledger.connection):
                members = arrivals.directory.with_ids(work.members)
                arrivals.ledger.save_works([work.changed(first_members=members)])
        return grade_one(arrivals, runner, work.key)


def dismiss(course: Course, exercise_id: str, student: str) -> list[Person]:
    """Leaves work out, and gives the people whose it is. Its files and marks are kept for `accept`."""
    with open_exercise(course, exercise_id) as arrivals:
        work = _require(arrivals, student)
        arrivals.record([], [replace(_standing(arrivals, work), dismissed=True)])
        return [arrivals.directory.people[key] for key in work.members]


def has_new_file(course: Course, exercise_id: str, key: str) -> bool:
    """Whether a work's folder in submitted/ has a file that is not on record. `accept` would take it in."""
    with open_exercise(course, exercise_id) as arrivals:
        works = arrivals.ledger.works(with_outcomes=False)
        return bool(Submitted(course, exercise_id).with_news(arrivals.attempts, works, only=key))


def members_of(course: Course, exercise_id: str, student: str) -> list[Person]:
    """All who share a student's work."""
    with open_exercise(course, exercise_id) as arrivals:
        return [arrivals.directory.people[key] for key in _require(arrivals, student).members]


def _as_it_is(arrivals: Arrivals, student: str, data_id: str) -> Decision:
    work = _require(arrivals, student)
    if not work.file_name:
        raise UserError(
            f"{student} has no notebook that can be graded. {work.held}",
            f"When you have one: clinreg accept {arrivals.exercise_id} {student} FILE",
        )
    # Marks on other data, or of work that was dismissed, are new and may raise new doubts.
    if work.dismissed and not data_id:
        return replace(_standing(arrivals, work), dismissed=False)
    return Decision(
        work.attempts, work.attempt, work.digest, accepted=not data_id, data_id=data_id or work.data_id
    )


def _standing(arrivals: Arrivals, work: Work) -> Decision:
    """The decision that made this file count, if there is one, now on all the work's attempts."""
    mine = [d for d in read_decisions(arrivals.ledger) if d.attempt in work.attempts]
    stands = mine and (work.accepted or work.data_id or mine[-1].digest == work.digest)
    return replace(mine[-1], seen=work.attempts) if stands else Decision(work.attempts)


def _in_its_place(arrivals: Arrivals, student: str, path: Path) -> tuple[list[Attempt], Decision]:
    """The instructor's choice of file. The time and the platform's ids stay those on record."""
    found = arrivals.read(path).attempts
    senders = {a.upload.sender.key for a in found if a.upload.sender.platform not in LABELLED}
    if len(senders) > 1:
        raise UserError(
            f"{path} holds the work of {len(senders)} students.",
            f"Nothing was changed. Give only the file that is {student}'s.",
        )
    choice = choose([replace(a, number=n) for n, a in enumerate(found)], [], arrivals.exercise_id)
    file = choice.file
    if not file.found.is_readable or (choice.held and not file.found.problem):
        raise UserError(
            choice.held.partition(" Ask the student which")[0], "Nothing was changed. Give one notebook."
        )
    work, number = _find(arrivals, student), max(arrivals.attempts, default=0) + 1
    if work is None:
        arrival = max((attempt.arrival for attempt in arrivals.attempts.values()), default=0) + 1
        first = Attempt(Upload(_newcomer(arrivals, student), file.name), (file,), number, arrival)
        return [first], Decision((number,), number, file.digest)
    for attempt in (arrivals.attempts[known] for known in work.attempts):
        if any(file.digest == known.digest for known in attempt.files):
            return [attempt], Decision(work.attempts, attempt.number, file.digest)
    supplied = Attempt(work.upload, (replace(file, upload_name=""),), number, supplied=True)
    return [supplied], Decision((*work.attempts, number), number, file.digest)


def _find(arrivals: Arrivals, student: str) -> Work | None:
    """By a person's id, a group's name, or a `WorkKey`."""
    ledger = arrivals.ledger
    if isinstance(student, WorkKey):
        return next((work for work in ledger.works(only=student).values() if work.members), None)
    if person := Finder(arrivals.directory).find(student):
        return ledger.work_of(person.key)
    works = (work for work in ledger.works(with_outcomes=False).values() if work.members)
    return next((work for work in works if work.group and group_key(work.group) == group_key(student)), None)


def _require(arrivals: Arrivals, student: str) -> Work:
    if work := _find(arrivals, student):
        return work
    raise UserError(
        f"{student} has no submission on record for {arrivals.exercise_id}.",
        f"Use the id shown by: clinreg grade {arrivals.exercise_id}",
    )


def _newcomer(arrivals: Arrivals, student: str) -> Sender:
    """The sender of a file that the instructor gives for someone who has handed nothing in."""
    directory, exercise_id = arrivals.directory, arrivals.exercise_id
    person = Finder(directory).find(student)
    if person is None:
        if arrivals.course.settings.roster:
            raise UserError(
                f"{student} is not on the roster.", "Check the id, or add the student to the roster."
            )
        return Sender("flat", student).within(exercise_id)
    sender = Sender("flat", f"{person.id}~{person.key}", number=person.id).within(exercise_id)
    directory.links[sender.key] = Link(sender, {exercise_id: Sighting()}, person.key, "instructor")
    with transaction(arrivals.ledger.connection):
        save_directory(arrivals.ledger.connection, directory)
    return sender

"""Adds up a term's exercises. A total appears only when every part of it is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from autograder.course.settings import Settings
from autograder.errors import UserError
from autograder.export.sheets import Sheet
from autograder.export.totals import Totals
from autograder.export.writing import Rows, Value
from autograder.gradebook.results import StudentResult, senders_by_person
from autograder.gradebook.standings import Status
from autograder.people.directory import Directory, Person
from autograder.people.sender import Sender

_MOST_URGENT_FIRST: tuple[Status, ...] = ("held", "needs_marking", "missing", "graded", "excused")


class Part(NamedTuple):
    """One exercise in a student's term, after any resit. `share` is of its maximum, and None until it is known."""

    exercise_id: str
    status: Status
    share: float | None = None
    note: str = ""
    is_resit: bool = False


@dataclass(frozen=True)
class Term:
    """`exercises` leaves out the resits. `parts` are by student id, in the same order.

    `given_zero` are the students whose total counts missing work as 0.
    """

    exercises: Sequence[Totals]
    weights: Sequence[float]
    students: tuple[StudentResult, ...]
    parts: dict[str, list[Part]]
    given_zero: tuple[str, ...] = ()

    @property
    def total_max(self) -> float:
        return round(sum(self.weights), 6)


def add_up(
    results: Sequence[Totals], directory: Directory, settings: Settings, missing_as_zero: bool = False
) -> Term:
    ids = [exercise.exercise_id for exercise in results]
    _refuse_lone_resits(ids, settings)
    exercises = [exercise for exercise in results if not settings.of(exercise.exercise_id).resit_of]
    weights = _weights(exercises, settings)
    resits = {
        name: [each for each in results if settings.of(each.exercise_id).resit_of == name] for name in ids
    }
    senders = senders_by_person(directory)
    students, parts_of, given_zero = [], {}, []
    for key in set().union(*(exercise.marks for exercise in results)):
        person, parts = directory.people[key], []
        for exercise in exercises:
            part = _part(exercise, key)
            for resit in resits[exercise.exercise_id]:
                part = _after_resit(part, _part(resit, key), settings)
            parts.append(part)
        # While other work is held or unmarked, there is no total for a 0 to count in.
        is_waiting = any(
            weight and part.status in ("held", "needs_marking")
            for part, weight in zip(parts, weights, strict=True)
        )
        has_zero = missing_as_zero and not is_waiting and any(part.status == "missing" for part in parts)
        if has_zero:
            zero = Part("", "graded", 0.0, "missing, counted as 0")
            parts = [zero._replace(exercise_id=p.exercise_id) if p.status == "missing" else p for p in parts]
        students.append(_in_all(person, senders[key], parts, weights, settings.term.drop_lowest))
        parts_of[person.id] = parts
        if has_zero and students[-1].total is not None:
            given_zero.append(person.id)
    students.sort(key=lambda student: student.student_id)
    return Term(exercises, weights, tuple(students), parts_of, tuple(sorted(given_zero)))


def with_accounts(term: Term, directory: Directory, sheet: Sheet) -> tuple[StudentResult, ...]:
    """Moodle's numbers hold in one exercise. They are added if that is the whole term, and the sheet has them."""
    if term.exercises[1:] or sheet.platform != "moodle":
        return term.students
    senders = senders_by_person(directory, term.exercises[0].exercise_id)
    numbers = {sender.account for own in senders.values() for sender in own if sender.platform == "moodle"}
    if numbers.isdisjoint(line.account for line in sheet.lines):
        return term.students
    return tuple(replace(s, senders=senders[s.person.key]) for s in term.students if s.person)


def _refuse_lone_resits(ids: Sequence[str], settings: Settings) -> None:
    """Everyone who did not need the resit would seem to be missing."""
    for name in ids:
        if (first := settings.of(name).resit_of) and first not in ids:
            raise UserError(
                f"{name} is a resit of {first}, which is not in this total.",
                f"Name {first} too, after you have graded it. For the resit's marks alone: clinreg export {name}",
            )


def _weights(exercises: Sequence[Totals], settings: Settings) -> list[float]:
    given = {exercise.exercise_id: settings.of(exercise.exercise_id).weight for exercise in exercises}
    without = [name for name, weight in given.items() if weight is None]
    if len(without) == len(given):
        return [exercise.total_max for exercise in exercises]
    if without or not any(given.values()):
        raise UserError(
            f"course.toml gives weights, but none above 0 for {', '.join(without or given)}.",
            "Give every exercise in the total a weight, which may be 0 for some, or give none.",
        )
    return [weight or 0.0 for weight in given.values()]


def _part(exercise: Totals, key: int) -> Part:
    if key in exercise.in_doubt:
        return Part(exercise.exercise_id, "held", note="held, as work with no known owner may be theirs")
    status, total = exercise.marks.get(key, ("missing", None))
    return Part(exercise.exercise_id, status, None if total is None else total / exercise.total_max)


def _after_resit(first: Part, resit: Part, settings: Settings) -> Part:
    rules = settings.of(resit.exercise_id)
    if resit.status in ("missing", "excused"):
        return first
    if resit.share is None:
        return Part(
            first.exercise_id,
            resit.status,
            note=f"its resit is {resit.note or resit.status.replace('_', ' ')}",
        )
    # For a student who was excused, the resit is their first sitting.
    cap = None if first.status == "excused" else rules.resit_cap_percent
    is_capped = cap is not None and resit.share > cap / 100
    share = (cap or 0.0) / 100 if is_capped else resit.share
    if rules.resit_counts == "best" and first.status not in ("missing", "excused"):
        if first.share is None:
            return first
        if first.share >= share:
            return first._replace(note="the first mark counts, as the resit was no better")
    return Part(
        first.exercise_id,
        "graded",
        share,
        "the resit counts" + (f", capped at {cap:g}%" if is_capped else ""),
        is_resit=True,
    )


def _in_all(
    person: Person, senders: tuple[Sender, ...], parts: list[Part], weights: Sequence[float], drop: int
) -> StudentResult:
    weighted = [(part, weight) for part, weight in zip(parts, weights, strict=True) if weight]
    status = min({part.status for part, _ in weighted}, key=_MOST_URGENT_FIRST.index)
    notes = [
        f"{p.exercise_id}: {p.note or p.status.replace('_', ' ')}."
        for p in parts
        if p.note or p.status != "graded"
    ]
    total = None
    if status == "graded":
        known = {
            part.exercise_id: (part.share, weight) for part, weight in weighted if part.share is not None
        }
        kept, share = _best_kept(known, max(1, len(known) - drop))
        notes += [f"{name}: dropped." for name in known if name not in kept]
        total = round(share * sum(weights), 6)
    return StudentResult(
        person.id,
        person.name,
        status,
        person.email,
        total=total,
        notes=tuple(notes),
        person=person,
        senders=senders,
    )


def _best_kept(marks: dict[str, tuple[float, float]], number: int) -> tuple[list[str], float]:
    """The marks to keep that give the highest weighted mean. With unequal weights, they need not be the highest.

    Each round keeps those that add most to the mean so far, which reaches the best in a few (Dinkelbach's method).
    """
    kept: list[str] = []
    mean = -1.0
    while True:
        better = sorted(marks, key=lambda name: (mean - marks[name][0]) * marks[name][1])[:number]
        raised = sum(marks[name][0] * marks[name][1] for name in better) / sum(
            marks[name][1] for name in better
        )
        if raised <= mean:
            return kept, mean
        kept, mean = better, raised


def term_table(term: Term) -> Rows:
    header = [
        "student_id",
        "name",
        "status",
        "total",
        "total_max",
        "percent",
        "marked",
        "marked_max",
        "notes",
    ]
    rows: list[list[Value]] = [[*header, *(exercise.exercise_id for exercise in term.exercises)]]
    maxima, total_max = [exercise.total_max for exercise in term.exercises], term.total_max
    for student in term.students:
        shares = [part.share for part in term.parts[student.student_id]]
        marked = [
            (share, weight) for share, weight in zip(shares, term.weights, strict=True) if share is not None
        ]
        rows.append(
            [
                student.student_id,
                student.name,
                student.status,
                student.total,
                total_max,
                None if student.total is None else round(100 * student.total / total_max, 2),
                round(sum(share * weight for share, weight in marked), 6) if marked else None,
                sum(weight for _, weight in marked) if marked else None,
                " ".join(student.notes),
                *(None if s is None else round(s * most, 6) for s, most in zip(shares, maxima, strict=True)),
            ]
        )
    return rows

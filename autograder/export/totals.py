"""Reads only each person's status and total in many exercises, since a term has tens of thousands of them."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.gradebook.database import connect
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.reconciling import reconcile_all
from autograder.gradebook.standings import Standings, Status
from autograder.gradebook.warnings import warnings_about
from autograder.grading.cores import on_all_cores
from autograder.people.directory import Directory, Finder
from autograder.people.sender import Sender

_RESULTS_FOR_A_CORE = 2000


class FlaggedLate(NamedTuple):
    score: float
    penalty: float
    sender: Sender
    group: str


@dataclass(frozen=True)
class Totals:
    """`marks` has each person's status and total, by their key. `in_doubt` are missing, but may own held work.

    `flagged_late` has the people whose work the platform flags as late.
    """

    exercise_id: str
    total_max: float
    marks: dict[int, tuple[Status, float | None]]
    in_doubt: frozenset[int] = frozenset()
    warnings: tuple[str, ...] = ()
    flagged_late: dict[int, FlaggedLate] = field(default_factory=dict)


def read_totals(
    course: Course, exercise_ids: Sequence[str], auto_only: bool
) -> tuple[list[Totals], Directory]:
    with reading_totals(course, exercise_ids, auto_only) as (totals, directory):
        return list(totals), directory


@contextmanager
def reading_totals(
    course: Course, exercise_ids: Sequence[str], auto_only: bool
) -> Iterator[tuple[Iterator[Totals], Directory]]:
    """Gives one exercise after another. It refuses on reaching one whose marks are out of date."""
    if not exercise_ids:
        yield iter(()), Directory()
        return
    # Reading a release refuses one that is absent, damaged or of a newer format.
    for exercise_id in exercise_ids:
        read_release(course, exercise_id)
    with course.locked():
        with connect(course) as connection:
            directory = reconcile_all(course, [Ledger(connection, name) for name in exercise_ids])
        finder = Finder(directory)

        def read(exercise_id: str) -> Totals:
            with connect(course) as connection:
                ledger = Ledger(connection, exercise_id)
                standings = Standings(course, ledger, finder, *ledger.works_in_brief(), auto_only)
            standings.require_current()
            marks = {each.person.key: (each.status, each.total) for each in standings.all}
            flagged = {
                s.person.key: FlaggedLate(
                    sum(s.scores.values()), s.penalty, s.work.upload.sender, s.work.group
                )
                for s in standings.all
                if s.work and s.work.upload.late
            }
            return Totals(
                exercise_id,
                standings.total_max,
                marks,
                standings.in_doubt,
                warnings_about(standings),
                flagged,
            )

        least = 1 + _RESULTS_FOR_A_CORE // max(1, len(directory.people))
        with closing(on_all_cores(read, exercise_ids, least_for_a_core=least)) as totals:
            yield totals, directory

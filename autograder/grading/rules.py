"""Notices that another version of this package made an exercise's marks, and keeps the two sets of rules apart."""

import hashlib
from functools import cache

from autograder.content import PACKAGE
from autograder.course.release import marking_basis, rules_in_force
from autograder.gradebook.database import transaction
from autograder.gradebook.records import Outcome
from autograder.grading.arrivals import Arrivals

# The packages whose code can change a mark.
_JUDGING = ("exercise", "judge", "grading", "notebooks", "record", "repair", "run", "r")


@cache
def present_rules() -> str:
    files = [
        *PACKAGE.glob("*.py"),
        *(path for name in _JUDGING for path in (PACKAGE / name).rglob("*") if path.suffix in (".py", ".R")),
    ]
    code = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    return hashlib.sha256(b"".join(code)).hexdigest()[:32]


def have_changed(arrivals: Arrivals) -> bool:
    if rules_in_force(arrivals.course, arrivals.exercise_id) == present_rules():
        return False
    return any(work.outcome and work.outcome.verdicts for work in arrivals.ledger.works().values())


def hold_new_work(arrivals: Arrivals) -> None:
    """Late work must not be marked by other rules than the rest. If the key changed too, all results stay stale."""
    ledger, basis = arrivals.ledger, marking_basis(arrivals.course, arrivals.exercise_id)
    works = [work for work in ledger.works().values() if not work.dismissed]
    if not any(work.is_current(basis) for work in works):
        return
    obstacle = (
        "It is not graded yet, because the rest of the class was marked by earlier rules. "
        f"To mark everyone by the new ones: clinreg grade {arrivals.exercise_id} --new-rules"
    )
    with transaction(ledger.connection):
        for work in works:
            if not work.is_current(basis):
                held = Outcome(work.stamp(basis), obstacle=obstacle, waiting=True)
                ledger.save_outcome(work, held.after(work.outcome), ledger.questions())

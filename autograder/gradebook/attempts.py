"""Stores an exercise's attempts, and the instructor's decisions on them."""

from collections.abc import Collection, Iterable

from autograder.downloads.attempts import Attempt
from autograder.downloads.choosing import Decision
from autograder.gradebook.database import from_text, reader, to_text
from autograder.gradebook.ledger import Ledger


def read_attempts(ledger: Ledger, numbers: Collection[int] | None = None) -> dict[int, Attempt]:
    """All of them, or those with these numbers."""
    chosen = "?2 IS NULL" if numbers is None else "number IN (SELECT value FROM json_each(?2))"
    rows = ledger.connection.execute(
        f"SELECT number, attempt FROM clinreg_attempt WHERE exercise = ?1 AND {chosen} ORDER BY number",
        [ledger.exercise_id, None if numbers is None else to_text(list(numbers))],
    )
    read = reader(Attempt, f"records of {ledger.exercise_id}")
    return {number: read(text) for number, text in rows}


def save_attempts(ledger: Ledger, attempts: Iterable[Attempt]) -> None:
    rows = [(ledger.exercise_id, attempt.number, to_text(attempt)) for attempt in attempts]
    ledger.connection.executemany("INSERT OR REPLACE INTO clinreg_attempt VALUES (?, ?, ?)", rows)


def read_decisions(ledger: Ledger) -> list[Decision]:
    """From the oldest to the newest."""
    query = "SELECT decisions FROM clinreg_decisions WHERE exercise = ?"
    (text,) = ledger.connection.execute(query, [ledger.exercise_id]).fetchone() or ("[]",)
    return from_text(text, list[Decision], f"decisions on {ledger.exercise_id}")


def save_decisions(ledger: Ledger, decisions: Iterable[Decision]) -> None:
    """Each replaces the earlier decisions on the same attempts."""
    kept = read_decisions(ledger)
    for decision in decisions:
        kept = [old for old in kept if not set(old.seen) <= set(decision.seen)] + [decision]
    ledger.connection.execute(
        "INSERT OR REPLACE INTO clinreg_decisions VALUES (?, ?)", [ledger.exercise_id, to_text(kept)]
    )

"""The marks that markers sent back from their packs, each kept whether or not it is the one that counts."""

from collections import defaultdict
from dataclasses import dataclass

from autograder.gradebook.database import from_text, to_text
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.marksheet import HandMark


@dataclass(frozen=True)
class Returned:
    """`version` names the answer that the marker saw, and `points` the maximum that they marked out of."""

    marker: str
    at: str
    version: str
    points: float
    mark: HandMark


def returned_marks(ledger: Ledger) -> dict[tuple[str, str], dict[str, Returned]]:
    """By work and question, then by marker."""
    query = "SELECT work, question, marker, returned FROM clinreg_returned_mark WHERE exercise = ? ORDER BY 3"
    found: dict[tuple[str, str], dict[str, Returned]] = defaultdict(dict)
    for key, name, marker, returned in ledger.connection.execute(query, [ledger.exercise_id]):
        found[key, name][marker] = from_text(returned, Returned, "records of returned marks")
    return found


def store_returned(ledger: Ledger, key: str, name: str, returned: Returned) -> None:
    ledger.connection.execute(
        "INSERT OR REPLACE INTO clinreg_returned_mark VALUES (?, ?, ?, ?, ?)",
        [ledger.exercise_id, key, name, returned.marker, to_text(returned)],
    )

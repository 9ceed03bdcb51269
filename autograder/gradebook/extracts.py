"""The few facts about each notebook that the search for copies needs. A class's notebooks take seconds to read."""

from autograder.frozen import Frozen
from autograder.gradebook.database import reader, to_text
from autograder.gradebook.ledger import Ledger

# It is made on first use, and holds nothing that the notebooks do not.
_TABLE = """CREATE TABLE IF NOT EXISTS clinreg_extract (
    exercise TEXT, key TEXT, extract TEXT NOT NULL, PRIMARY KEY (exercise, key)
)"""


class Extract(Frozen, frozen=True):
    """`cells` are the student's own: whether each is code, and its source.

    `releases` name those that the file shows signs of. `outputs_id` is the id that its saved outputs were made for.
    """

    cells: tuple[tuple[bool, str], ...]
    releases: frozenset[str]
    outputs_id: str | None


def save_extract(ledger: Ledger, key: str, extract: Extract) -> None:
    """Call it in the transaction that saves the work's outcome."""
    ledger.connection.execute(_TABLE)
    ledger.connection.execute(
        "INSERT OR REPLACE INTO clinreg_extract VALUES (?, ?, ?)", [ledger.exercise_id, key, to_text(extract)]
    )


def read_extracts(ledger: Ledger) -> dict[str, Extract]:
    """By the works' keys. Work that an earlier version graded has none."""
    ledger.connection.execute(_TABLE)
    query = "SELECT key, extract FROM clinreg_extract WHERE exercise = ?"
    read = reader(Extract, f"records of {ledger.exercise_id}")
    return {key: read(text) for key, text in ledger.connection.execute(query, [ledger.exercise_id])}

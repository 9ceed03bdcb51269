"""Finds an answer in a table of verdicts, which `table.py` makes. Practice notebooks carry this."""

from typing import Any

from autograder.judge.forms import read_answer


def look_up(question: dict[str, Any], answer: Any) -> dict[str, Any]:
    """The first row that the encoded answer falls in. Raises `Malformed`."""
    value = read_answer(answer, question["kind"], question["options"], question["in_percent"])
    for row in question["rows"]:
        if isinstance(value, str):
            if row["option"] == value:
                return dict(row)
        elif all(
            any(low <= end <= high for low, high in spans)
            for end, spans in zip(value, row["ranges"], strict=True)
        ):
            return dict(row)
    return {
        "status": "wrong",
        "message": question["otherwise"],
        "mistake": "",
        "slip": "",
        "lesson": question["lesson"],
    }

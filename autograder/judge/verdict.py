"""The outcome for one answer."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["right", "partial", "wrong", "malformed", "missing"]


@dataclass(frozen=True)
class Verdict:
    """`credit` is the share of the question's points. Only `expected` and `expected_text` give the answer away.

    An answer that is right for the student's own earlier slip is "right", and `follows` names the answer
    that lost marks for that slip. The two texts are the wording of a choice's options.
    """

    status: Status
    credit: float
    message: str
    mistake: str = ""
    lesson: str = ""
    given: str = ""
    expected: str = ""
    follows: str = ""
    given_text: str = ""
    expected_text: str = ""

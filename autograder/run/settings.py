"""What the grader tells the supervisor, and the supervisor a freshly started child."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from autograder.run.confine import Confinement
from autograder.run.job import Limits


@dataclass(frozen=True)
class Settings:
    root: str
    """The temporary folder that holds every scratch folder."""
    limits: Limits
    sandbox: bool
    hidden: list[str]
    workers: int
    fork: bool
    language: str
    readable: list[str]
    """What the language needs besides the Python installation."""

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        values = json.loads(text)
        return cls(**{**values, "limits": Limits(**values["limits"])})

    def confinement(self) -> Confinement | None:
        hidden = [Path(self.root), *map(Path, self.hidden)]
        return Confinement(hidden, list(map(Path, self.readable))) if self.sandbox else None

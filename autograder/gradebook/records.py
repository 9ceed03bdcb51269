"""What is kept about an exercise and its grading, beyond what nbgrader has columns for."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import field

from autograder.frozen import Frozen
from autograder.judge.verdict import Verdict
from autograder.plots.finding import PlotFinding

if TYPE_CHECKING:
    from autograder.notebooks.assignment import Assignment


@dataclass(frozen=True)
class Question:
    """Something that earns points, named as its cell is. Once stored, it is reweighted: to 0, if it is dropped."""

    name: str
    kind: str
    label: str
    points: float
    rubric: str = ""

    @property
    def automatic(self) -> bool:
        return self.kind not in ("plot", "written")


def questions_of(assignment: "Assignment") -> list[Question]:
    """With the points that the exercise itself gives them."""
    questions = []
    for slot in assignment.slots:
        if slot.role in ("plot", "written"):
            label = slot.id.replace("_", " ").capitalize()
            questions.append(Question(slot.id, slot.role, label, slot.points, slot.rubric))
        elif asked := assignment.exercise.practice_questions.get(slot.id):
            questions.append(Question(slot.id, asked.kind, asked.label, slot.points))
    return questions


class Outcome(Frozen, frozen=True):
    """What grading made of an attempt.

    `obstacle` says why there are no verdicts. `doubt` says why a person should look at those there are.
    `answers` names each answer, to tell when a manual mark was given for something else. A name is the digest
    that the answer first had, and stays for as long as the `file`, or the answer's digest in `contents`, does.
    """

    stamp: str
    typed_id: str | None = None
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    obstacle: str = ""
    doubt: str = ""
    stopped_under: str = ""
    """The limits in force, if the run met one: new limits give it another run."""
    key_failed: bool = False
    waiting: bool = False
    """Held for a reason that lies with this computer or this version, so each `grade` tries again."""
    findings: dict[str, dict[str, PlotFinding]] = field(default_factory=dict)
    file: str = ""
    contents: dict[str, str] = field(default_factory=dict)
    language: str = "python"
    """With the id, it decides which data the work was done on."""
    earlier_data: str = ""

    @property
    def data(self) -> str:
        """Names the data that the work was last judged on. It is "" if they are shared, or not known."""
        if self.obstacle:
            return self.earlier_data
        return "" if self.typed_id is None else f"{self.language} {self.typed_id}"

    def after(self, old: "Outcome | None") -> "Outcome":
        """Work that cannot be graded for now leaves on record what was marked before."""
        if not (old and self.obstacle):
            return self
        return self.changed(file=old.file, contents=old.contents, earlier_data=old.data)

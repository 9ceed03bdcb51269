"""Where each person stands in one exercise: whether their work is held, and what it has earned.

Every status and total is decided here. `results.py` adds the verdicts, comments and notes.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from autograder.course.deadlines import Deadlines, Lateness
from autograder.course.folder import Course
from autograder.course.release import marking_basis
from autograder.errors import UserError
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.nbgrader_rows import Marking
from autograder.gradebook.ownership import Ownership
from autograder.gradebook.records import Outcome
from autograder.gradebook.typed_ids import NO_FINDING, check_typed_ids
from autograder.gradebook.work import Work
from autograder.people.directory import Finder, Person
from autograder.wording import counted

Status = Literal["graded", "needs_marking", "held", "missing", "excused"]
NOT_GRADED = Outcome("", obstacle="Not graded yet.")
_MAY_BE_THEIRS = "Some work has no known owner yet, and may be theirs."


@dataclass(slots=True)
class Standing:
    """`scores` has each question that has one. `doubts` are kept even when the instructor has waived them."""

    person: Person
    status: Status
    holds: tuple[str, ...] = ()
    work: Work | None = None
    lateness: Lateness | None = None
    penalty: float = 0.0
    doubts: tuple[str, ...] = ()
    scores: dict[str, float] = field(default_factory=dict)
    outdated: tuple[str, ...] = ()
    total: float | None = None


class Standings:
    """With `auto_only`, it is as if there were no plots or written answers. A late penalty keeps its share.

    `credits` has, for each work, its share of the points for each question that has a verdict.
    `in_doubt` has the keys of the people without work, to whom some work with no known owner may belong.
    """

    def __init__(
        self,
        course: Course,
        ledger: Ledger,
        finder: Finder,
        works: list[Work],
        credits: Mapping[str, Mapping[str, float | None]],
        auto_only: bool = False,
    ) -> None:
        self.course, self.exercise_id, self.directory = course, ledger.exercise_id, finder.directory
        self._people, self._works, self._credits = finder.directory.people, works, credits
        self.questions = tuple(q for q in ledger.questions() if q.points and (q.automatic or not auto_only))
        if auto_only and works and not self.questions:
            raise UserError(f"{self.exercise_id} has no automatic marks.", "Leave out --auto-only.")
        self._points = {question.name: question.points for question in self.questions}
        self.total_max = tidy(sum(self._points.values()))
        self.markings = ledger.markings()
        self.findings = check_typed_ids(works, finder)
        self._deadlines = Deadlines(course, self.exercise_id, finder)
        self.unclear_settings = tuple(self._deadlines.unclear({work.group for work in works}))
        self.ownership = Ownership(course, self.exercise_id, finder, works)
        self.all = sorted(self._everyone(), key=lambda standing: standing.person.id)

    def require_current(self) -> None:
        """Refuses to give marks that an unfinished run, or an edit to the key or weights, has left stale."""
        basis = marking_basis(self.course, self.exercise_id)
        if stale := sum(not work.is_current(basis) for work in self._works):
            raise UserError(
                f"The marks of {self.exercise_id} are out of date for {stale} of "
                f"{counted(len(self._works), 'submission')}:"
                " grading was interrupted, another file now counts, or the key or the weights have changed since.",
                f"Run: clinreg grade {self.exercise_id}",
            )

    def _everyone(self) -> list[Standing]:
        people, excused = self._people, self._deadlines.excused
        members = {key: work for work in self._works for key in work.members}
        found = [self._with_work(people[key], work) for key, work in members.items() if key not in excused]
        found += [Standing(people[key], "excused") for key in excused]
        others = people.keys() - members.keys() - excused
        suspects = self.ownership.suspects
        self.in_doubt = frozenset(
            others if self.ownership.is_anyones else others & {*suspects, *self.ownership.unjoined}
        )
        is_resit = bool(self.course.settings.of(self.exercise_id).resit_of)
        for key in others:
            if people[key].standing == "listed" and (key in suspects or not is_resit):
                found.append(Standing(people[key], "missing", (_MAY_BE_THEIRS,) * (key in self.in_doubt)))
        return found

    def _with_work(self, person: Person, work: Work) -> Standing:
        outcome = work.outcome or NOT_GRADED
        whose, regrouping = self.ownership.doubts.get(work.key, ()), self.ownership.regrouped.get(work.key)
        who, typed = (
            person.doubt and self.ownership.about(person),
            self.findings.get(work.key, NO_FINDING).doubt,
        )
        doubts: tuple[str, ...] = ()
        if work.held or whose or who or typed or outcome.doubt:
            doubts = tuple(filter(None, (work.held, *whose, who, typed, outcome.doubt)))
        lateness = self._deadlines.lateness(person, work.upload, work.group)
        # A share of the maximum, not of the score, so that it stays right as manual marks come in.
        penalty = lateness.share_deducted and tidy(lateness.share_deducted * self.total_max)
        if outcome.obstacle or regrouping or (doubts and not work.accepted):
            holds = filter(None, (regrouping, *(() if work.accepted else doubts), outcome.obstacle))
            return Standing(person, "held", tuple(dict.fromkeys(holds)), work, lateness, penalty, doubts)
        scores, outdated = self._scores(self._credits[work.key], self.markings.get(work.key, {}))
        is_done = not outdated and len(scores) == len(self._points)
        total = tidy(max(0.0, sum(scores.values()) - penalty)) if is_done else None
        status: Status = "graded" if is_done else "needs_marking"
        return Standing(person, status, (), work, lateness, penalty, doubts, scores, outdated, total)

    def _scores(
        self, credits: Mapping[str, float | None], markings: Mapping[str, Marking]
    ) -> tuple[dict[str, float], tuple[str, ...]]:
        """Also the questions whose mark a person gave for an answer that has changed since."""
        scores, outdated = {}, []
        for name, points in self._points.items():
            credit, marking = credits.get(name), markings.get(name)
            if marking is None:
                if credit is not None:
                    scores[name] = points if credit == 1 else tidy(credit * points)
            elif marking.score is not None or credit is not None:
                score = (credit or 0.0) * points if marking.score is None else marking.score
                scores[name] = tidy(score + (marking.extra_credit or 0.0))
                if marking.needs_review and (marking.score is not None or marking.extra_credit):
                    outdated.append(name)
        return scores, tuple(outdated)


def tidy(points: float) -> float:
    return round(float(points), 6)

"""Looks for the slips behind a student's wrong answers: in the key's lists, their record, and nearby models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from autograder.exercise.models.change import Change
from autograder.exercise.paper import Paper
from autograder.exercise.question import Question, Value
from autograder.judge.claims import Claims
from autograder.judge.fitted import FittedModel
from autograder.judge.matching import evidence, is_exactly, is_near, is_precisely
from autograder.judge.rule import ENOUGH_FOR_MODEL, NEARBY, Lead, listed_leads, method_of

CERTAIN = 4  # With this much evidence, in digits, nothing else is looked for.


class Leads:
    """`of[name]` lists the slips that would give each wrong answer.

    `suspects` are answers that pass only by being near. They become wrong if a model gives them precisely.
    """

    def __init__(
        self,
        paper: Paper,
        wrong: Mapping[str, Value],
        suspects: Mapping[str, Value],
        fitted: Sequence[FittedModel],
    ) -> None:
        self.paper, self.claims = paper, Claims(paper, fitted)
        self.wrong, self._suspects = dict(wrong), dict(suspects)
        self.of = {name: listed_leads(paper[name], value) for name, value in wrong.items()}
        self._tried: set[object] = set()
        self._try(self.claims.changes())
        if suspects:
            self._try(paper.wrong_models)
        kin = {lead.slip for leads in self.of.values() for lead in leads}
        if len(self.wrong) > 1:
            self._try(change for change in paper.slips if change.kin in kin)

    def search(self, names: Iterable[str]) -> None:
        """Try the other models, until nothing better can be found for these answers."""
        names = list(names)
        for change in self.paper.slips if names else ():
            if all(any(lead.shown or lead.digits >= CERTAIN for lead in self.of[name]) for name in names):
                return
            self._try([change])

    def question_under(self, change: Change, name: str) -> Question | None:
        changed = self.paper.under(change)
        if changed is None or name not in changed or change.name in self.paper[name].unnamed:
            return None
        loose = change.family and change.family.tolerance
        return changed[name].within(loose) if loose and self.claims.show(changed) else changed[name]

    def _try(self, changes: Iterable[Change]) -> None:
        for change in changes:
            if change.edits not in self._tried and (changed := self.paper.under(change)) is not None:
                self._tried.add(change.edits)
                shown = self.claims.show(changed)
                for name, value in {**self._suspects, **self.wrong}.items():
                    if lead := self._lead(change, name, value, shown):
                        self.wrong[name] = value
                        self.of.setdefault(name, []).append(lead)

    def _lead(self, change: Change, name: str, value: Value, shown: bool) -> Lead | None:
        try:
            question = self.question_under(change, name)
            if question is None or question.kind == "choice":
                return None
            known = question.right[0]
            if name in self._suspects:
                matches = is_precisely(value, known, question)
            elif shown:
                method = method_of(question, value)
                matches, known = method is not None, method or known
            else:
                matches = is_exactly(value, known, question) or is_near(value, known, question, NEARBY)
            if not matches:
                return None
        except Exception:  # A key's formula was written for its own analysis, and may fail on another.
            return None
        right = self.paper[name].right[0].value
        digits = ENOUGH_FOR_MODEL if question.kind == "row" else evidence(value, known.value, right)
        slip = replace(known, name=change.name, message=change.message, lesson=change.lesson)
        return Lead(slip, digits, change, shown)

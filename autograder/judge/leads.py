"""Looks for the slips behind a student's wrong answers, and weighs the evidence for each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from autograder.exercise.models.change import Change
from autograder.exercise.paper import Paper
from autograder.exercise.question import Question, Value
from autograder.judge.claims import Claims
from autograder.judge.fitted import FittedModel
from autograder.judge.key_failures import key_may_fail
from autograder.judge.matching import (
    are_the_same,
    evidence,
    is_exactly,
    is_near,
    is_placeholder,
    is_precisely,
)
from autograder.judge.rule import ENOUGH_FOR_MODEL, NEARBY, Lead, listed_leads, method_of

# Evidence, in digits.
ENOUGH_FOR_SEVERAL = 1.5  # To name a slip that gives more than one of the answers.
ENOUGH_FOR_KEYS_OWN = 1.5  # To name a wrong model that the key declares. These are few, and likely.
CONVINCING = 2  # To look for no other model.
CERTAIN = 4  # To stop a search that has begun.
# When so many changes to a model, and all so far, have left a number as it was, it comes from another model.
UNMOVED = 2


class Leads:
    """`of[name]` lists the slips that would give each of the `wrong` answers among `values`.

    `suspects` pass only by being near to a right value. They become wrong if a model gives them precisely.
    """

    def __init__(
        self,
        paper: Paper,
        values: Mapping[str, Value],
        wrong: set[str],
        suspects: set[str],
        fitted: Sequence[FittedModel],
    ) -> None:
        self.paper, self.values, self._suspects = paper, values, suspects
        self.of = {name: listed_leads(paper[name], value) for name, value in values.items() if name in wrong}
        self.claims = Claims(paper, fitted)
        self._tried: set[object] = set()
        self._unmoved: Counter[tuple[object, str]] = Counter()
        self._has_read_all = False
        self._read(thorough=False)
        if suspects:
            self._read(thorough=True)
            self._try(change for change in paper.wrong_models if not self.claims.has_rightly(change))
        if len(self.of) > 1:
            listed = {lead.slip for leads in self.of.values() for lead in leads}
            self._try(change for change in paper.slips_akin_to(listed) if not self.claims.rule_out(change))

    def search(self, names: Iterable[str]) -> None:
        """Try the nearby models, until nothing better can be found for these answers."""
        names = list(names)
        if names:
            self._read(thorough=True)
        for change in self.paper.slips if names else ():
            if all(any(lead.shown or lead.digits >= CERTAIN for lead in self.of[name]) for name in names):
                return
            relevant = not change.base or any(self.is_moved_by(change.base, name) for name in names)
            if relevant and not self.claims.rule_out(change):
                self._try([change])

    def has_tried(self, change: Change) -> bool:
        return change.edits in self._tried

    def is_moved_by(self, base: object, name: str) -> bool:
        """Whether this answer may come from that model, as far as the search so far has shown."""
        return self._unmoved[base, name] < UNMOVED

    def explain(self, name: str) -> bool:
        """Whether there is no need to search for the cause of this answer."""
        convincing = (lead.shown or lead.digits >= max(lead.enough, CONVINCING) for lead in self.of[name])
        return self.paper[name].kind == "choice" or any(convincing)

    def question_under(self, change: Change, name: str) -> Question | None:
        changed = self.paper.under(change)
        if changed is None or name not in changed or change.name in self.paper[name].unnamed:
            return None
        loose = change.family and change.family.tolerance
        return changed[name].within(loose) if loose and self.claims.show(changed) else changed[name]

    def support(self, lead: Lead) -> list[float]:
        """The evidence from each answer that this slip would give."""
        same = (
            [other.digits for other in leads if other.change is lead.change and other.slip == lead.slip]
            for leads in self.of.values()
        )
        return [max(digits) for digits in same if digits] or [lead.digits]

    def is_sure(self, lead: Lead) -> bool:
        support = self.support(lead)
        return sum(support) >= (
            lead.needed or (lead.enough if len(support) == 1 else min(lead.enough, ENOUGH_FOR_SEVERAL))
        )

    def strength(self, lead: Lead) -> tuple[float, ...]:
        """What decides between two slips that would give one answer, the weightiest first."""
        support, certain = self.support(lead), lead.digits >= CERTAIN
        contradictions = self.contradictions(lead)
        surplus = round(sum(support) - lead.enough, 1) - contradictions
        credible = self.is_sure(lead) or len(support) > 1
        if lead.change and lead.change.tables and contradictions and not lead.shown:
            credible = False  # Another table would have changed those answers too.
        on_balance = len(support) > contradictions
        return credible, certain, on_balance, lead.shown, len(support), certain and not lead.change, surplus

    def has_rival(self, lead: Lead, name: str) -> bool:
        """Whether another slip explains the answers about as well. Two names for one value are no rivals."""
        *weighty, surplus = self.strength(lead)
        for other in self.of[name] if not lead.shown else ():
            one_model = lead.change and other.change and lead.change.base == other.change.base
            if other.slip != lead.slip and (
                one_model or not are_the_same(other.known.value, lead.known.value)
            ):
                *theirs, their_surplus = self.strength(other)
                if theirs == weighty and surplus - their_surplus < 0.3:
                    return True
        return False

    def _read(self, *, thorough: bool) -> None:
        """One fit may be a version of several of the key's models, so the key's own wrong models compete."""
        if not self._has_read_all:
            self._has_read_all = thorough
            self._try(self.claims.changes([self.values[name] for name in self.of], thorough=thorough))
            if any(lead.shown for leads in self.of.values() for lead in leads):
                self._try(self.paper.wrong_models)

    def contradictions(self, lead: Lead) -> int:
        """How many of the student's right numbers this analysis would have spoiled."""
        changed = self.paper.under(lead.change) if lead.change else None
        count = 0
        for name, value in self.values.items():
            if changed and name in changed and name not in self.of and self.paper[name].kind == "number":
                with key_may_fail():
                    count += not is_near(value, changed[name].right[0], changed[name], NEARBY)
        return count

    def _try(self, changes: Iterable[Change]) -> None:
        for change in changes:
            if change.edits not in self._tried and (changed := self.paper.under(change)) is not None:
                self._tried.add(change.edits)
                shown = self.claims.show(changed)
                for name in [name for name in self.values if name in self.of or name in self._suspects]:
                    with key_may_fail():
                        if lead := self.lead(change, name, shown):
                            self.of.setdefault(name, []).append(lead)

    def lead(self, change: Change, name: str, shown: bool) -> Lead | None:
        question, value = self.question_under(change, name), self.values[name]
        if question is None or question.kind == "choice" or is_placeholder(value):
            return None
        known, right = question.right[0], self.paper[name].right[0].value
        unmoved = are_the_same(known.value, right) and question.kind != "row"
        self._unmoved[change.base, name] += 1 if unmoved else -1000
        if name in self._suspects:
            matches = is_precisely(value, known, question)
        elif shown:
            method = method_of(question, value)
            matches, known = method is not None, method or known
        else:
            matches = is_exactly(value, known, question) or is_near(value, known, question, NEARBY)
        if not matches:
            return None
        if change.simpler and (simpler := self.lead(change.simpler, name, shown)):
            return simpler
        digits = ENOUGH_FOR_MODEL if question.kind == "row" else evidence(value, known.value, right)
        return Lead(
            replace(known, name=change.name, message=change.message, lesson=change.lesson),
            digits,
            change,
            shown,
            needed=ENOUGH_FOR_KEYS_OWN if change in self.paper.wrong_models and not shown else 0,
        )

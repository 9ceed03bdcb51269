"""Goes through the wrong answers in order, as a marker would, remembering what has been charged."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from autograder.exercise.models.change import Change
from autograder.judge import matching, rule
from autograder.judge.carrying import carried_from, centred_on, uses
from autograder.judge.key_failures import key_may_fail
from autograder.judge.leads import CONVINCING, Leads
from autograder.judge.rule import Lead
from autograder.judge.verdict import Verdict


class Charges:
    """`derived` are the answers worked out from earlier ones, and `unexplained` those that nothing gives."""

    def __init__(self, given: Mapping[str, Any], leads: Leads) -> None:
        self.given, self.leads, self.paper, self.values = given, leads, leads.paper, leads.values
        # Each of these maps to the answer that lost marks for it.
        self.slips: dict[str, str] = {}
        self.analyses: dict[Change, str] = {}
        self.sources: dict[str, str] = {}  # The numbers that later answers may build on; "" for a right one.
        self.derived: set[str] = set()
        self.unexplained: list[str] = []

    def verdicts(self) -> dict[str, Verdict]:
        # A model that explains a later answer may be the better explanation of an earlier one too.
        explained = [name for name in self.leads.of if self.leads.explain(name)]
        puzzles = [
            name
            for name in self.leads.of
            if name not in explained
            and not any(uses(self.paper[name], self.paper[other]) for other in explained)
        ]
        self.leads.search(puzzles)
        verdicts = {}
        for name in self.values:
            if name in self.leads.of:
                verdicts[name] = self._verdict(name)
            else:
                self.sources[name] = ""
        return verdicts

    def _verdict(self, name: str) -> Verdict:
        question, answer = self.paper[name], self.given[name]
        cause = self._cause(name)
        if cause == "" or (cause and self.paper.follow_through):
            self.sources[name] = cause
            message = (
                f"This follows from your slip in {cause}, which costs marks only once." if cause else "Right."
            )
            return replace(rule.verdict_on(question, answer, "right", message), follows=cause)
        lead = max([*self.leads.of[name], *self._second_slips(name)], key=self.leads.strength, default=None)
        sure = lead is not None and self.leads.is_sure(lead)
        if lead and (sure or len(self.leads.support(lead)) > 1):
            self._charge(lead, cause or name, name)
        if not sure:
            self.unexplained.append(name)
        if self._may_be_carried(name, lead if sure else None):
            self.sources[name] = cause or name
        if cause and (not sure or question.kind == "choice"):
            return rule.verdict_on(question, answer, "wrong", f"This follows from your slip in {cause}.")
        return rule.refusal(
            question, answer, lead, sure=bool(lead and sure and not self.leads.has_rival(lead, name))
        )

    def _cause(self, name: str) -> str | None:
        """The earlier answer whose slip this one follows from; "" if it follows from right answers alone."""
        cause = carried_from(self.paper, name, self.values, self.sources)
        if cause is not None:
            self.derived.add(name)
            return cause
        cause = self._earlier_slip(name)
        if cause is None and not self.leads.explain(name):
            self.leads.search([name])
            cause = self._earlier_slip(name)
        if cause is None and not self.leads.explain(name):
            unexplained = {other: self.sources[other] for other in self.sources if other in self.unexplained}
            if cause := centred_on(self.paper, name, self.values, unexplained):
                self.derived.add(name)
        return cause

    def _charge(self, lead: Lead, cause: str, name: str) -> None:
        slips = {lead.slip, *lead.known.leads_to, lead.change.kin if lead.change else ""} - {""}
        for slip in slips:
            self.slips.setdefault(slip, cause)
        changes = [other.change for other in self.leads.of[name] if other.change and other.slip == lead.slip]
        changes += [
            other.change for other in self.leads.of[name] if other.change and other.change.kin == lead.slip
        ]
        changes += [change for change in self.paper.wrong_models if change.name in slips and not lead.change]
        for change in changes:
            self.analyses.setdefault(change, cause)

    def _earlier_slip(self, name: str) -> str | None:
        """The answer that was charged for the same slip, or for the analysis that this answer is right for."""
        if self._has_lost_its_point(name):
            return None
        for change, cause in self.analyses.items():
            with key_may_fail():
                changed = self.leads.question_under(change, name)
                if changed and rule.method_of(changed, self.values[name]):
                    return cause
        for lead in [*self.leads.of[name], *self._second_slips(name)]:
            if lead.slip in self.slips and not lead.known.misses_point:
                if lead.change:
                    self.analyses.setdefault(lead.change, self.slips[lead.slip])
                return self.slips[lead.slip]
        return None

    def _second_slips(self, name: str) -> Iterator[Lead]:
        """Listed mistakes made on top of the student's own analysis."""
        for change in self.analyses if self.paper[name].kind != "choice" else ():
            with key_may_fail():
                if changed := self.leads.question_under(change, name):
                    yield from rule.listed_leads(changed, self.values[name])

    def _has_lost_its_point(self, name: str) -> bool:
        """It answers something else, or repeats the answer to another question, when the two should differ."""
        value, right = self.values[name], self.paper[name].right[0].value
        if isinstance(value, str):
            return False
        if any(lead.known.misses_point and lead.digits >= CONVINCING for lead in self.leads.of[name]):
            return True
        same = matching.are_the_same
        rights = [
            self.paper[other].right[0].value for other, theirs in self.values.items() if same(theirs, value)
        ]
        others = [other for other in rights if not same(other, right)]
        if matching.has_many_figures(value):
            return bool(others)
        # Two rounded answers may agree by chance, so the slip itself must give the other's value.
        return any(same(lead.known.value, other) for lead in self.leads.of[name] for other in others)

    def _may_be_carried(self, name: str, lead: Lead | None) -> bool:
        """An unexplained number may be invented. It counts if it looks calculated."""
        value = self.values[name]
        if isinstance(value, str) or matching.is_placeholder(value):
            return False
        if lead:
            return lead.slip != "simulated parameter" and (
                lead.slip != rule.TOO_FEW_DIGITS or not lead.known.misses_point
            )
        return max(map(matching.figures_of, value)) >= matching.SIGNIFICANT_FIGURES

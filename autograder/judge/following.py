"""Charges each slip once: a later answer that is right for the student's own work earns its marks."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercise.models.change import Change
from autograder.exercise.paper import Paper
from autograder.exercise.question import Question, Value, options_of
from autograder.exercise.steps import Step
from autograder.judge.fitted import FittedModel
from autograder.judge.leads import Leads
from autograder.judge.matching import (
    SIGNIFICANT_FIGURES,
    figures_of,
    half_unit,
    has_many_figures,
    is_exactly,
    is_near,
    is_precisely,
)
from autograder.judge.rule import (
    ENOUGH_FOR_LISTED,
    TOO_FEW_DIGITS,
    Lead,
    is_beyond_doubt,
    listed_leads,
    method_of,
    read,
    refusal,
    verdict_on,
)
from autograder.judge.verdict import Verdict


def follow_through(
    paper: Paper, given: Mapping[str, Any], alone: Mapping[str, Verdict], fitted: Sequence[FittedModel]
) -> dict[str, Verdict]:
    """The verdicts that change when the well-formed answers `given` are seen together, and not `alone`."""
    values = {name: read(paper[name], answer) for name, answer in given.items()}
    verdicts, wrong, suspects = {}, {}, {}
    for name, value in values.items():
        question = paper[name]
        method = method_of(question, value) if alone[name].status == "right" else None
        if method and is_beyond_doubt(question, value, method):
            continue
        if _passes_by_another_model(paper, name, value):
            verdicts[name] = verdict_on(question, given[name], "right", "Right.")
        elif method:
            suspects[name] = value
        else:
            wrong[name] = value
    if not suspects and all(paper[name].kind == "choice" and not paper[name].inputs for name in wrong):
        return verdicts
    return verdicts | _Marking(paper, given, values, Leads(paper, wrong, suspects, fitted)).verdicts()


def _passes_by_another_model(paper: Paper, name: str, value: Value) -> bool:
    mistaken = any(is_precisely(value, known, paper[name]) for known in paper[name].mistakes)
    for changed in filter(None, map(paper.under, paper.methods)):
        method = method_of(changed[name], value)
        # Another model's rounding is not added to the key's own, or too many wrong models would pass.
        if method and (is_exactly(value, method, changed[name]) or not (mistaken or has_many_figures(value))):
            return True
    return False


class _Marking:
    """Goes through the wrong answers in order, as a marker would, remembering what has been charged."""

    def __init__(
        self, paper: Paper, given: Mapping[str, Any], values: Mapping[str, Value], leads: Leads
    ) -> None:
        self.paper, self.given, self.values, self.leads = paper, given, values, leads
        self.charged: dict[str, str] = {}  # Each slip, and the answer that lost marks for it.
        self.analyses: dict[Change, str] = {}  # Likewise each analysis of the student's own.
        # The numbers that later answers may build on, each with the answer charged for it, if any.
        self.sources: dict[str, str] = {}

    def verdicts(self) -> dict[str, Verdict]:
        wrong = [name for name in self.values if name in self.leads.wrong]
        explained = [
            self.paper[name].right[0].value
            for name in wrong
            if self.paper[name].kind != "choice" and self._is_explained(name)
        ]
        self.leads.search(
            name
            for name in wrong
            if not (self._is_explained(name) or any(_uses(self.paper[name], true) for true in explained))
        )
        verdicts = {}
        for name in self.values:
            if name in self.leads.wrong:
                verdicts[name] = self._verdict(name)
            elif self.paper[name].kind != "choice":
                self.sources[name] = ""
        return verdicts

    def _verdict(self, name: str) -> Verdict:
        question, answer = self.paper[name], self.given[name]
        cause = self._from_earlier_answers(name)
        if cause is None and not self._is_explained(name):
            cause = self._from_earlier_slip(name)
            if cause is None:
                self.leads.search([name])
        if cause is None:
            cause = self._from_earlier_slip(name)
        if cause == "":
            self.sources[name] = ""
            return verdict_on(question, answer, "right", "Right.")
        if cause and self.paper.follow_through:
            self.sources[name] = cause
            message = f"This follows from your slip in `{cause}`, which has been charged already."
            return replace(verdict_on(question, answer, "right", message), follows=cause)
        leads = self.leads.of[name] + list(self._second_slips(name))
        lead = max(leads, key=self._strength, default=None)
        sure = lead is not None and self._is_sure(lead)
        if lead and (sure or len(self._support(lead)) > 1):
            self._charge(lead, name)
        if self._is_own_work(name, lead if sure else None):
            self.sources[name] = name
        if cause and not sure:
            return verdict_on(question, answer, "wrong", f"This follows from your slip in `{cause}`.")
        return refusal(question, answer, lead, sure=sure and not self._has_rival(lead, leads))

    def _is_explained(self, name: str) -> bool:
        return self.paper[name].kind == "choice" or any(
            lead.shown or lead.digits >= max(lead.enough, 2) for lead in self.leads.of[name]
        )

    def _charge(self, lead: Lead, name: str) -> None:
        for slip in (lead.slip, *lead.known.leads_to):
            self.charged.setdefault(slip, name)
        kin = lead.change.kin if lead.change else ""
        if kin:
            self.charged.setdefault(kin, name)
        for other in self.leads.of[name]:
            change = other.change
            if change and (other is lead or change.name == lead.slip or change.kin == lead.slip):
                self.analyses.setdefault(change, name)
        for change in self.paper.slips if lead.known.leads_to else ():
            if change.name in lead.known.leads_to:
                self.analyses.setdefault(change, name)

    def _from_earlier_answers(self, name: str) -> str | None:
        """The answer charged for the number that this one is worked out from; "" if that number is right."""
        question, value = self.paper[name], self.values[name]
        sources = [source for source in self.sources if self.paper[source].kind != "choice"]
        wrong = [source for source in sources if self.sources[source]]
        groups = [[s for s in sources if s not in wrong], sources, *([source] for source in wrong)]
        for group in groups if question.inputs else ():
            own = [(self.paper[source].right[0].value, self._as_used(source)) for source in group]
            with suppress(ArithmeticError, ValueError):
                if _follows(question, value, own):
                    used = (
                        s for s in group if self.sources[s] and _uses(question, self.paper[s].right[0].value)
                    )
                    return next((self.sources[source] for source in used), "")
        return None

    def _as_used(self, name: str) -> Step:
        """A wrong answer that was given rounded may have been carried on unrounded."""
        value = np.array(self.values[name])
        slack = np.array([half_unit(end, SIGNIFICANT_FIGURES) for end in value]) * bool(self.sources[name])
        return Step(value.squeeze(), slack=slack.squeeze()[()])

    def _from_earlier_slip(self, name: str) -> str | None:
        """The answer that was charged for the same slip, or for the analysis that this answer is right for."""
        question, value = self.paper[name], self.values[name]
        listed = [
            lead for lead in self.leads.of[name] if not lead.change and lead.digits >= ENOUGH_FOR_LISTED
        ]
        if question.kind != "choice" and (
            any(lead.known.misses_point for lead in listed) or self._repeats(name)
        ):
            return None
        for change, cause in self.analyses.items():
            with suppress(Exception):  # A key's formula may fail on another analysis in any way.
                if (changed := self.leads.question_under(change, name)) and method_of(changed, value):
                    return cause
        for lead in [*self.leads.of[name], *self._second_slips(name)]:
            if (
                lead.slip in self.charged
                and not lead.known.misses_point
                and (lead.shown or lead.digits >= 0.5)
            ):
                if lead.change:
                    self.analyses.setdefault(lead.change, self.charged[lead.slip])
                return self.charged[lead.slip]
        return None

    def _second_slips(self, name: str) -> Iterator[Lead]:
        """Listed mistakes made on top of the student's own analysis."""
        for change in self.analyses if self.paper[name].kind != "choice" else ():
            with suppress(Exception):
                if changed := self.leads.question_under(change, name):
                    yield from listed_leads(changed, self.values[name])

    def _repeats(self, name: str) -> bool:
        """Whether this is the student's answer to another question, whose point was that the two differ."""
        value, right = self.values[name], self.paper[name].right[0].value
        return any(
            other != name
            and not isinstance(theirs, str)
            and len(theirs) == len(value)
            and all(math.isclose(a, b, rel_tol=1e-9) for a, b in zip(theirs, value, strict=True))  # type: ignore[arg-type]
            and self.paper[other].right[0].value != right
            and (has_many_figures(value) or other not in self.leads.wrong)
            for other, theirs in self.values.items()
        )

    def _is_own_work(self, name: str, lead: Lead | None) -> bool:
        """An unexplained number may be invented. It counts if it looks calculated, in work on the real data."""
        value = self.values[name]
        if isinstance(value, str):
            return False
        if lead:
            return lead.known.name != "simulated parameter" and (
                lead.slip != TOO_FEW_DIGITS or not lead.known.misses_point
            )
        numbers = [other for other in self.values if self.paper[other].kind in ("number", "interval")]
        real = any(other not in self.leads.wrong or self._is_explained(other) for other in numbers)
        return real and max(map(figures_of, value)) >= SIGNIFICANT_FIGURES

    def _support(self, lead: Lead) -> list[float]:
        """The evidence from each answer that this slip would give."""
        same = (
            [other.digits for other in leads if other.change is lead.change and other.slip == lead.slip]
            for leads in self.leads.of.values()
        )
        return [max(digits) for digits in same if digits] or [lead.digits]

    def _is_sure(self, lead: Lead) -> bool:
        support = self._support(lead)
        return sum(support) >= (lead.enough if len(support) == 1 else min(lead.enough, 1.5))

    def _strength(self, lead: Lead) -> tuple[Any, ...]:
        """A slip that the record shows comes first, then one that explains more, with more evidence."""
        support = self._support(lead)
        precise = lead.digits >= 4
        surplus = round(sum(support) - lead.enough * (not lead.shown), 1)
        return (
            self._is_sure(lead),
            precise,
            lead.shown,
            len(support),
            not lead.change and precise,
            surplus - self._contradictions(lead),
        )

    def _contradictions(self, lead: Lead) -> int:
        """How many of the student's right numbers this analysis would have spoiled."""
        changed = self.paper.under(lead.change) if lead.change else None
        right = [
            name for name in self.values if name not in self.leads.wrong and self.paper[name].kind == "number"
        ]
        return (
            sum(not is_near(self.values[name], changed[name].right[0], changed[name]) for name in right)
            if changed
            else 0
        )

    def _has_rival(self, lead: Lead | None, leads: list[Lead]) -> bool:
        """Whether another wrong model explains the answers as well."""
        return bool(lead and lead.change and not lead.shown) and any(
            other.change
            and lead
            and other.slip != lead.slip
            and self._strength(other) == self._strength(lead)
            and other.change.base == lead.change.base  # type: ignore[union-attr]
            for other in leads
        )


def _follows(question: Question, value: Value, own: list[tuple[Any, Step]]) -> bool:
    if question.rule:
        rule = question.rule.given(own)
        return rule is not question.rule and value in options_of(rule)
    for known in question.right:
        theirs = known.step.given(own)
        if theirs is not known.step:
            method = replace(known, source=theirs.source, inputs=theirs.inputs)
            if is_near(value, method, question) and not any(
                is_precisely(value, m, question) and not is_exactly(value, method, question)
                for m in question.mistakes
            ):
                return True
    return False


def _uses(question: Question, true: Any) -> bool:
    steps = [question.rule] if question.rule else [known.step for known in question.right]
    return any(step.given([(true, Step(0))]) is not step for step in steps)

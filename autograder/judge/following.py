"""Charges each slip once: a later answer that is right for the student's own work earns its marks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from autograder.exercise.paper import Paper
from autograder.exercise.question import Value
from autograder.judge import matching, rule
from autograder.judge.charges import Charges
from autograder.judge.fitted import FittedModel
from autograder.judge.leads import Leads
from autograder.judge.own_data import is_from_own_data
from autograder.judge.sums import search_sums
from autograder.judge.verdict import Verdict
from autograder.judge.wide_search import search_widely


def follow_through(
    paper: Paper, given: Mapping[str, Any], alone: Mapping[str, Verdict], fitted: Sequence[FittedModel]
) -> dict[str, Verdict]:
    """The verdicts that change when the well-formed answers `given` are seen together, and not `alone`."""
    values = {name: rule.read(paper[name], answer) for name, answer in given.items()}
    verdicts, methods, wrong, suspects = {}, {}, set[str](), set[str]()
    for name, value in values.items():
        question = paper[name]
        method = rule.method_of(question, value) if alone[name].status == "right" else None
        if method:
            methods[name] = method
        if method and rule.is_beyond_doubt(question, value, method):
            continue
        if _passes_by_another_model(paper, name, value):
            verdicts[name] = rule.verdict_on(question, given[name], "right", "Right.")
        else:
            (suspects if method else wrong).add(name)
    if not suspects and all(paper[name].kind == "choice" and not paper[name].inputs for name in wrong):
        return verdicts
    leads = Leads(paper, values, wrong, suspects, fitted)
    charges = Charges(given, leads)
    marked = charges.verdicts()
    for search in (search_sums, search_widely):
        if search(leads, [name for name in charges.unexplained if paper[name].kind != "choice"]):
            charges = Charges(given, leads)
            marked = charges.verdicts()
    if not is_from_own_data(leads, methods, charges.derived):
        marked = {name: _doubted(leads, name, given[name], verdict) for name, verdict in marked.items()}
    return verdicts | _with_unfitted_named(leads, marked)


def _doubted(leads: Leads, name: str, answer: Any, verdict: Verdict) -> Verdict:
    """In numbers from other data, any agreement with a slip or with an earlier answer is chance."""
    if isinstance(leads.values[name], str):
        return rule.judge(leads.paper[name], answer)
    if verdict.credit and not verdict.follows:
        return verdict
    return rule.refusal(
        leads.paper[name], answer, max(leads.of[name], key=leads.strength, default=None), sure=False
    )


def _with_unfitted_named(leads: Leads, verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
    """Rows or weights that the judge cannot find earn no later marks, but the record still shows what went wrong."""
    for name, verdict in verdicts.items():
        is_unexplained = not verdict.credit and not verdict.mistake
        if is_unexplained and (slip := leads.claims.unfitted_slip(leads.values[name])):
            return verdicts | {name: replace(verdict, message=slip.message, mistake=slip.name)}
    return verdicts


def _passes_by_another_model(paper: Paper, name: str, value: Value) -> bool:
    """Given to many figures, it must be that model's own value, or many wrong models would pass as near to it."""
    question = paper[name]
    if question.kind == "choice" and not question.inputs:
        return False
    if paper.methods and any(matching.is_precisely(value, known, question) for known in question.mistakes):
        return False
    for changed in filter(None, map(paper.under, paper.methods)):
        method = rule.method_of(changed[name], value)
        if method and rule.is_beyond_doubt(changed[name], value, method):
            return True
    return False

"""Tries the analyses of `further.py`. They are so many that one counts only if it gives all that it would change."""

import math
from collections.abc import Iterator

from autograder.exercise.models.change import Change
from autograder.exercise.models.neighbours import distinct_models
from autograder.judge import further, rule
from autograder.judge.key_failures import key_may_fail
from autograder.judge.leads import Leads
from autograder.judge.matching import are_the_same, evidence, is_placeholder
from autograder.judge.rule import ENOUGH_FOR_MODEL, Lead

# Evidence in digits, from all the answers together. The tenth analysis tried needs one more than the first.
FIRST, DECISIVE = 1.5, 7
PLAUSIBLE = 0.12  # An analysis of the same table leaves some answer within this share of the right one.


def search_widely(leads: Leads, names: list[str]) -> bool:
    """Adds the leads of the one analysis that best explains these answers, and says whether there is one."""
    names = [name for name in names if not is_placeholder(leads.values[name])]
    rights = {name: leads.paper[name].right[0].value for name in names}
    attainable = sum(evidence(leads.values[name], leads.values[name], rights[name]) for name in names)
    most, best, tried = 0.0, {}, 0
    for change in _changes(leads, names) if attainable > ENOUGH_FOR_MODEL else ():
        with key_may_fail():
            tried += any(_moves(leads, change, name) for name in names)
            needed = max(ENOUGH_FOR_MODEL, FIRST + math.log10(tried or 1), most)
            found = _leads_of(leads, change, names, needed)
            if (
                found
                and (digits := _digits(found) - leads.contradictions(next(iter(found.values()))) / 2) > needed
            ):
                most, best = digits, found
        if not any(lead.change is change for lead in best.values()) and not leads.has_tried(change):
            leads.paper.forget(change)
        if most >= min(DECISIVE, attainable):
            break
    for name, lead in best.items():
        leads.of[name].append(lead)
    return bool(best)


def _changes(leads: Leads, names: list[str]) -> Iterator[Change]:
    paper, claims = leads.paper, leads.claims
    models = [
        model
        for model in distinct_models(paper.models)
        if not claims.has_rightly(Change("", base=model.asked))
        and any(leads.is_moved_by(model.asked, name) for name in names)
    ]
    yield from (change for model in models for change, _ in further.other_tables(paper, model))
    numbers = [name for name in leads.values if paper[name].kind != "choice"]
    wrong = [name for name in numbers if name in leads.of]
    is_mostly_wrong = 2 * len(wrong) > len(numbers)
    for model in models:
        spoils_the_rest = set(wrong) == set(numbers[-len(wrong) :])  # As a wrong count in a table would.
        if model.by_hand and is_mostly_wrong and spoils_the_rest and paper[wrong[0]].kind == "number":
            yield from further.misread_cells(paper, model, wrong[0], float(leads.values[wrong[0]][0]))
    if not _is_plausible(leads):
        return
    for given in paper.givens:
        others = further.other_values(paper, given)
        if any(_moves(leads, change, name) for change in others[:3] for name in names):
            yield from others
    for model in models:
        if not model.by_hand and (claims.is_empty or claims.others):
            yield from further.other_models(model)
    # A recorded model gives its number of rows, from which `reading.py` has already tried to find them.
    if models and claims.is_empty and (len(names) > 1 or is_mostly_wrong):
        largest = max(
            models, key=lambda model: (paper.has_table(model.design.data), len(model.design.variables))
        )
        yield from further.other_rows(paper, largest)


def _is_plausible(leads: Leads) -> bool:
    return any(
        abs(given - right) <= PLAUSIBLE * abs(right)
        for name, value in leads.values.items()
        if not isinstance(value, str) and not is_placeholder(value)
        for given, right in zip(value, map(float, leads.paper[name].right[0].value), strict=True)
    )


def _leads_of(leads: Leads, change: Change, names: list[str], needed: float) -> dict[str, Lead]:
    """Empty unless each of `names` that the change moves is right for it. Decisive evidence allows a second slip."""
    moved = [name for name in leads.of if _moves(leads, change, name)]
    found = {name: lead for name in moved if (lead := leads.lead(change, name, shown=False))}
    if _digits(found) <= needed or not set(found) & set(names):
        return {}
    for name in set(moved).intersection(names).difference(found) if _digits(found) < DECISIVE else ():
        changed = leads.question_under(change, name)
        if not (changed and rule.method_of(changed, leads.values[name])):
            return {}
    return found


def _digits(found: dict[str, Lead]) -> float:
    return sum(lead.digits for lead in found.values())


def _moves(leads: Leads, change: Change, name: str) -> bool:
    with key_may_fail():
        changed = leads.question_under(change, name)
        return changed is not None and not are_the_same(
            changed.right[0].value, leads.paper[name].right[0].value
        )
    return False

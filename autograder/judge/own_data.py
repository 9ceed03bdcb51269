"""Whether a student's numbers come from their own data. A classmate's agree with each other just as well."""

from collections.abc import Collection, Mapping

from autograder.exercise.question import Known, Value
from autograder.judge.leads import Leads
from autograder.judge.matching import evidence
from autograder.judge.rule import TOO_FEW_DIGITS, Lead

SPREAD = 0.05  # Two students' answers differ by about this share of their size.
# Evidence, in digits. A slip's match counts for less, since many slips are tried.
RIGHT_COUNT, UNEXPLAINED, LISTED, ANOTHER_MODEL, RECORDED = 1, -1, -1, -1.5, 3


def is_from_own_data(leads: Leads, methods: Mapping[str, Known], derived: Collection[str]) -> bool:
    """Each number that the data would give counts for it, and each that nothing explains counts against.

    `methods` are those of the right answers. The `derived` answers follow from earlier ones, and show nothing new.
    """
    total = 0.0
    for name, value in leads.values.items():
        if isinstance(value, str):
            continue
        if name in leads.of:
            floor = 0 if name in derived else UNEXPLAINED
            total += max([floor, *(_for_slip(leads, name, lead) for lead in leads.of[name])])
        elif name in methods:
            total += RIGHT_COUNT if leads.paper[name].kind == "row" else _match(value, methods[name].value)
    return total >= 0


def _for_slip(leads: Leads, name: str, lead: Lead) -> float:
    if lead.shown:
        return RECORDED
    if lead.slip in (TOO_FEW_DIGITS, "simulated parameter") or leads.paper[name].kind == "row":
        return 0
    cost = (-lead.needed or (ANOTHER_MODEL if lead.change else LISTED)) / len(leads.support(lead))
    return max(_match(leads.values[name], lead.known.value) + cost, 0 if leads.is_sure(lead) else UNEXPLAINED)


def _match(value: Value, target: Value) -> float:
    """An interval's two ends move together, so they count as one."""
    if isinstance(target, str):
        return 0
    return evidence(value, target, tuple(end * (1 + SPREAD) for end in target)) / len(target)

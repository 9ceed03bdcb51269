"""A planned exercise in the study's own words: for its prompts, and for the instructor who made it."""

import re

from autograder.starter.code import FAMILIES, python_term
from autograder.starter.columns import Column, show
from autograder.starter.plan import Plan


def plain(text: object) -> str:
    """A label or a category from the table stays text in Markdown."""
    return re.sub(r"([\\`*_[\]<>$|{}#&~])", r"\\\1", str(text))


def holds(column: Column) -> str:
    """What the column was taken to be."""
    values = column.distinct()
    if column.levels:
        reference, *others = map(show, column.levels)
        return f"categories: {reference} (the reference), {', '.join(others)}"
    if column.note or values == [0, 1]:
        return column.note or "0 or 1"
    if isinstance(values[0], str):
        return f"{len(values)} groups"
    return f"a number from {show(values[0])} to {show(values[-1])}" + (
        f", in {column.unit}" if column.unit else ""
    )


def comparison(plan: Plan) -> str:
    """Completes "the odds ratio ..."."""
    exposure, code = plan.exposure, plan.term[0].code
    if not plan.is_plain or code != exposure.name:
        return f"for the term {python_term(plan)}"
    if plan.groups:
        reference, other = map(show, plan.groups)
        return f"for {exposure.label} = {other} against {exposure.label} = {reference}"
    return (
        f"for a difference of {' '.join(filter(None, [f'{plan.per:g}', exposure.unit]))} in {exposure.label}"
    )


def account(plan: Plan) -> list[str]:
    """All that was decided, for the instructor to check."""
    study, formula = plan.study, plan.study.formula
    roles = {formula.strata: "strata", formula.time: "follow-up time", formula.outcome.column: "outcome"}
    roles |= {formula.offset.column: "offset"} if formula.offset else {}
    lines = [f"Model: {FAMILIES[study.model].title}. The questions are about {plan.exposure.name}."]
    lines += [
        f"  {name} ({roles.get(name, 'predictor')}): {holds(column)}"
        for name, column in study.columns.items()
    ]
    if study.model in ("logistic", "conditional", "cox"):
        events = study.data[formula.outcome.column].sum()
        lines.append(f"The event is {formula.outcome.column} = 1, in {events} of {len(study.data)} rows.")
    lines += study.left_out or ["No row is left out."]
    unit = "matched sets" if plan.together else "rows"
    if plan.rows < plan.available:
        lines.append(f"Each student gets {plan.rows} of the {plan.available} {unit}.")
    else:
        lines.append(
            f"The table or one of its groups is too small to sample, so every student gets all the {unit}."
        )
    return lines

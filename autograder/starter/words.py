"""A planned exercise in the study's own words: for its prompts, and for the instructor who made it."""

import re

from autograder.starter.code import FAMILIES, python_term
from autograder.starter.columns import Column, show
from autograder.starter.formula import Level
from autograder.starter.plan import Plan


def plain(text: object) -> str:
    """A label or a category from the table stays text in Markdown."""
    return re.sub(r"([\\`*_[\]<>$|{}#&~])", r"\\\1", str(text))


def holds(column: Column) -> str:
    """What the column was taken to be."""
    values = column.distinct()
    if column.levels:
        reference, *others = (_coded(column, level) for level in column.levels)
        return f"categories: {reference} (the reference), {', '.join(others)}"
    if column.meanings:
        return ", ".join(_coded(column, value) for value in values)
    if values == [0, 1]:
        return "0 or 1"
    if isinstance(values[0], str):
        return f"{len(values)} groups"
    return f"a number from {show(values[0])} to {show(values[-1])}" + (
        f", in {column.unit}" if column.unit else ""
    )


def measure(plan: Plan) -> str:
    """The exponential of a coefficient is an odds ratio, say, only if no other term has that predictor."""
    ratio = FAMILIES[plan.study.model].ratio
    if not ratio:
        return "coefficient"
    if plan.is_plain:
        return ratio
    return f"ratio of {ratio}s" if len(plan.term) == 2 else "exponential of the coefficient"


def comparison(plan: Plan) -> str:
    """Completes "the odds ratio ..."."""
    exposure, code = plan.exposure, plan.term[0].code
    if not plan.is_plain:
        return f"for the term {_in_prose(python_term(plan))}"
    if code == f"np.log2({exposure.name})":
        return f"for each doubling of {exposure.label}"
    if code != exposure.name:
        return f"per unit of {_in_prose(code)}"
    if plan.groups:
        reference, other = map(exposure.meaning, plan.groups)
        return f"for {exposure.label} = {other} against {exposure.label} = {reference}"
    if plan.per == 1:
        return f"per unit of {exposure.label}" + (f" ({exposure.unit})" if exposure.unit else "")
    return f"per {plan.per:g} {exposure.unit or 'units'} of {exposure.label}"


def term_explained(plan: Plan) -> str:
    """For an interaction or a curve, whose coefficient is easily taken for a plain association."""
    first, *others = (plan.study.columns[factor.column].label for factor in plan.term)
    if others:
        return f"That term is an interaction. It shows how the association with {first} depends on {_and(others)}."
    return f"That term lets the line bend. By itself, it does not give the association with {first}."


def model_described(plan: Plan) -> str:
    """As a paper would give it: "logistic model of relapse, adjusted for age and sex"."""
    study, formula = plan.study, plan.study.formula
    outcome = study.columns[formula.outcome.column]
    modelled = outcome.label if formula.outcome.code == outcome.name else _in_prose(formula.outcome.code)
    parts = [f"{FAMILIES[study.model].title} of {modelled}"]
    if plan.adjusted_for:
        parts.append(f"adjusted for {_and([column.label for column in plan.adjusted_for])}")
    if formula.strata:
        parts.append(f"stratified by {study.columns[formula.strata].label}")
    return ", ".join(parts)


def _coded(column: Column, value: Level) -> str:
    return show(value) + (f" for {column.meanings[value]}" if value in column.meanings else "")


def _in_prose(code: str) -> str:
    return re.sub(r"\[T\.(.*?)\]", r"[\1]", code.replace("np.", ""))


def _and(labels: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))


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
        lines.append(
            f"The event is {formula.outcome.column} = {study.event}, in {events} of {len(study.data)} rows."
        )
        lines += ["In the students' data it is 1, and every other value is 0."] * (study.event != "1")
        lines += ["The other rows are censored."] * (study.model == "cox")
    if study.repeated:
        lines.append(
            f"Values of {study.repeated} recur, so some people seem to have several rows. "
            "The model takes the rows to be independent, and the exercise says so. "
            "For valid intervals, give a table with one row for each person."
        )
    if unnamed := [c for c in study.columns.values() if c.levels and not c.meanings and c.looks_coded()]:
        example = ", ".join(f"{show(level)}=..." for level in unnamed[0].distinct())
        lines.append(
            f'Students will see only codes. To name them, add: --codes "{unnamed[0].name}: {example}"'
        )
    lines += study.left_out or ["No row is left out."]
    unit = "matched sets" if plan.together else "rows"
    if plan.rows < plan.available:
        lines.append(f"Each student gets {plan.rows} of the {plan.available} {unit}.")
    else:
        lines.append(
            f"The table or one of its groups is too small to sample, so every student gets all the {unit}."
        )
    return lines

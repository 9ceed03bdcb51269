"""The verdicts on one data set as plain JSON, for checks that run where the judge cannot; `lookup.py` reads it.

Each question has `rows`, and the first row that an answer falls in gives its verdict. A row has an `option`,
or `ranges`: for each end, lowest first, a list of [from, to]. `otherwise` is the message for no row.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercise.mistakes import slip_of
from autograder.exercise.paper import Paper
from autograder.exercise.question import Known, Question
from autograder.exercise.steps import Step
from autograder.judge import rule
from autograder.judge.key_failures import key_may_fail
from autograder.judge.matching import SAME, Range, evidence, has_many_figures, point, ranges, roundings

Row = dict[str, Any]
ANYTHING = [(-1e300, 1e300)]


def verdict_table(paper: Paper) -> dict[str, dict[str, Any]]:
    """A notebook, an R document and a page all ask for it, so it is kept with the paper."""
    paper.table = paper.table or json.dumps(_table(paper))
    return dict(json.loads(paper.table))


def _table(paper: Paper) -> dict[str, dict[str, Any]]:
    with np.errstate(all="ignore"):
        return {
            name: {
                "kind": question.kind,
                "label": question.label,
                "options": question.options,
                "in_percent": question.kind != "choice" and bool(np.abs(question.value).max() > 1),
                "lesson": question.lesson,
                "otherwise": rule.UNEXPLAINED,
                "rows": _distinct(_rows(paper, name)),
            }
            for name, question in paper.items()
        }


def _rows(paper: Paper, name: str) -> Iterator[Row]:
    question = paper[name]
    if question.kind == "choice":
        yield from (_verdict(question, known, "right") | {"option": known.value} for known in question.right)
        yield from (
            _verdict(question, known, "wrong") | {"option": known.value} for known in question.mistakes
        )
        return
    others = [
        known for changed in filter(None, map(paper.under, paper.methods)) for known in changed[name].right
    ]
    right = [known for known in (*question.right, *others) if _exists(known)]
    slips = [
        known
        for known in (*question.mistakes[::-1], *_wrong_models(paper, name), *_carried_on(paper, name))
        if _exists(known)
    ]
    slips = [known for known in slips if not np.allclose(known.value, right[0].value, rtol=10 * SAME, atol=0)]

    def row(known: Known, status: str, allowed: list[list[Range]]) -> Row:
        return _verdict(question, known, status) | {"ranges": [_merged(end) for end in allowed]}

    def rounded(known: Known, fewest: int) -> list[list[Range]]:
        printed = question.printed if known.printed is None else known.printed
        return [list(map(point, roundings(end, printed, fewest))) for end in known.value]  # type: ignore[arg-type]

    def itself(known: Known) -> list[list[Range]]:
        return [[(end - abs(end) * SAME, end + abs(end) * SAME)] for end in known.value]  # type: ignore[arg-type,operator]

    if question.kind == "row":
        yield from (row(known, "right", ranges(known, question)) for known in right)
        yield from (row(known, "wrong", ranges(known, question)) for known in slips)
        return
    yield from (row(known, "right", itself(known)) for known in right)
    precise = [known for known in slips if has_many_figures(known.value)]
    yield from (
        row(known, "wrong", itself(known)) for known in precise if not _is_a_rounding(question, known)
    )
    yield from (row(known, "right", ranges(known, question)) for known in right)
    too_few = Known(rule.TOO_FEW_DIGITS, None, message=rule.ROUNDED_TOO_FAR)
    yield row(too_few, "wrong", rounded(right[0], 2))
    for known in slips:
        yield row(known if _shows(known, right[0], 3) else _perhaps(known), "wrong", rounded(known, 3))
    listed = [known for known in slips if known in question.mistakes and _shows(known, right[0], 2)]
    yield from (row(known, "wrong", ranges(known, question)) for known in listed)
    yield from (row(known, "wrong", rounded(known, 2)) for known in listed)
    yield row(too_few, "wrong", rounded(right[0], 1))
    if question.kind == "interval":
        lower, upper = ranges(right[0], question)
        one_end = Known(rule.ONE_END_WRONG, None, message=rule.ONE_END)
        yield from (row(one_end, "partial", ends) for ends in ([lower, ANYTHING], [ANYTHING, upper]))


def _wrong_models(paper: Paper, name: str) -> Iterator[Known]:
    for change in paper.slips:
        if change.name not in paper[name].unnamed and (changed := paper.under(change)) and name in changed:
            with key_may_fail():
                value, printed = changed[name].right[0].value, changed[name].right[0].printed
                yield Known(change.name, value, printed, change.message, change.lesson, slip=change.kin)


def _carried_on(paper: Paper, name: str) -> Iterator[Known]:
    """What the listed mistakes in earlier answers lead to."""
    question = paper[name]
    for earlier in list(paper)[: list(paper).index(name)]:
        source = paper[earlier]
        for known in filter(_exists, source.mistakes if source.kind != "choice" else ()):
            own = [(source.right[0].value, Step(known.step.value))]
            theirs = next((step for m in question.right if (step := m.step.given(own)) is not m.step), None)
            if theirs is None:
                break
            message = (
                f'This is what the mistake "{known.name}" in {earlier} leads to. Check that answer first.'
            )
            yield replace(known, source=theirs.value, printed=None, message=message, inputs=None)


def _verdict(question: Question, known: Known, status: str) -> Row:
    if status == "right":
        return {
            "status": status,
            "message": f"Right. {known.message}".strip(),
            "mistake": "",
            "slip": "",
            "lesson": "",
        }
    repeatable = known.name and not known.misses_point and status == "wrong"
    slip = slip_of(known.slip or known.name) if repeatable else ""
    return {
        "status": status,
        "message": known.message,
        "mistake": known.name,
        "slip": slip,
        "lesson": known.lesson or question.lesson,
    }


def _perhaps(known: Known) -> Known:
    return replace(known, name="", message=rule.perhaps(known.name))


def _shows(known: Known, right: Known, figures: int) -> bool:
    """Whether this slip's value, so rounded, lies far enough from the right one to be evidence of it."""
    typed = tuple(float(f"{end:.{figures}g}") for end in known.value)
    return evidence(typed, known.value, right.value) >= rule.ENOUGH_FOR_LISTED


def _is_a_rounding(question: Question, known: Known) -> bool:
    return any(
        rule.is_beyond_doubt(question, known.value, method) for method in question.right if _exists(method)
    )


def _exists(known: Known) -> bool:
    return isinstance(known.value, str) or all(map(math.isfinite, known.value))


def _merged(spans: list[Range]) -> list[list[float]]:
    """Further figures would differ between machines, and change generated files for nothing."""
    merged: list[list[float]] = []
    for low, high in sorted((float(f"{low:.8g}"), float(f"{high:.8g}")) for low, high in spans):
        if merged and low <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], high)
        else:
            merged.append([low, high])
    return merged


def _distinct(rows: Iterator[Row]) -> list[Row]:
    found: dict[str, Row] = {}
    for row in rows:
        found.setdefault(repr(row.get("option", row.get("ranges"))), row)
    return list(found.values())

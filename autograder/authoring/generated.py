"""Makes up whole pieces of work that the key does not list: one slip carried through, and nonsense."""

import math
import random
from collections.abc import Iterator
from typing import Any

from autograder.answers import encode
from autograder.authoring.sample import is_finite
from autograder.exercise.models.change import Change
from autograder.exercise.paper import Paper
from autograder.exercise.question import Value
from autograder.judge.key_failures import key_may_fail
from autograder.judge.matching import is_placeholder
from autograder.judge.work import judge_work

SLIPS_FOR_AN_ID = 8
NOTICEABLE = 0.03  # A slip that moves no answer by this share of its size may fairly pass as rounding.
CHECKS = {
    "costs marks": "Slips that cost marks",
    "charged once": "Slips charged only once",
    "named": "Slips named",
    "not misnamed": "Slips not taken for another",
    "earns nothing": "Invented answers that earn nothing",
}


def generated_checks(paper: Paper, seed: str) -> Iterator[tuple[str, bool, str]]:
    """Each of `CHECKS` that applies, whether it held, and what was tried."""
    rng = random.Random(seed)
    for change in rng.sample(paper.slips, min(SLIPS_FOR_AN_ID, len(paper.slips))):
        for recorded in (True, False):
            yield from ((check, held, change.name) for check, held in _one_slip(paper, change, recorded))
    numbers = [name for name, question in paper.items() if question.kind in ("number", "interval")]
    for invent in (
        lambda end: end * rng.choice([rng.uniform(0.3, 0.85), rng.uniform(1.2, 3)]),
        lambda _: 1.0,
    ):
        answers = {
            name: [[float(f"{invent(end):.3g}") for end in paper[name].right[0].value]] for name in numbers
        }
        verdicts = judge_work(paper, answers)
        yield from (("earns nothing", not verdicts[name].credit, name) for name in numbers)


def _one_slip(paper: Paper, change: Change, recorded: bool) -> Iterator[tuple[str, bool]]:
    """With a record the answers are exact. Without, they are typed to four figures."""
    changed = paper.under(change)
    if changed is None:
        return
    values = {name: _value(changed, name) or question.right[0].value for name, question in paper.items()}
    accepted = [paper, *filter(None, map(paper.under, paper.methods))]
    spoiled = [
        name for name in paper if all(_differ(values[name], _value(other, name)) for other in accepted)
    ]
    if not any(paper[name].kind != "choice" for name in spoiled):
        return
    answers = {
        name: [
            value if isinstance(value, str) else [end if recorded else float(f"{end:.4g}") for end in value]
        ]
        for name, value in values.items()
    }
    answers |= {name: [encode(values[name])] for name in paper if paper[name].kind == "row"}
    verdicts = judge_work(paper, answers, [model.described() for model in changed.models if recorded])
    lost = [name for name, verdict in verdicts.items() if verdict.credit < 1]
    yield "costs marks", bool(lost)
    if lost:
        # An answer that repeats another, or that misses the point, is rightly charged again.
        repeats = [
            name
            for name in lost[1:]
            if sum(not _differ(values[name], other, 1e-6) for other in values.values()) > 1
        ]
        repeats += [name for name in lost[1:] if _misses_the_point(paper, name, values[name])]
        yield "charged once", len(set(lost) - set(repeats)) == 1 or not paper.follow_through
        yield "named", bool(named := verdicts[lost[0]].mistake)
        yield "not misnamed", not named or _would_give(paper, named, lost[0], values[lost[0]])


def _misses_the_point(paper: Paper, name: str, value: Value) -> bool:
    mistakes = paper[name].mistakes if paper[name].kind != "choice" else ()
    return any(known.misses_point and not _differ(value, known.value, 1e-6) for known in mistakes)


def _value(paper: Paper, name: str) -> Value | None:
    if name not in paper:
        return None
    with key_may_fail():
        value = paper[name].right[0].value
        return value if is_finite(value) and not is_placeholder(value) else None
    return None


def _differ(one: Any, other: Any, share: float = NOTICEABLE) -> bool:
    if not (isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other)):
        return bool(one != other)
    # Anything below the last printed decimal is lost in rounding too.
    return math.dist(one, other) > share * max(math.hypot(*other), 0.2)


def _would_give(paper: Paper, mistake: str, name: str, value: Value) -> bool:
    """Two slips can give the very same answer, and either name is then right."""
    changed = (paper.under(change) for change in paper.slips if change.name == mistake)
    values: list[Value | None] = [known.value for known in paper[name].mistakes if known.name == mistake]
    values += [_value(other, name) for other in changed if other]
    return not values or any(not _differ(value, other, 1e-6) for other in values)

"""Tries an assignment on one student id, as the audit does for many."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from autograder.answers import encode
from autograder.authoring.generated import generated_checks
from autograder.authoring.sample import is_finite
from autograder.exercise import solution_regions
from autograder.exercise.question import Question, Value
from autograder.exercise.seeding import generator
from autograder.judge.matching import are_the_same
from autograder.judge.rule import judge
from autograder.notebooks.assignment import Assignment
from autograder.notebooks.layout import Slot

# Counts keyed by (question, event, mistake). The question is "" for what concerns the whole exercise.
Tally = Counter[tuple[str, str, str]]
SHOWS_IN_PRINT = 0.005
GENERATE_EVERY = 20  # Whole pieces of work cost far more to judge than single answers.


def try_student(assignment: Assignment, number: int) -> Tally:
    """The author's own code is trusted, so it runs in this process."""
    typed_id = f"student{number}"
    key = assignment.exercise.key
    variables = assignment.variables(typed_id)
    questions = key.questions(variables)
    tally: Tally = Counter()
    if key.teaching_point_holds(variables) is False:
        tally["", "teaching point fails", ""] += 1
    names, errors = run_cells(assignment, typed_id, worked=True, with_plots=False)
    tally.update(("", "error", error) for error in errors[:1])
    with key.blamed(), np.errstate(all="ignore"):
        for name, question in questions.items():
            events = _events(question, encode(names.get(name)), number)
            tally.update((name, event, mistake) for event, mistake in events)
        for check, held, tried in (
            generated_checks(questions, typed_id) if number % GENERATE_EVERY == 0 else ()
        ):
            tally["", f"{check}: {held}", tried] += 1
    return tally


def run_cells(
    assignment: Assignment, typed_id: str, *, worked: bool, with_plots: bool
) -> tuple[dict[str, Any], list[str]]:
    """The names that the worked or the untouched notebook leaves, and the errors on the way."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    names: dict[str, Any] = {
        "student_id": typed_id,
        "everyone": assignment.exercise.key.table,
        "my_generator": lambda typed: generator(assignment.exercise.id, assignment.salt or "", typed),
    }
    view = solution_regions.worked if worked else solution_regions.blanked
    slots = [slot for slot in assignment.slots if slot.role in ("given", "task", "plot")]
    errors = []
    for at, slot in enumerate(slots):
        if with_plots or not _only_draws(slot, slots[at + 1 :]):
            try:
                with redirect_stdout(io.StringIO()):
                    exec(view(slot.source).replace("plt.show()", "pass"), names)
            except Exception as error:
                errors.append(f"cell {slot.id}: {type(error).__name__}: {error}"[:300])
    plt.close("all")
    return names, errors


def _only_draws(slot: Slot, later: list[Slot]) -> bool:
    if slot.role != "plot" or slot.answers:
        return False
    used = set(re.findall(r"\w+", "\n".join(cell.source for cell in later if cell.role != "plot")))
    return not used.intersection(solution_regions.assigned_names(slot.source))


def _events(question: Question, solution: Any, number: int) -> Iterator[tuple[str, str]]:
    def passes(answer: Any) -> bool:
        return judge(question, answer).status == "right"

    if not passes(solution):
        yield "solution rejected", ""
    rights = [right for right in question.right if is_finite(right.value)]
    typed = [_encoded(right.value) for right in rights]
    rounds = question.kind in ("number", "interval")
    if rounds:
        typed += [_encoded(right.value, ".3g") for right in rights]
        typed += [
            _encoded(right.value, f".{right.printed}f") for right in rights if right.printed is not None
        ]
        on_the_way = [tuple(np.ravel(result)) for result in rights[0].step.results[:4]]
        typed += [_encoded(value, form) for value in on_the_way if is_finite(value) for form in ("", ".3g")]
        if passes(solution):
            typed.append(_encoded(tuple(solution) if isinstance(solution, list) else (solution,), ".3g"))
    if not all(map(passes, typed)):
        yield "rounded rejected", ""
    for name in dict.fromkeys(known.name for known in question.mistakes):
        forms = [known for known in question.mistakes if known.name == name]
        known = forms[
            number % len(forms)
        ]  # In turn, so that a mistake with many forms counts no more than another.
        if is_finite(known.value):
            yield "tried", known.name
            # As copied from a printout, unless so few figures could not show the difference.
            shows = rounds and not np.allclose(known.value, rights[0].value, rtol=SHOWS_IN_PRINT, atol=0)
            if not passes(_encoded(known.value, ".4g" if shows else "")):
                yield "rejected", known.name
            named = judge(question, _encoded(known.value)).mistake
            if any(
                other.name == named and are_the_same(other.value, known.value) for other in question.mistakes
            ):
                yield "named", known.name


def _encoded(value: Value, form: str = "") -> Any:
    return encode(value if isinstance(value, str) else [float(format(end, form)) for end in value])

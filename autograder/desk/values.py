"""The values that one student's written answer might quote: right ones, their own, and known mistakes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING

from autograder.course.folder import Course
from autograder.desk.numbers import Value
from autograder.desk.unasked import Fact
from autograder.exercise.rubric import alternatives
from autograder.gradebook.records import Question
from autograder.gradebook.results import StudentResult
from autograder.judge.shown import numbers_shown

if TYPE_CHECKING:
    from autograder.exercise.paper import Paper, Variables
    from autograder.exercise.question import Question as KeyQuestion
    from autograder.notebooks.assignment import Assignment


class KeyValues:
    """Asks the key about one student's data at a time, since a whole class would take seconds."""

    def __init__(self, course: Course, exercise_id: str, questions: Mapping[str, Question]) -> None:
        self._course, self._exercise_id, self._questions = course, exercise_id, questions
        self._drawn = lru_cache(maxsize=64)(self._draw)

    @cached_property
    def assignment(self) -> "Assignment":
        from autograder.grading.setup import load_assignment  # It brings in pandas, which plots do not need.

        return load_assignment(self._course, self._exercise_id)

    def of(self, work: StudentResult, language: str, checks: Sequence[str]) -> tuple[list[Value], set[str]]:
        """The values, those that the rubric asks for first, and the numbers that came with the data."""
        asked, variables = self._drawn(work.typed_id, language)
        given = {str(len(each) if hasattr(each, "columns") else each) for each in variables.values()}
        wanted = [pair for check in checks for pair in alternatives(check)]
        names = {name for name, _ in wanted}
        scales = sorted({1.0, *(scale for _, scale in wanted)})
        values: list[Value] = []
        for name, scale in dict.fromkeys([*wanted, *product(asked, scales)]):
            if name in asked and asked[name].kind != "choice":
                # With every question's mistakes, almost any number would match one by chance.
                with_mistakes = name in names or not wanted
                with self.assignment.exercise.key.blamed():
                    found = list(_values(work, name, asked[name], scale, with_mistakes))
                if name in names and (name, scale) not in wanted:
                    found = [
                        replace(each, label=f"{each.label} (not on the rubric's scale)") for each in found
                    ]
                values += found
        return values, given

    def facts(self, work: StudentResult, language: str) -> list[Fact]:
        """What else is true on this student's data, also in a model that has already cost them marks."""
        from autograder.desk.facts import all_facts

        slips = {mark.verdict.mistake for mark in work.marks.values() if mark.verdict}
        return all_facts(*self._drawn(work.typed_id, language), slips - {""})

    def _draw(self, typed_id: str | None, language: str) -> tuple["Paper", "Variables"]:
        variables = self.assignment.variables(typed_id, language)
        return self.assignment.exercise.key.questions(variables), variables


def _values(
    work: StudentResult, name: str, question: "KeyQuestion", scale: float, with_mistakes: bool
) -> Iterator[Value]:
    def ends(numbers: Sequence[float] | str, mistake: str = "", whose: str = "") -> Iterator[Value]:
        for end, number in enumerate(map(float, numbers)):
            label = question.label + ((", lower end", ", upper end")[end] if numbers[1:] else "") + whose
            margin = max(question.margin, question.tolerance * abs(number))
            yield Value(name, label, number, end, scale, mistake, margin, question.kind == "row")

    for right in question.right:
        yield from ends(right.value)
    verdict = work.marks[name].verdict if name in work.marks else None
    if verdict and verdict.status in ("right", "partial", "wrong"):
        own = numbers_shown(verdict.given)
        if verdict.status != "right":
            slip = f" ({verdict.mistake})" if verdict.mistake else ""
            yield from ends(own, f"their own answer, which lost marks{slip}")
        else:
            yield from ends(own, whose=", following their earlier slip" if verdict.follows else "")
    for wrong in question.mistakes if with_mistakes else ():
        yield from (
            replace(end, is_guess=True) for end in ends(wrong.value, f"may be the mistake “{wrong.name}”")
        )

"""The values that one student's written answer might quote: right ones, their own, and known mistakes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import TYPE_CHECKING

from autograder.course.folder import Course
from autograder.desk.numbers import Value
from autograder.desk.unasked import Fact
from autograder.exercise.rubric import alternatives
from autograder.gradebook.records import Question
from autograder.gradebook.results import StudentResult
from autograder.judge.shown import numbers_shown
from autograder.judge.verdict import Verdict

if TYPE_CHECKING:
    from autograder.exercise.paper import Paper, Variables
    from autograder.exercise.question import Known
    from autograder.exercise.question import Question as KeyQuestion
    from autograder.notebooks.assignment import Assignment

Ends = Callable[..., Iterator[Value]]


class KeyValues:
    """Asks the key about one student's data at a time, since a whole class would take seconds."""

    def __init__(self, course: Course, exercise_id: str, questions: Mapping[str, Question]) -> None:
        self._course, self._exercise_id, self._questions = course, exercise_id, questions
        self._drawn = lru_cache(maxsize=64)(self._draw)

    @cached_property
    def assignment(self) -> "Assignment":
        from autograder.grading.setup import load_assignment  # It brings in pandas, which plots do not need.

        return load_assignment(self._course, self._exercise_id)

    def of(
        self, work: StudentResult, language: str, checks: Sequence[str]
    ) -> tuple[list[Value], Iterator[Value], set[str]]:
        """The right values and the mistakes, those that the rubric asks for first, and the data's own numbers."""
        asked, variables = self._drawn(work.typed_id, language)
        given = {str(len(each) if hasattr(each, "columns") else each) for each in variables.values()}
        wanted = [pair for check in checks for pair in alternatives(check)]
        names = {name for name, _ in wanted}
        scales = sorted({1.0, *(scale for _, scale in wanted)})

        def values(are_mistakes: bool) -> Iterator[Value]:
            for name, scale in dict.fromkeys([*wanted, *product(asked, scales)]):
                if name not in asked or asked[name].kind == "choice":
                    continue
                # With every question's mistakes, almost any number would match one by chance.
                known = asked[name].mistakes if name in names or not wanted else ()
                remark = " (not on the rubric's scale)" * (name in names and (name, scale) not in wanted)
                verdict = work.marks[name].verdict if name in work.marks else None
                ends = partial(_ends, name, asked[name], scale, remark)
                with self.assignment.exercise.key.blamed():
                    found = list(
                        _mistakes(known, verdict, ends)
                        if are_mistakes
                        else _right(asked[name].right, verdict, ends)
                    )
                yield from found

        return list(values(False)), values(True), given

    def facts(self, work: StudentResult, language: str) -> list[Fact]:
        """What else is true on this student's data, also in a model that has already cost them marks."""
        from autograder.desk.facts import all_facts

        slips = {mark.verdict.mistake for mark in work.marks.values() if mark.verdict}
        return all_facts(*self._drawn(work.typed_id, language), slips - {""})

    def _draw(self, typed_id: str | None, language: str) -> tuple["Paper", "Variables"]:
        variables = self.assignment.variables(typed_id, language)
        return self.assignment.exercise.key.questions(variables), variables


def _right(known: Sequence["Known"], verdict: Verdict | None, ends: Ends) -> Iterator[Value]:
    for value in dict.fromkeys(right.value for right in known):
        yield from ends(value)
    if verdict and verdict.status == "right":
        yield from ends(
            numbers_shown(verdict.given), whose=", following their earlier slip" if verdict.follows else ""
        )


def _mistakes(known: Sequence["Known"], verdict: Verdict | None, ends: Ends) -> Iterator[Value]:
    if verdict and verdict.status in ("partial", "wrong"):
        slip = f" ({verdict.mistake})" if verdict.mistake else ""
        yield from ends(numbers_shown(verdict.given), f"their own answer, which lost marks{slip}")
    for wrong in known:
        yield from ends(wrong.value, f"may be the mistake “{wrong.name}”", is_guess=True)


def _ends(
    name: str,
    question: "KeyQuestion",
    scale: float,
    remark: str,
    numbers: Sequence[float] | str,
    mistake: str = "",
    whose: str = "",
    is_guess: bool = False,
) -> Iterator[Value]:
    for end, number in enumerate(map(float, numbers)):
        label = question.label + ((", lower end", ", upper end")[end] if numbers[1:] else "") + whose + remark
        margin = max(question.margin, question.tolerance * abs(number))
        yield Value(name, label, number, end, scale, mistake, margin, question.kind == "row", is_guess)

from dataclasses import replace

import pytest

from autograder.copying.excerpts import excerpt
from autograder.copying.numbers import borrowed_numbers
from autograder.copying.passages import shared_passages
from autograder.copying.solution import Solution
from autograder.copying.wording import Scaffold
from autograder.exercise.blocks import Written
from autograder.gradebook.results import Mark, StudentResult
from autograder.judge.verdict import Verdict
from tests.copying.varied_class import varied_class

PROMPT = "Say whether one patient's age, and nothing else, is enough for a nurse to foresee what the cuff will show."
SCAFFOLD = Scaffold(
    [PROMPT, "model = intercept = slope = slope_ci = r_squared = mean_ci = prediction_interval = ..."]
)
ODD = "My grandmother always said that a tired heart is like an old kettle, which whistles louder as the years go by."


def texts_of(students):
    return [
        SCAFFOLD.own_text((cell != "results_sentence", text) for cell, text in each.items())
        for each in students
    ]


def pairs_in(students):
    return {
        each.students: each
        for each in shared_passages([text.words for text in texts_of(students)], SCAFFOLD.words)
    }


def test_disguised_copies_are_reported_and_hardly_anyone_else():
    students, copies = varied_class(200, 20, seed=2)
    reported = set(pairs_in(students))
    assert len(reported & copies) >= 18 and len(reported - copies) <= 2


@pytest.mark.parametrize(
    ("sentence", "writers", "is_reported"),
    [(ODD, 2, True), (ODD, 3, True), (ODD, 40, False), (PROMPT, 2, False)],
)
def test_one_sentence_is_enough_unless_it_was_given_or_many_wrote_it(sentence, writers, is_reported):
    students, _ = varied_class(200, 0, seed=3)
    for student in students[:writers]:
        student["results_sentence"] += f" {sentence}"
    shared = pairs_in(students).get((0, 1))
    assert bool(shared) == is_reported
    if shared:
        marked = [
            words
            for line in excerpt(texts_of(students)[1], shared.spans[1])
            for words, is_in in line
            if is_in
        ]
        assert ODD[:-1] in " ".join(marked)


def test_an_empty_or_tiny_class_has_no_pairs():
    assert shared_passages([]) == shared_passages([(), ("a",)]) == shared_passages([("a",), ("b",)]) == []


def test_the_solutions_own_wording_is_found_but_not_one_stock_sentence():
    stock = "Mean pressure was {eval}`slope` mmHg higher for each 10 years of age."
    solution = Solution([Written("sentence", 2, f"{stock}\n{ODD}")], SCAFFOLD)
    own = stock.replace("{eval}`slope`", "6.1")
    assert solution.shared_with(SCAFFOLD.own_text([(False, f"{own} It varies a lot.")])) is None
    assert solution.shared_with(SCAFFOLD.own_text([(False, f"{own} {ODD}")]))


def test_a_classmates_numbers_are_reported_only_when_enough_digits_agree():
    def student(name, given, expected):
        marks = {
            question: Mark(
                0, Verdict("right" if theirs == right else "wrong", 0, "", given=theirs, expected=right)
            )
            for question, theirs, right in zip(("slope", "ci"), given, expected, strict=True)
        }
        return replace(StudentResult(name, "", "graded", marks=marks), typed_id=name)

    source, own = ("0.645123", "(0.495111, 0.796222)"), ("0.512345", "(0.4, 0.6)")
    works = {
        "source": student("source", source, source),
        "copier": student("copier", ("0.645", "(0.495, 0.796)"), own),
        "chance": student("chance", ("0.645", '"none"'), own),
    }
    assert list(borrowed_numbers(works)) == [("copier", "source", ["slope", "ci"])]

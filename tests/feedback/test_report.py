from dataclasses import replace

import pytest

from autograder.gradebook.results import Mark
from autograder.report.page import report_page
from autograder.report.questions import common_mistakes, difficulties, unexplained_clusters
from autograder.report.scores import score_distribution
from tests.feedback.sample_class import (
    CHOSE_A,
    FOLLOWED,
    RIGHT,
    SWAPPED,
    WORDED,
    results,
    student,
    unexplained,
    without_marks,
)

ABSENT = without_marks("held1", "held"), without_marks("gone1", "missing")


def test_held_and_missing_work_is_no_zero_in_the_distribution():
    scores = score_distribution(
        results(student("a"), student("b", SWAPPED), student("c", SWAPPED, CHOSE_A), *ABSENT)
    )
    assert (scores.are_totals, scores.maximum, scores.count) == (True, 6, 3)
    assert (scores.mean, scores.quartiles) == (pytest.approx(13 / 3), (3.5, 4, 5))
    assert [bar.students for bar in scores.bars] == [0, 0, 0, 1, 1, 0, 1]


def test_a_slip_is_counted_once_with_its_consequences_and_a_choice_by_its_words():
    chosen, slip = common_mistakes(results(student("a", SWAPPED, FOLLOWED), student("b", meaning=WORDED)))
    assert chosen.name == "What the slope means, wrong choice: It rises."
    assert [[question.name for question in part] for part in (slip.questions, slip.followed)] == [
        ["slope"],
        ["meaning"],
    ]


def test_automatic_marks_stand_in_until_all_are_marked():
    scores = score_distribution(results(student("a"), student("b", SWAPPED, manual=(None, None))))
    assert (scores.are_totals, scores.maximum, scores.mean) == (False, 3, 2)


@pytest.mark.parametrize("total", [0, 5.5, 6, 13, 40])
def test_every_score_is_in_a_bar(total):
    assert sum(bar.students for bar in score_distribution(results(student("a", total=total))).bars) == 1


def test_difficulty_counts_only_marked_answers():
    found = difficulties(
        results(student("a", manual=(None, 1.5)), student("b", SWAPPED, manual=(None, None)))
    )
    shares = [(each.question.name, each.share) for each in found]
    assert shares == [("slope", 0.5), ("sentence", 0.75), ("meaning", 1), ("fit_plot", None)]
    assert found[1].outcomes == {"partial": 1, "waiting": 1}


def test_mistakes_are_ranked_by_students_and_leave_out_those_overruled():
    forgiven = student("d", SWAPPED)
    forgiven.marks["slope"] = Mark(2, SWAPPED, by_hand=True)
    found = common_mistakes(results(student("a", SWAPPED), student("b", SWAPPED, CHOSE_A), forgiven))
    ranked = [(mistake.name, mistake.students) for mistake in found]
    assert ranked == [("x and y swapped", ("a", "b")), ('What the slope means, wrong choice: "a"', ("b",))]


def test_clusters_are_shared_unexplained_answers_or_a_classmates_right_one():
    given = {"a": "7", "b": "7", "c": "8", "d": RIGHT.expected, "e": "0.6"}
    students = [student(name, unexplained(value)) for name, value in given.items()]
    round_value = student("round", replace(RIGHT, given="0.6", expected="0.6"))
    found = unexplained_clusters(
        results(*students, student("f", SWAPPED), student("g", SWAPPED), student("source"), round_value)
    )
    assert [(c.given, c.students, c.right_for) for c in found] == [
        ("7", ("a", "b"), ()),
        (RIGHT.expected, ("d",), ("source",)),
    ]


def test_the_page_says_who_is_held_late_and_missing():
    page = report_page(
        results(student("slow1", late=True, days_late=2, penalty=1.2), *ABSENT), has_roster=True
    )
    for said in ("held1", "Same id as CLASSMATE.", "gone1", "slow1", "2 days; 1.2 points deducted"):
        assert said in page


def test_a_class_with_no_marks_and_no_roster_has_a_page():
    page = report_page(results(ABSENT[0]), has_roster=False)
    assert "Held (1)" in page and "no roster" in page and "median" not in page

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.settings import Settings
from autograder.errors import UserError
from autograder.export.term import add_up, term_table
from autograder.export.totals import Totals
from autograder.people.directory import Directory, Person

ANA = Person("s1", key=1)


def term(marks, missing_as_zero=False, drop=0, **exercises):
    """Each exercise is out of 10. `marks` has the one student's total in each, or their status."""
    results = []
    for name, mark in marks.items():
        status, total = (mark, None) if isinstance(mark, str) else ("graded", mark)
        results.append(Totals(name, 10, {ANA.key: (status, total)}))
    rules = Settings.model_validate({"exercises": exercises, "term": {"drop_lowest": drop}})
    header, row = term_table(add_up(results, Directory({ANA.key: ANA}), rules, missing_as_zero))
    return dict(zip(header, row, strict=True))


@pytest.mark.parametrize("status", ["held", "needs_marking", "missing"])
def test_a_total_waits_for_every_part_even_if_one_will_be_dropped(status):
    row = term({"a": 7, "b": status}, drop=1)
    assert (row["status"], row["total"], row["marked"], row["marked_max"]) == (status, None, 7, 10)
    assert term({"a": 7, "b": status}, missing_as_zero=True)["total"] == (7 if status == "missing" else None)


def test_weights():
    row = term({"a": 10, "b": 5, "c": "missing"}, a={"weight": 30}, b={"weight": 70}, c={"weight": 0})
    assert (row["total"], row["total_max"], row["percent"], row["b"]) == (65, 100, 65, 5)
    with pytest.raises(UserError, match="none above 0 for b"):
        term({"a": 10, "b": 5}, a={"weight": 30})


def test_excused_work_is_left_out_and_is_not_the_mark_dropped():
    row = term({"a": 8, "b": "excused", "c": 2, "d": 6}, drop=1)
    assert (row["total"], row["total_max"], row["notes"]) == (28, 40, "b: excused. c: dropped.")
    assert (term({"a": "excused"})["status"], term({"a": "excused"})["total"]) == ("excused", None)
    assert term({"a": 8, "b": 2}, drop=5)["percent"] == 80


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 10), st.integers(1, 50)), min_size=1, max_size=6), st.integers(0, 3))
def test_the_marks_dropped_are_those_that_help_most(marks, drop):
    choices = combinations(marks, max(1, len(marks) - drop))
    best = max(10 * sum(mark * weight for mark, weight in kept) / sum(w for _, w in kept) for kept in choices)
    weights = {f"e{n}": {"weight": weight} for n, (_, weight) in enumerate(marks)}
    row = term({f"e{n}": mark for n, (mark, _) in enumerate(marks)}, drop=drop, **weights)
    assert row["percent"] == pytest.approx(best, abs=0.0051)


@pytest.mark.parametrize(
    ("first", "second", "counts", "cap", "total"),
    [
        (3, 9, "best", None, 9),
        (3, 9, "best", 60, 6),
        (7, 9, "best", 60, 7),
        (7, 2, "best", None, 7),
        (7, 2, "latest", None, 2),
        (7, 9, "latest", 60, 6),
        (7, "missing", "latest", None, 7),
        ("missing", 9, "best", 60, 6),
        ("excused", 9, "best", 60, 9),
        ("held", 9, "latest", None, 9),
        ("held", 9, "best", None, None),
        (7, "needs_marking", "best", None, None),
    ],
)
def test_a_resit(first, second, counts, cap, total):
    row = term(
        {"a": first, "b": second}, b={"resit_of": "a", "resit_counts": counts, "resit_cap_percent": cap}
    )
    assert (row["total"], row["total_max"]) == (total, 10)


@pytest.mark.parametrize("others", [{}, {"c": 8}])
def test_a_resit_without_its_first_exercise_is_refused(others):
    with pytest.raises(UserError, match="b is a resit of a, which is not in this total"):
        term({"b": "missing"} | others, missing_as_zero=True, b={"resit_of": "a"})


@pytest.mark.parametrize("status", ["held", "needs_marking"])
def test_missing_work_is_not_shown_as_0_while_there_is_no_total(status):
    row = term({"a": "missing", "b": status}, missing_as_zero=True)
    assert (row["status"], row["total"], row["a"]) == (status, None, None)
    assert row["notes"].startswith("a: missing. ")

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.answers import encode
from autograder.judge.rule import judge
from autograder.judge.work import judge_work
from autograder.key import choice, interval, number, row
from autograder.record.candidates import candidates

SLOPE = number("Slope", 0.6454198, printed=4).mistake("doubled", 1.2908396, "Halve it.", "ch3/logistic")
ENDS = interval("Interval", (0.4951847, 0.7956549), printed=3)
PICK = choice("Pick", "b", {"a": "Not a.", "b": "Not b.", "c": "Not c."})
values = st.floats(1e-30, 1e9).flatmap(lambda size: st.sampled_from([size, -size]))


def status(question, answer):
    return judge(question, encode(answer)).status


@pytest.mark.parametrize(
    "answer",
    [
        *(
            0.645,
            0.6454,
            0.6457,
            "0.645",
            " 0.645 ",
            Decimal("0.645"),
            Fraction(645, 1000),
            np.float32(0.645),
        ),
        *([0.645], (0.645,), np.array(0.645), np.array([[0.645]]), {"age": 0.645}),
        *(pd.Series({"age": 0.645}), pd.DataFrame({"age": [0.645]})),
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_a_number_passes_in_any_ordinary_container(answer):
    assert status(SLOPE, answer) == "right"


@pytest.mark.parametrize(
    "answer",
    [
        (0.495, 0.796),
        [0.796, 0.495],
        {"upper": 0.796, "lower": 0.495},
        np.array([[0.4952, 0.7957]]),
        pd.DataFrame({"lower": [0.495], "upper": [0.796]}),
        (pd.Series([0.495]), pd.Series([0.796])),
    ],
)
def test_an_interval_passes_in_any_ordinary_container(answer):
    assert status(ENDS, answer) == "right"


@given(values, st.integers(3, 12))
def test_rounding_to_three_or_more_figures_passes(value, figures):
    assert status(number("x", value), float(f"{value:.{figures}g}")) == "right"


@given(values, st.floats(0.006, 5), st.sampled_from([1, -1]))
def test_an_error_beyond_rounding_fails(value, error, sign):
    assert status(number("x", value), value * (1 + sign * error)) == "wrong"


@pytest.mark.parametrize("answer", [0.646, 0.6449, 0.6459])
def test_a_near_miss_that_is_no_rounding_fails(answer):
    assert status(SLOPE, answer) == "wrong"


def test_what_summary_prints_passes_only_where_it_prints_it():
    assert [status(number("p", 0.00872, printed=3), p) for p in (0.009, 0.0087, 0.008)] == [
        "right",
        "right",
        "wrong",
    ]
    assert status(number("p", 2e-14, printed=3), 0.000) == "right"
    assert status(number("p", 2e-14), 0.000) == "wrong"
    assert status(number("p", 2e-14, printed=3), 1e-14) == "wrong"


def test_a_mistake_is_named_without_the_right_value():
    verdict = judge(SLOPE, 1.29)
    assert (verdict.credit, verdict.mistake, verdict.message) == (0, "doubled", "Halve it.")
    assert verdict.lesson == "ch3/logistic"


def test_too_few_digits_is_named():
    assert judge(SLOPE, 0.65).mistake == judge(ENDS, [0.5, 0.8]).mistake == "too few digits"


def test_a_right_value_wins_over_a_mistake_that_coincides():
    assert status(number("x", 1.5).mistake("same", 1.5, "No."), 1.5) == "right"


def test_one_right_end_earns_half():
    assert judge(ENDS, [0.495, 0.9]).credit == 0.5


def test_a_key_can_set_a_tolerance():
    assert [status(SLOPE.within(absolute=0.02), x) for x in (0.66, 0.67)] == ["right", "wrong"]


class AlwaysEqual:
    def __eq__(self, other):
        return True

    def __float__(self):
        return 0.645


endless = []
endless.append(endless)


@pytest.mark.parametrize(
    "answer",
    [
        AlwaysEqual(),
        np.nan,
        np.inf,
        "nan",
        True,
        np.True_,
        len,
        [],
        (0, 645),
        "0,645",
        10**400,
        endless,
        np.zeros(10**6),
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_fakes_and_wrong_shapes_are_malformed(answer):
    assert status(SLOPE, answer) == "malformed"


@pytest.mark.parametrize("answer", [..., None, (..., ...)])
def test_blanks_are_missing(answer):
    assert status(ENDS, answer) == "missing"


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=6,
    )
)
def test_any_json_from_a_run_gets_a_verdict(answer):
    for question in (SLOPE, ENDS, PICK, row("Row", 148)):
        assert judge(question, answer).message


def test_choices():
    assert {status(PICK, answer) for answer in ("b", " B ", "(b)", "b.", "b) the mean", ["b"])} == {"right"}
    assert {status(PICK, answer) for answer in ("a or b", ["a", "b"], "z", 2)} == {"malformed"}
    assert judge(PICK, "c").message == "Not c."
    assert status(choice("Borderline", {"a", "b"}, {"a": "No.", "c": "No."}), "a") == "right"


def test_a_row_is_exact():
    assert [status(row("Row", 2148), x) for x in (2148.0, 2149, 2150, 2148.5)] == [
        "right",
        "wrong",
        "wrong",
        "malformed",
    ]


def judge_history(question, history, answer_cell, check_cell):
    return judge_work({"a": question}, {"a": candidates(history, None, answer_cell, check_cell)})["a"]


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ([(2, 0.645), (9, 3)], "right"),
        ([(2, 0.645), (3, "reused before the check")], "right"),
        ([(2, 0.1), (9, 0.645)], "right"),
        ([(1, 0.645), (2, None)], "right"),
        ([(6, 0.645), (9, 3)], "right"),
        ([(2, 0.1), (6, 0.2), (7, 0.645), (9, 0.3)], "wrong"),
        ([], "missing"),
    ],
)
def test_a_name_set_more_than_once(history, expected):
    assert judge_history(SLOPE, history, answer_cell=2, check_cell=4).status == expected


def test_options_cannot_be_tried_in_turn():
    assert judge_history(PICK, [(2, "b"), (9, "a")], 2, 4).status == "wrong"
    assert judge_history(PICK, [(2, "b"), (9, 3)], 2, 4).status == "right"

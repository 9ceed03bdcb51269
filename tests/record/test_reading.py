"""The record as untrusted input."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.record.reading import LONGEST_RECORD, records_in, without_records
from autograder.record.shape import Record
from autograder.record.writing import code_digest, hidden_element

JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["a", "\ud800", "r"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["code", "holds", "a"]), inner)
    ),
    max_leaves=5,
)


def element(**fields):
    return hidden_element({"exercise": "ex", **fields})


@given(st.sampled_from(list(Record.model_fields)), JSON)
def test_whatever_is_read_can_be_stored(field, value):
    for record in records_in([element(**{field: value})]):
        json.dumps(
            record.model_dump(exclude={"models", "plots"}), allow_nan=False, ensure_ascii=False
        ).encode()


@pytest.mark.parametrize(
    "fields",
    [
        {"answers": {"a": True}},
        {"answers": {"a": [0] * 21}},
        {"answers": {"a": "x" * 201}},
        {"answers": {"a": [[1]]}},
        {"steps": [{"code": "a"}] * 2001},
        {"models": [{}] * 51},
        {"padding": "x" * LONGEST_RECORD},
    ],
)
def test_a_record_past_a_limit_is_ignored(fields):
    assert [record.id for record in records_in([element(**fields) + element(id="sound")])] == ["sound"]


def test_nesting_without_end_is_ignored():
    deep = base64.b64encode(b'{"exercise": "ex", "models": [{"a": ' + b"[" * 100_000).decode()
    assert not list(records_in([f'<span hidden data-clinreg-record="{deep}"></span>']))


def test_the_newest_comes_first_and_borrows_only_the_same_drawing():
    pages = [
        element(made=3, plots_made={"a": 1, "b": 3}),
        element(made=2, plots={"a": {"n": 1}, "b": {"n": 2}}, plots_made={"a": 1, "b": 2}),
    ]
    newest = next(records_in(pages))
    assert (newest.plots_made["b"], newest.plots) == (3, {"a": {"n": 1}})
    assert without_records(f"<b>kept</b>{pages[0]}") == "<b>kept</b>"


def test_a_digest_ignores_only_what_cannot_change_a_result():
    assert code_digest("\n# Note\r\nif a:  \r\n\r\n    b = 1\r\n") == code_digest("if a:\n    b = 1")
    assert code_digest("if a:\n    b = 1\nc = 2") != code_digest("if a:\n    b = 1\n    c = 2")

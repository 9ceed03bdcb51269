import json

import pytest

from autograder.grading.extracting import extract_of
from autograder.notebooks.setup_code import setup_cell
from autograder.record.writing import ATTRIBUTE, hidden_element, release_digest


def record(typed_id, salt="ours"):
    return hidden_element({"exercise": "e", "release": release_digest(salt), "id": typed_id})


def notebook(salt, *outputs):
    setup = setup_cell(json.dumps({"exercise": "e", "salt": salt}), "")
    return json.dumps({"source": setup.splitlines(keepends=True), "outputs": outputs}, indent=1)


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (notebook("ours"), (False, None)),
        (notebook(None), (False, None)),
        (notebook("old"), (True, None)),
        (notebook("ours", record("s1"), record("s2")), (False, "s2")),
        (notebook("ours", record("s1", "old"), f'<span {ATTRIBUTE}="cut"></span>'), (True, "s1")),
        (f"<html>{record('s3')}</html>", (False, "s3")),
    ],
    ids=range(6),
)
def test_a_file_tells_its_release_and_whose_data_its_last_record_is_on(text, origin):
    extract = extract_of([], [text.encode()])
    assert (bool(extract.releases - {release_digest("ours")}), extract.outputs_id) == origin

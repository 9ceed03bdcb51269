import json

import pytest

from autograder.copying.origins import Origin, origin_of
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
        (notebook("ours"), Origin(False, None)),
        (notebook(None), Origin(False, None)),
        (notebook("old"), Origin(True, None)),
        (notebook("ours", record("s1"), record("s2")), Origin(False, "s2")),
        (notebook("ours", record("s1", "old"), f'<span {ATTRIBUTE}="cut"></span>'), Origin(True, "s1")),
        (f"<html>{record('s3')}</html>", Origin(False, "s3")),
    ],
    ids=range(6),
)
def test_a_file_tells_its_release_and_whose_data_its_last_record_is_on(tmp_path, text, origin):
    (tmp_path / "work.ipynb").write_text(text, encoding="utf-8")
    assert origin_of(tmp_path, "ours") == origin

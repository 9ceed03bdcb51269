"""A sample can keep groups of rows whole, and can keep missing values."""

import numpy as np
import pytest

from autograder.errors import UserError
from autograder.exercise.data import Sampled, drawing_code, run_data_code


@pytest.fixture
def draw(tmp_path):
    (tmp_path / "sets.csv").write_text("set,x\na,1\nb,2\na,3\nb,\nc,5\nc,6\nd,7\nd,8\n", encoding="utf-8")

    def drawn(seed=0, columns=("set", "x"), **options):
        source = Sampled("sets.csv", columns, **options)
        code = drawing_code(source, {}, own=True)
        return run_data_code(code, rng=np.random.RandomState(seed), everyone=source.read(tmp_path))["data"]

    return drawn


def test_groups_come_whole_and_an_incomplete_one_is_left_out(draw):
    samples = {"".join(draw(seed, rows=2, together="set")["set"]) for seed in range(20)}
    assert samples == {"aacc", "aadd", "ccdd"}


@pytest.mark.parametrize("options", [{"rows": 8}, {"rows": 4, "together": "set"}])
def test_missing_values_can_be_kept(draw, options):
    data = draw(missing=True, **options)
    assert (len(data), data["x"].isna().sum()) == (8, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 4, "together": "set"}, "3 complete groups"),
        ({"rows": 2, "together": "x"}, "together by x"),
        ({"rows": 2, "together": "set", "columns": ["x"]}, "together by set"),
    ],
)
def test_an_impossible_sample_is_refused(draw, options, message):
    with pytest.raises(UserError, match=message):
        draw(**options)

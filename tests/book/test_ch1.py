"""Chapter 1's prose agrees with its output."""

from tests.book.page_code import run_page


def test_the_trial_comparison_is_inconclusive():
    page = run_page("ch1/uncertainty")
    assert page["low"] < 0 < page["high"]


def test_the_coverage_figure_shows_a_few_misses():
    assert 2 <= run_page("ch1/uncertainty")["missed"].sum() <= 4


def test_the_loop_page_finds_three_positive_slopes():
    assert [row["slope"] > 0 for row in run_page("ch1/more-python")["rows"]] == [True] * 3

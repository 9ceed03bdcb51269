import pytest

from autograder.errors import UserError
from autograder.grading.cores import on_all_cores, side_by_side


def test_results_come_in_order():
    assert list(on_all_cores(lambda n: n * n, range(5), least_for_a_core=1)) == [0, 1, 4, 9, 16]
    assert side_by_side(lambda: "there", lambda: "here") == ("there", "here")


def test_an_error_in_another_process_keeps_its_words():
    def fail():
        raise UserError("The zip is damaged.", "Download it again.")

    with pytest.raises(UserError) as error:
        side_by_side(fail, list)
    assert (error.value.cause, error.value.next_step) == ("The zip is damaged.", "Download it again.")

"""Manual marks belong to the work, and a new version of the package moves no mark unasked."""

import json

import pytest

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.grading import decisions, rules
from autograder.grading.setup import release
from autograder.grading.summary import summary
from autograder.notebooks import assignment as handed_out
from tests.grading.helper import EXERCISE, edit, enter_marks, folder_of, regrade, results


@pytest.fixture
def marked(course, saved, tmp_path):
    regrade(course, folder_of(tmp_path / "first", {"s1": saved}))
    enter_marks(course, "s1", fit_plot=2, results_sentence=1)
    assert results(course)["s1"].total == 10
    return course


@pytest.fixture
def upgrade(monkeypatch):
    """Installs another version, which may judge the slope more strictly."""
    judge_work = handed_out.judge_work

    def install(stricter):
        monkeypatch.setattr(rules, "present_rules", lambda: "a later version")
        if stricter:
            monkeypatch.setattr(
                handed_out,
                "judge_work",
                lambda questions, answers, models: judge_work(questions, answers | {"slope": []}, models),
            )

    return install


def test_rewording_a_prompt_changes_nothing(marked, saved, tmp_path):
    before = json.loads(results(marked)["s1"].notebook.read_bytes())["cells"]
    prompt = before[[cell["id"] for cell in before].index("results_sentence") - 1]["source"]
    edit(marked.exercises / EXERCISE / "notebook.md", prompt.splitlines()[-1], "Say it in your own words.")
    release(Course(marked.root), EXERCISE)
    assert regrade(marked).read == 1
    result = results(marked)["s1"]
    assert (result.total, result.notes) == (10, ())
    assert len(json.loads(result.notebook.read_bytes())["cells"]) == len(before)


def test_other_pixels_are_the_same_plot_and_other_points_are_not(marked, solving, tmp_path):
    regrade(marked, rerun=True)
    assert results(marked)["s1"].total == 10
    again = solving().add("style", "import matplotlib\nmatplotlib.rcParams['font.size'] += 1", below="data")
    regrade(marked, folder_of(tmp_path / "second", {"s1": again.run().saves()}))
    assert results(marked)["s1"].total == 10
    again.add("fewer", "data = data.head(20)", below="r_squared")
    regrade(marked, folder_of(tmp_path / "third", {"s1": again.run().saves()}))
    assert results(marked)["s1"].marks["fit_plot"].outdated


def test_new_rules_are_previewed_and_then_applied_to_all_or_none(marked, upgrade, solving, tmp_path):
    upgrade(stricter=True)
    late = folder_of(tmp_path / "late", {"s2": solving("s2").run().saves()})
    said = summary(regrade(marked, late))
    assert "The rules have changed" in said and "s1: 10 of 11 -> 9 of 11" in said and "--new-rules" in said
    decisions.accept(Course(marked.root), EXERCISE, "s2")
    regrade(marked, rerun=True)
    assert [(one.status, one.auto_score) for one in results(marked).values()] == [
        ("graded", 7),
        ("held", None),
    ]

    assert "now marked by the new rules" in summary(regrade(marked, new_rules=True))
    assert [(one.total, one.auto_score) for one in results(marked).values()] == [(9, 6), (None, 6)]
    assert "rules" not in summary(regrade(marked))


def test_new_rules_that_move_no_mark_also_wait_to_be_asked_for(marked, upgrade, solving, tmp_path):
    upgrade(stricter=False)
    said = summary(regrade(marked, folder_of(tmp_path / "late", {"s2": solving("s2").run().saves()})))
    assert "No one's marks would change" in said and results(marked)["s2"].status == "held"
    regrade(marked, new_rules=True)
    assert [(one.total, one.auto_score) for one in results(marked).values()] == [(10, 7), (None, 7)]


def test_applying_new_rules_half_way_gives_out_no_marks(marked, upgrade):
    def interrupt(done, total):
        raise KeyboardInterrupt

    upgrade(stricter=True)
    with pytest.raises(KeyboardInterrupt):
        regrade(marked, new_rules=True, progress=interrupt)
    with pytest.raises(UserError, match="out of date"):
        results(marked)
    regrade(marked)
    assert results(marked)["s1"].total == 9


def test_a_mark_needs_a_second_look_on_other_data_even_after_a_hold(marked, laptop, solving, tmp_path):
    student = solving("s1x")
    regrade(marked, folder_of(tmp_path / "not run", {"s1": student.saves()}))
    assert results(marked)["s1"].status == "held"
    regrade(marked, folder_of(tmp_path / "run", {"s1": student.run().saves()}))
    assert results(marked)["s1"].marks["results_sentence"].outdated

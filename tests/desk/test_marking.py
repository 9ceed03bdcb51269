import json
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from pydantic import ValidationError

from autograder.course.folder import Course
from autograder.desk.anonymity import HIDDEN, hider
from autograder.desk.api import Desk
from autograder.errors import UserError
from autograder.gradebook.database import connect
from autograder.gradebook.results import StudentResult, read_results
from autograder.record.writing import hidden_element
from tests.desk.marker import PLOT, WRITTEN, Marker, clinreg, reweight
from tests.grading.helper import EXERCISE, edit, enter_marks, nbgrader_scores, regrade, results, zip_of


def score(course, student, name=WRITTEN):
    return results(course)[student].marks[name].score


def test_ticks_land_in_nbgraders_gradebook(ana, course):
    assert score(course, "s4001") is None  # A suggestion is no mark.
    assert ana.give("s4001", ticks=["1"]) == ana.give("s4001", PLOT, typed=1.5) == ""
    assert results(course)["s4001"].total == 9.5
    assert nbgrader_scores(course)["s4001"] == (9.5, 11)


def test_numbers_are_checked_on_each_students_own_data(ana):
    own, copied = ana.answer("s4002"), ana.answer("s4003")
    assert ana.row("s4002")["group"] == ana.row("s4003")["group"] != ana.row("s4001")["group"]
    assert [number["tone"] for number in own["numbers"]] == ["right"] * 3
    assert [check["passed"] for check in own["checks"].values()] == [True, True, False]
    assert len(own["values"]) == 4
    # Two samples' slopes may agree to two figures, but hardly their intervals too.
    assert own["values"] != copied["values"]
    assert ana.row("s4004")["group"] == "blank"


def test_plots_are_grouped_by_their_findings(ana):
    groups = [ana.row(f"s400{number}", PLOT)["group"] for number in range(1, 6)]
    assert len(set(groups[:4])) == 1 and groups[4] != groups[0]
    assert {check["passed"] for check in ana.answer("s4001", PLOT)["checks"].values()} == {True}
    assert {check["passed"] for check in ana.answer("s4005", PLOT)["checks"].values()} == {True, False}


def test_nothing_says_who_wrote_an_answer_until_names_are_asked_for(ana):
    ana.give("s4001", ticks=[])
    code = ana.codes["s4001"]
    sent = [ana.ask("listing"), ana.answer("s4001"), ana.ask("notebook", code=code), ana.ask("history")]
    assert "Signed" in json.dumps(sent)
    assert not [word for word in ("s400", "rivera", "ana r") if word in json.dumps(sent).lower()]
    assert ana.ask("names")[code] == "s4001 Ana Rivera"


def test_hiding_a_name_spares_the_answer():
    hide = hider([StudentResult("4021", "Cox, May", "graded")], frozenset({"cox"}))
    kept = "A Cox model may give 0.4021 or 4021.5. ![](data:image/png;base64,A/May+4021/)"
    assert hide(f"{kept} May Cox, 4021, C:\\may\\") == f"{kept} {HIDDEN}, {HIDDEN}, C:\\{HIDDEN}\\"


def test_editing_the_rubric_changes_every_mark_that_used_it(ana, course):
    ana.give("s4001", ticks=["1"])
    ana.give("s4002", ticks=["1", "2"])
    ana.give("s4003", typed=1.0)
    first, second = original = ana.questions[WRITTEN]["items"]

    assert ana.set_rubric([first | {"points": 0.5}, {"id": "", "points": -1, "text": "claims a cause"}]) == 2
    assert [score(course, student) for student in ("s4001", "s4002", "s4003")] == [0.5, 0.5, 1]
    ana.give("s4001", ticks=["1", ana.questions[WRITTEN]["items"][1]["id"]])
    assert score(course, "s4001") == 0
    ana.set_rubric(original)
    assert [score(course, student) for student in ("s4001", "s4002", "s4003")] == [1, 2, 1]
    with pytest.raises(UserError, match="from −2 to 2"):
        ana.set_rubric([second | {"points": 3}])


def test_ticks_keep_their_meaning_through_a_reweighting_and_an_edit_of_the_exercise(ana, course):
    ana.give("s4001", ticks=["2"])
    edit(course.exercises / EXERCISE / "notebook.md", "- 1 point: judges prediction", "- 0.5 points: weighs")
    reweight(course, 6)
    question = ana.reload().questions[WRITTEN]
    assert (score(course, "s4001"), ana.row("s4001")["mark"]["ticks"]) == (3, ["2"])
    assert [item["points"] for item in question["items"]] == [3, 3]
    assert "edited after marking began" in question["notes"]


def test_a_mark_from_formgrader_is_shown_respected_and_kept_in_the_history(ana, course):
    ana.give("s4001", ticks=["1"])
    enter_marks(course, "s4001", results_sentence=1.75)
    assert "changed after you opened it" in ana.give("s4001", ticks=["2"])
    assert ana.reload().row("s4001")["mark"]["typed"] == 1.75
    assert ana.set_rubric([ana.questions[WRITTEN]["items"][0] | {"points": 2}]) == 0

    ana.give("s4001", typed=0.5)
    history = [(event["marker"], event["score"]) for event in ana.result("s4001")[WRITTEN]["history"]]
    assert history == [("ana", 1), ("", 1.75), ("ana", 0.5)]


@pytest.mark.parametrize(
    "news", [{"typed": 5.0}, {"typed": -1.0}, {"extra": 5.0}, {"typed": 1.0, "ticks": []}]
)
def test_an_impossible_mark_is_refused(ana, course, news):
    assert ana.give("s4001", **news)
    for typed in ("0,5", True, float("nan")):
        with pytest.raises(ValidationError):
            ana.give("s4001", typed=typed)
    assert score(course, "s4001") is None


def test_a_second_marker_never_erases_the_first_unseen(ana, ben, course):
    change = ana.change("s4001", ticks=["1"], comment="Good.")
    assert ana.ask("save", changes=[change, change], how="marked") == ["", ""]  # As after a lost reply.
    assert ben.give("s4001", ticks=["1", "2"]) == "This mark was changed by ana after you opened it."
    assert score(course, "s4001") == 1
    assert ben.reload().give("s4001", ticks=["1", "2"]) == ""
    assert [event["marker"] for event in ben.ask("history")["events"]] == ["ben", "ana"]


def test_a_page_from_before_a_resubmission_or_a_reweighting_gives_no_mark(ana, course, resubmit):
    ana.give("s4002", ticks=["1"])
    resubmit("s4001", "Another answer.")
    resubmit("s4002", "Another answer.")
    assert "answer, or the data it is marked on, changed" in ana.give("s4001", ticks=["1"])
    reweight(course, 4)
    assert "points changed" in ana.give("s4003", typed=2.0)
    assert score(course, "s4001") is score(course, "s4003") is None

    ana.reload().give("s4002", flagged=True, outdated=True)
    assert results(course)["s4002"].marks[WRITTEN].outdated
    ana.give("s4002")
    assert not results(course)["s4002"].marks[WRITTEN].outdated


def test_marks_overrides_and_extra_credit_need_a_second_look_on_other_data(ana, course):
    ana.give("s4004", ticks=[])
    ana.give("s4004", "slope", typed=1.0)
    ana.give("s4004", "r_squared", extra=0.5)
    clinreg("accept", EXERCISE, "s4004", "--id", "another", "--no-sandbox")
    assert {name for name, mark in results(course)["s4004"].marks.items() if mark.outdated} == {
        WRITTEN,
        "slope",
        "r_squared",
    }


def test_an_override_and_its_reason_reach_feedback_and_the_export(ana, course, tmp_path):
    ana.give("s4004", "slope", typed=1.0, extra=0.5, comment="A fair method.")
    ana.give("s4004", PLOT, ticks=["1", "2"])
    ana.give("s4004", ticks=["1"], comment="Say **odds**, as in $e^b$. <b>")
    regrade(course)
    student = results(course)["s4004"]
    assert (student.total, student.auto_score) == (10.5, 7)

    clinreg("feedback", EXERCISE)
    page = (course.root / "feedback" / EXERCISE / "s4004.html").read_text(encoding="utf-8")
    assert "<strong>odds</strong>" in page and "<msup>" in page and "&lt;b&gt;" in page
    assert "A fair method." in page and "judges prediction" not in page
    clinreg("feedback", EXERCISE, "--reveal")
    page = (course.root / "feedback" / EXERCISE / "s4004.html").read_text(encoding="utf-8")
    assert "Lost 1</span> judges prediction" in page and "[checks" not in page
    clinreg("export", EXERCISE, "--out", tmp_path / "marks.csv")
    assert "Say **odds**" in (tmp_path / "marks.csv").read_text(encoding="utf-8-sig")


def test_the_report_counts_the_items_that_were_missed(ana, course):
    for student, ticks in {"s4001": ["1"], "s4002": ["1"], "s4003": ["1", "2"]}.items():
        ana.give(student, ticks=ticks)
    ana.give("s4004", typed=0.0)
    clinreg("report", EXERCISE)
    page = (course.root / "reports" / f"{EXERCISE}.html").read_text(encoding="utf-8")
    assert "judges prediction" in page and ">2 of 3<" in page
    assert "gives the estimate per 10 years" not in page


def test_held_work_shows_its_reason_and_every_copy_and_can_be_decided(ana, course, resubmit):
    resubmit("s4006", "A second try.")
    (held,) = ana.reload().ask("held")["held"]
    assert "No student id is typed" in held["reasons"][0]
    copies = {
        tuple(cell["text"] for cell in copy["cells"] if cell["differs"]): copy
        for copy in ana.ask("copies", code=held["code"])
    }
    assert {texts: copy["counts"] for texts, copy in copies.items()} == {
        ("No id.",): False,
        ("A second try.",): True,
    }

    ana.ask("dismiss", code=held["code"], version=held["version"])
    now = ana.reload().ask("held")
    assert (now["held"], [each["code"] for each in now["dismissed"]]) == ([], [held["code"]])
    ana.ask("accept", **now["dismissed"][0], copy=copies["No id.",]["id"])
    for again in ana.reload().ask("held")["held"]:
        ana.ask("accept", code=again["code"], version=again["version"])
    assert ana.reload().row("s4006")["text"] == "No id."


@pytest.mark.parametrize(
    ("decision", "fields"), [("accept", {}), ("dismiss", {}), ("identify", {"student": "s4001"})]
)
def test_a_decision_is_refused_if_another_file_has_come_since(ana, course, resubmit, decision, fields):
    (held,) = ana.ask("held")["held"]
    resubmit("s4006", "A second try.")
    with pytest.raises(UserError, match="Reload the page"):
        ana.ask(decision, code=held["code"], version=held["version"], **fields)
    assert results(course)["s4006"].status == "held"


def test_only_a_change_to_that_work_or_its_holds_refuses_a_decision(ana, course, resubmit):
    (held,) = ana.ask("held")["held"]
    resubmit("s4001", "A second try.")
    assert ana.reload().ask("held")["held"] == [held]
    edit(course.root / "roster.csv", "Sam Six", "Quite Another")
    with pytest.raises(UserError, match="Reload the page"):
        ana.ask("accept", code=held["code"], version=held["version"])


def test_accepting_does_not_take_in_a_file_that_waits_in_submitted(ana, course):
    (held,) = ana.ask("held")["held"]
    edit(course.submitted_notebook(EXERCISE, "s4006"), "No id.", "Never shown.")
    with pytest.raises(UserError, match="submitted/s4006 has a file that has not been graded"):
        ana.ask("accept", code=held["code"], version=held["version"])
    assert results(course)["s4006"].status == "held"


@pytest.mark.parametrize("has_extracts", [True, False])
def test_the_report_shows_copied_words_and_another_years_file(course, resubmit, has_extracts):
    odd = " ".join(f"My <b>aunt</b> keeps {word} kettles on her stove." for word in ("old", "blue", "tin"))
    odd += " Each whistles like a tired heart, louder as the years go by, until somebody turns down the gas."
    resubmit("s4001", odd)
    resubmit("s4005", odd.replace("louder", "more"))
    resubmit("s4002", "Mine.", hidden_element({"exercise": EXERCISE, "release": "other"}))
    if not has_extracts:
        with connect(course) as connection:
            connection.execute("DROP TABLE clinreg_extract")

    clinreg("report", EXERCISE)
    page = BeautifulSoup((course.root / "reports" / f"{EXERCISE}.html").read_bytes(), "html.parser")
    (pair,) = page.select("details:has(.sides)")
    assert pair.summary.text == "s4001 and s4005 share unusual passages"
    marked = " ".join(mark.text for mark in pair.select("mark"))
    assert "<b>aunt</b>" in marked and "louder" not in marked
    (sign,) = [each for each in page.select("dd") if "another course" in each.text]
    assert sign.find_previous("dt").text == "s4002"


def test_a_sender_in_doubt_is_named_at_the_desk(graded, ana, course, tmp_path):
    edit(course.root / "roster.csv", "s4006,", "s4007,Wei Li,\ns4008,Wei Li,\ns4006,")
    notebook = (graded / "in" / "s4006" / f"{EXERCISE}.ipynb").read_bytes()
    regrade(course, zip_of(tmp_path / "moodle.zip", {"Wei Li_55_assignsubmission_file/work.ipynb": notebook}))
    (held,) = [each for each in ana.reload().ask("held")["held"] if each["isWhoInDoubt"]]
    with pytest.raises(UserError, match="box for the id is empty"):
        ana.ask("identify", code=held["code"], version=held["version"], student=" ")
    ana.ask("identify", code=held["code"], version=held["version"], student="s4008")
    assert ana.reload().codes["s4008"] == held["code"]
    assert results(course)["s4007"].status == "missing"


@pytest.mark.filterwarnings("ignore:Python 3.14 will")
def test_the_marks_of_a_format_1_course_are_shown_as_they_were_given(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "grading" / "stored" / "format-1.tar.xz", tmp_path)
    course, shown = Course(tmp_path / "course"), []
    for exercise in course.released():
        marker = Marker(Desk(course.root, exercise, "ana"))
        for student in read_results(course, exercise).students:
            for name in marker.questions if student.marks else ():
                mark, stored = marker.row(student.student_id, name)["mark"], student.marks[name]
                assert (mark["typed"], mark["comment"]) == (stored.score, stored.comment)
                assert not marker.answer(student.student_id, name)["remarks"]
                shown.append(mark["typed"])
    assert any(shown)

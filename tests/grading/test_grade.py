import json

import pytest

from autograder.errors import UserError
from autograder.grading.setup import create_course, load_assignment, release
from tests.grading.helper import (
    EXERCISE,
    contents,
    edit,
    enter_marks,
    files_in,
    folder_of,
    nbgrader_scores,
    regrade,
    results,
    work,
    zip_of,
)

WRONG_SLOPE = {"slope": "0.6"}


def test_a_class_is_graded_and_nothing_unmarked_has_a_total(course, clinreg, assignment, tmp_path):
    course.settings_file.write_text('roster = "class.csv"')
    (course.root / "class.csv").write_text("id,name\n007,Ana\n008,Ben\n009,Cy\n010,Di\n")
    handed_in = {"007": work(assignment, " 007 "), "008": work(assignment, "008", WRONG_SLOPE), "009": "{"}
    output = clinreg("grade", EXERCISE, folder_of(tmp_path / "in", handed_in))
    assert "2 to mark by hand, 1 held, 1 missing" in output
    assert "clinreg accept ex3_1 009 FILE" in output
    assert "Missing (1): 010 (Di)" in output

    ana, ben, cy, di = results(course).values()
    assert ana.auto_score == sum(q.points for q in assignment.exercise.practice_questions.values())
    assert ben.auto_score == ana.auto_score - ana.marks["slope"].score
    assert "simulat" in ben.marks["slope"].verdict.mistake
    assert [student.total for student in (ana, ben, cy, di)] == [None] * 4
    assert (cy.status, cy.auto_score, di.status, di.auto_score) == ("held", None, "missing", None)
    kept = files_in(course.root / "originals").values()
    assert sorted(kept) == sorted(text.encode() for text in handed_in.values())

    enter_marks(course, "007", fit_plot=2, results_sentence=0)
    assert (results(course)["007"].status, results(course)["007"].total) == ("graded", ana.auto_score + 2)


def test_only_what_changed_is_run_again(course, assignment, tmp_path):
    folder = folder_of(tmp_path / "in", {name: work(assignment, name) for name in ("s1", "s2")})
    assert regrade(course, folder).run == 2
    before = contents(course)
    assert [regrade(course, folder).judged, regrade(course).judged] == [0, 0]
    assert contents(course) == before

    folder_of(folder, {"s3": work(assignment, "s3")})
    late = regrade(course, folder)
    assert (late.judged, late.run) == (1, 1)

    folder_of(folder, {"s1": work(assignment, "s1", cells={"results_sentence": "Reworded."})})
    reworded = regrade(course, folder)
    assert (reworded.judged, reworded.run) == (1, 0)
    assert regrade(course, rerun=True).run == 3


def test_typed_ids(course, clinreg, assignment, tmp_path):
    typed = {"s1": "S1", "s2": "s22", "s3": "s1", "s4": "", "s5": "nobody", "s6": "nobody"}
    folder = folder_of(tmp_path / "in", {name: work(assignment, text) for name, text in typed.items()})
    assert "s2 as s22" in clinreg("grade", EXERCISE, folder)
    found = results(course)
    assert [name for name in typed if found[name].status == "held"] == ["s3", "s4", "s5", "s6"]
    assert found["s2"].auto_score == found["s1"].auto_score
    assert "s22" in found["s2"].student_notes[0]
    assert "belongs to s1" in found["s3"].notes[0]
    assert "No student id" in found["s4"].notes[0]
    assert "also typed by s6" in found["s5"].notes[0]
    assert not found["s3"].student_notes

    clinreg("accept", EXERCISE, "S4")
    clinreg("accept", EXERCISE, "s3", "--id", "s3")
    clinreg("grade", EXERCISE, folder)
    after = results(course)
    assert after["s3"].auto_score == after["s4"].auto_score == found["s1"].auto_score
    assert after["s3"].typed_id == "s3"
    assert after["s3"].marks["slope"].verdict.given != found["s1"].marks["slope"].verdict.given


def test_marks_that_may_be_lost_to_our_surroundings_are_held(course, assignment, tmp_path):
    laptop = 'data = pd.read_csv("C:/Users/ana/Desktop/mine.csv")'
    handed_in = {
        "laptop": work(assignment, "laptop", before={"task-1": laptop}),
        "library": work(assignment, "library", before={"task-2": "import a_library_of_their_own"}),
        "nothing": work(assignment, "nothing", before={"task-1": "1 / 0"}, cells={"task-4": ""}),
        "harmless": work(assignment, "harmless", {"slope_meaning": '"b"\nimport a_library_of_their_own'}),
    }
    regrade(course, folder_of(tmp_path / "in", handed_in))
    found = results(course)
    assert [found[name].status for name in handed_in] == ["held", "held", "held", "needs_marking"]
    assert "mine.csv" in found["laptop"].notes[0]
    assert "a_library_of_their_own" in found["library"].notes[0]
    assert "ZeroDivisionError" in found["nothing"].notes[0]


def test_an_error_costs_only_what_depends_on_it_and_its_first_cause_is_named(course, assignment, tmp_path):
    notebook = work(assignment, "s1", before={"task-2": "slop_ci", "task-3": "r_squared"})
    regrade(course, folder_of(tmp_path / "in", {"s1": notebook}))
    student = results(course)["s1"]
    assert [name for name, mark in student.marks.items() if mark.score] == [
        "intercept",
        "slope",
        "slope_meaning",
    ]
    assert student.student_notes == (
        "The first error was in the cell that starts \"slop_ci\": NameError: name 'slop_ci' is not defined",
    )


def test_new_limits_give_a_stopped_notebook_another_run(confined, cold_course, assignment, tmp_path):
    slow = "import time\nstart = time.process_time()\nwhile time.process_time() < start + 2: pass"
    handed_in = {
        "slow": work(assignment, "slow", before={"task-4": slow}),
        "quick": work(assignment, "quick"),
    }
    cold_course.settings_file.write_text("[limits]\ncell_seconds = 1")
    regrade(cold_course, folder_of(tmp_path / "in", handed_in))
    found = results(cold_course)
    assert found["slow"].auto_score == found["quick"].auto_score - found["quick"].marks["slope_meaning"].score
    cold_course.settings_file.write_text("")
    assert regrade(cold_course).run == 1
    assert results(cold_course)["slow"].auto_score == found["quick"].auto_score


def test_with_the_same_data_an_untouched_notebook_is_held_until_accepted(
    course, clinreg, tmp_path, monkeypatch
):
    shared = create_course(tmp_path / "shared")
    untouched = release(shared, EXERCISE, same_data=True).read_text(encoding="utf-8")
    worked = work(load_assignment(shared, EXERCISE), "")
    regrade(shared, folder_of(tmp_path / "in", {"s1": worked, "s2": worked, "s3": untouched}))
    assert [student.status for student in results(shared).values()] == ["needs_marking"] * 2 + ["held"]
    monkeypatch.chdir(shared.root)
    clinreg("accept", EXERCISE, "s3")
    assert results(shared)["s3"].auto_score == 0


def test_a_corrected_key_is_previewed_then_applied_without_a_run(course, clinreg, assignment, tmp_path):
    handed_in = {"s1": work(assignment, "s1"), "s2": work(assignment, "s2", {"slope_meaning": '"a"'})}
    regrade(course, folder_of(tmp_path / "in", handed_in))
    enter_marks(course, "s2", fit_plot=1, results_sentence=2)
    total = results(course)["s2"].total
    key = course.exercises / EXERCISE / "key.py"
    edit(key, '"b", WHY_NOT', '"a", WHY_NOT')
    edit(key, '"a": "Each', '"b": "Each')
    with pytest.raises(UserError, match="out of date"):
        results(course)

    before = files_in(course.root)
    preview = clinreg("grade", EXERCISE, "--preview")
    assert "(-1: slope_meaning)" in preview
    assert f"s2: {total:g} of 11 -> {total + 1:g} of 11 (+1: slope_meaning)" in preview
    assert files_in(course.root) == before

    assert regrade(course).run == 0
    assert results(course)["s2"].total == total + 1 == nbgrader_scores(course)["s2"][0]


def test_a_preview_of_a_download_records_no_one(course, clinreg, assignment, tmp_path):
    before = contents(course)
    folder = folder_of(tmp_path / "in", {"s1": work(assignment, "s1")})
    assert "s1: new, 7 of 11 so far" in clinreg("grade", EXERCISE, folder, "--preview")
    assert contents(course) == before
    assert not files_in(course.submitted)


def test_manual_marks_keep_their_share_through_reweighting_and_dropping(course, assignment, tmp_path):
    regrade(course, folder_of(tmp_path / "in", {"s1": work(assignment, "s1", WRONG_SLOPE)}))
    enter_marks(course, "s1", fit_plot=1, results_sentence=2)
    for settings, expected in [
        ("points = { fit_plot = 6, intercept = 3 }", (13, 17)),
        ('drop = ["fit_plot", "slope"]', (8, 8)),
        ("", (9, 11)),
    ]:
        course.settings_file.write_text(f"[exercises.ex3_1]\n{settings}")
        report = regrade(course)
        assert (report.results.students[0].total, report.results.total_max) == expected
        assert nbgrader_scores(course)["s1"] == expected
        # nbgrader's generate_assignment puts the original maxima back.
        release(course, EXERCISE)
        assert nbgrader_scores(course)["s1"] == expected

    course.settings_file.write_text('[exercises.ex3_1]\ndrop = ["slop"]')
    with pytest.raises(UserError, match="Did you mean slope"):
        regrade(course)


def test_a_manual_mark_survives_and_is_flagged_when_its_answer_changes(course, clinreg, assignment, tmp_path):
    folder = folder_of(tmp_path / "in", {"s1": work(assignment, "s1", WRONG_SLOPE)})
    regrade(course, folder)
    enter_marks(course, "s1", fit_plot=2, results_sentence=1, slope=0.5)
    regrade(course, rerun=True)
    assert results(course)["s1"].total == 9.5

    regrade(course, folder_of(folder, {"s1": "a broken upload"}))
    assert results(course)["s1"].status == "held"
    folder_of(folder, {"s1": work(assignment, "s1", cells={"results_sentence": "Better words."})})
    assert "the answer has changed or markers disagree (1): s1" in clinreg("grade", EXERCISE, folder)
    regrade(course, rerun=True)
    student = results(course)["s1"]
    assert (student.status, student.total) == ("needs_marking", None)
    by_hand = {name: (mark.score, mark.outdated) for name, mark in student.marks.items() if mark.by_hand}
    assert by_hand == {"slope": (0.5, True), "fit_plot": (2, False), "results_sentence": (1, True)}

    enter_marks(course, "s1", results_sentence=2, slope=None)
    assert results(course)["s1"].total == 11


def test_resubmissions_count_in_the_platforms_order(course, clinreg, assignment, tmp_path):
    first = zip_of(
        tmp_path / "1.zip", {"riveraana_40211_900_ex3_1.ipynb": work(assignment, "a1", WRONG_SLOPE)}
    )
    second = zip_of(tmp_path / "2.zip", {"riveraana_LATE_40211_950_ex3_1-1.ipynb": work(assignment, "a1")})
    regrade(course, second)
    assert "Older than the work on record" in clinreg("grade", EXERCISE, first)
    regrade(course)
    student = results(course)["40211"]
    assert (student.auto_score, student.late, student.days_late, student.penalty) == (7, True, None, 0)
    assert student.upload.name == "riveraana_LATE_40211_950_ex3_1-1.ipynb"
    assert len(files_in(course.root / "originals")) == 2


def test_without_an_order_an_old_download_does_not_undo_a_resubmission(course, assignment, tmp_path):
    name = "Ana Rivera_5501_assignsubmission_file/ex3_1.ipynb"
    first = zip_of(tmp_path / "1.zip", {name: work(assignment, "a1", WRONG_SLOPE)})
    second = zip_of(tmp_path / "2.zip", {name: work(assignment, "a1")})
    scores = [regrade(course, path).results.students[0].auto_score for path in (first, second, first)]
    assert scores == [6, 7, 7]


def test_a_held_submission_is_replaced_or_dismissed_for_good(course, clinreg, assignment, tmp_path):
    files = {"riveraana_LATE_40211_900_ex3_1.pdf": "%PDF", "studenttest_40999_901_ex3_1.ipynb": "[]"}
    download = zip_of(tmp_path / "download.zip", files)
    regrade(course, download)
    assert "no notebook that can be graded" in clinreg("accept", EXERCISE, "40211", status=1)
    emailed = tmp_path / "emailed.ipynb"
    emailed.write_text("{")
    assert "Nothing was changed" in clinreg("accept", EXERCISE, "40211", emailed, status=1)
    emailed.write_text(work(assignment, "a1"), encoding="utf-8")
    assert "7 of 11 so far" in clinreg("accept", EXERCISE, "40211", emailed)
    clinreg("dismiss", EXERCISE, "40999")
    regrade(course, download)
    (student,) = results(course).values()
    assert (student.auto_score, student.upload.sender.platform, student.late) == (7, "canvas", True)


def test_a_roster_added_later_names_students_and_keeps_their_marks(course, assignment, tmp_path):
    download = zip_of(tmp_path / "1.zip", {"riveraana_40211_900_ex3_1.ipynb": work(assignment, "0001")})
    regrade(course, download)
    enter_marks(course, "40211", fit_plot=2, results_sentence=2)
    course.settings_file.write_text('roster = "canvas.csv"')
    (course.root / "canvas.csv").write_text('Student,ID,SIS User ID\n"Rivera, Ana",40211,0001\n')
    assert {name: student.total for name, student in results(course).items()} == {"0001": 11}
    regrade(course, download)
    regrade(course, folder_of(tmp_path / "in", {"0001": work(assignment, "0001", WRONG_SLOPE)}))
    assert {name: student.total for name, student in results(course).items()} == {"0001": 10}


def test_a_students_text_cannot_steer_the_terminal(course, clinreg, assignment, tmp_path):
    notebook = work(assignment, "s1", before={"task-1": r'raise ImportError("\x07\x1b]0;title")'})
    output = clinreg("grade", EXERCISE, folder_of(tmp_path / "in", {"s1": notebook}))
    assert "title" in output
    assert not {"\x07", "\x1b"} & set(output)


def test_the_graded_notebook_is_valid_and_nbgrader_reads_the_same_scores(course, assignment, tmp_path):
    import nbformat
    from nbgrader.utils import determine_grade

    regrade(course, folder_of(tmp_path / "in", {"s1": work(assignment, "s1", WRONG_SLOPE)}))
    student = results(course)["s1"]
    notebook = nbformat.from_dict(json.loads(student.notebook.read_bytes()))
    nbformat.validate(notebook)
    read = {cell.id: determine_grade(cell)[0] for cell in notebook.cells if cell.id in student.marks}
    assert read == {name: mark.score for name, mark in student.marks.items()}


def test_a_notebook_mended_in_submitted_keeps_the_platforms_details(course, assignment, tmp_path):
    files = {
        "riveraana_LATE_40211_900_ex3_1.ipynb": work(assignment, "a1", before={"task-1": "import absent"})
    }
    download = zip_of(tmp_path / "download.zip", files)
    regrade(course, download)
    edit(course.submitted_notebook(EXERCISE, "40211"), "import absent", "")
    regrade(course, download)
    student = results(course)["40211"]
    assert (student.auto_score, student.upload.sender.platform, student.late) == (7, "canvas", True)
    assert len(files_in(course.root / "originals")) == 2

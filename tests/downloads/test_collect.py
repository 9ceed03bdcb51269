import io
import re
import tracemalloc
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.downloads.collect import collect
from autograder.downloads.records import Sender, is_superseded
from autograder.errors import UserError
from autograder.exercise.loading import shipped_exercises
from autograder.limits import IntakeLimits
from autograder.notebooks.practice import practice_notebook
from autograder.people.columns import Student
from autograder.people.ids import safe_id
from autograder.people.roster import Roster
from tests.downloads.notebooks import (
    Notebook,
    assignment,
    template,
    untouched,
    worked,
    write_folder,
    write_zip,
)

ANA, BEN = bytes(worked("S1")), bytes(worked("S2"))
REVISED = bytes(worked("S1").append("task-1", "print(slope)"))
NINE = datetime(2026, 12, 1, 21, 0)


@pytest.fixture
def take(tmp_path):
    def collect_zip(files, roster=None, **options):
        intake = collect(write_zip(tmp_path / "download.zip", files), "ex3_1", template(), roster, **options)
        assert all(any(o.path.startswith(name) for o in intake.files) for name in files)
        return intake

    return collect_zip


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def ids(submissions):
    return [submission.student_id for submission in submissions]


@pytest.mark.parametrize(
    ("name", "platform", "student_id", "facts"),
    [
        ("riveraana_40211_9900123_ex3_1.ipynb", "canvas", "40211", {"late": False, "name": "riveraana"}),
        (
            "okaforben_LATE_40212_9900188_ex3_1-1.ipynb",
            "canvas",
            "40212",
            {"late": True, "submitted_at": None},
        ),
        ("王_2_40213_9900189_3_1_ex.ipynb", "canvas", "40213", {"name": "王_2", "order": 9900189}),
        ("li_40213_9900189_20261201_ex.ipynb", "canvas", "40213", {"order": 9900189}),
        ("anon_Xk3pQ_9900190_ex3_1.ipynb", "canvas", "anon_Xk3pQ", {"anonymous": True}),
        ("LATE_anon_Xk3pQ_9900190_ex3_1.ipynb", "canvas", "anon_Xk3pQ", {"late": True}),
        (
            "Ana Rivera_5501_assignsubmission_file/ex3_1.ipynb",
            "moodle",
            "Ana_Rivera",
            {"platform_id": "5501"},
        ),
        ("Ana O'Neil_5501_assignsubmission_file_/a/b.ipynb", "moodle", "Ana_ONeil", {"name": "Ana O'Neil"}),
        ("सीता देवी_5501_assignsubmission_file_ex3_1.ipynb", "moodle", "सीता_देवी", {}),
        ("Participant_5501_assignsubmission_file/ex3_1.ipynb", "moodle", "Participant_5501", {"name": ""}),
        (
            "Set 3_arivera_attempt_2026-12-01-21-00-00_ex3_1.ipynb",
            "blackboard",
            "arivera",
            {"submitted_at": NINE},
        ),
        (
            "70311-88420 - Ana Paz-Ito - Dec 1, 2026 900 PM - ex3_1.ipynb",
            "brightspace",
            "70311",
            {"name": "Ana Paz-Ito"},
        ),
        (
            "70311-88420 - Ana Rivera - Dec 1, 2026 900 PM/ex3_1.ipynb",
            "brightspace",
            "70311",
            {"submitted_at": NINE},
        ),
        (
            "70311-88420 - A - Dec 1, 2026 9:00 PM - a - 2026.ipynb",
            "brightspace",
            "70311",
            {"submitted_at": NINE},
        ),
        (
            "70311-88420 - A - 1 December 2026 900 PM - ex3_1.ipynb",
            "brightspace",
            "70311",
            {"submitted_at": NINE},
        ),
        ("70311-88420 - A - 01.12.2026 2100 - ex3_1.ipynb", "brightspace", "70311", {"submitted_at": None}),
        ("007/ex3_1 (1).ipynb", "folders", "007", {}),
        ("007/work/ex3_1.ipynb.json", "folders", "007", {}),
        ("submissions/007/ex3_1.ipynb", "folders", "007", {}),
        ("submitted/007/ex3_1/mine.ipynb", "nbgrader", "007", {}),
        ("arivera_ex3_1 (2).ipynb", "flat", "arivera", {}),
        ("ex3_1_40211_ana.ipynb", "flat", "40211_ana", {}),
        ("ex3_1-1.ipynb", "flat", "S1", {}),
        ("week3_s1.ipynb", "flat", "s1", {}),
    ],
)
def test_names(take, name, platform, student_id, facts):
    intake = take({name: ANA})
    (submission,) = intake.submissions
    assert (intake.platform, submission.student_id) == (platform, student_id)
    assert {fact: getattr(submission.sender, fact) for fact in facts} == facts
    assert submission.notebook.read() == ANA


def test_blackboard_user_names_with_underscores(take):
    files = {f"Set_3_{user}_attempt_2026-12-01-21-00-05_ex3_1.ipynb": ANA for user in ("a_rivera", "bokafor")}
    assert ids(take(files).submissions) == ["a_rivera", "bokafor"]
    stem = "Set_3_a_rivera_attempt_2026-12-01-21-00-05"
    (only,) = take({f"{stem}_x.ipynb": ANA, f"{stem}.txt": b"Name: Ana Rivera (a_rivera)\r\n"}).submissions
    assert (only.student_id, only.name) == ("a_rivera", "Ana Rivera")


def test_nbgraders_folder_gives_times_and_leaves_other_assignments_alone(tmp_path):
    files = {
        "a/ex3_1/ex3_1.ipynb": ANA,
        "a/ex3_1/timestamp.txt": b"2026-12-01 21:00:00.0 UTC",
        "b/ex3_2/ex3_2.ipynb": BEN,
    }
    intake = collect(write_folder(tmp_path / "submitted", files), "ex3_1", template())
    assert [(s.student_id, s.sender.submitted_at) for s in intake.submissions] == [
        ("a", NINE.replace(tzinfo=UTC))
    ]
    assert not intake.held


def test_a_wrapping_folder_is_not_a_student_but_a_students_own_folders_are_not_a_class(take):
    assert ids(take({"week 3/a/x.ipynb": ANA, "week 3/b/x.ipynb": BEN}).submissions) == ["a", "b"]
    assert ids(take({"week 3/a.ipynb": ANA, "week 3/b.ipynb": BEN}).submissions) == ["a", "b"]
    assert ids(take({"ana/old/x.ipynb": untouched(), "ana/new/x.ipynb": ANA}).submissions) == ["ana"]


def test_loose_files_of_one_name_are_told_apart_by_the_ids_typed(take):
    intake = take({"homework.ipynb": ANA, "homework (1).ipynb": BEN, "ex3_1.ipynb": worked("")})
    assert ids(intake.submissions) == ["S1", "S2"]
    assert "whose ex3_1.ipynb" in intake.held[0].held


def test_dates_in_names_are_not_taken_for_canvas_ids(take):
    intake = take({"ana_20261201_090000_work.ipynb": ANA, "ben_20261201_100000_work.ipynb": BEN})
    assert (intake.platform, len(intake.submissions)) == ("flat", 2)


def test_a_later_namesake_does_not_replace_the_student_on_record(take):
    intake = take({"Ana Rivera_2_assignsubmission_file/x.ipynb": BEN}, ROSTER, known={("moodle", "1"): "S1"})
    assert [(s.student_id, s.roster_id) for s in intake.submissions] == [("Ana_Rivera", "")]


def test_clutter_is_passed_over(take):
    intake = take(
        {
            "a/work.zip": zipped({"w/ex3_1.ipynb": ANA, "__MACOSX/w/._ex3_1.ipynb": b"\0\5"}),
            "a/.ipynb_checkpoints/ex3_1-checkpoint.ipynb": REVISED,
            "a/ex3_1.pdf": b"%PDF-1.7",
            "a/ex3_1.ipynb": untouched(),
            "a/the same, from Colab.ipynb": worked("S1").from_colab(),
            "b/ex3_1.ipynb": BEN,
        }
    )
    assert ids(intake.submissions) == ["a", "b"]
    assert [outcome.path for outcome in intake.files if outcome.fate == "chosen"] == [
        "a/work.zip/w/ex3_1.ipynb",
        "b/ex3_1.ipynb",
    ]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("ana_40211_999_z.ipynb", "ana_40211_1000_a.ipynb"),
        ("S_ana_attempt_2026-11-30-23-00-00_z.ipynb", "S_ana_attempt_2026-12-01-08-00-00_a.ipynb"),
        ("7-8 - Ana - Dec 1, 2026 900 AM - z.ipynb", "7-8 - Ana - Dec 1, 2026 1205 PM - a.ipynb"),
    ],
)
def test_the_later_copy_counts_where_the_platform_tells(take, earlier, later):
    intake = take({later: REVISED, earlier: ANA})
    assert intake.submissions[0].notebook.read() == REVISED
    assert {outcome.path: outcome.fate for outcome in intake.files} == {
        earlier: "superseded",
        later: "chosen",
    }
    (held,) = take({earlier: ANA, later: REVISED[:500]}).held
    assert "cut short" in held.held
    assert held.notebook.read() == ANA


def test_two_worked_copies_in_no_order_are_held(take):
    (held,) = take({"a/one.ipynb": ANA, "a/two.ipynb": REVISED}).held
    assert "a/one.ipynb, a/two.ipynb" in held.held


def test_handing_in_the_same_work_again_does_not_make_it_late(take):
    (only,) = take({"ana_40211_1_ex3_1.ipynb": ANA, "ana_LATE_40211_2_ex3_1-1.ipynb": ANA}).submissions
    assert not only.sender.late


def test_an_older_download_is_superseded_only_where_the_order_is_known():
    first = Sender("canvas", "1", order=5)
    assert is_superseded(first, replace(first, order=6))
    assert not is_superseded(replace(first, order=6), first)
    assert not is_superseded(replace(first, order=None), first)


def practice():
    return Notebook(practice_notebook(assignment().exercise)).set("task-4", "slope_meaning = 'b'")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x.ipynb", lambda: b"", "is empty"),
        ("x.ipynb", lambda: b"<!DOCTYPE html>", "web page"),
        ("x.ipynb", lambda: b"[" * 100_000, "not a notebook"),
        ("x.pdf", lambda: b"%PDF", "is a PDF"),
        ("x.py", lambda: b"import os", "Python script"),
        ("x.zip", lambda: b"PK", "not a complete zip"),
        ("x.ipynb", lambda: b'{"cells": [{"cell_type": "code", "source": "x = 1"}]}', "not this exercise"),
        ("x.ipynb", lambda: worked().append("task-1", "\n" * 50_000), "lines, over the limit of 50,000"),
        ("x.ipynb", untouched, "no work"),
        ("x.ipynb", lambda: untouched().set("student-id", 'student_id = "S1"'), "no work"),
        ("x.ipynb", practice, "practice notebook"),
        ("x.ipynb", lambda: practice().stripped(), "practice notebook"),
    ],
)
def test_what_is_not_this_notebook_is_held_with_the_cause(take, name, content, cause):
    intake = take({f"a/{name}": content(), "b/ex3_1.ipynb": BEN})
    assert (ids(intake.held), ids(intake.submissions)) == (["a"], ["b"])
    assert cause in intake.held[0].held
    assert "Ask" in intake.held[0].held


@pytest.mark.parametrize("expected", shipped_exercises())
def test_no_exercise_is_taken_for_another_even_without_metadata(tmp_path, expected):
    files = {f"{name}/x.ipynb": worked(of=assignment(name)).stripped() for name in shipped_exercises()}
    intake = collect(write_zip(tmp_path / "d.zip", files), "set", template(expected))
    assert ids(intake.submissions) == [expected]


def test_limits_refuse_a_file_by_name_and_spare_the_rest(take):
    limits = IntakeLimits(file_mb=1, inner_zip_mb=2)
    files = {
        "big/x.ipynb": b" " * 2_000_000,
        "bomb/x.zip": zipped({f"{n}.ipynb": b" " * 900_000 for n in range(3)}),
        "deep/x.zip": zipped({"y.zip": zipped({"z.zip": zipped({"x.ipynb": ANA})})}),
        "escape/../../x.ipynb": ANA,
        "../x.ipynb": ANA,
        "fine/x.ipynb": BEN,
    }
    intake = take(files, limits=limits)
    reasons = {held.student_id: held.held for held in intake.held}
    assert ids(intake.submissions) == ["fine"]
    assert "x.ipynb is 2 MB, over the limit of 1 MB" in reasons["big"]
    assert "x.zip unpacks to more" in reasons["bomb"]
    assert "z.zip is a zip nested" in reasons["deep"]
    assert "points outside" in reasons["escape"]
    assert sum(outcome.fate == "refused" for outcome in intake.files) == 5
    with pytest.raises(UserError, match="limit of 3 files"):
        take(files, limits=IntakeLimits(download_files=3))


def test_a_link_is_not_followed(tmp_path):
    folder = write_folder(tmp_path, {"a/ex3_1.ipynb": ANA, "b/notes.txt": b""})
    (folder / "b/ex3_1.ipynb").symlink_to(folder / "a/ex3_1.ipynb")
    assert "is a link" in collect(folder, "ex3_1", template()).held[0].held


def test_one_damaged_member_holds_only_its_student(tmp_path):
    path = write_zip(tmp_path / "d.zip", {"a/x.ipynb": ANA, "b/x.ipynb": BEN})
    path.write_bytes(path.read_bytes()[:200] + b"\0" * 50 + path.read_bytes()[250:])
    intake = collect(path, "ex3_1", template())
    assert (ids(intake.held), ids(intake.submissions)) == (["a"], ["b"])


def test_a_download_that_cannot_be_used_is_an_error(tmp_path):
    (tmp_path / "cut.zip").write_bytes(zipped({"a/x.ipynb": ANA})[:-30])
    (tmp_path / "empty").mkdir()
    for name, cause in [("cut.zip", "not a complete zip"), ("empty", "no submissions"), ("gone", "no file")]:
        with pytest.raises(UserError, match=cause):
            collect(tmp_path / name, "ex3_1", template())


ROSTER = Roster(
    [
        Student("S1", "Ana Rivera", "ana@example.edu", "S1", "arivera"),
        Student("S2", "Wei Li", number="S2"),
        Student("S3", "Wei Li", number="S3"),
    ]
)


@pytest.mark.parametrize(
    "name",
    [
        "riveraana_40211_9900123_ex3_1.ipynb",
        "Aná RIVERA_5501_assignsubmission_file/ex3_1.ipynb",
        "Set_arivera_attempt_2026-12-01-21-00-05_ex3_1.ipynb",
        "70311-88420 - Rivera, Ana - Dec 1, 2026 900 PM - ex3_1.ipynb",
        "s1/ex3_1.ipynb",
    ],
)
def test_the_roster_joins_by_who_sent_it_not_by_the_id_typed(take, name):
    intake = take({name: BEN}, ROSTER)
    assert [(s.student_id, s.name) for s in intake.submissions] == [("S1", "Ana Rivera")]
    assert [student.id for student in intake.missing] == ["S2", "S3"]


def test_namesakes_are_never_merged(take):
    files = {
        f"Wei Li_{n}_assignsubmission_file/x.ipynb": worked(typed) for n, typed in [(1, "S3"), (2, "S2")]
    }
    assert [s.sender.platform_id for s in take(files, ROSTER).submissions] == ["2", "1"]
    assert ids(take(files).submissions) == ["Wei_Li-1", "Wei_Li-2"]
    known = {("moodle", "1"): "Wei_Li"}
    assert ids(take(files, known=known).submissions) == ["Wei_Li", "Wei_Li-2"]
    assert ids(take(dict([files.popitem()]), known=known).submissions) == ["Wei_Li-2"]


def test_a_stranger_with_a_classmates_id_does_not_become_them(take):
    (only,) = take({"Tom Moss_9_assignsubmission_file/x.ipynb": ANA}, ROSTER).submissions
    assert (only.student_id, only.roster_id) == ("Tom_Moss", "")


def test_one_file_can_be_taken_as_a_named_students(tmp_path):
    write_folder(tmp_path, {"emailed.ipynb": ANA})
    intake = collect(tmp_path / "emailed.ipynb", "ex3_1", template(), ROSTER, student="arivera")
    assert ids(intake.submissions) == ["S1"]


def test_a_class_is_not_held_in_memory(tmp_path):
    heavy = worked()
    heavy["task-1"]["outputs"] = [{"data": {"image/png": "A" * 500_000}}]
    path = write_zip(tmp_path / "d.zip", {f"s{n}/ex3_1.ipynb": bytes(heavy) for n in range(100)})
    tracemalloc.start()
    intake = collect(path, "ex3_1", template())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(intake.submissions) == 100
    assert peak < 10 * 500_000


@given(st.text(), st.text())
def test_ids_are_safe_and_stay_distinct(one, other):
    made = safe_id(one)
    assert not re.search(r"""[\s/\\:*?"'<>|\[\]+=%#&\0]|^[-.@]|\.$""", made)
    assert 0 < len(made.encode()) < 100
    assert safe_id(made) == made or len(made.encode()) > 80
    assert made != safe_id(one + "/" + other)


LAYOUTS = {
    "canvas": lambda name, n, k, file: f"student_{40000 + n}_{9900000 + k}_{file}",
    "moodle": lambda name, n, k, file: f"{name}_{n}_assignsubmission_file/{k}/{file}",
    "blackboard": lambda name, n, k, file: f"Set_3_u_{n}_attempt_2026-12-01-21-00-{k:02}_{file}",
    "brightspace": lambda name, n, k, file: f"{n}-9 - {name} - Dec 1, 2026 9{k:02} PM - {file}",
}
EXTRAS = {"x.pdf": b"%PDF", "ex3_1.ipynb": bytes(untouched()), "notes.txt": b"hello"}
people = st.tuples(
    st.text(st.characters(categories=["L"]), min_size=1, max_size=4) | st.just("Wei Li"),
    st.text(st.characters(categories=["L", "Nd"], include_characters=" _-()"), max_size=12),
    st.sets(st.sampled_from(sorted(EXTRAS))),
)


@settings(max_examples=60)
@given(st.sampled_from(sorted(LAYOUTS)), st.lists(people, min_size=1, max_size=5))
def test_everyone_gets_their_own_notebook_and_every_file_is_accounted_for(tmp_path_factory, layout, group):
    files = {}
    for n, (name, file, extras) in enumerate(group):
        files[LAYOUTS[layout](name, n, 0, f"{file}.ipynb")] = worked(f"S{n}")
        files |= {LAYOUTS[layout](name, n, k, e): EXTRAS[e] for k, e in enumerate(sorted(extras), 1)}
    intake = collect(write_zip(tmp_path_factory.mktemp("class") / "d.zip", files), "ex3_1", template())
    assert (intake.platform, intake.held, len(intake.files)) == (layout, (), len(files))
    assert len({name.casefold() for name in ids(intake.submissions)}) == len(group)
    for submission in intake.submissions:
        number = int(submission.sender.platform_id[-1])
        assert submission.notebook.read() == bytes(worked(f"S{number}"))

import io
import re
import tracemalloc
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict

from autograder.downloads import collect as collecting
from autograder.downloads.choosing import choose
from autograder.downloads.layouts import read_timestamp
from autograder.errors import UserError
from autograder.exercise.loading import shipped_exercises
from autograder.limits import IntakeLimits
from autograder.notebooks.practice import practice_notebook
from autograder.people.ids import safe_id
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


def collect(path, exercise_id, released, **options):
    """The download, with the file that would count for each of its senders."""
    download = collecting.collect(path, exercise_id, released, **options)
    attempts = defaultdict(list)
    for number, attempt in enumerate(download.attempts):
        attempts[attempt.upload.sender.key].append(replace(attempt, number=number))
    choices = sorted((choose(theirs, [], exercise_id) for theirs in attempts.values()), key=own_id)
    return SimpleNamespace(
        platform=download.platform,
        submissions=[choice for choice in choices if not (choice.held or choice.attempt.is_nameless)],
        held=[choice for choice in choices if choice.held or choice.attempt.is_nameless],
        paths=[file.path for a in download.attempts for file in a.files]
        + [f.path for f in download.passed_over],
        read=lambda choice: download.readers[choice.file.digest](),
    )


def own_id(choice):
    return choice.upload.sender.own_id


@pytest.fixture
def take(tmp_path):
    def collect_zip(files, **options):
        found = collect(write_zip(tmp_path / "download.zip", files), "ex3_1", template(), **options)
        assert all(any(path.startswith(name) for path in found.paths) for name in files)
        return found

    return collect_zip


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def ids(submissions):
    return list(map(own_id, submissions))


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
            {"account": "5501"},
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
        (
            "123456-78901 - N0123456 - Ana Rivera- Dec 1, 2026 900 PM - a.ipynb",
            "brightspace",
            "N0123456",
            {"name": "Ana Rivera"},
        ),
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
    found = take({name: ANA})
    (submission,) = found.submissions
    assert (found.platform, own_id(submission)) == (platform, student_id)
    assert facts.items() <= (asdict(submission.upload) | asdict(submission.upload.sender)).items()
    assert found.read(submission) == ANA


def test_blackboard_user_names_with_underscores(take):
    files = {f"Set_3_{user}_attempt_2026-12-01-21-00-05_ex3_1.ipynb": ANA for user in ("a_rivera", "bokafor")}
    assert ids(take(files).submissions) == ["a_rivera", "bokafor"]
    stem = "Set_3_a_rivera_attempt_2026-12-01-21-00-05"
    (only,) = take({f"{stem}_x.ipynb": ANA, f"{stem}.txt": b"Name: Ana Rivera (a_rivera)\r\n"}).submissions
    assert (own_id(only), only.upload.sender.name) == ("a_rivera", "Ana Rivera")


def test_nbgraders_folder_gives_times_and_leaves_other_assignments_alone(tmp_path):
    files = {
        "a/ex3_1/ex3_1.ipynb": ANA,
        "a/ex3_1/timestamp.txt": b"2026-12-01 21:00:00.0 UTC",
        "b/ex3_2/ex3_2.ipynb": BEN,
    }
    found = collect(write_folder(tmp_path / "submitted", files), "ex3_1", template())
    assert [(own_id(s), s.upload.submitted_at) for s in found.submissions] == [
        ("a", NINE.replace(tzinfo=UTC))
    ]
    assert not found.held


def test_a_wrapping_folder_is_not_a_student_but_a_students_own_folders_are_not_a_class(take):
    assert ids(take({"week 3/a/x.ipynb": ANA, "week 3/b/x.ipynb": BEN}).submissions) == ["a", "b"]
    assert ids(take({"week 3/a.ipynb": ANA, "week 3/b.ipynb": BEN}).submissions) == ["a", "b"]
    assert ids(take({"ana/old/x.ipynb": untouched(), "ana/new/x.ipynb": ANA}).submissions) == ["ana"]


def test_loose_files_of_one_name_are_told_apart_by_the_ids_typed(take):
    found = take({"homework.ipynb": ANA, "homework (1).ipynb": BEN, "ex3_1.ipynb": worked("")})
    assert ids(found.submissions) == ["S1", "S2"]
    assert found.held[0].file.path == "ex3_1.ipynb"


def test_dates_in_names_are_not_taken_for_canvas_ids(take):
    found = take({"ana_20261201_090000_work.ipynb": ANA, "ben_20261201_100000_work.ipynb": BEN})
    assert (found.platform, len(found.submissions)) == ("flat", 2)


def test_canvas_ids_are_found_when_every_files_own_name_starts_with_digits(take):
    files = {
        "riveraana_4211_990101_2030001_ex3_1.ipynb": ANA,
        "okaforben_4212_990102_2030002_ex3_1.ipynb": BEN,
    }
    assert ids(take(files).submissions) == ["4211", "4212"]


@pytest.mark.parametrize("zone", ["CET", "EST", "Europe/Paris", "+0530", "UTC", ""])
def test_a_timestamp_is_read_as_nbgrader_reads_it(zone):
    from nbgrader.utils import parse_utc

    text = f"2026-12-01 21:00:00.000000 {zone}".strip()
    expected = datetime(2026, 12, 1, 15, 30) if zone == "+0530" else parse_utc(text)
    assert read_timestamp(text.encode()) == expected.replace(tzinfo=UTC)


def test_clutter_is_passed_over(take):
    found = take(
        {
            "a/work.zip": zipped({"w/ex3_1.ipynb": ANA, "__MACOSX/w/._ex3_1.ipynb": b"\0\5"}),
            "a/.ipynb_checkpoints/ex3_1-checkpoint.ipynb": REVISED,
            "a/ex3_1.pdf": b"%PDF-1.7",
            "a/ex3_1.ipynb": untouched(),
            "a/the same, from Colab.ipynb": worked("S1").from_colab(),
            "b/ex3_1.ipynb": BEN,
        }
    )
    assert ids(found.submissions) == ["a", "b"]
    assert [choice.file.path for choice in found.submissions] == ["a/work.zip/w/ex3_1.ipynb", "b/ex3_1.ipynb"]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("S_ana_attempt_2026-11-30-23-00-00_z.ipynb", "S_ana_attempt_2026-12-01-08-00-00_a.ipynb"),
        ("7-8 - Ana - Dec 1, 2026 900 AM - z.ipynb", "7-8 - Ana - Dec 1, 2026 1205 PM - a.ipynb"),
    ],
)
def test_the_later_copy_counts_where_the_platform_tells(take, earlier, later):
    found = take({later: REVISED, earlier: ANA})
    assert found.read(found.submissions[0]) == REVISED
    (held,) = take({earlier: ANA, later: REVISED[:500]}).held
    assert "cut short" in held.held
    assert held.file.path == earlier


def test_two_worked_copies_in_no_order_are_held(take):
    (held,) = take({"a/one.ipynb": ANA, "a/two.ipynb": REVISED}).held
    assert "a/one.ipynb, a/two.ipynb" in held.held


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
    found = take({f"a/{name}": content(), "b/ex3_1.ipynb": BEN})
    assert (ids(found.held), ids(found.submissions)) == (["a"], ["b"])
    assert cause in found.held[0].held
    assert "Ask" in found.held[0].held


@pytest.mark.parametrize("expected", shipped_exercises())
def test_no_exercise_is_taken_for_another_even_without_metadata(tmp_path, expected):
    files = {f"{name}/x.ipynb": worked(of=assignment(name)).stripped() for name in shipped_exercises()}
    found = collect(write_zip(tmp_path / "d.zip", files), "set", template(expected))
    assert ids(found.submissions) == [expected]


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
    found = take(files, limits=limits)
    reasons = {own_id(held): held.held for held in found.held}
    assert ids(found.submissions) == ["fine"]
    assert "x.ipynb is 2 MB, over the limit of 1 MB" in reasons["big"]
    assert "x.zip unpacks to more" in reasons["bomb"]
    assert "z.zip is a zip nested" in reasons["deep"]
    assert "points outside" in reasons["escape"]
    with pytest.raises(UserError, match="limit of 3 files"):
        take(files, limits=IntakeLimits(download_files=3))


def test_a_link_is_not_followed(tmp_path):
    folder = write_folder(tmp_path, {"a/ex3_1.ipynb": ANA, "b/notes.txt": b""})
    (folder / "b/ex3_1.ipynb").symlink_to(folder / "a/ex3_1.ipynb")
    assert "is a link" in collect(folder, "ex3_1", template()).held[0].held


def test_one_damaged_member_holds_only_its_student(tmp_path):
    path = write_zip(tmp_path / "d.zip", {"a/x.ipynb": ANA, "b/x.ipynb": BEN})
    path.write_bytes(path.read_bytes()[:200] + b"\0" * 50 + path.read_bytes()[250:])
    found = collect(path, "ex3_1", template())
    assert (ids(found.held), ids(found.submissions)) == (["a"], ["b"])


def test_a_download_that_cannot_be_used_is_an_error(tmp_path):
    (tmp_path / "cut.zip").write_bytes(zipped({"a/x.ipynb": ANA})[:-30])
    (tmp_path / "empty").mkdir()
    for name, cause in [("cut.zip", "not a complete zip"), ("empty", "no submissions"), ("gone", "no file")]:
        with pytest.raises(UserError, match=cause):
            collect(tmp_path / name, "ex3_1", template())


def test_a_class_is_not_held_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(collecting, "REMEMBERED_BYTES", 1_000_000)
    heavy = worked()
    heavy["task-1"]["outputs"] = [{"data": {"image/png": "A" * 500_000}}]
    path = write_zip(tmp_path / "d.zip", {f"s{n}/ex3_1.ipynb": bytes(heavy) for n in range(100)})
    tracemalloc.start()
    found = collect(path, "ex3_1", template())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found.submissions) == 100
    assert (
        peak < 30 * 500_000
    )  # The class is 100 times that. Python's own tables may grow by some MB meanwhile.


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
    found = collect(write_zip(tmp_path_factory.mktemp("class") / "d.zip", files), "ex3_1", template())
    assert (found.platform, found.held, len(found.paths)) == (layout, [], len(files))
    assert len(found.submissions) == len(group)
    for submission in found.submissions:
        number = int(submission.upload.sender.account[-1])
        assert found.read(submission) == bytes(worked(f"S{number}"))

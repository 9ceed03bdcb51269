"""Which of a student's attempts counts."""

import itertools
import shutil

import pytest

from autograder.grading.decisions import copies
from tests.people.classroom import FIRST, SECOND, blackboard, blank, canvas, folder, moodle, work

DEADLINE = 'time_zone = "UTC"\n[exercises.ex3_1]\ndue = "2026-12-01 21:00"\npenalty_percent_per_day = 10'


def test_two_notebooks_attached_together_on_canvas_are_held(room):
    files = canvas("ana", 11, 900, work("a", "final"), "FINAL.ipynb")
    files |= canvas("ana", 11, 901, work("a", "draft"), "old_draft.ipynb")
    assert room.grade(files) == {"11": "held"}
    (final,) = [copy for copy in copies(room.course, FIRST, "11") if "FINAL" in copy.file_name]
    room.run("accept", FIRST, "11", final.path)
    assert room.grade(files) == {"11": "final"}
    assert room.grade(canvas("ana", 11, 950, work("a", "newer"))) == {"11": "newer"}


@pytest.mark.parametrize(
    ("name", "content", "is_held"),
    [
        ("work.ipynb", blank(), False),
        ("work.pdf", b"%PDF", False),
        ("work.ipynb", work("a")[:900], True),
        ("work.ipynb", b'{"cells": [{"cell_type": "code", "source": "x = 1"}]}', True),
    ],
)
def test_good_work_is_not_displaced_by_a_blank_cut_or_wrong_file(room, name, content, is_held):
    room.grade(moodle("Ana", 1, work("a")))
    assert room.grade(moodle("Ana", 1, content, name)) == {"Ana": "held" if is_held else "first"}
    room.run("accept", FIRST, "Ana")
    assert room.grade() == {"Ana": "first"}
    assert len(copies(room.course, FIRST, "Ana")) == 2


@pytest.mark.parametrize("order", [[(0, 1)], [(0,), (1,)], [(1,), (0,)], [(1,), (0, 1), (0,)]])
def test_the_same_work_sent_again_late_is_on_time_in_any_order(room, order):
    room.settings(DEADLINE)
    uploads = blackboard("ana", 1, work("ana")), blackboard("ana", 3, work("ana", saved=1))
    for download in order:
        room.grade({name: content for place in download for name, content in uploads[place].items()})
    assert (room.results()["ana"].late, room.results()["ana"].penalty) == (False, 0)


def test_the_copy_with_saved_outputs_is_the_one_graded(room):
    with_outputs = work("a").replace(b'"outputs": []', b'"outputs": [{"output_type": "stream"}]', 1)
    for number, content in enumerate([work("a"), with_outputs, work("a", saved=1)]):
        room.grade(canvas("ana", 11, 900 + number, content))
    assert [copy.counts for copy in copies(room.course, FIRST, "11")] == [False, True, False]
    assert room.results()["11"].upload.name == "ana_11_902_work.ipynb"


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_latest_on_canvas_counts_in_any_order_of_downloads(room, order):
    for number in order:
        room.grade(canvas("ana", 11, 900 + number, work("a", f"v{number}")))
    assert room.versions() == {"11": "v2"}


def test_on_moodle_a_student_can_go_back_but_an_old_download_undoes_nothing(room):
    first, second, back = (
        room.zip(moodle("Ana", 1, work("a", version))) for version in ("one", "two", "one")
    )
    copied = shutil.copy(first, room.folder / "copy.zip")
    counted = [room.grade(download)["Ana"] for download in (first, second, first, copied, back, second)]
    assert counted == ["one", "two", "two", "two", "one", "one"]
    assert room.arrived.older == ["Ana"]


@pytest.mark.parametrize("order", [(2, 1, 0), (0, 2, 1), (1, 2, 0)])
def test_on_moodle_the_newest_zip_counts_in_any_order_of_grading(room, order):
    zips = [room.zip(moodle("Ana", 1, work("a", version))) for version in ("one", "two", "three")]
    counted = [room.grade(zips[number])["Ana"] for number in order]
    assert counted[-1] == "three"
    assert room.arrived.older == ["Ana"]


def test_saving_a_file_in_submitted_again_undoes_no_decision(room):
    room.grade(folder("s1", work("s1")) | folder("s2", work("s1")) | folder("trial", work("me")))
    room.run("accept", FIRST, "s2", "--id", "s2")
    room.run("dismiss", FIRST, "trial")
    for path in room.course.submitted.glob("*/*/*.ipynb"):
        path.write_bytes(path.read_bytes() + b"\n")
    assert room.grade() == {"s1": "first", "s2": "first"}
    assert room.results()["s2"].typed_id == "s2"


def test_a_decision_stands_until_other_work_comes(room):
    room.grade(canvas("ana", 11, 900, work("a", "one")))
    room.run("dismiss", FIRST, "11")
    assert room.grade(canvas("ana", 11, 800, work("a", "older"))) == {}
    assert room.grade(canvas("ana", 11, 901, work("a", "one", saved=1))) == {}
    assert room.grade(canvas("ana", 11, 902, work("a", "two"))) == {"11": "two"}


def test_a_supplied_file_survives_old_downloads_and_a_later_damaged_upload(room):
    download = room.zip(canvas("ana_LATE", 11, 900, b"{"))
    room.grade(download)
    (room.folder / "emailed.ipynb").write_bytes(work("a", "emailed"))
    room.run("accept", FIRST, "11", room.folder / "emailed.ipynb")
    assert room.grade(download) == {"11": "emailed"}
    assert room.results()["11"].late
    assert room.grade(canvas("ana", 11, 901, b"{ ")) == {"11": "held"}
    room.run("accept", FIRST, "11")
    assert room.versions() == {"11": "emailed"}


def test_a_file_for_a_student_who_handed_nothing_in_joins_their_other_marks(room):
    room.grade(canvas("ana", 11, 900, work("a")))
    (room.folder / "emailed.ipynb").write_bytes(work("a", "emailed"))
    room.run("accept", SECOND, "11", room.folder / "emailed.ipynb")
    assert room.results(SECOND)["11"].person == room.results()["11"].person
    assert room.grade(canvas("ana", 11, 950, work("a", "uploaded")), SECOND) == {"11": "uploaded"}


def test_a_lost_original_comes_back_with_its_download(room):
    download = room.zip(canvas("ana", 11, 900, work("a")))
    room.grade(download)
    shutil.rmtree(room.root / "originals")
    room.grade(download)
    assert copies(room.course, FIRST, "11")[0].path.read_bytes() == work("a")


def test_a_replacement_stays_on_time_when_the_student_later_uploads_it_too(room):
    room.settings(
        f'time_zone = "UTC"\n[exercises.{FIRST}]\ndue = "2026-12-02 12:00"\npenalty_percent_per_day = 10'
    )
    room.grade(blackboard("ana", 1, b""))
    (room.folder / "emailed.ipynb").write_bytes(work("ana"))
    room.run("accept", FIRST, "ana", room.folder / "emailed.ipynb")
    room.grade(blackboard("ana", 6, work("ana")))
    assert (room.versions(), room.results()["ana"].penalty) == ({"ana": "first"}, 0)


def test_dismissed_work_is_not_called_missing_work(room):
    room.roster("id\nana\nben\n")
    room.grade(blackboard("ana", 1, work("ana")))
    room.run("dismiss", FIRST, "ana")
    assert [s.notes for s in room.results().values()] == [
        ("Their work was dismissed.",),
        ("Nothing was handed in.",),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_work_from_two_platforms_with_no_times_to_compare_is_held_in_either_order(room, order):
    room.roster("id,name,login\ns1,Ana Rivera,ana\n")
    on_canvas = canvas("riveraana", 11, 900, work("s1", "one")) | canvas(
        "riveraana", 11, 950, work("s1", "two")
    )
    downloads = [{name: content} for name, content in on_canvas.items()] + [
        blackboard("ana", 3, work("s1", "three"))
    ]
    assert [room.grade(files) for files in downloads[::order]][-1] == {"s1": "held"}

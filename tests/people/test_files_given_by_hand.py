"""Files that the instructor puts in submitted/, or gives to `accept`."""

import pytest

from tests.people.classroom import FIRST, SECOND, blackboard, canvas, folder, work

BEFORE = "id,name,email\ns1,Ana Rivera,ana@x.edu\ns2,Wei Li,wei@x.edu\n"
RENUMBERED = "id,name,email\ns1,Abe Stone,abe@x.edu\ns2,Ana Rivera,ana@x.edu\ns3,Wei Li,wei@x.edu\n"


def put(room, name, content, file=f"{FIRST}.ipynb"):
    path = room.course.submitted / name / FIRST / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@pytest.mark.parametrize("file", [f"{FIRST}.ipynb", "emailed.ipynb"])
@pytest.mark.parametrize(
    ("owner", "expected"), [("s1", {"s1": "new", "s2": "first"}), ("s2", {"s1": "missing", "s2": "new"})]
)
def test_a_file_in_a_folder_whose_id_changed_owner_is_held(room, file, owner, expected):
    room.roster(BEFORE)
    room.settings('time_zone = "UTC"\n')
    room.grade(blackboard("ana", 1, work("ana")))
    room.roster(RENUMBERED)
    put(room, "s1", work("ana" if owner == "s2" else "abe", "new"), file)
    room.grade()
    held = room.results()["s1-unlisted"]
    assert (held.status, held.submitted_at, room.versions()["s2"]) == ("held", None, "first")
    assert "s1" not in room.zeros()
    room.run("who", "s1-unlisted", owner)
    assert room.grade() == expected | {"s3": "missing"}


@pytest.mark.parametrize("is_collected", [False, True])
def test_a_file_in_a_folder_whose_work_was_given_to_a_classmate_is_held(room, is_collected):
    room.roster(BEFORE)
    if is_collected:
        put(room, "s1", work("s2"))
    room.grade(None if is_collected else folder("s1", work("s2")))
    room.run("who", "s1", "s2")
    put(room, "s1", work("s1", "new"))
    room.grade()
    assert (room.results()["s1-unlisted"].status, room.versions()["s2"]) == ("held", "first")
    room.run("who", "s1-unlisted", "s1")
    assert room.grade() == {"s1": "new", "s2": "first"}


def test_an_edit_still_counts_if_nobody_else_has_the_folders_id(room):
    room.roster(BEFORE)
    room.grade(folder("s1", work("s1")))
    room.roster(BEFORE.replace("s1,", "s9,"))
    put(room, "s1", work("s1", "mended"))
    assert room.grade() == {"s2": "missing", "s9": "mended"}


@pytest.mark.parametrize("has_work", [False, True])
def test_a_file_is_accepted_under_a_name_where_there_is_no_roster(room, has_work):
    room.grade(canvas("liwei", 403, 1, work("wli")))
    room.grade(canvas("riveraana", 401, 2, work("ana")), SECOND)
    if has_work:
        room.grade(canvas("liwei", 403, 3, work("wli")), SECOND)
    (room.folder / "emailed.ipynb").write_bytes(work("wli", "emailed"))
    assert room.run("accept", SECOND, "Wei Li", room.folder / "emailed.ipynb").startswith("403")
    assert room.versions(SECOND) == {"401": "first", "403": "emailed"}

"""A mark goes to the person who earned it, or is held."""

import pytest

from autograder.exercise.loading import copy_exercise
from autograder.gradebook import reconciling
from autograder.gradebook.crediting import credit
from tests.people.classroom import FIRST, SECOND, THIRD, blackboard, canvas, folder, gradescope, moodle, work

ROSTER = "id,name,email\ns001,Ana Rivera,ana@x.edu\ns002,Ben Okafor,ben@x.edu\n"
NAMESAKES = "id,name\ns001,Wei Li\ns002,Wei Li\n"


@pytest.mark.parametrize(
    "files",
    [
        canvas("riveraana", 40211, 900, work("")),
        moodle("Aná RIVERA", 5501, work("")),
        blackboard("ana", 1, work("")),
        {"70311-88420 - Rivera, Ana - Dec 1, 2026 900 PM - a.ipynb": work("")},
        {"123456-78901 - s001 - Annie R- Dec 1, 2026 900 PM - a.ipynb": work("")},
        folder("S001", work("")),
        {"ex3_1 (1).ipynb": work("s001")},
        moodle("Ana María Rivera", 5501, work("s001")),
    ],
)
def test_each_platforms_sender_is_found_on_the_roster(room, files):
    room.roster(ROSTER)
    assert room.grade(files) == {"s001": "first", "s002": "missing"}


def test_the_sender_counts_and_not_the_id_typed(room):
    room.roster(ROSTER)
    assert room.grade(moodle("Ana Rivera", 1, work("s002"))) == {"s001": "held", "s002": "missing"}
    assert "belongs to s002" in room.results()["s001"].holds[0]


def test_a_namesake_in_the_sheet_does_not_get_the_mark_of_one_who_left(room):
    room.roster("id,name\ns001,Ana Rivera\ns009,Ana Rivera\ns002,Ben Okafor\n")
    room.grade(moodle("Ana Rivera", 1, work("s001")) | moodle("Ben Okafor", 2, work("s002")))
    room.roster("id,name\ns009,Ana Rivera\ns002,Ben Okafor\n")
    sheet = "Student,ID,SIS User ID,Section,Set (1)\nAna Rivera,9,s009,A,\nBen Okafor,2,s002,A,\n"
    for text in (sheet, sheet.replace("s009", "").replace("s002", "")):
        rows, said = room.fill(text, "--auto-only", "--out-of", 7)
        assert [row[0] for row in rows] == ["Ben Okafor"]
        assert "Not found in the sheet, so enter these by hand: s001" in said


@pytest.mark.parametrize("layout", ["canvas", "folders"])
def test_marks_follow_people_when_the_roster_is_renumbered(room, layout):
    def files(ana, ben, attachment):
        if layout == "folders":
            return folder(ana, work(ana, "ana")) | folder(ben, work(ben, "ben"))
        return canvas("ana", 11, attachment, work(ana, "ana")) | canvas(
            "ben", 12, attachment + 1, work(ben, "ben")
        )

    room.roster("ID,Name\n1,Ana\n2,Ben\n")
    download = room.zip(files("1", "2", 100))
    room.grade(download)
    room.mark("1", 2)
    room.roster("ID,Name\n1,Abe\n2,Ana\n3,Ben\n")
    after = {"1": "missing", "2": "ana", "3": "ben"}
    room.grade(files("2", "3", 200), SECOND)
    if layout == "folders":
        room.run("who", "--new-ids", SECOND)
    assert room.versions() == room.grade(download) == room.versions(SECOND) == after
    assert [student.total for student in room.results().values()] == [None, 9, None]


def test_new_work_under_an_id_that_has_passed_to_another_student_is_held(room):
    room.roster("ID,Name\n1,Ana\n2,Ben\n")
    room.grade(folder("1", work("1", "ana")) | folder("2", work("2", "ben")))
    room.roster("ID,Name\n1,Abe\n2,Ana\n3,Ben\n")
    late = room.zip(folder("1", work("1", "abe")))
    assert room.grade(late) == {"1": "missing", "1-unlisted": "held", "2": "ana", "3": "ben"}
    room.run("who", "1-unlisted", "Abe")
    assert room.grade(late)["1"] == "abe"


@pytest.mark.parametrize("path", ["{}/work.ipynb", "{}_ex3_1.ipynb", "ex3_1 ({}).ipynb"])
def test_work_first_graded_after_a_renumbering_is_held_until_its_ids_are_called_old_or_new(room, path):
    room.roster("ID,Name\ns1,Ana\ns2,Ben\ns9,Cy\n")
    room.run("who")
    room.roster("ID,Name\ns1,Abe\ns2,Ana\ns3,Ben\ns9,Cy\n")
    sent = {"s1": "ana", "s2": "ben", "s9": "cy"}
    files = {path.format(n if "(" in path else id_): work(id_, sent[id_]) for n, id_ in enumerate(sent, 1)}
    held = {"s1-unlisted": "held", "s2-unlisted": "held", "s9": "cy"}
    assert room.grade(files) == held | dict.fromkeys(["s1", "s2", "s3"], "missing")
    said = room.run("who", "--confirm")
    assert "confirmed: 0" in said and "--old-ids ex3_1" in said
    assert "settled: 0" in room.run("who", "--new-ids", SECOND)
    assert "settled: 2" in room.run("who", "--old-ids", FIRST)
    assert room.versions() == room.grade(files) == {"s1": "missing", "s2": "ana", "s3": "ben", "s9": "cy"}


def test_only_exercises_released_before_a_renumbering_are_held(room):
    def release(name):
        copy_exercise(room.course.exercises / FIRST, room.course.exercises / name)
        room.run("release", name)

    room.roster("ID,Name\n1,Ana\n2,Ben\n")
    release("before")
    room.roster("ID,Name\n1,Ben\n")
    release("after")
    assert room.grade(folder("1", work("1", "ben")), "after") == {"1": "ben"}
    assert room.grade(folder("1", work("1", "ana")), "before") == {"1": "missing", "1-unlisted": "held"}
    assert "settled: 0" in room.run("who", "--old-ids", "before")


def test_taking_the_roster_away_and_giving_it_back_holds_nothing(room):
    room.roster(ROSTER)
    room.run("who")
    room.write("course.toml", "")
    room.run("who")
    room.roster(ROSTER)
    assert room.grade(folder("s001", work("s001"))) == {"s001": "first", "s002": "missing"}


def test_without_a_roster_or_typed_ids_a_name_known_to_be_shared_links_nothing(room):
    room.grade(moodle("Wei Li", 1, work("", "one")) | moodle("Ana Rivera", 2, work("")))
    room.grade(moodle("Wei Li", 3, work("", "two")), SECOND)
    both = moodle("Wei Li", 4, work("", "two")) | moodle("Wei Li", 5, work("", "one"))
    third = room.grade(both | moodle("Ana Rivera", 6, work("")), THIRD)
    assert third == {"Ana_Rivera": "first", "Wei_Li-4": "held", "Wei_Li-5": "held"}
    assert room.versions(SECOND) == {"Wei_Li-3": "held"}
    room.run("who", "Wei_Li-5", "Wei_Li")
    room.run("who", "Wei_Li-3", "--apart")
    room.run("who", "Wei_Li-4", "Wei_Li-3")
    assert room.versions(THIRD) == {"Ana_Rivera": "first", "Wei_Li": "one", "Wei_Li-3": "two"}


def test_renumbered_namesakes_are_held_unless_an_email_tells_them_apart(room):
    room.roster("ID,Name\n1,Wei Li\n2,Wei Li\n3,Cy\n")
    room.grade(folder("1", work("1", "one")) | folder("2", work("2", "two")))
    room.roster("ID,Name\n1,Abe\n2,Wei Li\n3,Wei Li\n4,Cy\n")
    assert room.versions() == {"1-left": "held", "2-left": "held"} | dict.fromkeys("1234", "missing")
    room.run("who", "1-left", "2")
    room.run("who", "2-left", "3")
    assert room.versions() == {"1": "missing", "2": "one", "3": "two", "4": "missing"}


def test_correcting_two_swapped_ids(room):
    room.roster("id,name\ns002,Ana Rivera\ns001,Ben Okafor\n")
    room.grade(
        canvas("riveraana", 11, 1, work("s001", "ana")) | canvas("okaforben", 12, 2, work("s002", "ben"))
    )
    room.grade(folder("s001", work("s001", "ana")), SECOND)
    room.roster("id,name\ns001,Ana Rivera\ns002,Ben Okafor\n")
    assert room.versions() == {"s001": "ana", "s002": "ben"}
    assert room.versions(SECOND) == {"s001": "missing", "s001-unlisted": "held", "s002": "missing"}


@pytest.mark.parametrize(
    ("edited", "ana"),
    [
        (ROSTER.replace("Ana Rivera", "Nina Shah"), "s001"),
        (ROSTER.replace("s001", "N77"), "N77"),
        ("id,name\ns001,Ana Shah\ns002,Ben Okafor\n", "s001"),
        ("id,name\nA7,Ana Rivera\nB8,Ben Okafor\n", "A7"),
        ("name\nBen Okafor\nAna Rivera\n", "Ana_Rivera"),
    ],
)
def test_a_person_keeps_their_marks_through_a_change_of_id_or_name(room, edited, ana):
    room.roster(ROSTER)
    room.grade(moodle("Ana Rivera", 1, work("s001")))
    room.roster(edited)
    assert {name: version for name, version in room.versions().items() if version != "missing"} == {
        ana: "first"
    }


def test_a_new_id_under_the_same_name_may_be_another_person(room):
    room.roster("id,name\ns001,Ana Rivera\ns002,Ben Okafor\n")
    room.grade(moodle("Ana Rivera", 1, work("s001")))
    room.roster("id,name\ns009,Ana Rivera\ns002,Ben Okafor\n")
    assert room.versions() == {"s001": "held", "s002": "missing", "s009": "missing"}
    room.run("who", "s001", "--apart")
    assert room.versions()["s001"] == "first"
    room.run("who", "s001", "s009")
    assert room.versions() == {"s002": "missing", "s009": "first"}


def test_namesakes_are_told_apart_by_the_ids_typed(room):
    files = moodle("Wei Li", 1, work("s002", "two")) | moodle("Wei Li", 2, work("s001", "one"))
    assert room.grade(files) == {"Wei_Li-1": "two", "Wei_Li-2": "one"}
    assert room.grade(moodle("Wei Li", 3, work("s001", "one")), SECOND) == {"Wei_Li-2": "one"}
    room.roster(NAMESAKES)
    assert room.versions() == {"s001": "one", "s002": "two"}
    assert room.versions(SECOND) == {"s001": "one", "s002": "missing"}


def test_without_a_roster_namesakes_are_not_merged_and_a_new_name_does_not_split_a_student(room):
    room.grade(moodle("Wei Li", 1, work("s001")) | moodle("Ana Rivera", 2, work("s003")))
    second = room.grade(moodle("Wei Li", 3, work("s002")) | moodle("Ana Shah", 4, work("s003")), SECOND)
    assert second == {"Ana_Shah": "held", "Wei_Li-3": "held"}
    assert "May be Ana_Rivera (Ana Rivera)" in room.run("who")
    room.run("who", "Ana_Shah", "Ana_Rivera")
    room.run("who", "Wei_Li-3", "--apart")
    third = room.grade(moodle("Wei Li", 5, work("s002")) | moodle("Ana Shah", 6, work("s003")), THIRD)
    assert third == room.versions(SECOND) == {"Ana_Rivera": "first", "Wei_Li-3": "first"}
    assert "No sender is in doubt" in room.run("who")


@pytest.mark.parametrize(
    "files",
    [
        moodle("Participant", 7, work("s001")),
        {"anon_Xk3pQ_900_work.ipynb": work("s001")},
        moodle("Ana Moss", 7, work("s001")),
        moodle("Ana Rivera", 7, work("s009")),
        {"s009_ex3_1.ipynb": work("s001")},
        gradescope((1, 1, work("s009"), ("Tom Moss", "s001", "tom@x.edu"))),
        {"1-2 - s009 - Ana Rivera- Dec 1, 2026 900 PM - a.ipynb": work("s001")},
    ],
)
def test_an_absent_classmate_is_not_credited_on_a_typed_id_or_a_name_that_an_id_contradicts(room, files):
    room.roster(ROSTER)
    assert sorted(room.grade(files).values()) == ["held", "missing", "missing"]
    assert room.versions()["s001"] == "missing"
    room.run("total", "--auto-only", "--missing-as-zero", "--out", "term.csv")
    totals = {row["student_id"]: row["total"] for row in room.read("term.csv")}
    assert (totals["s001"], totals["s002"]) == ("", "0")


def test_a_namesake_with_another_canvas_account_is_held(room):
    room.roster(ROSTER)
    room.grade(canvas("riveraana", 11, 1, work("s001")))
    assert room.grade(canvas("riveraana", 19, 2, work("s001")), SECOND)["19"] == "held"
    assert (room.versions()["s001"], room.versions(SECOND)["s001"]) == ("first", "missing")


def test_blind_marking_is_settled_by_the_worksheet_or_by_confirming_the_typed_ids(room):
    room.roster(ROSTER)
    room.grade(moodle("Participant", 7, work("s001", "ana")) | moodle("Participant", 8, work("s002", "ben")))
    room.write("sheet.csv", "Identifier,Full name,Email address\nParticipant 8,Ben Okafor,ben@x.edu\n")
    assert "found in the sheet: 1" in room.run("who", "--sheet", "sheet.csv")
    assert room.versions() == {"Participant_7": "held", "s001": "missing", "s002": "ben"}
    assert "confirmed: 1" in room.run("who", "--confirm")
    assert room.versions() == {"s001": "ana", "s002": "ben"}


def test_two_senders_who_typed_one_id_are_not_confirmed(room):
    room.roster(ROSTER)
    room.grade(moodle("Participant", 7, work("s001")) | moodle("Participant", 8, work("s001")))
    assert "confirmed: 0" in room.run("who", "--confirm")


def test_anonymous_canvas_work_keeps_its_marks_when_the_names_are_revealed(room):
    hidden = room.zip({"anon_Xk3pQ_900_work.ipynb": work("s001")})
    room.grade(hidden)
    room.mark("anon_Xk3pQ", 2)
    room.roster(ROSTER)
    room.grade(canvas("riveraana", 11, 900, work("s001")))
    assert room.grade(hidden) == {"s001": "first", "s002": "missing"}
    assert room.results()["s001"].total == 9


def test_the_instructors_word_holds_for_the_term_and_can_be_corrected(room):
    room.roster(ROSTER)
    room.grade(moodle("Nina", 1, work("n1")))
    room.mark("Nina", 2)
    room.run("who", "Nina", "ben@x.edu")
    assert "moodle:ex3_1:1 named Nina, in ex3_1, typed n1: you said so" in room.run("who", "s002")
    room.run("who", f"moodle:{FIRST}:1", "s001")
    assert room.grade(moodle("Nina", 2, work("n1")), SECOND) == {"s001": "first", "s002": "missing"}
    assert room.results()["s001"].total == 9


def test_a_slip_in_the_command_moves_no_marks(room):
    room.roster(ROSTER)
    room.grade(folder("s001", work("s001")) | folder("s002", work("s002")) | folder("tom", work("tom")))
    room.grade(folder("s001", work("s001")), SECOND)
    assert "is not on the roster" in room.run("who", "tom", "s404", fails=True)
    assert "Give the sender first" in room.run("who", "s002", "tom", fails=True)
    assert "folders:second:s001" in room.run("who", "s001", "s002", fails=True)
    assert list(room.versions().values()) == ["first"] * 3


def test_marks_stay_with_their_work_when_a_wrong_link_is_undone(room):
    room.roster(ROSTER)
    room.grade(folder("s001", work("s001", "ana")))
    room.mark("s001", 2, comment="For Ana")
    room.grade(folder("late", work("s002", "ben")))
    room.run("who", "late", "s001")
    room.run("who", f"folders:{FIRST}:late", "s002")
    assert room.grade() == {"s001": "ana", "s002": "ben"}
    assert [student.marks["fit_plot"].comment for student in room.results().values()] == ["For Ana", ""]


THREE = "id,name\ns1,Ana Rivera\ns2,Wei Li\ns3,Dana Cohen\n"


def test_without_a_roster_a_student_whose_work_is_held_under_a_new_name_gets_no_zero(room):
    room.grade(moodle("Dana Cohen", 1, work("s3")) | moodle("Wei Li", 2, work("s2")))
    room.grade(moodle("Dana Weiss", 7, work("s3")), SECOND)
    assert "Dana_Cohen" not in room.zeros() and "Wei_Li" in room.zeros()


@pytest.mark.parametrize("content", [b'{"cells": [', work("unknown")])
def test_nobody_gets_zero_until_a_stranger_is_said_to_be_off_the_roster(room, content):
    room.roster(THREE)
    room.grade(moodle("Ana Rivera", 1, work("s1")) | moodle("Dana Weiss", 3, content))
    assert room.zeros() == []
    assert "No sender is in doubt" not in room.run("who")
    room.run("who", "Dana_Weiss", "--apart")
    assert room.zeros() == ["s2", "s3"]
    assert "No sender is in doubt" in room.run("who")


def test_accepting_work_does_not_say_whose_it_is(room):
    room.roster(THREE.replace("Dana Cohen", "Wei Li"))
    room.grade(moodle("Wei Li", 3, work("neither")))
    room.run("accept", FIRST, "Wei_Li")
    assert room.zeros() == ["s1"]
    assert "fits nobody on the roster" in room.run("export", FIRST, "--out", "marks.csv")


def test_a_newcomer_typed_over_a_leavers_row_does_not_get_their_mark(room):
    room.roster(THREE)
    room.grade(canvas("liwei", 12, 900, work("s2")))
    room.roster(THREE.replace("Wei Li", "Zoe Adams"))
    assert [room.versions()[name] for name in ("s2", "s2-left")] == ["missing", "held"]
    assert "s2-left (Wei Li) is now s2 (Zoe Adams)" in room.run("who", "--confirm")
    assert room.versions()["s2"] == "first"


@pytest.mark.parametrize("roster", [THREE, None])
def test_loose_files_of_one_name_from_two_students_stay_apart_across_downloads(room, roster):
    if roster:
        room.roster(roster)
    anas, danas = ({"homework.ipynb": work(typed, typed)} for typed in ("s1", "s3"))
    room.grade(anas)
    if roster:
        room.run("who", "homework", "s1")
    for files in (danas, anas, danas):
        versions = room.grade(files)
        assert (versions["s1" if roster else "homework"], versions["s3"]) == ("s1", "s3")


def test_a_change_of_one_sender_credits_only_that_students_attempts_again(room, monkeypatch):
    room.roster(THREE)
    room.grade(
        moodle("Ana Rivera", 1, work("s1")) | moodle("Wei Li", 2, work("s2")) | moodle("Dee", 3, work("x"))
    )
    credited = []

    def spy(handed_in, *rest):
        credited.extend(attempt.upload.sender.name for attempt in handed_in.attempts)
        return credit(handed_in, *rest)

    monkeypatch.setattr(reconciling, "credit", spy)
    room.roster(THREE.replace("s2", "S2") + "s4,Eve Lund\n")
    room.run("who", "Dee", "s3")
    assert room.versions()["s3"] == "first" and credited == ["Dee"]


def test_a_namesake_who_moves_to_a_leavers_line_does_not_get_their_mark(room):
    room.roster("id,name\n1,Wei Li\n2,Wei Li\n")
    room.grade(moodle("Wei Li", 5, work("2", "leaver")))
    room.roster("id,name\n1,Wei Li\n")
    room.versions()
    room.roster("id,name\n1,Ana Rivera\n2,Wei Li\n")
    assert room.versions()["2"] == "missing"


def test_a_name_that_a_student_off_the_roster_shares_is_never_enough(room):
    room.roster(THREE)
    room.grade(moodle("Wei Li", 1, work("", "listed")) | moodle("Wei Li", 2, work("", "guest")))
    room.run("who", "Wei_Li-1", "s2")
    room.run("who", "Wei_Li-2", "--apart")
    assert room.grade(moodle("Wei Li", 7, work("", "guest")), SECOND)["s2"] == "missing"
    assert "s2" not in room.zeros()


def test_a_longer_name_on_another_platforms_roster_is_a_doubt_and_not_a_newcomer(room):
    room.roster(THREE)
    room.grade(moodle("Ana Rivera", 1, work("s1")))
    room.roster("name,email\nAna Maria Rivera,a@x.edu\nWei Li,w@x.edu\nDana Cohen,d@x.edu\n")
    assert room.zeros() == ["d@x.edu", "w@x.edu"]
    room.run("who", "--confirm")
    assert room.versions()["a@x.edu"] == "first"


@pytest.mark.parametrize("name", ["homework.ipynb", f"{FIRST}.ipynb"])
def test_with_no_id_typed_a_second_loose_file_of_one_name_replaces_nothing(room, name):
    room.roster(THREE)
    (sender,) = room.grade({name: work("", "ana")}).keys() - {"s1", "s2", "s3"}
    room.run("who", sender, "s1")
    for _ in range(2):
        versions = room.grade({name: work("", "wei")})
        assert (versions["s1"], list(versions.values()).count("held")) == ("ana", 1)


@pytest.mark.parametrize("later", [{f"{SECOND}.ipynb": work("s2")}, blackboard("wli", 1, work("s2"))])
def test_without_a_roster_the_same_typed_id_from_another_place_is_a_doubt(room, later):
    room.grade(moodle("Wei Li", 1, work("s2")))
    assert list(room.grade(later, SECOND).values()) == ["held"]
    room.run("who", "--confirm")
    assert room.versions() == room.versions(SECOND) == {"Wei_Li": "first"}


def test_a_mistyped_student_does_not_lose_their_own_account(room):
    room.roster(THREE)
    room.grade(canvas("liwei", 12, 900, work("", "wei")) | canvas("weiss", 13, 901, work("", "dana")))
    assert "clinreg who canvas:12 --apart" in room.run("who", "13", "s2", fails=True)
    assert room.versions()["s2"] == "wei"

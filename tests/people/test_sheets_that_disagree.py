"""A grade sheet may show that the course has taken a sender for the wrong student."""

import re
import shlex

import pytest

from tests.people.classroom import blackboard, canvas, folder, moodle, work

ROSTER = "id,name,email\ns1,Ana Rivera,u1@x.edu\ns2,Wei Li,u2@x.edu\ns3,Wei Li,u3@x.edu\n"
CANVAS = """\
Student,ID,SIS User ID,Section,ex3_1 (9)
Points Possible,,,,7
"Rivera, Ana",401,s1,A,
"Li, Wei",402,s2,A,
"Li, Wei",403,s3,A,
"""
MOODLE = """\
Identifier,Full name,Email address,Maximum Grade,Grade
Participant 501,Ana Rivera,u1@x.edu,7,
Participant 502,Wei Li,u2@x.edu,7,
Participant 503,Wei Li,u3@x.edu,7,
"""
BLACKBOARD = "Username,Student ID,ex3_1 [Total Pts: 7 Score] |9\nana,s1,\nwli,s2,\nwli2,s3,\n"
EITHER_COMMAND = pytest.mark.parametrize("command", ["export", "total"])


def marks_in(room, sheet, *options, command="export"):
    """By the cell that tells the students apart, which is the second in each of these sheets but Moodle's."""
    rows, said = room.fill(sheet, "--auto-only", *options, command=command)
    column = 2 if sheet.startswith("Identifier") else 1
    return {row[column]: row[-1] for row in rows if row[column] and row[-1]}, said


def take_the_advice(room, said):
    (advice,) = re.findall(r"If .*: clinreg (who .*)", said)
    room.run(*shlex.split(advice))


@EITHER_COMMAND
@pytest.mark.parametrize(
    ("files", "sender", "sheet", "line"),
    [
        (canvas("liwei", 403, 1, work("w")), "403", CANVAS, "403"),
        (moodle("Wei Li", 503, work("w")), "Wei_Li", MOODLE, "u3@x.edu"),
        (blackboard("wli2", 1, work("w")), "wli2", BLACKBOARD, "s3"),
    ],
)
def test_a_wrong_answer_to_who_is_named_and_no_mark_is_written(room, command, files, sender, sheet, line):
    room.roster(ROSTER)
    room.grade(files)
    room.run("who", sender, "s2")
    marks, said = marks_in(room, sheet, command=command)
    assert marks == {}
    assert "who is s3 (Wei Li) in the sheet" in said
    assert marks_in(room, sheet, "--missing-as-zero", command="total")[0].keys() <= {"401", "u1@x.edu", "s1"}
    take_the_advice(room, said)
    assert marks_in(room, sheet, command=command)[0] == {line: "7.00"}


def test_a_sheet_with_no_ids_contradicts_by_a_classmates_name(room):
    room.roster(ROSTER)
    room.grade(canvas("riveraana", 401, 1, work("w")))
    room.run("who", "canvas:401", "s2")
    marks, said = marks_in(room, re.sub(r",s\d,", ",,", CANVAS))
    assert marks == {}
    assert "clinreg who canvas:401 s1" in said


@EITHER_COMMAND
def test_a_namesake_who_is_not_on_the_roster_is_named(room, command):
    room.roster(ROSTER.replace("s2,Wei Li,u2@x.edu\n", ""))
    room.grade(moodle("Ana Rivera", 501, work("s1")) | moodle("Wei Li", 502, work("wli")))
    marks, said = marks_in(room, MOODLE, command=command)
    assert marks == {"u1@x.edu": "7.00"}
    assert "has u2@x.edu in the sheet, not u3@x.edu" in said
    take_the_advice(room, said)
    assert marks_in(room, MOODLE, command=command)[0] == {"u1@x.edu": "7.00", "u2@x.edu": "7.00"}


def test_a_second_email_is_settled_by_the_sheet(room):
    room.roster(ROSTER)
    room.grade(moodle("Ana Rivera", 501, work("s1")) | moodle("Wei Li", 502, work("s2")))
    sheet = MOODLE.replace("u1@", "ana.rivera@")
    marks, said = marks_in(room, sheet)
    assert marks == {"u2@x.edu": "7.00"}
    for advice in re.findall(r"`clinreg (who .*?)`", said):
        room.run(*shlex.split(advice.replace("FILE", "sheet.csv")))
    assert marks_in(room, sheet)[0] == {"ana.rivera@x.edu": "7.00", "u2@x.edu": "7.00"}


def test_ids_that_the_platform_does_not_use_contradict_nothing(room):
    room.roster("id,name,email\nexam7,Ana Rivera,ana@home.example\n")
    room.grade(canvas("riveraana", 401, 1, work("exam7")))
    assert marks_in(room, CANVAS)[0] == {"401": "7.00"}


def test_a_sheet_from_before_a_renumbering_contradicts_nothing(room):
    room.roster("id,name\ns1,Ana Rivera\ns2,Wei Li\n")
    room.grade(canvas("riveraana", 401, 1, work("s1")))
    room.roster("id,name\ns1,Abe Stone\ns2,Ana Rivera\ns3,Wei Li\n")
    assert marks_in(room, CANVAS)[0] == {"401": "7.00"}


def test_a_total_goes_to_another_moodle_assignment_by_email(room):
    room.roster(ROSTER)
    room.grade(moodle("Ana Rivera", 77, work("s1")))
    assert marks_in(room, MOODLE, command="total")[0] == {"u1@x.edu": "7.00"}


@pytest.mark.parametrize(("roster", "named"), [(ROSTER, "s2 (7)"), ("", "Li, Wei on line 4 (7)")])
def test_a_mark_that_was_uploaded_for_work_that_is_not_theirs_is_named(room, roster, named):
    if roster:
        room.roster(roster)
    room.grade(folder("s2", work("w")) | folder("s3", b"{"))
    room.run("dismiss", "ex3_1", "s3")
    room.run("who", "s2", "s3")
    room.run("accept", "ex3_1", "s3", room.zip(folder("s3", work("w"))))
    marks, said = marks_in(room, CANVAS.replace("s2,A,", "s2,A,7"))
    assert marks == {"403": "7.00"}
    assert f"remove it on the platform: {named}\n" in said

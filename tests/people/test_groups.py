"""Group work is marked once, and credited to each member."""

import pytest

from autograder.errors import UserError
from autograder.exercise.loading import copy_exercise
from autograder.grading.pipeline import Report
from autograder.grading.setup import release
from autograder.grading.summary import summary
from autograder.people.groups import read_groups
from tests.people.classroom import FIRST, SECOND, canvas, folder, gradescope, moodle, version_in, work

ROSTER = "id,name,email\n001,Ana Rivera,ana@x.edu\n002,Ben Okafor,ben@x.edu\n003,Cy Moss,cy@x.edu\n"
GROUPS = "group,student_id\nTeam A,001\nTeam A,002\n"
WORKSHEET = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade
Participant 10,Ana Rivera,ana@x.edu,Submitted,Team A,,11.00
Participant 11,Ben Okafor,ben@x.edu,Submitted,Team A,,11.00
Participant 12,Cy Moss,cy@x.edu,No submission,Default group,,11.00
"""
CANVAS_GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Rivera, Ana",11,001,ana,A,Orcas,7,
"Okafor, Ben",12,002,ben,A,Orcas,7,
"Moss, Cy",13,003,cy,A,,,
"""
ANA, BEN, CY = (tuple(line.split(",")[place] for place in (1, 0, 2)) for line in ROSTER.splitlines()[1:])
SHARED = {"001": "first", "002": "first", "003": "missing"}


def set_groups(room, table, more=""):
    room.write("groups.csv", table)
    room.settings(f'[exercises.{FIRST}]\ngroups = "groups.csv"\n{more}')


@pytest.mark.parametrize(
    ("table", "files"),
    [
        (WORKSHEET, moodle("Team A", 12, work("002"))),
        (GROUPS, canvas("teama", 11, 900, work("002"))),
        (GROUPS, canvas("riveraana", 11, 900, work("Team A"))),
        (CANVAS_GROUPS, canvas("renamed", 12, 900, work("001"))),
        (GROUPS, folder("002", work("001"))),
        ("Team,Name\n3,Ana Rivera\n3,Ben Okafor\n", folder("Group 3", work("001"))),
    ],
)
def test_one_mark_reaches_every_member(room, table, files):
    room.roster(ROSTER)
    set_groups(room, table)
    assert room.grade(files) == SHARED
    room.mark("001", 2)
    assert [student.total for student in room.results().values()] == [9, 9, None]
    assert [row[5] for row in room.fill(WORKSHEET)[0]] == ["9.00", "9.00", ""]


@pytest.mark.parametrize("roster", [ROSTER, WORKSHEET, None])
@pytest.mark.parametrize(
    "files",
    [
        moodle("Team A", 12, work("001")),
        canvas("teama", 11, 900, work("001")),
        {"Standardgruppe_assignsubmission_file/work.ipynb": work("001")},
    ],
)
def test_group_work_is_held_while_its_members_are_unknown(room, files, roster):
    if roster:
        room.roster(roster)
    (held,) = [name for name, version in room.grade(files).items() if version != "missing"]
    assert 'groups = "groups.csv"' in room.results()[held].holds[0]
    assert "confirmed: 0" in room.run("who", "--confirm")


@pytest.mark.parametrize(
    ("roster", "files"),
    [
        (CANVAS_GROUPS, canvas("orcas", 11, 900, work("001"))),
        (
            CANVAS_GROUPS,
            canvas("anaandben", 11, 900, work("001")) | canvas("cysfriends", 13, 901, work("003")),
        ),
        (ROSTER, canvas("orcas", 11, 900, work("001")) | canvas("seals", 13, 901, work("Seals"))),
        (ROSTER, moodle("Orcas", 7, work("001")) | moodle("Seals", 8, work("003"))),
    ],
)
def test_a_group_with_an_ordinary_name_is_held_and_no_member_is_given_zero(room, roster, files):
    room.roster(roster)
    assert set(room.grade(files).values()) == {"held", "missing"}
    assert all('groups = "groups.csv"' in s.holds[0] for s in room.results().values() if s.work_key)
    assert "confirmed: 0" in room.run("who", "--confirm")
    assert "Given 0" not in room.run("total", "--auto-only", "--missing-as-zero", "--out", "term.csv")


@pytest.mark.parametrize("group_work_first", [True, False])
def test_without_a_roster_other_exercises_show_that_a_name_is_a_groups(room, group_work_first):
    alone = canvas("riveraana", 11, 800, work("001")) | canvas("okaforben", 12, 801, work("002"))
    downloads = [(canvas("orcas", 11, 900, work("001")), FIRST), (alone, SECOND)]
    for files, exercise in downloads if group_work_first else downloads[::-1]:
        room.grade(files, exercise)
    assert (room.versions(), room.versions(SECOND)) == ({"11": "held"}, {"11": "first", "12": "first"})


def test_with_nothing_else_known_canvass_sheet_shows_that_a_name_may_be_a_groups(room):
    room.grade(canvas("orcas", 11, 900, work("001")) | canvas("mosscy", 13, 901, work("003")))
    sheet = 'Student,ID,Section,ex3_1 (1)\nPoints Possible,,,7\n"Rivera, Ana",11,A,\n"Moss, Cy",13,A,\n'
    assert "and export again: 11\n" in room.fill(sheet, "--auto-only")[1]


@pytest.mark.parametrize(
    ("listed", "sent"), [("देवी, सीता", "दवसत"), ("Müller, Zoë", "mllerzo"), ("王, 芳", "王芳")]
)
def test_a_name_that_lost_letters_in_a_files_name_is_not_taken_for_a_groups(room, listed, sent):
    room.roster(CANVAS_GROUPS.replace("Rivera, Ana", listed))
    assert room.grade(canvas(sent, 11, 900, work("001")))["001"] == "first"


def test_a_changed_name_is_not_taken_for_a_groups(room):
    room.roster(CANVAS_GROUPS)
    assert room.grade(canvas("silvaana", 11, 900, work("001")))["001"] == "first"
    everyone = canvas("orcas", 12, 901, work("002")) | canvas("mosscy", 13, 902, work("003"))
    assert set(room.grade(everyone).values()) == {"first"}


def test_a_member_whose_id_is_mistyped_in_the_table_is_not_given_zero(room):
    room.roster(ROSTER)
    set_groups(room, GROUPS.replace("002", "0O2"))
    room.grade(folder("001", work("001")))
    assert "Given 0" not in room.run("total", "--auto-only", "--missing-as-zero", "--out", "term.csv")
    room.run("who", "0O2", "002")
    assert room.versions() == SHARED


def test_a_groups_number_is_never_taken_for_a_participants(room):
    room.grade(moodle("Orcas", 12, work("001")) | moodle("Ana Rivera", 10, work("a")))
    rows, said = room.fill(WORKSHEET, "--auto-only")
    assert [row[5] for row in rows] == ["11.00", "", ""]
    assert "by hand: Orcas" in said


def test_a_table_given_or_corrected_after_marking_moves_no_mark_off_its_work(room):
    room.grade(canvas("orcas", 11, 900, work("001")))
    room.mark("11", 2)
    room.roster(ROSTER)
    set_groups(room, CANVAS_GROUPS)
    assert [student.total for student in room.results().values()] == [9, 9, None]
    set_groups(room, CANVAS_GROUPS.replace("ben,A,Orcas", "ben,A,").replace("cy,A,", "cy,A,Orcas"))
    assert [student.total for student in room.results().values()] == [9, None, 9]
    assert "No sender is in doubt" in room.run("who")


def test_groups_hold_for_their_exercise_only_and_lateness_is_each_members_own(room):
    room.roster(ROSTER)
    set_groups(room, GROUPS, 'penalty_percent_per_day = 10\ndays_late = { "Team A" = 2, "002" = 0 }')
    room.grade(folder("001", work("001")))
    assert [student.penalty for student in room.results().values()] == [2.2, 0, 0]
    room.run("export", FIRST, "--auto-only", "--out", "marks.csv")
    room.run("total", "--auto-only", "--out", "term.csv")
    for table in ("marks.csv", "term.csv"):
        assert [(row["total"], row["total_max"]) for row in room.read(table)] == [
            ("5.6", "7"),
            ("7", "7"),
            ("", "7"),
        ]
    assert room.grade(folder("001", work("001")), SECOND)["002"] == "missing"


def test_members_who_send_different_work_together_are_held(room):
    room.roster(ROSTER)
    set_groups(room, GROUPS)
    files = folder("001", work("001", "ana")) | folder("002", work("002", "ben"))
    assert room.grade(files) == {"001": "held", "002": "held", "003": "missing"}


def test_gradescope_names_its_groups_and_a_member_who_leaves_keeps_their_own_work(room):
    room.roster(ROSTER)
    assert room.grade(gradescope((1, 1, work("002"), ANA, BEN))) == SHARED
    room.mark("001", 2)
    assert room.results()["002"].submitted_at.isoformat() == "2026-12-01T20:00:00+00:00"
    room.grade(gradescope((1, 1, work("002"), BEN, CY), (2, 2, work("001", "alone"), ANA)))
    assert room.versions() == {"001": "alone", "002": "first", "003": "first"}
    assert [student.total for student in room.results().values()] == [None, 9, 9]


def test_gradescope_ids_stay_text_without_a_roster(room):
    assert room.grade(gradescope((1, 1, work("002"), ANA, BEN))) == {"001": "first", "002": "first"}


@pytest.mark.parametrize("metadata", [None, "[", "submission_2: {}"])
def test_a_gradescope_export_that_does_not_say_who_sent_what_is_refused(room, metadata):
    files = {"export/submission_1/work.ipynb": work("a")}
    with pytest.raises(UserError, match="Export Submissions"):
        room.grade(files | ({"export/submission_metadata.yml": metadata} if metadata else {}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\n1,Ana\n", "column of groups"),
        ("group,id\nA,1\n,2\n", "line 3, gives no group"),
        ("group,id\nA,1\nB,1\n", "lines 2 and 3, put 1 in two groups"),
        ("group,id\nGroup 1.11,1\nGroup 11.1,2\n", 'line 3, has the group "Group 11.1"'),
        ("group,id\nA+,1\nA-,2\n", "would look the same"),
        ("section,group,id\nMon,1,1\nMon,1,2\nTue,1,3\nTue,1,4\n", "both Mon and Tue have a group"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, cause):
    (tmp_path / "groups.csv").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_groups(tmp_path / "groups.csv", FIRST)


def test_a_groups_name_may_be_spelt_loosely_and_a_member_may_be_from_another_section(tmp_path):
    (tmp_path / "groups.csv").write_text("section,group,id\nMon,Team 1,1\nMon,team-1,2\nTue,TEAM1,3\n")
    assert [len(group.members) for group in read_groups(tmp_path / "groups.csv", FIRST).all] == [3]


def test_every_reason_for_a_hold_is_shown_since_accepting_waives_them_all(room):
    room.roster(ROSTER)
    set_groups(room, GROUPS)
    room.grade(folder("003", work("003")) | moodle("Cyril Other", 99, work("003")))
    said = summary(Report(room.graded, room.graded, room.arrived, 0, 0, 0), preview=False)
    reasons = room.results()["Cyril_Other"].holds
    assert len(reasons) > 1
    assert all(reason in said for reason in reasons)


def numbered(*names):
    return "id,name\n" + "".join(f"s{place},{name}\n" for place, name in enumerate(names, 1))


def pairs(first):
    return f"group,id\nTeam A,s{first}\nTeam A,s{first + 1}\nTeam B,s{first + 2}\nTeam B,s{first + 3}\n"


FOUR = ("Ana Rivera", "Ben Okafor", "Cy Moss", "Di Holm")
TWO_TEAMS = moodle("Team A", 1, work("Team A", "a")) | moodle("Team B", 2, work("Team B", "b"))


def by_name(room, exercise=FIRST):
    return [version_in(s) for name in FOUR for s in room.results(exercise).values() if s.name == name]


@pytest.mark.parametrize(("first", "option"), [(3, "--new-ids"), (1, None)])
def test_a_renumbering_gives_no_team_anothers_mark_whether_or_not_the_table_follows(room, first, option):
    room.roster(numbered(*FOUR))
    set_groups(room, pairs(1))
    room.grade(TWO_TEAMS)
    room.roster(numbered("Abe Zorn", "Aya Yun", *FOUR))
    set_groups(room, pairs(first))
    if option:
        assert by_name(room)[:2] == ["missing"] * 2 and room.zeros() == []
        room.run("who", option, FIRST)
    assert by_name(room) == ["a", "a", "b", "b"]


def test_a_table_of_exchanged_ids_is_settled_by_one_command(room):
    room.roster(numbered(*FOUR))
    set_groups(room, pairs(1))
    room.grade(TWO_TEAMS)
    room.roster(numbered(*reversed(FOUR)))
    assert "settled: 4" in room.run("who", "--old-ids", FIRST)
    assert by_name(room) == ["a", "a", "b", "b"]


def test_a_table_from_before_a_renumbering_is_not_believed_in_a_later_exercise(room):
    room.roster(numbered(*FOUR))
    set_groups(room, pairs(1))
    room.grade(TWO_TEAMS)
    room.roster(numbered("Abe Zorn", "Aya Yun", *FOUR))
    room.results()
    copy_exercise(room.course.exercises / FIRST, room.course.exercises / "later")
    release(room.course, "later")
    set_groups(room, pairs(1), '[exercises.later]\ngroups = "groups.csv"')
    assert not {"a", "b"} & set(room.grade(TWO_TEAMS, "later").values())
    room.run("who", "--old-ids", "later")
    assert by_name(room, "later") == ["a", "a", "b", "b"]


@pytest.mark.parametrize("read_between", [True, False])
def test_new_groups_in_a_shared_table_do_not_rewrite_an_earlier_exercise(room, read_between):
    shared, reshuffled = (
        f'[exercises.{SECOND}]\ngroups = "groups.csv"',
        pairs(1).replace("A,s2", "B,s2").replace("B,s3", "A,s3"),
    )
    room.roster(numbered(*FOUR))
    set_groups(room, pairs(1))
    room.grade(TWO_TEAMS)
    set_groups(room, reshuffled)
    if read_between:
        assert by_name(room) == ["a", "b", "a", "b"]
    set_groups(room, reshuffled, shared)
    room.grade(TWO_TEAMS, SECOND)
    assert (by_name(room), by_name(room, SECOND)) == (["held"] * 4, ["a", "b", "a", "b"])
    assert "first graded for s1, s2" in room.results()["s1"].holds[0]
    room.write("first.csv", pairs(1))
    room.settings(f'[exercises.{FIRST}]\ngroups = "first.csv"\n{shared}')
    assert by_name(room) == ["a", "a", "b", "b"]
    set_groups(room, reshuffled, shared)
    room.run("accept", FIRST, "s1")
    assert by_name(room) == ["a", "held", "a", "held"]


def test_mending_a_mistyped_id_in_a_shared_table_holds_nothing(room):
    shared = f'[exercises.{SECOND}]\ngroups = "groups.csv"'
    room.roster(ROSTER)
    set_groups(room, GROUPS.replace("002", "0O2"), shared)
    room.grade(folder("001", work("001")))
    set_groups(room, GROUPS, shared)
    assert room.versions() == SHARED


@pytest.mark.parametrize(("typed", "version"), [("001", "ben"), ("002", "held")])
def test_a_members_later_file_counts_only_if_it_is_on_the_groups_data(room, typed, version):
    room.roster(ROSTER)
    set_groups(room, GROUPS)
    files = canvas("riveraana", 11, 900, work("001", "ana")) | canvas(
        "okaforben", 12, 901, work(typed, "ben")
    )
    assert room.grade(files) == {"001": version, "002": version, "003": "missing"}


def test_a_groups_file_from_the_account_of_someone_outside_it_is_held(room):
    room.roster(CANVAS_GROUPS)
    set_groups(room, GROUPS)
    assert room.grade(canvas("teama", 13, 900, work("001")))["001"] == "held"
    assert "account of 003" in room.results()["001"].holds[0] and room.zeros() == []


def test_a_student_who_is_in_no_group_and_has_no_work_is_named(room):
    room.roster(ROSTER + "004,Di Holm,di@x.edu\n")
    set_groups(room, GROUPS + "Team B,004\n")
    room.grade(canvas("teama", 13, 900, work("001")))
    assert "not in its table of groups (1): 003." in room.run("export", FIRST, "--out", "marks.csv")


def test_without_a_roster_new_groups_in_a_shared_table_are_held_too(room):
    shared = f'[exercises.{SECOND}]\ngroups = "groups.csv"'
    set_groups(room, pairs(1), shared)
    room.grade(TWO_TEAMS)
    set_groups(room, pairs(1).replace("A,s2", "B,s2").replace("B,s3", "A,s3"), shared)
    assert set(room.versions().values()) == {"held"}


def test_saying_who_a_partner_is_looks_at_every_attempt_of_everyone_concerned(room):
    room.roster(ROSTER)
    stranger = ("Cyril Other", "x9", "x9@y.org")
    room.grade(
        gradescope(
            (1, 1, work("x9", "pair"), ANA, stranger),
            (2, 2, work("001", "ana"), ANA),
            (3, 3, work("003", "cy"), CY),
        )
    )
    room.run("who", "x9", "003")
    assert room.versions() == {"001": "ana", "002": "missing", "003": "cy"}


def test_invisible_characters_do_not_split_a_group(tmp_path):
    (tmp_path / "groups.csv").write_text(GROUPS.replace("Team A", "\x1b[1mTeam A\x1b[0m\0", 1))
    assert [(g.name, len(g.members)) for g in read_groups(tmp_path / "groups.csv", FIRST).all] == [
        ("Team A", 2)
    ]


def test_a_new_group_in_a_shared_table_does_not_share_out_earlier_work_done_alone(room):
    shared = f'[exercises.{SECOND}]\ngroups = "groups.csv"'
    room.roster(numbered(*FOUR))
    set_groups(room, "group,id\nTeam A,s1\nTeam A,s2\n", shared)
    room.grade(folder("s1", work("s1", "a")) | folder("s3", work("s3", "cy")))
    set_groups(room, pairs(1), shared)
    assert by_name(room) == ["a", "a", "held", "held"]


@pytest.mark.parametrize("has_ids_typed", [True, False])
def test_without_a_roster_a_table_of_ids_gives_the_class_no_doubles_with_zeros(room, has_ids_typed):
    ids = ["s1", "s2", "s3", "s4"] if has_ids_typed else [""] * 4
    for number, (name, typed) in enumerate(zip(FOUR, ids, strict=True)):
        room.grade(moodle(name, number, work(typed)), SECOND)
    set_groups(room, pairs(1))
    room.grade(TWO_TEAMS)
    assert room.zeros() == []
    if has_ids_typed:
        assert "confirmed: 4" in room.run("who", "--confirm")
        assert by_name(room) == ["a", "a", "b", "b"]
    else:
        assert "no roster, so these people" in room.run("export", FIRST, "--out", "marks.csv")


def test_a_groups_name_does_not_stay_on_the_account_that_sent_its_work(room):
    room.grade(canvas("riveraana", 11, 800, work("001")), SECOND)
    room.grade(canvas("teama", 11, 900, work("Team A")))
    set_groups(room, GROUPS)
    room.results()
    assert room.results(SECOND)["11"].name == "riveraana"

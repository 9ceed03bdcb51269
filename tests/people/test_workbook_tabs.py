"""Only one tab of a workbook is read, so no other may hold rows that would be lost."""

import openpyxl
import pytest

from autograder.errors import UserError
from autograder.exercise.study_table import read_frame
from autograder.export.assignments import Wanted
from autograder.export.sheets import read_sheet
from autograder.people.groups import read_groups
from autograder.people.roster import read_roster
from autograder.starter.study import read_study

CLASS = "id,name,email; s1,Ana Rivera,a@x.edu; s2,Wei Li,w@x.edu"
GROUPS = "group,id,name; A,s1,Ana Rivera; A,s2,Wei Li; B,s3,Ben Okafor"


@pytest.fixture
def workbook(tmp_path):
    def write(hidden="", **tabs):
        book = openpyxl.Workbook()
        for name, text in tabs.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == hidden else "visible"
            for row in text.split("; "):
                sheet.append(row.split(","))
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


def ids_in(path):
    return sorted(student.id for student in read_roster(path).students)


@pytest.mark.parametrize(
    "other",
    [
        "id,name,email; s3,Ben Okafor,b@x.edu",
        "Tuesday's section; Student number; s3",
        "id,name,email; s1,Ana Rivera,a@x.edu",
        "id,name; s1,Wei Li; s2,Ana Rivera",
    ],
)
def test_a_roster_on_two_tabs_is_refused_until_one_is_hidden(workbook, other):
    with pytest.raises(UserError, match=r'tabs "Monday", "Tuesday"\..*hide the other tabs'):
        read_roster(workbook(Monday=CLASS, Notes="Bring a laptop", Tuesday=other))
    assert ids_in(workbook(Monday=CLASS, Tuesday=other, hidden="Tuesday")) == ["s1", "s2"]


@pytest.mark.parametrize(
    "other",
    [
        "Notes; Bring a laptop",
        "Student,Note; Wei Li,Joined late",
        "id,name,email,note; s2,Wei Li,w@x.edu,Joined late",
        "Row Labels,Count of name; Monday,2; Grand Total,2",
        "name,Count of id; Ana Rivera,1; Wei Li,1; Grand Total,2",
        "id,name,email",
        "id,name,email; s2,Wei Li,w@x.edu; s1,Ana Rivera,a@x.edu",
    ],
)
def test_notes_pivots_and_copies_beside_a_roster_are_passed_over(workbook, other):
    assert ids_in(workbook(Other=other, Class=CLASS)) == ["s1", "s2"]


@pytest.mark.parametrize("other", ["team,id; A,s1; B,s2; B,s3", "group,id,topic; A,s1,Diet; B,s3,Sleep"])
def test_other_groups_on_another_tab_are_refused(workbook, other):
    with pytest.raises(UserError, match='tabs "First", "Second"'):
        read_groups(workbook(First=GROUPS, Second=other), "ex3_1")


def test_the_class_and_the_topics_beside_the_groups_are_passed_over(workbook):
    path = workbook(Class=CLASS, Topics="group,topic; A,Diet", Groups=GROUPS)
    assert [len(group.members) for group in read_groups(path, "ex3_1").all] == [2, 1]


def test_two_grade_sheets_are_refused(workbook):
    top = "Student,ID,Section,ex3_1 (9); Points Possible,,,7; "
    with pytest.raises(UserError, match='tabs "A", "B"'):
        read_sheet(workbook(A=top + "Ana,401,A,", B=top + "Wei,402,B,"), Wanted("", ("ex3_1",), ()))


def test_a_study_is_refused_with_a_second_site_but_not_with_a_codebook(workbook):
    def site(start):
        return "; ".join(["sbp,age", *(f"{100 + age * 7 % 31},{age}" for age in range(start, start + 30))])

    codebook = "Variable,Meaning; sbp,Pressure; age,Years"
    assert len(read_study(workbook(Codebook=codebook, North=site(20)), "sbp ~ age").data) == 30
    path = workbook(North=site(20), South=site(40))
    with pytest.raises(UserError, match='tabs "North", "South"'):
        read_study(path, "sbp ~ age")
    # A key that already names such a workbook keeps the data that students were given.
    assert read_frame(path, ["sbp", "age"])["age"].min() == 20

import openpyxl
import pytest

from autograder.errors import UserError
from autograder.people.roster import read_roster

TYPED = "student_id,name,email\n007,Ana Rivera,ana@example.edu\n012,王芳,fang@example.edu\n"
FORMS = {
    "typed": TYPED,
    "semicolons under a title": "sep=;\nClass of 2026;;\n\n" + TYPED.replace(",", ";") + ";;\nTotal;2;\n",
    "tabs and spaces": TYPED.replace(",", " \t "),
    "text markers": TYPED.replace("007", '="007"').replace("012", "'012"),
    "listed twice": TYPED + "007,Ana Rivera,ana@example.edu\n",
    "moodle participants": "First name,Last name,ID number,Email address\nAna,Rivera,007,a@x.edu\n王芳,,012,f@x.edu\n",
    "name and surname": "Student No.,Name,Surname\n007,Ana,Rivera\n012,王芳,\n",
    "brightspace": "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
    "#007,#arivera,Rivera,Ana,#\n#012,#fwang,王芳,,#\n",
    "blackboard": "Last Name\tFirst Name\tUsername\tStudent ID\nRivera\tAna\tarivera\t007\n王芳\t\tfwang\t012\n",
}


def roster_of(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "roster.csv")


def listed(roster):
    return [(student.id, student.name) for student in roster.students]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_class(tmp_path, form, encoding):
    assert listed(roster_of(tmp_path, FORMS[form], encoding)) == [("007", "Ana Rivera"), ("012", "王芳")]


def test_a_workbook_keeps_the_zeros_that_excel_shows(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the class"])
    sheet = workbook.create_sheet("Class")
    for row in [["ID", "Name"], [7, "Ana Rivera"], [40211.0, "王芳"]]:
        sheet.append(row)
    sheet["A2"].number_format = "000"
    workbook.save(tmp_path / "roster.xlsx")
    assert listed(read_roster(tmp_path / "roster.xlsx")) == [("007", "Ana Rivera"), ("40211", "王芳")]


def test_a_canvas_gradebook_joins_canvas_ids_to_the_institutions(tmp_path):
    roster = roster_of(
        tmp_path,
        "Student,ID,SIS User ID,SIS Login ID,Section,Set 3 (778899)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n"
        '"Rivera, Ana",40211,S0001,arivera,A,9.5\n"Okafor, Ben",40212,,,A,\n"Student, Test",9,,5f1c,A,\n',
    )
    assert listed(roster) == [("S0001", "Rivera, Ana"), ("40212", "Okafor, Ben")]
    assert roster.on_platform("canvas", "40211") == roster.find(" ARIVERA ") == roster.students[0]


def test_a_moodle_worksheet_joins_participants_to_emails(tmp_path):
    roster = roster_of(
        tmp_path, 'Identifier,"Full name","Email address",Grade\n"Participant 55",Ana R,ana@x.edu,\n'
    )
    assert roster.on_platform("moodle", "55").id == "ana@x.edu"
    assert roster.find("ana") == roster.students[0]


def test_dropped_zeros_are_forgiven_only_when_one_student_fits(tmp_path):
    roster = roster_of(tmp_path, "id\n007\n012\n0012\n")
    assert (roster.find("7").id, roster.find("012").id, roster.find("12")) == ("007", "012", None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("007,Ana Rivera\n", "no header row"),
        ("id,name\n", "lists no students"),
        ("id,name\n7,Ana\n7,Ben\n", 'lines 2 and 3, both have the id "7"'),
        ("id,name\n7,Rivera, Ana\n", "line 2, has more cells"),
        ('id,name\n7,"Ana\n8,Ben\n', "line 2, cannot be read"),
        ("id,name\n2.02601E+11,Ana\n", "shortened the id"),
        ("id,name,id\n1,Ana,2\n", "two columns"),
        ("id,name\n7,Zoë\n", "CSV UTF-8"),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        roster_of(tmp_path, text, "cp1252")


def test_a_list_of_names_keeps_every_name_and_drops_a_remark(tmp_path):
    names = ["Priya K.", "John Smith Sr.", "María de los Ángeles García de la Cruz"]
    text = "\n".join(["Name", *names, "Printed for the second term.", "Source: the registry"])
    assert [student.name for student in roster_of(tmp_path, text).students] == names


def test_ids_lose_a_spreadsheets_number_format(tmp_path):
    roster = roster_of(tmp_path, 'id\n42.00\n"20,300,042"\n"1,043.00"\n20.300.044\n2026.10\n')
    assert [student.id for student in roster.students] == ["42", "20300042", "1043", "20300044", "2026.10"]


def test_canvas_test_student_is_left_out_with_separate_name_columns(tmp_path):
    text = "LastName,FirstName,ID,SIS User ID,SIS Login ID\nRivera,Ana,40211,S1,ar\nStudent,Test,9,,5f1c\n"
    assert listed(roster_of(tmp_path, text)) == [("S1", "Ana Rivera")]


def test_a_coloured_cell_at_the_end_of_a_sheet_is_not_read_as_millions_of_cells(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["ID", "Name"])
    workbook.active.append([7, "Ana Rivera"])
    workbook.active["Z1048576"].fill = openpyxl.styles.PatternFill("solid", "FFFF00")
    workbook.save(tmp_path / "roster.xlsx")
    assert listed(read_roster(tmp_path / "roster.xlsx")) == [("7", "Ana Rivera")]

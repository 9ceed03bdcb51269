"""A messy class, from the platform's zip to the filled sheet and the feedback zip."""

import itertools
import zipfile
from dataclasses import dataclass

import pytest
from nbgrader.api import Gradebook

from autograder.tables import csv_text
from tests.downloads.notebooks import write_zip
from tests.term.instructor import Instructor
from tests.term.kinds import EVERYDAY, Kind

# Sample names. Their combinations repeat, so the class has namesakes.
GIVEN = [
    "Ana",
    "Zoë",
    "Wei",
    "Jean-Luc",
    "Олена",
    "محمد",
    "सीता",
    "Mary Ann",
    "Ben",
    "Núria",
    "芳",
    "Tom",
    "Ife",
]
FAMILY = [
    "Rivera",
    "O'Neil",
    "Li",
    "van der Berg",
    "Коваль",
    "حداد",
    "देवी",
    "Müller",
    "王",
    "Okafor",
    "Paz-Ito",
    "Ng",
    "Moss",
    "Sato",
]
OLD_MARK = "3.00"


@dataclass(frozen=True)
class Person:
    number: int
    given: str
    family: str
    kind: Kind | None

    @property
    def id(self):
        return f"{self.number:05}"

    @property
    def is_marked(self):
        """Every tenth student's written answer is left unmarked."""
        return bool(self.kind) and not self.kind.held and self.number % 10 != 3


kinds = itertools.cycle([*EVERYDAY.values(), None])
NAMES = [(GIVEN[n % len(GIVEN)], FAMILY[n % len(FAMILY)]) for n in range(52)]
CLASS = [Person(n, *NAMES[n % len(NAMES)], next(kinds)) for n in range(1, 61)]


class Canvas:
    name, maximum, grade, key = "canvas", 25, "Exercise 3.1 (778899)", "ID"

    def number(self, person):
        return str(40000 + person.number)

    def files(self, person, files, teacher):
        name = "".join(filter(str.isalnum, person.family + person.given)).lower()
        late = "_LATE" if person.number % 7 == 0 else ""
        uploads = list(files.items())
        if person.number % 9 == 0 and not person.kind.held:
            uploads.append(("as handed out.ipynb", teacher.handed_out()))
        return {
            f"{name}{late}_{self.number(person)}_{9900000 + 10 * person.number + order}_{file}": content
            for order, (file, content) in enumerate(uploads)
        }

    def sheet(self):
        return [
            [
                "Student",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Section",
                "Quiz (5)",
                self.grade,
                "Final Score",
            ],
            ["    Points Possible", "", "", "", "", "5.00", "25.00", "(read only)"],
            *(
                [f"{p.family}, {p.given}", self.number(p), p.id, f"u{p.number}", "A", "", OLD_MARK, ""]
                for p in CLASS
            ),
        ]

    def roster(self):
        return self.sheet()


class Moodle:
    name, maximum, grade, key = "moodle", 100, "Grade", "Identifier"

    def number(self, person):
        return f"Participant {5000 + person.number}"

    def files(self, person, files, teacher):
        folder = f"{person.given} {person.family}_{5000 + person.number}_assignsubmission_file"
        if person.number % 9 == 0 and not person.kind.held:
            files = {**files, "as handed out.ipynb": teacher.handed_out()}
        return {f"{folder}/{file}": content for file, content in files.items()}

    def sheet(self):
        return [
            ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade", "Last modified (grade)"],
            *(
                [self.number(p), f"{p.given} {p.family}", f"u{p.number}@example.edu", OLD_MARK, "100.00", "-"]
                for p in CLASS
            ),
        ]

    def roster(self):
        return [["First name", "Last name", "ID number"], *([p.given, p.family, p.id] for p in CLASS)]


def mark_by_hand(teacher, students):
    """Through nbgrader's gradebook, as Formgrader does. Each answer gets its full marks."""
    with Gradebook(f"sqlite:///{teacher.root / 'gradebook.db'}") as gradebook:
        for student, question in itertools.product(students, ("fit_plot", "results_sentence")):
            grade = gradebook.find_grade(question, "ex3_1", "ex3_1", student)
            grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.db.commit()


@pytest.mark.parametrize("platform", [Canvas(), Moodle()], ids=lambda platform: platform.name)
def test_from_zip_to_filled_sheet_and_feedback_zip(tmp_path, platform):
    teacher = Instructor(tmp_path / "course", 'roster = "roster.csv"\n')
    (teacher.root / "roster.csv").write_text(csv_text(platform.roster()), encoding="utf-8-sig")
    (teacher.root / "sheet.csv").write_text(csv_text(platform.sheet()), encoding="utf-8-sig")
    uploads = {
        person: platform.files(person, person.kind.files(teacher.worked(person.id)), teacher)
        for person in CLASS
        if person.kind
    }
    download = write_zip(
        tmp_path / "submissions.zip", {n: c for files in uploads.values() for n, c in files.items()}
    )

    teacher.run("grade", "ex3_1", download)
    mark_by_hand(teacher, [person.id for person in CLASS if person.is_marked])
    marks = teacher.marks()
    teacher.run("export", "ex3_1", "--into", "sheet.csv", "--out", "filled.csv")
    filled = {row[platform.key]: row[platform.grade] for row in teacher.read("filled.csv")}

    points = {slot.id: slot.points for slot in teacher.assignment.slots if slot.points}
    for person in CLASS:
        row, grade = marks[person.id], filled.get(platform.number(person), OLD_MARK)
        if person.is_marked:
            share = 1 - sum(points[name] for name in person.kind.lost.split()) / sum(points.values())
            assert (row["status"], grade) == ("graded", f"{share * platform.maximum:.2f}"), row
        else:
            status = "missing" if not person.kind else "held" if person.kind.held else "needs_marking"
            assert (row["status"], row["total"], grade) == (status, "", OLD_MARK), row
        assert (row["late"] == "yes") == bool(
            platform.name == "canvas" and person.kind and person.number % 7 == 0
        )
    assert len(marks) == len(CLASS)

    teacher.run("feedback", "ex3_1", "--zip", "feedback.zip")
    with zipfile.ZipFile(teacher.root / "feedback.zip") as archive:
        pages = {name: archive.read(name) for name in archive.namelist()}
    for person in (person for person in CLASS if person.is_marked):
        prefix = min(uploads[person]).partition("_99" if platform.name == "canvas" else "_assignsubmission")[
            0
        ]
        (page,) = [text for name, text in pages.items() if name.startswith(prefix + "_")]
        assert person.id.encode() in page
    if platform.name == "canvas":
        assert set(pages) <= {name for files in uploads.values() for name in files}

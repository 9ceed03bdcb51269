"""A sample class as the platforms would give it: a roster, a Moodle download, and each platform's grade sheet."""

import zipfile
from pathlib import Path

# For each file: the rows above the students, and the row of one student.
TABLES = {
    "roster": (["student_id,name,email"], "{id},{name},{id}@example.edu"),
    "Canvas": (
        ["Student,ID,SIS User ID,Section,{exercise} (1)", "Points Possible,,,,10"],
        "{name},{number},{id},A,",
    ),
    "Moodle": (
        ["Identifier,Full name,Email address,Status,Grade,Maximum Grade"],
        "Participant {number},{name},{id}@example.edu,Submitted,,100",
    ),
    "Blackboard": (["Name,Username,Student ID,{exercise} [Total Pts: 10 Score] |1"], "{name},{id},{id},"),
    "Brightspace": (
        ["OrgDefinedId,Name,{exercise} Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator"],
        "#{id},{name},,#",
    ),
}


def write_platform_files(notebooks: list[Path], exercise: str, folder: Path) -> None:
    """Moodle's download is the most work for a term, since it numbers the class anew in each exercise."""
    students = [
        {"id": path.parent.name, "name": _sample_name(number), "number": 5000 + number}
        for number, path in enumerate(notebooks)
    ]
    for table, (top, row) in TABLES.items():
        lines = [line.format(exercise=exercise) for line in top] + [row.format_map(each) for each in students]
        (folder / f"{table}.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    with zipfile.ZipFile(folder / "partial.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, student in zip(notebooks, students, strict=True):
            archive.write(path, f"{student['name']}_{student['number']}_assignsubmission_file/{path.name}")
    (folder / "partial.zip").replace(folder / "download.zip")


def edit_roster(path: Path) -> None:
    """Everyone gets a new id, and a student joins."""
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    lines = [header, *(f"new-{row}" for row in rows), "joiner,Sample Joiner,joiner@example.edu"]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _sample_name(number: int) -> str:
    return "Sample S" + "".join(chr(ord("a") + int(digit)) for digit in f"{number:04}")

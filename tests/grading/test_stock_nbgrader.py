"""An instructor and two students use nothing but nbgrader's own commands."""

import csv
import json
import shutil

from autograder.course.folder import Course
from tests.grading.helper import ENVIRONMENT, EXERCISE, enter_marks, folder_of, regrade, results, run, work

# Each start of nbgrader costs seconds of imports, so one process runs several commands in turn.
DRIVER = """
import json, os, sys
from contextlib import suppress
from jupyter_core.application import NoStart
from nbgrader.apps.nbgraderapp import NbGraderApp

for folder, arguments in json.loads(sys.argv[1]):
    os.chdir(folder)
    app = NbGraderApp.instance()
    app.initialize(arguments)
    with suppress(NoStart):  # How a Jupyter application says that its subcommand has run.
        app.start()
    app.reset()
"""


def test_the_whole_cycle(confined, course, assignment, tmp_path):
    (tmp_path / "driver.py").write_text(DRIVER)
    environment = ENVIRONMENT | {"JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}

    def nbgrader(*steps):
        plan = json.dumps([(str(folder), line.split()) for folder, line in steps])
        return run("driver", plan, cwd=tmp_path, env=environment)

    homes = {student: tmp_path / student for student in ("ana", "ben")}
    course_id = "course"
    for home in homes.values():
        home.mkdir()
        (home / "nbgrader_config.py").write_text(
            f"c.CourseDirectory.course_id = {course_id!r}\nc.Exchange.root = {str(course.root / 'exchange')!r}\n"
            f"c.Exchange.cache = {str(home / 'cache')!r}\n"
        )
    nbgrader(
        (course.root, "generate_assignment ex3_1 --force"),
        (course.root, "release_assignment ex3_1"),
        *((home, "fetch_assignment ex3_1") for home in homes.values()),
    )

    key = course.exercises / EXERCISE / "key.py"
    peek = f"try:\n    print(open({str(key)!r}).read())\nexcept OSError:\n    print('de' + 'nied')"
    worked = {
        "ana": work(assignment, "ana"),
        "ben": work(assignment, "ben", {"slope": "0.6"}, before={"task-1": peek}),
    }
    for student, home in homes.items():
        fetched = home / EXERCISE / "ex3_1.ipynb"
        notebook = json.loads(fetched.read_bytes())
        assert 'model.params["age"]' not in json.dumps(notebook).replace('\\"', '"')
        answers = {cell["id"]: cell["source"] for cell in json.loads(worked[student])["cells"]}
        for cell in notebook["cells"]:
            if cell["metadata"].get("editable", True):
                cell["source"] = answers[cell["id"]]
        if student == "ben":  # A copied cell aborts the whole batch in an ordinary nbgrader course.
            notebook["cells"].append(next(cell for cell in notebook["cells"] if cell["id"] == "slope"))
        fetched.write_text(json.dumps(notebook), encoding="utf-8")

    output = nbgrader(
        (homes["ana"], "validate ex3_1/ex3_1.ipynb"),
        *((home, f"submit ex3_1 --student {student}") for student, home in homes.items()),
        (course.root, "collect ex3_1"),
    )
    assert "Success! Your notebook passes all the tests." in output
    twin = Course(shutil.copytree(course.root, tmp_path / "twin"))
    regrade(twin)
    run("nbgrader", "autograde", EXERCISE, cwd=course.root, env=environment)

    ours, theirs = results(twin), results(course)
    assert [student.auto_score for student in theirs.values()] == [7, 6]
    assert [student.marks for student in theirs.values()] == [student.marks for student in ours.values()]
    assert "denied" in theirs["ben"].notebook.read_text(encoding="utf-8")
    assert regrade(course).judged == 0

    # Work that came in a download has no secret from the exchange.
    regrade(twin, folder_of(tmp_path / "download", {"cy": work(assignment, "cy")}))
    for graded in (course, twin):
        for student in homes:
            enter_marks(graded, student, fit_plot=2, results_sentence=1)
    nbgrader(
        (course.root, "autograde ex3_1 --student ben --force"),
        *(
            (graded.root, line)
            for graded in (course, twin)
            for line in ("generate_feedback ex3_1", "release_feedback ex3_1", "export")
        ),
    )
    for graded in (course, twin):
        with (graded.root / "grades.csv").open() as file:
            exported = {
                row["student_id"]: float(row["score"]) if row["score"] else None
                for row in csv.DictReader(file)
            }
        assert exported == {name: student.total for name, student in results(graded).items()}
        assert (exported["ana"], exported["ben"]) == (10, 9)
        assert len(list(graded.root.glob("exchange/*/feedback/*.html"))) == len(exported)
        page = (graded.root / "feedback/ben/ex3_1/ex3_1.html").read_text(encoding="utf-8")
        assert "Score: 9.0 / 11.0" in page
        assert "Rubric" not in page
        assert theirs["ben"].marks["slope"].verdict.expected not in page


def test_autograde_marks_a_members_folder_as_the_groups_work(confined, course, assignment):
    (course.root / "groups.csv").write_text("group,student_id\nA,ana\nA,ben\n")
    course.settings_file.write_text(f'[exercises.{EXERCISE}]\ngroups = "groups.csv"\n')
    notebook = course.submitted_notebook(EXERCISE, "ana")
    notebook.parent.mkdir(parents=True)
    notebook.write_text(json.dumps(json.loads(work(assignment, "ana"))), encoding="utf-8")
    run("nbgrader", "autograde", EXERCISE, cwd=course.root)
    graded = results(Course(course.root))
    assert {name: student.auto_score for name, student in graded.items()} == {"ana": 7, "ben": 7}
    # From a notebook under the member's own id, nbgrader would make a page of feedback with no marks.
    assert list(course.root.glob("autograded/*/*/*.ipynb")) == [course.graded_notebook(EXERCISE, "A")]

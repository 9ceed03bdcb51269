import json
import shutil

import pytest

from autograder.course.folder import Course
from autograder.desk.api import Desk
from autograder.grading.setup import create_course, load_assignment, release
from autograder.run.saving import run_and_save
from tests.desk.marker import MARKUP, ROSTER, Marker, Server
from tests.grading.helper import EXERCISE, folder_of, regrade, work


def sentence(questions):
    slope, (low, high) = questions["slope"].right[0].value[0], questions["slope_ci"].right[0].value
    return (
        f"Pressure was {10 * slope:.1f} mmHg higher per 10 years (95% CI {10 * low:.1f} to {10 * high:.1f})."
    )


@pytest.fixture(scope="session")
def graded(tmp_path_factory):
    """A sample class, whose notebooks were run and saved. Sam's is held, for want of an id."""
    folder = tmp_path_factory.mktemp("desk")
    course = create_course(folder / "course")
    release(course, EXERCISE)
    (course.root / "roster.csv").write_text(ROSTER, encoding="utf-8")
    course.settings_file.write_text('roster = "roster.csv"\n', encoding="utf-8")
    assignment = load_assignment(course, EXERCISE)
    right = {student: sentence(assignment.questions(student)) for student in ("s4001", "s4002")}
    texts = {
        "s4001": f"{right['s4001']} Signed, Ana Rivera (s4001).",
        "s4002": right["s4002"],
        "s4003": right["s4002"],
        "s4004": "YOUR ANSWER HERE",
        "s4005": MARKUP,
        "s4006": "No id.",
    }
    notebooks = {
        student: json.loads(
            work(
                assignment,
                "" if student == "s4006" else student,
                {"slope": "-999"} if student == "s4004" else {},
                before={"task-2": f"print(student_id, {MARKUP!r})  # /Users/rivera/work"},
                cells={"results_sentence": text},
            )
        )
        for student, text in texts.items()
    }
    unlabelled = next(cell for cell in notebooks["s4005"]["cells"] if cell["id"] == "fit_plot")
    unlabelled["source"] = unlabelled["source"].replace('ax.set_xlabel("Age (years)")', "")
    folder_of(folder / "in", {student: json.dumps(notebook) for student, notebook in notebooks.items()})
    run_and_save(sorted(folder.glob("in/*/*.ipynb")))
    regrade(course, folder / "in")
    return folder


@pytest.fixture
def course(graded, tmp_path, monkeypatch):
    root = shutil.copytree(graded / "course", tmp_path / "épi 101")
    monkeypatch.chdir(root)
    return Course(root)


@pytest.fixture
def ana(course):
    return Marker(Desk(course.root, EXERCISE, "ana"))


@pytest.fixture
def ben(course):
    return Marker(Desk(course.root, EXERCISE, "ben"))


@pytest.fixture
def resubmit(graded, course, tmp_path):
    """Hands in a student's saved notebook again, with another written answer."""

    def again(student, text, last_output=""):
        notebook = json.loads((graded / "in" / student / f"{EXERCISE}.ipynb").read_bytes())
        next(cell for cell in notebook["cells"] if cell["id"] == "results_sentence")["source"] = text
        if last_output:
            shown = {"output_type": "display_data", "data": {"text/html": last_output}, "metadata": {}}
            notebook["cells"].append({"cell_type": "code", "source": "", "metadata": {}, "outputs": [shown]})
        regrade(course, folder_of(tmp_path / "again", {student: json.dumps(notebook)}))

    return again


@pytest.fixture
def server(course):
    server = Server(course)
    server.start()
    yield server
    server.stop()

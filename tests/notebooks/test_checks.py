"""What a student sees from the checks, in a real kernel."""

import base64
import re
import zlib

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.exercise import solution_regions
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.notebooks.assignment import Assignment
from autograder.notebooks.practice import practice_notebook

EXERCISE = load_exercise(shipped_exercises()["ex3_1"])
ASSIGNMENT = Assignment(EXERCISE, "a salt")


def shown(notebook, edits):
    """The text that each cell shows. An error in any cell fails the test."""
    notebook = nbformat.from_dict(notebook)
    for cell in notebook.cells:
        cell.source = edits.get(cell.id, cell.source)
    NotebookClient(notebook).execute()
    return {
        cell.id: "\n".join(
            output.get("data", {}).get(kind, "")
            for output in cell.get("outputs", [])
            for kind in ("text/plain", "text/html")
        )
        for cell in notebook.cells
    }


@pytest.fixture(scope="module")
def practice():
    worked = {slot.id: solution_regions.worked(slot.source) for slot in ASSIGNMENT.slots}
    edits = {
        "task-1": worked["task-1"],
        "task-2": "slope_ci = model.conf_int(0.1).loc['age']\nr_squared = '<b>high</b>'\nnp = abs = 3",
        "task-3": "table = model.get_prediction({'age': [60]}).summary_frame(0.1)\n"
        "prediction_interval = table[['obs_ci_lower', 'obs_ci_upper']]\nmean_ci = ...",
        "fit_plot": "fit_plot, ax = plt.subplots()\nax.scatter(data.age, data.sbp)\nax.set_xlabel('Age')\nplt.show()",
    }
    return shown(practice_notebook(EXERCISE, "https://example.org/course"), edits)


def test_practice_says_right(practice):
    assert "slope: right" in practice["slope"]


def test_practice_names_the_mistake_and_the_page_but_not_the_value(practice):
    assert "90% interval" in practice["slope_ci"]
    assert 'href="https://example.org/course/book/ch1/uncertainty.html"' in practice["slope_ci"]
    assert "0.495" not in practice["slope_ci"]


def test_practice_points_a_repeated_slip_to_where_it_began(practice):
    assert "follows from the same slip as slope_ci" in practice["prediction_interval"]


def test_practice_is_kind_about_blanks_and_keeps_markup_as_text(practice):
    assert "not answered yet" in practice["mean_ci"]
    assert "&lt;b&gt;high" in practice["r_squared"]


def test_practice_says_what_a_plot_lacks_and_sums_up(practice):
    assert "Found: a point for every person." in practice["fit_plot-check"]
    assert "Not found: the fitted line." in practice["fit_plot-check"]
    assert "pressure and its unit in the label of the y axis" in practice["fit_plot-check"]
    assert "2 of 8 done" in practice["progress"]


def test_a_graded_notebook_confirms_only_the_form_and_has_the_judges_data():
    boxes = shown(ASSIGNMENT.worked_notebook(" Ab 12"), {"task-4": "slope_meaning = 'a'"})
    assert 'recorded as "a"' in boxes["slope_meaning"]
    assert f"recorded as {ASSIGNMENT.questions('ab12')['slope'].right[0].value[0]:.6g}" in boxes["slope"]
    assert "Ready to hand in" in boxes["ready"]


def test_a_graded_notebook_without_an_id_is_not_ready():
    boxes = shown(ASSIGNMENT.worked_notebook(""), {})
    assert "not your data yet" in boxes["data"]
    assert "Not ready" in boxes["ready"]


@pytest.mark.parametrize("salt", ["a salt", None])
def test_a_graded_notebook_holds_no_right_value_and_no_key(salt):
    def unpacked(notebook):
        setup = next(cell["source"] for cell in notebook["cells"] if cell["id"] == "setup")
        return zlib.decompress(base64.b64decode(re.search(r'"""(.*)"""', setup, re.S)[1])).decode()

    graded, practice = (
        unpacked(Assignment(EXERCISE, salt).student_notebook()),
        unpacked(practice_notebook(EXERCISE)),
    )
    for telling in ("0.6454", "90% interval", "def look_up", "chose a"):
        assert telling in practice
        assert telling not in graded


def test_students_and_courses_get_different_data():
    means = {
        Assignment(EXERCISE, salt).variables(student)["data"].sbp.mean()
        for salt in ("one", "two")
        for student in ("007", "7", "8")
    }
    assert len(means) == 6

"""What a student is told in a real kernel, and that the saved file then earns it with no run."""

import json

import pytest

from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.notebooks.practice import practice_notebook
from tests.grading.helper import folder_of, regrade, results
from tests.grading.saved.student import Student

SLOPE = 'slope = model.params["age"]'


@pytest.fixture
def marked(laptop, tmp_path):
    def mark(student):
        report = regrade(laptop, folder_of(tmp_path / "in", {"s1": student.saves()}))
        assert (report.read, report.run) == (1, 0)
        return results(laptop)["s1"]

    return mark


def test_what_worked_on_the_students_libraries_earns_its_marks(solving, marked):
    old_pandas = 'slope = model.params[1] if pd.__version__ < "3" else model.params.iloc[1]'
    student = solving().edit("task-1", SLOPE, f"import only_on_my_laptop\n{old_pandas}")
    student.add("mine", "import sys\nsys.modules['only_on_my_laptop'] = sys", below="setup")
    student.run().delete("mine")
    assert "Ready to hand in" in student.sees("ready")
    result = marked(student)
    assert (result.auto_score, result.status, result.notes) == (7, "needs_marking", ())


def test_a_fit_below_its_first_use_and_an_import_in_a_deleted_cell_cost_nothing(solving, marked):
    student = solving()
    fit = next(line for line in student["task-1"].source.splitlines() if line.startswith("model ="))
    student.edit("task-1", fit, "").add("fit", fit.replace("smf.", "formulas."), below="slope")
    student.add("import", "import statsmodels.formula.api as formulas", below="data").run()
    said = student.sees("slope")
    assert "NameError: name 'model' is not defined" in said and "dots" not in said
    assert "Ready to hand in" in student.delete("import").run("task-1").sees("ready")
    assert marked(student).auto_score == 7


def test_a_last_check_is_enough_after_a_correction(solving, marked):
    student = solving().edit("task-1", SLOPE, "slope = 99").run()
    student.edit("task-1", "slope = 99", SLOPE).run("task-1", "slope")
    assert marked(student).auto_score == 7


def test_a_second_try_at_the_plot_counts_and_a_cell_run_after_the_last_check_is_harmless(solving, marked):
    student = solving()
    student.add("again", student["fit_plot"].source + "  # Second try", below="fit_plot-check").run()
    student.add("download", "print('nbconvert')", below="ready").run("download")
    cells = json.loads(marked(student).notebook.read_bytes())["cells"]
    assert [cell["id"] for cell in cells if "Second try" in cell["source"]] == ["fit_plot"]


def test_a_value_from_code_that_was_replaced_does_not_count(solving, marked):
    student = solving().run().edit("task-1", SLOPE, "slope = 99").run("task-1", "ready")
    assert marked(student).marks["slope"].score == 0


def test_a_cell_that_was_right_and_is_now_broken_is_not_ready(solving, marked):
    student = solving().run().edit("task-1", SLOPE, 'slope = model.params["agee"]').run("task-1")
    assert "KeyError: 'agee'" in student.sees("slope")
    assert "Not ready" in student.sees("ready")
    verdict = marked(student).marks["slope"].verdict
    assert verdict.credit == 0 and "did not finish: KeyError" in verdict.message
    assert "Ready to hand in" in student.edit("task-1", "agee", "age").run("task-1").sees("ready")


def test_a_misspelt_name_is_named_by_the_check_and_by_the_feedback(solving, marked):
    student = solving().edit("task-2", "r_squared", "rsquared").run()
    assert "looks for the name r_squared, but you set rsquared" in student.sees("r_squared")
    assert "your notebook sets rsquared" in marked(student).marks["r_squared"].verdict.message


def test_a_check_after_a_restart_says_so_and_spoils_nothing(solving, marked):
    student = solving().run().restart().run("setup")
    assert "has run since Python started" in student.sees("slope")
    assert marked(student).auto_score == 7


def test_numbers_typed_for_another_id_are_not_ready(solving):
    student = solving("s0", {"slope": "0.6123"}).run()
    assert "You typed the numbers for slope" in student.sees("ready")
    student.edit("student-id", "s0", "s1").run("student-id")
    assert "Your id has changed" in student.sees("ready")
    assert "before you changed your id" in student.run("data").sees("intercept")
    said = student.run().sees("ready")
    assert "Not ready" in said and "belongs to the old data" in said and "intercept" not in said
    assert "Ready to hand in" in student.edit("task-1", "0.6123", "0.5877").run("task-1").sees("ready")


def test_setting_up_twice_changes_nothing_and_written_answers_get_a_reminder(solving):
    student = solving().run().run("setup")
    said = student.sees("ready")
    assert "Ready to hand in" in said and "YOUR ANSWER HERE" in said
    assert len(student["setup"].source.splitlines()) <= 3


def test_the_id_may_be_a_variable_or_a_bare_number(solving, marked):
    for code, typed in (
        ("my_id = 'S1'\nstudent_id = my_id", "s1"),
        ("student_id = 40211\nimport math", "40211"),
    ):
        student = solving()
        student["student-id"].source = code
        result = marked(student.run())
        assert (result.typed_id, result.auto_score) == (typed, 7)


def test_a_flood_of_print_does_not_push_out_the_plot(solving, marked):
    student = (
        solving().add("flood", "display({'text/plain': 'x' * 10_480_000}, raw=True)", below="data").run()
    )
    assert '"image/png"' in marked(student).notebook.read_text(encoding="utf-8")


def test_practice_is_as_truthful(kernel, assignment):
    student = Student(kernel, practice_notebook(assignment.exercise))
    student["task-1"].source = next(
        cell["source"] for cell in assignment.worked_notebook("")["cells"] if cell["id"] == "task-1"
    )
    assert "slope: right" in student.run().sees("slope")
    assert "SyntaxError" in student.edit("task-1", SLOPE, SLOPE[:-1]).run("task-1").sees("slope")
    assert "YOUR ANSWER HERE" in student.sees("progress")


def test_one_curve_drawn_twice_is_not_two_lines(kernel):
    student = Student(kernel, practice_notebook(load_exercise(shipped_exercises()["ex3_3"])))
    name = next(cell.id for cell in student.notebook.cells if cell.id.endswith("-check")).removesuffix(
        "-check"
    )
    student[name].source = (
        f"import matplotlib.pyplot as plt\n{name}, ax = plt.subplots()\nax.plot([35, 75], [0, 1])\n"
        "ax.plot([35, 75], [0, 1])\nax.set(xlabel='Age', ylabel='Risk')"
    )
    assert "not finished" in student.run("setup", name).sees(f"{name}-check")

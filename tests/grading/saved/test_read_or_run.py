"""Which work is read, which is run, and which is held."""

import base64
import json
import os
import re

import pytest

from autograder.authoring.sample import write_class
from autograder.grading.summary import summary
from autograder.run import confine
from tests.grading.helper import EXERCISE, folder_of, regrade, results, run, work, zip_of

RECORD = re.compile(r'(?<=data-clinreg-record=\\")[\w+/=]+')
SLOPE = r"slope = model.params[\"age\"]"


def forged(text, change):
    def rewritten(found):
        record = json.loads(base64.b64decode(found[0]))
        change(record)
        return base64.b64encode(json.dumps(record).encode()).decode()

    return RECORD.sub(rewritten, text)


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


@pytest.fixture
def graded(course, tmp_path):
    def grade(notebooks, **options):
        report = regrade(course, folder_of(tmp_path / "in", notebooks), **options)
        return report, results(course)

    return grade


def test_reading_and_running_give_the_same_marks(course, assignment, tmp_path, monkeypatch):
    monkeypatch.setattr("autograder.grading.batch._WORKS_FOR_A_CORE", 2)
    write_class(course, assignment, tmp_path / "class", 8, mixed=True)
    read = regrade(course, tmp_path / "class")
    ran = regrade(course, rerun=True)
    assert (read.read, read.run, ran.read, ran.run) == (8, 0, 0, 8)
    assert "Read from saved outputs: 8. Notebooks run: 0." in summary(read)
    assert len({student.auto_score for student in read.results.students}) > 2
    assert read.results == ran.results


def test_a_record_survives_the_ways_that_editors_save(saved, laptop, tmp_path):
    notebook = json.loads(saved)
    for cell in notebook["cells"]:
        cell["metadata"] = {"id": cell.pop("id")}
        cell["source"] = (cell["source"] + "\n").replace("\n", "\r\n").splitlines(keepends=True)
        for data in (output["data"] for output in cell.get("outputs", ()) if "data" in output):
            data |= {kind: text.splitlines(keepends=True) for kind, text in data.items()}
    notebook["cells"].append({"cell_type": "code", "source": "# Done!", "outputs": [], "metadata": {}})
    regrade(laptop, zip_of(tmp_path / "in.zip", {"s1/a.ipynb": "\ufeff" + json.dumps(notebook)}))
    result = results(laptop)["s1"]
    assert result.auto_score == 7
    assert "data-clinreg-record" not in result.notebook.read_text(encoding="utf-8")


def test_a_classmates_record_earns_only_what_their_typed_numbers_would(solving, assignment, graded):
    right = assignment.questions("s1")["slope"].right[0].value[0]
    theirs = solving("s1", {"slope": f"{right:.6g}"}).run().saves()
    report, marks = graded({"s2": edited(theirs, "student_id = 's1'", "student_id = 's2'")})
    assert (report.run, marks["s2"].typed_id, marks["s2"].marks["slope"].score) == (1, "s2", 0)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: RECORD.sub(lambda found: found[0][:200], text),
        lambda text: forged(text, lambda record: record.update(version=2)),
        lambda text: forged(text, lambda record: record.update(id="s2")),
        lambda text: forged(text, lambda record: record.update(release="another")),
        lambda text: forged(text, lambda record: record.update(data=[1.0, 2.0])),
        lambda text: forged(text, lambda record: record.update(plots={})),
        lambda text: forged(text, lambda record: record["answers"].pop("slope")),
        lambda text: forged(text, lambda record: record["answers"].update(slope=float("nan"))),
        lambda text: edited(text, '"image/png"', '"application/x-widget"'),
        lambda text: edited(text, SLOPE, f"{SLOPE} + 0"),
    ],
)
def test_a_record_that_is_cut_stale_or_foreign_gives_way_to_a_run(saved, graded, damage):
    report, marks = graded({"s1": damage(saved)})
    assert (report.read, report.run, marks["s1"].auto_score) == (0, 1, 7)


def test_an_edited_record_is_judged_like_typed_numbers(saved, graded):
    def claim(record):
        guesses = [{"code": f"guess {n}", "answers": {"slope": n / 1000}} for n in range(1500)]
        record["steps"] = guesses + [{"code": step["code"]} for step in record["steps"]]
        record["answers"]["slope"] = 99
        record |= {"credit": 1, "models": [{"terms": "__import__('os')"}]}
        record["plots"] = {name: {"panels": "<script>"} for name in record["plots"]}

    report, marks = graded({"s1": forged(saved, claim)})
    assert (report.read, marks["s1"].marks["slope"].score) == (1, 0)


def test_a_run_that_loses_what_the_outputs_show_is_held(saved, graded):
    _, marks = graded({"s1": edited(saved, SLOPE, f"{SLOPE}x")})
    assert marks["s1"].status == "held"
    assert re.search(r"saved outputs show .*slope = .*SyntaxError", marks["s1"].notes[0])


def test_so_is_a_notebook_of_format_1_whose_checks_showed_more(assignment, graded):
    notebook = json.loads(
        work(assignment, "s1", before={"task-1": "data.mean()[1]  # Only pandas 2 allows this."})
    )
    right = assignment.questions("s1")["slope"].right[0].value[0]
    box = {"text/plain": f"✓ slope: recorded as {right:.6g}\nIt is in the right form."}
    notebook["cells"][-1]["outputs"] = [{"output_type": "display_data", "data": box, "metadata": {}}]
    assert "saved outputs show" in graded({"s1": json.dumps(notebook)})[1]["s1"].holds[0]


def test_answers_from_a_model_that_was_since_corrected_are_not_ready_and_get_a_run(solving, graded):
    student = solving().edit("task-1", "data=data", "data=data.head(40)").run()
    said = student.edit("task-1", "data.head(40)", "data").run("task-1").sees("ready")
    assert "slope_ci: its cell must run again. It was worked out before you changed model" in said
    report, marks = graded({"s1": student.saves()})
    assert (report.run, marks["s1"].auto_score) == (1, 7)
    assert "Ready to hand in" in student.run().sees("ready")


def test_must_run_marks_the_run_and_says_what_it_lost(solving, course, graded):
    student = solving().add("gone", "ten = 10", below="data").edit("task-1", '["age"]', '["age"] * ten / 10')
    text = student.run().delete("gone").saves()
    assert graded({"s1": text})[1]["s1"].auto_score == 7
    course.settings_file.write_text(f"[exercises.{EXERCISE}]\nmust_run = true\n", encoding="utf-8")
    result = graded({})[1]["s1"]
    assert result.marks["slope"].score == 0 and "marked on a new run" in " ".join(result.student_notes)


def test_a_run_has_seaborn_and_scikit_learn_and_holds_for_a_library_that_it_lacks(assignment, graded):
    _, marks = graded(
        {
            "s1": work(assignment, "s1", before={"task-1": "import seaborn, sklearn.linear_model"}),
            "s2": work(assignment, "s2", {"slope": "1\nimport absent\nslope = absent.slope"}),
            "s3": work(assignment, "s3", cells={"fit_plot": "import absent\nabsent.plot(data)"}),
        }
    )
    assert marks["s1"].auto_score == 7
    assert all("No module named 'absent'" in marks[name].holds[0] for name in ("s2", "s3"))


def test_a_run_keeps_the_plot_and_the_id_cells_own_code(assignment, graded):
    flood = "for _ in range(1100): display({'text/plain': 'x' * 10_000}, raw=True)"
    bare = {"student-id": "student_id = 40211\nimport math"}
    _, marks = graded(
        {
            "40211": work(assignment, "", before={"task-1": f"math.e\n{flood}"}, cells=bare),
            "s2": work(assignment, "", cells={"student-id": "my_id = 's2'\nstudent_id = my_id"}),
        }
    )
    assert [(mark.typed_id, mark.auto_score) for mark in marks.values()] == [("40211", 7), ("s2", 7)]
    assert '"image/png"' in marks["40211"].notebook.read_text(encoding="utf-8")


def test_without_confinement_only_what_must_run_is_held(saved, assignment, course, tmp_path, monkeypatch):
    from autograder.run.runner import Runner

    folder = folder_of(tmp_path / "in", {"s1": saved, "s2": work(assignment, "s2")})
    with monkeypatch.context() as patch:
        patch.setattr("autograder.grading.pipeline.Runner", Runner)
        patch.setattr(confine, "why_unavailable", lambda: "confinement needs Linux")
        regrade(course, folder)
    marks = results(course)
    assert (marks["s1"].auto_score, marks["s2"].status) == (7, "held")
    assert re.search(r"no record.*needs Linux.*--no-sandbox.*ask the student", marks["s2"].notes[0])
    assert (regrade(course).run, results(course)["s2"].auto_score) == (1, 7)


def test_libraries_that_a_confined_notebook_could_not_read_are_found_before_any_run(confined, monkeypatch):
    command = confine.python_command

    def with_rules_that_do_not_take(*arguments):
        *python, start, folder = command(*arguments)
        blind = "from autograder.run import confine; confine.readable_paths = lambda *_: []; from autograder"
        return [*python, start.replace("from autograder", blind), folder]

    monkeypatch.setattr(confine, "python_command", with_rules_that_do_not_take)
    assert re.search(r"could not read .*numpy.*own disk", confine._probe.__wrapped__())


def test_a_name_outside_the_consoles_code_page_is_printed(cold_course, tmp_path):
    folder = folder_of(tmp_path / "in", {"王芳": "not a notebook"})
    options = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "encoding": "utf-8"}
    assert "王芳" in run("autograder", "grade", EXERCISE, folder, cwd=cold_course.root, **options)


def test_code_that_was_changed_back_after_the_last_check_gets_a_run(solving, graded):
    student = solving().run().edit("task-1", "data=data", "data=data.head(40)").run()
    student.edit("task-1", "data.head(40)", "data").run("task-1")
    report, marks = graded({"s1": student.saves()})
    assert (report.run, marks["s1"].auto_score) == (1, 7)


def test_a_run_that_loses_the_saved_plot_is_held(solving, graded):
    student = solving().add("gone", "size = 9", below="data")
    student["fit_plot"].source = f"size\n{student['fit_plot'].source}"
    _, marks = graded({"s1": student.run().delete("gone").saves()}, rerun=True)
    assert re.search("saved outputs show .*fit_plot.*NameError", " ".join(marks["s1"].holds))

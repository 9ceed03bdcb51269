"""One download that mixes languages, through the commands."""

import json
import re
import shutil
from contextlib import chdir, nullcontext

import pytest
from typer.testing import CliRunner

from autograder.authoring.sample import answered_in_r, literal
from autograder.cli.app import app
from autograder.course.folder import Course
from autograder.gradebook.database import connect, transaction
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.nbgrader_rows import Marking
from autograder.gradebook.results import read_results
from autograder.grading import pipeline
from autograder.grading.setup import create_course, load_assignment
from autograder.notebooks.assignment import Assignment
from autograder.r.document import RAssignment
from autograder.run.r.installation import find_r


def clinreg(*arguments):
    return " ".join(CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output.split())


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = create_course(tmp_path_factory.mktemp("released") / "course").root
    with chdir(root):
        assert "ex1_1.Rmd" in clinreg("release", "ex1_1")
    return root


@pytest.fixture
def course(released, tmp_path, monkeypatch):
    course = Course(shutil.copytree(released, tmp_path / "course"))
    monkeypatch.chdir(course.root)
    return course


def results(course):
    return {student.student_id: student for student in read_results(course, "ex1_1").students}


def test_pages_need_no_r_and_bare_files_wait_for_it(course, tmp_path, knitter, r_runner, monkeypatch):
    download = tmp_path / "download"
    clinreg("sample", "ex1_1", download, "--students", "3", "--language", "r")
    for student in ("sample0001", "sample0002"):
        knitter.knit(download / student / "ex1_1.Rmd")
    (download / "sample0002" / "ex1_1.Rmd").unlink()
    (download / "sample0001" / "rough.R").write_text("risk_ratio <- 2\n")
    (download / "blank").mkdir()
    (download / "blank" / "ex1_1.Rmd").write_bytes((course.root / "release/ex1_1/ex1_1.Rmd").read_bytes())

    with monkeypatch.context() as without_r:
        without_r.setenv("PATH", str(tmp_path))
        find_r.cache_clear()
        clinreg("grade", "ex1_1", download)
    found = results(course)
    assert found["sample0001"].auto_score == found["sample0002"].auto_score == 7
    assert "R is not installed" in found["sample0003"].holds[0]
    assert "has no work in it" in found["blank"].holds[0]

    monkeypatch.setattr(pipeline, "Runner", lambda *arguments, **options: nullcontext(r_runner))
    clinreg("grade", "ex1_1")
    assert (results(course)["sample0003"].auto_score, results(course)["sample0003"].holds) == (7, ())
    stored = json.loads(course.graded_notebook("ex1_1", "sample0003").read_bytes())
    assert "sample student" in next(c["source"] for c in stored["cells"] if c["id"] == "patient_explanation")


def test_a_reworded_prompt_is_not_taken_for_an_answer(course, tmp_path, knitter):
    (tmp_path / "s1").mkdir()
    (tmp_path / "s1" / "ex1_1.Rmd").write_text(
        RAssignment(load_assignment(course, "ex1_1")).worked_document("s1"), "utf-8"
    )
    knitter.knit(tmp_path / "s1" / "ex1_1.Rmd")
    source = course.exercises / "ex1_1" / "notebook.md"
    source.write_text(
        source.read_text("utf-8").replace("A patient who smokes asks", "A smoker asks"), "utf-8"
    )
    clinreg("release", "ex1_1")
    clinreg("grade", "ex1_1", tmp_path / "s1" / "ex1_1.html")
    stored = json.loads(course.graded_notebook("ex1_1", "s1").read_bytes())
    assert [c["source"] for c in stored["cells"] if c["id"] == "patient_explanation"] == ["YOUR ANSWER HERE"]


def test_a_change_to_how_rs_data_are_made_is_refused(course):
    source = course.exercises / "ex1_1" / "notebook.md"
    source.write_text(source.read_text("utf-8").replace("```{data}\n", "```{data}\n:whole: data\n"), "utf-8")
    assert "no longer the data that were handed out" in clinreg("release", "ex1_1")


def test_typed_numbers_from_another_courses_file_are_held(course, tmp_path, knitter, r_runner, monkeypatch):
    monkeypatch.setattr(pipeline, "Runner", lambda *arguments, **options: nullcontext(r_runner))
    ours = load_assignment(course, "ex1_1")
    rehearsal = Assignment(ours.exercise, "another salt")
    for student, source in (
        dict.fromkeys(("page", "bare", "script", "lines"), rehearsal) | {"ours": ours}
    ).items():
        value = rehearsal.questions(student, "r")["risk_ratio"].right[0].value[0]
        text = RAssignment(source).worked_document(student)
        (tmp_path / "in" / student).mkdir(parents=True)
        (tmp_path / "in" / student / "ex1_1.Rmd").write_text(
            re.sub(r"(?m)^risk_ratio <- .*", f"risk_ratio <- {value:.6g}", text), "utf-8"
        )
    knitter.knit(tmp_path / "in" / "page" / "ex1_1.Rmd")
    for student in ("script", "lines"):
        script = knitter.purl(source := tmp_path / "in" / student / "ex1_1.Rmd")
        source.unlink()
    source.with_suffix(".R").write_text(script.partition("\n})\n")[2], "utf-8")  # Without the first chunk.
    clinreg("grade", "ex1_1", tmp_path / "in")
    found = results(course)
    assert found["ours"].marks["risk_ratio"].score == 0
    assert all("another course folder" in " ".join(found[name].holds) for name in ("page", "bare", "script"))
    assert "which data the student saw" in found["lines"].holds[0] and not found["ours"].holds


def test_a_mark_needs_a_second_look_when_the_same_words_come_in_r(course, tmp_path, r_runner, monkeypatch):
    ours = load_assignment(course, "ex1_1")
    monkeypatch.setattr(pipeline, "Runner", lambda *arguments, **options: nullcontext(r_runner))
    (tmp_path / "s1").mkdir()
    (tmp_path / "s1" / "ex1_1.Rmd").write_text(RAssignment(ours).worked_document("s1"), "utf-8")
    clinreg("grade", "ex1_1", tmp_path / "s1")
    with connect(course) as connection, transaction(connection):
        ledger = Ledger(connection, "ex1_1")
        work = ledger.works()["s1"]
        ledger.save_marking("s1", "patient_explanation", Marking(1))
        in_python = work.changed(outcome=work.outcome.changed(language="python"))
        ledger.save_outcome(in_python, work.outcome, ledger.questions())
    assert results(course)["s1"].marks["patient_explanation"].outdated


def test_numbers_that_are_right_for_pythons_data_are_held(course, tmp_path, r_runner, monkeypatch):
    monkeypatch.setattr(pipeline, "Runner", lambda *arguments, **options: nullcontext(r_runner))
    ours = load_assignment(course, "ex1_1")
    for student, data_id in {"s1": "s1", "s2": "someone else"}.items():
        typed = {name: literal(it.right[0].value, 5) for name, it in ours.questions(data_id).items()}
        (tmp_path / "in" / student).mkdir(parents=True)
        text = answered_in_r(RAssignment(ours), student, typed, {})
        (tmp_path / "in" / student / "ex1_1.Rmd").write_text(text, "utf-8")
    clinreg("grade", "ex1_1", tmp_path / "in")
    found = results(course)
    assert "has in the Python notebook" in found["s1"].holds[0]
    assert not found["s2"].holds

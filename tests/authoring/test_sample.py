import pytest
from typer.testing import CliRunner

from autograder.authoring.sample import write_class
from autograder.cli.app import app
from autograder.errors import UserError
from autograder.grading import pipeline, setup


def test_a_mixed_class_loses_just_the_marks_that_it_was_meant_to(tmp_path):
    course = setup.create_course(tmp_path / "course")
    setup.release(course, "ex3_1", same_data=True)
    assignment = setup.load_assignment(course, "ex3_1")
    invented = write_class(course, assignment, tmp_path / "class", 14, mixed=True)
    results = pipeline.grade(course, "ex3_1", tmp_path / "class").results

    assert sum(len(student.slips) for student in invented) > 10
    for student, result in zip(invented, results.students, strict=True):
        verdicts = {name: mark.verdict for name, mark in result.marks.items() if mark.verdict}
        lost = {name: verdict.mistake for name, verdict in verdicts.items() if not verdict.credit}
        repeated = {name: student.slips[name] for name, verdict in verdicts.items() if verdict.follows}
        assert lost | repeated == student.slips

    (tmp_path / "class" / "a-real-student").mkdir()
    with pytest.raises(UserError, match="a-real-student"):
        write_class(course, assignment, tmp_path / "class", 1, mixed=False)


def test_the_demo_leaves_a_folder_of_other_things_alone(tmp_path):
    (tmp_path / "thesis.txt").touch()
    result = CliRunner().invoke(app, ["demo", str(tmp_path)])
    assert (result.exit_code, [path.name for path in tmp_path.iterdir()]) == (1, ["thesis.txt"])
    assert "Name a new or empty folder" in result.output

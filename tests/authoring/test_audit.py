import pytest
from typer.testing import CliRunner

from autograder.authoring.audit import audit_exercise
from autograder.cli.app import app
from autograder.exercise.loading import copy_exercise, shipped_exercises
from autograder.grading.setup import create_course


@pytest.mark.parametrize("name", shipped_exercises())
def test_every_shipped_exercise_is_fair(name):
    assert audit_exercise(shipped_exercises()[name], 20).problems == []


TEN_PERCENT = """
strict = questions
def questions(data, patient_age):
    return {name: question.within(0.1) for name, question in strict(data, patient_age).items()}
def teaching_point("""


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("key.py", "\ndef teaching_point(", TEN_PERCENT, "known mistakes earn the marks"),
        (
            "key.py",
            'model.coefficient("age")',
            'model.coefficient("age", per=10)',
            "rejects the worked solution",
        ),
        ("key.py", 'model.p["age"] < 0.05', 'model.b["age"] > 0.6', "teaching point"),
        ("notebook.md", "The outcome is what", 'Type `slope = model.params["age"]`. It is what', "would see"),
        ("notebook.md", "# model.params holds", "model.summary()\n# It holds", "traceback"),
        ("notebook.md", 'ax.set_xlabel("Age (years)")', "", "fails its own check"),
    ],
)
def test_an_unfair_exercise_fails(tmp_path, monkeypatch, file, old, new, complaint):
    folder = create_course(tmp_path / "course").exercises / "mine"
    copy_exercise(shipped_exercises()["ex3_1"], folder)
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    monkeypatch.chdir(folder)
    result = CliRunner().invoke(app, ["audit", "mine", "--students", "10"])
    assert result.exit_code == 1
    assert complaint in " ".join(result.output.split())

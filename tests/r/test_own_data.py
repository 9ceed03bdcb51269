"""The data that a typed id picks from the pool."""

import json
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

from autograder.authoring.r_audit import audit_r
from autograder.exercise.blocks import DataSlot
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.notebooks.assignment import Assignment
from autograder.r.document import RAssignment
from autograder.run.job import Job
from tests.r.grading_r import assignment, in_r

PINNED = json.loads(Path(__file__).with_name("data_fingerprints.json").read_text(encoding="utf-8"))


def fingerprint(exercise_id):
    drawn = assignment(exercise_id).variables("s1", "r").values()
    texts = [
        each.to_csv(float_format="%.5g", lineterminator="\n") if hasattr(each, "columns") else str(each)
        for each in drawn
    ]
    return sha256("".join(texts).encode()).hexdigest()[:16]


@pytest.mark.parametrize("exercise_id", list(shipped_exercises()))
def test_data_that_were_handed_out_never_change(exercise_id):
    assert fingerprint(exercise_id) == PINNED[exercise_id]


def test_each_id_has_data_of_its_own_in_the_usual_size():
    tables = [assignment("ex3_1").variables(f"s{number:03}", "r")["data"] for number in range(200)]
    assert {len(table) for table in tables} == {150}
    assert len({table["sbp"].sum() for table in tables}) == 200
    assert (tables[0]["sbp"] == tables[1]["sbp"]).mean() < 0.2


def test_a_patients_rows_stay_together_across_tables():
    drawn = assignment("ex7_1").variables("s1", "r")
    last = drawn["visits"].query("month == 3").merge(drawn["data"], on=["patient", "treated", "baseline"])
    assert len(last) == 160 and (last["sbp"] == last["final"]).all()


def test_the_audit_notices_rows_that_depend_on_each_other():
    exercise = assignment("ex7_1").exercise

    def problems(slot):
        blocks = [slot if isinstance(block, DataSlot) else block for block in exercise.blocks]
        return " ".join(audit_r(Assignment(replace(exercise, blocks=blocks), "salt"), 10, None).problems)

    assert problems(DataSlot(together="patient")) == ""
    assert "say so with :together:" in problems(DataSlot())
    assert "the data have no person" in problems(DataSlot(together="person"))


def test_the_audit_notices_data_that_differ_from_pythons(tmp_path):
    key = """
import pandas as pd
from autograder.key import Simulated, number
def simulate(rng):
    return pd.DataFrame({"x": rng.normal(0, 10) + rng.normal(0, 1, 50)})
DATA = Simulated(simulate)
def questions(data):
    return {"total": number("Spread", data["x"].std())}
"""
    for name, text in {"key.py": key, "notebook.md": SOURCE}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (problem,) = audit_r(Assignment(load_exercise(tmp_path), "salt"), 10, None).problems
    assert "total is about" in problem


def test_the_audit_runs_the_r_solution(r_runner, tmp_path):
    for name in ("notebook.md", "key.py"):
        text = (shipped_exercises()["ex2_1"] / name).read_text(encoding="utf-8")
        (tmp_path / name).write_text(
            text.replace("slope <- sxy / sxx", "slope <- sxx / sxy"), encoding="utf-8"
        )
    found = audit_r(Assignment(load_exercise(tmp_path), "salt"), 1, r_runner)
    assert "In R: slope: the key rejects the worked solution." in found.problems


KEY = """
from autograder.key import Given, Sampled, number
DATA = Sampled("sets.csv", columns=["set", "text", "x"], rows=4, together="set", missing=True)
GIVEN = {"word": Given("a", own=["a", "é", 'c"'])}
def questions(data):
    return {"total": number("Total", data["x"].sum())}
"""
ANSWER = "### BEGIN SOLUTION\ntotal {} 1\n### END SOLUTION"
SOURCE = (
    f"# Sets\n\n```{{data}}\n```\n\n```{{code-cell}}\n:tags: [answer]\n{ANSWER.format('=')}\n```\n\n"
    f"```{{r}}\n{ANSWER.format('<-')}\n```\n"
)


@pytest.mark.parametrize("typed", [" Ab 12", "ＡＢ１２", "Émile", "王伟", "40211"])
def test_r_picks_the_same_whole_sets_as_the_judge(typed, r_runner, tmp_path):
    texts = ['"a, b"', "é", "", '"x ""y"""', "007b"]
    rows = [f"{at % 9},{texts[at % 5]},{at if at % 7 else ''}" for at in range(27)]
    for name, text in {
        "sets.csv": "\n".join(["set,text,x", *rows]),
        "key.py": KEY,
        "notebook.md": SOURCE,
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    own = Assignment(load_exercise(tmp_path), "salt")
    literal = typed if typed.isdigit() else json.dumps(typed)
    code = f"cat(jsonlite::toJSON(my_data({literal}), na = 'null'))"
    (run,) = r_runner.run([Job("one", [json.dumps(RAssignment(own).settings), code])])
    in_r, drawn = json.loads(run.cells[1].outputs[0]["text"]), own.variables(typed, "r")
    assert in_r == {"data": json.loads(drawn["data"].to_json(orient="records")), "word": [drawn["word"]]}
    assert drawn["data"]["set"].value_counts().tolist() == [3] * 4


def test_a_graded_file_holds_no_answer_and_no_salt():
    settings = in_r("ex3_1").settings
    assert {key for question in settings["questions"].values() for key in question} == {"kind", "options"}
    assert "salt" not in json.dumps(settings)

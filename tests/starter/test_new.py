import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from autograder.authoring.audit import audit_exercise
from autograder.authoring.r_audit import audit_r
from autograder.cli.app import app
from autograder.content import content_root
from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.gradebook.results import read_results
from autograder.grading.setup import create_course, release
from autograder.run.confine import why_unavailable
from autograder.run.runner import Runner
from autograder.starter.folder import start_exercise

DATA = content_root() / "book/data"
GUIDE = (content_root() / "docs/own-exercises.md").read_text(encoding="utf-8")
MODELS = {
    "simulated": (None, None, ""),
    "curved": ("anorexia", "log(weight_after) ~ arm * weight_before", ""),
    "logistic": ("wcgs", "CHD ~ cholesterol + age + factor(Behaviour)", ""),
    "modified": ("wcgs", "chd ~ smoker * age", ""),
    "rates": ("doctors", "deaths ~ smoker + age_band + offset(log(person_years))", ""),
    "spread": ("epilepsy", "seizures ~ arm + np.log(baseline_seizures)", "negative-binomial"),
    "cox": ("pbc", "Surv(followup_days, died) ~ large_liver + age + strata(male)", ""),
    "matched": ("infertility", "case ~ C(spontaneous) + I(induced) + strata(matched_set)", ""),
    "ordinal": ("pbc", "ordered(stage) ~ albumin + large_liver", ""),
}


@pytest.fixture(scope="module")
def r_runner(rscript):
    with Runner(sandbox=not why_unavailable(), language="r") as runner:
        yield runner


def test_the_guide_leads_from_a_csv_to_a_graded_class(tmp_path, monkeypatch):
    course = create_course(tmp_path / "course")
    monkeypatch.chdir(course.root)
    pd.read_csv(DATA / "wcgs.csv").to_csv("cohort.csv", index=False)
    for command in "".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.S)).splitlines():
        program, *arguments = shlex.split(command)
        if program == "cd":
            monkeypatch.chdir(*arguments)
            continue
        result = CliRunner().invoke(app, arguments)
        assert result.exit_code == 0, result.output
    results = read_results(Course.find(), "pressure")
    scores = [student.auto_score for student in results.students if student.status != "held"]
    assert len(results.students) == 10
    assert min(scores) < max(scores) == results.auto_max
    assert list(pd.read_csv("exercises/pressure/data.csv")) == ["sbp", "age", "bmi"]
    assert "systolic pressure" in course.released_notebook("pressure").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", MODELS)
def test_a_new_exercise_is_fair_as_it_comes_in_both_languages(tmp_path, name, r_runner):
    table, formula, model = MODELS[name]
    start_exercise(tmp_path, name, table and Path(table), formula, model)
    audit = audit_exercise(tmp_path / name, 2)
    assert audit.problems == []
    assert audit_r(audit.assignment, 1, r_runner).problems == []


def test_students_are_not_told_that_a_whole_table_is_their_own(tmp_path):
    course = create_course(tmp_path / "course")
    account = start_exercise(course.exercises, "rates", Path("doctors"), MODELS["rates"][1])
    assert "every student gets all the rows" in " ".join(account)
    assert "student id" not in release(course, "rates").read_text(encoding="utf-8")
    assert read_release(course, "rates").salt is None

"""A key may fail on a student's analysis. A fault in the judge must not pass for that."""

import pytest

from autograder.exercise.paper import Paper
from autograder.judge.leads import Leads
from autograder.judge.table import verdict_table
from autograder.key import Linear, number
from tests.judge.students import assignment, losses, marked, work

NO_SEX = {"age + sex + bmi": "age + bmi"}


def fragile_paper():
    def ask(variables):
        model = Linear("sbp ~ age + sex + bmi", variables["data"])
        return {
            "age_adjusted": model.coefficient("age"),
            "fragile": number("The fourth coefficient", lambda: model.fit.b[3]),
            "bmi_adjusted": model.coefficient("bmi"),
        }

    return Paper(ask, assignment("ex3_2").variables("s1"))


def test_a_formula_that_fails_on_the_students_model_spoils_no_other_answer():
    answers, models = work("ex3_2", NO_SEX)
    verdicts = marked(fragile_paper(), answers | {"fragile": 123.456}, models)
    assert losses(verdicts) == {"age_adjusted": "sex left out", "fragile": ""}


def test_the_practice_checks_leave_out_a_slip_on_which_a_formula_fails():
    table = verdict_table(fragile_paper())
    named = {name: {row["mistake"] for row in table[name]["rows"]} for name in table}
    assert "bmi left out" in named["age_adjusted"] - named["fragile"]


def test_a_fault_in_the_judge_is_raised(monkeypatch):
    monkeypatch.setattr(Leads, "lead", lambda *_: {}["a fault"])
    with pytest.raises(KeyError, match="a fault"):
        marked(fragile_paper(), *work("ex3_2", NO_SEX))

import json
import math

import pytest
from pydantic import TypeAdapter

from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.exercise.seeding import generator
from autograder.judge.own_plots import with_own_analysis
from autograder.judge.work import judge_work
from autograder.key import Logistic, plot
from autograder.notebooks.kit.figures import describe_figure
from autograder.plots.drawing import Drawing
from autograder.plots.findings import plot_findings
from tests.plots.drawn import findings_on

LABELS = '\nax.set(xlabel="Age (years)", ylabel="SBP (mmHg)")'
DOTS = "ax.scatter(data.age, data.sbp)\n"
LINE = "ax.plot(data.age, model.fittedvalues)"
RISKS = '\nax.set(xlabel="Age", ylabel="Risk"); ax.legend()'


def curves(first="Smokers", second="Non-smokers", other="non_smokers", scale="{}"):
    risk = scale.format("model.predict(rows)")
    return (
        f"for rows, name in [(smokers, {first!r}), ({other}, {second!r})]:\n"
        f"    ax.plot(ages, {risk}, label=name){RISKS}"
    )


@pytest.mark.parametrize(
    ("exercise", "code", "failed"),
    [
        ("ex3_1", None, set()),
        ("ex3_1", 'sns.regplot(data, x="age", y="sbp", ax=ax, ci=None)' + LABELS, set()),
        ("ex3_1", 'data.plot("age", "sbp", style="o", ax=ax)\n' + LINE + LABELS, set()),
        ("ex3_1", DOTS + "ax.axline((0, model.params.iloc[0]), slope=model.params.age)" + LABELS, set()),
        ("ex3_1", 'sns.regplot(data, x="age", y="sbp", ax=ax, ci=None)', {"labels"}),
        ("ex3_1", "ax.scatter(data.sbp, data.age)\n" + LINE + LABELS, {"points", "labels"}),
        ("ex3_1", "ax.scatter(data.age[:120], data.sbp[:120])\n" + LINE + LABELS, {"points"}),
        ("ex3_1", "ax.scatter(data.age, model.fittedvalues)\n" + LINE + LABELS, {"points"}),
        ("ex3_1", DOTS + "ax.plot(data.age, 85 + 0.6 * data.age)" + LABELS, {"line"}),
        ("ex3_1", DOTS + "ax.plot(data.age, data.sbp)" + LABELS, {"points", "line"}),
        ("ex3_1", DOTS + LINE + LABELS + "\nax.set_xlim(30, 40)", {"points", "line"}),
        ("ex3_1", DOTS + LINE + '\nax.set(ylabel="Age (years)", xlabel="SBP (mmHg)")', {"labels"}),
        ("ex3_3", curves(scale="100 * {}"), set()),
        ("ex3_3", curves("Non-smokers", "Smokers"), {"legend"}),
        ("ex3_3", curves(other="smokers"), {"curves", "legend"}),
        ("ex3_3", curves(scale="1 / (1 / {} - 1)"), {"curves"}),
        ("ex3_3", curves().replace("ax.legend()", ""), {"legend"}),
        ("ex3_3", curves().replace("ax.legend()", 'ax.legend(["No", "Yes"])'), {"legend"}),
    ],
)
def test_a_plot_fails_just_the_checks_that_it_should(exercise, code, failed):
    drawing, findings = findings_on(exercise, code)
    TypeAdapter(Drawing).validate_json(json.dumps(drawing))
    assert {name for name, finding in findings.items() if not finding.passed} == failed


def test_groups_that_seaborn_draws_in_one_call_are_told_apart():
    code = """
named = data.assign(Sex=data.sex.map({0: "Women", 1: "Men"}), fit=%s.fittedvalues)
sns.scatterplot(named, x="age", y="sbp", hue="Sex", ax=ax)
sns.lineplot(named, x="age", y="fit", hue="Sex", ax=ax, legend=False, errorbar=None)"""
    assert all(finding.passed for finding in findings_on("ex3_5", code % "model" + LABELS)[1].values())
    assert not findings_on("ex3_5", code % "parallel" + LABELS)[1]["lines"].passed


def drawn(draw):
    from matplotlib.figure import Figure

    figure = Figure()
    draw(figure.subplots())
    return describe_figure(figure)


def passes(drawing, check):
    return plot_findings(drawing, {"it": check})["it"].passed


def test_estimates_are_named_by_their_ticks():
    drawing = drawn(lambda ax: ax.errorbar([2, 3], ["Crude", "Adjusted"], xerr=[1, 0.5], fmt="o"))
    crude, adjusted = plot.estimate("crude", 2, (1, 3)), plot.estimate("adjusted", 3, (2.5, 3.5))
    assert passes(drawing, plot.legend("names", {"crude": crude, "adj": adjusted}))
    assert not passes(drawing, plot.legend("names", {"adj": crude, "crude": adjusted}))
    assert not passes(drawing, plot.estimate("wider", 2, (0.8, 3.2)))
    assert not passes(drawing, plot.reference(1))


def test_a_survival_curve_must_go_down_in_steps_at_the_right_times():
    times, survival = [0, 1, 4, 9], [1, 0.8, 0.5, 0.3]
    check = plot.steps("survival", times, survival)
    assert passes(drawn(lambda ax: ax.step(times, survival, where="post")), check)
    assert not passes(drawn(lambda ax: ax.step(times, survival, where="pre")), check)
    assert not passes(drawn(lambda ax: ax.plot(times, survival)), check)
    assert not passes(drawn(lambda ax: (ax.step(times, survival, where="post"), ax.set_xlim(0, 2))), check)


def test_without_a_drawing_nothing_is_claimed():
    assert describe_figure(...) is None
    assert drawn(lambda ax: ax.set_xlabel("Age")) is None
    assert passes(None, plot.labelled()) is None


def test_the_interval_in_the_second_row_is_not_a_line_at_one():
    rows = drawn(lambda ax: ax.errorbar([2, 3], [0, 1], xerr=[0.2, 2], fmt="o"))
    assert not passes(rows, plot.reference(1))
    with_line = drawn(lambda ax: (ax.errorbar([1, 3], [0, 1], xerr=[0.2, 2], fmt="o"), ax.axvline(1)))
    assert passes(with_line, plot.reference(1))


def test_a_plot_of_ones_own_model_passes_only_once_the_slip_is_charged():
    slipped = 'model = smf.logit("chd ~ age + male + smoker", data=data).fit(disp=False)\n'
    drawing, findings = findings_on("ex3_3", slipped + curves())
    exercise = load_exercise(shipped_exercises()["ex3_3"])
    variables = exercise.key.draw(generator("ex3_3", "a salt", "a student"))

    def curves_pass(formula):
        paper, b = exercise.key.questions(variables), Logistic(formula, variables["data"]).b
        verdicts = judge_work(paper, {f"{term}_or": [math.exp(b[term])] for term in ("male", "smoker")})
        seen = with_own_analysis(exercise, paper, verdicts, {"risk_plot": drawing}, {"risk_plot": findings})
        return seen["risk_plot"]["curves"].passed

    assert curves_pass("chd ~ age + male + smoker")
    assert not curves_pass("chd ~ age + male + smoker + cholesterol")

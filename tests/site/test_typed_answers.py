"""Answers typed on an exercise's page get the verdicts of the judge's table."""

import base64
import json

import pytest
from playwright.sync_api import expect

from autograder.judge.lookup import look_up
from tests.site.pages import article

TYPE_EACH = """(form, answers) => answers.map((answer) => {
    form.querySelectorAll("input").forEach((input, index) => {
        if (input.type === "radio") input.checked = input.value === answer;
        else input.value = answer[index];
    });
    form.requestSubmit();
    const shown = [form.dataset.result, form.querySelector("[role=status]").textContent];
    form.reset();
    return shown;
})"""


def answers_to(question):
    """One answer inside each row of the table, and one that is in none."""
    if question["kind"] == "choice":
        return question["options"]
    inside = [[min(max(spans[0][0], -9e5), 9e5) for spans in row["ranges"]] for row in question["rows"]]
    if question["kind"] == "row":
        inside = [[round(end)] for (end,) in inside]
    return [[repr(end) for end in ends] for ends in [*inside, [123456] * len(inside[0])]]


# Between them these have numbers, intervals, choices and row numbers.
@pytest.mark.parametrize("exercise", ["ex3_4", "ex12_1"])
def test_the_page_and_the_notebook_agree_on_verdicts(tab, site_url, exercise):
    tab.goto(f"{site_url}/book/exercises/{exercise}.html")
    forms = tab.locator(".exercise-answer").all()
    assert len(forms) >= 3
    for form in forms:
        question = json.loads(base64.b64decode(form.get_attribute("data-verdicts")))
        answers = answers_to(question)[-5:] + answers_to(question)[:5]
        for answer, (result, message) in zip(answers, form.evaluate(TYPE_EACH, answers), strict=True):
            row = look_up(question, answer if isinstance(answer, str) else list(map(float, answer)))
            assert (result == "right") == (row["status"] == "right"), (question["label"], answer)
            assert row["message"].removeprefix("Right.") in message


def test_numbers_from_other_software_are_marked_and_a_slip_is_named_once(tab, site, site_url):
    import pandas as pd
    import statsmodels.formula.api as smf

    link = article(site, "book/exercises/ex3_1").select_one(".exercise-files p a")["href"]
    data = pd.read_csv(site / "book/exercises" / link)
    tab.goto(f"{site_url}/book/exercises/ex3_1.html")

    def reply(name, *typed):
        form = tab.locator(f"[data-name={name}]")
        for field, text in zip(form.locator("input").all(), typed, strict=True):
            field.fill(text)
        tab.keyboard.press("Enter")
        return form.get_by_role("status")

    fit, reversed_fit = smf.ols("sbp ~ age", data).fit(), smf.ols("age ~ sbp", data).fit()
    expect(reply("slope", f"{fit.params['age']:.3f} mmHg".replace(".", ","))).to_have_text("Correct.")
    expect(reply("slope_ci", *(f"{end:.3f}" for end in fit.conf_int().loc["age"]))).to_have_text("Correct.")
    expect(reply("r_squared", f"{fit.rsquared:.1%}")).to_contain_text("Correct.")
    expect(reply("r_squared", f"{fit.rsquared:.3f}%")).to_contain_text("Not yet.")
    expect(reply("r_squared", "about a third")).to_contain_text("Type one number")
    expect(reply("intercept", f"{reversed_fit.params['Intercept']:.4f}").get_by_role("link")).to_be_visible()
    expect(reply("slope", f"{reversed_fit.params['sbp']:.4f}")).to_contain_text("same slip as intercept")

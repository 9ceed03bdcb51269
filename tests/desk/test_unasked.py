import random

import numpy as np
import pytest
import statsmodels.formula.api as smf

from autograder.desk.facts import all_facts
from autograder.desk.numbers import check_numbers
from autograder.desk.unasked import with_facts
from autograder.exercise.loading import load_exercise, shipped_exercises


@pytest.fixture(scope="module")
def study():
    key = load_exercise(shipped_exercises()["ex3_3"]).key
    variables = key.draw()
    return key.questions(variables), variables


def read(text, facts, printed=""):
    return with_facts(text, check_numbers(text, [], {"10"}), facts, printed)


def tones(text, facts, printed=""):
    return [quote.tone for quote in read(text, facts, printed) if "Given" not in quote.meaning]


def test_what_the_models_and_the_data_give_is_right_but_supports_no_tick(study):
    facts, data = all_facts(*study, set()), study[1]["data"]
    fit = smf.logit("chd ~ age + male + smoker + cholesterol", data).fit(disp=False)
    ratio, (low, high) = (
        np.exp(10 * fit.params["cholesterol"]),
        np.exp(10 * fit.conf_int().loc["cholesterol"]),
    )
    smokers = data[data["smoker"] == 1]
    for text in (
        f"Per 10 mg/dL, the odds ratio was {ratio:.2f} (95% CI {low:.2f} to {high:.2f}).",
        f"Of {len(smokers)} smokers, {smokers['chd'].sum()} ({smokers['chd'].mean():.0%}) had the disease.",
        f"Their mean age was {data['age'].mean():.1f} (SD {data['age'].std():.1f}).",
    ):
        assert set(tones(text, facts)) == {"right"}, text
        assert not any(quote.values for quote in read(text, facts))
    assert tones(f"The odds ratio was {data['age'].mean():.2f}.", facts) == ["unmatched"]


def test_a_model_of_their_own_counts_once_it_has_cost_marks(study):
    paper, variables = study
    slip = next(change for change in paper.slips if change.drop == (("age",),) and not change.add)
    fit = smf.logit("chd ~ male + smoker + cholesterol", variables["data"]).fit(disp=False)
    text = "For men it was {:.3f} to {:.3f}.".format(*np.exp(fit.conf_int().loc["male"]))
    assert tones(text, all_facts(paper, variables, set())) == ["unmatched"] * 2
    assert tones(text, all_facts(paper, variables, {slip.name})) == ["right"] * 2


def test_a_number_that_their_code_printed_is_not_called_right():
    assert tones("The AUC was 0.712, or 0.75.", [], "auc 0.71234") == ["plain", "unmatched"]


def test_few_made_up_numbers_match(study):
    facts, rng = all_facts(*study, set()), random.Random(1)
    texts = [f"The odds ratio was {rng.uniform(0.5, 3):.{places}f}." for places in (1, 2) for _ in range(40)]
    texts += [f"It was {rng.randrange(10, 100)}% of {rng.randrange(100, 999)}." for _ in range(40)]
    found = [tone for text in texts for tone in tones(text, facts)]
    assert found.count("right") < 0.06 * len(found)

"""The keys' own arithmetic against statsmodels, on real data with a categorical predictor."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan

from autograder.answers import encode
from autograder.content import content_root
from autograder.judge.rule import judge
from autograder.key import Diagnostics, Linear, Logistic

MEN = pd.read_csv(content_root() / "book/data/wcgs.csv").dropna().sample(600, random_state=1)
PATIENT = {"age": 55, "smoker": 1, "behaviour": "B3"}
NEW = pd.DataFrame([PATIENT])
TERMS = "age + smoker + behaviour"


def outcome(question, answer):
    verdict = judge(question, encode(answer))
    return verdict.mistake or verdict.status


def test_linear_answers_and_mistakes_made_with_statsmodels():
    key, fit = Linear(f"sbp ~ {TERMS}", MEN), smf.ols(f"sbp ~ {TERMS}", MEN).fit()
    small_key, small = Linear("sbp ~ age", MEN), smf.ols("sbp ~ age", MEN).fit()
    group, prediction = "behaviour[T.B3]", fit.get_prediction(NEW)
    cases = [
        (key.coefficient("age", per=10), fit.params["age"] * 10, "right"),
        (key.coefficient("age", per=10), fit.params["age"], "wrong unit"),
        (small_key.coefficient("age", adjusted=key), fit.params["age"], "adjusted for unadjusted"),
        (key.interval(group), fit.conf_int().loc[group], "right"),
        (key.interval(group), fit.conf_int(0.1).loc[group], "90% interval"),
        (key.standard_error("age"), fit.bse["age"], "right"),
        (key.p_value("smoker"), fit.pvalues["smoker"], "right"),
        (key.comparison_p(small_key), fit.compare_f_test(small)[1], "right"),
        (key.comparison_p(small_key), fit.compare_lr_test(small)[1], "right"),
        (key.aic(), fit.aic, "right"),
        (key.aic(), fit.aic + 2, "right"),
        (key.r_squared(), fit.rsquared_adj, "adjusted R² for R²"),
        (key.prediction(**PATIENT), fit.predict(NEW), "right"),
        (key.mean_interval(**PATIENT), prediction.conf_int(), "right"),
        (key.prediction_interval(**PATIENT), prediction.conf_int(), "mean interval for prediction interval"),
    ]
    assert [outcome(question, answer) for question, answer, _ in cases] == [case[2] for case in cases]


def test_linear_answers_worked_out_from_printed_figures_pass():
    key, fit = Linear("sbp ~ age", MEN), smf.ols("sbp ~ age", MEN).fit()
    b, se, r2 = round(fit.params["age"], 4), round(fit.bse["age"], 3), round(fit.rsquared, 3)
    assert outcome(key.interval("age"), stats.t.interval(0.95, fit.df_resid, b, se)) == "right"
    assert outcome(key.adj_r_squared(), 1 - (1 - r2) * (fit.nobs - 1) / fit.df_resid) == "right"
    assert outcome(key.r_squared(), round(MEN["sbp"].corr(MEN["age"]), 3) ** 2) == "right"


def test_the_wald_test_of_a_gaussian_glm_passes():
    p = smf.glm("sbp ~ age", MEN).fit().pvalues["age"]
    assert outcome(Linear("sbp ~ age", MEN).p_value("age"), p) == "right"


@pytest.mark.parametrize("column", [0, 1])
def test_a_column_of_conf_int_is_named_and_earns_nothing(column):
    ends = smf.ols("sbp ~ age", MEN).fit().conf_int()[column]
    verdict = judge(Linear("sbp ~ age", MEN).interval("age"), encode(ends))
    assert (verdict.mistake, verdict.credit) == ("column for row", 0)


def test_breusch_pagan_passes_on_any_kind_of_residual():
    question, fit = Diagnostics(Linear("sbp ~ age", MEN)).breusch_pagan_p(), smf.ols("sbp ~ age", MEN).fit()
    influence = fit.get_influence()
    for residuals in (fit.resid, influence.resid_studentized_internal, influence.resid_studentized_external):
        for p in het_breuschpagan(residuals, fit.model.exog)[1::2]:
            assert outcome(question, p) == "right"
    assert outcome(question, het_breuschpagan(MEN["sbp"], fit.model.exog)[1]) == "outcome for residuals"


def test_logistic_answers_and_mistakes_made_with_statsmodels():
    key, fit = Logistic(f"chd ~ {TERMS}", MEN), smf.logit(f"chd ~ {TERMS}", MEN).fit(disp=0)
    b, se = fit.params["smoker"], fit.bse["smoker"]
    cases = [
        (key.odds_ratio("age", per=10), np.exp(10 * fit.params["age"]), "right"),
        (key.odds_ratio("age", per=10), np.exp(10 * round(fit.params["age"], 4)), "right"),
        (key.odds_ratio("age", per=10), np.exp(fit.params["age"]), "wrong unit"),
        (key.odds_ratio("smoker"), b, "log-odds for OR"),
        (key.odds_ratio_interval("smoker"), np.exp([b - 1.96 * se, b + 1.96 * se]), "right"),
        (key.odds_ratio_interval("smoker"), fit.conf_int().loc["smoker"], "interval on the log scale"),
        (key.odds_ratio_interval("smoker"), np.exp(b) + np.array([-1.96, 1.96]) * se, "OR ± 1.96·SE"),
        (key.risk(**PATIENT), fit.predict(NEW), "right"),
        (key.risk(**PATIENT), np.exp(fit.predict(NEW, which="linear")), "odds for probability"),
        (key.p_value("smoker"), fit.pvalues["smoker"], "right"),
        (key.aic(), fit.aic, "right"),
    ]
    assert [outcome(question, answer) for question, answer, _ in cases] == [case[2] for case in cases]


def test_a_model_that_cannot_be_estimated_is_refused():
    with pytest.raises(ValueError, match="follows from the others"):
        Linear("sbp ~ age + I(2 * age)", MEN)
    with pytest.raises(ValueError, match="coded 0 and 1"):
        Logistic("sbp ~ age", MEN)

import re

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from tests.book.own_data import own_exercise
from tests.book.page_code import r_numbers, run_page

WCGS = """
men <- subset(read.csv("wcgs.csv"), !is.na(cholesterol))
model <- glm(chd ~ type_a + age + smoker + sbp + cholesterol + bmi, binomial, men, epsilon = 1e-13)
"""
STANDARDISED = """
risk <- function(value) {
  X <- model.matrix(model); X[, "type_a"] <- value
  p <- plogis(drop(X %*% coef(model)))
  list(mean = mean(p), gradient = colMeans(X * p * (1 - p)))
}
a <- risk(1); b <- risk(0); g <- a$gradient - b$gradient
show(coef(model), sqrt(diag(vcov(model))), a$mean, b$mean)
show(100 * (a$mean - b$mean + c(0, -1, 1) * qnorm(0.975) * sqrt(drop(g %*% vcov(model) %*% g))))
"""


@pytest.mark.parametrize("name", ["ch9/tables-and-figures", "ch9/writing"])
def test_the_reported_results_agree_with_r(rscript, name):
    page = run_page(name)
    risks = [page[value] for value in ("risk_a", "risk_b", "difference", "low", "high")]
    in_python = [*page["adjusted"].params, *page["adjusted"].bse, *risks]
    assert_allclose(in_python, r_numbers(rscript, WCGS + STANDARDISED), rtol=5e-5)


@pytest.mark.parametrize("name", ["ch9/tables-and-figures", "ch9/writing"])
def test_the_splines_have_the_knots_that_the_text_gives(name):
    page = run_page(name)
    knots = re.search(
        r"sbp, knots=\[(.*?), (.*?)\], lower_bound=(.*?), upper_bound=(.*?),", page["spline_formula"]
    )
    assert sorted(map(float, knots.groups())) == list(np.percentile(page["men"]["sbp"], [5, 35, 65, 95]))


def test_the_invented_abstract_is_consistent_with_itself():
    page = run_page("ch9/appraisal")
    weights = np.array([page["se_women"], page["se_men"]]) ** -2
    pooled = np.average([page["b_women"], page["b_men"]], weights=weights)
    ends = pooled + np.array([0, -1.96, 1.96]) / np.sqrt(weights.sum())
    assert_allclose(np.exp(ends), page["results"]["Delirium, all"], atol=0.01)
    assert round(page["falls"].test_nominal_association().pvalue, 2) == 0.12


def test_the_capstone_names_a_wrong_adjustment_set():
    given, verdict = own_exercise("ex9_1", "s1")
    model = smf.logit("fell ~ sedative + age + female + frailty + dizzy", given["data"]).fit(disp=0)
    assert verdict("adjusted_or", np.exp(model.params["sedative"])) == "mediator adjusted for"


@pytest.mark.parametrize("student", ["s1", "s2", "s3"])
def test_the_capstone_accepts_robust_errors(student):
    given, verdict = own_exercise("ex9_1", student)
    main = "fell ~ sedative + age + female + frailty"
    model, by_sex = (
        smf.logit(formula, given["data"]).fit(disp=0, cov_type="HC3")
        for formula in (main, main + " + sedative:female")
    )
    assert verdict("adjusted_or_ci", np.exp(model.conf_int().loc["sedative"])) == "right"
    assert verdict("interaction_p", by_sex.pvalues["sedative:female"]) == "right"

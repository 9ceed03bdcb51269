"""Chapter 5's own code, and the methods that its exercise accepts, against R."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from autograder.judge.rule import judge
from autograder.key import Logistic, Risks
from tests.book.own_data import own_exercise
from tests.book.page_code import BOOK, r_numbers, run_page

MODELS = """
library(sandwich)
wcgs <- read.csv("wcgs.csv")
formula <- chd ~ smoker + age + type_a
exact <- glm.control(epsilon = 1e-13, maxit = 100)
logistic <- glm(formula, binomial, wcgs, control = exact)
log_binomial <- glm(formula, binomial("log"), wcgs, control = exact)
robust <- glm(formula, poisson, wcgs, control = exact)
ratio <- function(fit, covariance) exp(coef(fit)[2] + qnorm(c(0.5, 0.025, 0.975)) * sqrt(covariance[2, 2]))
"""


def test_risk_ratios_match_r(rscript):
    page = run_page("ch5/risk-ratios")
    expected = r_numbers(
        rscript,
        MODELS
        + """
        larger <- update(robust, . ~ . + cholesterol + sbp + bmi)
        show(ratio(log_binomial, vcov(log_binomial)), ratio(robust, sandwich(robust)))
        show(ratio(larger, sandwich(larger)))
        show(inherits(try(update(larger, family = binomial("log")), silent = TRUE), "try-error"))
        """,
    )
    ours = [page["ratios"](page[name]).loc["smoker"] for name in ("log_binomial", "robust_poisson", "larger")]
    assert_allclose(np.ravel(ours), expected[:-1], rtol=1e-5)
    assert expected[-1] == 1, "the page says that R cannot fit the larger log-binomial model"
    assert (page["larger"].fittedvalues > 1).sum() == 1


def test_standardised_risks_match_r_and_the_bootstrap_agrees_with_the_delta_method(rscript):
    page = run_page("ch5/standardisation")
    expected = r_numbers(
        rscript,
        MODELS
        + 'for (s in 1:0) show(mean(predict(logistic, transform(wcgs, smoker = s), type = "response")))',
    )
    results = page["results"]
    assert_allclose([page["risk_1"], page["risk_0"]], expected, rtol=1e-6)
    assert_allclose(results["estimate"][["risk_1", "risk_0"]], expected, rtol=1e-6)
    assert_allclose(
        results.loc["difference"], [page[name] for name in ("delta", "delta_low", "delta_high")], atol=0.002
    )


def test_firths_estimate_and_the_interactions_match_r(rscript):
    page = run_page("ch5/pitfalls")
    firth, *limits, p, multiplicative, additive = r_numbers(
        rscript,
        """
        library(brglm2)
        wcgs <- read.csv("wcgs.csv")
        men <- transform(subset(wcgs, !is.na(cholesterol)), low = as.numeric(cholesterol < 150))
        fit <- glm(chd ~ low + age, binomial, men, method = "brglmFit", start = c(-6, -2, 0.07))
        x <- cbind(men$low, 1, scale(men$age))
        penalised <- function(b) {
          p <- plogis(drop(x %*% b))
          sum(dbinom(men$chd, 1, p, log = TRUE)) + log(det(crossprod(x * sqrt(p * (1 - p))))) / 2
        }
        deviance_at <- function(b) 2 * optim(c(-2.5, 0.4), function(rest) -penalised(c(b, rest)), method = "BFGS")$value
        b <- coef(fit)["low"]
        limit <- deviance_at(b) + qchisq(0.95, 1)
        show(b, sapply(list(c(-12, b), c(b, 2)), function(ends) uniroot(function(b) deviance_at(b) - limit, ends)$root))
        show(anova(glm(chd ~ age, binomial, men), glm(chd ~ low + age, binomial, men), test = "LRT")[2, 5])
        show(exp(coef(glm(chd ~ smoker * (sbp >= 140), poisson, wcgs))[4]))
        show(100 * coef(lm(chd ~ smoker * (sbp >= 140), wcgs))[4])
        """,
    )
    assert_allclose(np.log(page["firth_or"]), [firth, *limits], atol=2e-3)
    assert page["likelihood_ratio_p"] == pytest.approx(p, rel=1e-3)
    assert_allclose([page["multiplicative"][0], page["additive"][0]], [multiplicative, additive], rtol=1e-5)
    assert page["additive"][1] < 0 < page["additive"][2]


def test_a_key_accepts_every_risk_ratio_that_r_gives(rscript):
    risks = Risks(Logistic("chd ~ smoker + age + type_a", pd.read_csv(BOOK / "data" / "wcgs.csv")), "smoker")
    *valid, ordinary = r_numbers(
        rscript,
        MODELS
        + """
        show(ratio(log_binomial, vcov(log_binomial)))
        for (type in paste0("HC", 0:3)) show(ratio(robust, vcovHC(robust, type)))
        show(ratio(robust, vcov(robust)))
        """,
    ).reshape(-1, 3)
    for estimate, *ends in np.array(valid).tolist():
        assert judge(risks.ratio(), estimate).status == "right"
        assert judge(risks.ratio_interval().within(1e-6), ends).status == "right"
    assert judge(risks.ratio_interval(), ordinary[1:].tolist()).mistake == "ordinary for robust"


def test_a_key_names_the_default_marginal_effect_as_a_mistake():
    page = run_page("ch5/standardisation")
    question = Risks(Logistic("chd ~ smoker + age + type_a", page["wcgs"]), "smoker").difference_interval()
    slope = page["model"].get_margeff().conf_int()[0].tolist()
    assert judge(question, [float(page["delta_low"]), float(page["delta_high"])]).status == "right"
    assert judge(question, slope).mistake == "slope for difference"


def test_a_key_still_judges_where_the_log_binomial_model_has_no_solution():
    page = run_page("ch5/risk-ratios")
    risks = Risks(Logistic(page["formula"] + " + cholesterol + sbp + bmi", page["wcgs"]), "smoker")
    assert judge(risks.ratio(), float(np.exp(page["larger"].params["smoker"]))).status == "right"
    assert judge(risks.ratio(), 2.5).status == "wrong"


def test_standardisation_sets_an_exposure_inside_an_interaction_and_refuses_a_continuous_one():
    wcgs = pd.read_csv(BOOK / "data" / "wcgs.csv")
    fit = smf.logit("chd ~ smoker * age", wcgs).fit(disp=0)
    expected = [fit.predict(wcgs.assign(smoker=smoker)).mean() for smoker in (0, 1)]
    assert_allclose(Risks(Logistic("chd ~ smoker * age", wcgs), "smoker").standardised, expected, rtol=1e-6)
    with pytest.raises(ValueError, match="coded 0 and 1"):
        Risks(Logistic("chd ~ smoker + age", wcgs), "age")


def test_a_key_accepts_each_usual_rounding_of_a_small_number_needed_to_treat():
    treated, events = np.repeat([0, 1], 100), [np.arange(100) < count for count in (42, 19)]
    trial = pd.DataFrame({"treated": treated, "vomited": np.concatenate(events).astype(int)})
    question = Risks(Logistic("vomited ~ treated", trial), "treated").number_needed()
    assert [judge(question, needed).status for needed in (1 / 0.23, 4.35, 4.3, 4, 5)] == ["right"] * 5
    assert judge(question, 4.5).status == "wrong"


@pytest.mark.parametrize("student", ["s1", "s2", "s3"])
def test_the_exercise_accepts_robust_and_handmade_intervals_and_names_the_wrong_model(student):
    given, verdict = own_exercise("ex5_1", student)
    data, formula = given["data"], "vomited ~ treated + female + hours"
    poisson = smf.poisson(formula, data).fit(disp=0, cov_type="HC0")
    logistic = smf.logit(formula, data).fit(disp=0, cov_type="HC0")
    b, se = round(poisson.params["treated"], 4), round(poisson.bse["treated"], 3)
    assert verdict("adjusted_rr_ci", np.exp([b - 1.96 * se, b + 1.96 * se])) == "right"
    assert verdict("difference_ci", logistic.get_margeff(dummy=True).conf_int()[0]) == "right"
    assert verdict("risk_difference", logistic.get_margeff().margeff[0]) == "slope for difference"
    assert verdict("risk_treated", poisson.predict(data.assign(treated=1)).mean()) == "Poisson for logistic"

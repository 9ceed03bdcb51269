"""Counts, survival, strata and ordered outcomes: what R gives passes, and the usual slips are named."""

import json

import pandas as pd
import pytest

from autograder.content import content_root
from autograder.exercise.paper import Paper
from autograder.judge.work import judge_work
from autograder.key import (
    ConditionalLogistic,
    Cox,
    KaplanMeier,
    MantelHaenszel,
    NegativeBinomial,
    Poisson,
    ProportionalOdds,
)

DATA = content_root() / "book/data"
NAMES = ("doctors", "epilepsy", "pbc", "oesophagus", "infertility")
TABLES = {name: pd.read_csv(DATA / f"{name}.csv") for name in NAMES}
TABLES["oesophagus"]["heavy"] = TABLES["oesophagus"]["alcohol"].isin(["80-119", "120+"]).astype(int)
TABLES["pbc"]["years"] = (TABLES["pbc"]["followup_days"] / 365.25).round()  # Many ties.
SETUP = f"""
library(survival); library(MASS)
for (name in c{NAMES}) assign(name, read.csv(paste0(name, ".csv")))
oesophagus$heavy <- as.integer(oesophagus$alcohol %in% c("80-119", "120+"))
pbc$years <- round(pbc$followup_days / 365.25)
rates <- glm(deaths ~ smoker + age_band + offset(log(person_years)), poisson, doctors)
spread <- glm.nb(seizures ~ age + log(baseline_seizures) + offset(log(visit)), epilepsy)
cox <- coxph(Surv(years, died) ~ age + log(bilirubin) + strata(male), pbc)
curves <- survfit(Surv(followup_days, died) ~ male, pbc)
tables <- with(oesophagus, table(heavy, case, age_band))
sets <- clogit(case ~ spontaneous + induced + strata(matched_set), infertility)
stages <- polr(factor(stage) ~ albumin + male, pbc, Hess = TRUE, control = list(reltol = 1e-12))
"""


def questions(doctors, epilepsy, pbc, oesophagus, infertility):
    rates = Poisson("deaths ~ smoker + age_band + offset(np.log(person_years))", doctors)
    spread = NegativeBinomial("seizures ~ age + np.log(baseline_seizures) + offset(np.log(visit))", epilepsy)
    cox = Cox("Surv(years, died) ~ age + np.log(bilirubin) + strata(male)", pbc)
    curves = KaplanMeier("Surv(followup_days, died) ~ male", pbc)
    pooled = MantelHaenszel("case ~ heavy + strata(age_band)", oesophagus)
    sets = ConditionalLogistic("case ~ spontaneous + induced + strata(matched_set)", infertility)
    stages = ProportionalOdds("stage ~ albumin + male", pbc)
    return {
        "rate_ratio": rates.rate_ratio("smoker"),
        "rate_ratio_ci": rates.rate_ratio_interval("smoker"),
        "rate": rates.rate(per=1000, smoker=1, age_band="55-64"),
        "dispersion": rates.dispersion(),
        "spread_ratio": spread.rate_ratio("np.log(baseline_seizures)"),
        "spread_ci": spread.rate_ratio_interval("np.log(baseline_seizures)"),
        "alpha": spread.alpha(),
        "spread_aic": spread.aic(),
        "hazard_ratio": cox.hazard_ratio("np.log(bilirubin)"),
        "hazard_ratio_ci": cox.hazard_ratio_interval("age", per=10),
        "survival": curves.survival(1826, group=1),
        "survival_ci": curves.survival_interval(1826, group=1),
        "median": curves.median(group=0),
        "log_rank": curves.log_rank_p(),
        "pooled": pooled.odds_ratio("heavy"),
        "pooled_ci": pooled.odds_ratio_interval("heavy"),
        "matched": sets.odds_ratio("induced"),
        "matched_ci": sets.odds_ratio_interval("induced"),
        "ordinal": stages.odds_ratio("albumin"),
        "ordinal_ci": stages.odds_ratio_interval("albumin"),
    }


# The first of each is the key's usual method, and must agree closely.
RIGHT = {
    "rate_ratio": ["exp(coef(rates)[2])"],
    "rate_ratio_ci": ["exp(confint.default(rates)[2, ])", "exp(confint(rates)[2, ])"],
    "rate": ['predict(rates, list(smoker = 1, age_band = "55-64", person_years = 1000), type = "response")'],
    "dispersion": [
        'sum(resid(rates, "pearson")^2) / rates$df.residual',
        "rates$deviance / rates$df.residual",
    ],
    "spread_ratio": ["exp(coef(spread)[3])"],
    "spread_ci": [None, "exp(confint.default(spread)[3, ])", "exp(confint(spread)[3, ])"],
    "alpha": ["1 / spread$theta"],
    "spread_aic": ["AIC(spread)"],
    "hazard_ratio": ["exp(coef(cox)[2])", 'exp(coef(update(cox, ties = "breslow"))[2])'],
    "hazard_ratio_ci": [
        "exp(10 * confint(cox)[1, ])",
        'exp(10 * confint(update(cox, ties = "breslow"))[1, ])',
    ],
    "survival": ["summary(curves, times = 1826)$surv[2]"],
    "survival_ci": [
        f'with(summary(update(curves, conf.type = "{scale}"), times = 1826), c(lower[2], upper[2]))'
        for scale in ("log", "log-log", "plain")
    ],
    "median": ["quantile(curves, 0.5)$quantile[1]"],
    "log_rank": ["pchisq(survdiff(Surv(followup_days, died) ~ male, pbc)$chisq, 1, lower.tail = FALSE)"],
    "pooled": ["mantelhaen.test(tables)$estimate"],
    "pooled_ci": ["mantelhaen.test(tables)$conf.int"],
    "matched": ["exp(coef(sets)[2])"],
    "matched_ci": ["exp(confint(sets)[2, ])"],
    "ordinal": ["exp(coef(stages)[1])"],
    "ordinal_ci": ["exp(confint.default(stages)[1, ])", "exp(confint(stages)[1, ])"],
}
SLIPS = [
    ("rate_ratio", "no offset", "exp(coef(glm(deaths ~ smoker + age_band, poisson, doctors))[2])"),
    ("alpha", "theta for alpha", "spread$theta"),
    (
        "spread_ratio",
        "Poisson for negative binomial",
        "exp(coef(glm(formula(spread), poisson, epilepsy))[3])",
    ),
    ("hazard_ratio", "censoring ignored", "exp(coef(update(cox, Surv(years) ~ .))[2])"),
    ("hazard_ratio", "outcome reversed", "exp(coef(update(cox, Surv(years, 1 - died) ~ .))[2])"),
    ("survival", "wrong group", "summary(curves, times = 1826)$surv[1]"),
    ("median", "median of the times", "median(pbc$followup_days[pbc$male == 0])"),
    ("pooled", "strata ignored", "exp(coef(glm(case ~ heavy, binomial, oesophagus))[2])"),
    ("matched", "matching ignored", "exp(coef(glm(case ~ spontaneous + induced, binomial, infertility))[3])"),
    ("ordinal", "probit for logistic", 'exp(coef(update(stages, method = "probit"))[1])'),
]


@pytest.fixture(scope="module")
def in_r(rscript):
    codes = [code for codes in RIGHT.values() for code in codes if code] + [code for *_, code in SLIPS]
    printing = "\n".join(
        f'cat("[", paste(format({code}, digits = 12), collapse = ","), "]\\n")' for code in codes
    )
    values = map(json.loads, rscript(SETUP + printing, cwd=DATA).splitlines())
    return dict(zip(codes, values, strict=True))


@pytest.fixture(scope="module")
def paper():
    return Paper(lambda tables: questions(**tables), TABLES)


@pytest.mark.parametrize("name", RIGHT)
def test_every_method_of_r_passes(name, paper, in_r):
    if usual := RIGHT[name][0]:
        assert paper[name].right[0].value == pytest.approx(in_r[usual], rel=2e-5)
    for code in filter(None, RIGHT[name]):
        assert judge_work(paper, {name: [in_r[code]]}, [])[name].status == "right", code


@pytest.mark.parametrize(("name", "slip", "code"), SLIPS)
def test_a_slip_made_in_r_is_named(name, slip, code, paper, in_r):
    verdict = judge_work(paper, {name: [in_r[code]]}, [])[name]
    assert (verdict.credit, verdict.mistake) == (0, slip)


def test_a_key_can_require_one_way_of_handling_ties(in_r):
    def ask(tables):
        cox = Cox("Surv(years, died) ~ age + np.log(bilirubin) + strata(male)", tables["pbc"], ties="efron")
        return {"ratio": cox.hazard_ratio("np.log(bilirubin)")}

    verdict = judge_work(Paper(ask, TABLES), {"ratio": [in_r[RIGHT["hazard_ratio"][1]]]}, [])["ratio"]
    assert (verdict.credit, verdict.mistake) == (0, "Breslow's method for ties")


def test_sets_with_several_cases_have_the_exact_conditional_likelihood(rscript):
    code = 'library(survival); cat(coef(clogit(died ~ albumin + male + strata(stage), read.csv("pbc.csv"))))'
    model = ConditionalLogistic("died ~ albumin + male + strata(stage)", TABLES["pbc"])
    assert model.fit.b == pytest.approx([float(b) for b in rscript(code, cwd=DATA).split()], rel=1e-5)

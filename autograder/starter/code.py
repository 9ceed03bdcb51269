"""A planned exercise's model, written as Python and as R."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from autograder.starter.columns import show
from autograder.starter.formula import Factor, Formula, Level
from autograder.starter.plan import Plan

Terms = Sequence[tuple[Factor, ...]]
_PREDICTORS = [(Factor("", "predictors"),)]


class Family(NamedTuple):
    """`ratio` is what the exponential of a coefficient is called. The calls are patterns for `str.format`."""

    title: str
    key: str
    ratio: str
    lesson: str
    python: str
    r: str


_PRECISELY = '.fit(method="bfgs", gtol=1e-7, maxiter=1000, disp=False)'
FAMILIES = {
    "linear": Family(
        "linear model", "Linear", "", "ch3/multiple",
        "smf.ols({formula}, data=data).fit()", "lm({formula}, data = data)",
    ),
    "logistic": Family(
        "logistic model", "Logistic", "odds ratio", "ch3/logistic",
        "smf.logit({formula}, data=data).fit(disp=False)", "glm({formula}, family = binomial, data = data)",
    ),
    "poisson": Family(
        "Poisson model", "Poisson", "rate ratio", "ch10/rates",
        "smf.glm({formula}, data=data, family=sm.families.Poisson(){more}).fit()",
        "glm({formula}, family = poisson, data = data)",
    ),
    "negative-binomial": Family(
        "negative binomial model", "NegativeBinomial", "rate ratio", "ch10/overdispersion",
        "smf.negativebinomial({formula}, data=data{more})" + _PRECISELY, "MASS::glm.nb({formula}, data = data)",
    ),
    "cox": Family(
        "Cox model", "Cox", "hazard ratio", "ch12/cox",
        'smf.phreg({formula}, data=data{more}, ties="efron").fit()', "coxph({formula}, data = data)",
    ),
    "conditional": Family(
        "conditional logistic model", "ConditionalLogistic", "odds ratio", "ch11/matching",
        "conditional_logit({formula}, data{more})", "clogit({formula}, data = data)",
    ),
    "ordinal": Family(
        "proportional odds model", "ProportionalOdds", "odds ratio", "ch10/ordinal",
        'OrderedModel.from_formula({formula}, data=data, distr="logit")' + _PRECISELY,
        "MASS::polr({formula}, data = data, Hess = TRUE, control = list(reltol = 1e-12))",
    ),
}  # fmt: skip


def literal(value: Level | Sequence[Level]) -> str:
    """A number or a text, or a list of them, which reads the same in Python and, without the brackets, in R."""
    return json.dumps(value, ensure_ascii=False)


def key_formula(plan: Plan, terms: Terms) -> str:
    formula = plan.study.formula
    outcome = f"Surv({formula.time}, {formula.outcome.code})" if formula.time else formula.outcome.code
    special = [f"offset({formula.offset.code})"] if formula.offset else []
    special += [f"strata({formula.strata})"] if formula.strata else []
    return f"{outcome} ~ {' + '.join([_right_side(terms), *special])}"


def python_pattern(plan: Plan) -> str:
    """The call with its names taken out. The formula of the prompt would not run in statsmodels as it stands."""
    formula = plan.study.formula
    outcome, offset = Factor("event", "outcome"), formula.offset and Factor("time", "np.log(time)")
    blank = Formula(outcome, formula.time and "time", offset=offset, strata=formula.strata and "column")
    return _python_call(plan.study.model, blank, _PREDICTORS)


def python_fit(plan: Plan, terms: Terms) -> str:
    return _python_call(plan.study.model, plan.study.formula, terms)


def _python_call(model: str, formula: Formula, terms: Terms) -> str:
    """statsmodels takes the status, the offset and the strata beside the formula."""
    more = f', status="{formula.outcome.column}"' if formula.time else ""
    if formula.strata:
        more += f', {"strata" if formula.time else "groups"}="{formula.strata}"'
    if offset := formula.offset:
        column = re.sub(rf"\b{offset.column}\b", f'data["{offset.column}"]', offset.code)
        more += ", offset=" + column.replace("I(", "(")
    text = f"{formula.time or formula.outcome.code} ~ {_right_side(terms)}"
    return FAMILIES[model].python.format(formula=literal(text), more=more)


def r_pattern(plan: Plan) -> str:
    formula = plan.study.formula
    outcome = "Surv(time, event)" if formula.time else "outcome"
    extra = " + offset(...)" * bool(formula.offset) + " + strata(...)" * bool(formula.strata)
    return _r_call(plan.study.model, f"{outcome} ~ {_right_side(_PREDICTORS)}{extra}")


def r_fit(plan: Plan, terms: Terms) -> str:
    return _r_call(plan.study.model, _in_r(key_formula(plan, terms)))


def _r_call(model: str, text: str) -> str:
    if model == "ordinal":
        text = "factor(" + text.replace(" ~", ") ~", 1)
    return FAMILIES[model].r.format(formula=text)


def python_term(plan: Plan) -> str:
    parts = [(factor.code, plan.level(factor)) for factor in plan.term]
    return ":".join(code if level is None else f"{code}[T.{level}]" for code, level in parts)


def r_term(plan: Plan) -> str:
    """R names a product by the order in which its factors first appear."""
    order = [factor for term in plan.study.formula.terms for factor in term]
    parts = [(_in_r(factor.code), plan.level(factor)) for factor in sorted(plan.term, key=order.index)]
    return ":".join(code if level is None else code + show(level) for code, level in parts)


def _right_side(terms: Terms) -> str:
    return " + ".join(":".join(factor.code for factor in term) for term in terms)


def _in_r(code: str) -> str:
    return code.replace("np.", "").replace(" ** ", "^").replace(" / ", "/")

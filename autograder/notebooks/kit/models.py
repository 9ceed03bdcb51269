"""Describes the models that a student has fitted, as plain JSON; `judge/fitted.py` reads it.

This runs beside student code and imports no modelling library: a fit is known by its attributes.
"""

import contextlib
import math
from typing import Any

MOST_MODELS = 24
MOST_TERMS = 60
LONGEST_NAME = 120

# By the class of a statsmodels model, or of a GLM's family.
_FAMILIES = {
    "OLS": "linear",
    "WLS": "linear",
    "Gaussian": "linear",
    "Logit": "logistic",
    "Binomial": "logistic",
    "Probit": "logistic",
    "Poisson": "poisson",
    "NegativeBinomial": "negative binomial",
    "NegativeBinomialP": "negative binomial",
    "PHReg": "cox",
    "ConditionalLogit": "conditional logistic",
    "OrderedModel": "ordinal",
    "MixedLM": "mixed",
}
_LINKS = {"OLS": "identity", "WLS": "identity", "Logit": "logit", "Probit": "probit", "Poisson": "log"}


def describe_models(namespace: dict[str, Any]) -> list[dict[str, Any]]:
    """Each fit that has a name of its own, or is in a small list or dict. Equal fits are given once."""
    found: dict[str, dict[str, Any]] = {}
    for name, value in list(namespace.items()):
        if name.startswith("_") or name in ("In", "Out"):
            continue
        held = list(value.values()) if type(value) is dict else value if type(value) is list else [value]
        for fit in held[:MOST_MODELS]:
            with contextlib.suppress(Exception):  # Anything may be there, and need not be a fit.
                if described := _describe_fit(fit):
                    found.setdefault(repr(described), {"name": name[:LONGEST_NAME], **described})
    return list(found.values())[-MOST_MODELS:]


def _describe_fit(fit: Any) -> dict[str, Any] | None:
    library = type(fit).__module__.partition(".")[0]
    if library not in ("statsmodels", "sklearn"):
        return None
    described = _statsmodels_fit(fit) if library == "statsmodels" else _sklearn_fit(fit)
    terms = [str(term)[:LONGEST_NAME] for term in described["terms"]]
    coefficients = [float(f"{value:.8g}") for value in described["coefficients"][: len(terms)]]
    if len(terms) > MOST_TERMS or not all(map(math.isfinite, coefficients)):
        return None
    return described | {"terms": terms, "coefficients": coefficients}


def _statsmodels_fit(fit: Any) -> dict[str, Any]:
    model = fit.model
    kind, family = type(model).__name__, getattr(model, "family", None)
    has_offset = any(getattr(model, name, None) is not None for name in ("offset", "exposure"))
    return {
        "family": _FAMILIES.get(type(family).__name__ if family else kind, kind.lower()),
        "link": type(family.link).__name__.lower() if family else _link(model, kind),
        "outcome": str(model.endog_names if isinstance(model.endog_names, str) else model.endog_names[0])[
            :LONGEST_NAME
        ],
        "terms": model.exog_names,
        "coefficients": list(fit.params),
        "rows": len(model.endog),
        "offset": "offset" if has_offset else "",
        "weighted": _has_weights(model, kind),
        "covariance": str(getattr(fit, "cov_type", ""))[:LONGEST_NAME],
        "ties": str(getattr(model, "ties", "")),
    }


def _has_weights(model: Any, kind: str) -> bool:
    """A GLM's `weights` are those of its last iteration, and not the student's."""
    names = {"WLS": ("weights",), "GLM": ("freq_weights", "var_weights")}.get(kind, ())
    return any(getattr(model, name).min() < getattr(model, name).max() for name in names)


def _link(model: Any, kind: str) -> str:
    if kind == "OrderedModel":
        return "probit" if model.distr.name == "norm" else "logit"
    return _LINKS.get(kind, "")


def _sklearn_fit(fit: Any) -> dict[str, Any]:
    slopes = fit.coef_.ravel().tolist()
    family = {"LogisticRegression": "logistic", "LinearRegression": "linear"}[type(fit).__name__]
    names = getattr(fit, "feature_names_in_", [f"x{at + 1}" for at in range(len(slopes))])
    return {
        "family": family,
        "terms": ["Intercept", *names],
        "coefficients": [float(fit.intercept_.sum()), *slopes],
        "penalised": bool(family == "logistic" and fit.penalty is not None and fit.C < 1e4),
    }

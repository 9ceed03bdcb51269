"""Questions on a linear model of repeated measurements."""

from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from autograder.exercise.mistakes import mistake
from autograder.exercise.models.comparisons import OTHER_DECIMALS
from autograder.exercise.models.fitting import Array, Fit, least_squares, sandwich
from autograder.exercise.models.linear import Linear
from autograder.exercise.question import Question, number
from autograder.exercise.steps import step

LESSON = "ch7/clustered-data"


class Clustered:
    """`Clustered(Linear(...), "patient")`, where clusters are of one size and no predictor varies within one.

    GEE and the mixed model then follow exactly from the clusters' means.
    """

    def __init__(self, model: Linear, cluster: str) -> None:
        self.model, self._cluster = model, cluster
        self._ids = self._codes(cluster)
        model.mistake("no predictors", f"{model.asked.outcome} ~ 1", "Keep the predictors in the model.")
        self._count = int(self._ids.max()) + 1
        self._size = len(model.y) // self._count

    def naive_error(self, term: str) -> Question:
        """The standard error that treats the rows as independent."""
        allowed = "This allows for clustering. Here, use the plain least-squares fit."
        question = self.model.standard_error(term).labelled("Standard error that ignores clustering", LESSON)
        return question.mistake("clustered for naive", lambda: self.error_by(self._cluster, term), allowed)

    def standard_error(self, term: str) -> Question:
        """Cluster-robust, or from GEE with an exchangeable correlation, or from a random-intercept model."""
        model, n, k = self.model, self._count, len(self.model.terms)

        def of_means(kind: str = "") -> float:
            x, y, fit = self._means
            return model.pick((sandwich(fit, x, y, kind) if kind else fit).se, term)

        label, method = "Standard error that allows for clustering", "cluster-robust"
        not_grouped = (
            "HC errors allow for unequal spread, but still treat the rows as independent. Group them."
        )
        question = (
            number(
                label,
                self.error_by(self._cluster, term),
                lesson=LESSON,
                printed=OTHER_DECIMALS,
                method=method,
            )
            .also("GEE, or cluster-robust with no correction", lambda: of_means("HC0"))
            .also(
                "cluster-robust, corrected for the number of clusters only",
                lambda: of_means("HC0") * np.sqrt(n / (n - 1)),
            )
            .also("cluster-robust CR2", lambda: of_means("HC2"))
            .also("bias-reduced GEE", lambda: of_means("HC3"))
            .also(
                "GEE's model-based error",
                lambda: model.se[term] * np.sqrt(1 + (self._size - 1) * self._working_correlation),
            )
            .also("a mixed model by REML, or the clusters' means", of_means)
            .also("a mixed model by maximum likelihood", lambda: of_means() * np.sqrt((n - k) / n))
            .mistake(
                "clustering ignored",
                model.se[term],
                f"This is the standard error for independent rows. Group the rows by {self._cluster}.",
                misses_point=True,
            )
        )
        for kind in ("HC0", "HC1", "HC3"):
            question = question.mistake(
                "robust but not clustered",
                lambda kind=kind: model.pick(model.robust_fit(kind).se, term),
                not_grouped,
            )
        for column in model.design.data:
            if column not in (self._cluster, model.asked.outcome):
                message = f"This groups the rows by {column}. Group them by {self._cluster}."
                question = question.rarely(
                    f"clustered by {column}", partial(self.error_by, column, term), message
                )
        return question.within(2e-3)  # A mixed model's optimiser stops just short of the optimum.

    def icc(self) -> Question:
        """The intraclass correlation, from a random-intercept model."""
        n, k = self._count, len(self.model.terms)

        def variance(share_of_df: float) -> float:
            _, y, fit = self._means
            return float(np.sum((y - fit.fitted) ** 2) / fit.df * share_of_df - self._within / self._size)

        parts: dict[str, Any] = {
            "between": step(lambda: variance(1), called="the variance between clusters"),
            "within": step(self._within, called="the variance within clusters"),
        }
        swapped = "This is the share within clusters. The ICC is the share between them."
        ratio = "Divide by the total variance, between plus within."
        spreads = "This uses standard deviations. The ICC is a ratio of variances."
        return (
            number("Intraclass correlation", _share, lesson=LESSON, method="REML", **parts)
            .also("maximum likelihood", lambda within: _share(variance((n - k) / n), within))
            .also("the working correlation of GEE", lambda: self._working_correlation)
            .mistake("within for between", lambda between, within: _share(within, between), swapped)
            .mistake("ratio for share", lambda between, within: between / within, ratio)
            .mistake(
                "SDs for variances", lambda between, within: _share(abs(between) ** 0.5, within**0.5), spreads
            )
            .expecting(
                mistake("percent for proportion", lambda between, within: 100 * _share(between, within))
            )
            .within(absolute=0.0006)
        )

    def error_by(self, column: str, term: str) -> float:
        """Clustered by this column, with the small-sample factor that statsmodels and R's vcovCL apply."""
        model, ids = self.model, self._codes(column)
        influence = model.fit.covariance @ model.x.T / model.variance * model.residuals
        count = ids.max() + 1
        factor = count / (count - 1) * (len(model.y) - 1) / model.fit.df
        return (
            model.pick(np.array([np.linalg.norm(np.bincount(ids, row)) for row in influence]), term)
            * factor**0.5
        )

    def _codes(self, column: str) -> Any:
        design = self.model.design
        return pd.factorize(design.data[column].to_numpy()[design.rows])[0]

    def _by_cluster(self, values: Array) -> Array:
        if not np.all(np.bincount(self._ids) == self._size):
            raise ValueError("every cluster must have the same number of rows")
        return values[np.argsort(self._ids, kind="stable")].reshape(
            self._count, self._size, *values.shape[1:]
        )

    @cached_property
    def _means(self) -> tuple[Array, Array, Fit]:
        x, y = self._by_cluster(self.model.x), self._by_cluster(self.model.y).mean(axis=1)
        if np.ptp(x, axis=1).any():
            raise ValueError("no predictor may vary within a cluster")
        return x[:, 0], y, least_squares(x[:, 0], y)

    @cached_property
    def _within(self) -> float:
        return float(self._by_cluster(self.model.y).var(axis=1, ddof=1).mean())

    @cached_property
    def _working_correlation(self) -> float:
        residuals, size = self._by_cluster(self.model.residuals), self._size
        products = (np.sum(residuals.sum(axis=1) ** 2) - np.sum(residuals**2)) / 2
        return float(
            products / (self._count * size * (size - 1) / 2 - len(self.model.terms)) / self.model.variance
        )


def _share(between: float, within: float) -> float:
    return between / (between + within)

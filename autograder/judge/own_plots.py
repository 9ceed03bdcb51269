"""Charges a slip once in plots too: a plot of the analysis that already lost marks passes its checks."""

import warnings
from collections.abc import Mapping
from typing import Any

from autograder.exercise.loading import Exercise
from autograder.exercise.models.change import Change, asking
from autograder.exercise.models.neighbours import WRONG_MODEL
from autograder.exercise.paper import Paper, Variables
from autograder.judge.key_failures import key_may_fail
from autograder.judge.verdict import Verdict
from autograder.plots.finding import PlotFinding
from autograder.plots.findings import PlotCheck, plot_findings

Findings = dict[str, dict[str, PlotFinding]]
_MOST_TRIED = 3


def with_own_analysis(
    exercise: Exercise,
    paper: Paper,
    verdicts: Mapping[str, Verdict],
    drawings: Mapping[str, Any],
    findings: Findings,
) -> Findings:
    # Reading one answer from another of the exercise's models does not excuse drawing that model.
    slips = {verdict.mistake for verdict in verdicts.values()} - {WRONG_MODEL}
    findings = {plot: dict(found) for plot, found in findings.items()}
    for change, variables in [tried for tried in paper.tried if tried[0].name in slips][:_MOST_TRIED]:
        failed = [
            (plot, name) for plot, found in findings.items() for name in found if found[name].passed is False
        ]
        checks = _checks_under(exercise, change, variables) if failed else {}
        for plot, name in failed:
            if name in checks.get(plot, {}):
                again = plot_findings(drawings[plot], {name: checks[plot][name]})[name]
                if again.passed:
                    findings[plot][name] = PlotFinding(
                        True, f"{again.text} It follows from the slip: {change.name}."
                    )
    return findings


def _checks_under(
    exercise: Exercise, change: Change, variables: Variables
) -> dict[str, dict[str, PlotCheck]]:
    with key_may_fail(), warnings.catch_warnings(action="ignore"), asking(change):
        return exercise.plot_checks(variables)
    return {}

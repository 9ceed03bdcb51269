"""Runs an exercise's worked solution once, then draws other plots in place of the worked one."""

import contextlib
import functools
import io
import warnings

import matplotlib

from autograder.exercise import solution_regions
from autograder.exercise.blocks import Code
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.exercise.seeding import generator
from autograder.notebooks.kit.figures import describe_figure
from autograder.plots.findings import plot_findings


def run(code, names):
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(code, names)


@functools.cache
def before_the_plot(exercise_id, student="a student"):
    matplotlib.use("agg")
    exercise = load_exercise(shipped_exercises()[exercise_id])
    variables = exercise.key.draw(generator(exercise_id, "a salt", student))
    names = dict(variables)
    run("import numpy as np, pandas as pd, seaborn as sns, matplotlib.pyplot as plt", names)
    for cell in exercise.blocks:
        if isinstance(cell, Code) and cell.plot:
            return names, cell, exercise.plot_checks(variables)[cell.plot]
        if isinstance(cell, Code) and cell.role != "discussion":
            run(solution_regions.worked(cell.source), names)


def findings_on(exercise_id, code=None, student="a student"):
    """`code` follows the lines that the plot's cell gives. Without it, the worked plot is drawn."""
    names, cell, checks = before_the_plot(exercise_id, student)
    names = dict(names)
    given = cell.source.split(solution_regions.BEGIN)[0]
    run(solution_regions.worked(cell.source) if code is None else given + code, names)
    drawing = describe_figure(names[cell.plot])
    names["plt"].close("all")
    return drawing, plot_findings(drawing, checks)

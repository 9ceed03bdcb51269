"""The many ways to draw a right plot pass, and what only looks like them does not. These call no key."""

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from autograder.key import plot, words
from autograder.notebooks.kit.figures import describe_figure
from autograder.plots.drawing import valid_drawings
from autograder.plots.findings import plot_findings
from autograder.plots.labels import says

rng = np.random.default_rng(1)
cm, kg = rng.normal(170, 9, 120).round(), rng.normal(75, 12, 120).round(1)
ages = np.arange(35, 76)
high, low = (1 / (1 + np.exp(shift - ages / 20)) for shift in (4, 4.6))
b, rows = np.array([2.0, 1.5]), ["Crude", "Adjusted"]
lo, hi = b / 1.3, b * 1.3
draws = rng.normal(-0.2, 0.02, 500)
limits = np.percentile(draws, [2.5, 97.5])


def failed(code, checks):
    figure = Figure()
    exec(code, globals() | {"ax": figure.subplots(), "pd": pd, "sns": sns, "Percent": PercentFormatter})
    drawing = valid_drawings({"it": describe_figure(figure)})["it"]
    return " ".join(name for name, finding in plot_findings(drawing, checks).items() if not finding.passed)


SIZE = 'ax.set(xlabel="height_cm", ylabel="Weight, kg");'


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        (SIZE + "ax.scatter(cm + rng.uniform(-0.4, 0.4, 120), kg)", ""),
        (SIZE + "[ax.plot(x, y, 'k.') for x, y in zip(cm, kg)]", ""),
        (SIZE + "ax.figure.colorbar(ax.scatter(cm, kg, c=kg))", ""),
        (SIZE + "ax.scatter(cm / 100, kg)", "labels"),
        (SIZE + "ax.plot(cm, kg, 'o-')", "points"),
        (SIZE + "ax.scatter(kg, cm)", "points labels"),
        (SIZE + "ax.scatter(np.sort(cm), np.sort(kg))", "points"),
        (SIZE + "ax.scatter(cm, kg); ax.set_ylim(60, 90)", "points"),
        ('ax.scatter(kg, cm); ax.set(xlabel="Wt (kg)", ylabel="Ht (cm)")', "points"),
        (
            'ax.scatter(cm, kg); ax.set(xlabel="Height", ylabel="Weight", title="Weight (kg), height (cm)")',
            "",
        ),
        ('ax.scatter(cm, kg); ax.set(xlabel="Height", ylabel="Weight", title="0.5 kg for 1 cm")', "labels"),
    ],
)
def test_points_and_the_units_of_their_axes(code, fails):
    axes = words.HEIGHT, words.WEIGHT
    checks = {"points": plot.points("them", cm / 100, kg, on=axes)}
    assert failed(code, checks | {"labels": plot.axes(axes, cm / 100, kg)}) == fails


RISK = 'ax.set(xlabel="Age", ylabel="Risk (%)"); ax.yaxis.set_major_formatter(Percent(1));'
RED_AND_BLUE = RISK + 'ax.plot(ages, high, "r"); ax.plot(ages, low, "b");'


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        (RED_AND_BLUE + 'ax.legend(["Yes", "No"], title="Smoker")', ""),
        (RED_AND_BLUE + 'ax.figure.legend(["1", "0"], title="0 = non-smoker, 1 = smoker")', ""),
        (RED_AND_BLUE + 'ax.text(76, high[-1], "smokers"); ax.text(76, low[-1], "never smoked")', ""),
        (RED_AND_BLUE + 'ax.text(40, 0.4, "Smokers", c="r"); ax.text(40, 0.35, "Nonsmokers", c="b")', ""),
        (RED_AND_BLUE + 'ax.set_title("Smokers (red) and non-smokers (blue)")', ""),
        (RED_AND_BLUE + 'ax.set_title("Smokers (blue) and non-smokers (red)")', "legend"),
        (RED_AND_BLUE + 'ax.legend(["1", "0"])', "legend"),
        (RED_AND_BLUE.replace('"b"', '"r"') + 'ax.legend(["Smoker", "Non-smoker"])', "legend"),
        (RED_AND_BLUE.replace('"b"', '"r--"') + 'ax.legend(["Smoker", "Non-smoker"])', ""),
        (RED_AND_BLUE.replace("Percent(1)", '"{x:.1f}"') + 'ax.legend(["Smoker", "Non-smoker"])', "labels"),
        (RISK + 'ax.plot(ages, np.c_[high, low] ** 2); ax.legend(["Smoker", "Non-smoker"])', "curves"),
        (RISK + 'ax.plot(ages, np.c_[low, high] ** 2); ax.legend(["Smoker", "Non-smoker"])', "curves legend"),
    ],
)
def test_curves_and_their_names(code, fails):
    axes = words.AGE.without_unit, words.RISK
    groups = {words.NON_SMOKERS: low, words.SMOKERS: high}
    curves = {word: plot.curve("it", ages, risk, on=axes) for word, risk in groups.items()}
    checks = {
        "curves": plot.all_of(*curves.values()),
        "legend": plot.loosely(plot.legend("names", curves)),
        "labels": plot.axes(axes, ages, high),
    }
    assert failed(code, checks) == fails


ACROSS = 'ax.set(xscale="log", xlabel="OR"); ax.axvline(1);'
FOREST = 'ax.hlines(rows, lo, hi); ax.plot(b, rows, "o");'
THREE_VALUES = 'y=rows * 3, x=np.r_[b, lo, hi], estimator="median", errorbar=("pi", 100), capsize=0.2'


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        (ACROSS + "ax.errorbar(b, rows, xerr=[b - lo, hi - b])", ""),
        (ACROSS + "ax.errorbar(b, rows, xerr=[b - lo, hi - b], fmt='none', capsize=3)", "estimates names"),
        (ACROSS + "ax.barh(rows, b, xerr=[b - lo, hi - b])", ""),
        (f'sns.pointplot({THREE_VALUES}, linestyle="none", ax=ax);' + ACROSS, ""),
        (ACROSS + FOREST.replace("rows", "[0, 1]") + "[ax.text(b[i], i + 0.1, rows[i]) for i in (0, 1)]", ""),
        (
            'ax.errorbar(np.log(b), rows, xerr=np.log(1.3), fmt="o"); ax.axvline(0); ax.set_xlabel("OR");'
            'ax.set_xticks(np.log([1, 2, 3]), ["1", "2", "3"])',
            "",
        ),
        (ACROSS + 'ax.errorbar(b, rows, xerr=0.1, fmt="o")', "estimates"),
        (ACROSS + FOREST + "ax.set_yticks([0, 1], rows[::-1])", "names"),
        (ACROSS + FOREST + "ax.set_xlim(1.1, 3)", "line"),
        (FOREST + 'ax.set_ylabel("OR"); ax.axhline(1)', "log line label"),
    ],
)
def test_estimates_and_the_axis_that_they_are_read_on(code, fails):
    crude, adjusted = (plot.estimate("it", value, ends) for value, *ends in zip(b, lo, hi, strict=True))
    checks = {
        "estimates": plot.all_of(crude, adjusted),
        "names": plot.loosely(plot.legend("names", {words.UNADJUSTED: crude, words.ADJUSTED: adjusted})),
        "log": plot.log_axis(),
        "line": plot.reference(1),
        "label": plot.label("it", words.ODDS_RATIO),
    }
    assert failed(code, checks) == fails


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        ('ax.hist(draws, 40, histtype="stepfilled"); ax.axvspan(*limits)', ""),
        ("ax.stairs(*np.histogram(100 * draws)); ax.vlines(100 * limits, 0, 9)", ""),
        ("ax.hist(draws); ax.vlines(np.percentile(draws, [5, 95]), 0, 9)", "limits"),
        ("ax.hist(1.4 * draws + 0.08); ax.vlines(1.4 * limits + 0.08, 0, 9)", "histogram"),
    ],
)
def test_histograms_and_their_percentiles(code, fails):
    checks = {
        "histogram": plot.histogram("it", -0.2, 0.02, on=words.RISK_DIFFERENCE),
        "limits": plot.all_of(plot.percentile(2.5), plot.percentile(97.5)),
    }
    assert failed(code, checks) == fails


def test_slopes_that_are_close_are_not_parallel():
    lines = "ax.plot(ages, 90 + 0.6 * ages); ax.plot(ages[5:], 95 + {} * ages[5:])"
    assert not failed(lines.format(0.6), {"parallel": plot.parallel()})
    assert failed(lines.format(0.603), {"parallel": plot.parallel()})


@pytest.mark.parametrize(
    ("word", "fits", "does_not_fit"),
    [
        (words.per(words.YEAR), ["mmHg/yr", "for each extra year", "per 1 year"], ["per 10 years", "years"]),
        (words.per(words.BMI_UNIT), ["mmHg/(kg/m²)", "per BMI unit"], ["Slope for BMI (mmHg)"]),
        (words.per(words.YEAR, 10), ["per decade", "per 10 y"], ["per year"]),
        (
            words.MG_PER_CM2[0][1],
            ["mg/cm²", r"$\mathrm{mg\,cm^{-2}}$", r"mg$\cdot$cm$^{-2}$"],
            ["mg/dL", "g/cm2", "mg/cm³"],
        ),
        (words.ODDS_RATIO, ["aOR (log scale)", "Odds ratio"], ["log odds ratio", "fell or not"]),
        (words.WOMEN, ["Sex: F", "females"], ["Men and women", "Male"]),
        (words.UNADJUSTED, ["Age only", "sbp ~ age", "Not adjusted"], ["Age + BMI only", "Adjusted"]),
    ],
)
def test_words(word, fits, does_not_fit):
    assert [text for text in fits + does_not_fit if says(text, word)] == fits

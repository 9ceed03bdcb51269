"""The explorable figures, driven in Chromium, show the numbers that statsmodels gives."""

import html
import json
import shutil

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from axe_playwright_python.sync_playwright import Axe
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.weightstats import DescrStatsW

from tests.book.page_code import BOOK

NAMES = ["least-squares", "coverage", "leverage", "confounding", "logistic", "interaction"]
NAMES += ["overdispersion", "proportional-odds", "case-control"]
NAMES += ["hazard-ratio", "immortal-time", "competing-risks"]
PATIENTS = {"bmi": [20, 23, 26, 30, 31, 36], "glucose": [98, 119, 108, 146, 127, 140]}


class Figure:
    def __init__(self, page):
        self.page = page
        self.element = page.locator(".explorable")

    def numbers(self, *names):
        return [float(self.page.locator(f"data[data-name={name}]").get_attribute("value")) for name in names]

    def fit(self, formula):
        return smf.ols(formula, pd.DataFrame(self.element.evaluate("figure => figure.data"))).fit()

    def slide(self, **values):
        for name, value in values.items():
            self.page.locator(f"input[name={name}]").fill(str(value))

    def click(self, label):
        self.page.get_by_role("button", name=label).click()

    def handle_centre(self):
        box = self.page.locator(".explore-handle").first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    @property
    def sentence(self):
        return self.page.get_by_role("status").inner_text()


@pytest.fixture(scope="module")
def site(serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorables")
    shutil.copytree(BOOK / "_static" / "explore", folder, dirs_exist_ok=True)
    for name in NAMES:
        (folder / f"{name}.html").write_text(
            f"""<!doctype html><html lang="en"><title>{name}</title><link rel="stylesheet" href="explore.css">
            <script type="module" src="{name}.js"></script>
            <explore-{name} data-values="{html.escape(json.dumps(PATIENTS))}"></explore-{name}>""",
            encoding="utf-8",
        )
    return serve(folder)


@pytest.fixture
def show(browser, site):
    page = browser.new_page(viewport={"width": 390, "height": 900}, has_touch=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def open_figure(name):
        page.goto(f"{site}/{name}.html")
        page.wait_for_selector("data")
        return Figure(page)

    yield open_figure
    page.close()
    assert not errors


def test_t_multipliers_match_scipy(show):
    cases = [[level, df] for level in (0.8, 0.95, 0.99) for df in (1, 2, 3, 4, 9, 24, 156, 199)]
    found = show("logistic").page.evaluate(
        "async cases => { const stats = await import('./stats.js'); return cases.map(c => stats.tMultiplier(...c)); }",
        cases,
    )
    assert found == pytest.approx([stats.t.ppf((1 + level) / 2, df) for level, df in cases])


def test_least_squares_is_the_line_to_beat(show):
    figure = show("least-squares")
    fit = figure.fit("glucose ~ bmi")
    assert figure.numbers("slope", "squares", "smallest") == pytest.approx([0, fit.centered_tss, fit.ssr])
    figure.click("Show the least-squares line")
    assert figure.numbers("intercept", "slope", "squares") == pytest.approx([*fit.params, fit.ssr])
    figure.page.get_by_role("slider", name="Right end").press("Shift+ArrowUp")
    intercept, slope, squares = figure.numbers("intercept", "slope", "squares")
    assert slope > fit.params["bmi"]
    residuals = np.array(PATIENTS["glucose"]) - intercept - slope * np.array(PATIENTS["bmi"])
    assert squares == pytest.approx(residuals @ residuals)


@pytest.mark.parametrize(("size", "level"), [(5, 95), (60, 80), (200, 99)])
def test_coverage_counts_true_t_intervals(show, size, level):
    figure = show("coverage")
    figure.slide(size=size)
    figure.page.get_by_label(f"{level}%").check()
    for _ in range(4):
        figure.click("Run 100 studies")
    samples = np.array(json.loads(figure.element.evaluate("figure => JSON.stringify(figure.samples)")))
    low, high = DescrStatsW(samples.T).tconfint_mean(1 - level / 100)
    covered = np.mean((low <= 130) & (high >= 130))
    assert samples.shape == (420, size)
    assert figure.numbers("coverage", "width") == pytest.approx([covered, np.mean(high - low)])
    assert covered == pytest.approx(level / 100, abs=0.05)
    assert stats.kstest(samples.ravel(), stats.norm(130, 15).cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("place", "verdict"),
    [
        ("Typical patient", "Neither"),
        ("Unusual pressure", "A large residual"),
        ("Unusual age", "High leverage, but"),
        ("Unusual in both", "Influential"),
    ],
)
def test_leverage_and_influence(show, place, verdict):
    figure = show("leverage")
    figure.click(place)
    fit = figure.fit("sbp ~ age")
    last = fit.get_influence().summary_frame().iloc[-1]
    assert figure.numbers("leverage", "residual", "cooks", "slope") == pytest.approx(
        [last["hat_diag"], last["standard_resid"], last["cooks_d"], fit.params["age"]]
    )
    assert figure.sentence.startswith(verdict)


def test_a_handle_follows_mouse_touch_and_keys_and_stays_inside(show):
    figure = show("leverage")
    page, (x, y) = figure.page, figure.handle_centre()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y - 30)
    page.mouse.up()
    page.mouse.move(x, y)
    assert figure.handle_centre() == pytest.approx((x + 40, y - 30), abs=1)

    touch = page.context.new_cdp_session(page)
    for kind, points in [("Start", [(x + 40, y - 30)]), ("Move", [(x - 20, y + 30)]), ("End", [])]:
        fingers = [{"x": across, "y": down} for across, down in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert figure.handle_centre() == pytest.approx((x - 20, y + 30), abs=1)

    for key in ["Shift+ArrowRight", "Shift+ArrowDown"] * 12:
        page.get_by_role("slider").press(key)
    assert page.get_by_role("slider").get_attribute("aria-valuetext") == "Age 95, pressure 80 mmHg"


@pytest.mark.parametrize(
    ("role", "exposure", "true_slope", "truth"),
    [("Confounder", "bmi", "adjusted", 1.5), ("Mediator", "age", "unadjusted", 0.3 + 0.2 * 1.5)],
)
def test_adjusting_is_right_for_a_confounder_and_not_a_mediator(show, role, exposure, true_slope, truth):
    figure = show("confounding")
    figure.page.get_by_role("radio", name=role).check()
    figure.slide(ageToBmi=0.2, bmiToSbp=1.5, ageToSbp=0.3)
    slopes = [figure.fit(formula).params[exposure] for formula in (f"sbp ~ {exposure}", "sbp ~ age + bmi")]
    assert figure.numbers("unadjusted", "adjusted") == pytest.approx(slopes)
    assert figure.numbers("total", true_slope) == pytest.approx([truth, truth])
    figure.slide(ageToBmi=0)
    assert figure.numbers("unadjusted") == pytest.approx(figure.numbers("adjusted"))


@pytest.mark.parametrize(("baseline", "odds_ratio"), [(5, 2), (40, 2), (95, 0.1), (1, 10)])
def test_the_logistic_curve_gives_risks_with_that_odds_ratio(show, baseline, odds_ratio):
    figure = show("logistic")
    figure.slide(baseline=baseline, oddsRatio=odds_ratio)
    (exposed,) = figure.numbers("exposed")
    table = Table2x2([[100 * exposed, 100 * (1 - exposed)], [baseline, 100 - baseline]])
    assert table.oddsratio == pytest.approx(odds_ratio)
    assert figure.numbers("coefficient", "riskRatio", "riskDifference") == pytest.approx(
        [table.log_oddsratio, table.riskratio, exposed - baseline / 100]
    )


@pytest.mark.parametrize(("centre", "extra"), [(0, 0.2), (52, 0.2), (80, -0.3)])
def test_centring_moves_the_sex_coefficient_and_its_interval(show, centre, extra):
    figure = show("interaction")
    figure.slide(centre=centre, extraSlope=extra)
    fit = figure.fit(f"sbp ~ I(age - {centre}) * male")
    assert figure.numbers("intercept", "age", "male", "interaction") == pytest.approx(list(fit.params))
    assert "95% CI {:.1f} to {:.1f}".format(*fit.conf_int().loc["male"]).replace("-", "−") in figure.sentence


@pytest.mark.parametrize(
    ("alpha", "counts"), [(0, stats.poisson(6)), (0.5, stats.nbinom(2, 2 / 8))], ids=["Poisson", "spread"]
)
def test_overdispersion_draws_the_named_distributions(show, alpha, counts):
    figure = show("overdispersion")
    figure.slide(mean=6, alpha=alpha)
    assert counts.mean() == pytest.approx(6)
    assert figure.numbers("variance", "none", "many") == pytest.approx(
        [counts.var(), counts.pmf(0), counts.sf(14)]
    )


def test_every_cut_has_the_common_odds_ratio(show):
    figure = show("proportional-odds")
    figure.slide(oddsRatio=3)
    assert figure.numbers("cut2", "cut3", "cut4") == pytest.approx([0.9, 0.75, 0.5])


def test_only_selection_by_exposure_changes_a_case_control_odds_ratio(show):
    figure = show("case-control")
    for controls, preference in [(1, 1), (7, 1), (7, 2)]:
        figure.slide(perCase=controls, preference=preference)
        chosen = np.array([19700 * preference, 79600])
        table = Table2x2(np.column_stack([[300, 400], 700 * controls * chosen / chosen.sum()]))
        assert figure.numbers("riskRatio", "oddsRatio") == pytest.approx([table.riskratio, table.oddsratio])
        assert table.oddsratio == pytest.approx(300 / 19700 / (400 / 79600) / preference)


def test_a_hazard_ratio_gives_the_risks_and_medians_of_weibull_times(show):
    figure = show("hazard-ratio")
    figure.slide(ratio=0.4, risk=60)
    figure.page.get_by_label("Rises").check()
    scale = 5 / np.sqrt(-np.log(0.4))
    control, treated = (stats.weibull_min(2, scale=scale / np.sqrt(ratio)) for ratio in (1, 0.4))
    assert figure.numbers("riskRatio", "medianRatio") == pytest.approx(
        [treated.cdf(5) / control.cdf(5), treated.median() / control.median()]
    )


def test_immortal_time_agrees_with_a_simulated_waiting_list(show):
    figure = show("immortal-time")
    figure.slide(wait=9, ratio=1.5)
    death, offer, afterwards = np.random.default_rng(0).exponential([12, 9, 12 / 1.5], (200_000, 3)).T
    treated = offer < death
    apparent = death[~treated].mean() / (offer + afterwards)[treated].mean()
    assert figure.numbers("dieWaiting", "apparent") == pytest.approx([1 - treated.mean(), apparent], rel=0.02)


def test_competing_risks_agree_with_a_simulated_cohort(show):
    figure = show("competing-risks")
    figure.slide(disease=4, death=10)
    disease, death = np.random.default_rng(0).exponential([25, 10], (200_000, 2)).T
    shares = [disease < np.minimum(death, 20), disease < 20, death < np.minimum(disease, 20)]
    assert figure.numbers("incidence", "kaplanMeier", "dieFirst") == pytest.approx(
        np.mean(shares, axis=1), rel=0.02
    )


@pytest.mark.parametrize("name", NAMES)
def test_fits_a_phone_and_is_accessible_in_both_themes(show, name):
    page = show(name).page
    for theme in ("light", "dark"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        violations = Axe().run(page, context=".explorable").response["violations"]
        assert [violation["id"] for violation in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

"""The search leads to the section that teaches a term."""

import re

import pytest
from playwright.sync_api import expect

# What a reader types, and a pattern for the address of the section that teaches it. Some are misspelt.
TEACHING_SECTIONS = {
    "odds ratio": "ch1/risk-and-odds.html#three-ways|ch3/logistic.html#coefficients",
    "confidence interval": "ch1/uncertainty.html#.*confidence-interval",
    "p value": "ch1/uncertainty.html#.*p-value",
    "standard error": "ch1/uncertainty.html#.*standard-error",
    "least squares": "ch2/least-squares.html#least-squares",
    "R squared": "ch2/fit-and-inference.html#r2?-the-share",
    "R2": "ch2/fit-and-inference.html#r2?-the-share",
    "prediction interval": "ch2/prediction.html#two-intervals",
    "Cook's distance": "ch3/assumptions.html#.*influence",
    "dummy variable": "ch3/categorical.html#.*indicator",
    "AIC": "ch3/model-fit.html#aic",
    "likelihood ratio test": "ch3/model-fit.html#.*deviance",
    "interaction": "ch3/interactions.html",
    "collider": "ch4/causal-diagrams.html#(three-ways|.*collider)",
    "multiple imputation": "ch4/missing-data.html#multiple-imputation",
    "propensity score": "ch[45]/.*propensity",
    "NNT": "ch5/standardisation.html#.*number-needed",
    "splines": "ch6/splines.html#restricted",
    "ANCOVA": "ch7/baseline-adjustment.html#(three-analyses|.*ancova)",
    "ROC curve": "ch8/performance.html#discrimination",
    "offset": "ch10/.*#.*(offset|poisson)",
    "Mantel-Haenszel": "ch11/.*(mantel|strat)",
    "hazard ratio": "ch12/.*(cox|hazard)",
    "competing risks": "ch12/.*competing",
    "for loop": "ch1/.*loop",
    "confouding": "ch3/why-regression.html#.*compare|ch3/multiple.html#.*confounder|ch4/causal-diagrams.html#three",
    "heteroskedasticity": "ch[23]/assumptions.html#equal-variance",
    "colinearity": "ch3/multiple.html#.*overlap|ch4/selection.html#collinearity",
    "kaplan meyer": "ch12/.*kaplan",
    "logistic regresion": "ch3/logistic.html",
    "adjusted r sqared": "ch3/model-fit.html#adjusted",
    # With words that the section does not use, or uses in another form.
    "decision curve analysis": "ch8/performance.html#net-benefit",
    "how many knots": "ch6/splines.html#restricted",
    "quasi-Poisson regression": "ch10/overdispersion.html#remedy-1",
    "mean centering": "ch3/interactions.html#centre",
    "change the reference category": "ch3/categorical.html#changing",
    "exchangeable correlation structure": "ch7/clustered-data.html#generalised",
}


@pytest.fixture(scope="module")
def search(browser, site_url):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(f"{site_url}/search.html")

        def results(words):
            tab.locator("main [name=q]").fill(words)
            return tab.locator("#search-results > li")

        yield results


@pytest.mark.parametrize("words", TEACHING_SECTIONS)
def test_the_teaching_section_is_among_the_first_three(search, words):
    first = search(words).locator("h2 a").evaluate_all("(links) => links.slice(0, 3).map((a) => a.href)")
    assert any(re.search(TEACHING_SECTIONS[words], address) for address in first), first


def test_only_whole_words_are_marked_and_formulas_stay_whole(search):
    results = search("Cook's distance")
    assert {word.lower()[:4] for word in results.locator("mark").all_inner_texts()} == {"cook", "dist"}
    results = search("R squared")
    assert results.locator("math").count() > 0
    assert results.locator("math mark").count() == 0


def test_a_query_stays_text_and_an_empty_result_says_so(search):
    results = search("<zzzqqq>")
    expect(results).to_have_count(0)
    expect(results.page.locator("#search-status")).to_contain_text("Nothing was found for “<zzzqqq>”")


def test_search_starts_from_any_page_and_works_from_disk(tab, site):
    tab.goto((site / "book/index.html").as_uri())
    tab.keyboard.press("Control+k")
    tab.keyboard.type("leverage\n")
    tab.locator("#search-results h2 a").first.click()
    tab.wait_for_url("**/assumptions.html#*")
    expect(tab.locator(":target")).to_contain_text("leverage")

"""The built site in Chromium, at the width of a phone."""

import functools
import gzip
import io
import re
import unicodedata

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.site.pages import PAGES, WRITTEN, source

LESSON = "book/ch3/logistic"
EXERCISE = "book/exercises/ex3_1"
OTHER_PAGES = ["book/ch2/slides", "search", "progress"]
OPEN_EVERYTHING = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"
NEXT_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
SETTLED = f"document.fonts.ready.then(() => {NEXT_FRAMES})"
# The theme clips its article, which would hide an overflow from the width of the whole page.
LAYOUT_FAULTS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const boxes = [document.documentElement, all(".bd-article, main").at(-1), ...all(".bd-container .cell_output pre")];
    return [
        ...boxes.filter((box) => box.scrollWidth > box.clientWidth + 1),
        ...all(".bd-container .bd-article table").filter((table) => table.getBoundingClientRect().right > 390),
        ...all(".explore-widget:not(:defined)"),
    ].map((element) => element.outerHTML.slice(0, 200));
}"""
KIND_OF_ELEMENT = re.compile(
    r'<(div|details|form|table|dl|figure|a|img|input|pre)\b(?:[^<>]* class="([^"]*)")?'
)
SHOWN = """(figure) => [figure.innerText, ...[...figure.querySelectorAll("input")].map((i) => [i.value, i.checked])]"""
MOVE_EVERYTHING = """(figure) => {
    for (const button of [...figure.querySelectorAll("button")].slice(0, -1)) button.click();
    for (const radio of figure.querySelectorAll("[type=radio]")) radio.click();
    for (const handle of figure.querySelectorAll(".explore-handle"))
        handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }));
    for (const slider of figure.querySelectorAll("[type=range]")) {
        slider.value = slider.max;
        slider.dispatchEvent(new Event("input"));
    }
}"""


def serious_findings(tab):
    tab.evaluate(NEXT_FRAMES)
    violations = Axe().run(tab, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (violation["id"], violation["nodes"][0]["html"][:200], violation["nodes"][0]["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


class Phone:
    """Shows each page in one frame that is never painted, which takes a third of the work of a new tab."""

    def __init__(self, tab, site_url):
        self.tab, self.site_url = tab, site_url
        self.faults, self.requested = [], []
        tab.route(lambda url: not url.startswith(f"{site_url}/"), lambda route: route.abort())
        tab.goto(f"{site_url}/_static/")
        tab.set_content('<iframe width="390" height="800" style="border: 0; visibility: hidden"></iframe>')
        tab.on("request", lambda request: self.requested.append(request.url))
        tab.on("pageerror", lambda error: self.faults.append(str(error)))
        tab.on("console", lambda message: message.type == "error" and self.faults.append(message.text))

    def show(self, page):
        self.faults, self.requested = [], []
        frame = self.tab.frames[1]
        frame.goto(f"{self.site_url}/{page}.html")
        frame.evaluate(OPEN_EVERYTHING)
        frame.evaluate(SETTLED)
        # Files that an earlier page left in the browser's memory are used without a request.
        self.requested += frame.evaluate("performance.getEntriesByType('resource').map((file) => file.name)")
        return frame


@pytest.fixture(scope="module")
def phone(browser, site_url):
    with browser.new_context() as context:
        yield Phone(context.new_page(), site_url)


@functools.cache
def packed_size(path):
    return len(gzip.compress(path.read_bytes()))


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES])
def test_page_is_self_contained_light_and_fits_a_phone(phone, site, site_url, page):
    assert phone.show(page).evaluate(LAYOUT_FAULTS) == []
    assert phone.faults == []
    assert [url for url in phone.requested if not url.startswith(f"{site_url}/")] == []
    files = {site / url.removeprefix(f"{site_url}/").partition("?")[0] for url in phone.requested}
    weight = sum(packed_size(path) for path in files if path.suffix != ".png")
    assert 100_000 < weight < (700_000 if page == "search" else 500_000)


def pages_with_all_markup(site):
    """A few short pages that between them have every kind of element in the book."""
    texts = {page: (site / f"{page}.html").read_text(encoding="utf-8") for page in PAGES}
    kinds = {page: set(KIND_OF_ELEMENT.findall(text)) for page, text in texts.items()}
    while any(kinds.values()):
        page = max(kinds, key=lambda page: len(kinds[page]) / len(texts[page]))
        kinds = {other: kinds[other] - kinds[page] for other in kinds}
        yield page


def test_every_kind_of_content_is_accessible(tab, site, site_url):
    for page in [*pages_with_all_markup(site), *OTHER_PAGES]:
        tab.goto(f"{site_url}/{page}.html")
        tab.evaluate(OPEN_EVERYTHING)
        assert serious_findings(tab) == [], page


@pytest.mark.parametrize(("page", "scheme"), [("book/index", "light"), (LESSON, "dark"), (EXERCISE, "dark")])
def test_both_themes_are_accessible_on_a_desktop(tab, site_url, page, scheme):
    tab.set_viewport_size({"width": 1400, "height": 900})
    tab.emulate_media(color_scheme=scheme)
    tab.goto(f"{site_url}/{page}.html")
    expect(tab.locator("html")).to_have_attribute("data-theme", scheme)
    tab.evaluate(OPEN_EVERYTHING)
    tab.evaluate(
        "document.querySelectorAll('.selfcheck-option').forEach((o) => o.classList.add('selfcheck-tried'))"
    )
    assert serious_findings(tab) == []
    expect(tab.locator(".search-button__button:visible")).to_have_count(1)


def test_the_phone_menu_leads_to_other_chapters(tab, site_url):
    tab.goto(f"{site_url}/")
    tab.wait_for_url("**/book/index.html")
    tab.locator(".primary-toggle:visible").click()
    tab.locator("dialog[open]").get_by_role("link", name="Glossary").click()
    expect(tab.locator("h1")).to_contain_text("Glossary")


def test_choosing_r_switches_the_code_the_stubs_and_the_hints_on_every_page(tab, site_url):
    tab.goto(f"{site_url}/{LESSON}.html")
    expect(tab.locator(".highlight-r:visible")).to_have_count(0)
    tab.locator(".code-tabs:visible").first.get_by_role("button", name="R").click()
    tab.goto(f"{site_url}/{EXERCISE}.html")
    expect(tab.locator(".highlight-r:visible", has_text="slope <- NA")).to_have_count(1)
    tab.evaluate(OPEN_EVERYTHING)
    assert tab.locator(".highlight-r:visible").count() == tab.locator(".languages").count() > 6
    expect(tab.locator(".highlight-python:visible, .hint:visible:has-text('model.params')")).to_have_count(0)


def test_a_phone_gets_figures_of_its_own_width_and_every_number_of_a_wide_table(tab, site_url):
    tab.goto(f"{site_url}/book/ch2/fit-and-inference.html")
    parts = tab.locator("table[hidden] + .table-rearranged:has(table)").first
    whole = parts.locator("xpath=preceding-sibling::table[1]")
    assert set(parts.locator("td").all_text_contents()) == set(whole.locator("td").all_text_contents())
    coefficients = tab.locator(".table-rearranged table", has_text="0.975]").first
    assert "[0.025" in coefficients.inner_text() and "Intercept" in coefficients.inner_text()
    image = tab.locator("picture.stacked img").first
    image.click()
    assert image.evaluate("(image) => image.currentSrc").endswith("-narrow.png")
    assert tab.locator("dialog.enlarged img").bounding_box()["width"] >= 720


def test_maths_is_set_in_the_shipped_font(tab, site_url):
    tab.goto(f"{site_url}/{LESSON}.html")
    loaded = "document.fonts.ready.then((all) => [...all].filter((f) => f.status == 'loaded').map((f) => f.family))"
    assert "Book Maths" in " ".join(tab.evaluate(loaded))
    assert tab.locator(".equation math mfrac:visible").count() > 0


def test_print_keeps_the_lesson_and_drops_the_controls(tab, site_url):
    tab.goto(f"{site_url}/{LESSON}.html")
    expect(tab.locator(".explore-fallback:visible")).to_have_count(0)
    tab.emulate_media(media="print")
    expect(tab.locator("h1:visible")).to_have_count(1)
    expect(tab.locator(".explore-fallback a").first).to_be_visible()
    expect(tab.locator("button:visible, nav:visible, .explore-widget:visible")).to_have_count(0)


def test_folded_text_is_printed(tab, site_url):
    tab.goto(f"{site_url}/book/ch2/least-squares.html")
    fold = tab.locator(".sd-dropdown").first
    last_words = re.findall(r"[a-z]+ [a-z]+ [a-z]+", fold.locator("p").last.text_content())[-1]
    printed = "".join(page.extract_text() for page in PdfReader(io.BytesIO(tab.pdf())).pages)
    assert last_words.replace(" ", "") in "".join(unicodedata.normalize("NFKC", printed).split())
    expect(fold).not_to_have_attribute("open", "")


def test_reset_restores_every_explorable(tab, site_url):
    for page in [page for page in WRITTEN if "{explore}" in source(page)]:
        tab.goto(f"{site_url}/{page}.html")
        for figure in tab.locator(".explorable").all():
            at_first = figure.evaluate(SHOWN)
            figure.evaluate(MOVE_EVERYTHING)
            assert figure.evaluate(SHOWN) != at_first, page
            figure.get_by_role("button", name="Reset").click()
            assert figure.evaluate(SHOWN) == at_first, page


def test_the_leverage_figure_says_when_the_line_tilts(tab, site_url):
    tab.goto(f"{site_url}/book/ch3/assumptions.html")
    figure = tab.locator("explore-leverage")
    figure.evaluate("(figure) => (Object.assign(figure.patient, { x: 36, y: 180 }), figure.update())")
    expect(figure.get_by_role("status")).to_contain_text("tilt the line. The slope goes from 0.60 to 0.25.")


def test_without_scripts_an_explorable_points_to_its_still_figure(browser, site_url):
    with browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto(f"{site_url}/{LESSON}.html")
        expect(tab.locator(".explore-fallback a").first).to_be_visible()


def test_questions_and_explorables_work_when_the_site_is_opened_from_disk(tab, site):
    tab.goto((site / f"{LESSON}.html").as_uri())
    expect(tab.locator("explore-logistic svg").first).to_be_visible()
    form = tab.locator(".selfcheck:has(.selfcheck-right)").first
    form.locator(".selfcheck-right input").check()
    form.get_by_role("button").click()
    expect(form.get_by_role("status")).to_contain_text("Correct.")

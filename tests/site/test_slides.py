"""Each chapter's deck, as a lecturer uses it."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.site.pages import WRITTEN, article, parsed

CHAPTERS = [
    page.removesuffix("/index") for page in WRITTEN if page.startswith("book/ch") and page.endswith("/index")
]
TOO_FULL = """() => {
    dispatchEvent(new Event("beforeprint"));
    const isTooFull = (s) => s.scrollHeight > s.clientHeight + 1 || s.style.getPropertyValue("--scale") < 0.6;
    return [...document.querySelectorAll(".slide")].filter(isTooFull).map((s) => s.id);
}"""


@pytest.fixture
def deck(tab, site_url):
    def show(chapter, having="h1"):
        tab.set_viewport_size({"width": 1920, "height": 1080})
        tab.goto(f"{site_url}/{chapter}/slides.html")
        name = tab.locator(f".slide:has({having})").first.get_attribute("id")
        tab.evaluate("(name) => (location.hash = name)", name)
        expect(tab.locator(f"#{name}")).to_be_visible()
        return tab.locator(f"#{name}")

    return show


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_chapter_has_a_deck_whose_slides_fit_in_large_type(tab, deck, chapter):
    deck(chapter)
    assert tab.locator(".slide").count() >= 15
    assert tab.evaluate(TOO_FULL) == []


def test_slides_are_the_written_ones_or_else_cut_from_the_page(site):
    titles = [title.text for title in parsed(site / "book/ch2/slides.html").select(".slide h2")]
    written = [title.text for title in article(site, "book/ch2/least-squares").select(".slide-title")]
    assert written and [title for title in titles if title in written][: len(written)] == written
    deck, page = parsed(site / "book/ch3/slides.html"), article(site, "book/ch3/logistic")
    for selector, attribute in (("img", "src"), (".selfcheck-question", "id")):
        shown = {tag[attribute] for tag in deck.select(selector)}
        assert set() < {tag[attribute] for tag in page.select(selector)} <= shown


@pytest.mark.parametrize("control", [".explore-handle", "[type=range]", "[type=radio]", "[type=text]"])
def test_the_arrow_keys_still_turn_the_slide_after_a_click(tab, deck, control):
    slide = deck("book/ch3", control)
    slide.locator(control).first.click()
    tab.keyboard.press("ArrowRight")
    expect(slide).to_be_hidden()


def test_an_explorable_fills_a_large_screen_and_a_handout_has_one_sheet_for_each_slide(tab, deck):
    assert deck("book/ch2", ".explorable").locator(".explorable").bounding_box()["width"] > 1500
    assert (
        len(PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True))).pages) == tab.locator(".slide").count()
    )

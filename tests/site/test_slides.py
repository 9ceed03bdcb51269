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
    const isTooFull = (s) => s.style.getPropertyValue("--scale") < 0.65;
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


def test_each_page_links_to_its_part_of_the_deck_which_holds_its_written_slides(site):
    address = parsed(site / "book/ch3/logistic.html").select_one(".tool-slides")["href"]
    opening = parsed(site / "book/ch3/slides.html").select_one(address.removeprefix("slides.html"))
    written = [title.text for title in article(site, "book/ch3/logistic").select(".slide-title")]
    following = [slide.h2.text for slide in opening.find_next_siblings(limit=len(written) + 1)]
    assert opening.h2.text == "Logistic regression" and opening.select("li")
    assert written and following == [*written, "Summary"]


def test_no_slide_block_is_left_on_a_page_as_text(site):
    assert [
        page for page in WRITTEN if "{slide}" in (site / f"{page}.html").read_text(encoding="utf-8")
    ] == []


def test_a_slide_shows_the_exhibit_above_it_without_the_caption_or_the_r_code(site):
    slides = {
        slide.h2.text: slide for slide in parsed(site / "book/ch1/slides.html").select(".slide:has(h2)")
    }
    figure = slides["Plot before you fit"]
    assert figure.img["src"].endswith(
        article(site, "book/ch1/python").select_one("#ch1-first-plot img")["src"]
    )
    assert not figure.figcaption
    code = slides["A model formula: outcome ~ predictors"].text
    assert "smf.ols" in code and "Intercept" in code and "lm(" not in code


@pytest.mark.parametrize("control", [".explore-handle", "[type=range]", "[type=radio]", "[type=text]"])
def test_the_arrow_keys_still_turn_the_slide_after_a_click(tab, deck, control):
    slide = deck("book/ch3", control)
    slide.locator(control).first.click()
    tab.keyboard.press("ArrowRight")
    expect(slide).to_be_hidden()


def test_a_long_question_still_fits_when_it_has_been_answered(deck):
    slide = deck("book/ch4", ".selfcheck-question:has-text('Frailty was not recorded')")
    slide.locator(".selfcheck-right input").check()
    slide.get_by_role("button", name="Check").click()
    feedback = slide.locator(".selfcheck-feedback").bounding_box()
    assert feedback["y"] + feedback["height"] <= slide.locator(".slide-foot").bounding_box()["y"]


def test_an_explorable_fills_a_large_screen_and_a_handout_has_one_sheet_for_each_slide(tab, deck):
    assert deck("book/ch2", ".explorable").locator(".explorable").bounding_box()["width"] > 1500
    assert (
        len(PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True))).pages) == tab.locator(".slide").count()
    )

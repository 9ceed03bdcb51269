import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.desk.marker import PLOT, WRITTEN, clinreg
from tests.grading.helper import EXERCISE, results

expect.set_options(timeout=60_000)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 650})
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert errors == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def visit(page, address, code, name=WRITTEN):
    page.goto("about:blank")
    page.goto(f"{address}#answers/{name}/{code}")
    page.wait_for_selector(f"[data-code='{code}']")


def saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")


def scores(course, name):
    return [student.marks[name].score for student in results(course).values() if student.marks]


def test_a_class_is_marked_by_keyboard_with_nothing_loaded_from_outside(page, server, course, ana):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.address)
    page.wait_for_selector(".columns")
    press(page, "g")
    expect(page.locator(".tile")).to_have_count(4)
    press(page, "x", "Enter", "u")
    saved(page)
    assert scores(course, PLOT) == [None] * 5
    for tiles in (3, 1):
        expect(page.locator(".tile")).to_have_count(tiles)
        press(page, "Enter")
    press(page, "g")
    page.wait_for_selector(".columns")
    press(page, "Enter", "q")

    by_code = {code: student for student, code in ana.codes.items()}
    keys = {"s4001": ["2"], "s4002": [], "s4003": ["f", "a"], "s4004": [], "s4005": ["Enter", "0"]}
    for code in ana.listing["works"]:
        page.wait_for_selector(f"[data-code='{code}']")
        assert page.evaluate(
            "[...document.querySelectorAll('html, .body')].every(e => e.scrollHeight <= e.clientHeight)"
        )
        if by_code[code] == "s4005":
            assert "<script>window.ran = 1</script>" in page.inner_text(".written")
            press(page, "v")
            expect(page.locator("dialog")).to_contain_text("window.ran = 2")
            assert page.locator("main a[href], dialog a[href], main script, img[src=x]").count() == 0
            press(page, "v")
        press(page, *keys[by_code[code]], "Enter")
    saved(page)

    assert (scores(course, PLOT), scores(course, WRITTEN)) == ([2, 2, 2, 2, 1], [2, 1, 2, 0, 0])
    expect(page.get_by_role("button", name="Look at 1 flagged answer")).to_be_visible()
    assert page.evaluate("window.ran") is None and "s400" not in page.inner_text("body")
    assert all(url.startswith((server.address, "data:")) and "called-by" not in url for url in requests)


def test_a_typed_mark_means_what_was_typed(page, server, course, ana):
    visit(page, server.address, ana.codes["s4001"])
    for text, problem in {"1/2": "without a slash", "5": "from 0 to 2", "1,5,": "is not a number"}.items():
        page.fill("#typed", text)
        press(page, "Enter")
        expect(page.locator("#standing")).to_contain_text(problem)
    page.fill("#typed", "0,5")
    page.hover("#typed")
    page.mouse.wheel(0, 300)
    page.keyboard.down("Enter")
    for _ in range(5):  # The key is held down.
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    saved(page)
    assert scores(course, WRITTEN) == [0.5, None, None, None, None]

    page.click("#tab-students")
    press(page, "n")
    page.locator("#search").press_sequentially("rivera")
    press(page, "Enter")
    page.get_by_role("button", name="Override Intercept").click()
    page.get_by_label("Extra credit").fill("0,5")
    press(page, "Enter")
    expect(page.locator(".result")).to_contain_text("With 0.5 extra")
    assert scores(course, "intercept")[0] == 1.5


def test_nothing_is_lost_to_a_reload_or_a_stopped_server(page, server, course, ana):
    visit(page, server.address, ana.codes["s4001"])
    press(page, "2", "c")
    page.keyboard.type("Half a **thought**")
    page.reload()
    expect(page.locator("#comment")).to_have_value("Half a **thought**")
    expect(page.locator(".preview strong")).to_have_text("thought")
    expect(page.locator("#standing")).to_have_text("2 of 2Not confirmed")

    server.stop()
    press(page, "Enter")
    expect(page.locator("#alerts")).to_contain_text("Not saved: 1 change")
    assert scores(course, WRITTEN)[0] is None
    server.start()
    page.on("dialog", lambda dialog: dialog.accept())
    visit(page, server.address, ana.codes["s4002"])
    press(page, "c", "ArrowDown", "Enter", "Enter")
    saved(page)
    marks = [results(course)[student].marks[WRITTEN] for student in ("s4001", "s4002")]
    assert [(mark.score, mark.comment) for mark in marks] == [
        (2, "Half a **thought**"),
        (1, "Half a **thought**"),
    ]


def test_a_refused_mark_is_shown_beside_the_one_that_stands(page, server, course, ana):
    visit(page, server.address, ana.codes["s4001"])
    ana.give("s4001", ticks=[])
    press(page, "a", "Enter")
    expect(page.locator("#alerts")).to_contain_text("changed by ana")
    page.get_by_role("button", name="Look at it").click()
    expect(page.locator("#standing")).to_have_text("0 of 2Saved")
    page.get_by_role("button", name="Use this").click()
    press(page, "Enter")
    saved(page)
    assert scores(course, WRITTEN)[0] == 2


def test_rubrics_and_comments_are_edited_everywhere_and_the_edits_undone(page, server, course, ana):
    for student in ("s4001", "s4002"):
        ana.give(student, ticks=["1"], comment="Units?")
    visit(page, server.address, ana.codes["s4003"])
    press(page, "e")
    page.get_by_label("Points of item 1").fill("0,5")
    expect(page.locator("dialog")).to_contain_text("Saving changes 2 marks")
    press(page, "Enter")
    expect(page.locator("#said")).to_contain_text("2 marks changed")
    page.click("#reword-0")
    page.get_by_label("The comment", exact=True).fill("Give the units.")
    page.get_by_role("button", name="Change it on 2 answers").click()
    saved(page)
    mark = results(course)["s4002"].marks[WRITTEN]
    assert (mark.score, mark.comment) == (0.5, "Give the units.")

    press(page, "u", "u")
    expect(page.locator("#said")).to_contain_text("The rubric is as it was")
    mark = results(course)["s4002"].marks[WRITTEN]
    assert (mark.score, mark.comment) == (1, "Units?")
    press(page, "/")
    page.keyboard.type("signed")
    page.wait_for_selector(f"[data-code='{ana.codes['s4001']}']")
    expect(page.locator(".sheet .bar")).to_contain_text("1 of 1")


def test_a_pack_works_from_disk_and_keeps_its_marks(page, course, ana, tmp_path):
    clinreg("mark", EXERCISE, "--pack", tmp_path, "--markers", "bea")
    page.context.set_offline(True)
    address = (tmp_path / f"{EXERCISE}-bea.html").as_uri()
    visit(page, address, ana.codes["s4005"])
    press(page, "2", "Enter")
    visit(page, address, ana.codes["s4005"])
    expect(page.locator("#standing")).to_have_text("1 of 2Kept in this browser")
    expect(page.locator("#saving")).to_contain_text("Not yet in a file")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my marks").click()
    assert "bea: 1 taken" in clinreg("mark", EXERCISE, "--merge", download.value.path())
    assert scores(course, WRITTEN) == [None, None, None, None, 1]
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_screen_is_accessible(page, server, ana, scheme):
    def check(selector):
        page.wait_for_selector(selector)
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()

    ana.give("s4002", ticks=["1"], comment="Units?")
    page.emulate_media(color_scheme=scheme)
    visit(page, server.address, ana.codes["s4003"])
    check(".numbers")
    for key, selector in {"v": "dialog .cell", "e": "dialog form"}.items():
        press(page, key)
        check(selector)
        press(page, "Escape")
    press(page, "q", "g", "n")
    check(".tile")
    for screen, selector in {"held": ".copies .cell", "history": "table"}.items():
        page.click(f"#tab-{screen}")
        check(selector)
    page.click("#tab-students")
    page.get_by_role("button", name="s4004").click()
    check(".result")


def test_the_gallery_and_the_search_of_a_large_class_wait_for_what_the_listing_left_out(page, server):
    def as_for_a_large_class(route):
        listing = route.fetch().json()
        for row in (row for question in listing["questions"] for row in question["rows"][1:]):
            del row["group"], row["text"]
        route.fulfill(json=listing)

    page.route("**/listing", as_for_a_large_class)
    page.goto(f"{server.address}#gallery/{PLOT}/")
    expect(page.locator(".tile")).to_have_count(4)
    press(page, "g", "q", "/")
    page.keyboard.type("window.ran")
    expect(page.locator(".sheet")).to_contain_text("1 of 1")


def test_held_work_is_decided_only_as_the_page_shows_it(page, server, course, resubmit):
    def open_held_work():
        page.click("#tab-held")
        page.click("#ask-names")
        page.wait_for_selector(".copies .cell")

    page.goto(server.address)
    open_held_work()
    resubmit("s4006", "A second try.")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".detail [role=alert]")).to_contain_text("Reload the page")
    assert results(course)["s4006"].status == "held"
    page.reload()
    open_held_work()
    page.get_by_role("button", name="Dismiss").click()
    page.get_by_role("button", name="Bring back").click()
    page.locator("article", has_text="A second try.").get_by_role("button").click()
    expect(page.get_by_role("heading", name="No work is held")).to_be_visible()
    assert results(course)["s4006"].status == "needs_marking"

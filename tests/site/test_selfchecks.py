"""Answers self-checks on a small page whose right answers are known here."""

import pytest
from playwright.sync_api import expect

from tests.site.small_book import SmallBook

QUESTIONS = """
```{selfcheck}
Which is {eval}`f"{-6 / 2:.0f}"` squared?

- [ ] Minus $9$

  Two minus signs cancel.
- [x] Nine

  It is three times three.
```

```{selfcheck}
:answer: 1250.5
:tolerance: 0.1
What is half of 2501?

Divide by two.
```

```{selfcheck}
:answer: 0.25
:tolerance: 0.005
:unit: proportion
What share is explained?

- [0.75] That is the share left *unexplained*.
- [6000 ± 5] That is a sum of squares.

A quarter.
```

```{selfcheck}
:answer: 19.6
:unit: mmHg
:plus-minus:
How far does it reach?

Twice ten, nearly.
```

```{selfcheck}
:answer: 12
:unit: %
What is the risk?

Twelve in a hundred.
```
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory, serve):
    book = SmallBook(tmp_path_factory.mktemp("questions"))
    book.write("quiz", QUESTIONS)
    book.build()
    return f"{serve(book.out)}/book/ch1/quiz.html"


def test_a_choice_is_answered_by_keyboard_and_explains_only_what_was_tried(tab, address):
    tab.goto(address)
    form = tab.locator(".selfcheck").first
    status = form.get_by_role("status")
    expect(form.get_by_role("radiogroup")).to_have_accessible_name("Which is −3 squared?")
    form.get_by_role("button").click()
    expect(status).to_have_text("Choose an answer first.")
    form.get_by_role("radio").first.focus()
    tab.keyboard.press("Space")
    tab.keyboard.press("Enter")
    expect(status).to_contain_text("Not quite")
    expect(form.locator(".selfcheck-why:visible")).to_have_text("Two minus signs cancel.")
    tab.keyboard.press("ArrowDown")
    expect(status).to_be_empty()
    tab.keyboard.press("Enter")
    expect(status).to_contain_text("Correct.")
    expect(status).to_contain_text("three times three")


def test_numbers_are_read_as_people_type_them(tab, address):
    tab.goto(address)
    form = tab.locator(".selfcheck").nth(1)
    replies = {
        "": "Type a number",
        "0x10": "Type the number alone",
        "12 50.5": "Type a number",
        "±1250.5": "without ±",
        "1250.5%": "not as a percentage",
        "1/0": "Type a number",
        "1250.7": "Not quite. Try again",
        "−1250.5": "Check the sign",
        "12.505": "100 times too small",
    }
    for typed, reply in (
        replies
        | dict.fromkeys(
            ["1250.6", " 1,250.5", "1250,5", "1 250.4", "1.250,5", "2501/2", "１２５０.５"], "Correct."
        )
    ).items():
        form.get_by_label("Your answer").fill(typed)
        form.get_by_role("button").click()
        expect(form.get_by_role("status")).to_contain_text(reply)
        assert form.get_by_text("Divide by two.").is_visible() == (reply == "Correct.")


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        (
            "What share",
            dict.fromkeys(["0.25", "25%", "25 per cent", "1/4", "0,250"], "Correct.")
            | {"0.25%": "100 times too small", "25": "100 times too large", "0.25 kg": "number alone"}
            | {"75%": "share left unexplained", "6,003": "sum of squares", "0.25 or 0.75": "number alone"},
        ),
        (
            "How far",
            dict.fromkeys(["19.6 mmHg", "19.6mm hg", "±19.6", "+/- 19.6 mmHg"], "Correct.")
            | {"19.6 kPa": "answer in mmHg", "19.6%": "answer in mmHg"},
        ),
        (
            "What is the risk",
            {"12": "Correct.", "12 %": "Correct.", "0.12": "too small", "0.12%": "too small"},
        ),
    ],
)
def test_units_and_percentages_count_and_slips_are_named(tab, address, question, replies):
    tab.goto(address)
    form = tab.locator(".selfcheck", has_text=question)
    for typed, reply in replies.items():
        form.get_by_label("Your answer").fill(typed)
        tab.keyboard.press("Enter")
        assert reply in form.get_by_role("status").inner_text(), typed


def test_a_choice_explains_itself_without_scripts(browser, address):
    with browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto(address)
        tab.get_by_label("Nine").check()
        expect(tab.locator(".selfcheck-why:visible")).to_have_text("It is three times three.")


def test_answers_are_kept_counted_gathered_and_cleared(tab, address):
    tab.goto(address)
    tab.get_by_label("Nine").check()
    tab.keyboard.press("Enter")
    tab.get_by_label("Your answer").first.fill("7")
    tab.keyboard.press("Enter")
    tab.reload()
    expect(tab.get_by_label("Nine")).to_be_checked()
    expect(tab.get_by_label("Your answer").first).to_have_value("7")
    expect(tab.locator("[data-result=right]")).to_have_count(1)
    expect(tab.locator("nav a.current .progress-badge")).to_contain_text("1/5")

    tab.goto(address.replace("book/ch1/quiz", "progress"))
    counts, gathered = tab.locator("#progress-counts td"), tab.locator("#review-questions .selfcheck")
    expect(counts).to_have_text(["1", "1", "3"])
    expect(gathered).to_contain_text(["half of 2501"])
    gathered.get_by_label("Your answer").fill("1250.5")
    tab.keyboard.press("Enter")
    expect(counts).to_have_text(["2", "0", "3"])
    tab.locator("#review-choice").select_option(index=1)
    expect(gathered).to_have_count(3)

    tab.once("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Clear my answers").click()
    expect(counts).to_have_text(["0", "0", "5"])
    tab.goto(address)
    expect(tab.locator(".progress-badge, [data-result]")).to_have_count(0)

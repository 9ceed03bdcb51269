"""Every R tab of the chapters runs, and prints the numbers that the Python tab beside it shows."""

import json
import re
from decimal import Decimal

import pytest

from tests.book.page_code import BLOCK, BOOK, python_tabs

DECIMAL = re.compile(r"-?\d+(?:\.\d+(?:e[-+]\d+)?|e[-+]\d+)")
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?")
R_CODE = {
    f"{path.parent.name}/{path.stem}": [
        code for kind, code in BLOCK.findall(path.read_text(encoding="utf-8")) if kind == "r"
    ]
    for path in sorted(BOOK.glob("ch*/*.md"))
}
TABS = {page: tabs for page, tabs in R_CODE.items() if tabs}
NEW_TAB = "\n@@@ "


@pytest.fixture(scope="module")
def r_output(rscript):
    """What each tab prints, by page. The pages share one R process, but no variables or attached packages."""
    script = ["options(warn = 2, width = 200)", "pdf(NULL)", "attached <- search()"]
    for page, tabs in TABS.items():
        script.append("page <- new.env()")
        for code in tabs:
            script.append(f"cat({json.dumps(NEW_TAB + page + chr(10))})")
            # source() shows only what is printed, as when a reader runs the tab as a script.
            script.append(
                f"tryCatch(source(textConnection({json.dumps(code)}), local = page), "
                'error = function(e) cat("R failed:", conditionMessage(e)))'
            )
        script.append("for (name in setdiff(search(), attached)) detach(name, character.only = TRUE)")
    printed = {page: [] for page in TABS}
    for part in rscript("\n".join(script), cwd=BOOK / "ch1").split(NEW_TAB)[1:]:
        page, _, text = part.partition("\n")
        printed[page].append(text)
    return printed


def not_printed(python, r):
    """The decimals in Python's output that are not in R's, to the digits shown or to four figures."""
    in_r = [float(number) for number in NUMBER.findall(r)]

    def is_in_r(number):
        last_digit = 10.0 ** Decimal(number).as_tuple().exponent
        # R prints every tiny p-value as "< 2.2e-16".
        allowed = max(0.6 * last_digit, 5e-4 * abs(float(number)), 1e-15)
        return any(abs(float(number) - value) <= allowed for value in in_r)

    results = re.sub(r"\[0\.025 +0\.975\]", "", python)  # These are two headings of statsmodels' table.
    return [number for number in DECIMAL.findall(results) if not is_in_r(number)]


def test_a_different_number_is_noticed():
    assert not_printed("OR 1.89, CI 1.43 to 2.48, b -0.52", "1.8860 1.4412 2.4794 0.52") == ["1.43", "-0.52"]


@pytest.mark.parametrize("page", TABS)
def test_r_prints_the_python_numbers(page, r_output):
    for python, r in zip(python_tabs(page), r_output[page], strict=True):
        assert "R failed:" not in r, r
        assert not not_printed(python, r), f"{python}\n{r}"
    assert DECIMAL.search("".join(python_tabs(page))), "the tabs show no result to compare"

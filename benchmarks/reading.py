"""What readers, students and the book's authors wait for.

Usage: python -m benchmarks.reading
"""

import gzip
import io
import os
import shutil
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import sync_playwright

from autograder.content import content_root
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.notebooks.practice import practice_notebook
from benchmarks.timing import compile_bytecode, print_header, print_row, seconds

PAGE = "book/ch3/logistic"
SEARCHES = ["hazard ratio", "confouding", "number needed to treat", "residual plot", "missing at random"]


def slowest_check() -> float:
    """A wrong answer is compared with every known mistake, so it is the slowest kind."""
    times = []
    for folder in shipped_exercises().values():
        exercise = load_exercise(folder)
        names: dict[str, Any] = {}
        exec(
            next(cell for cell in practice_notebook(exercise)["cells"] if cell["id"] == "setup")["source"],
            names,
        )
        for name, question in exercise.practice_questions.items():
            names[name] = (-9, -8) if question.kind == "interval" else -9
            with redirect_stdout(io.StringIO()):
                began = time.perf_counter()
                names["check"](name)
                times.append(time.perf_counter() - began)
    return max(times)


def page_load(page: Path) -> str:
    requested = set()
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.on("request", lambda request: requested.add(Path(url2pathname(urlsplit(request.url).path))))
        tab.goto(page.as_uri(), wait_until="networkidle")
        took = tab.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart") / 1000
    size = sum(len(gzip.compress(path.read_bytes())) for path in requested if path.suffix != ".png")
    return f"{took:.2f} s; {size / 1000:.0f} KB gzipped, figures aside"


def searching(site: Path) -> str:
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        times, began = [], time.perf_counter()
        tab.goto((site / "search.html").as_uri())
        for words in SEARCHES:
            tab.locator("main [name=q]").fill(words)
            tab.locator("#search-results h2").first.wait_for()
            times.append(time.perf_counter() - began)
            began = time.perf_counter()
    return f"{times[0]:.2f} s to the first result; then {max(times[1:]):.2f} s at most"


def time_the_book(copy: Path) -> None:
    """Builds a copy of the checkout, so that the edit touches no real page."""
    shutil.copytree(content_root(), copy, ignore=shutil.ignore_patterns(".*", "_build", "demo", "tests"))
    build = ("python", "-m", "autograder", "book")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    print_row("Clean build on one core", f"{seconds(copy, *build, '--out', copy.with_name('serial')):.0f} s")
    os.sched_setaffinity(0, cores)
    print_row("Clean build of the book", f"{seconds(copy, *build):.0f} s")
    with (copy / f"{PAGE}.md").open("a") as page:
        page.write("\nOne more sentence.\n")
    print_row("Rebuild after one edit", f"{seconds(copy, *build):.1f} s")
    print_row("A long page loads from disk in Chromium", page_load(copy / f"_build/html/{PAGE}.html"))
    print_row("Search, from opening its page", searching(copy / "_build/html"))
    print_row("Adding the PDF", f"{seconds(copy, *build, '--pdf'):.0f} s")
    print_row("`clinreg demo`", f"{seconds(copy, 'clinreg', 'demo'):.0f} s")


if __name__ == "__main__":
    compile_bytecode()
    print_header("What", "Time")
    print_row("The slowest practice check", f"{slowest_check() * 1000:.1f} ms")
    with tempfile.TemporaryDirectory() as scratch:
        time_the_book(Path(scratch, "checkout"))

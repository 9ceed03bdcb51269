"""Marks a graded class at the desk in Chromium, taking each suggestion, and counts the keys and the waiting.

    python -m benchmarks.marking COURSE ID [MOST_ANSWERS]

It works on a copy of the course.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

READING_MS = 200  # Far quicker than a person, to show whether fetching keeps ahead.
# From the press of Enter to the frame that shows the next answer.
TIMER = """addEventListener("keydown", event => {
  const start = performance.now();
  const shown = () => document.querySelector(".columns, .empty h2")
    ? (window.waits ??= []).push(performance.now() - start) : requestAnimationFrame(shown);
  if (event.key === "Enter") requestAnimationFrame(shown);
}, true)"""
FITS = "[...document.querySelectorAll('html, .body')].every(each => each.scrollHeight <= each.clientHeight)"


def mark_screens(page: Page, most: int) -> tuple[int, int, int]:
    """Gives the number of screens, of keys, and of screens that needed scrolling."""
    screens = keys = scrolled = 0
    while (
        screens < most and page.wait_for_selector(".columns, .empty h2") and page.locator(".columns").count()
    ):
        page.wait_for_timeout(READING_MS)
        scrolled += not page.evaluate(FITS)
        for key in ["0", "Enter"] if "–" in page.inner_text(".score") else ["Enter"]:
            page.keyboard.press(key)
            keys += 1
        screens += 1
    return screens, keys, scrolled


def mark_class(page: Page, most: int) -> None:
    for label in page.locator(".question span:first-child").all_inner_texts():
        for screen in ("gallery", "one at a time"):
            page.keyboard.press("g")
            screens, keys, scrolled = mark_screens(page, most)
            if waits := page.evaluate("window.waits?.splice(0)"):
                print(
                    f"{label}, {screen}: {screens} screens, {keys} keys, {scrolled} to scroll; the next came in "
                    f"{statistics.median(waits):.0f} ms (median) and {max(waits):.0f} ms at most"
                )
        page.keyboard.press("q")


def main(course: str, exercise_id: str, most: str = "1000") -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root = shutil.copytree(course, Path(scratch, "course"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 680})
        page.set_default_timeout(300_000)
        page.add_init_script(TIMER)
        command = [sys.executable, "-m", "autograder", "mark", exercise_id, "--no-browser", "--port", "0"]
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                assert server.stdout
                page.goto(re.findall(r"http\S+", server.stdout.readline())[0])
                page.wait_for_selector(".columns")
                print(f"From the command to the first answer: {time.perf_counter() - started:.1f} s")
                mark_class(page, int(most))
            finally:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])

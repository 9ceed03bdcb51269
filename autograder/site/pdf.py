"""Prints the book's one-page version to a PDF, with a browser that is already on the computer."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.errors import UserError

PRINTABLE = "print.html"
PDF = "_downloads/book.pdf"
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"${ProgramFiles}\Google\Chrome\Application\chrome.exe",
    r"${ProgramFiles(x86)}\Microsoft\Edge\Application\msedge.exe",
)
PAGE_NUMBER = re.compile(r'(<span class="page-number" data-of="([^"]+)">)0')
SECONDS_ALLOWED = 1200
# Tags serve screen readers and the outline. They take time to write, and the draft has no use for them.
DRAFT, FINISHED = "--disable-pdf-tagging", "--generate-pdf-document-outline"


def find_browser() -> str:
    for name in BROWSERS:
        if path := shutil.which(os.path.expandvars(name)):
            return path
    raise UserError(
        "The PDF is printed by Chrome, Chromium or Edge, and none of them was found.",
        "Install one, or build without --pdf.",
    )


def print_book(browser: str, site: Path) -> bytes:
    """Prints twice: a browser can give the contents no page numbers until it has set the pages."""
    from pypdf import PdfReader

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        draft = PdfReader(_print(browser, site / PRINTABLE, Path(scratch, "draft.pdf"), DRAFT))
        starts = {
            name.removeprefix("/"): (draft.get_destination_page_number(place) or 0) + 1
            for name, place in draft.named_destinations.items()
        }
        html = (site / PRINTABLE).read_text(encoding="utf-8")
        numbered = PAGE_NUMBER.sub(lambda found: f"{found[1]}{starts[found[2]]}", html)
        (site / PRINTABLE).write_text(numbered, encoding="utf-8")
        return _print(browser, site / PRINTABLE, Path(scratch, "book.pdf"), FINISHED).read_bytes()


def _print(browser: str, page: Path, pdf: Path, option: str) -> Path:
    command = [
        browser,
        "--headless",
        f"--user-data-dir={pdf.with_suffix('')}",
        "--disable-background-networking",
        "--font-render-hinting=none",
        "--no-pdf-header-footer",
        option,
        f"--print-to-pdf={pdf}",
        page.as_uri(),
    ]
    if sys.platform == "linux" and os.geteuid() == 0:
        command.insert(1, "--no-sandbox")  # Chromium does not start as root otherwise, as in a container.
    try:
        report = subprocess.run(command, capture_output=True, timeout=SECONDS_ALLOWED).stderr
    except subprocess.TimeoutExpired:
        report = b"It ran out of time."
    if not pdf.is_file():
        raise UserError(
            f"{browser} did not print the PDF:\n{report.decode(errors='replace')[-600:]}",
            "Check that this browser starts and is up to date, or build without --pdf.",
        )
    return pdf

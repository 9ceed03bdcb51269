"""Copies the book to a work folder, builds it there, and publishes the result only if it is faultless."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from autograder.content import content_root
from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.site.course_edition import PAGES_FOLDER, course_edition
from autograder.site.edition import whole_book
from autograder.site.files import files_under, mirror, read_tree
from autograder.site.pdf import PDF, PRINTABLE, find_browser, print_book
from autograder.site.sources import book_sources, preview

SITE_MARK = "_static/css/selfcheck.css"
SITE_FOLDERS = ("binder", "book", "_images", "_downloads", "_sources", "_static")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
GITHUB_REPOSITORY = re.compile(r"(?:https://github\.com/)?([\w-]+/[\w.-]+?)(?:\.git)?/?", re.ASCII)
JUPYTER_BOOK = """
import gc, sys
sys.modules["rfc3987_syntax"] = None  # An optional checker of jsonschema's, slow to load and never used here.
gc.set_threshold(200_000)  # Modules and page trees stay alive, so frequent collections find nothing.
from jupyter_book.cli.main import main
main()
"""


def build_site(
    out: Path,
    solutions: bool = True,
    *,
    url: str = "",
    only: Sequence[str] = (),
    root: Path | None = None,
    course: Course | None = None,
    pdf: bool = False,
    repository: str = "",
    branch: str = "",
) -> Path:
    """Build the site into `out` and return its front page.

    `url` is where the site will be published, and a `branch` of `repository` holds its notebooks. `only` names
    the pages or chapters of a preview. What a rebuild can reuse is kept in a hidden folder beside `out`.
    """
    out, root = out.resolve(), (root or content_root()).resolve()
    _refuse_unsafe_target(out, [root / "book", *([course.root / PAGES_FOLDER] if course else [])])
    browser = find_browser() if pdf else ""
    edition = course_edition(whole_book(root), course) if course else whole_book(root)
    edition = preview(edition, only) if only else edition
    if not solutions:
        edition.exercises = {
            name: replace(offered, solutions=False, checks=False)
            for name, offered in edition.exercises.items()
        }
    edition.settings |= {"book_pdf": pdf, **_on_github(repository, branch)}
    if course and course.settings.book_url.startswith("http"):
        url = url or course.settings.book_url
    sources = book_sources(root, edition, _site_address(url))
    work = work_folder(out)
    work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(work / "lock", timeout=0):
            _stage(sources, work / "source")
            _run_jupyter_book(work / "source", course)
            built = read_tree(work / "source/_build/html")
            if built.pop(PRINTABLE, None):
                built[PDF] = print_book(browser, work / "source/_build/html")
            mirror(
                built, out, replacing=[path for folder in SITE_FOLDERS for path in files_under(out / folder)]
            )
    except Timeout:
        raise UserError(f"Another build is writing to {out}.", "Wait for it to finish.") from None
    return out / "book/index.html"


def work_folder(out: Path) -> Path:
    return out.with_name(f".{out.name}-work")


def _refuse_unsafe_target(out: Path, sources: list[Path]) -> None:
    if any(map(out.is_relative_to, sources)):
        raise UserError(f"{out} is among the book's sources.", "Choose another folder with --out.")
    if out.exists() and not (out / SITE_MARK).is_file() and (out.is_file() or any(out.iterdir())):
        raise UserError(
            f"{out} holds something other than this book's site.", "Choose a new or empty folder with --out."
        )


def _site_address(url: str) -> str:
    if not url:
        return ""
    if not re.fullmatch(r"https?://[^\s\"'<>()?#]+", url) or not urlsplit(url).netloc:
        raise UserError(f"'{url}' is not a site's address.", "Write it like https://example.org/regression/.")
    return url.rstrip("/") + "/"


def _on_github(repository: str, branch: str) -> dict[str, str]:
    if not repository:
        return {}
    found = GITHUB_REPOSITORY.fullmatch(repository)
    if not found:
        raise UserError(f"'{repository}' is not a repository on GitHub.", "Write it like my-name/regression.")
    if not re.fullmatch(r"[\w.-]+", branch, re.ASCII):
        raise UserError(
            f"Colab cannot open the branch '{branch}'.", "Use letters, digits and hyphens in its name."
        )
    return {"book_repository": found[1], "book_branch": branch}


def _stage(sources: dict[str, bytes], folder: Path) -> None:
    # Other settings or other pages start afresh: nothing of a build with solutions may reach one without.
    for name in ("_config.yml", "_toc.yml"):
        if (folder / name).is_file() and (folder / name).read_bytes() != sources[name]:
            shutil.rmtree(folder)
    generated = folder / "book/exercises"
    mirror(
        sources, folder, replacing=[path for path in files_under(folder / "book") if path.parent != generated]
    )


def _run_jupyter_book(folder: Path, course: Course | None) -> None:
    done = subprocess.run(
        [sys.executable, "-P", "-c", JUPYTER_BOOK, "build", str(folder), "-W", "-n", "--keep-going", "-q"],
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode == 0:
        return
    # Sphinx reports a fault only when it reads the file, so the next build must read it again.
    faulty = [path for path in files_under(folder / "book") if str(path.with_suffix("")) in done.stderr]
    for path in faulty:
        path.touch()
    report, stopped, _ = COLOUR_CODE.sub("", done.stderr).partition("\nTraceback (most recent call last):")
    if not (faulty or stopped):
        shutil.rmtree(folder / "_build", ignore_errors=True)
    faults = report.replace(f"{folder}{os.sep}", "").strip()
    for name in read_tree(course.root / PAGES_FOLDER) if course else ():
        faults = faults.replace(str(Path("book", name)), str(Path(PAGES_FOLDER, name)))
    raise UserError(f"The book has faults:\n\n{faults}\n", "Mend them and build again.")

"""Makes a course's edition: the chapters that it chose, in its order, with its own pages and exercises."""

from dataclasses import replace
from pathlib import Path

from autograder.content import in_natural_order
from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.errors import UserError
from autograder.exercise.loading import exercises_in
from autograder.site import course_pages
from autograder.site.course_site import (
    SiteSettings,
    read_site_settings,
    refuse_practice_for_marks,
    require_known,
)
from autograder.site.edition import Edition, Offered, Toc, title_in
from autograder.site.exercise_page import NOTEBOOK_HEADER
from autograder.site.files import read_tree
from autograder.site.references import labels_in

PAGES_FOLDER = "pages"
NOT_CHAPTERS = ("data", "exercises", "reference")
SCHEDULE = "reference/schedule"
Chapters = dict[str, list[str]]  # Each chapter's folder, with its pages after the first.


def has_own_site(course: Course) -> bool:
    return bool(course.settings.site) or (course.root / PAGES_FOLDER).is_dir()


def course_edition(book: Edition, course: Course) -> Edition:
    site = read_site_settings(course)
    own = Edition(_own_files(course), {}, {})
    edition = Edition(book.files | own.files, {}, {})
    numbered = _chapters_of(book.toc)
    chapters = _chosen(site, _with_own_pages(numbered, own.pages()), book)
    edition.exercises = _exercises(site, chapters, book, course)
    title = site.title or book.title("index")

    taught = {page for name, pages in chapters.items() for page in (f"{name}/index", *pages)}
    left_out = {
        page: edition.title(page) for page in edition.pages() if _chapter(page) and page not in taught
    }
    labels = [label for page in (*left_out, "index", SCHEDULE) for label in labels_in(_text(book, page))]
    for name, offered in book.exercises.items():
        if name not in edition.exercises:
            left_out[f"exercises/{name}"] = title_in(
                Path(offered.folder, "notebook.md").read_text("utf-8-sig")
            )
    for page in left_out:
        edition.files.pop(f"book/{page}.md", None)

    dues = {name: settings.due for name, settings in course.settings.exercises.items() if settings.due}
    written = {
        "index": course_pages.front_page(title, book.title("index")),
        SCHEDULE: course_pages.schedule(site, chapters, edition.exercises, dues, course.settings.time_zone),
    }
    edition.files |= {f"book/{page}.md": text.encode() for page, text in written.items()} | {
        name: content for name, content in own.files.items() if name in edition.files
    }
    kept = {label for page in edition.pages() for label in labels_in(edition.text(page))}
    edition.toc = _toc(chapters, own.pages(), book.toc)
    edition.settings = {
        "project": title,
        "html_title": title,
        "book_changes": {
            # A draft of the course's own is not named, even in a notice that it was left out.
            "left_out": {page: name for page, name in left_out.items() if page not in own.pages()},
            "labels": sorted(set(labels) - kept),
            "numbers": {
                number: list(chapters).index(name) + 1 if name in chapters else 0
                for number, name in enumerate(numbered, 1)
            },
            "own": [*own.pages(), *written, *(f"exercises/{name}" for name in site.practice)],
        },
    }
    return edition


def _own_files(course: Course) -> dict[str, bytes]:
    files = read_tree(course.root / PAGES_FOLDER)
    files = {name: content for name, content in files.items() if "/." not in f"/{name}"}
    for name in files:
        is_misplaced = name.count("/") > 1 or (name.startswith("exercises/") and name != "exercises/index.md")
        if name.endswith(".md") and is_misplaced:
            raise UserError(
                f"{PAGES_FOLDER}/{name} is not in a place for a page.",
                f"Put a page in {PAGES_FOLDER}/ or in a chapter's folder there. "
                "An exercise goes under `practice` in [site].",
            )
        if name.endswith(".md") and b"```{code-cell}" in files[name] and b"kernelspec:" not in files[name]:
            raise UserError(
                f"{PAGES_FOLDER}/{name} has code cells, but lacks the lines that make them run.",
                f"Start the file with:\n\n{NOTEBOOK_HEADER}",
            )
        if name.endswith(".ipynb"):
            raise UserError(
                f"{PAGES_FOLDER}/{name} is a notebook, and pages are Markdown files.",
                "Convert it with `jupytext --to myst`, and move the notebook out of that folder.",
            )
    return {f"book/{name}": content for name, content in files.items()}


def _text(book: Edition, page: str) -> str:
    return book.text(page) if f"book/{page}.md" in book.files else ""


def _chapter(page: str) -> str:
    folder = page.rpartition("/")[0]
    return "" if folder in NOT_CHAPTERS else folder


def _chapters_of(toc: Toc) -> Chapters:
    entries = [entry for part in toc["parts"] if part.get("numbered") for entry in part["chapters"]]
    return {
        entry["file"].split("/")[1]: [
            section["file"].removeprefix("book/") for section in entry.get("sections", [])
        ]
        for entry in entries
    }


def _with_own_pages(chapters: Chapters, own: list[str]) -> Chapters:
    merged = {name: list(pages) for name, pages in chapters.items()}
    for page in sorted(filter(_chapter, own), key=in_natural_order):
        name = _chapter(page)
        if name not in chapters and f"{name}/index" not in own:
            raise UserError(
                f"{PAGES_FOLDER}/{name}/ has pages but no index.md.",
                "Add index.md, with the chapter's title.",
            )
        if page not in merged.setdefault(name, []) and page != f"{name}/index":
            merged[name].append(page)
    return merged


def _chosen(site: SiteSettings, chapters: Chapters, book: Edition) -> Chapters:
    names = site.chapters or list(chapters)
    require_known("chapters", names, chapters, "a chapter")
    require_known("weeks", site.weeks, names, "one of the course's chapters")
    require_known("practice", site.practice.values(), names, "one of the course's chapters")
    removable = [*(page for pages in chapters.values() for page in pages), *book.exercises]
    require_known("leave_out", site.leave_out, removable, "a chapter's page or one of the book's exercises")
    return {name: [page for page in chapters[name] if page not in site.leave_out] for name in names}


def _exercises(site: SiteSettings, chapters: Chapters, book: Edition, course: Course) -> dict[str, Offered]:
    folders = {name: found.folder for name, found in book.exercises.items()} | exercises_in(course.exercises)
    require_known("practice", site.practice, folders, "an exercise of the course or of the book")
    offered = {name: found for name, found in book.exercises.items() if name not in site.leave_out}
    offered |= {name: Offered(str(folders[name]), chapter) for name, chapter in site.practice.items()}
    if not isinstance(site.solutions, bool):
        require_known("solutions", site.solutions, offered, "an exercise on the site")
    released = course.released()
    refuse_practice_for_marks(site, released)
    on_practice_data = {name for name in released if read_release(course, name).salt is None}
    solved = {name for name in offered if site.shows_solution(name, name in on_practice_data)}
    return {
        name: replace(found, solutions=name in solved, checks=name in solved or name in site.practice)
        for chapter in chapters
        for name, found in offered.items()
        if found.chapter == chapter
    }


def _toc(chapters: Chapters, own: list[str], book: Toc) -> Toc:
    def entries(pages: list[str]) -> list[Toc]:
        return [{"file": f"book/{page}"} for page in pages]

    own = sorted(own, key=in_natural_order)
    general = [page for page in own if "/" not in page and page != "index"]
    taught = [
        {"file": f"book/{name}/index"} | ({"sections": entries(pages)} if pages else {})
        for name, pages in chapters.items()
    ]
    rest = [
        part | {"chapters": [entry for entry in part["chapters"] if entry["file"] != f"book/{SCHEDULE}"]}
        for part in book["parts"]
        if not part.get("numbered")
    ]
    listed = {f"book/{SCHEDULE}", *(entry["file"] for part in rest for entry in part["chapters"])}
    further = [page for page in own if "/" in page and not _chapter(page) and f"book/{page}" not in listed]
    parts = [
        {"caption": "This course", "chapters": entries([*general, SCHEDULE, *further])},
        {"caption": "Chapters", "numbered": 1, "chapters": taught},
    ]
    return book | {"parts": [*parts, *rest]}

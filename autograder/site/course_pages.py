"""The front page and the schedule of a course's site, unless the course writes its own."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta, tzinfo

from autograder.site.course_site import SiteSettings
from autograder.site.edition import Offered

MARKUP = re.compile(r"[\\`*_$<&#\[]")
FRONT_PAGE = """\
# {title}

This site holds the reading and the exercises for the course. The {{doc}}`schedule <reference/schedule>` says what
to read each week. Questions marked *Check yourself* are answered on the page, and figures marked *Try it* can be
moved and adjusted.

```{{tableofcontents}}
```

This site is adapted from the open book *{book}*, under the CC BY 4.0 licence.
"""


def front_page(title: str, book: str) -> str:
    return FRONT_PAGE.format(title=MARKUP.sub(r"\\\g<0>", title), book=book)


def schedule(
    site: SiteSettings,
    chapters: Mapping[str, list[str]],
    exercises: Mapping[str, Offered],
    dues: Mapping[str, datetime],
    zone: tzinfo | None,
) -> str:
    rows, day = [], site.starts
    for number, (reading, practice) in enumerate(_weeks(site, chapters, exercises), 1):
        while day and any(0 <= (free - day).days < 7 for free in site.breaks):
            rows.append(f"| {_day(day)} | No class | |")
            day += timedelta(weeks=1)
        rows.append(f"| {number}{f': {_day(day)}' if day else ''} | {reading} | {practice} |")
        day = day + timedelta(weeks=1) if day else None
    lines = ["# Schedule", "", "| Week | Read | Practise |", "|---|---|---|", *rows]
    if dues:
        local = {name: due.astimezone(zone) if due.tzinfo else due for name, due in dues.items()}
        lines += [
            "",
            "## Graded work",
            "",
            f"Times are those of {zone}.",
            "",
            "| Exercise | Due |",
            "|---|---|",
        ]
        for name in sorted(local, key=lambda name: local[name].replace(tzinfo=None)):
            shown = _link(f"exercises/{name}") if name in exercises else f"`{name}`"
            lines.append(f"| {shown} | {_day(local[name])}, {local[name]:%H:%M} |")
    return "\n".join(lines) + "\n"


def _weeks(
    site: SiteSettings, chapters: Mapping[str, list[str]], exercises: Mapping[str, Offered]
) -> Iterator[tuple[str, str]]:
    """A chapter's pages are shared evenly between its weeks. Its exercises come when all have been read."""
    for number, (chapter, pages) in enumerate(chapters.items(), 1):
        count = site.weeks.get(chapter, 1)
        practice = [
            _link(f"exercises/{name}") for name, found in exercises.items() if found.chapter == chapter
        ]
        for week in range(count):
            first, last = (-(-len(pages) * edge // count) for edge in (week, week + 1))
            links = map(_link, pages[first:last] if count > 1 else [f"{chapter}/index"])
            reading = f"Chapter {number}: {'; '.join(links) or 'continued'}"
            yield reading, "; ".join(practice if week == count - 1 else [])


def _link(page: str) -> str:
    return f"{{doc}}`../{page}`"


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"

"""Takes a finished page's slides from it: those that its author wrote, or else its figures and questions."""

import copy
import itertools
from collections.abc import Iterator

from bs4 import Tag
from sphinx.util import logging

logger = logging.getLogger(__name__)

Slide = dict[str, str]
# What a slide's `:show:` option can name.
EXHIBITS = {
    "figure": "figure",
    "table": "table",
    "equation": ".equation",
    "code": "div.cell",
    "output": ".cell_output",
    "question": ".selfcheck",
}
OUT_OF_SIGHT = ".slide-source *, .selfcheck *, details *"
WORDS_ON_A_SLIDE = 85


def slides_of(page: str, body: Tag) -> Iterator[Slide]:
    if written := body.select(".slide-source"):
        yield from (_written_slide(page, body, source) for source in written)
    else:
        yield from map(_unwritten_slide, body.select(f":is(figure, .selfcheck):not({OUT_OF_SIGHT})"))
    for summary in body.select(".admonition.summary"):
        yield from _summary_slides(summary)


def objectives(body: Tag) -> str:
    return "".join(map(str, body.select(".objectives > ul")))


def _written_slide(page: str, body: Tag, source: Tag) -> Slide:
    words = copy.copy(source)
    title = words.select(".slide-title")[0].extract().decode_contents()
    slide = {"title": title, "text": words.decode_contents().strip()}
    label, kind = str(source["data-figure"]), str(source["data-show"])
    if not (label or kind):
        return slide
    exhibit = _labelled(body, label) if label else _nearest_above(source, kind)
    if exhibit:
        return slide | {"figure": _for_the_room(exhibit, has_text=bool(slide["text"]))}
    missing = f"'{label}', which is not on its page" if label else f"the {kind} above it, but there is none"
    logger.warning("A slide shows %s.", missing, location=page)
    return slide


def _labelled(body: Tag, label: str) -> Tag | None:
    found = body.select_one(f"#{label}, #equation-{label}")
    # A second label on an element is written as an empty span inside it.
    return found.parent if found and found.name == "span" else found


def _nearest_above(source: Tag, kind: str) -> Tag | None:
    wanted = source.css.compile(f"{EXHIBITS[kind]}:not({OUT_OF_SIGHT})")
    return next((tag for tag in source.previous_elements if isinstance(tag, Tag) and wanted.match(tag)), None)


def _unwritten_slide(exhibit: Tag) -> Slide:
    heading = exhibit.find_all_previous(["h1", "h2", "h3"], limit=1)[0].decode_contents()
    title = "Your turn" if exhibit.name == "form" else heading
    return {"title": title, "figure": _for_the_room(exhibit, has_text=False)}


def _for_the_room(exhibit: Tag, has_text: bool) -> str:
    """Leaves out what only the page needs. The slide's own words take the place of a caption."""
    shown = copy.copy(exhibit)
    for tag in shown.select(".caption-number, .eqno, .code-tabs, .only-r" + (", figcaption" * has_text)):
        tag.extract()
    for link in shown.select("a.image-reference"):
        link.unwrap()
    return str(shown)


def _summary_slides(summary: Tag) -> Iterator[Slide]:
    """As few slides as will hold the points, with about the same number on each."""
    heading, *blocks = summary.find_all(recursive=False)
    points = summary.select(":scope > :is(ul, ol) > li") or blocks
    words = sum(len(point.get_text().split()) for point in points)
    count = -(-words // WORDS_ON_A_SLIDE)
    for _, group in itertools.groupby(enumerate(points), lambda pair: pair[0] * count // len(points)):
        items = "".join(f"<li>{point.decode_contents()}</li>" for _, point in group)
        yield {"title": heading.decode_contents(), "text": f"<ul>{items}</ul>", "kind": "summary"}

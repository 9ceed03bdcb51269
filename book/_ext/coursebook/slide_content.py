"""Cuts a finished page into slides: those that its author wrote, or else its main points and exhibits."""

import copy
import itertools
import re
from collections.abc import Iterator
from html import escape

from bs4 import Tag
from sphinx.util import logging

logger = logging.getLogger(__name__)

Slide = dict[str, str]
WORDS_ON_A_SLIDE = 85
WORDS_BESIDE_A_FIGURE = 60
WORDS_IN_A_THOUGHT = 30
ROWS_ON_A_SLIDE = 12
SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bal\.)(?<!\bvs\.)\s+(?=[A-Z]|$)")
POINTS_BACK = re.compile(
    r"(This|That|These|Those|It|Its|They|Their|Such|Both|So|And|But|Then|The result|Together)\b"
)
EXHIBITS = "figure, .equation, .selfcheck, table"


def slides_of(page: str, body: Tag) -> Iterator[Slide]:
    if not body.select_one(".slide-source"):
        for section in body.find_all("section"):
            yield from _section_slides(section)
        return
    for source in body.select(".slide-source, .objectives, .summary"):
        yield from (
            _written_slide(page, body, source) if _is(source, "slide-source") else _callout_slides(source)
        )


def _written_slide(page: str, body: Tag, source: Tag) -> Iterator[Slide]:
    source = copy.copy(source)
    title = source.select(".slide-title")[0].extract().decode_contents()
    slide = {"title": title, "text": source.decode_contents().strip()}
    if label := source.get("data-figure"):
        if found := body.select(f"#{label}, #equation-{label}"):
            # A second label on an element is written as an empty span inside it.
            slide["figure"] = str(found[0].parent if found[0].name == "span" else found[0])
        else:
            logger.warning("A slide shows '%s', which is not on its page.", label, location=page)
    yield slide


def _section_slides(section: Tag) -> Iterator[Slide]:
    heading, *blocks = (
        tag for tag in section.find_all(recursive=False) if tag.name not in ("span", "section")
    )
    title = heading.decode_contents()
    points: list[str] = []
    for block in blocks:
        if block.name in ("p", "ul", "ol"):
            # A paragraph that leads into an equation ends on the equation's slide.
            points += [point for point in _defining_sentences(block) if point not in _lead_in(block)]
        elif slides := list(
            _callout_slides(block) if _is(block, "admonition") else _exhibit_slides(title, block)
        ):
            yield from _bullet_slides(title, points)
            yield from slides
            points = []
    yield from _bullet_slides(title, points)


def _defining_sentences(block: Tag) -> Iterator[str]:
    """The sentences that introduce a term in bold, and the items of a list that do."""
    if block.name != "p":
        yield from (_inline(item) for item in block.find_all("li", recursive=False) if block.find("strong"))
        return
    sentences = _sentences(block)
    for before, sentence in zip(["", *sentences], sentences, strict=False):
        if "<strong>" in sentence and _is_whole(sentence):
            needs_context = POINTS_BACK.match(sentence) and "<strong>" not in before
            yield f"{before} {sentence}" if needs_context else sentence


def _callout_slides(callout: Tag) -> Iterator[Slide]:
    heading, *blocks = callout.find_all(recursive=False)
    title, kind = heading.decode_contents(), " ".join(callout.get_attribute_list("class")[:-1])
    if _is(callout, "paper"):
        yield from ({"title": title, "text": str(block), "kind": kind} for block in blocks)
        return
    points: list[str] = []
    for block in blocks:
        if block.name in ("ul", "ol"):
            points += map(_inline, block.find_all("li", recursive=False))
        else:
            points += _thoughts(block) if block.name == "p" else [str(block)]
    yield from (slide | {"kind": kind} for slide in _bullet_slides(title, points))


def _exhibit_slides(title: str, block: Tag) -> Iterator[Slide]:
    if block.name == "details":
        return
    for exhibit in [block] if block.css.match(EXHIBITS) else block.select(EXHIBITS):
        if _is(exhibit, "selfcheck"):
            yield {"title": "Check yourself", "figure": str(exhibit)}
        elif _is(exhibit, "equation"):
            if not _is(exhibit.find_previous_sibling(), "equation"):
                yield {"title": title, "figure": _in_its_sentence(exhibit)}
        elif exhibit.name == "table":
            if len(exhibit.find_all("tr")) <= ROWS_ON_A_SLIDE and _is_for_the_room(exhibit):
                yield {"title": title, "figure": f"{exhibit}{_comment(block) if _is(block, 'cell') else ''}"}
        elif caption := exhibit.select_one(".caption-text"):
            picture = str(exhibit.find("img"))
            if len(caption.get_text().split()) > WORDS_BESIDE_A_FIGURE:
                yield {"title": title, "figure": str(exhibit)}
            else:
                yield {
                    "title": title,
                    "text": _bullets(_sentences(caption)),
                    "figure": f"<figure>{picture}</figure>",
                }
        else:
            yield {"title": title, "figure": str(exhibit)}


def _is_for_the_room(table: Tag) -> bool:
    """Of a statsmodels summary only the coefficients are, and rows of raw data are not."""
    if _is(table, "simpletable"):
        return "coef" in table.get_text()
    return [name.get_text() for name in table.select("tbody th", limit=2)] not in (["0"], ["0", "1"])


def _in_its_sentence(equation: Tag) -> str:
    """An equation and any that follow at once, between the words that lead in and those that explain them."""
    above = equation.find_previous_sibling()
    equations = [
        equation,
        *itertools.takewhile(lambda tag: _is(tag, "equation"), equation.find_next_siblings()),
    ]
    comment = _comment(equations[-1])
    lead_in = f"<p>{_lead_in(above)}</p>" if above else ""
    return "".join([lead_in, *map(str, equations), comment if "<math" in comment else ""])


def _lead_in(block: Tag) -> str:
    """The end of a paragraph that an equation follows."""
    leads_in = block.name == "p" and _is(block.find_next_sibling(), "equation")
    return "".join(_thoughts(block)[-1:]) if leads_in else ""


def _comment(exhibit: Tag) -> str:
    """The start of the paragraph below an exhibit, unless it runs on into something else."""
    below = exhibit.find_next_sibling()
    first = "".join(_thoughts(below)[:1]) if below and below.name == "p" else ""
    return f"<p>{first}</p>" if _is_whole(first) else ""


def _thoughts(paragraph: Tag) -> list[str]:
    """The sentences, each joined to the one before if it points back to it. Pointers to other pages are dropped."""
    thoughts: list[str] = []
    for sentence in _sentences(paragraph):
        if thoughts and POINTS_BACK.match(sentence) and _length(thoughts[-1]) < WORDS_IN_A_THOUGHT:
            thoughts[-1] += f" {sentence}"
        elif not sentence.startswith("See <a"):
            thoughts.append(sentence)
    return thoughts


def _length(html: str) -> int:
    return len(re.sub(r"<[^>]*>", "", html).split())


def _bullet_slides(title: str, points: list[str]) -> Iterator[Slide]:
    """As few slides as will hold the points, about equally full."""
    lengths = list(map(_length, points))
    count = -(-sum(lengths) // WORDS_ON_A_SLIDE)
    groups: dict[int, list[str]] = {}
    for index, point in enumerate(points if count else []):
        middle = sum(lengths[:index]) + lengths[index] / 2
        groups.setdefault(int(count * middle / sum(lengths)), []).append(point)
    yield from ({"title": title, "text": _bullets(group)} for group in groups.values())


def _sentences(paragraph: Tag) -> list[str]:
    """Each sentence as HTML. A sentence never ends inside a link, a formula or other markup."""
    sentences = [""]
    for child in paragraph.children:
        pieces = (
            [str(child)] if isinstance(child, Tag) else SENTENCE_END.split(escape(child.get_text(), False))
        )
        if re.search(r"</math></span>\.</span>$", sentences[-1]) and re.match(r"\s+[A-Z]", pieces[0]):
            sentences.append("")
        sentences[-1] += pieces[0]
        sentences += pieces[1:]
    return [sentence.strip() for sentence in sentences if sentence.strip()]


def _is_whole(sentence: str) -> bool:
    """A sentence that runs on into an equation, a list or code is not."""
    return re.sub(r"<[^>]*>|[”)]", "", sentence).endswith((".", "?", "!"))


def _bullets(points: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{point}</li>' for point in points)}</ul>"


def _inline(item: Tag) -> str:
    return item.decode_contents().strip()


def _is(tag: Tag | None, name: str) -> bool:
    return tag is not None and name in tag.get_attribute_list("class")

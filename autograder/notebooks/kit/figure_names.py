"""What a figure calls its marks. A name counts only if a person could tell from the picture what it belongs to."""

import re
from typing import Any, NamedTuple

import numpy as np

from autograder.notebooks.kit.figure_marks import Marks, marks_of

_DASHES = {"solid": "-", "dashed": "--", "dotted": ":"}
_COLOURS = ("blue", "orange", "green", "red", "purple", "brown", "pink", "gray", "grey", "black")
_CLEARLY_NEARER = 0.8


class _Entry(NamedTuple):
    """One line of a legend: its words, and the samples beside them."""

    text: str
    samples: list[Marks]


def names_of(axes: Any, drawn: list[Marks], title: str) -> list[str]:
    """From a legend; or else from words such as "men in red"; or else from a label beside the marks."""
    own = _entries([axes])
    entries = own or _entries([*axes.figure.axes, axes.figure])
    beside: list[list[str]] = [[] for _ in drawn]
    for text in texts_on(axes):
        for at in _meant_by(axes, text, drawn):
            beside[at].append(text.get_text())
    sentences = [title, *(text.get_text() for text in [*texts_on(axes), *axes.figure.texts])]
    return [
        _in_legend(entries, marks, drawn) or _in_words(sentences, marks) or " ".join(texts)
        for marks, texts in zip(drawn, beside, strict=True)
    ]


def texts_on(axes: Any) -> list[Any]:
    return [text for text in axes.texts if text.get_visible() and text.get_text().strip()]


def place_of(text: Any) -> Any:
    """On the screen: where a label stands, or what it points to."""
    axes = text.axes
    if getattr(text, "xycoords", None) == "data":
        is_tied = text.arrow_patch is not None or text.anncoords != "data"
        x, y = text.xy if is_tied else text.get_position()
        return axes.transData.transform((float(text.convert_xunits(x)), float(text.convert_yunits(y))))
    if hasattr(text, "xycoords"):
        return text.get_window_extent().get_points().mean(axis=0)
    return text.get_transform().transform(text.get_unitless_position())


def _entries(owners: list[Any]) -> list[_Entry]:
    from matplotlib.legend import Legend
    from matplotlib.offsetbox import DrawingArea

    legends = [each for owner in owners for each in owner.get_children() if isinstance(each, Legend)]
    return [
        _Entry(
            ": ".join(filter(None, [legend.get_title().get_text(), text.get_text()])),
            [marks for artist in box.get_children() for marks in marks_of(artist)],
        )
        for legend in legends
        if legend.get_visible()
        for box, text in zip(legend.findobj(DrawingArea), legend.get_texts(), strict=False)
    ]


def _in_legend(entries: list[_Entry], marks: Marks, drawn: list[Marks]) -> str:
    """The only entry that looks like these marks: by colour, then by kind, then by dashes or shape."""
    samples = [(entry.text, sample) for entry in entries for sample in entry.samples]
    alike = [(text, sample) for text, sample in samples if sample.colour == marks.colour]
    if not alike:  # A legend of dashes or shapes alone is drawn in a neutral colour.
        used = {each.colour for each in drawn}
        neutral = [(text, sample) for text, sample in samples if sample.colour not in used]
        if len({sample.colour for _, sample in neutral}) == 1 < len({text for text, _ in neutral}):
            alike = [(text, sample) for text, sample in neutral if sample.style == marks.style]
    same_kind = [(text, sample) for text, sample in alike if _kind(sample) == _kind(marks)]
    same_style = [(text, sample) for text, sample in same_kind if sample.style == marks.style]
    # An entry that is the very likeness of other marks of this kind is theirs.
    looks = {(_kind(each), each.colour, each.style) for each in drawn if _kind(each) == _kind(marks)}
    free = [pair for pair in same_kind or alike if (_kind(pair[1]), *pair[1][2:]) not in looks]
    texts = {text for text, _ in same_style or free}
    return texts.pop() if len(texts) == 1 else ""


def _kind(marks: Marks) -> str:
    return {"steps": "line", "bars": "band"}.get(marks.kind, marks.kind)


def _in_words(sentences: list[str], marks: Marks) -> str:
    looks = {word for word, dashes in _DASHES.items() if marks.style == dashes} | _colour_words(marks.colour)
    found = set()
    for clause in re.split(r"[,;\n]|\b(?:and|vs|versus)\b", "\n".join(sentences)):
        said = set(re.findall(r"[a-z]+", clause.lower())) & {*_DASHES, *_COLOURS}
        if said and said <= looks:
            found.add(clause.strip())
    return found.pop() if len(found) == 1 else ""


def _colour_words(colour: str) -> set[str]:
    from matplotlib.colors import is_color_like, to_hex

    spellings = [(word, prefix + word) for word in _COLOURS for prefix in ("", "tab:", "dark")]
    return {word for word, spelt in spellings if is_color_like(spelt) and to_hex(spelt) == colour}


def _meant_by(axes: Any, text: Any, drawn: list[Marks]) -> list[int]:
    """The marks in a label's own colour, or else the curve that it is clearly nearest to."""
    from matplotlib.colors import to_hex

    colour = to_hex(text.get_color())
    is_grey = colour[1:3] == colour[3:5] == colour[5:]
    in_colour = [at for at, marks in enumerate(drawn) if marks.colour == colour and not is_grey]
    if len({drawn[at].style for at in in_colour if _kind(drawn[at]) == "line"}) < 2 and in_colour:
        return in_colour
    place = place_of(text)
    distances = sorted(
        (_distance(place, axes.transData.transform(marks.xy)), at)
        for at, marks in enumerate(drawn)
        if _kind(marks) == "line" and np.ptp(marks.xy, axis=0).all()
    )
    if len(distances) > 1 and distances[0][0] > _CLEARLY_NEARER * distances[1][0]:
        return []
    return [at for _, at in distances[:1]]


def _distance(place: Any, line: Any) -> float:
    starts, moves = line[:-1], np.diff(line, axis=0)
    shares = ((place - starts) * moves).sum(axis=1) / np.maximum((moves**2).sum(axis=1), 1e-12)
    return float(np.hypot(*(starts + shares.clip(0, 1)[:, None] * moves - place).T).min())

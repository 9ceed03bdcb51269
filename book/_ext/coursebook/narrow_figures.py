"""Draws a second version of each wide figure for phones, on which its labels would otherwise be tiny.

Panels that stand side by side are put one above the other.
The version is dropped if labels still collide when they are made smaller.
"""

import copy
import hashlib
import itertools
import re
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image
from sphinx.application import Sphinx

from .pictures import png_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INCHES = 4.6
DOTS_PER_INCH = 170
SMALL_POINTS = 8.5
STACKED = "stacked"
IMAGE = re.compile(r'<img [^>]*src="([./]*_images/)(\w+)\.png"[^>]*>')


def narrow_version(figure: "Figure") -> bytes | None:
    """A PNG of the figure at a phone's width."""
    if figure.get_figwidth() < INCHES + 0.5:
        return None
    before, was_wide = _collisions(figure), _has_columns(figure)
    for is_crowded in (False, True):
        if (was_wide or is_crowded) and not _can_be_copied(figure):
            break
        with (
            _to_change(figure, was_wide or is_crowded) as narrow,
            warnings.catch_warnings(record=True) as complaints,
        ):
            warnings.simplefilter("always")
            if not _rearrange(narrow):
                return None
            if is_crowded:
                _make_room(narrow)
            png = png_of(narrow, DOTS_PER_INCH, STACKED if was_wide else "")
            if not complaints and _collisions(narrow) <= before:
                return png
    return None


def _can_be_copied(figure: "Figure") -> bool:
    """A function places the labels of bars, and in a copy it would still follow the original's bars."""
    return not any(callable(getattr(label, "xycoords", None)) for axes in figure.axes for label in axes.texts)


@contextmanager
def _to_change(figure: "Figure", beyond_its_size: bool) -> Iterator["Figure"]:
    """A cell may show the figure again, so it must not stay changed. A copy is slow to make."""
    from matplotlib import pyplot

    if beyond_its_size:
        duplicate = copy.deepcopy(figure)
        yield duplicate
        pyplot.close(duplicate)
    else:
        size = figure.get_size_inches()
        yield figure
        figure.set_size_inches(*size)


def _make_room(figure: "Figure") -> None:
    """Fewer ticks, and smaller labels, which are still larger than those of the wide figure on a phone."""
    from matplotlib.ticker import MaxNLocator

    for axes in figure.axes:
        if isinstance(locator := axes.xaxis.get_major_locator(), MaxNLocator):
            locator.set_params(nbins=4)
        axes.tick_params(labelsize=SMALL_POINTS)
        for label in axes.texts:
            label.set_fontsize(SMALL_POINTS)


def _has_columns(figure: "Figure") -> bool:
    return any(
        place and not place.is_first_col() for place in (axes.get_subplotspec() for axes in figure.axes)
    )


def _rearrange(figure: "Figure") -> bool:
    width, height = figure.get_size_inches()
    places: list[Any] = [axes.get_subplotspec() for axes in figure.axes]
    if not places or None in places or len({place.get_gridspec() for place in places}) > 1:
        return False
    rows, columns = places[0].get_gridspec().get_geometry()
    if columns == 1:
        figure.set_size_inches(INCHES, height * 0.92)
        return True
    # Panels of unequal width, or with one legend or label for all, are meant to be read across.
    shared = figure.legends or figure.get_supxlabel() or figure.get_supylabel()
    if shared or len(places) != rows * columns or len(set(places[0].get_gridspec().get_width_ratios())) > 1:
        return False
    stack = figure.add_gridspec(len(places), 1)
    for index, axes in enumerate(figure.axes):
        leftmost, lowest = figure.axes[index - index % columns], figure.axes[index % columns - columns]
        if axes.get_shared_y_axes().joined(axes, leftmost):
            axes.tick_params(labelleft=True)
            axes.set_ylabel(axes.get_ylabel() or leftmost.get_ylabel())
        if axes.get_shared_x_axes().joined(axes, lowest):
            axes.tick_params(labelbottom=True)
            axes.set_xlabel(axes.get_xlabel() or lowest.get_xlabel())
        axes.set_subplotspec(stack[index])
    figure.set_size_inches(min(INCHES, 1.5 * width / columns), min(height / rows, 3) * len(places))
    return True


def _collisions(figure: "Figure") -> int:
    """How many pairs of labels overlap, counting a legend as one label."""
    count = 0
    for axes in figure.axes:
        ticks = axes.get_xticklabels() if axes.axison else []
        labels = [label for label in (*axes.texts, *ticks) if label.get_text()]
        boxes = [label.get_window_extent() for label in (*labels, axes.get_legend()) if label]
        count += sum(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))
    return count


def keep(doctrees: Path, wide: bytes, narrow: bytes) -> None:
    """Store a narrow version under the name that MyST-NB gives the wide one."""
    path = doctrees / "narrow" / f"{hashlib.sha256(wide).hexdigest()}.png"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(narrow)


def _offer_to_phones(app: Sphinx, _page: str, _template: str, context: dict[str, Any], _doctree: Any) -> None:
    def picture(image: re.Match[str]) -> str:
        folder, name = image.groups()
        narrow = Path(app.doctreedir, "narrow", f"{name}.png")
        if not narrow.is_file():
            return image[0]
        Path(app.outdir, "_images").mkdir(exist_ok=True)
        shutil.copyfile(narrow, Path(app.outdir, "_images", f"{name}-narrow.png"))
        with Image.open(narrow) as opened:
            width, height = (round(100 * side / DOTS_PER_INCH) for side in opened.size)
            kind = opened.info.get("Comment", "")
        where = f'media="screen and (max-width: 520px)" srcset="{folder}{name}-narrow.png"'
        return (
            f'<picture class="{kind}"><source {where} width="{width}" height="{height}">{image[0]}</picture>'
        )

    if "body" in context:
        context["body"] = IMAGE.sub(picture, context["body"])


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _offer_to_phones, priority=600)

"""The points, lines, bars and bands that can be seen on matplotlib's axes, whichever library drew them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

_MOST_LOOKS = 8  # Points in more looks than this show a scale, not groups.
_MOST_PATHS = 60
_NO_STYLE = ("None", "none", "", " ", None)


class Marks(NamedTuple):
    """`style` is a line's dashes, or a point's shape and whether it is filled."""

    kind: str
    xy: Any
    colour: str = ""
    style: Any = ""


def marks_on(axes: Any) -> list[Marks]:
    """Points that look alike are one group, however many calls drew them."""
    in_bars = {id(bar) for bars in _bar_charts(axes) for bar in bars}
    artists = [*axes.lines, *axes.collections, *(each for each in axes.patches if id(each) not in in_bars)]
    found = [marks for artist in artists for marks in marks_of(artist, axes.transData)]
    found += [marks for bars in _bar_charts(axes) for marks in _bars(bars)]
    others: list[Marks] = []
    points: dict[tuple[str, Any], dict[Any, Any]] = {}
    for at, marks in enumerate(found):
        xy = marks.xy[(np.abs(marks.xy) < 1e100).all(axis=1)]
        if len(xy) and marks.kind == "points":
            # A cloud that is drawn twice counts once, but two people may share one point.
            points.setdefault((marks.colour, marks.style), {})[xy.tobytes() if len(xy) > 1 else at] = xy
        elif len(xy):
            others.append(marks._replace(xy=xy))
    return [Marks("points", np.vstack(list(xys.values())), *look) for look, xys in points.items()] + others


def marks_of(artist: Any, data: Any = None) -> Iterator[Marks]:
    """In the coordinates of the transform `data`, or else in the artist's own."""
    from matplotlib.collections import Collection, LineCollection, PathCollection
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch, StepPatch

    def placed(xy: Any, transform: Any) -> Any:
        xy = np.ma.filled(np.ma.asarray(xy, dtype=float), np.nan).reshape(-1, 2)
        return xy if data is None or transform == data else data.inverted().transform(transform.transform(xy))

    if not artist.get_visible() or np.all(artist.get_alpha() == 0):
        return
    if isinstance(artist, Line2D):
        if artist.get_marker() not in _NO_STYLE and artist.get_markersize():
            colour = _colour(artist.get_markerfacecolor(), artist.get_markeredgecolor())
            xy = placed(artist.get_xydata(), artist.get_transform())
            is_filled = bool(_colour(artist.get_markerfacecolor()))
            yield Marks("points", xy, colour, (_marker_shape(artist.get_marker()), is_filled))
        if artist.get_linestyle() not in _NO_STYLE and artist.get_linewidth():
            xy = placed(artist.get_path().vertices, artist.get_transform())
            yield from _lines(xy, _colour(artist.get_color()), str(artist.get_linestyle()))
    elif isinstance(artist, PathCollection):
        yield from _points(artist, placed(artist.get_offsets(), artist.get_offset_transform()))
    elif isinstance(artist, Collection):
        edges, faces = np.asarray(artist.get_edgecolor()), artist.get_facecolor()
        for at, path in enumerate(artist.get_paths()[:_MOST_PATHS]):
            xy, edge = placed(path.vertices, artist.get_transform()), edges[at % (len(edges) or 1) :]
            if isinstance(artist, LineCollection):
                styles: Any = artist.get_linestyle()
                yield from _lines(xy, _colour(edge), "--" if styles[at % len(styles)][1] else "-")
            else:
                yield _area(xy, _colour(faces, edge))
    elif isinstance(artist, Patch):
        colour = _colour(artist.get_facecolor(), artist.get_edgecolor())
        if isinstance(artist, StepPatch):
            heights, ends, _ = artist.get_data()
            yield from _lines(np.column_stack([np.repeat(ends, 2)[1:-1], np.repeat(heights, 2)]), colour, "-")
        else:
            yield _area(placed(artist.get_path().vertices, artist.get_transform()), colour)


def _points(points: Any, xy: Any) -> Iterator[Marks]:
    """seaborn draws every group in one collection."""
    points.update_scalarmappable()
    faces = points.get_facecolor()
    is_filled = any(map(_colour, np.unique(faces, axis=0)))
    colours = faces if is_filled else points.get_edgecolor()
    shapes = points.get_paths()
    if not (len(xy) and len(colours) and len(shapes)) or np.array_equal(points.get_sizes(), [0]):
        return
    distinct, colour_of = np.unique(colours[:, :3], axis=0, return_inverse=True)
    names = [_colour(colour) for colour in distinct] if len(distinct) <= _MOST_LOOKS else [""] * len(distinct)
    shape_of = {id(path): _shape(path.vertices) for path in {id(path): path for path in shapes}.values()}
    groups: dict[tuple[str, Any], list[int]] = {}
    for at, colour in enumerate(np.resize(colour_of, len(xy))):
        groups.setdefault((names[colour], shape_of[id(shapes[at % len(shapes)])]), []).append(at)
    yield from (Marks("points", xy[rows], name, (shape, is_filled)) for (name, shape), rows in groups.items())


def _lines(xy: Any, colour: str, dashes: str) -> Iterator[Marks]:
    """Gaps part an error bar from its caps, or one error bar from the next."""
    is_gap = np.isnan(xy).any(axis=1)
    pieces = [piece[~np.isnan(piece).any(axis=1)] for piece in np.split(xy, np.flatnonzero(is_gap))]
    pieces = [piece for piece in pieces if len(piece) > 1]
    if all((piece == piece[0]).all(axis=0).any() for piece in pieces):
        yield from (Marks("line", piece, colour, dashes) for piece in pieces)
        return
    xy = xy[~is_gap]
    yield Marks("steps" if _is_stepped(xy) else "line", xy, colour, dashes)
    if (tops := _histogram_in(xy)) is not None:
        yield Marks("bars", tops, colour)


def _area(outline: Any, colour: str) -> Marks:
    tops = _histogram_in(outline)
    return Marks("band", outline, colour) if tops is None else Marks("bars", tops, colour)


def _is_stepped(xy: Any) -> bool:
    return len(xy) > 3 and bool((np.diff(xy, axis=0) == 0).any(axis=1).all())


def _histogram_in(outline: Any) -> Any:
    """The tops of the bars, if this is the outline of a histogram."""
    if not _is_stepped(outline):
        return None
    widths = np.abs(np.diff(outline[:, 0]))
    tops = (outline[1:] + outline[:-1]) / 2
    is_top = (widths > 0) & (tops[:, 1] > 0)
    if is_top.sum() < 4 or not np.allclose(widths[is_top], widths[is_top][0]):
        return None
    return np.unique(tops[is_top], axis=0)


def _bar_charts(axes: Any) -> list[Any]:
    from matplotlib.container import BarContainer

    return [bars for bars in axes.containers if isinstance(bars, BarContainer) and bars]


def _bars(bars: Any) -> Iterator[Marks]:
    """A few bars may each have a colour of their own, and one that floats may stand for an interval."""
    is_few = len(bars) <= _MOST_LOOKS
    groups: dict[str, list[Any]] = {}
    for bar in bars:
        (x, y), width, height = bar.get_xy(), bar.get_width(), bar.get_height()
        across = [(x, y + height / 2), (x + width, y + height / 2)]
        upright = [(x + width / 2, y), (x + width / 2, y + height)]
        is_across = bars.orientation == "horizontal"
        ends = np.array(across if is_across else upright, dtype=float)
        painted = bar if is_few else bars[0]
        colour = _colour(painted.get_facecolor(), painted.get_edgecolor())
        groups.setdefault(colour, []).append(ends[1])
        if is_few and (x if is_across else y):
            yield Marks("line", ends, colour, "-")
    yield from (Marks("bars", np.array(tops), colour) for colour, tops in groups.items())


def _colour(*choices: Any) -> str:
    """The first that shows. A hollow or white marker has the colour of its edge."""
    from matplotlib.colors import to_hex, to_rgba_array

    shown = (str(to_hex(rgba)) for choice in choices for rgba in to_rgba_array(choice)[:1] if rgba[3])
    return next((colour for colour in shown if colour != "#ffffff"), "")


def _marker_shape(marker: Any) -> Any:
    from matplotlib.markers import MarkerStyle

    style = MarkerStyle(marker)
    return _shape(style.get_transform().transform(style.get_path().vertices))


def _shape(outline: Any) -> Any:
    """The same at any size."""
    return tuple((outline / (np.abs(outline).max(initial=0) or 1)).round(1).ravel().tolist())

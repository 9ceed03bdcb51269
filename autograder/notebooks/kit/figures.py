"""Describes a matplotlib figure as a drawing, whose form and limits are in `plots/drawing.py`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

_MOST_PANELS, _MOST_LAYERS, _MOST_MARKS, _MOST_TICKS, _MOST_LETTERS = 12, 60, 100, 40, 200
_MOST_COLOURS = 8  # Points in more colours than this show a scale, not groups.
_NO_STYLE = ("None", "none", "", " ", None)


class _Marks(NamedTuple):
    kind: str
    xy: Any
    label: str = ""
    colour: str = ""
    dashes: Any = None


def describe_figure(figure: Any) -> dict[str, Any] | None:
    """None when nothing is drawn. Axes, or a seaborn grid, stand for their figure."""
    try:
        panels = [_panel(axes) for axes in figure.figure.axes[:_MOST_PANELS] if axes.has_data()]
    except Exception:  # The name may hold anything.
        return None
    panels = [panel for panel in panels if panel["layers"]]
    return {"panels": panels} if panels else None


def _panel(axes: Any) -> dict[str, Any]:
    x, y = (
        _axis(axes, "x"),
        _axis(axes, "y"),
    )  # First, since reading the limits brings the transforms up to date.
    drawn = [marks._replace(xy=marks.xy[(np.abs(marks.xy) < 1e100).all(axis=1)]) for marks in _marks_on(axes)]
    drawn = sorted((marks for marks in drawn if len(marks.xy)), key=lambda marks: -len(marks.xy))[
        :_MOST_LAYERS
    ]
    names = [_in_legend(axes, marks) for marks in drawn]
    for text in axes.texts if drawn else ():
        nearest = _nearest(axes, text, drawn)
        names[nearest] = names[nearest] or text.get_text()
    layers = [_layer(marks, name) for marks, name in zip(drawn, names, strict=True)]
    title = " ".join(axes.get_title(side) for side in ("left", "center", "right"))
    return {"title": _words(title), "x": x, "y": y, "layers": layers}


def _axis(axes: Any, side: str) -> dict[str, Any]:
    """A shared axis needs only one label."""
    siblings = [axes, *getattr(axes, f"get_shared_{side}_axes")().get_siblings(axes)]
    labels = [getattr(sibling, f"get_{side}label")() for sibling in siblings]
    labels.append(getattr(axes.figure, f"get_sup{side}label")())
    axis = getattr(axes, f"{side}axis")
    places = axis.get_majorticklocs()
    texts = axis.get_major_formatter().format_ticks(places)
    ticks = [
        [float(place), _words(text)]
        for place, text in zip(places, texts, strict=True)
        if re.search(r"[^\W\d]{2}", text.replace("mathdefault", "").replace(r"\times", ""))
    ]
    return {
        "label": _words(next(filter(str.strip, labels), "")),
        "log": axis.get_scale() == "log",
        "limits": _rounded(sorted(getattr(axes, f"get_{side}lim")())),
        "ticks": ticks[:_MOST_TICKS],
    }


def _marks_on(axes: Any) -> Iterator[_Marks]:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.container import BarContainer

    def in_data(xy: Any, transform: Any) -> Any:
        xy = np.ma.filled(np.ma.asarray(xy, dtype=float), np.nan).reshape(-1, 2)
        return (
            xy
            if transform == axes.transData
            else axes.transData.inverted().transform(transform.transform(xy))
        )

    def visible(artists: Any) -> list[Any]:
        return [artist for artist in artists if artist.get_visible()]

    for line in visible(axes.lines):
        label, colour = line.get_label(), _colour(line)
        if line.get_marker() not in _NO_STYLE:
            yield _Marks("points", in_data(line.get_xydata(), line.get_transform()), label, colour)
        if line.get_linestyle() not in _NO_STYLE and len(line.get_xydata()) > 1:
            xy = in_data(line.get_path().vertices, line.get_transform())
            stepped = (
                len(xy) > 3 and (np.diff(xy, axis=0) == 0).any(axis=1).all() and np.ptp(xy, axis=0).all()
            )
            yield _Marks("steps" if stepped else "line", xy, label, colour, line.get_linestyle())
    for group in visible(axes.collections):
        if isinstance(group, PathCollection):
            yield from _by_colour(group, in_data(group.get_offsets(), group.get_offset_transform()))
        else:
            kind = "line" if isinstance(group, LineCollection) else "band"
            for path in group.get_paths()[:_MOST_LAYERS]:
                yield _Marks(
                    kind, in_data(path.vertices, group.get_transform()), group.get_label(), _colour(group)
                )
    bars = [container for container in axes.containers if isinstance(container, BarContainer) and container]
    for container in bars:
        tops = [
            (bar.get_x() + bar.get_width(), bar.get_y() + bar.get_height() / 2)
            if container.orientation == "horizontal"
            else (bar.get_x() + bar.get_width() / 2, bar.get_y() + bar.get_height())
            for bar in container
        ]
        yield _Marks("bars", np.array(tops, dtype=float), container.get_label() or "", _colour(container[0]))
    in_bars = {id(bar) for container in bars for bar in container}
    for patch in visible(patch for patch in axes.patches if id(patch) not in in_bars):
        outline = in_data(patch.get_path().vertices, patch.get_transform())
        yield _Marks("band", outline, patch.get_label(), _colour(patch))


def _by_colour(points: Any, xy: Any) -> Iterator[_Marks]:
    """seaborn draws every group in one collection."""
    from matplotlib.colors import to_hex

    points.update_scalarmappable()
    colours = points.get_facecolor()
    distinct = np.unique(colours, axis=0) if len(colours) == len(xy) else ()
    if not 1 < len(distinct) <= _MOST_COLOURS:
        yield _Marks("points", xy, points.get_label(), _colour(points))
        return
    for colour in distinct:
        yield _Marks("points", xy[(colours == colour).all(axis=1)], "", to_hex(colour))


def _colour(artist: Any) -> str:
    from matplotlib.colors import to_hex, to_rgba_array

    for part in ("color", "facecolor", "edgecolor"):
        if hasattr(artist, f"get_{part}") and len(found := to_rgba_array(getattr(artist, f"get_{part}")())):
            return str(to_hex(found[0]))
    return ""


def _in_legend(axes: Any, marks: _Marks) -> str:
    """The entry that a reader would take for these marks: the only one that looks like them."""
    entries = [
        (handle, ": ".join(filter(None, [legend.get_title().get_text(), text.get_text()])))
        for legend in filter(None, [axes.get_legend(), *axes.figure.legends])
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False)
        if handle is not None and _colour(handle) == marks.colour
    ]
    if len(entries) > 1:
        entries = [(handle, text) for handle, text in entries if _dashes(handle) == marks.dashes]
    if len(entries) > 1 and marks.dashes is None:  # Points of one colour, told apart by their shape.
        entries = [(handle, text) for handle, text in entries if handle.get_label() == marks.label]
    return entries[0][1] if len(entries) == 1 else ""


def _dashes(handle: Any) -> Any:
    style = handle.get_linestyle() if hasattr(handle, "get_xydata") else None
    return None if style in _NO_STYLE else style


def _nearest(axes: Any, text: Any, drawn: list[_Marks]) -> int:
    """Which marks a label on the plot stands beside or points to."""
    if hasattr(text, "xy") and text.xycoords == "data":
        place = axes.transData.transform((text.convert_xunits(text.xy[0]), text.convert_yunits(text.xy[1])))
    else:
        place = text.get_transform().transform(text.get_unitless_position())
    return int(
        np.argmin([np.hypot(*(axes.transData.transform(marks.xy) - place).T).min() for marks in drawn])
    )


def _layer(marks: _Marks, name: str) -> dict[str, Any]:
    kept = np.linspace(0, len(marks.xy) - 1, min(len(marks.xy), _MOST_MARKS)).round().astype(int)
    x, y = marks.xy[kept].T
    return {
        "kind": marks.kind,
        "x": _rounded(x),
        "y": _rounded(y),
        "count": len(marks.xy),
        "name": _words(name),
    }


def _rounded(values: Any) -> list[float]:
    return [float(f"{value:.5g}") for value in values]


def _words(text: str) -> str:
    return " ".join(text.split())[:_MOST_LETTERS]

"""Describes a matplotlib figure as a drawing, whose form and limits are in `plots/drawing.py`."""

from typing import Any

import numpy as np

from autograder.notebooks.kit.figure_axes import read_axis
from autograder.notebooks.kit.figure_marks import Marks, marks_on
from autograder.notebooks.kit.figure_names import names_of, place_of, texts_on

_MOST_PANELS, _MOST_LAYERS, _MOST_MARKS, _MOST_TEXTS, _MOST_LETTERS = 12, 60, 100, 40, 200


def describe_figure(figure: Any) -> dict[str, Any] | None:
    """None when nothing is drawn. Axes, or a seaborn grid, stand for their figure."""
    try:
        shown = [axes for axes in figure.figure.axes if axes.get_visible() and axes.has_data()]
        panels = [_panel(axes) for axes in shown[:_MOST_PANELS] if axes.get_label() != "<colorbar>"]
    except Exception:  # The name may hold anything.
        return None
    panels = [panel for panel in panels if panel["layers"]]
    return {"panels": panels} if panels else None


def _panel(axes: Any) -> dict[str, Any]:
    # First, since reading the limits brings the transforms up to date.
    x, y = read_axis(axes, "x"), read_axis(axes, "y")

    def as_read(xy: Any) -> Any:
        return np.clip(np.column_stack([x.as_read(xy[:, 0]), y.as_read(xy[:, 1])]), -1e100, 1e100)

    drawn = sorted(marks_on(axes), key=lambda marks: -len(marks.xy))[:_MOST_LAYERS]
    title = " ".join(axes.get_title(side) for side in ("left", "center", "right"))
    if len(axes.figure.axes) == 1:
        title += " " + axes.figure.get_suptitle()
    names = names_of(axes, drawn, title)
    places = [(axes.transData.inverted().transform([place_of(text)]), text) for text in texts_on(axes)]
    return {
        "title": _words(title),
        **{
            side: {
                "label": _words(axis.label),
                "log": axis.is_log,
                "limits": _rounded(axis.limits),
                "ticks": [[place, _words(text)] for place, text in axis.ticks[:_MOST_TEXTS]],
            }
            for side, axis in (("x", x), ("y", y))
        },
        "layers": [
            _layer(marks._replace(xy=as_read(marks.xy)), name)
            for marks, name in zip(drawn, names, strict=True)
        ],
        "texts": [
            [*_rounded(as_read(xy)[0]), _words(text.get_text())]
            for xy, text in places[:_MOST_TEXTS]
            if np.isfinite(xy).all()
        ],
    }


def _layer(marks: Marks, name: str) -> dict[str, Any]:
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

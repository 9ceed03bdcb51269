"""Turns a figure into a PNG by drawing it once.

A kernel draws every figure twice, first only to learn how far it reaches. Nearly all figures stay on their
canvas, and for those one drawing with the margins trimmed gives the same picture.
"""

import io
import struct
import zlib
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.core import pylabtools
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib_inline import backend_inline

from autograder.run.environment import INLINE

MARGIN_INCHES = 0.1
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
RGBA = 6


def show_figures_inline(shell: Any) -> None:
    """Always inline and always PNG, whatever a notebook asks for: nothing else would reach the marker."""

    def go_inline(line: str = "") -> None:
        if plt.get_backend() != INLINE:
            plt.switch_backend(INLINE)

    pylabtools.activate_matplotlib(INLINE)
    backend_inline.configure_inline_support(shell, INLINE)
    shell.magics_manager.register_function(go_inline, "line", "matplotlib")
    shell.display_formatter.formatters["image/png"].for_type(Figure, figure_png)
    for module in (pylabtools, backend_inline):
        vars(module)["select_figure_formats"] = lambda *formats, **options: None


def figure_png(figure: Figure) -> bytes | None:
    if not figure.axes and not figure.lines:
        return None
    canvas = figure.canvas
    if not isinstance(canvas, FigureCanvasAgg):
        return pylabtools.print_figure(figure, "png")
    canvas.draw()
    pixels = _pixels(canvas)
    ink = pixels != pixels[0, 0]
    rows, columns = ink.any(axis=1), ink.any(axis=0)
    touches_edge = rows[0] or rows[-1] or columns[0] or columns[-1]
    if rows.any() and not touches_edge and not _has_label_outside(figure):
        margin = round(MARGIN_INCHES * figure.dpi)
        return _encode(pixels[_span(rows, margin), _span(columns, margin)])
    reach = figure.get_tightbbox().padded(MARGIN_INCHES)
    canvas.print_figure(io.BytesIO(), figure.dpi, figure.get_facecolor(), format="rgba", bbox_inches=reach)
    return _encode(_pixels(canvas))


def _pixels(canvas: FigureCanvasAgg) -> np.ndarray:
    """What was last drawn, with each pixel as one number."""
    return np.asarray(canvas.buffer_rgba()).view(np.uint32)[:, :, 0]


def _span(inked: np.ndarray, margin: int) -> slice:
    where = np.flatnonzero(inked)
    return slice(max(where[0] - margin, 0), where[-1] + margin + 1)


def _has_label_outside(figure: Figure) -> bool:
    """Whether anything lies wholly off the canvas, where it leaves no ink on the edge."""
    parts: list[Artist | None] = [*figure.texts, *figure.legends, *figure.artists]
    for axes in figure.axes:
        parts += [axes, axes.title, axes.xaxis.label, axes.yaxis.label, axes.get_legend()]
        parts += [*axes.texts, *axes.tables, *axes.artists, *axes.child_axes]
    shown = (part for part in parts if part is not None and part.get_visible())
    boxes = (part.get_window_extent() for part in shown if not isinstance(part, Text) or part.get_text())
    width, height = figure.bbox.size
    return any(box.x0 < 0 or box.y0 < 0 or box.x1 > width or box.y1 > height for box in boxes)


def _encode(pixels: np.ndarray) -> bytes:
    """A PNG with unfiltered rows. Pillow tries every filter on every row, which takes four times as long."""
    height, width = pixels.shape
    rows = np.zeros((height, 1 + 4 * width), np.uint8)  # Each row starts with its filter: 0 for none.
    rows[:, 1:] = pixels.view(np.uint8)
    chunks = (
        b"IHDR" + struct.pack(">II5B", width, height, 8, RGBA, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.data, 1),
        b"IEND",
    )
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return PNG_SIGNATURE + b"".join(framed)

"""Saves a matplotlib figure as a PNG, which is a third of the work of building the book."""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MARGIN_INCHES = 0.1


def png_of(figure: "Figure", dots_per_inch: float, comment: str = "") -> bytes:
    """Cropped to its content. Left to find the layout and the edges, `savefig` would draw the figure twice."""
    import matplotlib

    png, engine, usual_dots = io.BytesIO(), figure.get_layout_engine(), figure.dpi
    figure.set_dpi(dots_per_inch)
    if engine:
        engine.execute(figure)
    with matplotlib.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)
        edges = figure.get_tightbbox().padded(MARGIN_INCHES)
        figure.savefig(png, format="png", dpi=dots_per_inch, bbox_inches=edges, metadata={"Comment": comment})
        figure.set_layout_engine(engine)
    figure.set_dpi(usual_dots)
    return png.getvalue()

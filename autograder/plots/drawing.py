"""A drawing: what a figure shows, as plain JSON. It comes from a student, so every part has a limit."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

Words = Annotated[str, Field(max_length=200)]
Value = Annotated[float, Field(ge=-1e100, le=1e100)]
Values = Annotated[list[Value], Field(min_length=1, max_length=100)]


class Layer(TypedDict):
    """Marks of one kind and one look, in the numbers that the axes show.

    `x` and `y` hold at most 100 of the `count` marks, evenly spaced in the order of drawing. A bar is the middle of
    its top. An error bar or a reference line is a line of two vertices. `name` is what a legend or label calls it.
    """

    kind: Literal["points", "line", "steps", "band", "bars"]
    x: Values
    y: Values
    count: int
    name: Words


def _paired(layer: Layer) -> Layer:
    if len(layer["x"]) != len(layer["y"]):
        raise ValueError("x and y differ in length")
    return layer


class Axis(TypedDict):
    """`ticks` has the position and text of each tick that is labelled in words."""

    label: Words
    log: bool
    limits: tuple[Value, Value]
    ticks: Annotated[list[tuple[Value, Words]], Field(max_length=40)]


class Panel(TypedDict):
    """`texts` has the position and words of each label that is written on the plot."""

    title: Words
    x: Axis
    y: Axis
    layers: Annotated[list[Annotated[Layer, AfterValidator(_paired)]], Field(max_length=60)]
    texts: NotRequired[Annotated[list[tuple[Value, Value, Words]], Field(max_length=40)]]


class Drawing(TypedDict):
    panels: Annotated[list[Panel], Field(min_length=1, max_length=12)]


_DRAWING = TypeAdapter(Drawing)


def valid_drawings(claimed: Mapping[str, Any]) -> dict[str, Drawing]:
    """A malformed drawing is left out, so that its plot is marked with no suggestions."""
    valid = {}
    for name, drawing in claimed.items():
        with suppress(ValidationError):
            valid[name] = _DRAWING.validate_python(drawing)
    return valid

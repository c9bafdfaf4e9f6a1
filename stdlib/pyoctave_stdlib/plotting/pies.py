"""Pie charts, flat and raised."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.graphics import property_validators
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import Cell, NDArray, Value
from pyoctave_stdlib.plotting.command_context import CommandContext, plot_command


def _slice(call: CommandContext, outline: NDArray, height: float, color: float) -> GraphicsObject:
    look = {"facecolor": "flat", "cdata": np.full((1, 1), color)}
    level = {"zdata": np.full(outline.shape, height)} if height else {}
    top = call.add_object("patch", xdata=outline.real, ydata=outline.imag, **level, **look)
    if height:
        wall_ends = [outline[:-1, 0], outline[1:, 0]]
        wall = np.array(wall_ends)[[0, 1, 1, 0]]
        z = np.zeros(wall.shape) + [[0], [0], [height], [height]]
        hidden = {"edgecolor": "none", "handlevisibility": "off"}
        call.add_object("patch", xdata=wall.real, ydata=wall.imag, zdata=z, **hidden, **look)
    return top


def _slice_label(
    call: CommandContext, label: str, middle: complex, height: float, pulled: float
) -> GraphicsObject:
    at = middle * (1.12 + 0.1 * pulled + height * (0.5 + (middle.real + middle.imag < 0)))
    side = "center" if abs(middle.real) < 0.25 else "left" if middle.real > 0 else "right"
    position = at.real, at.imag, height
    return call.add_object("text", position=position, string=label, horizontalalignment=side)


def _pie(call: CommandContext, args: Sequence[Value], height: float) -> list[GraphicsObject]:
    given = [arg for arg in args if not isinstance(arg, Cell)]
    data, rest = call.split_numeric_args(given, 1, 2)
    sizes = data[0].ravel("F")
    if rest or not (sizes >= 0).all() or not 0 < sizes.sum() < np.inf:
        raise OctaveError(f"{call.name}: X must hold finite values that are not negative")
    shares = sizes / max(sizes.sum(), 1)
    labels = [
        line
        for arg in args
        if isinstance(arg, Cell)
        for line in property_validators.parse_label_lines(arg, "string")
    ]
    labels = labels or [f"{share:.0%}" for share in shares]
    pulled = data[1].ravel("F") != 0 if data[1:] else np.zeros(len(sizes))
    if len(labels) != len(sizes) or len(pulled) != len(sizes):
        raise call.make_error("mismatch in number of elements in EXPLODE or LABELS and data")
    limits = {"xlim": (-1.4, 1.4), "ylim": (-1.4, 1.4), "clim": (1.0, max(len(sizes), 2.0))}
    start = call.begin_3d_plot if height else call.begin_plot
    start(visible="off", dataaspectratio=(1.0, 1.0, 1.0), **limits)
    objects, turns = [], np.pi / 2 + 2 * np.pi * np.r_[0, shares.cumsum()]
    for place, label in enumerate(labels):
        middle = complex(np.exp(0.5j * (turns[place] + turns[place + 1])))
        angles = np.linspace(turns[place], turns[place + 1], 2 + int(90 * shares[place]))
        arc = np.exp(1j * angles)
        outline = (np.r_[0, arc, 0] + 0.1 * pulled[place] * middle)[:, None]
        objects.append(_slice(call, outline, height, place + 1.0))
        objects.append(_slice_label(call, label, middle, height, float(pulled[place])))
    return objects


@plot_command
def pie(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = pie (x), pie (x, explode), pie (..., labels)

    Draw a pie chart. Slices for which `explode` is true are pulled out.

    Example: pie ([3, 2, 1], {"a", "b", "c"})
    """
    return _pie(call, args, 0.0)


@plot_command
def pie3(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = pie3 (x), pie3 (x, explode), pie3 (..., labels)

    Like `pie`, with a thickness.

    Example: pie3 ([3, 2, 1])
    """
    return _pie(call, args, 0.35)

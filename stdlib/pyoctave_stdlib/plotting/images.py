"""Matrices shown as images."""

from collections.abc import Sequence
from typing import Any

lazy import numpy as np

from pyoctave.graphics import property_validators
from pyoctave.graphics.colormaps import COLORMAPS, DEFAULT_LENGTH
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.values.conversion import count_elements
from pyoctave.values.errors import warn
from pyoctave.values.predicates import is_string
from pyoctave.values.types import Value
from pyoctave_stdlib.plotting.command_context import CommandContext, plot_command, pop_option


def _show_image(
    call: CommandContext, args: Sequence[Value], mapping: str, **settings: Any
) -> GraphicsObject:
    data, rest = call.split_numeric_args(args, 0, 1, 3)
    props: dict[str, Any] = {"cdatamapping": mapping}
    if data:
        props["cdata"] = property_validators.parse_color_data(args[len(data) - 1], "cdata")
        if props["cdata"].shape[2:] not in ((), (3,)):
            raise call.make_error("IMG must be a matrix, or an RGB image of size M x N x 3")
        ends = {
            f"{axis}data": tuple(part.ravel()[[0, -1]].tolist())
            for axis, part in zip("xy", data[:-1])
            if part.size
        }
        props |= ends
    tight = {"xlimitmethod": "tight", "ylimitmethod": "tight", "layer": "top"}
    if data and not call.begin_plot(ydir="reverse", **tight, **settings):
        call.axes.update(**tight)
    return call.add_object("image", call.parse_pairs(rest), **props)


@plot_command
def image(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = image (C), image (x, y, C), image (..., name, value)

    Show an RGB array, or a matrix of rows of the colormap.

    Example: image (magic (16))
    """
    return _show_image(call, args, "direct")


@plot_command
def imagesc(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = imagesc (C), imagesc (x, y, C), imagesc (..., [low, high])

    Show a matrix, with its range of values spread over the colormap.

    Example: imagesc (magic (5))
    """
    data, rest = call.split_numeric_args(args, 0, 1, 2, 3, 4)
    count = len(data) - (len(data) in (2, 4))
    obj = _show_image(call, (*args[:count], *rest), "scaled")
    if count < len(data):
        call.set_properties(call.axes, ("clim", args[count]))
    return obj


@plot_command
def imshow(call: CommandContext, picture: Value, *args: Value) -> GraphicsObject:
    """h = imshow (image), imshow (image, [low, high]), imshow (indices, map), imshow (file)

    Show a grey, RGB or indexed image with square pixels. The range [] is that of its own values.

    Example: imshow (eye (8))
    """
    if is_string(picture):
        picture, table = call.interp.call("imread", picture, nout=2)[:2]
        args = (table, *args) if count_elements(table) else args
    pixels = property_validators.parse_color_data(picture, "cdata")
    extra, rest = call.split_numeric_args(args, 0, 1)
    if len(rest) % 2:
        warn(f"imshow: unrecognized property {call.parse_keyword(rest.pop())}")
    options = call.parse_pairs(rest)
    for name in ("initialmagnification", "border"):  # the picture always fills its axes
        pop_option(options, name)
    for name in ("colormap", "displayrange"):
        extra += [
            call.parse_real_array(value)
            for value in [pop_option(options, name)]
            if value is not None
        ]
    dtype_kind = pixels.dtype.kind
    span = (
        (np.iinfo(pixels.dtype).min, np.iinfo(pixels.dtype).max) if dtype_kind in "iu" else (0, 1)
    )
    look: dict[str, Any] = {
        "colormap": COLORMAPS["gray"](DEFAULT_LENGTH),
        "clim": tuple(map(float, span)),
    }
    mapping = "scaled"
    for value in extra:
        if value.shape[1:] == (3,):
            look["colormap"], mapping = value, "direct"
        elif value.size in (0, 2):
            look["clim"] = tuple(value.ravel().tolist()) or None
        else:
            raise call.make_error("argument number 2 is invalid")
    obj = _show_image(call, (picture, *(part for pair in options for part in pair)), mapping)
    call.axes.update(visible="off", ydir="reverse", dataaspectratio=(1.0, 1.0, 1.0), **look)
    if look["clim"] is None:
        call.axes.unset("clim")
    return obj

"""Single objects that are added to an axes, and the filled shapes made from them."""

from collections.abc import Sequence
from typing import Any

lazy import numpy as np

from pyoctave.graphics import property_validators
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import COLOR_ORDER
from pyoctave.runtime.builtin import MATLAB_PACKAGE
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.predicates import is_numeric_or_logical, is_string, is_vector
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.plotting.command_context import CommandContext, declare_command, plot_command
from pyoctave_stdlib.plotting.curves import as_columns
from pyoctave_stdlib.plotting.formats import parse_format, parse_line_format


@plot_command
def line(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = line (x, y), line (x, y, z), line (..., name, value, ...)

    Add a line to the axes, whether or not it is held. Each column of a matrix is a line.

    Example: line ([0, 1], [1, 0], "color", "r")
    """
    data, rest = call.split_numeric_args(args, 0, 2, 3)
    columns = as_columns(data or [np.array([[0.0, 1.0]])] * 2)
    if columns is None:
        raise call.make_error("number of X, Y, and Z points must be equal")
    curves = list(zip(*(part.T for part in columns))) or [(np.empty(0),) * 2]
    options, objects = call.parse_pairs(rest), []
    order = call.axes.props.get("colororder", COLOR_ORDER)
    for index, curve in enumerate(curves):
        props = {f"{axis}data": values[None].copy() for axis, values in zip("xyz", curve)}
        color = {"color": tuple(map(float, order[index % len(order)]))} if data else {}
        objects.append(call.add_object("line", options, **props, **color))
    return objects


def _fill_color(call: CommandContext, color: Value, corners: NDArray) -> dict[str, Any]:
    if is_string(color):
        style = parse_format(to_octave_string(color)) or {}
        return {
            "facecolor": style.get("color")
            or property_validators.make_color_parser("none")(color, "facecolor")
        }
    data = call.parse_real_array(color)
    if data.shape == (1, 3) and corners.shape[1] != 3 and ((data >= 0) & (data <= 1)).all():
        return {"facecolor": tuple(data[0].tolist())}
    count = data.size // 3 if data.ndim == 3 else data.size
    if count not in (1, len(corners), corners.shape[1], corners.size):
        raise call.make_error("invalid color specification C")
    return {"cdata": data, "facecolor": "flat" if count in (1, corners.shape[1]) else "interp"}


def _polygons(
    call: CommandContext, coordinates: Sequence[Value], color: Value | None
) -> dict[str, Any]:
    data = list(map(call.parse_real_array, coordinates))
    columns = as_columns(data) if any(map(is_vector, data)) else data
    if columns is None or len({part.shape for part in columns}) > 1:
        raise call.make_error("X and Y must be of the same size")
    props = {f"{axis}data": part.copy() for axis, part in zip("xyz", columns)}
    return props | ({} if color is None else _fill_color(call, color, columns[0]))


@plot_command
def patch(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = patch (x, y, c), patch (x, y, z, c), patch ("faces", f, "vertices", v, ...), patch (fv)

    Add filled polygons, one for each column. `c` is a colour, or values for the colormap.

    Example: patch ([0, 1, 1], [0, 0, 1], "g")
    """
    coordinates, rest = call.split_numeric_args(args, 0, 2, 3, 4)
    count, color = len(coordinates), None
    if count and len(rest) % 2 and is_string(rest[0]):
        color = rest.pop(0)
    elif count > 2:
        count, color = count - 1, args[count - 1]
    if count > 3:
        raise call.make_usage_error()
    return call.add_object(
        "patch", call.parse_pairs(rest), **(_polygons(call, args[:count], color) if count else {})
    )


def _split_faces(props: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the properties of one patch for each column of the polygons in `props`."""
    count = props["xdata"].shape[1]
    if count < 2:
        return [props]
    if np.size(props.get("cdata", ())) == count and props["facecolor"] == "flat":
        props = props | {"cdata": props["cdata"].reshape(1, count)}
    names = [name for name, data in props.items() if np.shape(data)[1:2] == (count,)]
    return [props | {name: props[name][:, [index]] for name in names} for index in range(count)]


def _declare_fill(name: str, dimensions: int, example: str) -> None:
    def fill(call: CommandContext, *args: Value) -> list[GraphicsObject]:
        shapes = []
        while len(args) > dimensions and is_numeric_or_logical(args[0]):
            shapes += _split_faces(_polygons(call, args[:dimensions], args[dimensions]))
            args = args[dimensions + 1 :]
        if not shapes:
            raise call.make_usage_error()
        (call.begin_plot if dimensions == 2 else call.begin_3d_plot)()
        return [call.add_object("patch", call.parse_pairs(args), **props) for props in shapes]

    forms = f"h = {name} ({', '.join('xyz'[:dimensions])}, c, ...)"
    doc = "Plot filled polygons. `c` is a colour, or values for the colormap."
    declare_command(name, fill, f"{forms}\n\n{doc}\n\nExample: {name} ({example}, 'g')")


_declare_fill("fill", 2, "[0, 1, 1], [0, 0, 1]")
_declare_fill("fill3", 3, "[0, 1, 1], [0, 0, 1], [0, 1, 2]")


@plot_command
def rectangle(call: CommandContext, *options: Value) -> GraphicsObject:
    """h = rectangle ("position", [x, y, width, height], "curvature", c, ...)

    Add a rectangle. A curvature of [1, 1] makes it an ellipse.

    Example: rectangle ("position", [0, 0, 2, 1], "facecolor", "y")
    """
    return call.add_object("rectangle", call.parse_pairs(options))


@plot_command
def hggroup(call: CommandContext, *options: Value) -> GraphicsObject:
    """h = hggroup (name, value, ...)

    Add a group: objects that name it as their "parent" are hidden or deleted with it.

    Example: g = hggroup (); line ([0, 1], [0, 1], "parent", g)
    """
    return call.add_object("hggroup", call.parse_pairs(options))


def _declare_constant_line(axis: str, direction: str) -> None:
    def constant_line(call: CommandContext, values: Value, *args: Value) -> list[GraphicsObject]:
        rest = list(args)
        style = (
            parse_line_format(to_octave_string(rest[0])) if rest and is_string(rest[0]) else None
        )
        rest = rest if style is None else rest[1:]
        style = style or {}
        if style.pop("marker", None):
            raise call.make_error("the format must not have a marker")
        labels = (
            property_validators.parse_label_lines(rest.pop(0), "label") if len(rest) % 2 else []
        )
        positions = call.parse_real_array(values).ravel("F").tolist()
        each = labels if len(labels) == len(positions) else ["\n".join(labels)] * len(positions)
        return [
            call.add_object(
                "constantline",
                call.parse_pairs(rest),
                interceptaxis=axis,
                value=at,
                label=label,
                **style,
            )
            for at, label in zip(positions, each)
        ]

    name = f"{axis}line"
    forms = f"h = {name} ({axis}), {name} ({axis}, format, label, name, value, ...)"
    doc = f"Add a {direction} line right across the axes."
    doc = f'{forms}\n\n{doc}\n\nExample: {name} (2, "r--", "limit")'
    declare_command(name, constant_line, doc, package=MATLAB_PACKAGE)


_declare_constant_line("x", "vertical")
_declare_constant_line("y", "horizontal")

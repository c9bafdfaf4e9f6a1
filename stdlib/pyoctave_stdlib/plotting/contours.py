"""Contour plots."""

from collections.abc import Iterator, Sequence
from typing import Any

lazy import numpy as np

from pyoctave.graphics.contours import build_contour_matrix
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.series_data import get_contour_levels
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_vector
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.plotting.command_context import (
    GRID_ON,
    CommandContext,
    declare_command,
    handle_command,
    pop_option,
)
from pyoctave_stdlib.plotting.formats import parse_line_format


def automatic_levels(z: NDArray, count: float = 10) -> tuple[float, ...]:
    return get_contour_levels(z, count)[1:]


def _field(call: CommandContext, args: Sequence[Value]) -> tuple[dict, list[Value]]:
    data, rest = call.split_numeric_args(args, 1, 2, 3, 4)
    requested = data.pop().ravel("F") if len(data) % 2 == 0 else np.array([10.0])
    z = data[-1]
    if z.ndim != 2 or min(z.shape) < 2:
        raise OctaveError("contourc: Z data must have at least 2 rows and 2 columns")
    x, y = data[:-1] or [np.arange(1.0, size + 1)[None] for size in z.shape[::-1]]
    for name, part, size, side in (("Y", y, len(z), "rows"), ("X", x, z.shape[1], "columns")):
        if part.shape != z.shape and not (is_vector(part) and part.size == size):
            raise OctaveError(f"__contour__: size of {name} must match number of {side} in Z")
    if requested.size == 1:
        levels = automatic_levels(z, max(requested[0], 0))
    else:
        levels = tuple(np.unique(requested).tolist())
    props: dict[str, Any] = {"xdata": x, "ydata": y, "zdata": z, "levellist": levels}
    if call.name != "contourc" and requested.size == 1 and levels:
        props |= {
            "levellist": get_contour_levels(z, requested[0]),
            "levelcount": float(requested[0]),
        }
    return props, rest


@handle_command
def contourc(call: CommandContext, *args: Value) -> NDArray | tuple:
    """[c, levels] = contourc (Z), contourc (x, y, Z, count), contourc (x, y, Z, levels)

    The contour lines of a matrix. For each line, `c` has a column with its level and its number
    of points, followed by those points.

    Example: contourc ([1, 2; 3, 4], [2.5, 2.5])
    """
    props, rest = _field(call, args)
    if rest:
        raise call.make_usage_error()
    lines = build_contour_matrix(GraphicsObject("contour", call.figures.root, props))
    return (lines, np.array(props["levellist"])) if call.nout else lines


def _declare_contours(name: str, what: str, look: dict[str, str]) -> None:
    def draw(call: CommandContext, *args: Value) -> tuple:
        props, rest = _field(call, args)
        options = call.parse_options(rest, (), parse_line_format)
        names = {"color": "linecolor", "linestyle": "linestyle", "displayname": "displayname"}
        if "marker" in options.style:
            raise call.make_error("the format must not have a marker")
        props |= {names[name]: value for name, value in options.style.items()}
        if "zlevelmode" in look:
            call.begin_3d_plot(**GRID_ON)
        else:
            call.begin_plot(xlimitmethod="tight", ylimitmethod="tight", layer="top")
        obj = call.add_object("contour", options.pairs, **look, **props)
        return build_contour_matrix(obj) if call.nout else None, obj

    forms = f"[c, h] = {name} (Z), {name} (X, Y, Z, count), {name} (X, Y, Z, levels, format, ...)"
    doc = f"Draw {what}. For a single level v, give [v, v]. `c` is as for `contourc`."
    declare_command(name, draw, f"{forms}\n\n{doc}\n\nExample: {name} (magic (5))")


_declare_contours("contour", "the lines along which a matrix is constant", {})
_declare_contours("contourf", "contours with the bands between them filled", {"fill": "on"})
_declare_contours("contour3", "contours in space, each at its own height", {"zlevelmode": "auto"})


@handle_command
def clabel(call: CommandContext, matrix: Value, *args: Value) -> list[GraphicsObject]:
    """texts = clabel (c, h), clabel (c, h, levels), clabel (c), clabel (..., name, value, ...)

    Write the levels on the lines of a contour plot.

    Example: [c, h] = contour (magic (5)); clabel (c, h)
    """
    options = call.parse_options(args, ("manual",), max_data_count=2)
    if options.flags:
        raise make_unsupported_error('clabel with "manual"')
    data, contour = options.data, None
    if data and type(data[0]) is float and data[0] < 0 and data[0] in call.figures.objects:
        contour = call.explicit_parent = call.resolve_handles(data.pop(0))[0]
    is_plain = all(name.lower() in ("fontsize", "labelspacing") for name, _ in options.pairs)
    if contour and is_plain and not call.nout:  # the renderer sets these labels into the lines
        call.set_properties(contour, ["showtext", "on", *(["textlist", data[0]] if data else [])])
        return [call.apply_properties(contour, options.pairs)]
    spacing = pop_option(options.pairs, "labelspacing")
    if spacing is not None:
        raise make_unsupported_error('clabel with "labelspacing" and text properties or an output')
    levels = call.parse_real_array(data[0]).ravel() if data else None
    style = {"horizontalalignment": "center", "clipping": "on", "fontsize": 8.0}
    return [
        call.add_object("text", options.pairs, position=position, string=f"{level:.5g}", **style)
        for level, position in _get_midpoints(call, call.parse_real_array(matrix))
        if levels is None or np.isclose(level, levels, atol=0).any()
    ]


def _get_midpoints(
    call: CommandContext, matrix: NDArray
) -> Iterator[tuple[float, tuple[float, ...]]]:
    """Yield the level and the middle point of each line of a contour matrix."""
    index = 0
    while matrix.size and index < matrix.shape[1]:
        if matrix.shape[::2] != (2,) or not 1 <= matrix[1, index] < matrix.shape[1] - index:
            raise call.make_error("C must be a contour matrix")
        count = int(matrix[1, index])
        yield float(matrix[0, index]), (*matrix[:, index + 1 + count // 2].tolist(), 0.0)
        index += count + 1

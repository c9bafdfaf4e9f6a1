"""`plot` and the commands that take its arguments: groups of data, a format and properties."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

lazy import numpy as np

from pyoctave.graphics.autoscale import Scales
from pyoctave.graphics.objects import GraphicsObject, get_plotyy_peers
from pyoctave.graphics.property_access import PropertyPairs, link_property
from pyoctave.graphics.property_validators import parse_matrix
from pyoctave.values.conversion import to_double_array, to_octave_string
from pyoctave.values.errors import OctaveError, format_dimensions
from pyoctave.values.predicates import is_array, is_cellstr, is_vector
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.plotting.command_context import CommandContext, declare_command, plot_command
from pyoctave_stdlib.plotting.formats import Style, parse_format, parse_line_format
from pyoctave_stdlib.plotting.options import FormatParser, scan_arguments


class Group(NamedTuple):
    data: list[NDArray]
    style: Style
    options: list[tuple[str, Value]]


def groups(
    call: CommandContext, args: Sequence[Value], max_count: int, parse: FormatParser = parse_format
) -> list[Group]:
    """Split `args` into groups of up to `max_count` arrays, each with its format and properties."""
    found: list[Group] = []
    accepts_data = False
    for category, item in scan_arguments(call.name, args, (), parse):
        if category == "data" and not (found and is_cellstr(item)):
            if not accepts_data or len(found[-1].data) == max_count:
                found.append(Group([], {}, []))
            data = to_double_array(item) if is_array(item) else parse_matrix(item, "ydata")
            if data.ndim > 2 and (data := np.atleast_2d(data.squeeze())).ndim > 2:
                raise call.make_error("plot arrays must have less than 2 dimensions")
            found[-1].data.append(data)
            accepts_data = True
            continue
        if not found:
            raise call.make_error("no data to plot")
        accepts_data = False
        if category == "format":
            found[-1].style.update(item)
        elif category == "pairs":
            found[-1].options.extend(item)
        elif None in (styles := [parse(to_octave_string(text)) for text in item.items()]):
            raise call.make_error("a cell array argument must hold formats")
        else:
            found[-1].style["each"] = styles
    if not found:
        raise call.make_usage_error()
    return found


def _mismatch(function: str, subject: str, x: NDArray, y: NDArray) -> OctaveError:
    x_size, y_size = format_dimensions(x.shape), format_dimensions(y.shape)
    note = f"x is {x_size} but y is {y_size}: each x needs one y"
    return OctaveError(f"__plt2{function}__: {subject} must match", note=note)


def _along(table: NDArray, length: int) -> NDArray | None:
    """The columns of a matrix, or else its rows, if they have this length."""
    return table.T if len(table) == length else table if table.shape[1] == length else None


def paired(*data: NDArray) -> Iterator[tuple[NDArray, NDArray]]:
    """The x and y of each curve that `plot (y)` or `plot (x, y)` draws."""
    if len(data) == 1:
        y = data[0].reshape(-1, 1) if is_vector(data[0]) else data[0]
        x, y = (y.real, y.imag) if y.dtype.kind == "c" else (np.arange(1.0, len(y) + 1)[None], y)
    else:
        x, y = data[0].real, data[1].real
    if not x.size and not y.size:
        return iter(())
    if is_vector(x) and is_vector(y):
        if x.size == y.size:
            return iter([(x, y)])
        if x.size != 1 and y.size != 1:
            raise _mismatch("vv", "vector lengths", x, y)
        return zip(*(part.reshape(-1, 1) for part in np.broadcast_arrays(x.ravel(), y.ravel())))
    if is_vector(x) and (curves := _along(y, x.size)) is not None:
        return ((x, curve) for curve in curves)
    if is_vector(y) and (curves := _along(x, y.size)) is not None:
        return ((curve, y) for curve in curves)
    if len(x) == len(y) and not (is_vector(x) or is_vector(y)):
        return zip(x.T, y.T)
    form = "vm" if is_vector(x) else "mv" if is_vector(y) else "mm"
    raise _mismatch(form, "matrix dimensions", x, y)


def add_curve(
    call: CommandContext, object_type: str, style: Style, options: PropertyPairs, **data: NDArray
) -> GraphicsObject:
    """A line or the like, in the next colour unless it has its own."""
    shape = (-1, 1) if object_type in ("stem", "errorbar") else (1, -1)
    props: Style = {f"{name}data": values.flatten().reshape(shape) for name, values in data.items()}
    props |= style
    if "linestyleorder" in call.axes.props and "linestyle" not in props:
        order = call.axes["linestyleorder"]
        order = order.split("|") if isinstance(order, str) else order or ["-"]
        text = order[(int(call.axes["linestyleorderindex"]) - 1) % len(order)]
        props = (parse_line_format(text) or {}) | props
    if "color" not in props:
        own = any(name.lower() == "color" for name, _ in options)
        props |= {} if own else {"color": call.take_next_color()}
    object_type = props.pop("object_type", object_type)
    if object_type == "bar":
        props |= {"edgecolor": props.pop("color", (0.0,) * 3), "facecolor": "none", "barwidth": 1.0}
    obj = call.add_object(object_type, options, **props)
    if "displayname" in style:
        list_in_legend(call, obj)
    return obj


def list_in_legend(call: CommandContext, obj: GraphicsObject) -> None:
    call.figures.ensure_decoration(call.axes, "legend").peers.append(obj)


def draw_curves(
    call: CommandContext, found: list[Group], **settings: object
) -> list[GraphicsObject]:
    curves = [
        (group._replace(style=group.style | own), x, y)
        for group in found
        for own, (x, y) in zip(
            cycle(group.style.pop("each", None) or [Style()]), paired(*group.data)
        )
    ]
    call.begin_plot(**settings)
    objects = []
    for group, x, y in curves:
        # A lone point has no line to show it.
        dot = {"marker": "."} if x.size == 1 and "linestyle" not in group.style else {}
        objects.append(add_curve(call, "line", dot | group.style, group.options, x=x, y=y))
    call.figures.after_plot()
    return objects


@plot_command
def plot(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = plot (y), plot (x, y), plot (x, y, format, name, value, ...), plot (x1, y1, x2, y2, ...)

    Draw y against x, with one curve for each column of a matrix. A format joins a line style
    (- -- : -.), a marker (+ o * . x s d ^ v > < p h), a colour (r g b c m y k w) and a legend
    entry (;text;).

    Example: plot (1:5, (1:5) .^ 2, "r-o", "linewidth", 2)
    """
    return draw_curves(call, groups(call, args, 2))


def with_log_scales(
    command: Callable[..., list[GraphicsObject]], axes: str
) -> Callable[..., list[GraphicsObject]]:
    def draw(call: CommandContext, *args: Value) -> list[GraphicsObject]:
        objects = command(call, *args)
        for axis in axes:
            call.axes.update(**{f"{axis}scale": "log", f"{axis}minortick": "on"})
        return objects

    return draw


def _declare_logarithmic(name: str, axes: str) -> None:
    meaning = f"Like `plot`, with a logarithmic scale for {' and '.join(axes)}."
    forms = f"h = {name} (y), {name} (x, y, format, ...)"
    doc = f"{forms}\n\n{meaning}\n\nExample: {name} (1:5, 10 .^ (1:5))"
    declare_command(name, with_log_scales(plot, axes), doc)


for _name, _axes in {"semilogx": "x", "semilogy": "y", "loglog": "xy"}.items():
    _declare_logarithmic(_name, _axes)


def as_columns(data: Sequence[NDArray]) -> list[NDArray] | None:
    """Arrays as matrices of one size with a curve in each column, or None if they do not agree."""
    if any(part.ndim > 2 for part in data):
        return None
    lengths = {part.size for part in data if is_vector(part)}
    tables = [part.reshape(-1, 1) if is_vector(part) else part for part in data]
    tables = [part.T if lengths and len(part) not in lengths else part for part in tables]
    if len({len(part) for part in tables}) > 1 or len({part.shape[1] for part in tables} - {1}) > 1:
        return None
    return list(np.broadcast_arrays(*tables))


def _space_curves(call: CommandContext, data: list[NDArray]) -> Iterator[tuple[NDArray, ...]]:
    if len(data) < 3:
        *first, last = data
        data = [*(first or [np.arange(1.0, max(last.shape) + 1)[None]]), last.real, last.imag]
    x, y, z = data
    if is_vector(x) and is_vector(y) and not is_vector(z) and z.shape == (y.size, x.size):
        data = [*np.meshgrid(x, y), z]
    if (columns := as_columns([part.real for part in data])) is None:
        raise call.make_error("X, Y, and Z must have the same shape")
    return zip(*(part.T for part in columns))


@plot_command
def plot3(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = plot3 (x, y, z), plot3 (x, y, z, format, name, value, ...)

    Draw curves in space. Formats and properties are those of `plot`.

    Example: t = 0:0.1:20; plot3 (cos (t), sin (t), t)
    """
    curves = [
        (group._replace(style=group.style | style), xyz)
        for group in groups(call, args, 3)
        for style, xyz in zip(
            cycle(group.style.pop("each", None) or [Style()]), _space_curves(call, group.data)
        )
    ]
    call.begin_3d_plot()
    return [
        add_curve(call, "line", group.style, group.options, x=x, y=y, z=z)
        for group, (x, y, z) in curves
    ]


@plot_command
def polar(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = polar (theta, rho), polar (theta, rho, format)

    Draw distances `rho` against angles `theta`, in radians, on a circular grid.

    Example: t = 0:0.01:2*pi; polar (t, 1 + cos (t))
    """
    found = []
    for data, style, options in groups(call, args, 2):
        if len(data) == 1 and data[0].dtype.kind == "c":
            data = [np.angle(data[0]), np.abs(data[0])]
        for theta, rho in paired(*data):
            point = (rho.ravel() * np.exp(1j * theta.ravel()))[None]
            found.append(Group([point.real, point.imag], style, options))
    return draw_curves(call, found, polargrid="on", dataaspectratio=(1.0, 1.0, 1.0))


@plot_command
def plotyy(
    call: CommandContext, x1: Value, y1: Value, x2: Value, y2: Value, *functions: Value
) -> tuple:
    """[ax, h1, h2] = plotyy (x1, y1, x2, y2), plotyy (x1, y1, x2, y2, fun1, fun2)

    Draw two plots over one x axis, with a y axis on each side. `fun1` and `fun2` draw them.

    Example: x = 0:0.1:5; plotyy (x, sin (x), x, exp (x))
    """
    if len(functions) > 2:
        raise call.make_usage_error()
    figures, left = call.figures, call.axes
    for peer in get_plotyy_peers(left):
        peer.peers = []
        figures.delete(peer)
    placement = {
        name: left.props[name] for name in ("position", "outerposition") if name in left.props
    }
    right = figures.create_axes(left.figure, **placement)
    handles = []
    drawers = [*functions, *functions[-1:], "plot", "plot"]
    for axes, x, y, drawer in zip((left, right), (x1, x2), (y1, y2), drawers):
        figures.select(axes)
        if axes is right:
            axes.update(nextplot="add", colororderindex=left["colororderindex"])
        handles.append(call.interp.resolve_function(drawer, "plotyy: FUN").call(1, x, y))
        if len(drawn := call.resolve_handles(handles[-1])) == 1 and drawn[0].has("color"):
            axes.update(ycolor=drawn[0]["color"])
    ends = [end for axes in (left, right) for end in Scales(axes).get_limits("x")]
    shared = {"xlim": (min(ends), max(ends)), "tag": "plotyy", "box": "off"}
    left.update(**shared)
    right.update(**shared, color="none", yaxislocation="right", nextplot="replace")
    left.peers, right.peers = [right], [left]
    link_property(figures, (left, right), "xlim", right)
    figures.select(left)
    return np.array([left.handle, right.handle]), *handles

"""Series drawn as markers, stems, steps, error bars, areas and arrows."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.graphics import geometry, property_validators
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.property_access import PropertyPairs
from pyoctave.values.conversion import to_double_array
from pyoctave.values.predicates import is_vector
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.plotting.command_context import (
    GRID_ON,
    CommandContext,
    declare_command,
    plot_command,
)
from pyoctave_stdlib.plotting.curves import (
    Group,
    add_curve,
    as_columns,
    draw_curves,
    groups,
    with_log_scales,
)
from pyoctave_stdlib.plotting.formats import Style, parse_line_format
from pyoctave_stdlib.plotting.options import Options


def series_columns(call: CommandContext, data: Sequence[NDArray], message: str) -> list[NDArray]:
    """x and the other data with one series in each column. A lone y is set against 1, 2, ..."""
    if len(data) == 1:
        data = [
            np.arange(1.0, (data[0].size if is_vector(data[0]) else len(data[0])) + 1)[None],
            *data,
        ]
    columns = as_columns(data) if all(part.ndim == 2 for part in data) else None
    if columns is None:
        raise call.make_error(message)
    return columns


def _scatter(call: CommandContext, args: Sequence[Value], dimensions: int) -> GraphicsObject:
    data, rest = call.split_numeric_args(args, *range(dimensions, dimensions + 3))
    props: dict = {
        f"{axis}data": part.reshape(-1, 1, order="F")
        for axis, part in zip("xyz", data[:dimensions])
    }
    count = data[0].size
    if any(part.size != count for part in props.values()):
        raise call.make_error("X and Y must have the same number of elements")
    size, color = [*data[dimensions:], np.empty(0), np.empty(0)][:2]
    if size.size not in (0, 1, count):
        raise call.make_error("S must be a scalar or have one element for each point")
    if color.size and color.size != count and color.shape not in ((1, 1), (1, 3), (count, 3)):
        raise call.make_error("C must be a colour or have one row for each point")
    props["sizedata"] = size if size.size else 36.0
    options = call.parse_options(rest, ("filled", "fill"), parse_line_format)
    props |= {"markerfacecolor": "flat"} if options.flags else {}
    props |= {
        name: options.style[name] for name in ("marker", "displayname") if name in options.style
    }
    color = np.array([options.style["color"]]) if "color" in options.style else color
    (call.begin_plot if dimensions == 2 else call.begin_3d_plot)(
        **(GRID_ON if dimensions == 3 else {})
    )
    if color.size == count and (color.shape != (1, 3) or color.max() > 1):
        color = color.reshape(-1, 1, order="F")
    props["cdata"] = color if color.size else np.array([call.take_next_color()])
    return call.add_object("scatter", options.pairs, **props)


@plot_command
def scatter(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = scatter (x, y), scatter (x, y, size, colour, marker, "filled", name, value, ...)

    Mark points. Each may have its own area, in square points, and its own colour.

    Example: scatter (1:5, [2, 4, 3, 5, 6], 50, "r", "filled")
    """
    return _scatter(call, args, 2)


@plot_command
def scatter3(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = scatter3 (x, y, z), scatter3 (x, y, z, size, colour, marker, "filled", ...)

    Mark points in space.

    Example: scatter3 (1:5, [2, 4, 3, 5, 6], 5:-1:1)
    """
    return _scatter(call, args, 3)


def _stems(call: CommandContext, rest: list[Value], columns: list[NDArray]) -> list[GraphicsObject]:
    options = call.parse_options(rest, ("filled", "fill"), parse_line_format)
    style = {"marker": "o"} | options.style
    return [
        _add_marked_strokes(call, "stem", style, options, **dict(zip("xyz", series)))
        for series in zip(*(part.T for part in columns))
    ]


def _add_marked_strokes(
    call: CommandContext, object_type: str, style: Style, options: Options, **data: NDArray
) -> GraphicsObject:
    """Add a stem or quiver series, which has its lines even if its format is only a marker."""
    style = {name: value for name, value in style.items() if (name, value) != ("linestyle", "none")}
    obj = add_curve(call, object_type, style, options.pairs, **data)
    if {"filled", "fill"} & {*options.flags} and "markerfacecolor" not in obj.props:
        obj.update(markerfacecolor=obj["color"])
    return obj


@plot_command
def stem(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = stem (y), stem (x, y), stem (..., format, "filled", name, value, ...)

    Draw each value as a marker on a stalk.

    Example: stem (0:5, 0.5 .^ (0:5), "filled")
    """
    data, rest = call.split_numeric_args(args, 1, 2)
    columns = series_columns(call, data, "inconsistent sizes for X and Y")
    call.begin_plot()
    return _stems(call, rest, columns)


@plot_command
def stem3(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = stem3 (z), stem3 (x, y, z), stem3 (..., format, "filled", name, value, ...)

    Draw points in space, each on a stalk.

    Example: t = 0:0.3:6; stem3 (cos (t), sin (t), t)
    """
    data, rest = call.split_numeric_args(args, 1, 3)
    if len(data) == 1:
        data = [*(np.indices(data[0].shape)[::-1] + 1.0), data[0]]
    if len({part.size for part in data}) > 1:
        raise call.make_error("inconsistent sizes for X, Y, and Z")
    call.begin_3d_plot(**GRID_ON)
    return _stems(call, rest, [part.reshape(-1, 1) for part in data])


@plot_command
def stairs(call: CommandContext, *args: Value) -> list[GraphicsObject] | tuple:
    """h = stairs (y), stairs (x, y, format, ...), [xs, ys] = stairs (x, y)

    Draw a staircase. With two outputs, give its corners and draw nothing.

    Example: stairs (1:4, [1, 3, 2, 4])
    """
    data, rest = call.split_numeric_args(args, 1, 2)
    x, y = series_columns(call, data, "X and Y sizes must match")
    if call.nout > 1:
        return tuple(part.copy() for part in geometry.compute_stair_vertices(x, y))
    options = call.parse_options(rest, (), parse_line_format)
    call.begin_plot()
    return [
        add_curve(call, "stair", options.style, options.pairs, x=a, y=b) for a, b in zip(x.T, y.T)
    ]


_ERROR_COLUMNS = {
    ("yerr", 1): {"l": 0, "u": 0},
    ("yerr", 2): {"l": 0, "u": 1},
    ("xerr", 1): {"xl": 0, "xu": 0},
    ("xerr", 2): {"xl": 0, "xu": 1},
    ("xyerr", 2): {"xl": 0, "xu": 0, "l": 1, "u": 1},
    ("xyerr", 4): {"xl": 0, "xu": 1, "l": 2, "u": 3},
}
_ERROR_PREFIXES = {
    "#~>": "boxxy",
    "#~": "boxy",
    "#": "box",
    "~>": "xyerr",
    "~": "yerr",
    ">": "xerr",
}
_BOX_DIRECTIONS = {"boxxy": "xyerr", "boxy": "yerr", "box": "xerr"}


def _parse_error_format(text: str) -> Style | None:
    """Parse a line format that may hold one of `_ERROR_PREFIXES`. ">" counts only at the start."""
    head, semicolon, label = text.partition(";")
    for prefix, name in _ERROR_PREFIXES.items():
        if head.startswith(prefix) or (prefix != ">" and prefix in head):
            style = parse_line_format(head.replace(prefix, "", 1) + semicolon + label)
            return None if style is None else style | {"format": name}
    return parse_line_format(text)


@plot_command
def errorbar(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = errorbar (y, e), errorbar (x, y, e), errorbar (x, y, below, above, format, ...)

    Draw a curve with error bars. A format that starts with ">" puts them along x, and one that
    starts with "~>" along both x and y. "#", "#~" and "#~>" draw boxes.

    Example: errorbar (1:3, [2, 4, 5], [0.5, 0.2, 0.4], "o")
    """
    planned: list[tuple[Style, PropertyPairs, dict[str, NDArray]]] = []
    for arrays, style, pairs in groups(call, args, 6, _parse_error_format):
        data = [part.real for part in arrays]
        if len(data) not in (2, 3, 4, 6) or "each" in style:
            raise call.make_usage_error()
        error_format: str = style.setdefault("format", "xyerr" if len(data) == 6 else "yerr")
        if len(data) == 2:
            data = [*series_columns(call, data[:1], "invalid data"), data[1]]
        data[2:] = [np.full(data[1].shape, e.item()) if e.size == 1 else e for e in data[2:]]
        columns = series_columns(call, data, "size of argument 2 does not match others")
        indices = _ERROR_COLUMNS.get(
            (_BOX_DIRECTIONS.get(error_format, error_format), len(data) - 2)
        )
        if indices is None:
            raise call.make_error("the format does not fit the number of error arguments")
        for x, y, *errors in zip(*(part.T for part in columns)):
            sizes = {name: errors[index] for name, index in indices.items()}
            planned.append((style, pairs, {"x": x, "y": y} | sizes))
    call.begin_plot()
    return [add_curve(call, "errorbar", style, pairs, **data) for style, pairs, data in planned]


def _declare_logarithmic_errors(name: str, axes: str) -> None:
    meaning = f"Like `errorbar`, with a logarithmic scale for {' and '.join(axes)}."
    example = f"Example: {name} (1:3, [2, 40, 500], [1, 9, 90])"
    doc = f"h = {name} (x, y, e, ...)\n\n{meaning}\n\n{example}"
    declare_command(name, with_log_scales(errorbar, axes), doc)


for _name, _axes in {"semilogxerr": "x", "semilogyerr": "y", "loglogerr": "xy"}.items():
    _declare_logarithmic_errors(_name, _axes)


@plot_command
def area(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = area (y), area (x, y), area (x, y, base, name, value, ...)

    Fill the space under a curve. The columns of a matrix are stacked.

    Example: area (1:4, [1, 3, 2, 4])
    """
    data, rest = call.split_numeric_args(args, 1, 2, 3)
    base = data.pop().item() if len(data) > 1 and data[-1].size == 1 else 0.0
    if len(data) > 2:
        raise call.make_error("LVL must be a scalar")
    x, y = series_columns(call, data, "X and Y must have the same number of rows")
    call.begin_plot(xlimitmethod="tight")
    objects, options = [], call.parse_options(rest, (), parse_line_format)
    style: Style = {
        name: options.style[name] for name in ("linestyle", "displayname") if name in options.style
    }
    for index, (positions, heights) in enumerate(zip(x.T, y.T)):
        props: Style = {"xdata": positions[None].copy(), "ydata": heights[None].copy(), **style}
        props |= {"basedata": y[:, :index].sum(axis=1), "groupindex": float(index)} if index else {}
        color = options.style.get("color") or call.take_next_color()
        objects.append(
            call.add_object("area", options.pairs, basevalue=base, facecolor=color, **props)
        )
    return objects


def _quiver(call: CommandContext, args: Sequence[Value], dimensions: int) -> GraphicsObject:
    counts = dimensions, dimensions + 1, 2 * dimensions, 2 * dimensions + 1
    data, rest = call.split_numeric_args(args, *counts, *((5,) if dimensions == 3 else ()))
    scaled = len(data) in (2 * dimensions + 1, 3 if dimensions == 2 else 5)
    scale = (
        property_validators.parse_number(args[len(data) - 1], "autoscalefactor") if scaled else 0.9
    )
    data = data[: len(data) - scaled]
    origins, lengths = data[:-dimensions], data[-dimensions:]
    shape = lengths[0].shape
    if len(origins) < dimensions:
        origins = [*(np.indices(shape[:2])[::-1] + 1.0), *origins]
    elif origins[0].size != lengths[0].size and all(map(is_vector, origins[:2])):
        origins[:2] = np.meshgrid(origins[0], origins[1])
    if len({part.size for part in origins + lengths}) > 1 or len(origins) != dimensions:
        raise call.make_error("X, Y, U, and V must be the same size")
    options = call.parse_options(rest, ("filled", "off"), parse_line_format)
    scale, style = 0.0 if "off" in options.flags else scale, options.style
    (call.begin_plot if dimensions == 2 else call.begin_3d_plot)(
        **(GRID_ON if dimensions == 3 else {})
    )
    names = [*"xyz"[:dimensions], *"uvw"]
    style |= {f"{name}data": part for name, part in zip(names, origins + lengths)}
    style |= {"autoscalefactor": scale} if scale else {"autoscale": "off", "autoscalefactor": 1.0}
    return _add_marked_strokes(call, "quiver", style, options)


@plot_command
def quiver(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = quiver (u, v), quiver (x, y, u, v), quiver (..., scale, format, name, value, ...)

    Draw the vectors (u, v) as arrows from the points (x, y). They are scaled to fit between the
    points, unless `scale` is 0.

    Example: [x, y] = meshgrid (-2:2); quiver (x, y, -y, x)
    """
    return _quiver(call, args, 2)


@plot_command
def quiver3(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = quiver3 (x, y, z, u, v, w), quiver3 (..., scale, format, name, value, ...)

    Draw arrows in space, like `quiver`.

    Example: quiver3 (0, 0, 0, 1, 2, 3)
    """
    return _quiver(call, args, 3)


def _arrow_lines(call: CommandContext, args: Sequence[Value], spread: bool) -> list[Group]:
    """An arrow for each vector, as a line. They start at 0, or with `spread` at 1, 2, ..."""
    (data, style, options), *others = groups(call, args, 2)
    if others or len({part.size for part in data}) > 1:
        raise call.make_usage_error()
    vectors = (data[0] + 1j * data[1].reshape(data[0].shape) if data[1:] else data[0]).ravel("F")
    outline = np.array([[0], [1], [0.8 + 1j / 15], [1], [0.8 - 1j / 15]]) * vectors
    offsets = np.arange(1, len(vectors) + 1)
    outline += offsets * spread
    return [Group([outline.real, outline.imag], {"color": (0.0, 0.447, 0.741)} | style, options)]


@plot_command
def compass(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = compass (u, v), compass (z), compass (..., format)

    Draw vectors, or complex numbers, as arrows from the centre of a polar grid.

    Example: compass ([1 + 2i, -2 + i])
    """
    found = _arrow_lines(call, args, spread=False)
    return draw_curves(call, found, polargrid="on", dataaspectratio=(1.0, 1.0, 1.0))


@plot_command
def feather(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = feather (u, v), feather (z), feather (..., format)

    Draw vectors as arrows from evenly spaced points of the x axis.

    Example: feather (exp (i * (0:0.5:3)))
    """
    (arrows,) = _arrow_lines(call, args, spread=True)
    ends = np.array([[1.0, arrows.data[0].shape[1]]])
    baseline = Group([ends, np.zeros((1, 2))], {"color": arrows.style["color"]}, arrows.options)
    return draw_curves(call, [arrows, baseline])


def _declare_comet(name: str, plotter: str, dimensions: int, example: str) -> None:
    def comet(call: CommandContext, *args: Value) -> None:
        data, rest = call.split_numeric_args(args, 1, dimensions, dimensions + 1)
        if rest:
            raise call.make_usage_error()
        delay = call.parse_finite_scalar(data[-1], "P") if len(data) > dimensions else 0.03
        call.interp.call(plotter, call.axes.handle, *args[: min(len(data), dimensions)], nout=0)
        if not (data[0].size and call.axes.children):
            return
        trail, screen = call.axes.children[-1], call.screen
        complete = dict(trail.props)
        for count in np.linspace(1, data[0].size, 40 if screen.enabled else 0).astype(int):
            trail.update(**{key: complete[key][:, :count] for key in complete if key[1:] == "data"})
            screen.wait(delay)

    doc = "Draw a curve bit by bit. With no screen, it is drawn at once."
    forms = f"{name} ({', '.join('xyz'[:dimensions])})"
    declare_command(name, comet, f"{forms}\n\n{doc}\n\nExample: {name} ({example})")


_declare_comet("comet", "plot", 2, "1:5, [1, 4, 2, 5, 3]")
_declare_comet("comet3", "plot3", 3, "1:5, [1, 4, 2, 5, 3], 1:5")


@plot_command
def spy(call: CommandContext, matrix: Value, *args: Value) -> None:
    """spy (A), spy (A, format, markersize)

    Mark where a matrix is not zero.

    Example: spy (eye (5))
    """
    data = to_double_array(matrix)
    columns, rows = np.nonzero(data.reshape(len(data), data.size and -1).T)
    style = {
        "marker": ".",
        "linestyle": "none",
        "markersize": min(14.0, max(2.0, 400 / max(*data.shape, 1))),
    }
    options = call.parse_options(args, (), parse_line_format, max_data_count=1)
    style |= options.style
    if options.data:
        style["markersize"] = property_validators.parse_positive(options.data[0], "markersize")
    limits = {"xlim": (0.0, data.shape[1] + 1.0), "ylim": (0.0, len(data) + 1.0)}
    call.begin_plot(ydir="reverse", **limits)
    add_curve(call, "line", style, options.pairs, x=columns + 1.0, y=rows + 1.0)
    call.figures.ensure_decoration(call.axes, "xlabel").update(string=f"nnz = {len(rows)}")

"""Special diagrams that are put together from the simpler plots."""

lazy import numpy as np
lazy from scipy.interpolate import interpn
lazy from scipy.spatial import Voronoi

from pyoctave.graphics import geometry, property_validators
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import COLOR_ORDER
from pyoctave.runtime.arguments import parse_real_arg
from pyoctave.values.conversion import from_ndarray
from pyoctave.values.predicates import is_numeric_or_logical
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.plotting.bars import hist
from pyoctave_stdlib.plotting.command_context import (
    GRID_ON,
    CommandContext,
    handle_command,
    plot_command,
)
from pyoctave_stdlib.plotting.curves import plot, plotyy
from pyoctave_stdlib.plotting.figures import clear_figure, subplot
from pyoctave_stdlib.plotting.images import image
from pyoctave_stdlib.plotting.series import quiver3


@handle_command
def plotmatrix(call: CommandContext, *args: Value) -> tuple:
    """[h, axes, outer, bars, bar_axes] = plotmatrix (X), plotmatrix (X, Y, format)

    Plot each column of Y against each column of X. With X alone, the diagonal holds histograms.

    Example: plotmatrix (magic (3))
    """
    data, style = call.split_numeric_args(args, 1, 2)
    across, down = data[0].T, data[-1].T
    clear_figure(call)
    cells: dict[tuple[int, int], GraphicsObject] = {}
    for index, (row, column) in enumerate(np.ndindex(len(down), len(across)), 1):
        cell = CommandContext(call.name, call.interp, 0)
        cells[column, row] = subplot(cell, float(len(down)), float(len(across)), float(index))
        if row == column and len(data) == 1:
            hist(cell, from_ndarray(across[column]))
        else:
            plot(cell, from_ndarray(across[column]), from_ndarray(down[row]), *style or ["."])
    drawn = [obj for key in sorted(cells) for obj in cells[key].children]
    lines, bars = (
        [obj for obj in drawn if obj.object_type == object_type] for object_type in ("line", "bar")
    )
    if call.nout < 3:
        return lines, [obj.parent for obj in lines]
    outer = call.figures.create_axes(call.figures.gcf(), visible="off")
    return lines, [obj.parent for obj in lines], outer, bars, [obj.parent for obj in bars]


@plot_command
def pareto(call: CommandContext, amounts: Value, names: Value | None = None) -> tuple:
    """pareto (y), pareto (y, names)

    Draw the largest values as bars, up to 95% of the total, under their running percentage.

    Example: pareto ([2, 9, 4], {"a", "b", "c"})
    """
    y = call.parse_real_array(amounts).ravel("F")
    labels = property_validators.parse_label_lines(
        from_ndarray(np.arange(1.0, len(y) + 1)) if names is None else names, "names"
    )
    if len(labels) != len(y) or not y.size:
        raise call.make_error("Y and X must have the same number of elements")
    order = np.argsort(-y, kind="stable")
    totals = y[order].cumsum()
    running = 100 * totals / y.sum()
    order = order[: np.count_nonzero(running < 95) + 1]
    x = from_ndarray(np.arange(1.0, len(order) + 1))
    axes, *handles = plotyy(
        call, x, from_ndarray(y[order]), x, from_ndarray(running[: len(order)]), "bar", "plot"
    )
    for one, top in zip(call.resolve_handles(from_ndarray(axes)), (float(y.sum()), 100.0)):
        ticks = tuple(map(float, range(1, len(order) + 1)))
        one.update(ylim=(0.0, top), xtick=ticks, xticklabel=[labels[at] for at in order])
    return np.array(handles), axes


@plot_command
def rgbplot(call: CommandContext, table: Value, style: Value = "profile") -> list[GraphicsObject]:
    """h = rgbplot (map), rgbplot (map, "composite")

    Draw the red, green and blue of a colormap, or with "composite" its colours.

    Example: rgbplot (jet (16))
    """
    channels = property_validators.parse_color_table(table, "colormap").T
    if call.parse_keyword(style) == "composite":
        return [image(call, from_ndarray(channels.T[None].copy()))]
    if call.parse_keyword(style) != "profile":
        raise call.make_error(f"unknown STYLE '{call.parse_keyword(style)}'")
    return plot(call, *(part for pair in zip(map(from_ndarray, channels), "rgb") for part in pair))


@plot_command
def voronoi(
    call: CommandContext, x: Value, y: Value, *style: Value
) -> list[GraphicsObject] | tuple:
    """voronoi (x, y), [vx, vy] = voronoi (x, y)

    Draw points and the borders of the regions nearest to each, or give those borders' ends.

    Example: voronoi ([1, 2, 3, 5], [2, 5, 3, 1])
    """
    parts = [call.parse_real_array(part).ravel("F") for part in (x, y)]
    if len(parts[0]) != len(parts[1]) or len(parts[0]) < 2 or not np.isfinite(parts).all():
        raise call.make_error("X and Y must be vectors of the same length")
    points = np.column_stack(parts)
    low, high, size = points.min(axis=0), points.max(axis=0), np.ptp(points, axis=0).max() or 1
    # Four far points close the outer regions.
    far = (low + high) / 2 + 10 * size * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    diagram = Voronoi(np.vstack([points, far]))
    inner = (diagram.ridge_points < len(points)).all(axis=1)
    vx, vy = diagram.vertices[np.array(diagram.ridge_vertices)[inner]].T
    if call.nout > 1:
        return vx.copy(), vy.copy()
    objects = plot(
        call,
        from_ndarray(geometry.join_segments(*vx)),
        from_ndarray(geometry.join_segments(*vy)),
        *style,
        x,
        y,
        "+",
    )
    limits = zip(("xlim", "ylim"), (low - size / 10).tolist(), (high + size / 10).tolist())
    call.axes.update(**{name: (start, end) for name, start, end in limits})
    return objects


@plot_command
def slice_(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = slice (x, y, z, v, sx, sy, sz), slice (v, sx, sy, sz)

    Show a 3-D array on planes across the x, y and z axes, or on the surface that three
    matrices `sx`, `sy` and `sz` give.

    Example: slice (reshape (1:27, 3, 3, 3), 2, [], 2)
    """
    (*coordinates, values, sx, sy, sz), rest = call.split_numeric_args(args, 4, 7)
    if values.ndim != 3:
        raise call.make_error("V must be a 3-dimensional array of values")
    values = values.swapaxes(0, 1)
    ticks = [np.unique(part) for part in coordinates] or [
        np.arange(1.0, n + 1) for n in values.shape
    ]
    method = call.parse_keyword(rest[0]) if rest else "linear"
    if rest[1:] or tuple(map(len, ticks)) != values.shape:
        raise call.make_usage_error()
    if min(sx.shape) > 1 and sx.shape == sy.shape == sz.shape:
        sheets: list[tuple] = [(sx, sy, sz)]
    else:
        sheets = [
            tuple(
                part.squeeze(axis)
                for part in np.meshgrid(*ticks[:axis], [cut], *ticks[axis + 1 :], indexing="ij")
            )
            for axis, cuts in enumerate((sx, sy, sz))
            for cut in cuts.ravel()
        ]
    call.begin_3d_plot(**GRID_ON)
    objects = []
    for x, y, z in sheets:
        colors = interpn(ticks, values, (x, y, z), method, bounds_error=False)
        objects.append(call.add_object("surface", xdata=x, ydata=y, zdata=z, cdata=colors))
    return objects


def _compute_vertex_normals(points: NDArray) -> NDArray:
    """Return the mean normal of the four faces at each vertex of the 3-by-M-by-N `points`."""
    padded = np.pad(points, ((0, 0), (1, 1), (1, 1)), "reflect", reflect_type="odd")
    diagonals = padded[:, 1:, 1:] - padded[:, :-1, :-1]
    antidiagonals = padded[:, 1:, :-1] - padded[:, :-1, 1:]
    face_normals = np.cross(diagonals, antidiagonals, axis=0)
    row_sums = face_normals[:, 1:] + face_normals[:, :-1]
    return (row_sums[:, :, 1:] + row_sums[:, :, :-1]) / 4


@plot_command
def surfnorm(call: CommandContext, *args: Value) -> tuple | None:
    """[nx, ny, nz] = surfnorm (X, Y, Z), surfnorm (Z)

    The normals of a surface, not normalized. With no output, the surface is drawn with them.

    Example: surfnorm (magic (4))
    """
    data, rest = call.split_numeric_args(args, 1, 3)
    grids = data if len(data) == 3 else [*(np.indices(data[0].shape)[::-1] + 1.0), data[0]]
    if len({grid.shape for grid in grids}) > 1 or grids[0].ndim != 2 or min(grids[0].shape) < 2:
        raise call.make_error("X, Y, and Z must have the same dimensions")
    normals = _compute_vertex_normals(np.stack(grids))
    if call.nout:
        return tuple(normals)
    normals /= np.linalg.norm(normals, axis=0)
    call.interp.call("surf", call.axes.handle, *map(from_ndarray, grids), *rest, nout=0)
    policy = call.axes["nextplot"]
    call.axes.update(nextplot="add")
    quiver3(call, *map(from_ndarray, (*grids, *normals)), "r")
    call.axes.update(nextplot=policy)
    return None


@handle_command
def waitbar(call: CommandContext, fraction: Value, *args: Value) -> GraphicsObject:
    """h = waitbar (fraction, message), waitbar (fraction, h, message)

    Show how far a long job has come, in a small window. With no screen, nothing is shown.

    Example: h = waitbar (0, "Working"); waitbar (0.5, h); close (h)
    """
    done, figures, rest = parse_real_arg(fraction, "waitbar: FRAC"), call.figures, list(args)
    if not 0 <= done <= 1:
        raise call.make_error("FRAC must be between 0 and 1")
    bars = call.resolve_handles(rest.pop(0)) if rest and is_numeric_or_logical(rest[0]) else []
    if not bars and not rest:
        bars = [figure for figure in figures.get_open() if figure["tag"] == "waitbar"]
    if not bars:
        bars = [figures.create_figure(figures.allocate_handle())]
        look = {"tag": "waitbar", "handlevisibility": "off", "numbertitle": "off"}
        bars[0].update(position=(250.0, 500.0, 400.0, 100.0), **look)
        frame = {"xlim": (0.0, 1.0), "ylim": (0.0, 1.0), "xtick": (), "ytick": (), "box": "on"}
        figures.add(
            figures.create_axes(bars[0], **frame), "rectangle", {"facecolor": COLOR_ORDER[0]}
        )
    if bars[0]["tag"] != "waitbar":
        raise call.make_error("H must be a handle to a waitbar object")
    axes = bars[0].get_axes()[0]
    axes.children[0].update(position=(0.0, 0.0, done, 1.0))
    if len(rest) % 2:
        call.set_properties(figures.ensure_decoration(axes, "title"), ("string", rest.pop(0)))
    call.set_properties(bars[0], rest)
    call.screen.update_windows()
    return bars[0]

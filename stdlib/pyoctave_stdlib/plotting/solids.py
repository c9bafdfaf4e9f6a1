"""The coordinates of sample surfaces, and of surfaces of equal value."""

from itertools import permutations

lazy import numpy as np
lazy from scipy.interpolate import interpn

from pyoctave.runtime.arguments import parse_integer_arg, parse_real_arg
from pyoctave.values.conversion import from_ndarray
from pyoctave.values.types import NDArray, Struct, Value, check_element_count
from pyoctave_stdlib.plotting.command_context import (
    GRID_ON,
    CommandContext,
    handle_command,
    plot_command,
)


def _count(call: CommandContext, value: Value, least: int) -> int:
    count = parse_integer_arg(value, f"{call.name}: N", least)
    check_element_count((count, count))
    return count


def _drawn_or_given(call: CommandContext, x: NDArray, y: NDArray, z: NDArray) -> tuple | None:
    if call.nout:
        return x, y, z
    return call.interp.call(
        "surf", call.axes.handle, from_ndarray(x), from_ndarray(y), from_ndarray(z), nout=0
    )


def _ball(count: int) -> tuple[NDArray, ...]:
    turn, rise = np.meshgrid(
        np.linspace(0, 2 * np.pi, count + 1), np.linspace(-np.pi / 2, np.pi / 2, count + 1)
    )
    return np.cos(rise) * np.cos(turn), np.cos(rise) * np.sin(turn), np.sin(rise)


@plot_command
def sphere(call: CommandContext, n: Value = 20.0) -> tuple | None:
    """[x, y, z] = sphere (n), sphere (n)

    The unit sphere on a grid of n by n faces. With no output it is drawn.

    Example: [x, y, z] = sphere (10); surf (x, y, z)
    """
    return _drawn_or_given(call, *_ball(_count(call, n, 1)))


@plot_command
def ellipsoid(call: CommandContext, *args: Value) -> tuple | None:
    """[x, y, z] = ellipsoid (xc, yc, zc, xr, yr, zr, n)

    An ellipsoid with this centre and these radii. With no output it is drawn.

    Example: ellipsoid (0, 0, 0, 1, 2, 3)
    """
    if call.split_numeric_args(args, 6, 7)[1]:
        raise call.make_usage_error()
    numbers = [parse_real_arg(arg, "ellipsoid: each centre and radius") for arg in args[:6]]
    unit = _ball(_count(call, args[6], 1) if args[6:] else 20)
    return _drawn_or_given(
        call, *(radius * part + centre for centre, radius, part in zip(numbers, numbers[3:], unit))
    )


@plot_command
def cylinder(call: CommandContext, radii: Value | None = None, n: Value = 20.0) -> tuple | None:
    """[x, y, z] = cylinder (radii, n), cylinder ()

    A surface of revolution of height 1, with these radii from bottom to top. With no output it is
    drawn.

    Example: cylinder ([1, 2, 1])
    """
    profile = np.ones(1) if radii is None else call.parse_real_array(radii).ravel("F")
    profile = np.repeat(profile, 2) if len(profile) == 1 else profile
    turn, z = np.meshgrid(
        np.linspace(0, 2 * np.pi, _count(call, n, 1) + 1), np.linspace(0, 1, len(profile))
    )
    return _drawn_or_given(
        call, profile[:, None] * np.cos(turn), profile[:, None] * np.sin(turn), z
    )


@plot_command
def sombrero(call: CommandContext, n: Value = 41.0) -> tuple | None:
    """z = sombrero (n), [x, y, z] = sombrero (n), sombrero ()

    The surface sin (r) / r on an n by n grid. With no output it is drawn.

    Example: sombrero ()
    """
    x, y = np.meshgrid(*[np.linspace(-8, 8, _count(call, n, 2))] * 2)
    radius = np.sqrt(x**2 + y**2) + np.finfo(float).eps
    z = np.sin(radius) / radius
    return (z,) if call.nout == 1 else _drawn_or_given(call, x, y, z)


def _level_triangles(values: NDArray, level: float) -> NDArray:
    """Triangles by 3 corners by the 2 grid points, as flat indices, that each corner lies between.

    Each cube is cut into six tetrahedra, in which a level surface is one or two triangles.
    """
    index = np.arange(values.size).reshape(values.shape)
    strides = np.array(index.strides) // index.itemsize
    is_high, starts = values.ravel() > level, index[:-1, :-1, :-1].ravel()
    cuts = {1: ["01 02 03"], 2: ["02 03 13", "02 13 12"], 3: ["03 13 23"]}
    triangles = []
    for order in permutations(strides):
        corners = starts[:, None] + np.cumsum([0, *order])
        lows = (~is_high[corners]).sum(axis=1)
        for count, patterns in cuts.items():
            cut = corners[lows == count]
            cut = np.take_along_axis(cut, np.argsort(is_high[cut], axis=1, kind="stable"), axis=1)
            for pattern in patterns:
                edges = [list(map(int, side)) for side in pattern.split()]
                triangles.append(cut[:, edges])
    return np.concatenate(triangles)


@handle_command
def isosurface(call: CommandContext, *args: Value) -> tuple | None:
    """fv = isosurface (x, y, z, v, level), [faces, vertices] = isosurface (v, level, colours)

    The surface on which a 3-D array equals `level`, as triangles for `patch`. With no output it
    is drawn.

    Example: [x, y, z] = meshgrid (-2:0.5:2); isosurface (x, y, z, x.^2 + y.^2 + z.^2, 2)
    """
    positional, flags = call.parse_flags(args, "noshare", "verbose")
    data, rest = call.split_numeric_args(positional, 1, 2, 3, 4, 5, 6)
    color_values = data.pop() if len(data) in (3, 6) else None
    values = data[3 if len(data) > 2 else 0]
    if rest or values.ndim != 3 or not values.size:
        raise call.make_error("V must be a non-empty 3-dimensional matrix")
    level = (
        call.parse_finite_scalar(data[-1], "ISOVAL")
        if len(data) in (2, 5)
        else float(np.nanmean(values))
    )
    coordinates = (
        data[:3] if len(data) > 2 else [np.arange(1.0, values.shape[k] + 1) for k in (1, 0, 2)]
    )
    grids = coordinates if coordinates[0].ndim == 3 else np.meshgrid(*coordinates)
    if any(grid.shape != values.shape for grid in grids):
        raise call.make_error("X, Y, Z must match the size of V")
    sides, corners = np.unique(
        _level_triangles(values, level).reshape(-1, 2), axis=0, return_inverse=True
    )
    if "noshare" in flags:
        sides, corners = sides[corners.ravel()], np.arange(corners.size)
    if color_values is not None and color_values.shape != values.shape:
        raise call.make_error("COL must match the size of V")
    low, high = values.ravel()[sides.T]
    fields = [*grids, values if color_values is None else color_values]
    start, end = np.column_stack([field.ravel() for field in fields])[sides.T]
    points = start + ((level - low) / (high - low))[:, None] * (end - start)
    faces, vertices, cdata = (
        corners.reshape(-1, 3) + 1.0,
        points[:, :3].copy(),
        points[:, 3:].copy(),
    )
    if call.nout:
        mesh = {"faces": from_ndarray(faces), "vertices": from_ndarray(vertices)}
        mesh |= {} if color_values is None else {"facevertexcdata": from_ndarray(cdata)}
        return tuple(mesh.values()) if call.nout > 1 else (Struct(mesh),)
    if not call.axes.children:
        call.begin_3d_plot(**GRID_ON)
        call.add_object("light")
    colors = {
        "facecolor": "flat",
        "edgecolor": "none",
        "facevertexcdata": np.full((1, 1), level) if color_values is None else cdata,
    }
    call.add_object("patch", faces=faces, vertices=vertices, **colors)
    return None


@handle_command
def isonormals(call: CommandContext, *args: Value) -> NDArray | None:
    """n = isonormals (x, y, z, v, vertices), isonormals (v, patch)

    The normals of an isosurface at its vertices, from the slope of `v`.

    Example: [x, y, z] = meshgrid (-2:2); v = x.^2 + y.^2 + z.^2; isonormals (x, y, z, v, [1, 0, 0])
    """
    positional, flags = call.parse_flags(args, "negate")
    (*coordinates, values, vertices), rest = call.split_numeric_args(positional, 2, 5)
    if rest:
        raise call.make_usage_error()
    if values.ndim != 3 or min(values.shape) < 2:
        raise call.make_error("VAL must be a 3-dimensional matrix")
    patch = call.resolve_handles(vertices.item())[0] if vertices.size == 1 else None
    if patch.octave_type != "patch" if patch else vertices.shape[1:] != (3,):
        raise call.make_error("VERT must be a patch, or a matrix with three columns")
    ticks = [np.unique(part) for part in coordinates] or [
        np.arange(1.0, values.shape[k] + 1) for k in (1, 0, 2)
    ]
    if tuple(map(len, ticks)) != values.swapaxes(0, 1).shape:
        raise call.make_error("X, Y, Z, and VAL must be of matching sizes")
    gradients = list(np.gradient(values.swapaxes(0, 1), *ticks))
    slopes = np.stack(gradients, axis=-1)
    normals = interpn(ticks, slopes, patch["vertices"] if patch else vertices, bounds_error=False)
    normals *= 4 if flags else -4
    if patch is None or call.nout:
        return normals
    patch.update(vertexnormals=normals)
    return None

"""Surfaces and meshes over a grid."""

from collections.abc import Sequence
from typing import Any

lazy import numpy as np

from pyoctave.graphics import geometry
from pyoctave.graphics.autoscale import Scales
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import WHITE
from pyoctave.values.conversion import from_ndarray
from pyoctave.values.errors import OctaveError, format_dimensions
from pyoctave.values.predicates import is_complex, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.plotting.command_context import (
    GRID_ON,
    VIEW_3D,
    CommandContext,
    declare_command,
    plot_command,
)
from pyoctave_stdlib.plotting.contours import automatic_levels
from pyoctave_stdlib.plotting.curves import plot
from pyoctave_stdlib.plotting.lighting import MATERIAL_PROPERTIES, get_direction
from pyoctave_stdlib.plotting.series import series_columns

_MESH = {"facecolor": WHITE, "edgecolor": "flat", "facelighting": "none"}


def _grid(call: CommandContext, args: Sequence[Value]) -> tuple[dict[str, Any], list[Value]]:
    """The data of `(z)`, `(z, c)`, `(x, y, z)` or `(x, y, z, c)`, and the other arguments."""
    data, rest = call.split_numeric_args(args, 1, 2, 3, 4)
    if any(map(is_complex, args[: len(data)])):
        raise call.make_error("X, Y, Z, C arguments must be real")
    if len(data) < 3:
        rows, columns = data[0].shape[:2]
        data = [np.arange(1.0, columns + 1)[None], np.arange(1.0, rows + 1)[:, None], *data]
    x, y, z = data[:3]
    note = ", ".join(
        f"{name} is {format_dimensions(part.shape)}" for name, part in zip("XYZ", data)
    )
    if z.ndim != 2 or (is_vector(z) and len(args) - len(rest) < 3):
        raise OctaveError("surface: Z argument must be a matrix", note=note)
    if is_vector(x) and is_vector(y):
        if (y.size, x.size) != z.shape:
            problem = "rows (Z) must be the same as length (Y) and columns (Z) must be the same as"
            raise OctaveError(f"surface: {problem} length (X)", note=note)
        data[:2] = x.reshape(1, -1), y.reshape(-1, 1)
    elif not x.shape == y.shape == z.shape:
        raise OctaveError("surface: X, Y, and Z must have the same dimensions", note=note)
    props = dict(zip(("xdata", "ydata", "zdata", "cdata"), data))
    if data[3:] and not data[3].size:
        del props["cdata"]
    return props, rest


def _with_curtain(obj: GraphicsObject) -> None:
    x, y, z = geometry.get_grid_coordinates(obj)
    if not z.size:
        return
    floor = np.pad(z, 1, constant_values=np.fmin.reduce(z, None))
    colors = geometry.get_color_data(obj)
    colors = np.pad(colors, ((1, 1), (1, 1), (0, 0))[: colors.ndim], "edge")
    obj.update(xdata=np.pad(x, 1, "edge"), ydata=np.pad(y, 1, "edge"), zdata=floor, cdata=colors)


def _declare_surface(name: str, what: str, look: dict[str, Any], addition: str = "") -> None:
    def draw(call: CommandContext, *args: Value) -> list[GraphicsObject]:
        props, rest = _grid(call, args)
        call.begin_3d_plot(**GRID_ON)
        objects = [call.add_object("surface", call.parse_pairs(rest), **look, **props)]
        if addition == "contours":
            coordinates = {key: props[key] for key in ("xdata", "ydata", "zdata")}
            levels = automatic_levels(props["zdata"])
            objects.append(
                call.add_object("contour", zlevelmode="manual", levellist=levels, **coordinates)
            )
        elif addition == "curtain":
            _with_curtain(objects[0])
        return objects

    forms = f"h = {name} (Z), {name} (X, Y, Z), {name} (X, Y, Z, C, name, value, ...)"
    declare_command(name, draw, f"{forms}\n\nDraw {what}.\n\nExample: {name} (magic (5))")


_declare_surface("surf", "a surface, coloured by its height or by `C`", {})
_declare_surface("surfc", "a surface with its contours below it", {}, "contours")
_declare_surface("mesh", "a surface as a net of lines", _MESH)
_declare_surface("meshc", "a mesh with its contours below it", _MESH, "contours")
_declare_surface("meshz", "a mesh with a curtain around it", _MESH, "curtain")


def _get_reflectance(
    call: CommandContext, obj: GraphicsObject, light: NDArray, strengths: Sequence[float]
) -> NDArray:
    """Return Phong's reflectance at each vertex, from 0 to 1, in the axes' box of unit size."""
    scales = Scales(call.axes)
    points = np.dstack(geometry.get_grid_coordinates(obj)) / [
        np.ptp(scales.get_limits(axis)) for axis in "xyz"
    ]
    along_rows = np.gradient(points, axis=1)
    along_columns = np.gradient(points, axis=0)
    normals = np.cross(along_rows, along_columns)
    magnitudes = np.linalg.norm(normals, axis=2, keepdims=True)
    normals = np.nan_to_num(normals / magnitudes)
    light, viewer = light / np.linalg.norm(light), get_direction(call.axes["view"])
    incidence = normals @ light
    mirrored = np.maximum(2 * incidence * (normals @ viewer) - light @ viewer, 0)
    ambient, diffuse, specular, exponent = strengths
    total = ambient + diffuse * np.maximum(incidence, 0) + specular * mirrored**exponent
    return total / (ambient + diffuse + specular)


@plot_command
def surfl(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = surfl (Z), surfl (X, Y, Z, light, strengths), surfl (..., "light")

    Draw a surface, coloured by how much light it reflects. `light` is [azimuth, elevation] or
    [x, y, z]. `strengths` is [ambient, diffuse, specular, exponent]. With "light", the surface is
    coloured by height and a light object shades it.

    Example: surfl (magic (5))
    """
    data, rest = call.split_numeric_args(args, 1, 2, 3, 4, 5)
    count = 3 if len(data) > 3 or (len(data) == 3 and not is_vector(data[2])) else 1
    props, _ = _grid(call, args[:count])
    options = call.parse_options(rest, ("light", "cdata"))
    given = [part.ravel() for part in data[count:]]
    light = given[0] if given and given[0].size else np.add(VIEW_3D, (45, 0))
    strengths = given[1].tolist() if given[1:] else [0.55, 0.6, 0.4, 10.0]
    if len(light) not in (2, 3) or len(strengths) != 4:
        raise call.make_error("L must have 2 or 3 elements, and P must have 4")
    light = get_direction(light) if len(light) == 2 else light
    call.begin_3d_plot(**GRID_ON)
    obj = call.add_object("surface", options.pairs, **props)
    if "light" in options.flags:
        obj.update(**dict(zip(MATERIAL_PROPERTIES, strengths)))
        call.add_object("light", position=tuple(light.tolist()))
    elif min(np.shape(obj["zdata"])) > 1:
        obj.update(cdata=_get_reflectance(call, obj, light, strengths))
        call.axes.update(clim=(0.0, 1.0))
    return [obj]


@plot_command
def waterfall(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = waterfall (Z), waterfall (X, Y, Z)

    Draw each row of a matrix as a curve in space that hides those behind it.

    Example: waterfall (magic (5))
    """
    props, rest = _grid(call, args)
    sheet = GraphicsObject("surface", call.figures.root, props)
    if not sheet["zdata"].size:
        raise call.make_error("Z must not be empty")
    _with_curtain(sheet)
    rows = {f"{axis}data": sheet[f"{axis}data"][1:-1].T for axis in "xyzc"}
    call.begin_3d_plot(**GRID_ON)
    return call.add_object("patch", call.parse_pairs(rest), linewidth=0.9, **_MESH, **rows)


@plot_command
def surface(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = surface (X, Y, Z, C, name, value, ...), surface (Z)

    Add a surface to the axes, whether or not it is held, and leave the view as it is.

    Example: surface (magic (4))
    """
    props, rest = (
        _grid(call, args) if call.split_numeric_args(args, 0, 1, 2, 3, 4)[0] else ({}, list(args))
    )
    return call.add_object("surface", call.parse_pairs(rest), **props or {"zdata": np.eye(3)})


@plot_command
def pcolor(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = pcolor (C), pcolor (X, Y, C)

    Draw a matrix as coloured cells between its grid points.

    Example: pcolor (magic (5))
    """
    props, rest = _grid(call, args)
    call.begin_plot(xlimitmethod="tight", ylimitmethod="tight", layer="top")
    props |= {"cdata": props["zdata"], "zdata": np.zeros(props["zdata"].shape)}
    return call.add_object("surface", call.parse_pairs(rest), **props)


@plot_command
def ribbon(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = ribbon (Y), ribbon (x, Y, width)

    Draw each column as a ribbon in space.

    Example: ribbon (magic (4))
    """
    data, rest = call.split_numeric_args(args, 1, 2, 3)
    width = call.parse_finite_scalar(data.pop(), "WIDTH") if len(data) == 3 else 0.75
    along, heights = series_columns(call, data, "X and Y must have the same number of rows")
    call.begin_3d_plot(**GRID_ON)
    return [
        call.add_object(
            "surface",
            call.parse_pairs(rest),
            xdata=index + np.tile([-width, width], (len(y), 1)) / 2,
            ydata=np.column_stack([y, y]),
            zdata=np.column_stack([z, z]),
            cdata=np.full((len(z), 2), float(index)),
        )
        for index, (y, z) in enumerate(zip(along.T, heights.T), 1)
    ]


def _declare_triangles(name: str, what: str, look: dict[str, Any]) -> None:
    def draw(call: CommandContext, *args: Value) -> GraphicsObject | list[GraphicsObject]:
        (faces, *coordinates), rest = call.split_numeric_args(
            args, 4, 5, *((3,) if name == "trimesh" else ())
        )
        if len(coordinates) == 2:
            return triplot(call, *args)
        if len({part.size for part in coordinates[:3]}) > 1:
            raise call.make_error("X, Y, and Z must have the same number of elements")
        vertices = np.column_stack([part.ravel("F") for part in coordinates[:3]])
        call.begin_3d_plot(**GRID_ON)
        colors = coordinates[-1]
        is_rgb = len(coordinates) == 4 and colors.shape in ((len(vertices), 3), (len(faces), 3))
        colors = colors if is_rgb else colors.reshape(-1, 1, order="F")
        return call.add_object(
            "patch",
            call.parse_pairs(rest),
            faces=faces,
            vertices=vertices,
            facevertexcdata=colors,
            tag="trimesh" if name == "trimesh" else "",
            **look,
        )

    example = f"{name} ([1, 2, 3], [0, 1, 0], [0, 0, 1], [1, 2, 3])"
    doc = f"Draw {what} of triangles, each a row of indices into x, y and z."
    declare_command(
        name, draw, f"h = {name} (triangles, x, y, z, c)\n\n{doc}\n\nExample: {example}"
    )


_declare_triangles("trisurf", "a surface", {"facecolor": "flat"})
_declare_triangles("trimesh", "a mesh", _MESH)


@plot_command
def triplot(
    call: CommandContext, triangles: Value, x: Value, y: Value, *style: Value
) -> BuiltinResult:
    """h = triplot (triangles, x, y, format)

    Draw the sides of triangles, each a row of indices into x and y.

    Example: triplot ([1, 2, 3], [0, 1, 0], [0, 0, 1])
    """
    table, count = (
        call.parse_real_array(triangles),
        min(call.parse_real_array(x).size, call.parse_real_array(y).size),
    )
    if table.shape[1:] != (3,) or not ((table >= 1) & (table <= count)).all():
        raise call.make_error("TRI must have three columns of indices into X and Y")
    corners = table.astype(int).T[[0, 1, 2, 0]] - 1
    return plot(
        call,
        *(
            from_ndarray(geometry.join_segments(*call.parse_real_array(part).ravel("F")[corners]))
            for part in (x, y)
        ),
        *style,
    )

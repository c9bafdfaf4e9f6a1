"""Points scattered in the plane: triangulation, hulls, polygons and interpolation."""

from contextlib import suppress
from typing import Any

lazy import numpy as np
lazy import scipy.spatial

from pyoctave.runtime.arguments import (
    parse_float_array_arg,
    parse_numeric_array_arg,
    parse_string_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, get_shape
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_char, is_complex, is_vector
from pyoctave.values.solve import solve
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Value, check_element_count
from pyoctave_stdlib.linear_algebra.operands import to_column

# A facet of the lifted hull that is closer to vertical than this projects to a flat simplex.
_MIN_FACET_SLOPE = 1e-14


def _parse_points(coordinates: tuple[Value, ...], function_name: str) -> NDArray:
    """Return a row for each point, from `coordinates`: one matrix, or an array for each axis."""
    arrays = [parse_float_array_arg(item, function_name).real for item in coordinates]
    if any(data.size != arrays[0].size for data in arrays):
        raise OctaveError(f"{function_name}: X and Y must be the same size")
    points = arrays[0] if len(arrays) == 1 else np.hstack([to_column(data) for data in arrays])
    if points.shape[1:] not in ((2,), (3,)):
        raise OctaveError(f"{function_name}: X must have 2 or 3 columns")
    if not np.isfinite(points).all():
        raise OctaveError(f"{function_name}: input points contains INF or NAN values")
    return points


def _run_qhull(class_name: str, points: NDArray, function_name: str, **options: str) -> Any:
    try:
        return getattr(scipy.spatial, class_name)(points, **options)
    except scipy.spatial.QhullError, ValueError:
        raise OctaveError(f"{function_name}: the points are too few, or lie in a line") from None


def _split_options(args: tuple[Value, ...]) -> tuple[tuple[Value, ...], dict[str, str]]:
    """Return the coordinates, and SciPy's keyword for a final argument of Qhull options."""
    last = args[-1]
    if len(args) == 1 or not (is_char(last) or isinstance(last, Cell) or not count_elements(last)):
        return args, {}
    words = last.items() if isinstance(last, Cell) else [last] * bool(count_elements(last))
    flags = " ".join(parse_string_arg(word, "each Qhull option") for word in words).split()
    # Qhull's other options select output formats and files.
    if others := [flag for flag in flags if not flag.startswith("Q") and flag != "Pp"]:
        raise make_unsupported_error(f"the Qhull option {others[0]}")
    return args[:-1], {"qhull_options": " ".join(flags)} if flags else {}


def _swap_corners(simplices: NDArray, is_reversed: NDArray, index: int) -> NDArray:
    """Reverse the orientation of some rows by swapping the corners at `index` and `index + 1`."""
    swapped = simplices.copy()
    swapped[:, [index, index + 1]] = simplices[:, [index + 1, index]]
    return np.where(is_reversed[:, None], swapped, simplices)


def _triangulate(points: NDArray, options: dict[str, str]) -> NDArray:
    """Return Qhull's simplices, in the order in which Octave lists them where that is known."""
    if len(points) == points.shape[1] + 1:
        return np.arange(len(points))[None]
    if not options:
        # SciPy's Delaunay reorders each row; the lower hull of the lifted points is the same mesh.
        with suppress(OctaveError):
            lifted = np.column_stack([points, (points**2).sum(1)])
            hull = _run_qhull("ConvexHull", lifted, "delaunay", qhull_options="Qt Qbb Qc")
            if not hull.coplanar.size:
                return hull.simplices[hull.equations[:, -2] < -_MIN_FACET_SLOPE]
    return _run_qhull("Delaunay", points, "delaunay", **options).simplices


@builtin
def delaunay(x: Value, *others: Value) -> BuiltinResult:
    """T = delaunay (x, y), delaunay (x, y, z), delaunay (P), delaunay (..., qhull_options)

    The Delaunay triangles, or tetrahedra, of some points: each row lists the corners of one.

    Example: delaunay ([0 1 1 0 0.4], [0 0 1 1 0.5])
    """
    coordinates, options = _split_options((x, *others))
    points = _parse_points(coordinates, "delaunay")
    if (
        len(points) <= points.shape[1]
        or np.linalg.matrix_rank(points - points[0]) < points.shape[1]
    ):
        return np.empty((0, points.shape[1] + 1))
    simplices = _triangulate(points, options)
    edges = points[simplices[:, 1:]] - points[simplices[:, :1]]
    return _swap_corners(simplices, np.linalg.det(edges) < 0, 1) + 1.0


@builtin
def convhull(x: Value, *others: Value) -> BuiltinResult:
    """[k, area] = convhull (x, y), convhull (P), [T, volume] = convhull (x, y, z)

    The points on the convex hull, anticlockwise and back to the first; in space, its triangles.

    Example: convhull ([0 1 1 0 0.5], [0 0 1 1 0.5])
    """
    coordinates, options = _split_options((x, *others))
    points = _parse_points(coordinates, "convhull")
    hull = _run_qhull("ConvexHull", points, "convhull", **options)
    edges = points[hull.simplices[:, 1:]] - points[hull.simplices[:, :1]]
    frames = np.concatenate([hull.equations[:, None, :-1], edges], 1)
    facets = _swap_corners(hull.simplices, np.linalg.det(frames) < 0, 0)
    if points.shape[1] == 3:
        return facets[:, [1, 0, 2]] + 1.0, hull.volume  # clockwise from outside, as in Octave
    loop = np.roll(hull.vertices, -hull.vertices.tolist().index(facets[0, 0]))
    return to_column(np.append(loop, loop[0]) + 1.0), hull.volume


def _interpolate_biharmonic(
    data_points: NDArray, values: NDArray, query_points: NDArray
) -> NDArray:
    """Return Sandwell's spline, a sum of Green's functions centered on `data_points`."""

    def compute_kernel_matrix(points: NDArray) -> NDArray:
        check_element_count((len(points), *data_points.shape))
        distance = np.linalg.norm(points[:, None] - data_points, axis=2)
        return np.where(distance > 0, distance**2 * (np.log(distance) - 1), 0)

    return compute_kernel_matrix(query_points) @ solve(
        compute_kernel_matrix(data_points), to_column(values)
    )


def _interpolate_barycentric(
    data_points: NDArray, values: NDArray, query_points: NDArray
) -> NDArray:
    try:  # Octave's options, which decide the diagonal of each cell of a regular grid
        mesh = _run_qhull("Delaunay", data_points, "griddata", qhull_options="Qt Qbb Qc")
    except OctaveError:  # all the points lie on one circle
        mesh = _run_qhull("Delaunay", data_points, "griddata")
    simplex = mesh.find_simplex(query_points)
    maps = mesh.transform[simplex]
    weights = np.einsum("pij,pj->pi", maps[:, :-1], query_points - maps[:, -1])
    corners = values[mesh.simplices[simplex]]
    inner = corners[:, -1] + ((corners[:, :-1] - corners[:, -1:]) * weights).sum(1)
    return np.where(simplex < 0, np.nan, inner)


def _interpolate_nearest(data_points: NDArray, values: NDArray, query_points: NDArray) -> NDArray:
    return values[_run_qhull("KDTree", data_points, "griddata").query(query_points)[1]]


_METHODS = {
    "linear": _interpolate_barycentric,
    "nearest": _interpolate_nearest,
    "v4": _interpolate_biharmonic,
}


@builtin
def griddata(
    x: Value, y: Value, z: Value, xi: Value, yi: Value, method: Value = "linear", *, nout: int
) -> BuiltinResult:
    """zi = griddata (x, y, z, xi, yi, method), [xi, yi, zi] = griddata (...)

    Values between scattered points. A row xi and a column yi form a grid. The method is "linear",
    which gives NaN outside the hull of the points, "nearest" or "v4".

    Example: griddata ([0 1 0 1], [0 0 1 1], [1 2 3 4], 0.5, 0.25)
    """
    word = parse_string_arg(method, "griddata: METHOD").lower()
    if word in ("cubic", "natural"):
        raise OctaveError(f'griddata: "{word}" interpolation not yet implemented')
    if word not in _METHODS:
        raise OctaveError(f'griddata: unknown interpolation METHOD: "{word}"')
    if any(map(is_complex, (x, y, xi, yi))):
        raise OctaveError("griddata: X, Y, XI and YI must be real")
    xs, ys, values, query_x, query_y = (
        parse_float_array_arg(item, "griddata") for item in (x, y, z, xi, yi)
    )
    if is_vector(x) and is_vector(y) and values.shape == (ys.size, xs.size):
        xs, ys = np.meshgrid(xs, ys)
    if not xs.size == ys.size == values.size:
        raise OctaveError("griddata: X, Y, and Z must be vectors of the same length")
    if query_x.shape != query_y.shape:
        if not (is_vector(xi) and is_vector(yi)):
            raise OctaveError("griddata: XI and YI must be vectors or matrices of same size")
        check_element_count((query_x.size, query_y.size))
        query_x, query_y = np.meshgrid(query_x, query_y)
    data_points, query_points = (
        np.hstack((to_column(xs), to_column(ys))),
        np.hstack((to_column(query_x), to_column(query_y))),
    )
    result = _METHODS[word](data_points, values.ravel("F"), query_points).reshape(
        query_x.shape, order="F"
    )
    return (query_x, query_y, result) if nout > 1 else result


@builtin
def inpolygon(x: Value, y: Value, xv: Value, yv: Value) -> BuiltinResult:
    """[in, on] = inpolygon (x, y, xv, yv)

    Which points lie within the polygon with corners (xv, yv) or on its edge, and which on its edge.

    Example: inpolygon ([0.5 2], [0.5 0.5], [0 1 1 0], [0 0 1 1])
    """
    if is_complex(x) or is_complex(y) or get_shape(x) != get_shape(y):
        raise OctaveError("inpolygon: X and Y must be real arrays of the same size")
    if is_complex(xv) or is_complex(yv) or not is_vector(xv) or get_shape(xv) != get_shape(yv):
        raise OctaveError("inpolygon: XV and YV must be real vectors of the same size")
    px, py, xs, ys = (parse_float_array_arg(item, "inpolygon") for item in (x, y, xv, yv))
    corners = list(zip(xs.ravel().tolist(), ys.ravel().tolist()))
    inside, on_edge = np.zeros(px.shape, bool), np.zeros(px.shape, bool)
    for (x1, y1), (x2, y2) in zip(corners, corners[1:] + corners[:1]):
        side = (x2 - x1) * (py - y1) - (y2 - y1) * (px - x1)
        inside ^= ((y1 <= py) != (y2 <= py)) & (side * (y2 - y1) > 0)
        on_edge |= (side == 0) & ((px - x1) * (px - x2) <= 0) & ((py - y1) * (py - y2) <= 0)
    return inside | on_edge, on_edge


@builtin
def rectint(a: Value, b: Value) -> BuiltinResult:
    """area = rectint (a, b)

    The area that each rectangle of `a` shares with each of `b`. A row is [x, y, width, height].

    Example: rectint ([0 0 2 2], [1 1 2 2])
    """
    first, second = (parse_numeric_array_arg(each, "rectint").real.astype(float) for each in (a, b))
    for name, boxes in (("A", first), ("B", second)):
        if boxes.shape[1:] != (4,):
            raise OctaveError(f"rectint: {name} must have 4 columns")
        if (boxes[:, 2:] < 0).any():
            raise OctaveError("rectint: all widths and heights must be > 0")
    first = first[:, None]
    first_origins, first_sizes = first[..., :2], first[..., 2:]
    second_origins, second_sizes = second[:, :2], second[:, 2:]
    first_ends, second_ends = first_origins + first_sizes, second_origins + second_sizes
    overlaps = np.minimum(first_ends, second_ends) - np.maximum(first_origins, second_origins)
    return np.maximum(overlaps, 0).prod(2)

"""Interpolation on rectangular grids of two or more dimensions."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_integer_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, get_shape, to_octave_string
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import (
    is_array,
    is_char,
    is_numeric,
    is_numeric_or_logical,
    is_vector,
)
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.arrays.constants import NA
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class
from pyoctave_stdlib.polynomials.piecewise import find_interval
from pyoctave_stdlib.polynomials.splines import compute_monotone_slopes, compute_spline_slopes

_MAX_HALVINGS = 32
_SLOPES: dict[str, Callable[[NDArray, NDArray], NDArray]] = {
    "cubic": lambda x, y: np.gradient(y, x, axis=0, edge_order=2),
    "pchip": compute_monotone_slopes,
    "spline": compute_spline_slopes,
}


def fill_outside(
    values: NDArray, inside: NDArray, fill: Value | None, function_name: str
) -> NDArray:
    """Return `values` with `fill`, or NA, where `inside` is false. It may modify `values`."""
    if fill is not None and (not is_array(fill) or count_elements(fill) != 1):
        raise OctaveError(f"{function_name}: EXTRAP must be a numeric scalar")
    if inside.all():
        return values
    if fill is None:
        for part in (values.real, values.imag) if values.dtype.kind == "c" else (values,):
            part[~inside] = NA
        return values
    values, fill_value = promote_to_common_class(values, parse_float_array_arg(fill, function_name))
    values[~inside] = fill_value.item()
    return values


def _build_derivative_tables(
    grids: Sequence[NDArray], data: NDArray, method: str
) -> dict[tuple[int, ...], NDArray]:
    """Return the mixed derivatives of `data` that `method` needs, keyed by their axes."""

    def differentiate_along(axis: int, table: NDArray) -> NDArray:
        lines = np.moveaxis(table, axis, 0)
        slopes = _SLOPES[method](grids[axis], lines.reshape(len(lines), -1))
        return np.moveaxis(slopes.reshape(lines.shape), 0, axis)

    tables: dict[tuple[int, ...], NDArray] = {(): data}
    for axis in range(data.ndim if method in _SLOPES else 0):
        tables |= {
            (*axes, axis): differentiate_along(axis, table) for axes, table in tables.items()
        }
    if method == "pchip":  # its slopes are not linear in the data, so the order of axes matters
        tables[0, 1] = (tables[0, 1] + differentiate_along(0, tables[(1,)])) / 2
    return tables


def _build_stencil(grid: NDArray, x: NDArray, method: str) -> list[tuple[NDArray, bool, NDArray]]:
    """Return (grid index, whether it is a slope, weight) for each term along one axis."""
    cell = find_interval(grid, x)
    width = grid[cell + 1] - grid[cell]
    t = (x - grid[cell]) / width
    if method == "nearest":
        return [(cell + (t >= 0.5), False, np.ones_like(t))]
    if method == "linear":
        return [(cell, False, 1 - t), (cell + 1, False, t)]
    blend = t * t * (3 - 2 * t)
    values = [(cell, False, 1 - blend), (cell + 1, False, blend)]
    return [
        *values,
        (cell, True, width * t * (1 - t) ** 2),
        (cell + 1, True, width * t * t * (t - 1)),
    ]


def _sample_grid(
    grids: list[NDArray], data: NDArray, points: list[NDArray], method: str, fill: Value | None
) -> NDArray:
    """Return the values at `points`, which has a broadcastable coordinate array for each axis."""
    check_element_count(np.broadcast_shapes(*(x.shape for x in points)))
    data, *coordinates = promote_to_common_class(data, *grids, *points)
    grids, points = (
        [x.real for x in part] for part in (coordinates[: data.ndim], coordinates[data.ndim :])
    )
    tables = _build_derivative_tables(grids, data, method)
    result: NDArray = np.zeros((), data.dtype)
    for corner in product(*(_build_stencil(grid, x, method) for grid, x in zip(grids, points))):
        indices, uses_slope, weights = zip(*corner)
        table = tables[tuple(axis for axis, slope in enumerate(uses_slope) if slope)]
        result = result + table[indices] * prod(weights)
    if method == "spline" and fill is None:
        return result
    inside = np.ones(result.shape, bool)
    for grid, x in zip(grids, points):
        inside &= (x >= grid.min()) & (x <= grid.max())
    return fill_outside(result, inside, fill, "interpn")


def _parse_grid_vectors(
    grid_args: Sequence[NDArray], data: NDArray, names: Sequence[str], function_name: str
) -> list[NDArray]:
    """Return the coordinates along each axis, from `grid_args`: vectors or full grids."""
    if not grid_args:
        return [np.arange(1.0, size + 1) for size in data.shape]
    lines = []
    for axis, grid in enumerate(grid_args):
        if grid.shape == data.shape:
            grid = np.moveaxis(grid, axis, 0).reshape(data.shape[axis], -1)[:, :1]
        if not is_vector(grid) or grid.size != data.shape[axis]:
            is_interp2 = function_name == "interp2"
            error_message = (
                "X and Y size must match the dimensions of Z"
                if is_interp2
                else "dimensional mismatch"
            )
            raise OctaveError(f"{function_name}: {error_message}")
        lines.append(grid.ravel())
    for name, line in zip(names, lines):
        if not ((np.diff(line) > 0).all() or (np.diff(line) < 0).all()):
            raise OctaveError(f"{function_name}: {name} must be strictly monotonic")
    return lines


def _make_sparse_grid(lines: Sequence[NDArray]) -> list[NDArray]:
    """Return each of `lines` along its own axis, so that they broadcast to a grid."""
    return list(np.meshgrid(*(line.ravel() for line in lines), indexing="ij", sparse=True))


def _refine_grid(data: NDArray, halvings: Value, function_name: str) -> list[NDArray]:
    if not is_numeric(halvings) or count_elements(halvings) != 1:
        raise OctaveError(f"{function_name}: N must be an integer >= 0")
    parts = 2 ** min(parse_integer_arg(halvings, f"{function_name}: N", 0), _MAX_HALVINGS)
    counts = [(size - 1) * parts + 1 for size in data.shape]
    check_element_count(counts)
    return _make_sparse_grid([1 + np.arange(count) / parts for count in counts])


def _split_args(
    args: tuple[Value, ...], function_name: str, methods: Sequence[str]
) -> tuple[list[Value], str, Value | None]:
    """Return the arrays in `args`, the method, and the value for points outside the grid."""
    if not args:
        raise make_usage_error(function_name)
    method_index = next(
        (index for index, arg in enumerate(args) if index and is_char(arg)), len(args)
    )
    word = to_octave_string(args[method_index]).lower() if method_index < len(args) else "linear"
    if word.startswith("*"):
        warn(f"{function_name}: ignoring unsupported '*' flag to METHOD")
        word = word[1:]
    matches = [method for method in methods if method.startswith(word)]
    if len(matches) != 1:
        raise OctaveError(f"{function_name}: '{word}' does not match any of\n" + "\n".join(methods))
    fill = args[method_index + 1] if method_index + 1 < len(args) else None
    if len(args) > method_index + 2 or not (
        fill is None or (is_numeric(fill) and count_elements(fill) == 1)
    ):
        name = "EXTRAP" if function_name == "interp2" else "EXTRAPVAL"
        raise OctaveError(f"{function_name}: {name} must be a numeric scalar")
    return list(args[:method_index]), matches[0], fill


def _interpolate_grid(
    function_name: str, arrays: list[Value], method: str, fill: Value | None
) -> NDArray:
    """Implement `interpn`, and `interp2` and `interp3`, whose x is the second axis."""
    if not all(map(is_numeric_or_logical, arrays)):
        raise OctaveError(f"{function_name}: input reference arrays must be numeric")
    parts = [parse_float_array_arg(item, function_name) for item in arrays]
    has_grids = len(parts) > 3 and len(parts) == 2 * parts[len(parts) // 2].ndim + 1
    index = len(parts) // 2 if has_grids else 0
    grid_args, data, points = parts[:index], parts[index], parts[index + 1 :]
    if (len(parts) > 2 and len(points) != data.ndim) or min(data.shape) < 2:
        raise OctaveError(f"{function_name}: wrong number or incorrectly formatted input arguments")
    names = [f"X{axis + 1}" for axis in range(data.ndim)]
    if function_name != "interpn":
        grid_args[:2], points[:2], names[:3] = grid_args[:2][::-1], points[:2][::-1], "YXZ"
    grids = _parse_grid_vectors(grid_args, data, names, function_name)
    if len(parts) <= 2:
        points = _refine_grid(data, arrays[1] if points else 1.0, function_name)
    elif any(x.shape != points[0].shape for x in points):
        if not all(map(is_vector, points)):
            raise OctaveError(f"{function_name}: dimensional mismatch")
        points = _make_sparse_grid(points)
    return _sample_grid(grids, data, points, method, fill)


@builtin
def interp2(*args: Value) -> BuiltinResult:
    """zi = interp2 (x, y, Z, xi, yi, method, extrap), interp2 (Z, xi, yi), interp2 (Z, n)

    Values between those of a matrix, whose columns lie at x and rows at y. A row xi and a column yi
    form a grid, and n halves the spacing n times. The method is "linear", "nearest", "cubic",
    "pchip" or "spline". Outside the data the result is `extrap`, or NA.

    Example: interp2 ([1 2; 3 4], 1.5, 1.5)
    """
    arrays, method, fill = _split_args(args, "interp2", ("nearest", "linear", *_SLOPES))
    if len(arrays) not in (1, 2, 3, 5):
        raise make_usage_error("interp2")
    z = arrays[2 if len(arrays) == 5 else 0]
    if not is_numeric(z) or len(get_shape(z)) > 2 or min(get_shape(z)) < 2:
        raise OctaveError("interp2: Z must be a numeric 2-D matrix")
    if len(arrays) > 2:
        x, y = map(get_shape, arrays[-2:])
        if x != y and not (x[0] == 1 == y[1] or x[1] == 1 == y[0]):
            raise OctaveError("interp2: XI and YI must be matrices of equal size")
    if method == "cubic" and min(get_shape(z)) < 3:
        warn(
            "interp2: cubic requires at least 3 points in each dimension."
            "  Falling back to linear interpolation."
        )
        method = "linear"
    return _interpolate_grid("interp2", arrays, method, fill)


@builtin
def interp3(*args: Value) -> BuiltinResult:
    """vi = interp3 (x, y, z, V, xi, yi, zi, method, extrap), interp3 (V, n)

    Values between those of a 3-D array laid out as by `meshgrid`. The method is "linear",
    "nearest" or "spline". Outside the data the result is `extrap`, or NA.

    Example: interp3 (reshape (1:8, 2, 2, 2), 1.5, 1.5, 1.5)
    """
    arrays, method, fill = _split_args(args, "interp3", ("nearest", "linear", "spline"))
    if len(get_shape(arrays[3 if len(arrays) == 7 else 0])) != 3:
        raise OctaveError("interp3: V must be a 3-D array of values")
    return _interpolate_grid("interp3", arrays, method, fill)


@builtin
def interpn(*args: Value) -> BuiltinResult:
    """vi = interpn (x1, x2, ..., V, y1, y2, ..., method, extrap), interpn (V, n)

    Values between those of an array laid out as by `ndgrid`. The method is "linear", "nearest" or
    "spline". Outside the data the result is `extrap`, or NA.

    Example: interpn ([1 2; 3 4], 1.5, 2)
    """
    return _interpolate_grid(
        "interpn", *_split_args(args, "interpn", ("nearest", "linear", "spline"))
    )

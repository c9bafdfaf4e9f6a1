"""Differences between neighbouring elements, and the derivatives that they estimate."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import (
    parse_axis_arg,
    parse_count_arg,
    parse_numeric_array_arg,
)
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values import operators
from pyoctave.values.conversion import (
    cast,
    count_elements,
    from_ndarray,
    get_class_name,
    get_shape,
    to_ndarray,
    to_numeric_array,
)
from pyoctave.values.dispatch import is_callable
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import (
    is_array,
    is_char,
    is_complex,
    is_numeric,
    is_numeric_or_logical,
)
from pyoctave.values.types import (
    BuiltinResult,
    FunctionHandle,
    NDArray,
    Shape,
    Value,
    get_default_axis,
    is_vector_shape,
)
from pyoctave_stdlib.arrays.reductions import sum_along
from pyoctave_stdlib.elementary.elementwise import match_argument_precision, parse_mapper_arg
lazy from pyoctave.runtime.interpreter import Interpreter


def _subtract_adjacent(data: NDArray, axis: int) -> NDArray:
    before = (slice(None),) * axis
    later, earlier = data[(*before, slice(1, None))], data[(*before, slice(-1))]
    if data.dtype.kind in "fc":
        return later - earlier
    difference = operators.minus(from_ndarray(later), from_ndarray(earlier))
    return to_ndarray(difference).reshape(later.shape)


def _select_axis_and_order(shape: Shape, order: int) -> tuple[int, int]:
    """Return the axis and the order of the differences for a call of `diff` without DIM.

    An order that exhausts one dimension carries over to the next. As in Octave, only the last
    dimension that it reaches is then differenced.
    """
    for axis, size in enumerate(shape):
        if order < size and axis == get_default_axis(shape):
            return axis, order
        order -= size - 1
        if order <= 0:
            return axis, size - 1
    return len(shape) - 1, order


@builtin
def diff(x: Value, order: Value = 1.0, dim: Value | None = None) -> BuiltinResult:
    """d = diff (x), diff (x, k), diff (x, k, dim)

    The differences between neighbours in a vector, down each column, or along dimension `dim`,
    taken `k` times over.

    Example: diff ([1, 4, 9, 16])
    """
    if not is_numeric_or_logical(x):
        raise OctaveError("diff: X must be numeric or logical")
    if count_elements(order) > 1:
        raise OctaveError("diff: order K must be a scalar or []")
    if (count := parse_count_arg(order) if count_elements(order) else 1) < 0:
        raise OctaveError("diff: order K must be non-negative")
    data = to_numeric_array(x)
    if dim is not None and not 1 <= parse_count_arg(dim) <= data.ndim:
        raise OctaveError("diff: DIM must be a valid dimension")
    if dim is not None:
        axis = parse_count_arg(dim) - 1
    elif count and data.size == 1:
        return np.empty((0, 0), data.dtype)
    else:
        axis, count = _select_axis_and_order(data.shape, count) if count else (0, 0)
    for _ in range(min(count, data.shape[axis])):
        data = _subtract_adjacent(data, axis)
    return data


def _get_coordinate_axes(ndim: int) -> list[int]:
    """Return the axes of x, y, z and so on. x varies along the rows, which is axis 1."""
    return [1, 0, *range(2, ndim)]


def _parse_spacing(spacing: Value, size: int, reason: str) -> NDArray:
    """Return the intervals between `size` points, from a scalar `spacing` or their coordinates."""
    values = parse_mapper_arg(spacing, "diff").real.ravel("F")
    if len(values) not in (1, size):
        raise OctaveError(reason)
    return np.full(max(size - 1, 0), values[0]) if len(values) == 1 else np.diff(values)


def _differentiate_along(data: NDArray, axis: int, spacing: Value) -> NDArray:
    lanes = np.moveaxis(data, axis, -1)
    slope = np.zeros_like(lanes)
    if lanes.shape[-1] > 1:
        reason = "gradient: the spacing must be a scalar or have one coordinate for each point"
        steps = _parse_spacing(spacing, lanes.shape[-1], reason)
        slope[..., 0] = (lanes[..., 1] - lanes[..., 0]) / steps[0]
        slope[..., -1] = (lanes[..., -1] - lanes[..., -2]) / steps[-1]
        ahead, behind = lanes[..., 2:], lanes[..., :-2]
        spans = steps[:-1] + steps[1:]
        slope[..., 1:-1] = (ahead - behind) / spans
    return np.moveaxis(slope, -1, axis)


def _differentiate_function(
    f: FunctionHandle, points: Value, spacings: Sequence[Value]
) -> tuple[NDArray, ...]:
    table = parse_numeric_array_arg(points, "gradient")
    is_one_dimensional = is_vector_shape(table.shape)
    coordinates = [table] if is_one_dimensional else [table[:, [k]] for k in range(table.shape[1])]
    if len(spacings) not in (0, 1, len(coordinates)):
        raise OctaveError("gradient: incorrect number of spacing parameters")
    results = []
    for k in range(len(coordinates)):
        step = parse_numeric_array_arg(spacings[k % len(spacings)] if spacings else 1.0, "gradient")
        samples = []
        for move in (step, -step):
            shifted = [c + move * (j == k) for j, c in enumerate(coordinates)]
            samples.append(to_numeric_array(f.call(1, *map(from_ndarray, shifted))))
        change = samples[0] - samples[1]
        results.append(change / (2 * step))
    return tuple(results)


@builtin
def gradient(x: Value, *spacings: Value, interp: Interpreter, nout: int = 1) -> BuiltinResult:
    """d = gradient (v), [dx, dy, ...] = gradient (M, sx, sy, ...), gradient (f, points, step)

    Slopes by central differences, and one-sided ones at the ends. A spacing is a step or a vector
    of coordinates. `dx` is taken along the rows. A function is differenced about the points given.

    Example: gradient ([1, 4, 9, 16])
    """
    if is_callable(x) or is_char(x):
        if not spacings:
            raise make_usage_error("gradient")
        return _differentiate_function(interp.resolve_function(x), spacings[0], spacings[1:])
    if not is_array(x):
        raise OctaveError("gradient: first input must be an array or a function")
    data = parse_mapper_arg(x, "gradient")
    if len(spacings) not in (0, 1, data.ndim):
        raise OctaveError("gradient: dimensions and number of spacing values do not match")
    axes = [0, 1] if data.shape[1:] == (1,) else _get_coordinate_axes(data.ndim)
    steps = spacings if len(spacings) > 1 else (spacings or (1.0,)) * data.ndim
    class_name = get_class_name(x) if is_numeric(x) else "double"
    pairs = list(zip(axes, steps))[: max(nout, 1)]
    return tuple(cast(_differentiate_along(data, axis, step), class_name) for axis, step in pairs)


def _compute_second_derivative(lanes: NDArray, steps: NDArray) -> NDArray:
    """Return the second derivatives along the last axis, extrapolated linearly to the ends."""
    result = np.zeros_like(lanes)
    if lanes.shape[-1] > 2:
        slopes = np.diff(lanes) / steps
        changes, spans = np.diff(slopes), steps[:-1] + steps[1:]
        inner = 2 * changes / spans
        result[..., 1:-1], result[..., 0], result[..., -1] = inner, inner[..., 0], inner[..., -1]
        if inner.shape[-1] > 1:
            result[..., 0] += (inner[..., 0] - inner[..., 1]) * steps[0] / steps[1]
            result[..., -1] += (inner[..., -1] - inner[..., -2]) * steps[-1] / steps[-2]
    return result


@builtin
def del2(x: Value, *spacings: Value) -> BuiltinResult:
    """L = del2 (M), del2 (M, h), del2 (M, dx, dy, ...)

    The discrete Laplacian, divided by twice the number of dimensions.

    Example: del2 (magic (4))
    """
    data = parse_mapper_arg(x, "del2")
    if len(spacings) not in (0, 1, data.ndim):
        raise make_usage_error("del2")
    if len(spacings) < 2:
        spacings = (spacings or (1.0,)) * data.ndim
    total = np.zeros_like(data)
    for axis, spacing in zip(_get_coordinate_axes(data.ndim), spacings):
        if data.shape[axis] > 1 or count_elements(spacing) > 1:
            reason = f"spacing vector {axis + 1} does not match dimension {axis + 1} of M"
            steps = _parse_spacing(
                spacing, data.shape[axis], f"del2: number of elements in {reason}"
            )
            total += np.moveaxis(
                _compute_second_derivative(np.moveaxis(data, axis, -1), steps), -1, axis
            )
    return total / (2 * data.ndim)


class _VectorField:
    """A vector field of two or three components, which coordinates may precede in `args`."""

    def __init__(self, name: str, args: Sequence[Value]) -> None:
        if len(args) not in (2, 3, 4, 6):
            raise make_usage_error(name)
        count = 3 if len(args) % 3 == 0 else 2
        self.parts = [parse_mapper_arg(part, name) for part in args[-count:]]
        if len({part.shape for part in self.parts}) > 1 or self.parts[0].ndim != count:
            raise OctaveError(f"{name}: the components must be {count}-D arrays of the same size")
        self.axes = _get_coordinate_axes(count)
        self.spacings: list[Value] = [1.0] * count
        for k, grid in enumerate(
            parse_mapper_arg(coordinates_arg, name) for coordinates_arg in args[:-count]
        ):
            if not is_vector_shape(grid.shape) and (grid.ndim != count or not grid.size):
                raise OctaveError(f"{name}: the coordinates must be vectors or {count}-D grids")
            corner = tuple(slice(None) if axis == self.axes[k] else 0 for axis in range(count))
            self.spacings[k] = from_ndarray(grid if is_vector_shape(grid.shape) else grid[corner])

    def differentiate(self, part: int, along: int) -> NDArray:
        return _differentiate_along(self.parts[part], self.axes[along], self.spacings[along])


@builtin
def divergence(*args: Value) -> BuiltinResult:
    """d = divergence (fx, fy), divergence (x, y, fx, fy), divergence (x, y, z, fx, fy, fz)

    The divergence of a vector field that is given on a grid.

    Example: [x, y] = meshgrid (1:3); divergence (x, y)
    """
    field = _VectorField("divergence", args)
    return match_argument_precision(
        np.sum([field.differentiate(k, k) for k in range(len(field.parts))], 0), *args
    )


@builtin
def curl(*args: Value, nout: int = 1) -> BuiltinResult:
    """[cz, v] = curl (x, y, fx, fy), [cx, cy, cz, v] = curl (x, y, z, fx, fy, fz), curl (fx, ...)

    The curl of a vector field that is given on a grid, and the angular velocity `v`. A single
    output is `v`.

    Example: [x, y] = meshgrid (1:3); curl (-y, x)
    """
    field = _VectorField("curl", args)
    pairs = [(1, 0)] if len(field.parts) == 2 else [(2, 1), (0, 2), (1, 0)]
    components = [
        match_argument_precision(field.differentiate(a, b) - field.differentiate(b, a), *args)
        for a, b in pairs
    ]
    if len(components) == 1:
        return (components[0], components[0] / 2) if nout > 1 else components[0] / 2
    speed = np.sqrt(sum(part**2 for part in field.parts))
    angular_velocity = sum(component * part for component, part in zip(components, field.parts)) / (
        2 * speed
    )
    return (*components, angular_velocity) if nout > 1 else angular_velocity


@builtin
def polyarea(x: Value, y: Value, dim: Value | None = None) -> BuiltinResult:
    """a = polyarea (x, y), polyarea (x, y, dim)

    The area of the polygon with these corners, or of the one in each column.

    Example: polyarea ([0, 4, 4], [0, 0, 3])
    """
    if get_shape(x) != get_shape(y):
        raise OctaveError("polyarea: X and Y must have the same shape")
    axis, heights = parse_axis_arg(dim, get_shape(x), "polyarea"), parse_mapper_arg(y, "polyarea")
    if axis >= heights.ndim:
        raise OctaveError("polyarea: DIM must be a valid dimension")
    spans = np.roll(heights, -1, axis) - np.roll(heights, 1, axis)
    return match_argument_precision(
        np.abs(sum_along(parse_mapper_arg(x, "polyarea") * spans, axis)) / 2, x, y
    )


@builtin
def isuniform(v: Value) -> BuiltinResult:
    """[tf, step] = isuniform (v)

    Whether a vector is evenly spaced but for rounding, and its step, or else NaN.

    Example: isuniform (0:0.1:1)
    """
    if (
        not is_array(v)
        or is_complex(v)
        or (count_elements(v) and not is_vector_shape(get_shape(v)))
    ):
        raise OctaveError("isuniform: V must be a real vector")
    vector = parse_mapper_arg(v, "isuniform").ravel()
    if len(vector) < 2:
        return False, np.nan
    step = (vector[-1] - vector[0]) / (len(vector) - 1)
    rounding = 4 * np.spacing(np.abs(vector).max())
    tolerance = rounding if rounding < abs(step) else np.finfo(vector.dtype).eps
    is_uniform = not (np.isnan(vector).any() or (np.abs(np.diff(vector) - step) > tolerance).any())
    return (True, step) if is_uniform else (False, np.nan)

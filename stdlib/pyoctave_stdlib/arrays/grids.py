"""Evenly spaced points, and grids of them."""

import math
from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values import operators
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_elements,
    get_shape,
)
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char
from pyoctave.values.types import (
    BuiltinResult,
    NDArray,
    Value,
    check_element_count,
    is_vector_shape,
)


def _parse_point_count(n: Value) -> int:
    if count_elements(n) > 1 or is_char(n):
        raise OctaveError("linspace: N must be a scalar")
    number = (
        n
        if type(n) is float
        else parse_numeric_array_arg(n, "linspace").real.sum()
        if count_elements(n)
        else 1
    )
    return int(min(number, 2**63)) if number >= 1 else 0


def _parse_endpoints(value: Value) -> NDArray:
    data = parse_numeric_array_arg(value, "linspace")
    if data.ndim > 2 or 1 not in data.shape:
        raise OctaveError("linspace: START, END must be scalars or vectors")
    return (data.astype(float) if data.dtype.kind in "iu" else data).reshape(-1, 1)


def _build_spaced_rows(first: NDArray, last: NDArray, count: int, is_symmetric: NDArray) -> NDArray:
    """Return rows of `count` real points. Each half is offset from its own end, for symmetry."""
    step = np.where(first == last, 0, (last - first) / max(count - 1, 1))
    step += step - step  # an infinite step becomes NaN
    points = np.empty((len(step), count), step.dtype, "F")
    if count:
        half = (count + 1) // 2
        offsets = np.arange(half, dtype=step.dtype) * step
        np.add(first, offsets, out=points[:, :half])
        np.subtract(last, offsets, out=points[:, ::-1][:, :half])
        if count % 2:
            points[:, half - 1 : half] = np.where(is_symmetric, 0, (first + last) / 2 + 0 * step)
        points[:, :1], points[:, -1:] = first, last
    return points


@builtin
def linspace(start: Value, end: Value, n: Value = 100.0) -> NDArray:
    """x = linspace (start, end), linspace (start, end, n)

    A row of `n` evenly spaced points, 100 by default. Vectors of ends give one row for each.

    Example: linspace (0, 1, 5)
    """
    count = _parse_point_count(n)
    first, last = match_precision(_parse_endpoints(start), _parse_endpoints(end))
    if len(first) != len(last) and 1 not in (len(first), len(last)):
        raise OctaveError("linspace: vectors must be of equal length")
    check_element_count((max(len(first), len(last)), count))
    points = _build_spaced_rows(first.real, last.real, count, first == -last)
    if "c" in first.dtype.kind + last.dtype.kind:
        points = points.astype(np.result_type(first, last))
        points.imag = _build_spaced_rows(first.imag, last.imag, count, first == -last)
    return points


@builtin
def logspace(start: Value, end: Value, n: Value = 50.0) -> BuiltinResult:
    """x = logspace (a, b), logspace (a, b, n)

    A row of `n` points, 50 by default, from 10^a to 10^b in equal ratios. If `b` is pi, the row
    ends at pi.

    Example: logspace (0, 3, 4)
    """
    if not count_elements(start) == count_elements(end) == count_elements(n) == 1:
        raise OctaveError("logspace: arguments A, B, and N must be scalars")
    exponents = linspace(start, math.log10(math.pi) if end == math.pi else end, n)
    return operators.power(10.0, from_ndarray(exponents))


def _broadcast_grid(vectors: Sequence[Value], axes: Sequence[int]) -> tuple[Value, ...]:
    """Return each of `vectors` along its axis in `axes`, repeated along the other axes."""
    shape = [1] * max(len(vectors), 2)
    for vector, axis in zip(vectors, axes):
        shape[axis] = get_elements(vector).size
    check_element_count(shape)
    grids = []
    for vector, axis in zip(vectors, axes):
        oriented = get_elements(vector).reshape(
            [n if k == axis else 1 for k, n in enumerate(shape)]
        )
        grids.append(from_ndarray_like(vector, np.broadcast_to(oriented, shape).copy("F")))
    return tuple(grids)


@builtin
def meshgrid(
    x: Value, y: Value | None = None, z: Value | None = None, *, nout: int = 1
) -> tuple[Value, ...]:
    """[X, Y] = meshgrid (x, y), meshgrid (x), [X, Y, Z] = meshgrid (x, y, z)

    The coordinates of every point of a grid: each row of `X` is `x`, each column of `Y` is `y`.

    Example: [X, Y] = meshgrid (1:3, 1:2)
    """
    vectors = [x, x if y is None else y]
    if z is not None or nout > 2:
        vectors.append(vectors[1] if z is None else z)
    if not all(is_vector_shape(get_shape(vector)) for vector in vectors):
        names = "X and Y" if len(vectors) == 2 else "X, Y, and Z"
        raise OctaveError(f"meshgrid: {names} must be vectors")
    return _broadcast_grid(vectors, (1, 0, 2))


@builtin
def ndgrid(first: Value, *more: Value, nout: int = 1) -> BuiltinResult:
    """[X1, X2, ...] = ndgrid (x1, x2, ...), ndgrid (x)

    The coordinates of every point of a grid, where `xk` runs along dimension k.

    Example: [X, Y] = ndgrid (1:3, 1:2)
    """
    vectors = [first, *more] if more else [first] * max(nout, 1)
    if nout > len(vectors):
        raise OctaveError("ndgrid: wrong number of input arguments")
    if not all(
        is_vector_shape(get_shape(vector)) or not count_elements(vector) for vector in vectors
    ):
        raise OctaveError("ndgrid: arguments must be vectors")
    return _broadcast_grid(vectors, range(len(vectors)))

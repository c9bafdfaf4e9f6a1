"""Norms of vectors and matrices."""

from collections.abc import Iterable
from math import inf, nan, sqrt

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    parse_axis_arg,
    parse_float_array_arg,
    parse_real_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, get_shape, make_type_error, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import compute_svd, conjugate_transpose, get_lapack_routine
from pyoctave.values.predicates import is_array, is_complex, is_numeric, is_string
from pyoctave.values.types import Array, BuiltinResult, NDArray, Value
from pyoctave_stdlib.linear_algebra.operands import (
    get_machine_epsilon,
    is_float,
    make_real_scalar,
    to_column,
)

_MAX_PYTHON_LOOP_SIZE = 400  # up to here a Python loop is faster than NumPy's calls
_CHUNK_SIZE = 8192  # elements handled at a time, so that the work stays in the cache
_MAX_POWER_STEPS = 256
_NAMED_NORMS = {"inf": inf, "-inf": -inf, "fro": None}
_DIRECTIONS = {"rows": 1, "columns": 0, "cols": 0}


def compute_scaled_norm(numbers: Iterable[float]) -> float:
    """Return the 2-norm with Octave's rounding: squares are scaled by the running maximum."""
    scale, total = 0.0, 1.0
    for number in numbers:
        magnitude = abs(number)
        if magnitude == scale:
            total += 1.0
        elif magnitude > scale:
            ratio = scale / magnitude
            scale, total = magnitude, total * (ratio * ratio) + 1.0
        elif magnitude != magnitude:
            return nan
        else:
            ratio = magnitude / scale
            total += ratio * ratio
    return scale * sqrt(total)


def _compute_chunked_norm(numbers: NDArray) -> float:
    """Return `compute_scaled_norm(numbers)`, with the same rounding, vectorized in chunks."""
    scale, total = 0.0, 1.0
    for start in range(0, len(numbers), _CHUNK_SIZE):
        magnitudes = abs(numbers[start : start + _CHUNK_SIZE]).astype(float, copy=False)
        largest = magnitudes.max()
        if not largest < inf:
            return float(abs(numbers).max())
        if largest > scale:
            scale, total = _sum_with_rescaling(magnitudes, scale, total)
        elif largest:
            magnitudes /= scale
            magnitudes *= magnitudes
            # NumPy adds in pairs, but subtracts in order.
            total = -np.subtract.reduce(magnitudes, initial=-total)
    return float(scale * sqrt(total))


def _sum_with_rescaling(magnitudes: NDArray, scale: float, total: float) -> tuple[float, float]:
    """Return the new `scale` and `total`. The recurrence for `total` is a bidiagonal system."""
    magnitudes = np.concatenate(([0.0, scale], magnitudes))
    scales = np.maximum.accumulate(magnitudes)
    before, magnitudes = scales[1:-1], magnitudes[2:]
    squares = (np.minimum(before, magnitudes) / np.maximum(scales[2:], 5e-324)) ** 2
    grows = magnitudes > before
    factors = np.concatenate(([0.0], np.where(grows, -squares, -1.0)))
    terms = np.concatenate(([0.0, total], np.where(grows, 1.0, squares)))
    zeros, in_order = np.zeros(len(factors)), np.arange(1, len(terms) + 1, dtype="int32")
    substitute = get_lapack_routine("gttrs", terms)
    totals = substitute(factors, np.ones_like(terms), zeros, zeros[1:], in_order, terms)[0]
    return scales[-1], totals[-1]


def compute_euclidean_norm(data: NDArray) -> float:
    """Return the 2-norm of all the elements of `data`."""
    flat = data.ravel("F")
    return (
        compute_scaled_norm(flat.tolist())
        if len(flat) <= _MAX_PYTHON_LOOP_SIZE
        else _compute_chunked_norm(flat)
    )


def _compute_vector_norm(vector: NDArray, p: float | None) -> float:
    if p == 2 or p is None or not vector.size:
        return compute_euclidean_norm(vector)
    magnitudes = abs(vector.ravel("F"))
    if p == 0:
        return float(np.count_nonzero(magnitudes))
    if p == 1:
        return -np.subtract.reduce(magnitudes, initial=-0.0)
    scale = magnitudes.max() if p > 0 else magnitudes.min()
    if abs(p) == inf or not 0 < scale < inf:
        return scale
    return scale * ((magnitudes / scale) ** p).sum() ** (1 / p)


def _compute_dual_vector(vector: NDArray, p: float) -> NDArray:
    """Return the unit vector of the dual norm whose inner product with `vector` is its p-norm."""
    magnitudes = abs(vector)
    return np.sign(vector) * (magnitudes / _compute_vector_norm(magnitudes, p)) ** (p - 1)


def _estimate_induced_norm(matrix: NDArray, p: float) -> float:
    """Return the p-norm by Boyd's power method, from the top singular vector and largest column."""
    q, best = p / (p - 1), 0.0
    largest_column_vector = np.eye(1, matrix.shape[1], int((abs(matrix) ** p).sum(0).argmax()))[0]
    for x in (compute_svd(matrix)[2][0].conj(), largest_column_vector):
        x, estimate = x / _compute_vector_norm(x, p), 0.0
        for _ in range(_MAX_POWER_STEPS):
            image = matrix @ x
            previous, estimate = estimate, _compute_vector_norm(image, p)
            if estimate - previous <= get_machine_epsilon(matrix) * estimate:
                break
            x = _compute_dual_vector(
                conjugate_transpose(matrix) @ _compute_dual_vector(image, p), q
            )
        best = max(best, estimate)
    return best


def compute_matrix_norm(matrix: NDArray, p: float | None) -> float:
    """Return the `p`-norm of a vector or a matrix, or the Frobenius norm if `p` is None."""
    if p is None or min(matrix.shape) <= 1:
        return _compute_vector_norm(matrix, p)
    if p in (1, inf):
        return get_lapack_routine("lange", matrix)("1" if p == 1 else "I", matrix)
    if not p > 1:
        raise OctaveError("xnorm: p must be >= 1")
    if not np.isfinite(matrix).all():
        return nan
    return compute_svd(matrix, vectors=False)[1][0] if p == 2 else _estimate_induced_norm(matrix, p)


def parse_norm_order(p: Value) -> float | None:
    """Return the argument `p` of `norm` in the form that `compute_matrix_norm` takes."""
    if is_string(p):
        if to_octave_string(p).lower() not in _NAMED_NORMS:
            raise OctaveError(f"norm: unrecognized option: {to_octave_string(p).lower()}")
        return _NAMED_NORMS[to_octave_string(p).lower()]
    if is_array(p) and not count_elements(p):
        return 2.0
    if not is_array(p) or count_elements(p) != 1:
        raise make_type_error("norm", p)
    return parse_real_arg(p, "norm: P")


@builtin
def norm(a: Value, p: Value = 2.0, direction: Value | None = None) -> BuiltinResult:
    """n = norm (A), norm (A, p), norm (A, p, "rows"), norm (A, p, "columns")

    The p-norm of a vector or a matrix, or of each row or column. P is 2 by default, and may be
    any number, Inf, or "fro" for the root of the sum of all squares.

    Example: norm ([3 4])
    """
    if type(p) is float and direction is None:
        if type(a) is float and p:
            return abs(a)
        if p == 2 and type(a) is Array:
            data = a.data
            if data.dtype.char == "d" and data.ndim == 2 and 1 in data.shape:
                return compute_euclidean_norm(data)
    if len(get_shape(a)) > 2:
        raise OctaveError("norm: only valid for 2-D objects")
    if is_string(p) and to_octave_string(p).lower() in _DIRECTIONS:
        if direction is not None:
            raise OctaveError("norm: invalid combination of options")
        p, direction = 2.0, p
    order = parse_norm_order(p)
    if not is_float(a):
        raise make_type_error("xnorm", a)
    data = parse_float_array_arg(a, "norm")
    if direction is None:
        return make_real_scalar(compute_matrix_norm(data, order), data)
    if not is_string(direction):
        raise make_type_error("norm", direction)
    axis = _DIRECTIONS.get(to_octave_string(direction).lower())
    if axis is None:
        raise OctaveError(f"norm: unrecognized option: {to_octave_string(direction)}")
    norms = [_compute_vector_norm(vector, order) for vector in (data if axis else data.T)]
    result = np.array(norms, data.real.dtype)
    return to_column(result) if axis else result


@builtin
def vecnorm(a: Value, p: Value = 2.0, dim: Value | None = None) -> BuiltinResult:
    """n = vecnorm (A), vecnorm (A, p), vecnorm (A, p, dim)

    The p-norm of each column of A, or of each vector along dimension `dim`.

    Example: vecnorm ([3 5; 4 12])
    """
    if not is_numeric(a):
        raise OctaveError("vecnorm: A must be numeric")
    order = parse_real_arg(p, "vecnorm: P") if is_numeric(p) and count_elements(p) == 1 else 0
    if not order > 0:
        raise OctaveError("vecnorm: P must be positive real scalar or Inf")
    magnitudes = abs(parse_float_array_arg(a, "vecnorm"))
    if dim is None and magnitudes.shape == (0, 0):
        return make_real_scalar(0, magnitudes)
    try:
        axis = parse_axis_arg(dim, magnitudes.shape, "vecnorm")
    except OctaveError:
        raise OctaveError("vecnorm: DIM must be a positive integer") from None
    magnitudes = ensure_axis(magnitudes, axis)
    if order == inf:
        return magnitudes.max(axis, keepdims=True, initial=0)
    return (magnitudes**order).sum(axis, keepdims=True) ** (1 / order)


@builtin
def normest(a: Value, tol: Value = 1e-6) -> BuiltinResult:
    """n = normest (A), [n, steps] = normest (A, tol)

    An estimate of the 2-norm of a matrix by the power method, to the relative tolerance `tol`.

    Example: normest ([1 2; 3 4])
    """
    if not is_numeric(a) or len(get_shape(a)) > 2:
        raise OctaveError("normest: A must be a numeric 2-D matrix")
    if count_elements(tol) != 1 or is_complex(tol):
        raise OctaveError("normest: TOL must be a real scalar")
    matrix = parse_float_array_arg(a, "normest")
    tolerance = max(parse_real_arg(tol, "normest: TOL"), get_machine_epsilon(matrix))
    # Unequal weights keep the start from being orthogonal to a matrix with a simple pattern.
    x = abs(matrix).sum(0) * (2 + np.sin(np.arange(matrix.shape[1])))
    estimate, previous, steps = 0.0, inf, 0
    while x.any() and abs(estimate - previous) > tolerance * estimate and steps < 100_000:
        image = matrix @ x
        x = conjugate_transpose(matrix) @ (image / (compute_euclidean_norm(image) or 1))
        previous, estimate, steps = estimate, compute_euclidean_norm(x), steps + 1
    return make_real_scalar(estimate, matrix), steps

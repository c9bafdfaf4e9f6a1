"""The operators of linear algebra: matrix products, divisions and powers."""

from collections.abc import Callable
from math import prod

lazy import numpy as np

from pyoctave.values.complex_math import multiply
from pyoctave.values.conversion import count_elements, from_ndarray, get_shape, to_numeric_array
from pyoctave.values.elementwise import compute_power, dispatch_operator, match_precision
from pyoctave.values.errors import OctaveError, make_nonconformant_error, warn
from pyoctave.values.lapack import compute_eigendecomposition, multiply_matrices
from pyoctave.values.solve import invert_with_rcond, solve
from pyoctave.values.types import (
    MAX_ELEMENTS,
    Array,
    Diagonal,
    NDArray,
    Permutation,
    Value,
    check_element_count,
)


def _to_float_matrices(symbol: str, a: Value, b: Value) -> tuple[NDArray, NDArray]:
    """Return `a` and `b` as floating-point matrices, with pages concatenated horizontally."""
    x, y = to_numeric_array(a), to_numeric_array(b)
    if x.dtype.char == "d" == y.dtype.char and x.ndim == 2 == y.ndim:
        return x, y
    if x.dtype.kind in "iu" or y.dtype.kind in "iu":
        dispatch_operator(symbol, a, b)
    if x.ndim > 2 or y.ndim > 2:
        x, y = (z.reshape((len(z), prod(z.shape[1:])), order="F") for z in (x, y))
    return match_precision(x, y)


def _wrap_preserving_structure(result: NDArray, a: Value, b: Value) -> Value:
    if type(a) is type(b) and isinstance(a, Diagonal | Permutation) and result.size > 1:
        return type(a)(result)
    return from_ndarray(result)


def _scale_rows(factors: NDArray, rows: int, matrix: NDArray) -> NDArray:
    result = np.zeros((rows, matrix.shape[1]), np.result_type(factors, matrix), order="F")
    result[: len(factors)] = multiply(factors[:, None], matrix[: len(factors)])
    return result


def compute_matrix_product(a: Value, b: Value) -> Value:
    if type(a) is Array and type(b) is Array:
        x, y = a.data, b.data
        if x.dtype.char == "d" == y.dtype.char and x.ndim == 2 == y.ndim:
            (rows, left_columns), (right_rows, columns) = x.shape, y.shape
            if left_columns == right_rows and rows * columns <= MAX_ELEMENTS:
                result = multiply_matrices(x, y)
                return result.item() if rows == 1 == columns else Array(result)
    x, y = _to_float_matrices("*", a, b)
    if x.shape[1] != len(y):
        note = "to multiply element by element, write .* rather than *" * (x.shape == y.shape)
        raise make_nonconformant_error("operator *", x.shape, y.shape, note)
    check_element_count((len(x), y.shape[1]))
    if type(a) is Diagonal:
        result = _scale_rows(x.diagonal(), len(x), y)
    elif type(b) is Diagonal:
        result = _scale_rows(y.diagonal(), y.shape[1], x.T).T
    elif type(a) is Permutation:
        result = y[x.argmax(1)]
    elif type(b) is Permutation:
        result = x[:, y.argmax(0)]
    elif x.dtype.kind != y.dtype.kind and not (np.isfinite(x).all() and np.isfinite(y).all()):
        # Multiply each part separately: Inf times the real operand's imaginary zeros is NaN.
        result = multiply_matrices(x.real, y.real).astype(np.result_type(x, y))
        result.imag = multiply_matrices(*(z.imag if z.dtype.kind == "c" else z for z in (x, y)))
    else:
        result = multiply_matrices(x, y)
    return _wrap_preserving_structure(result, a, b)


def _solve_by_structure(divisor: Value, x: NDArray, y: NDArray) -> NDArray:
    check_element_count((x.shape[1], y.shape[1]))
    if type(divisor) is Diagonal:
        pivots = x.diagonal()[:, None]
        result = np.zeros((x.shape[1], y.shape[1]), np.result_type(x, y), order="F")
        result[: len(pivots)] = np.where(pivots == 0, 0, y[: len(pivots)] / pivots)
        return result
    if type(divisor) is Permutation:
        return y[x.argmax(0)]
    return solve(x, y)


def compute_left_division(a: Value, b: Value) -> Value:
    x, y = _to_float_matrices("\\", a, b)
    if len(x) != len(y):
        raise make_nonconformant_error("operator \\", x.shape, y.shape)
    return _wrap_preserving_structure(_solve_by_structure(a, x, y), a, b)


def compute_right_division(a: Value, b: Value) -> Value:
    x, y = _to_float_matrices("/", a, b)
    if x.shape[1] != y.shape[1]:
        note = "to divide element by element, write ./ rather than /"
        raise make_nonconformant_error("operator /", x.shape, y.shape, note)
    return _wrap_preserving_structure(_solve_by_structure(b, y.T, x.T).T, a, b)


def compute_matrix_power(a: Value, b: Value) -> Value:
    x, y = _to_float_matrices("^", a, b)
    if count_elements(a) != 1 and count_elements(b) != 1:
        raise OctaveError("can't do A ^ B for A and B both matrices")
    shape = get_shape(b if count_elements(a) == 1 else a)
    if 0 in shape:
        return from_ndarray(np.empty((0, 0), np.result_type(x, y)))
    if len(shape) > 2 or shape[0] != shape[1]:
        raise OctaveError(
            "for x^y, only square matrix arguments are permitted and one argument must be scalar."
            "  Use .^ for elementwise power."
        )
    if x.size == 1:
        result = _apply_to_eigenvalues(y, lambda values: compute_power(x[0], values))
        return from_ndarray(result.real if _are_real(x, y) and x.item() > 0 else result)
    exponent = y.item()
    if type(a) is Diagonal:
        return Diagonal(np.diag(compute_power(x.diagonal(), y[0])))
    if not isinstance(exponent, float) or not exponent.is_integer():
        return from_ndarray(_apply_to_eigenvalues(x, lambda values: compute_power(values, y[0])))
    if exponent == 0:
        return Diagonal(np.eye(len(x), dtype=x.real.dtype))
    return _wrap_preserving_structure(compute_integer_power(x, int(exponent)), a, a)


def _are_real(x: NDArray, y: NDArray) -> bool:
    return x.dtype.kind == "f" == y.dtype.kind


def compute_integer_power(matrix: NDArray, exponent: int) -> NDArray:
    """Return `matrix ^ exponent` by repeated squaring. `exponent` must not be zero."""
    if exponent < 0:
        matrix, rcond = invert_with_rcond(matrix)
        if rcond == 0:
            warn("inverse: matrix singular to machine precision, rcond = 0")
    factor = result = matrix
    remaining = abs(exponent) - 1
    while remaining:
        if remaining & 1:
            result = multiply_matrices(factor, result)
        remaining >>= 1
        if remaining:
            factor = multiply_matrices(factor, factor)
    return result


def _apply_to_eigenvalues(matrix: NDArray, function: Callable[[NDArray], NDArray]) -> NDArray:
    if not np.isfinite(matrix).all():
        raise OctaveError("failed to diagonalize matrix")
    values, vectors, _ = compute_eigendecomposition(matrix)
    return multiply_matrices(vectors * function(values), invert_with_rcond(vectors)[0])

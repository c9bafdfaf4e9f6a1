"""The exponential, logarithm and square root of a matrix."""

from collections.abc import Callable
from math import comb, frexp, perm

lazy import numpy as np
lazy from numpy.polynomial.legendre import leggauss

from pyoctave.runtime.arguments import parse_float_array_arg, parse_integer_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import get_shape
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.lapack import conjugate_transpose, get_lapack_routine
from pyoctave.values.lapack import multiply_matrices as times
from pyoctave.values.predicates import is_numeric
from pyoctave.values.solve import solve
from pyoctave.values.types import BuiltinResult, Diagonal, NDArray, Value
from pyoctave_stdlib.linear_algebra.norms import compute_euclidean_norm, compute_matrix_norm
from pyoctave_stdlib.linear_algebra.operands import (
    get_machine_epsilon,
    make_diagonal_matrix,
    make_identity,
    make_real_scalar,
)
from pyoctave_stdlib.linear_algebra.schur import balance_matrix, compute_schur_form

_PADE_DEGREE = 8
_PADE_COEFFICIENTS = [
    comb(_PADE_DEGREE, k) / perm(2 * _PADE_DEGREE, k) for k in range(_PADE_DEGREE + 1)
]
# Higham's bounds on norm (X, 1) for which a Pade approximant of log (I + X) is good to rounding.
_LOG_BOUNDS = {3: 1.61e-2, 4: 5.38e-2, 5: 1.13e-1, 6: 1.86e-1, 7: 2.64e-1}


def _parse_square_numeric_arg(a: Value, function: str) -> NDArray:
    shape = get_shape(a)
    if not is_numeric(a) or shape != (shape[0], shape[0]):
        raise OctaveError(f"{function}: A must be a square matrix")
    return parse_float_array_arg(a, function)


def _is_diagonal(matrix: NDArray) -> bool:
    return np.count_nonzero(matrix) == np.count_nonzero(matrix.diagonal())


def _apply_to_diagonal(function: Callable[[NDArray], NDArray], matrix: NDArray) -> Value | NDArray:
    return make_diagonal_matrix(function(matrix.diagonal())) if matrix.size else matrix


def _evaluate_matrix_polynomial(coefficients: list[float], square: NDArray) -> NDArray:
    """Return the polynomial in `square` with ascending `coefficients`, by Horner's rule."""
    identity = make_identity(square)
    leading_term, next_term = coefficients[-1] * square, coefficients[-2] * identity
    result = leading_term + next_term
    for coefficient in coefficients[-3::-1]:
        result = times(result, square) + coefficient * identity
    return result


@builtin
def expm(a: Value) -> BuiltinResult:
    """E = expm (A)

    The matrix exponential, I + A + A^2/2 + ..., by Ward's scaling and squaring method.

    Example: expm ([0 1; -1 0])
    """
    matrix = _parse_square_numeric_arg(a, "expm")
    if _is_diagonal(matrix):
        return _apply_to_diagonal(np.exp, matrix)
    matrix = np.where(matrix == -np.inf, np.finfo(matrix.dtype).min, matrix)
    if not np.isfinite(matrix).all():
        return np.full_like(matrix, np.nan)
    mean = matrix.trace() / len(matrix)
    shift = mean if mean.real > 0 else 0
    scales, order, matrix = balance_matrix(matrix - shift * make_identity(matrix))
    squarings = min(max(frexp(compute_matrix_norm(matrix, np.inf))[1], 0), 1023)
    matrix = matrix * 2.0**-squarings
    square = times(matrix, matrix)
    even, odd = (
        _evaluate_matrix_polynomial(_PADE_COEFFICIENTS[::2], square),
        times(_evaluate_matrix_polynomial(_PADE_COEFFICIENTS[1::2], square), matrix),
    )
    result = solve(even - odd, even + odd)
    for _ in range(squarings):
        result = times(result, result)
    inverse_order = order.argsort()
    result = (scales[:, None] * result / scales)[inverse_order][:, inverse_order]
    return result * np.exp(shift) if shift else result


def _compute_triangular_schur(matrix: NDArray) -> tuple[NDArray, NDArray]:
    """Return the basis and a triangular Schur form, complex if its root or logarithm is."""
    if np.tril(matrix, -1).any():
        basis, triangle = compute_schur_form(matrix.astype(np.result_type(matrix, 1j)))
        # Rounding must not put equal eigenvalues on opposite sides of the branch cut.
        values = triangle.diagonal()
        np.fill_diagonal(triangle, np.where(_is_on_negative_axis(values), values.real, values))
    else:
        basis, triangle = make_identity(matrix), matrix
    if (triangle.diagonal().real < 0).any():
        triangle = triangle.astype(np.result_type(triangle, 1j))
    return basis, triangle


def _compute_triangular_root(triangle: NDArray) -> NDArray:
    """Return the square root of `triangle` by Bjorck and Hammarling's method, by superdiagonals."""
    size = len(triangle)
    diagonal = np.sqrt(triangle.diagonal())
    root = np.diag(diagonal)
    for offset in range(1, size):
        rows = np.arange(size - offset)
        between = rows[:, None] + np.arange(1, offset)
        starts = rows[:, None]
        ends = starts + offset
        left, right = root[starts, between], root[between, ends]
        partial_sums = (left * right).sum(1)
        rest = triangle.diagonal(offset) - partial_sums
        sums = diagonal[:-offset] + diagonal[offset:]
        root[rows, rows + offset] = np.where(rest == 0, 0, rest / sums)
    return root


def _is_on_negative_axis(values: NDArray) -> NDArray:
    noise = len(values) * get_machine_epsilon(values) * abs(values)
    return (values.real < 0) & (abs(values.imag) <= noise)


def _transform_back(basis: NDArray, result: NDArray, real: bool) -> NDArray:
    result = times(times(basis, result), conjugate_transpose(basis))
    return result.real.copy() if real and np.isfinite(result).all() else result


@builtin
def sqrtm(a: Value, *, nout: int) -> BuiltinResult:
    """S = sqrtm (A), [S, residual] = sqrtm (A)

    The principal square root of a matrix, so that S*S = A, and the relative error of S*S.

    Example: sqrtm ([4 1; 1 3])
    """
    matrix = _parse_square_numeric_arg(a, "sqrtm")
    if type(a) is Diagonal or matrix.size < 2:
        return _apply_to_diagonal(np.emath.sqrt, matrix), 0.0
    lower = not np.triu(matrix, 1).any()
    basis, triangle = _compute_triangular_schur(matrix.T if lower else matrix)
    if not triangle.diagonal().all():
        message = "sqrtm: matrix is singular, may not have a square root"
        warn(message, "Octave:sqrtm:SingularMatrix")
    root = _compute_triangular_root(triangle)
    if triangle.dtype != matrix.dtype or (basis != make_identity(basis)).any():
        real = matrix.dtype.kind == "f" and not _is_on_negative_axis(triangle.diagonal()).any()
        root = _transform_back(basis, root, real)
    if lower:
        root = root.T
    if nout < 2:
        return root
    return root, make_real_scalar(
        compute_euclidean_norm(root @ root - matrix) / (compute_euclidean_norm(matrix) or 1), root
    )


def _select_pade_degree(distance: float) -> int:
    return next((degree for degree, bound in _LOG_BOUNDS.items() if distance <= bound), 0)


def _compute_triangular_log(triangle: NDArray, max_root_count: int) -> tuple[NDArray, int]:
    """Return the logarithm by inverse scaling and squaring, and the number of square roots."""
    identity, roots, was_near = make_identity(triangle), 0, False
    while roots < max_root_count:
        distance = compute_matrix_norm(triangle - identity, 1)
        if degree := _select_pade_degree(distance):
            if was_near or degree - _select_pade_degree(distance / 2) < 2:
                break
            was_near = True  # one more root costs less than the degrees that it saves
        triangle, roots = _compute_triangular_root(triangle), roots + 1
    else:
        warn("logm: maximum number of square roots exceeded; results may still be accurate")
        degree = max(_LOG_BOUNDS)
    x, total = triangle - identity, np.zeros_like(triangle)
    for node, weight in zip(*leggauss(degree)):
        total += (
            weight / 2 * get_lapack_routine("trtrs", x)(identity + float(node + 1) / 2 * x, x)[0]
        )
    return total * 2.0**roots, roots


@builtin
def logm(a: Value, max_root_count: Value = 100.0) -> BuiltinResult:
    """L = logm (A), [L, roots] = logm (A, most_roots)

    The principal logarithm of a matrix, so that expm (L) = A, and how many square roots it took.

    Example: logm ([4 1; 1 3])
    """
    matrix = _parse_square_numeric_arg(a, "logm")
    if _is_diagonal(matrix):
        return _apply_to_diagonal(np.emath.log, matrix), 0.0
    basis, triangle = _compute_triangular_schur(matrix)
    if negative := _is_on_negative_axis(triangle.diagonal()).any():
        warn(
            "logm: principal matrix logarithm is not defined for matrices with negative"
            " eigenvalues; computing non-principal logarithm",
            "Octave:logm:non-principal",
        )
    if _is_diagonal(triangle):
        result, roots = np.diag(np.log(triangle.diagonal())), 0
    else:
        result, roots = _compute_triangular_log(
            triangle, min(parse_integer_arg(max_root_count, "logm: N"), 1000)
        )
    return _transform_back(basis, result, matrix.dtype.kind == "f" and not negative), roots

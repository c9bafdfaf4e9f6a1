"""Inverses, determinants and condition estimates of square matrices."""

import math

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values import solve
from pyoctave.values.conversion import from_ndarray, to_condition
from pyoctave.values.errors import OctaveError, make_nonconformant_error
from pyoctave.values.lapack import conjugate_transpose
from pyoctave.values.predicates import is_complex, is_numeric
from pyoctave.values.types import BuiltinResult, Diagonal, NDArray, Permutation, Struct, Value
from pyoctave_stdlib.linear_algebra.operands import (
    make_diagonal_matrix,
    make_real_scalar,
    parse_matrix_arg,
    parse_square_matrix_arg,
    promote_to_common_class,
    require_numeric,
)


def _compute_diagonal_rcond(matrix: NDArray) -> float:
    sizes = abs(matrix.diagonal())
    return float(sizes.min() / sizes.max()) if sizes.all() else 0.0


@builtin("inv", "inverse")
def inv(a: Value, *, nout: int) -> BuiltinResult:
    """x = inv (A), [x, rcond] = inv (A)

    The inverse of a square matrix, and an estimate of its reciprocal condition number. A singular
    matrix gives Inf, with a warning unless `rcond` is asked for. To solve a system, prefer A \\ b.

    Example: inv ([1 2; 3 4])
    """
    require_numeric(a, "inv")
    matrix = parse_square_matrix_arg(a, "inv")
    if type(a) is Permutation:
        return Permutation(matrix.T), 1.0
    result: Value | NDArray
    if matrix.size == 1:
        size = abs(matrix.item())
        rcond = size if size != size else float(0 < size < math.inf)
        result = 1 / matrix
        if is_complex(a) and rcond == 0:
            result = np.full_like(matrix, 0 if size else math.inf)
        return result, make_real_scalar(rcond, matrix)
    if type(a) is Diagonal:
        pivots, rcond = matrix.diagonal(), _compute_diagonal_rcond(matrix)
        result = make_diagonal_matrix(
            1 / pivots if pivots.all() else np.full_like(pivots, math.inf)
        )
    else:
        result, rcond = solve.invert_with_rcond(matrix)
    if nout < 2 and solve.is_negligible(rcond, matrix):
        solve.warn_singular(rcond)
    return result, make_real_scalar(rcond, matrix)


def _multiply_scaled(factors: NDArray) -> complex:
    """Return the product of `factors`, without intermediate overflow or underflow."""
    mantissa, exponent = 1.0, 0
    for factor in factors.tolist():
        mantissa *= factor
        shift = min(max(math.frexp(abs(mantissa))[1], -1000), 1000)
        mantissa *= 2.0**-shift
        exponent += shift
    half = np.ldexp(1.0, exponent // 2)
    return mantissa * half * np.ldexp(1.0, exponent - exponent // 2) if mantissa else mantissa


@builtin
def det(a: Value) -> BuiltinResult:
    """d = det (A), [d, rcond] = det (A)

    The determinant of a square matrix, and an estimate of its reciprocal condition number.

    Example: det ([1 2; 3 4])
    """
    if not parse_matrix_arg(a, "det").size:
        return 1.0
    matrix = parse_square_matrix_arg(a, "det")
    structure = solve.detect_structure(matrix)
    if type(a) is Diagonal:
        result, rcond = _multiply_scaled(matrix.diagonal()), _compute_diagonal_rcond(matrix)
    elif structure in (solve.UPPER, solve.LOWER):
        result = _multiply_scaled(matrix.diagonal())
        rcond = solve.estimate_triangular_rcond(matrix, structure is solve.LOWER)
    elif structure is solve.DEFINITE and (cholesky := solve.factor_cholesky(matrix, lower=True)):
        root = _multiply_scaled(cholesky[0].diagonal())
        result, rcond = root * root, cholesky[1]
    else:
        factors, pivots, rcond = solve.factor_lu(matrix)
        swaps = sum(row != pivot for row, pivot in enumerate(pivots.tolist()))
        result = _multiply_scaled(factors.diagonal()) * (-1) ** swaps + 0.0
    return from_ndarray(np.array(result, matrix.dtype)), make_real_scalar(rcond, matrix)


def _estimate_rcond(matrix: NDArray) -> float:
    if not matrix.size:
        return math.inf
    if not np.isfinite(matrix).all():
        return 0.0
    structure = solve.detect_structure(matrix)
    if structure in (solve.UPPER, solve.LOWER):
        return solve.estimate_triangular_rcond(matrix, structure is solve.LOWER)
    if structure is solve.DEFINITE and (cholesky := solve.factor_cholesky(matrix, lower=True)):
        return cholesky[1]
    return solve.factor_lu(matrix)[2]


@builtin
def rcond(a: Value) -> BuiltinResult:
    """c = rcond (A)

    An estimate of the reciprocal of the condition number in the 1-norm: near 1 for a
    well-conditioned matrix, near 0 for one that is almost singular.

    Example: rcond ([1 2; 3 4])
    """
    matrix = parse_matrix_arg(a, "rcond")
    if len(matrix) != matrix.shape[1]:
        raise OctaveError("matrix must be square")
    return make_real_scalar(_estimate_rcond(matrix), matrix)


@builtin
def linsolve(a: Value, b: Value, options: Value | None = None, *, nout: int) -> BuiltinResult:
    """x = linsolve (A, b), [x, rcond] = linsolve (A, b, opts)

    Solve A*x = b. True fields of `opts` describe A: UT or LT reads only its upper or lower
    triangle, and TRANSA solves A'*x = b instead.

    Example: linsolve ([2 1; 0 4], [3; 4], struct ("UT", true))
    """
    if not (is_numeric(a) and is_numeric(b)):
        raise OctaveError("linsolve: A and B must be numeric")
    if options is not None and not isinstance(options, Struct):
        raise OctaveError("linsolve: OPTS must be a structure")
    enabled_options = (
        {key for key, item in options.fields.items() if to_condition(item)} if options else set()
    )
    matrix, right_side = promote_to_common_class(
        parse_matrix_arg(a, "linsolve"), parse_matrix_arg(b, "linsolve")
    )
    square = len(matrix) == matrix.shape[1]
    condition = _estimate_rcond(matrix) if square and nout > 1 else 0.0
    if square and enabled_options & {"UT", "LT"}:
        matrix = np.triu(matrix) if "UT" in enabled_options else np.tril(matrix)
    if "TRANSA" in enabled_options:
        matrix = conjugate_transpose(matrix)
    if len(matrix) != len(right_side):
        raise make_nonconformant_error("operator \\", matrix.shape, right_side.shape)
    return solve.solve(matrix, right_side), make_real_scalar(condition, matrix)


@builtin
def matrix_type(a: Value) -> BuiltinResult:
    """kind = matrix_type (A)

    The structure that A \\ b will use: "Upper", "Lower", "Positive Definite", "Full",
    "Rectangular", or "Diagonal" for a scalar.

    Example: matrix_type ([4 1; 1 3])
    """
    matrix = parse_matrix_arg(a, "matrix_type")
    if len(matrix) != matrix.shape[1]:
        return "Rectangular"
    if matrix.size == 1:
        return "Diagonal"
    return solve.detect_structure(matrix) if matrix.size else solve.UPPER

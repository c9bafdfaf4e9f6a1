"""The Cholesky factorisation, its inverses and its updates."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_integer_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import conjugate_transpose, get_lapack_routine
from pyoctave.values.predicates import is_string
from pyoctave.values.solve import invert_from_cholesky
from pyoctave.values.types import BuiltinResult, NDArray, Value, make_empty_matrix
from pyoctave_stdlib.linear_algebra.operands import (
    parse_matrix_arg,
    parse_square_matrix_arg,
    promote_to_common_class,
)
from pyoctave_stdlib.linear_algebra.orthogonal import compute_shifted_order

_NOT_POSITIVE, _SINGULAR, _NOT_REAL = 1, 2, 3


def compute_upper_cholesky(matrix: NDArray) -> tuple[NDArray, int]:
    """Return the factor of the leading positive definite block, and the failing column or 0."""
    if len(matrix) != matrix.shape[1]:
        raise OctaveError("chol: requires square matrix")
    if not matrix.size:
        return matrix, 0
    factor, failure_column = get_lapack_routine("potrf", matrix)(matrix)
    return (
        factor[: failure_column - 1, : failure_column - 1].copy("F") if failure_column else factor
    ), failure_column


@builtin
def chol(a: Value, *options: Value, nout: int) -> BuiltinResult:
    """R = chol (A), [R, p] = chol (A), L = chol (A, "lower")

    The upper triangular R with R'*R = A, for a positive definite A. With `p` there is no error for
    another matrix: p is the column at which the factorisation stopped, or 0.

    Example: chol ([4 2; 2 5])
    """
    lower = False
    for option in options:
        if not is_string(option):
            raise OctaveError("chol: optional arguments must be strings")
        word = to_octave_string(option).lower()
        if word == "vector":
            raise OctaveError('chol: A must be sparse for the "vector" option')
        if word not in ("lower", "upper"):
            raise OctaveError(
                'chol: optional argument must be one of "vector", "lower", or "upper"'
            )
        lower = word == "lower"
    matrix = parse_matrix_arg(a, "chol")
    if not matrix.size:
        return make_empty_matrix(), 0.0
    if nout > 2:
        raise OctaveError("chol: using three output arguments, matrix A must be sparse")
    factor, failure_column = compute_upper_cholesky(
        conjugate_transpose(matrix) if lower else matrix
    )
    if failure_column and nout < 2:
        raise OctaveError("chol: input matrix must be positive definite")
    return conjugate_transpose(factor) if lower else factor, failure_column


@builtin
def cholinv(a: Value) -> BuiltinResult:
    """X = cholinv (A)

    The inverse of a positive definite matrix, through its Cholesky factor.

    Example: cholinv ([4 2; 2 5])
    """
    factor, failure_column = compute_upper_cholesky(parse_matrix_arg(a, "cholinv"))
    if failure_column:
        raise OctaveError("cholinv: A must be positive definite")
    return invert_from_cholesky(factor) if factor.size else factor


@builtin
def chol2inv(r: Value) -> BuiltinResult:
    """X = chol2inv (R)

    The inverse of R'*R, given the Cholesky factor R.

    Example: chol2inv ([2 1; 0 2])
    """
    factor = parse_matrix_arg(r, "chol2inv")
    if len(factor) != factor.shape[1]:
        raise OctaveError("chol2inv requires square matrix")
    return invert_from_cholesky(factor) if factor.size else factor


def _compute_gram_matrix(factor: NDArray) -> NDArray:
    upper = np.triu(factor)
    return conjugate_transpose(upper) @ upper


@builtin
def cholupdate(r: Value, u: Value, sign: Value = "+", *, nout: int) -> BuiltinResult:
    """R1 = cholupdate (R, u), [R1, info] = cholupdate (R, u, "-")

    The Cholesky factor of R'*R + u*u', or of R'*R - u*u'. `info` is 1 if that is not positive
    definite, and 2 if R is singular.

    Example: cholupdate ([2 1; 0 2], [1; 1])
    """
    factor, vector = promote_to_common_class(
        parse_matrix_arg(r, "cholupdate"), parse_matrix_arg(u, "cholupdate")
    )
    if factor.shape != (len(vector), len(vector)) or vector.shape[1] != 1:
        raise OctaveError("cholupdate: dimension mismatch between R and U")
    direction = {"+": 1, "-": -1}.get(parse_string_arg(sign, "cholupdate: OP"))
    if direction is None:
        raise OctaveError('cholupdate: OP must be "+" or "-"')
    if direction < 0 and not factor.diagonal().all():
        info = _SINGULAR
    else:
        factor, failure_column = compute_upper_cholesky(
            _compute_gram_matrix(factor) + direction * vector * conjugate_transpose(vector)
        )
        info = _NOT_POSITIVE if failure_column else 0
    if info and nout < 2:
        reason = "singular matrix" if info == _SINGULAR else "downdate violates positiveness"
        raise OctaveError(f"cholupdate: {reason}")
    return factor, info


@builtin
def cholinsert(r: Value, j: Value, x: Value, *, nout: int) -> BuiltinResult:
    """R1 = cholinsert (R, j, x), [R1, info] = cholinsert (R, j, x)

    The Cholesky factor of R'*R with x inserted as row and column j. `info` is 1 if that is not
    positive definite, 2 if R is singular, and 3 if x(j) is not real.

    Example: cholinsert ([2 1; 0 2], 3, [1; 1; 5])
    """
    factor, vector = promote_to_common_class(
        parse_matrix_arg(r, "cholinsert"), parse_matrix_arg(x, "cholinsert")
    )
    size, index = len(factor), parse_integer_arg(j, "cholinsert: J") - 1
    if factor.shape != (size, size) or vector.shape != (size + 1, 1):
        raise OctaveError("cholinsert: dimension mismatch between R and X")
    if not 0 <= index <= size:
        raise OctaveError("cholinsert: index J out of range")
    if not factor.diagonal().all():
        info, reason = _SINGULAR, "singular matrix"
    elif vector[index, 0].imag:
        info, reason = _NOT_REAL, "diagonal element must be real"
    else:
        enlarged = np.insert(np.insert(_compute_gram_matrix(factor), index, 0, 0), index, 0, 1)
        column = vector[:, 0]
        enlarged[index] = column.conj()
        enlarged[:, index] = column
        factor, failure_column = compute_upper_cholesky(enlarged)
        info, reason = _NOT_POSITIVE if failure_column else 0, "insertion violates positiveness"
    if info and nout < 2:
        raise OctaveError(f"cholinsert: {reason}")
    return factor, info


@builtin
def choldelete(r: Value, j: Value) -> BuiltinResult:
    """R1 = choldelete (R, j)

    The Cholesky factor of R'*R without its row and column j.

    Example: choldelete ([2 1; 0 2], 1)
    """
    factor, index = (
        parse_square_matrix_arg(r, "choldelete", "R"),
        parse_integer_arg(j, "choldelete: J") - 1,
    )
    if not 0 <= index < len(factor):
        raise OctaveError("choldelete: index out of range")
    return compute_upper_cholesky(
        np.delete(np.delete(_compute_gram_matrix(factor), index, 0), index, 1)
    )[0]


@builtin
def cholshift(r: Value, i: Value, j: Value) -> BuiltinResult:
    """R1 = cholshift (R, i, j)

    The Cholesky factor of R'*R with its row and column i moved to place j.

    Example: cholshift ([2 1; 0 2], 1, 2)
    """
    factor = parse_square_matrix_arg(r, "cholshift", "R")
    order = compute_shifted_order(i, j, len(factor), "cholshift")
    return compute_upper_cholesky(_compute_gram_matrix(factor)[order][:, order])[0]

"""The singular value decomposition, and what is read from it: rank, condition and subspaces."""

from math import asin, inf

lazy import numpy as np

from pyoctave.runtime.arguments import parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, get_shape
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.lapack import compute_svd, conjugate_transpose, multiply_matrices
from pyoctave.values.predicates import is_char
from pyoctave.values.solve import invert_matrix
from pyoctave.values.types import BuiltinResult, Diagonal, NDArray, Value, check_element_count
from pyoctave_stdlib.linear_algebra.norms import compute_matrix_norm, parse_norm_order
from pyoctave_stdlib.linear_algebra.operands import (
    get_machine_epsilon,
    make_diagonal_matrix,
    make_real_scalar,
    parse_matrix_arg,
    parse_square_matrix_arg,
    require_numeric,
    to_column,
)
lazy from pyoctave.runtime.interpreter import Interpreter


class _SvdSettings:
    def __init__(self, interp: Interpreter) -> None:
        self.name = "gesvd"


def _parse_finite_matrix(a: Value) -> NDArray:
    if len(get_shape(a)) > 2:
        raise OctaveError("svd: A must be a 2-D matrix")
    matrix = parse_matrix_arg(a, "svd")
    if not np.isfinite(matrix).all():
        raise OctaveError("svd: cannot take SVD of matrix containing Inf or NaN values")
    return matrix


def _compute_singular_values(matrix: NDArray) -> NDArray:
    return compute_svd(matrix, vectors=False)[1] if matrix.size else np.empty(0, matrix.real.dtype)


def _decompose_matrix(matrix: NDArray, full: bool, driver: str = "gesvd") -> tuple[NDArray, ...]:
    rows, columns = matrix.shape
    if full:
        check_element_count((max(rows, columns),) * 2)
    if matrix.size:
        return compute_svd(matrix, full=full, driver=driver)
    left = np.eye(rows, rows * full, dtype=matrix.dtype)
    return (
        left,
        _compute_singular_values(matrix),
        np.eye(columns * full, columns, dtype=matrix.dtype),
    )


def _compute_rank(values: NDArray, matrix: NDArray, tol: Value | None, function_name: str) -> int:
    """Return the number of singular `values` above `tol`, which is rounding error by default."""
    if tol is None:
        limit = max(matrix.shape) * values.max(initial=0) * get_machine_epsilon(matrix)
    else:
        limit = parse_real_arg(tol, f"{function_name}: TOL")
    return int(np.count_nonzero(values > limit))


@builtin
def svd(a: Value, economy: Value | None = None, *, nout: int, interp: Interpreter) -> BuiltinResult:
    """s = svd (A), [U, S, V] = svd (A), svd (A, "econ"), svd (A, 0)

    The singular values, largest first, or the decomposition A = U*S*V'. "econ" leaves out the
    columns that multiply zeros; 0 does so only when A has more rows than columns.

    Example: [U, S, V] = svd ([1 2; 3 4])
    """
    matrix = _parse_finite_matrix(a)
    if nout < 2:
        return to_column(abs(_compute_singular_values(matrix)))
    full = economy is None or (not is_char(economy) and len(matrix) <= matrix.shape[1])
    left, values, right = _decompose_matrix(matrix, full, interp.get_state(_SvdSettings).name)
    return (
        left,
        make_diagonal_matrix(values, (left.shape[1], len(right))),
        conjugate_transpose(right),
    )


@builtin
def svd_driver(name: Value | None = None, *, nout: int, interp: Interpreter) -> BuiltinResult:
    """name = svd_driver (), old = svd_driver (name)

    Choose the LAPACK routine behind `svd`: "gesvd", or "gesdd", which is quicker on large
    matrices.

    Example: svd_driver ()
    """
    driver = interp.get_state(_SvdSettings)
    previous = driver.name
    if name is not None:
        requested = parse_string_arg(name, "svd_driver: first argument")
        if requested == "gejsv":
            raise make_unsupported_error('the "gejsv" driver for svd')
        if requested not in ("gesvd", "gesdd"):
            raise OctaveError(f'svd_driver: value not allowed ("{requested}")')
        driver.name = requested
    return previous if nout or name is None else None


@builtin
def rank(a: Value, tol: Value | None = None) -> BuiltinResult:
    """k = rank (A), rank (A, tol)

    The number of independent rows or columns: the singular values above `tol`.

    Example: rank ([1 2; 2 4])
    """
    matrix = _parse_finite_matrix(a)
    return _compute_rank(_compute_singular_values(matrix), matrix, tol, "rank")


def compute_pseudoinverse(matrix: NDArray, tol: float = 0) -> NDArray:
    """Return the pseudoinverse of `matrix`. A `tol` of 0 selects the default tolerance."""
    if not np.isfinite(matrix).all():
        return np.full_like(matrix.T, np.nan)
    left, values, right = _decompose_matrix(matrix, full=False)
    tol = tol or max(matrix.shape) * values.max(initial=0) * get_machine_epsilon(matrix)
    rank = np.count_nonzero(values >= tol) if tol else 0
    right_vectors, reciprocals = conjugate_transpose(right[:rank]), 1 / values[:rank]
    return multiply_matrices(right_vectors * reciprocals, conjugate_transpose(left[:, :rank]))


@builtin
def pinv(a: Value, tol: Value = 0.0) -> BuiltinResult:
    """X = pinv (A), pinv (A, tol)

    The Moore-Penrose pseudoinverse. Singular values below `tol` count as zero.

    Example: pinv ([1 2; 2 4])
    """
    require_numeric(a, "pinv")
    matrix, limit = parse_matrix_arg(a, "pinv"), parse_real_arg(tol, "pinv: TOL")
    if limit < 0:
        raise OctaveError("pinv: TOL must be greater than zero")
    if not matrix.size:
        return np.empty((0, 0), matrix.dtype)
    if type(a) is not Diagonal:
        return compute_pseudoinverse(matrix, limit)
    pivots = matrix.diagonal()
    limit = limit or max(matrix.shape) * abs(pivots).max() * get_machine_epsilon(matrix)
    dropped = (abs(pivots) < limit) | (pivots == 0)
    return make_diagonal_matrix(np.where(dropped, 0, 1 / pivots), matrix.T.shape)


@builtin
def null(a: Value, tol: Value | None = None) -> BuiltinResult:
    """Z = null (A), null (A, tol)

    An orthonormal basis, in columns, of the vectors that A sends to zero.

    Example: null ([1 1; 1 1])
    """
    if tol == "r":
        raise OctaveError("null: option for rational not yet implemented")
    matrix = _parse_finite_matrix(a)
    _, values, right = _decompose_matrix(matrix, full=len(matrix) <= matrix.shape[1])
    basis = conjugate_transpose(right[_compute_rank(values, matrix, tol, "null") :])
    return np.where(abs(basis) < get_machine_epsilon(matrix), 0, basis)


def _compute_range_basis(a: Value, tol: Value | None = None) -> NDArray:
    matrix = _parse_finite_matrix(a)
    left, values, _ = _decompose_matrix(matrix, full=False)
    return -left[:, : _compute_rank(values, matrix, tol, "orth")]  # Octave's signs oppose U's


@builtin
def orth(a: Value, tol: Value | None = None) -> BuiltinResult:
    """Q = orth (A), orth (A, tol)

    An orthonormal basis, in columns, of the space that the columns of A span.

    Example: orth ([1 1; 1 1])
    """
    return _compute_range_basis(a, tol) if count_elements(a) else np.empty((0, 0))


@builtin
def subspace(a: Value, b: Value) -> BuiltinResult:
    """angle = subspace (A, B)

    The largest principal angle between the spaces that the columns of A and of B span.

    Example: subspace ([1; 0], [1; 1])
    """
    if len(get_shape(a)) > 2 or len(get_shape(b)) > 2:
        raise OctaveError("subspace: A and B must be 2-dimensional arrays")
    if get_shape(a)[0] != get_shape(b)[0]:
        raise OctaveError("subspace: column dimensions of A and B must match")
    small, large = sorted(
        (_compute_range_basis(a), _compute_range_basis(b)), key=lambda basis: basis.shape[1]
    )
    overlap = conjugate_transpose(large) @ small
    cosine = _compute_singular_values(overlap).min(initial=1)
    # Near an angle of zero the cosine has lost the digits that the sine still holds.
    sine = compute_matrix_norm(small - large @ overlap, 2)
    return make_real_scalar(asin(min(sine, 1)) if cosine**2 > 0.5 else np.arccos(cosine), overlap)


@builtin
def cond(a: Value, p: Value = 2.0) -> BuiltinResult:
    """c = cond (A), cond (A, p)

    The condition number, norm (A, p) * norm (inv (A), p): how much solving with A can magnify an
    error. P is 2 by default, and may be 1, Inf or "fro".

    Example: cond ([1 2; 3 4])
    """
    if len(get_shape(a)) > 2:
        raise OctaveError("cond: A must be a 2-D matrix")
    order = parse_norm_order(p)
    if order != 2:
        matrix = parse_square_matrix_arg(a, "inv")
        return make_real_scalar(
            compute_matrix_norm(matrix, order) * compute_matrix_norm(invert_matrix(matrix), order),
            matrix,
        )
    matrix = parse_matrix_arg(a, "cond")
    if not matrix.size:
        return 0.0
    if not np.isfinite(matrix).all():
        raise OctaveError("cond: A must not contain Inf or NaN values")
    values = _compute_singular_values(matrix)
    return values[0] / values[-1] if values[-1] else inf


@builtin
def condest(a: Value) -> BuiltinResult:
    """c = condest (A)

    The condition number of a square matrix in the 1-norm.

    Example: condest ([1 2; 3 4])
    """
    if get_shape(a)[0] != get_shape(a)[1]:
        raise OctaveError("condest: A must be square")
    parse_square_matrix_arg(a, "condest")
    return cond(a, 1.0)

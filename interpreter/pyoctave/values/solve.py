"""Linear systems and inverses, by a method chosen from the detected structure of the matrix."""

from math import inf, nan

lazy import numpy as np

from pyoctave.values.errors import warn
from pyoctave.values.lapack import (
    WORKSPACE_BLOCK_SIZE,
    check_convergence,
    conjugate_transpose,
    get_lapack_routine,
    is_hermitian,
    to_workspace_size,
)
from pyoctave.values.types import NDArray

UPPER, LOWER, DEFINITE, FULL = "Upper", "Lower", "Positive Definite", "Full"


def detect_structure(matrix: NDArray) -> str:
    """Classify the square `matrix`. Only a Cholesky factorisation can confirm `DEFINITE`."""
    lower_left, upper_right = matrix.item(-1, 0), matrix.item(0, -1)
    if lower_left and upper_right and lower_left != upper_right.conjugate():
        return FULL  # the corners classify most matrices in O(1)
    diagonal = matrix.diagonal()
    if np.count_nonzero(diagonal) < len(diagonal):
        return FULL
    if len(matrix) == 1 or not (lower_left or matrix.item(1, 0) or np.tril(matrix, -1).any()):
        return UPPER
    if not (upper_right or matrix.item(0, 1) or np.triu(matrix, 1).any()):
        return LOWER
    if diagonal.real.min() > 0 and is_hermitian(matrix):
        is_dominated = (matrix * matrix.conj()).real < diagonal.real[:, None] * diagonal.real
        if np.count_nonzero(is_dominated) == matrix.size - len(matrix):
            return DEFINITE
    return FULL


def is_negligible(rcond: float, matrix: NDArray) -> bool:
    """Return True if `rcond` is NaN, or `1 + rcond == 1` in the precision of `matrix`."""
    return not rcond > (2**-24 if matrix.dtype.char in "fF" else 2**-53)


def warn_singular(rcond: float = 0) -> None:
    message = "matrix singular to machine precision"
    if rcond == 0:
        warn(message, "Octave:singular-matrix")
    else:
        warn(f"{message}, rcond = {rcond:g}", "Octave:nearly-singular-matrix")


def factor_lu(matrix: NDArray) -> tuple[NDArray, NDArray, float]:
    """Return the packed LU factors, the pivot indices and the reciprocal condition number."""
    norm = get_lapack_routine("lange", matrix)("1", matrix)
    factors, pivots, info = get_lapack_routine("getrf", matrix)(matrix)
    if norm != norm:
        return factors, pivots, nan
    if info or norm == inf:
        return factors, pivots, 0.0
    return factors, pivots, get_lapack_routine("gecon", matrix)(factors, norm)[0]


def factor_cholesky(matrix: NDArray, lower: bool) -> tuple[NDArray, float] | None:
    """Return the factor and the reciprocal condition number, or None if not positive definite."""
    factor, info = get_lapack_routine("potrf", matrix)(matrix, lower)
    if info:
        return None
    norm = get_lapack_routine("lange", matrix)("1", matrix)
    return factor, get_lapack_routine("pocon", matrix)(factor, norm, "L" if lower else "U")[0]


def estimate_triangular_rcond(matrix: NDArray, lower: bool) -> float:
    return get_lapack_routine("trcon", matrix)(matrix, "1", "L" if lower else "U")[0]


def _cast_to_common_dtype(matrix: NDArray, right: NDArray) -> tuple[NDArray, NDArray]:
    if matrix.dtype == right.dtype:
        return matrix, right
    dtype = np.result_type(matrix, right)
    return matrix.astype(dtype, copy=False), right.astype(dtype, copy=False)


def solve_triangular(matrix: NDArray, right: NDArray, lower: bool = False) -> NDArray:
    """Solve `matrix * x = right` by substitution, reading only one triangle of `matrix`."""
    matrix, right = _cast_to_common_dtype(matrix, right)
    if is_negligible(rcond := estimate_triangular_rcond(matrix, lower), matrix):
        warn_singular(rcond)
    solution, info = get_lapack_routine("trtrs", matrix)(matrix, right, lower)
    return (
        solve_least_squares(np.tril(matrix) if lower else np.triu(matrix), right)
        if info
        else solution
    )


def solve_least_squares(matrix: NDArray, right: NDArray) -> NDArray:
    """Return the minimum-norm least-squares solution of `matrix * x = right`."""
    matrix, right = _cast_to_common_dtype(matrix, right)
    (rows, columns), right_count = matrix.shape, right.shape[1]
    if not np.isfinite(matrix).all():
        first = matrix[:, np.isfinite(matrix).all(0).argmin()]  # Octave checks only this column
        return np.full((columns, right_count), nan if np.isnan(first).any() else 0, matrix.dtype)
    padded = np.zeros((max(rows, columns), right_count), matrix.dtype, order="F")
    is_finite = np.isfinite(right).all(0)  # LAPACK scales all of the right-hand sides together
    padded[:rows, is_finite] = right[:, is_finite]
    *workspace_sizes, _ = get_lapack_routine("gelsd_lwork", matrix)(rows, columns, right_count, -1)
    solution, _, _, info = get_lapack_routine("gelsd", matrix)(
        matrix, padded, *map(to_workspace_size, workspace_sizes), -1
    )
    check_convergence(info)
    solution[:, ~is_finite] = nan
    return solution[:columns].copy("F")


def solve(matrix: NDArray, right: NDArray) -> NDArray:
    """Solve `matrix * x = right`, by least squares if `matrix` is singular or not square."""
    matrix, right = _cast_to_common_dtype(matrix, right)
    rows, columns = matrix.shape
    if not (matrix.size and right.size):
        return np.zeros((columns, right.shape[1]), matrix.dtype)
    if rows != columns:
        return solve_least_squares(matrix, right)
    structure = detect_structure(matrix)
    if structure is UPPER or structure is LOWER:
        return solve_triangular(matrix, right, structure is LOWER)
    if structure is DEFINITE and (cholesky := factor_cholesky(matrix, lower=True)):
        factor, rcond = cholesky
        solution = get_lapack_routine("potrs", matrix)(factor, right, True)[0]
    else:
        factors, pivots, rcond = factor_lu(matrix)
        solution = get_lapack_routine("getrs", matrix)(factors, pivots, right)[0]
    if is_negligible(rcond, matrix):
        warn_singular(rcond)
    return solution if rcond > 0 else solve_least_squares(matrix, right)


def invert_from_cholesky(factor: NDArray) -> NDArray:
    """Return the inverse of `factor' * factor`, for an upper triangular `factor`."""
    upper = np.triu(get_lapack_routine("potri", factor)(factor)[0])
    return upper + conjugate_transpose(np.triu(upper, 1))


def invert_with_rcond(matrix: NDArray) -> tuple[NDArray, float]:
    """Return the inverse, all Inf if `matrix` is singular, and the reciprocal condition number."""
    if not matrix.size:
        return matrix, inf
    structure = detect_structure(matrix)
    if structure is UPPER or structure is LOWER:
        lower = structure is LOWER
        inverse = get_lapack_routine("trtri", matrix)(matrix, lower)[0]
        return inverse, estimate_triangular_rcond(matrix, lower)
    if structure is DEFINITE and (cholesky := factor_cholesky(matrix, lower=False)):
        return invert_from_cholesky(cholesky[0]), cholesky[1]
    factors, pivots, rcond = factor_lu(matrix)
    if not rcond > 0:
        return np.full_like(matrix, nan if rcond else inf), rcond
    workspace_size = WORKSPACE_BLOCK_SIZE * len(matrix)
    return get_lapack_routine("getri", matrix)(factors, pivots, workspace_size, True)[0], rcond


def invert_matrix(matrix: NDArray) -> NDArray:
    result, rcond = invert_with_rcond(matrix)
    if is_negligible(rcond, matrix):
        warn_singular(rcond)
    return result

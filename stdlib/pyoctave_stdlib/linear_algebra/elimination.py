"""Gaussian elimination: the LU factorisation and the reduced row echelon form."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import get_shape, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import get_lapack_routine
from pyoctave.values.predicates import is_string
from pyoctave.values.types import BuiltinResult, Value, make_empty_matrix
from pyoctave_stdlib.linear_algebra.norms import compute_matrix_norm
from pyoctave_stdlib.linear_algebra.operands import (
    get_machine_epsilon,
    make_permutation_matrix,
    parse_matrix_arg,
    to_column,
)


@builtin
def lu(a: Value, option: Value | None = None, *, nout: int) -> BuiltinResult:
    """[L, U] = lu (A), [L, U, P] = lu (A), [L, U, p] = lu (A, "vector"), Y = lu (A)

    Lower and upper triangular factors with P*A = L*U. With two outputs the rows of L are
    reordered so that A = L*U; with one, both factors share a matrix.

    Example: [L, U, P] = lu ([1 2; 3 4])
    """
    if option is not None:
        if not is_string(option):
            raise OctaveError("lu: can not define pivoting threshold THRESH for full matrices")
        if to_octave_string(option).lower() != "vector":
            raise OctaveError("lu: unrecognized string argument")
    matrix = parse_matrix_arg(a, "lu")
    if not matrix.size:
        return (make_empty_matrix(),) * 3
    packed, pivots, _ = get_lapack_routine("getrf", matrix)(matrix)
    if nout < 2:
        return packed
    order = list(range(len(matrix)))
    for row, pivot in enumerate(pivots.tolist()):
        order[row], order[pivot] = order[pivot], order[row]
    rows, steps = np.array(order), len(pivots)
    lower, upper = np.tril(packed[:, :steps], -1), np.triu(packed[:steps])
    np.fill_diagonal(lower, 1)
    if nout == 2:
        return lower[rows.argsort()], upper
    return lower, upper, make_permutation_matrix(rows) if option is None else to_column(rows + 1.0)


@builtin
def rref(a: Value, tol: Value | None = None) -> BuiltinResult:
    """R = rref (A), [R, pivots] = rref (A, tol)

    The reduced row echelon form, and the columns that hold its leading ones. Elements no larger
    than `tol` count as zero.

    Example: rref ([1 2 3; 4 5 6])
    """
    if len(get_shape(a)) > 2:
        raise OctaveError("rref: A must be a 2-dimensional matrix")
    matrix = parse_matrix_arg(a, "rref").copy("C")
    if tol is None:
        limit = (
            get_machine_epsilon(matrix) * max(matrix.shape) * compute_matrix_norm(matrix, np.inf)
        )
    else:
        limit = parse_real_arg(tol, "rref: TOL")
    leading: list[float] = []
    for index in range(matrix.shape[1]):
        row, rest = len(leading), matrix[:, index:]
        if row == len(matrix):
            break
        pivot = row + abs(rest[row:, 0]).argmax()
        if abs(rest[pivot, 0]) <= limit:
            rest[row:, 0] = 0
            continue
        scaled = rest[pivot] / rest[pivot, 0]
        rest[pivot] = rest[row]
        rest -= rest[:, :1] * scaled + 0.0
        rest[row] = scaled
        leading.append(index + 1.0)
    return matrix, np.array(leading)

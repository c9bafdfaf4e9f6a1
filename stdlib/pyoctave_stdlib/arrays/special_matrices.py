"""Named matrices, such as the Hilbert and Toeplitz matrices."""

import math

lazy import numpy as np

from pyoctave.runtime.arguments import is_integer_scalar, parse_count_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.concat import concatenate
from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_class_name,
    get_elements,
    get_shape,
)
from pyoctave.values.elementwise import align_shapes
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.types import (
    BuiltinResult,
    NDArray,
    Value,
    check_element_count,
    is_vector_shape,
)
from pyoctave_stdlib.arrays.grids import linspace, meshgrid
from pyoctave_stdlib.arrays.reductions import accumulate_saturating
from pyoctave_stdlib.arrays.reshaping import make_default_array, truncate_count
from pyoctave_stdlib.elementary.elementwise import match_argument_precision, parse_mapper_arg
lazy from pyoctave.runtime.interpreter import Interpreter


def _parse_order(name: str, n: Value, exact: bool = True) -> int:
    if count_elements(n) != 1:
        raise OctaveError(f"{name}: N must be a scalar integer")
    order = max(parse_count_arg(n, exact), 0)
    check_element_count((order, order))
    return order


def _build_magic_square(n: int) -> NDArray:
    row, column = np.indices((n, n)) + 1
    if n % 2:
        return n * ((row + column - (n + 3) // 2) % n) + (row + 2 * column - 2) % n + 1
    if n % 4 == 0:
        counted = (row - 1) * n + column
        return np.where(row % 4 // 2 == column % 4 // 2, n * n + 1 - counted, counted)
    if n == 2:
        return np.array([[4, 3], [1, 2]])
    # Four odd squares, with some columns exchanged between the upper and the lower pair.
    half, width = n // 2, (n - 2) // 4
    square = np.tile(_build_magic_square(half), (2, 2)) + half**2 * np.kron(
        [[0, 2], [3, 1]], np.ones((half, half), int)
    )
    is_middle_row = (row - 1) % half == width
    from_left = column - is_middle_row
    exchanged = ((from_left >= 1) & (from_left <= width)) | (column > n - width + 1)
    return np.where(exchanged, np.roll(square, half, 0), square)


@builtin
def magic(n: Value) -> BuiltinResult:
    """M = magic (n)

    A square of the numbers 1 to n^2 whose rows, columns and diagonals all have the same sum.

    Example: magic (4)
    """
    order = _parse_order("magic", n, exact=False)
    if parse_count_arg(n, exact=False) < 0:
        raise OctaveError("magic: N must be non-negative")
    return _build_magic_square(order).astype(float, "F")


@builtin
def hilb(n: Value) -> BuiltinResult:
    """H = hilb (n)

    The Hilbert matrix, `H(i,j) = 1 / (i + j - 1)`, which is famously ill-conditioned.

    Example: hilb (3)
    """
    if type(n) is float:
        n = float(truncate_count(n))
    indices = np.arange(_parse_order("hilb", n, exact=False))
    return match_argument_precision(1 / (np.add.outer(indices, indices) + 1.0), n)


@builtin
def invhilb(n: Value) -> BuiltinResult:
    """H = invhilb (n)

    The exact inverse of the Hilbert matrix.

    Example: invhilb (3)
    """
    order = _parse_order("invhilb", n)
    factors, factor = [], order
    for k in range(1, order + 1):
        factors.append(factor)
        factor = -factor * (order * order - k * k) // (k * k)

    def compute_entry(i: int, j: int) -> float:
        is_huge = factors[i].bit_length() + factors[j].bit_length() > 1100
        exact = 2**1024 if is_huge else factors[i] * factors[j] // (i + j + 1)
        return float(exact) if exact.bit_length() < 1024 else math.inf * (-1) ** (i + j)

    return np.array([compute_entry(i, j) for i in range(order) for j in range(order)]).reshape(
        order, order
    )


@builtin
def pascal(n: Value, kind: Value = 0.0) -> BuiltinResult:
    """P = pascal (n), pascal (n, t)

    The symmetric matrix of binomial coefficients. `t` of -1 gives its Cholesky factor, 1 that
    factor with alternating signs, and 2 a cube root of the identity.

    Example: pascal (4)
    """
    if count_elements(n) != 1 or count_elements(kind) != 1:
        raise OctaveError("pascal: N and T must be scalars")
    if (form := parse_real_arg(kind, "pascal: T")) not in (-1, 0, 1, 2):
        raise OctaveError(f"pascal: T must be -1, 0, 1, or 2, found {form:g}")
    order = _parse_order("pascal", n)
    lower = np.zeros((order, order), order="F")
    lower[:, :1] = 1
    for k in range(1, order):
        lower[k:, k] = lower[k - 1 : -1, k - 1].cumsum() * (1 if form < 1 else -1)
    if form == 2:
        return np.rot90(lower, -1) * (1 if order % 2 else -1)
    return lower if form else lower @ lower.T


def _compute_residue_signs(values: NDArray, prime: int) -> NDArray:
    """Return 1 where `values` is a nonzero quadratic residue modulo `prime`, and -1 elsewhere."""
    return np.where(np.isin(values % prime, np.arange(1, prime) ** 2 % prime), 1.0, -1.0)


def _build_paley_matrix(order: int) -> NDArray:
    """Return a Hadamard matrix of `order` 12, 20 or 28, from quadratic residues."""
    prime = 13 if order == 28 else order - 1
    row, column = np.indices((prime, prime))
    matrix = np.ones((prime + 1, prime + 1))
    matrix[1:, 1:] = _compute_residue_signs(
        row + column + 2 if order == 20 else row - column, prime
    )
    if order != 28:
        return matrix
    np.fill_diagonal(matrix, 0)
    matrix = np.kron(matrix, [[1, 1], [1, -1]]) + np.kron(np.eye(prime + 1), [[1, -1], [-1, -1]])
    matrix = matrix * matrix[:1]
    return matrix * matrix[:, :1]


@builtin
def hadamard(n: Value) -> BuiltinResult:
    """H = hadamard (n)

    A matrix of 1 and -1 with orthogonal columns. `n` is 1, 12, 20 or 28 times a power of two.

    Example: hadamard (4)
    """
    order = _parse_order("hadamard", n) if is_integer_scalar(n) else 0
    odd = order and order // (order & -order)
    if odd != 1 and (odd not in (3, 5, 7) or order % 4):
        raise OctaveError("hadamard: N must be 2^k*p, for p = 1, 12, 20 or 28")
    matrix = np.ones((1, 1)) if odd == 1 else _build_paley_matrix(4 * odd)
    while len(matrix) < order:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix


@builtin
def rosser() -> BuiltinResult:
    """R = rosser ()

    Rosser's symmetric 8 by 8 matrix, a hard case for eigenvalue routines.

    Example: rosser ()
    """
    rows = [
        [611, 196, -192, 407, -8, -52, -49, 29],
        [196, 899, 113, -192, -71, -43, -8, -44],
        [-192, 113, 899, 196, 61, 49, 8, 52],
        [407, -192, 196, 611, 8, 44, 59, -23],
        [-8, -71, 61, 8, 411, -599, 208, 208],
        [-52, -43, 49, 44, -599, 411, 208, 208],
        [-49, -8, 8, 59, 208, 208, 99, -911],
        [29, -44, 52, -23, 208, 208, -911, 99],
    ]
    return np.array(rows, float)


@builtin
def wilkinson(n: Value) -> BuiltinResult:
    """W = wilkinson (n)

    Wilkinson's tridiagonal matrix, whose largest eigenvalues come in close pairs.

    Example: wilkinson (5)
    """
    if not is_integer_scalar(n) or parse_count_arg(n) < 0:
        raise OctaveError("wilkinson: N must be a non-negative integer")
    order = _parse_order("wilkinson", n)
    diagonal = np.diag(np.abs(np.arange(order) - (order - 1) / 2))
    return diagonal + np.eye(order, k=1) + np.eye(order, k=-1)


@builtin
def vander(points: Value, n: Value | None = None) -> BuiltinResult:
    """V = vander (x), vander (x, n)

    The Vandermonde matrix: its `n` columns are falling powers of `x`, down to ones.

    Example: vander ([1, 2, 3])
    """
    if not is_vector_shape(get_shape(points)):
        raise OctaveError("vander: polynomial C must be a vector")
    vector = parse_mapper_arg(points, "vander").ravel()
    count = len(vector) if n is None else max(parse_count_arg(n), 0)
    check_element_count((len(vector), count))
    if get_class_name(points) in INTEGER_CLASSES:
        factors = np.repeat(get_elements(points).reshape(-1, 1), count, 1)
        factors[:, :1] = 1
        return accumulate_saturating(np.multiply, factors, 1)[:, ::-1].copy("F")
    return np.vander(vector, count).astype(vector.dtype)


def _parse_column_and_row(name: str, column: Value, row: Value | None) -> tuple[NDArray, NDArray]:
    if not all(is_vector_shape(get_shape(x)) for x in (column, column if row is None else row)):
        reason = "C must be a vector" if row is None else "C and R must be vectors"
        raise OctaveError(f"{name}: {reason}")
    if row is None:
        return get_elements(column).ravel(), get_elements(column).ravel()
    check_element_count((count_elements(column), count_elements(row)))
    vectors = [from_ndarray_like(x, get_elements(x).reshape(1, -1)) for x in (column, row)]
    joined = get_elements(concatenate(vectors, 1, "horzcat")).ravel()
    return joined[: count_elements(column)], joined[count_elements(column) :]


@builtin
def toeplitz(column: Value, row: Value | None = None) -> BuiltinResult:
    """T = toeplitz (c), toeplitz (c, r)

    The matrix with constant diagonals whose first column is `c` and first row is `r`. With one
    argument, it is the first row of a symmetric or Hermitian matrix.

    Example: toeplitz ([1, 2, 3])
    """
    first_column, row_elements = _parse_column_and_row("toeplitz", column, row)
    if row is None and first_column.dtype.kind == "c":
        first_column = np.concatenate([first_column[:1], first_column[1:].conj()])
    elif (
        row is not None
        and first_column.size
        and row_elements.size
        and first_column[0] != row_elements[0]
    ):
        warn("toeplitz: column wins diagonal conflict")
    indices = np.subtract.outer(np.arange(len(first_column)), np.arange(len(row_elements)))
    reversed_row = row_elements[:0:-1]
    elements = np.concatenate([first_column, reversed_row])
    return from_ndarray_like(column, elements[indices])


@builtin
def hankel(column: Value, row: Value | None = None) -> BuiltinResult:
    """H = hankel (c), hankel (c, r)

    The matrix with constant anti-diagonals whose first column is `c` and last row is `r`, or zeros.

    Example: hankel ([1, 2, 3])
    """
    first_column, row_elements = _parse_column_and_row("hankel", column, row)
    if row is None:
        row_elements = make_default_array(column, (len(first_column), 1)).ravel()
    elif first_column.size and row_elements.size and first_column[-1] != row_elements[0]:
        warn("hankel: column wins anti-diagonal conflict")
    indices = np.add.outer(np.arange(len(first_column)), np.arange(len(row_elements)))
    return from_ndarray_like(column, np.concatenate([first_column, row_elements[1:]])[indices])


@builtin
def peaks(
    x: Value = 49.0, y: Value | None = None, *, interp: Interpreter, nout: int = 0
) -> BuiltinResult:
    """Z = peaks (n), peaks (x), peaks (x, y), [X, Y, Z] = peaks (...)

    A sample surface of hills and hollows on an `n` by `n` grid, or at the points given. With no
    output it is drawn.

    Example: Z = peaks (3)
    """
    if y is None:
        x = y = from_ndarray(linspace(-3.0, 3.0, x)) if count_elements(x) == 1 else x
    if is_vector_shape(get_shape(x)) and is_vector_shape(get_shape(y)):
        x, y = meshgrid(x, y)
    u, v = align_shapes("peaks", parse_mapper_arg(x, "peaks"), parse_mapper_arg(y, "peaks"))
    z = (
        3 * (1 - u) ** 2 * np.exp(-(u**2) - (v + 1) ** 2)
        - 10 * (u / 5 - u * u * u - v**5) * np.exp(-(u**2) - v**2)
        - 1 / 3 * np.exp(-((u + 1) ** 2) - v**2)
    )
    if not nout:
        interp.call("surf", x, y, from_ndarray(z), nout=0)
        return None
    return z if nout == 1 else (x, y, z)

"""Similarity transformations: the Schur and Hessenberg forms, and balancing."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, to_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.lapack import (
    WORKSPACE_BLOCK_SIZE,
    check_convergence,
    conjugate_transpose,
    get_lapack_routine,
)
from pyoctave.values.predicates import is_complex, is_string
from pyoctave.values.types import BuiltinResult, NDArray, Value, make_empty_matrix
from pyoctave_stdlib.linear_algebra.operands import (
    parse_matrix_arg,
    parse_square_matrix_arg,
    promote_to_common_class,
    require_numeric,
    to_column,
)

# Which eigenvalues each ordering moves to the top.
_EIGENVALUE_SELECTORS = {"a": lambda z: z.real < 0, "d": lambda z: abs(z) < 1, "u": lambda z: False}


def compute_schur_form(matrix: NDArray, order: str = "u") -> tuple[NDArray, NDArray]:
    """Return U and T with `matrix` = U*T*U'. A real T has a 2x2 block for each complex pair."""
    if not matrix.size:
        return matrix, matrix
    if not np.isfinite(matrix).all():
        return (np.full_like(matrix, np.nan),) * 2
    is_selected = _EIGENVALUE_SELECTORS[order]
    select = is_selected if matrix.dtype.kind == "c" else lambda x, y: is_selected(complex(x, y))
    workspace_size = WORKSPACE_BLOCK_SIZE * len(matrix)
    triangle, *_, basis, _, info = get_lapack_routine("gees", matrix)(
        select, matrix, 1, order != "u", workspace_size
    )
    check_convergence(0 < info <= len(matrix))
    return basis, triangle


def _triangularize_blocks(basis: NDArray, triangle: NDArray) -> tuple[NDArray, NDArray]:
    """Return the complex Schur form of a real one, by one rotation for each 2x2 block."""
    blocks = np.flatnonzero(triangle.diagonal(-1))
    if not blocks.size:
        return basis, triangle
    basis, triangle = (part.astype(np.result_type(part, 1j)) for part in (basis, triangle))
    for k in blocks:
        pair = slice(k, k + 2)
        (a, b), (c, d) = triangle[pair, pair]
        offset = (a - d) / 2 - np.sign(c.real) * np.sqrt(((a - d) / 2) ** 2 + b * c + 0j)
        vector = np.array([offset, c]) / np.hypot(abs(offset), abs(c))
        vector *= np.sign(vector[0]).conj() or 1
        rotation = np.array([vector, [-vector[1].conj(), vector[0]]]).T
        rotated_rows = conjugate_transpose(rotation) @ triangle[pair]
        triangle[pair] = rotated_rows
        for factor in (triangle, basis):
            rotated_columns = factor[:, pair] @ rotation
            factor[:, pair] = rotated_columns
        triangle[k + 1, k] = 0
    return basis, triangle


@builtin
def schur(a: Value, option: Value = "u", *, nout: int) -> BuiltinResult:
    """S = schur (A), [U, S] = schur (A), schur (A, option)

    The Schur form S = U'*A*U, with the eigenvalues on its diagonal. "complex" makes it triangular
    even for complex pairs; "a" puts the eigenvalues of negative real part first, "d" those of
    magnitude below 1.

    Example: [U, S] = schur ([1 2; 3 4])
    """
    word = parse_string_arg(option, "schur: second argument").lower()
    order = "u" if word in ("real", "complex", "") else word[0]
    if order not in _EIGENVALUE_SELECTORS:
        raise OctaveError(f"schur: incorrect ordered schur argument '{to_octave_string(option)}'")
    require_numeric(a, "schur")
    matrix = parse_square_matrix_arg(a, "schur")
    if word == "complex":
        matrix = matrix.astype(np.result_type(matrix, 1j))
    basis, triangle = compute_schur_form(matrix, order)
    return (basis, triangle) if nout > 1 else triangle


@builtin
def rsf2csf(u: Value, t: Value) -> BuiltinResult:
    """[U, T] = rsf2csf (UR, TR)

    Turn a real Schur form, with its 2x2 blocks, into a complex triangular one.

    Example: [U, T] = rsf2csf (eye (2), [1 2; -3 1])
    """
    if is_complex(u) or is_complex(t):
        raise OctaveError("rsf2csf: UR and TR must be real matrices")
    basis, triangle = (
        parse_square_matrix_arg(u, "rsf2csf", "UR"),
        parse_square_matrix_arg(t, "rsf2csf", "TR"),
    )
    if basis.shape != triangle.shape:
        raise OctaveError("rsf2csf: inconsistent matrix dimensions")
    return _triangularize_blocks(*promote_to_common_class(basis, triangle))


@builtin
def hess(a: Value, *, nout: int) -> BuiltinResult:
    """H = hess (A), [P, H] = hess (A)

    The Hessenberg form H = P'*A*P, which is zero below its first subdiagonal.

    Example: [P, H] = hess ([1 2 3; 4 5 6; 7 8 10])
    """
    if not count_elements(a):
        return make_empty_matrix(), make_empty_matrix()
    matrix = parse_square_matrix_arg(a, "hess")
    if len(matrix) == 1:
        return (np.ones_like(matrix), matrix) if nout > 1 else matrix
    workspace_size = WORKSPACE_BLOCK_SIZE * len(matrix)
    packed, scales, _ = get_lapack_routine("gehrd", matrix)(matrix, lwork=workspace_size)
    form = np.triu(packed, -1)
    return (
        (get_lapack_routine("orghr", matrix)(packed, scales, lwork=workspace_size)[0], form)
        if nout > 1
        else form
    )


def balance_matrix(
    matrix: NDArray, permute: bool = True, scale: bool = True
) -> tuple[NDArray, ...]:
    """Return the scale factors s, the permutation p, and `matrix(p,p) ./ s .* s'`."""
    order = np.arange(len(matrix))
    if not matrix.size or not np.isfinite(matrix).all():
        return np.ones(len(matrix), matrix.real.dtype), order, matrix
    result, low, high, scales_and_swaps, _ = get_lapack_routine("gebal", matrix)(
        matrix, scale, permute
    )
    # Outside low..high, LAPACK stores the one-based rows that it swapped.
    for row in (*range(len(matrix) - 1, high, -1), *range(low)):
        other = int(scales_and_swaps[row]) - 1
        order[[row, other]] = order[[other, row]]
        scales_and_swaps[row] = 1
    return scales_and_swaps, order, result


@builtin
def balance(a: Value, *options: Value, nout: int) -> BuiltinResult:
    """AA = balance (A), [DD, AA] = balance (A), [s, p, AA] = balance (A, option)

    A similar matrix AA = DD \\ A * DD whose rows and columns have about equal norms. "noperm"
    only scales, and "noscal" only permutes.

    Example: [DD, AA] = balance ([1 100; 0.01 1])
    """
    matrix = parse_square_matrix_arg(a, "balance")
    if not all(map(is_string, options)):
        raise make_unsupported_error("balancing a pair of matrices")
    words = {to_octave_string(option).lower() for option in options}
    permute, scale = not words & {"noperm", "s"}, not words & {"noscal", "p"}
    scales, order, result = balance_matrix(matrix, permute, scale)
    if nout > 2:
        return to_column(scales), to_column(order + 1.0), result
    return (np.diag(scales)[order.argsort()], result) if nout == 2 else result


@builtin
def sylvester(a: Value, b: Value, c: Value) -> BuiltinResult:
    """X = sylvester (A, B, C)

    The solution of A*X + X*B = C.

    Example: sylvester ([1 2; 3 4], [5 6; 7 8], [9 10; 11 12])
    """
    left, right, right_side = promote_to_common_class(
        parse_square_matrix_arg(a, "sylvester"),
        parse_square_matrix_arg(b, "sylvester", "B"),
        parse_matrix_arg(c, "sylvester"),
    )
    if right_side.shape != (len(left), len(right)):
        raise OctaveError("nonconformant matrices")
    if not right_side.size:
        return right_side
    (u, s), (v, t) = compute_schur_form(left), compute_schur_form(right)
    solution, scale, _ = get_lapack_routine("trsyl", s)(
        s, t, conjugate_transpose(u) @ right_side @ v
    )
    return u @ (solution / scale) @ conjugate_transpose(v)


@builtin
def ordschur(u: Value, s: Value, select: Value) -> BuiltinResult:
    """[UR, SR] = ordschur (U, S, select)

    The same Schur form with the selected eigenvalues moved to the top of its diagonal.

    Example: [U, S] = ordschur (eye (2), [1 2; 0 3], [0 1])
    """
    basis, triangle = promote_to_common_class(
        parse_square_matrix_arg(u, "ordschur", "U"), parse_square_matrix_arg(s, "ordschur", "S")
    )
    is_selected = parse_matrix_arg(select, "ordschur").ravel() != 0
    if not len(basis) == len(triangle) == is_selected.size:
        raise OctaveError("ordschur: SELECT must have same length as the sides of U and S")
    if is_selected.size:
        triangle, basis, *_, info = get_lapack_routine("trsen", triangle)(
            is_selected, triangle, basis, job="N"
        )
        check_convergence(info)
    return basis, triangle

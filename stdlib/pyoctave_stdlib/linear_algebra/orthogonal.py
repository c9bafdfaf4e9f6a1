"""Orthogonal transformations: the QR factorisation, its updates, reflections and rotations."""

from functools import cache
from typing import Any

lazy import numpy as np

from pyoctave.runtime.arguments import parse_integer_arg, parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, from_ndarray, get_shape, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import (
    WORKSPACE_BLOCK_SIZE,
    conjugate_transpose,
    get_blas_routine,
    get_lapack_routine,
    multiply_matrices,
)
from pyoctave.values.matrix_operators import compute_matrix_product
from pyoctave.values.predicates import is_numeric, is_string, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.linear_algebra.norms import compute_euclidean_norm
from pyoctave_stdlib.linear_algebra.operands import (
    make_permutation_matrix,
    parse_matrix_arg,
    promote_to_common_class,
    to_column,
)

# Octave's LAPACK (3.12.1) applies a reflection in two parts, where SciPy's takes one, and so rounds
# differently. Fits print that rounding, so matrices this narrow are reflected Octave's way.
_MAX_NARROW_COLUMN_COUNT = 12


def _apply_reflection(block: NDArray, tail: NDArray, scale: float) -> None:
    """Apply I - scale*v*v' to a block in place, where v is 1 followed by `tail`."""
    if block.size and scale:
        gemv, axpy, ger = _get_reflection_routines(block.dtype)
        first, rest = block[0], block[1:]
        weights = gemv(1.0, rest, tail, 0.0, None, 0, 1, 0, 1, 1) + first
        first[:] = axpy(weights, first.copy(), len(first), -scale)
        rest[:] = ger(-scale, tail, weights, 1, 1, rest)


@cache
def _get_reflection_routines(dtype: Any) -> list[Any]:
    """Return gemv, axpy and ger. Call them positionally: keywords cost more than the work."""
    return [get_blas_routine(name, np.empty(0, dtype)) for name in ("gemv", "axpy", "ger")]


def _is_narrow(matrix: NDArray) -> bool:
    return matrix.dtype.kind == "f" and matrix.shape[1] <= _MAX_NARROW_COLUMN_COUNT


def _compute_reflections(matrix: NDArray) -> tuple[NDArray, NDArray]:
    """Return R with the Householder vectors packed below it, and their scales."""
    if not _is_narrow(matrix):
        return get_lapack_routine("geqrf", matrix)(matrix, WORKSPACE_BLOCK_SIZE * matrix.shape[1])[
            :2
        ]
    packed, scales = matrix.copy("F"), np.zeros(min(matrix.shape), matrix.dtype)
    generate = get_lapack_routine("larfg", matrix)
    for k in range(min(len(matrix) - 1, len(scales))):
        packed[k, k], tail, scale = generate(len(matrix) - k, packed.item(k, k), packed[k + 1 :, k])
        packed[k + 1 :, k], scales[k] = tail, scale
        _apply_reflection(packed[k:, k + 1 :], tail, scale)
    return packed, scales


def _build_orthogonal_factor(packed: NDArray, scales: NDArray, width: int) -> NDArray:
    check_element_count((len(packed), width))
    q = np.eye(len(packed), width, dtype=packed.dtype, order="F")
    if not _is_narrow(q):
        q[:, : len(scales)] = packed[:, : len(scales)]
        return get_lapack_routine("orgqr", q)(q, scales, WORKSPACE_BLOCK_SIZE * width)[0]
    for k in reversed(range(len(scales))):
        tail = packed[k + 1 :, k]
        _apply_reflection(q[k:, k + 1 :], tail, scales[k])
        q[k, k], q[k + 1 :, k] = 1 - scales[k], -scales[k] * tail
    return q


def factor_qr(matrix: NDArray, economy: bool = False) -> tuple[NDArray, NDArray]:
    """Return Q and R for `matrix`. `economy` drops the rows of R that are always zero."""
    width = min(matrix.shape) if economy else len(matrix)
    if not matrix.size:
        return np.eye(len(matrix), width, dtype=matrix.dtype), matrix[:width].copy()
    packed, scales = _compute_reflections(matrix)
    q = _build_orthogonal_factor(packed, scales, width)
    for k in range(len(scales)):
        packed[k + 1 :, k] = 0
    return q, packed[:width]


def compute_pivot_order(matrix: NDArray) -> NDArray:
    """Return the column order for which the diagonal of R decreases in magnitude."""
    if not matrix.size:
        return np.arange(matrix.shape[1])
    return (
        get_lapack_routine("geqp3", matrix)(matrix, WORKSPACE_BLOCK_SIZE * (matrix.shape[1] + 1))[1]
        - 1
    )


def _parse_qr_option(option: Value) -> str:
    if not is_string(option):
        return "0"
    if to_octave_string(option).lower() not in ("econ", "matrix", "vector"):
        choices = "'econ' or 'matrix' or 'vector'"
        raise OctaveError(f'qr: option string must be {choices}, not "{to_octave_string(option)}"')
    return to_octave_string(option).lower()


@builtin
def qr(a: Value, *args: Value, nout: int) -> BuiltinResult:
    """[Q, R] = qr (A), [Q, R, P] = qr (A), [C, R] = qr (A, B), qr (..., 0), qr (..., option)

    An orthogonal Q and a triangular R with A = Q*R, or A*P = Q*R with the columns pivoted. With B,
    C is Q'*B. "econ" drops the rows of R that are zero, "vector" gives P as a list of columns,
    and 0 does both.

    Example: [Q, R] = qr ([1 2; 3 4])
    """
    matrix, rest, option = parse_matrix_arg(a, "qr"), list(args), ""
    if rest and (is_string(rest[-1]) or (type(rest[-1]) is float and rest[-1] == 0)):
        option = _parse_qr_option(rest.pop())
    if len(rest) > 1 or any(map(is_string, rest)):
        raise make_usage_error("qr")
    economy = option in ("0", "econ")
    if nout > 2:
        if rest:
            raise OctaveError("qr: too many output arguments when called with A and B")
        order = compute_pivot_order(matrix)
        is_vector_output = option in ("0", "vector")
        pivots = order + 1.0 if is_vector_output else make_permutation_matrix(order.argsort())
        return *factor_qr(matrix[:, order], economy), pivots
    if nout < 2:
        if not matrix.size:
            return matrix
        # Below R lie the reflections, each multiplied by its scale.
        packed, scales = _compute_reflections(matrix)
        factors = np.zeros(matrix.shape[1], matrix.dtype)
        factors[: len(scales)] = scales
        return np.triu(packed) + np.tril(packed * factors, -1)
    q, r = factor_qr(matrix, economy)
    return compute_matrix_product(from_ndarray(conjugate_transpose(q)), rest[0]) if rest else q, r


def _multiply_factors(function_name: str, q: Value, r: Value, *others: Value) -> list[NDArray]:
    """Return the product `q * r`, followed by `others`, all in one class."""
    if not all(map(is_numeric, (q, r, *others))):
        raise make_usage_error(function_name)
    left, right, *rest = promote_to_common_class(
        *(parse_matrix_arg(x, function_name) for x in (q, r, *others))
    )
    if left.shape[1] != len(right):
        raise OctaveError(f"{function_name}: dimension mismatch")
    return [multiply_matrices(left, right), *rest]


def _refactor_qr(matrix: NDArray, q: Value) -> tuple[NDArray, NDArray]:
    rows, columns = get_shape(q)
    return factor_qr(matrix, economy=rows != columns)


def _parse_orientation(orientation: Value, function_name: str) -> int:
    word = parse_string_arg(orientation, f"{function_name}: ORIENT")
    if word not in ("row", "col"):
        raise OctaveError(f'{function_name}: ORIENT must be "col" or "row"')
    return int(word == "col")


def _parse_index_arg(index: Value, count: int, function_name: str) -> NDArray:
    """Return the one-based `index`, which must be at most `count`, as zero-based indices."""
    numbers = parse_matrix_arg(index, function_name).ravel("F").tolist()
    indices = np.array(
        [parse_integer_arg(item, f"{function_name}: index") - 1 for item in numbers], int
    )
    if ((indices < 0) | (indices >= count)).any():
        raise OctaveError(f"{function_name}: index out of range")
    return indices


def compute_shifted_order(i: Value, j: Value, count: int, function_name: str) -> list[int]:
    """Return the order of `count` columns after column `i` has been moved to index `j`."""
    source, target = (parse_integer_arg(index, f"{function_name}: index") - 1 for index in (i, j))
    if not (0 <= source < count and 0 <= target < count):
        raise OctaveError(f"{function_name}: index I or J is out of range")
    order = list(range(count))
    order.insert(target, order.pop(source))
    return order


@builtin
def qrupdate(q: Value, r: Value, u: Value, v: Value) -> BuiltinResult:
    """[Q1, R1] = qrupdate (Q, R, u, v)

    The QR factors of Q*R + u*v'.

    Example: [Q1, R1] = qrupdate (eye (2), [1 2; 0 3], [1; 1], [1; 2])
    """
    matrix, left, right = _multiply_factors("qrupdate", q, r, u, v)
    if is_vector(u) and is_vector(v):
        left, right = to_column(left), to_column(right)
    if (len(left), len(right)) != matrix.shape or left.shape[1] != right.shape[1]:
        raise OctaveError("qrupdate: dimensions mismatch")
    return _refactor_qr(matrix + left @ conjugate_transpose(right), q)


@builtin
def qrinsert(q: Value, r: Value, j: Value, x: Value, orientation: Value = "col") -> BuiltinResult:
    """[Q1, R1] = qrinsert (Q, R, j, x), qrinsert (Q, R, j, x, "row")

    The QR factors of Q*R with x inserted as column j, or as row j.

    Example: [Q1, R1] = qrinsert (eye (2), [1 2; 0 3], 1, [1; 2])
    """
    (matrix, added), axis = (
        _multiply_factors("qrinsert", q, r, x),
        _parse_orientation(orientation, "qrinsert"),
    )
    if not axis:
        matrix, added = matrix.T, to_column(added)
    indices = _parse_index_arg(j, matrix.shape[1] + added.shape[1], "qrinsert")
    if added.shape != (len(matrix), len(indices)):
        raise OctaveError("qrinsert: dimension mismatch")
    order = indices.argsort()
    enlarged = np.insert(matrix, indices[order] - np.arange(len(indices)), added[:, order], 1)
    return _refactor_qr(enlarged if axis else enlarged.T, q)


@builtin
def qrdelete(q: Value, r: Value, j: Value, orientation: Value = "col") -> BuiltinResult:
    """[Q1, R1] = qrdelete (Q, R, j), qrdelete (Q, R, j, "row")

    The QR factors of Q*R without its column j, or its row j.

    Example: [Q1, R1] = qrdelete (eye (2), [1 2; 0 3], 1)
    """
    (matrix,), axis = (
        _multiply_factors("qrdelete", q, r),
        _parse_orientation(orientation, "qrdelete"),
    )
    return _refactor_qr(
        np.delete(matrix, _parse_index_arg(j, matrix.shape[axis], "qrdelete"), axis), q
    )


@builtin
def qrshift(q: Value, r: Value, i: Value, j: Value) -> BuiltinResult:
    """[Q1, R1] = qrshift (Q, R, i, j)

    The QR factors of Q*R with its column i moved to place j.

    Example: [Q1, R1] = qrshift (eye (2), [1 2; 0 3], 1, 2)
    """
    (matrix,) = _multiply_factors("qrshift", q, r)
    return _refactor_qr(matrix[:, compute_shifted_order(i, j, matrix.shape[1], "qrshift")], q)


def _build_rotation(pair: NDArray) -> NDArray:
    cosine, sine, _ = get_lapack_routine("lartg", pair)(*pair)
    return np.array([[cosine, sine], [-sine.conjugate(), cosine]], pair.dtype)


@builtin
def givens(x: Value, y: Value, *, nout: int) -> BuiltinResult:
    """G = givens (x, y), [c, s] = givens (x, y)

    The rotation G = [c s; -s' c] that turns [x; y] into a vector whose second element is zero.

    Example: givens (3, 4)
    """
    for name, value in (("X", x), ("Y", y)):
        if not is_numeric(value) or count_elements(value) != 1:
            raise OctaveError(f"givens: {name} must be a scalar value")
    rotation = _build_rotation(
        np.ravel(
            promote_to_common_class(parse_matrix_arg(x, "givens"), parse_matrix_arg(y, "givens"))
        )
    )
    return tuple(rotation[0]) if nout > 1 else rotation


@builtin
def planerot(x: Value) -> BuiltinResult:
    """[G, y] = planerot (x)

    The rotation G for which y = G*x has a zero second element.

    Example: [G, y] = planerot ([3; 4])
    """
    if not is_vector(x) or count_elements(x) != 2:
        raise OctaveError("planerot: X must be a 2-element vector")
    pair = parse_matrix_arg(x, "planerot").ravel()
    rotation = _build_rotation(pair)
    return rotation, multiply_matrices(rotation, to_column(pair))


@builtin
def housh(x: Value, j: Value, z: Value) -> BuiltinResult:
    """[v, beta, zero] = housh (x, j, z)

    The reflection I - beta*v*v' that leaves only element j of x. `zero` is true when no element of
    x exceeds z in magnitude, or x is zero.

    Example: [v, beta] = housh ([3; 4], 1, 0)
    """
    if not is_vector(x):
        raise OctaveError("housh: first input must be a vector")
    vector = parse_matrix_arg(x, "housh")
    (index,) = _parse_index_arg(parse_real_arg(j, "housh: J"), vector.size, "housh")
    largest = abs(vector).max()
    if not largest:
        return vector, 0.0, True
    vector = vector / largest
    length, lead = compute_euclidean_norm(vector), vector.flat[index]
    if length <= parse_real_arg(z, "housh: Z"):
        return vector, 0.0, True
    vector.flat[index] += (np.sign(lead) or 1) * length
    return vector, 1 / (length * (length + abs(lead))), False


@builtin
def mgorth(x: Value, v: Value) -> BuiltinResult:
    """[y, h] = mgorth (x, V)

    Modified Gram-Schmidt: the unit vector y that is orthogonal to the orthonormal columns of V,
    and the row h for which x = [V, y] * h'.

    Example: [y, h] = mgorth ([1; 2; 2], [1; 0; 0])
    """
    vector, basis = promote_to_common_class(
        parse_matrix_arg(x, "mgorth"), parse_matrix_arg(v, "mgorth")
    )
    if vector.shape != (len(basis), 1):
        raise OctaveError(
            "mgorth: V should be a matrix, and X a column vector with the same number of rows as V."
        )
    rest, weights = vector.ravel(), []
    for direction in basis.T:
        weights.append(np.vdot(direction, rest))
        rest = rest - weights[-1] * direction
    length = compute_euclidean_norm(rest)
    return to_column(rest / (length or 1)), np.array([*weights, length], rest.dtype)
